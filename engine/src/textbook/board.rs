//! The textbook's board: a grid on which stones are put and lifted.

use inarow_protocol::{Cell, Position, Rules, Side};

/// Rows of the grid are one longer than any board's, and there is one more above and below, so
/// that a walk along a line always ends on an empty square.
const STRIDE: usize = Rules::MAX_SIDE as usize + 1;
const SQUARES: usize = (STRIDE + 2) * STRIDE;
const STEPS: [usize; 4] = [1, STRIDE - 1, STRIDE, STRIDE + 1];

pub(super) struct PlainBoard {
    rules: Rules,
    squares: [Option<Side>; SQUARES],
    /// A bit for each free cell, a word for each row.
    free: [u32; Rules::MAX_SIDE as usize],
    free_count: usize,
    /// Under a variant the referee judges: the positions from the root to this one.
    refereed: Vec<Position>,
}

fn square(cell: Cell) -> usize {
    (usize::from(cell.row()) + 1) * STRIDE + usize::from(cell.column()) + 1
}

impl PlainBoard {
    pub(super) fn of(position: &Position) -> Self {
        let rules = position.rules();
        let free = [(1 << rules.width()) - 1; _];
        let mut board = Self {
            rules,
            squares: [None; _],
            free,
            free_count: rules.area(),
            refereed: Vec::new(),
        };
        position.stones().for_each(|(cell, side)| board.put(cell, side));
        board.refereed.extend((!rules.is_freestyle()).then_some(position));
        board
    }

    pub(super) fn put(&mut self, cell: Cell, side: Side) {
        self.squares[square(cell)] = Some(side);
        self.free[usize::from(cell.row())] ^= 1 << cell.column();
        self.free_count -= 1;
        if let Some(position) = self.refereed.last() {
            self.refereed.extend(position.after(cell));
        }
    }

    pub(super) fn lift(&mut self, cell: Cell) {
        self.squares[square(cell)] = None;
        self.free[usize::from(cell.row())] ^= 1 << cell.column();
        self.free_count += 1;
        self.refereed.pop();
    }

    pub(super) fn has_no_move(&self) -> bool {
        self.free_count == 0
            || self.refereed.last().is_some_and(|position| position.legal_cells().next().is_none())
    }

    /// The cells that may be taken now, in reading order.
    pub(super) fn legal_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (mut free, height, mut row) = (self.free, self.rules.height(), 0);
        if let Some(position) = self.refereed.last() {
            free = [0; _];
            position
                .legal_cells()
                .for_each(|cell| free[usize::from(cell.row())] |= 1 << cell.column());
        }
        std::iter::from_fn(move || {
            row = (row..height).find(|&row| free[usize::from(row)] != 0)?;
            let columns = &mut free[usize::from(row)];
            let column = columns.trailing_zeros() as u8;
            *columns &= *columns - 1;
            Cell::new(column, row)
        })
    }

    /// Whether a stone of `side` on `cell` is, or would be, part of a winning line.
    pub(super) fn makes_line(&self, cell: Cell, side: Side) -> bool {
        if let Some(position) = self.refereed.last() {
            return position.line_through(cell, side).is_some();
        }
        let (middle, is_own) = (square(cell), |&at: &usize| self.squares[at] == Some(side));
        STEPS.into_iter().any(|step| {
            let after = (1..).map(|n| middle + n * step).take_while(is_own).count();
            let before = (1..).map(|n| middle - n * step).take_while(is_own).count();
            before + 1 + after >= usize::from(self.rules.run())
        })
    }

    /// The lines as long as the run that hold no stone of the other side.
    pub(super) fn open_lines(&self, side: Side) -> i32 {
        let is_open =
            |cell: Cell| self.rules.contains(cell) && self.squares[square(cell)] != Some(!side);
        let lines = self.rules.cells().flat_map(|first| Rules::DIRECTIONS.map(|way| (first, way)));
        let open = lines.filter(|&(first, (columns, rows))| {
            (0..self.rules.run() as i8)
                .all(|n| first.offset(n * columns, n * rows).is_some_and(is_open))
        });
        open.count() as i32
    }
}
