//! Turns a position into what the solver works on: numbered cells, open lines and symmetries.

use inarow_protocol::{BySide, Cell, Position, Rules, Side};

use super::cells::Cells;
use super::lines::{self, Line};
use super::symmetry::Renumbering;

/// The numbering of a position's cells.
pub(super) struct Numbering {
    rules: Rules,
    cells: Vec<Cell>,
    /// Each cell's number, in reading order.
    numbers: Vec<Option<usize>>,
    pub(super) symmetries: Vec<Renumbering>,
}

impl Numbering {
    /// On a board that fits one word every cell keeps its number all game, so that results carry
    /// over from move to move. On a larger one only free cells are numbered, to keep sets small.
    pub(super) fn of(position: &Position) -> Self {
        let rules = position.rules();
        let is_numbered = |&cell: &Cell| rules.area() <= 64 || position.at(cell).is_none();
        Self::of_cells(rules, rules.cells().filter(is_numbered).collect())
    }

    pub(super) fn of_cells(rules: Rules, cells: Vec<Cell>) -> Self {
        let mut numbers = vec![None; rules.area()];
        for (number, &cell) in cells.iter().enumerate() {
            numbers[rules.index_of(cell)] = Some(number);
        }
        let symmetries = Renumbering::all(rules, &cells, |cell| numbers[rules.index_of(cell)]);
        Self { rules, cells, numbers, symmetries }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn cell(&self, number: usize) -> Cell {
        self.cells[number]
    }

    fn set_of<const N: usize>(&self, cell: Cell) -> Cells<N> {
        self.numbers[self.rules.index_of(cell)].map_or(Cells::NONE, Cells::only)
    }

    /// The lines open to `side`. None contains another, unless one is a single cell or empty.
    fn lines<const N: usize>(&self, stones: &[Option<Side>], side: Side) -> Vec<Line<N>> {
        let (rules, run) = (self.rules, usize::from(self.rules.run()));
        let mut lines: Vec<Line<N>> = Vec::with_capacity(rules.area());
        for (columns, rows) in Rules::DIRECTIONS {
            let step = |cell: Cell, sign: i8| {
                cell.offset(sign * columns, sign * rows).filter(|&next| rules.contains(next))
            };
            for edge in rules.cells().filter(|&cell| step(cell, -1).is_none()) {
                let mut ray = [Cells::NONE; Rules::MAX_SIDE as usize];
                let mut open = 0;
                for cell in std::iter::successors(Some(edge), |&cell| step(cell, 1)) {
                    let stone = stones[rules.index_of(cell)];
                    ray[open] = if stone.is_none() { self.set_of(cell) } else { Cells::NONE };
                    open = if stone == Some(!side) { 0 } else { open + 1 };
                    if open >= run {
                        let window = ray[open - run..open].iter();
                        push_minimal(&mut lines, window.fold(Cells::NONE, |all, &one| all | one));
                    }
                }
            }
        }
        lines
    }
}

/// Lines come in order along each row, so only neighbours can contain one another.
fn push_minimal<const N: usize>(lines: &mut Vec<Line<N>>, cells: Cells<N>) {
    while lines.pop_if(|last| cells.is_within(last.cells)).is_some() {}
    if !lines.last().is_some_and(|last| last.cells.is_within(cells)) {
        lines.push(Line::of(cells));
    }
}

/// A position as the lines that each side can still make.
#[derive(Clone)]
pub(super) struct State<const N: usize> {
    pub(super) lines: BySide<Vec<Line<N>>>,
    pub(super) free: Cells<N>,
    pub(super) turn: Side,
}

impl<const N: usize> State<N> {
    pub(super) fn of(position: &Position, numbering: &Numbering) -> Self {
        let stones: Vec<_> = numbering.rules.cells().map(|cell| position.at(cell)).collect();
        Self {
            lines: BySide::from_fn(|side| numbering.lines(&stones, side)),
            free: (0..numbering.len())
                .filter(|&cell| position.at(numbering.cell(cell)).is_none())
                .collect(),
            turn: position.turn(),
        }
    }

    pub(super) fn after(&self, cell: usize) -> Self {
        let mover = self.turn;
        let mut lines = BySide::from_fn(|side| Vec::with_capacity(self.lines[side].len()));
        lines::after_own_move(&self.lines[mover], cell, u8::MAX, &mut lines[mover]);
        lines::after_enemy_move(&self.lines[!mover], cell, u8::MAX, &mut lines[!mover]);
        Self { lines, free: self.free - Cells::only(cell), turn: !mover }
    }

    pub(super) fn has_won(&self, side: Side) -> bool {
        self.lines[side].iter().any(|line| line.size == 0)
    }

    pub(super) fn is_over(&self) -> bool {
        self.free.is_empty() || Side::BOTH.into_iter().any(|side| self.has_won(side))
    }

    /// How many more stones `side` places if the board fills.
    pub(super) fn stones_left(&self, side: Side) -> u8 {
        ((self.free.len() + u32::from(side == self.turn)) / 2) as u8
    }

    /// The number of the ply, from 1, at which `side` places its stone number `stones` from now.
    pub(super) fn ply_of(&self, side: Side, stones: u8) -> u16 {
        (2 * u16::from(stones)).saturating_sub(u16::from(side == self.turn))
    }

    /// The free cells, the most promising first.
    pub(super) fn moves(&self) -> Vec<usize> {
        let mut weights = vec![0; 64 * N];
        for line in self.lines.x.iter().chain(&self.lines.o) {
            line.cells.iter().for_each(|cell| weights[cell] += line.potential().pow(2));
        }
        let mut moves: Vec<usize> = self.free.iter().collect();
        moves.sort_by_key(|&cell| std::cmp::Reverse(weights[cell]));
        moves
    }
}
