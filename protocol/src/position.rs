//! The stones on a board and the side to move, without the history.

use std::fmt;

use crate::renju::Grid;
use crate::{BySide, Cell, Foul, Rules, Side, Variant};

const WORDS: usize = Rules::MAX_CELLS.div_ceil(64);

/// Stones on a board, and whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    rules: Rules,
    turn: Side,
    stones: BySide<[u64; WORDS]>,
}

/// Why a stone cannot go where it was put.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    /// The cell is not on this board, or with gravity it [would float](Self::is_floating).
    #[error(fmt = describe_off_board)]
    OffBoard {
        /// The cell asked for.
        cell: Cell,
        /// The board's last cell, or `cell` itself if that would float.
        corner: Cell,
    },
    /// The cell holds a stone.
    #[error("{0} is already taken")]
    Occupied(Cell),
    /// The game has ended.
    #[error("the game is over before {0}")]
    GameOver(Cell),
}

// The enum was released closed, so a floating stone cannot have a variant of its own.
impl MoveError {
    fn floating(cell: Cell) -> Self {
        Self::OffBoard { cell, corner: cell }
    }

    /// Whether the rules have gravity, and the cell below this one is free.
    pub fn is_floating(self) -> bool {
        matches!(self, Self::OffBoard { cell, corner } if cell == corner)
    }
}

fn describe_off_board(cell: &Cell, corner: &Cell, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    if cell == corner {
        return write!(out, "{cell} would float, since the cell below it is free");
    }
    write!(out, "{cell} is off the board, which runs from a1 to {corner}")
}

impl Position {
    /// The empty board, X to move.
    pub fn new(rules: Rules) -> Self {
        Self { rules, turn: Side::X, stones: BySide::default() }
    }

    /// A position set up stone by stone, which need not be one that a game can reach.
    pub fn set_up(
        rules: Rules,
        stones: impl IntoIterator<Item = (Cell, Side)>,
        turn: Side,
    ) -> Result<Self, MoveError> {
        let mut position = Self { turn, ..Self::new(rules) };
        for (cell, side) in stones {
            position.check_free(cell)?;
            position.flip(cell, side);
        }
        let floating = position.stones().map(|(cell, _)| cell).find(|&cell| position.floats(cell));
        floating.map_or(Ok(position), |cell| Err(MoveError::floating(cell)))
    }

    /// The rules of the board.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The side that would move next.
    #[inline]
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// The stone on a cell. A cell off the board has none.
    #[inline]
    pub fn at(&self, cell: Cell) -> Option<Side> {
        if !self.rules.contains(cell) {
            return None;
        }
        let index = self.rules.index_of(cell);
        Side::BOTH.into_iter().find(|&side| self.stones[side][index / 64] >> (index % 64) & 1 == 1)
    }

    /// Every stone, in reading order.
    pub fn stones(&self) -> impl Iterator<Item = (Cell, Side)> + '_ {
        self.rules.cells().filter_map(|cell| Some((cell, self.at(cell)?)))
    }

    /// Every free cell, in reading order.
    pub fn free_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.rules.cells().filter(|&cell| self.at(cell).is_none())
    }

    /// The number of free cells.
    pub fn free_count(&self) -> usize {
        let words = self.stones.x.iter().chain(&self.stones.o);
        self.rules.area() - words.map(|word| word.count_ones() as usize).sum::<usize>()
    }

    /// Why the side to move may not take this free cell, which happens only to X in renju.
    pub fn foul(&self, cell: Cell) -> Option<Foul> {
        if !self.has_fouls() || self.check_free(cell).is_err() || self.is_too_lonely_to_foul(cell) {
            return None;
        }
        self.foul_grid()?.foul(cell)
    }

    /// Every foul needs four more stones within four cells on its lines. Most moves lack them, and
    /// counting costs less than a grid.
    fn is_too_lonely_to_foul(&self, cell: Cell) -> bool {
        let on_line = |(columns, rows): (i8, i8)| {
            (-4..=4).filter_map(move |by| cell.offset(by * columns, by * rows))
        };
        let near = Rules::DIRECTIONS.into_iter().flat_map(on_line);
        near.filter(|&at| self.at(at) == Some(Side::X)).nth(3).is_none()
    }

    fn has_fouls(&self) -> bool {
        self.rules.variant() == Variant::Renju && self.turn == Side::X
    }

    /// The free cells that the side to move may not take, in reading order.
    pub fn forbidden(&self) -> Vec<Cell> {
        let Some(mut grid) = self.foul_grid() else { return Vec::new() };
        self.free_cells().filter(|&cell| grid.foul(cell).is_some()).collect()
    }

    /// The cells that the side to move may take, in reading order.
    pub fn legal_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let mut grid = self.foul_grid();
        self.free_cells()
            .filter(|&cell| !self.floats(cell))
            .filter(move |&cell| grid.as_mut().is_none_or(|grid| grid.foul(cell).is_none()))
    }

    /// The lowest free cell of a column, which counts from 0. With gravity a stone lands there.
    #[inline]
    pub fn landing(&self, column: u8) -> Option<Cell> {
        let cells = (0..self.rules.height()).filter_map(|row| Cell::new(column, row));
        cells.filter(|&cell| self.rules.contains(cell)).find(|&cell| self.at(cell).is_none())
    }

    /// Whether a stone of `side` could go on the cell now, and would win.
    pub fn would_win(&self, cell: Cell, side: Side) -> bool {
        self.after(cell).is_ok() && self.line_through(cell, side).is_some()
    }

    /// The winning line that a stone of `side` on `cell` makes or would make, in reading order.
    pub fn line_through(&self, cell: Cell, side: Side) -> Option<Vec<Cell>> {
        let ray = |columns: i8, rows: i8| {
            std::iter::successors(cell.offset(columns, rows), move |at| at.offset(columns, rows))
                .take_while(|&at| self.at(at) == Some(side))
        };
        Rules::DIRECTIONS.into_iter().find_map(|(columns, rows)| {
            let length =
                1 + self.reach(cell, side, columns, rows) + self.reach(cell, side, -columns, -rows);
            let excess = length.checked_sub(self.rules.run().into())?;
            let line = || ray(columns, rows).chain([cell]).chain(ray(-columns, -rows));
            let shut_in =
                [(columns, rows), (-columns, -rows)].into_iter().all(|(columns, rows)| {
                    let end = ray(columns, rows).last().unwrap_or(cell).offset(columns, rows);
                    end.is_some_and(|end| self.at(end) == Some(!side))
                });
            self.rules.variant().wins(side, excess, shut_in).then(|| {
                let mut cells: Vec<Cell> = line().collect();
                cells.sort();
                cells
            })
        })
    }

    /// The position after the side to move takes a free cell. Whether that is a foul, or ends the
    /// game, is for [`Game`](crate::Game) to say.
    #[inline]
    pub fn after(mut self, cell: Cell) -> Result<Self, MoveError> {
        self.check_free(cell)?;
        if self.floats(cell) {
            return Err(MoveError::floating(cell));
        }
        self.flip(cell, self.turn);
        self.turn = !self.turn;
        Ok(self)
    }

    /// Lifts the stone that was played last.
    pub(crate) fn take_back(&mut self, cell: Cell) {
        self.turn = !self.turn;
        self.flip(cell, self.turn);
    }

    /// The stones of `side` in a row beyond the cell. It reads the bits directly for speed, since
    /// every move looks in eight directions.
    #[inline]
    fn reach(&self, cell: Cell, side: Side, columns: i8, rows: i8) -> usize {
        let (width, height) = (usize::from(self.rules.width()), usize::from(self.rules.height()));
        let (stones, mut column, mut row) =
            (&self.stones[side], usize::from(cell.column()), usize::from(cell.row()));
        let mut count = 0;
        loop {
            (column, row) =
                (column.wrapping_add_signed(columns.into()), row.wrapping_add_signed(rows.into()));
            let index = row.wrapping_mul(width).wrapping_add(column);
            if column >= width || row >= height || stones[index / 64] >> (index % 64) & 1 == 0 {
                return count;
            }
            count += 1;
        }
    }

    /// The board on which fouls are found, if the side to move can make any.
    fn foul_grid(&self) -> Option<Grid> {
        self.has_fouls().then(|| Grid::new(self.rules, |cell| self.at(cell)))
    }

    #[inline]
    fn floats(&self, cell: Cell) -> bool {
        self.rules.has_gravity() && cell.offset(0, -1).is_some_and(|below| self.at(below).is_none())
    }

    #[inline]
    fn check_free(&self, cell: Cell) -> Result<(), MoveError> {
        if !self.rules.contains(cell) {
            let corner = self.rules.cell_at(self.rules.area() - 1).unwrap_or(cell);
            Err(MoveError::OffBoard { cell, corner })
        } else if self.at(cell).is_some() {
            Err(MoveError::Occupied(cell))
        } else {
            Ok(())
        }
    }

    fn flip(&mut self, cell: Cell, side: Side) {
        let index = self.rules.index_of(cell);
        self.stones[side][index / 64] ^= 1 << (index % 64);
    }
}
