//! Which move to try first. The weights were fitted to the fewest nodes on random 7×6 positions.

use super::bits::Bits;
use super::board::Board;
use super::frame::Frame;

const A_THREAT: i32 = 55;
const PLAYABLE_THREAT: i32 = 32;
const THREAT_ONE_CELL_UP: i32 = 97;
const STACKED_THREATS: i32 = 70;
const UNDER_OWN_THREAT: i32 = -134;
const FORCES_THE_REPLY: i32 = 80;
const ON_THE_LAST_STONE: i32 = 15;
const ON_A_TOP_ROW: i32 = 19;
const A_ROW_HIGHER: i32 = 9;
const A_COLUMN_INWARDS: i32 = 45;
/// What a cell gains if it is always the one that refutes.
const BEST_RECORD: i32 = 178;

/// Records are kept this much finer than the weights, and each lesson moves one by 1/32.
const RECORD_SHIFT: u32 = 5;

/// What the cells themselves are worth to each side, which a search learns as it goes.
pub(super) struct Order {
    fixed: Vec<i32>,
    records: [Vec<i32>; 2],
}

impl Order {
    pub(super) fn new<F: Frame>(frame: F) -> Self {
        let worth = |bit: u32| {
            A_COLUMN_INWARDS * frame.centrality(bit) as i32
                + A_ROW_HIGHER * (bit % frame.stride()) as i32
                + ON_A_TOP_ROW * i32::from((F::Bits::only(bit) & frame.top_rows()).any())
        };
        let fixed: Vec<_> = (0..frame.width() * frame.stride()).map(worth).collect();
        Self { records: [vec![0; fixed.len()], vec![0; fixed.len()]], fixed }
    }

    /// `after` is the board that the move makes, and `last` the move before it.
    #[inline(always)]
    pub(super) fn promise<F: Frame>(
        &self,
        board: &Board<F>,
        cell: F::Bits,
        after: &Board<F>,
        last: F::Bits,
        forces: bool,
    ) -> i32 {
        // A threat right above one of the other side's will hardly be reached.
        let (threats, moves) = (after.other_threats & !after.own_threats.up(1), after.moves());
        let (bit, has) = (cell.first() as usize, |cells: F::Bits| i32::from(cells.any()));
        self.fixed[bit]
            + (self.records[board.free_count as usize % 2][bit] >> RECORD_SHIFT)
            + A_THREAT * threats.len() as i32
            + PLAYABLE_THREAT * has(threats & moves)
            + THREAT_ONE_CELL_UP * (threats & moves.up(1)).len() as i32
            + STACKED_THREATS * has(threats & threats.up(1))
            + UNDER_OWN_THREAT * has(cell.up(1) & board.own_threats)
            + ON_THE_LAST_STONE * has(cell & last.up(1))
            + FORCES_THE_REPLY * i32::from(forces)
    }

    /// Notes a move that refuted a position where others had been tried first, or one of those.
    #[inline(always)]
    pub(super) fn learn<F: Frame>(&mut self, board: &Board<F>, cell: F::Bits, has_refuted: bool) {
        let record = &mut self.records[board.free_count as usize % 2][cell.first() as usize];
        let goal = if has_refuted { BEST_RECORD } else { -BEST_RECORD } << RECORD_SHIFT;
        *record += (goal - *record) >> RECORD_SHIFT;
    }
}
