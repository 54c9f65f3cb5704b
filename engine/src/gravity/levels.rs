//! The levels below the top one. Between two whole levels, each move is played as at one of them.

use fastrand::Rng;
use inarow_protocol::Level;

use super::bits::Bits;
use super::board::Board;
use super::frame::Frame;

/// The nodes of levels 4 to 4.8, of which the solver has the first half.
const NODES_FROM_FOUR: [u64; 5] = [3000, 12_000, 50_000, 200_000, 800_000];

/// How one move is chosen.
#[derive(Clone, Copy)]
pub(super) enum Skill {
    Glance(Eye),
    /// It looks so many plies ahead, and misjudges each move by up to so many points.
    Ahead {
        plies: i32,
        blur: i32,
    },
    /// As the top level, with no book and so many nodes.
    Nodes(u64),
}

/// The chances of noticing a win, the other side's win, and that a move lets it win on top.
#[derive(Clone, Copy)]
pub(super) struct Eye([f64; 3]);

const WHOLE_LEVELS: [Skill; 4] = [
    Skill::Glance(Eye([0.5, 0.25, 0.0])),
    Skill::Glance(Eye([1.0, 0.9, 0.4])),
    Skill::Ahead { plies: 1, blur: 60 },
    Skill::Nodes(NODES_FROM_FOUR[0]),
];

impl Skill {
    /// None for the top level.
    pub(super) fn of(level: Level, rng: &mut Rng) -> Option<Self> {
        let (whole, step) = (usize::from(level.get()), level.tenths() % 10 / 2);
        match whole {
            ..4 => Some(WHOLE_LEVELS[whole - usize::from(rng.u8(..5) >= step)]),
            4 => Some(Self::Nodes(NODES_FROM_FOUR[usize::from(step)])),
            _ => None,
        }
    }
}

impl Eye {
    /// With nothing to notice, it likes the middle.
    pub(super) fn pick<F: Frame>(self, board: &Board<F>, rng: &mut Rng) -> F::Bits {
        let moves = board.moves();
        let sights =
            [board.wins(), moves & board.other_threats, moves & !board.other_threats.down(1)];
        let noticed = sights
            .into_iter()
            .zip(self.0)
            .find(|&(cells, chance)| cells.any() && rng.f64() < chance);
        let cells = noticed.map_or(moves, |(cells, _)| cells);
        let appeals = cells.each().map(|cell| {
            (rng.u32(..8) * 64 + 64 * board.frame.centrality(cell.first()) + rng.u32(..64), cell)
        });
        appeals.max().map_or(moves, |(_, cell)| cell)
    }
}
