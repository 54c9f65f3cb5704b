//! The search's own board, which keeps every free cell's lines and shapes up to date as stones
//! come and go.

mod layout;
mod line;
mod renju;
mod shape;
mod spot;
mod state;
mod steps;
#[cfg(test)]
mod tests;
mod threats;
mod view;

use std::ops::Range;

use inarow_protocol::{Position, Rules, Side, Variant};

pub(crate) use layout::{Code, Layout};
pub(crate) use line::{Class, LineTable};
pub(crate) use shape::Shape;
pub(crate) use spot::{Spot, Spots};
use state::Touch;
pub(crate) use state::{Lines, State};
use steps::{Step, empty_lines, steps};
pub(crate) use threats::Situation;

/// The most passes on the way from the root to any position.
pub(crate) const MOST_PASSES: usize = 2;

/// The position after some number of moves from the root.
#[derive(Clone, Copy, Default)]
struct Frame {
    key: u64,
    /// Where the states that led here end.
    states_end: usize,
    /// Which of the board's moves led here. No two have the same.
    serial: u64,
}

static STONE_KEYS: [[u64; Spot::COUNT]; 2] = {
    let mut keys = [[0; Spot::COUNT]; 2];
    let mut index = 0;
    while index < 2 * Spot::COUNT {
        keys[index % 2][index / 2] = crate::mix(index as u64);
        index += 1;
    }
    keys
};
const TURN_KEY: u64 = crate::mix(u64::MAX);

#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Board {
    shapes: [[u8; Spot::COUNT]; 2],
    /// The number of each cell's present state.
    latest: [u16; Spot::COUNT],
    steps: [Step; 64],
    /// By the side that moves, and then as the steps.
    touches: [[Touch; 64]; 2],
    /// By side.
    tables: [&'static LineTable; 2],
    rules: Rules,
    is_renju: bool,
    is_caro: bool,
    root: Position,
    turn: Side,
    free: usize,
    ply: usize,
    frames: Vec<Frame>,
    /// Those of the root in the cells' order, and then those of each move since.
    states: Vec<State>,
    moves_made: u64,
}

impl Board {
    pub(crate) fn new(position: &Position) -> Self {
        let rules = position.rules();
        let (layout, steps) = (Layout::of(rules), steps(rules));
        // Of two cells in each other's view, only the first to be played changes the other.
        let most_states = rules.area() * (2 + 4 * layout.reach as usize);
        let mut board = Self {
            shapes: [[Shape::TAKEN.0; Spot::COUNT]; 2],
            latest: std::array::from_fn(|at| at as u16),
            steps,
            touches: Side::BOTH
                .map(|side| std::array::from_fn(|at| Touch::new(steps[at], at / 16, side))),
            tables: Side::BOTH.map(|side| LineTable::of(rules, side)),
            rules,
            is_renju: rules.variant() == Variant::Renju,
            is_caro: layout.knows_edges(),
            root: *position,
            turn: Side::X,
            free: 0,
            ply: 0,
            frames: vec![Frame::default(); rules.area() + MOST_PASSES + 1],
            states: vec![State::default(); most_states],
            moves_made: 0,
        };
        board.load(position);
        board
    }

    /// Makes a position under the same rules the root.
    pub(crate) fn load(&mut self, position: &Position) {
        let rules = self.rules;
        assert_eq!(position.rules(), rules, "a board keeps its rules");
        for cell in rules.cells() {
            let (at, codes) = (rules.index_of(cell), empty_lines(rules, cell));
            // With no stone in view, the two sides' tables agree.
            let nibbles = codes.iter().rev().map(|&code| u16::from(self.tables[0].class(code).0));
            let classes = nibbles.fold(0, |packed, class| packed << 4 | class);
            self.settle(State::empty(Spot::new(at), codes, classes));
        }
        let mut key = if position.turn() == Side::X { 0 } else { TURN_KEY };
        (self.free, self.frames[0].states_end) = (rules.area(), rules.area());
        for (cell, side) in position.stones() {
            let spot = Spot::of(rules, cell);
            (self.turn, self.ply) = (side, 0);
            self.play(spot);
            self.changes(1).for_each(|number| self.settle(self.states[number]));
            key ^= STONE_KEYS[side as usize][spot.index()];
        }
        (self.root, self.turn, self.ply) = (*position, position.turn(), 0);
        self.moves_made += 1;
        (self.frames[0].key, self.frames[0].serial) = (key, self.moves_made);
    }

    /// Makes a state its cell's at the root.
    fn settle(&mut self, state: State) {
        let at = state.spot.index();
        (self.states[at], self.latest[at]) = (state, at as u16);
        [self.shapes[0][at], self.shapes[1][at]] = state.shapes.map(|shape| shape.0);
    }

    /// Puts a stone of the side to move on a free cell.
    pub(crate) fn play(&mut self, spot: Spot) {
        debug_assert!(self.is_free(spot));
        let tables = self.tables;
        let [x, o] = Side::BOTH.map(|side| self.lines(spot).of(side));
        let in_view = (0..4).fold(0_u64, |cells, direction| {
            let free = tables[0].free(x[direction]) | tables[0].free(o[direction]);
            cells | u64::from(free) << (16 * direction)
        });
        let start = self.frames[self.ply].states_end;
        let states_end = start + 1 + in_view.count_ones() as usize;
        self.moves_made += 1;
        self.frames[self.ply + 1] =
            Frame { key: self.key_after(spot), states_end, serial: self.moves_made };

        let at = spot.index();
        let previous = std::mem::replace(&mut self.latest[at], start as u16);
        self.states[start] = self.states[usize::from(previous)].taken(previous);
        (self.shapes[0][at], self.shapes[1][at]) = (Shape::TAKEN.0, Shape::TAKEN.0);
        self.touch_cells(spot, in_view, start + 1);
        (self.turn, self.ply, self.free) = (!self.turn, self.ply + 1, self.free - 1);
    }

    /// Adds a state for each cell in view of a new stone, from this number on. Inlined, the loop
    /// would run short of registers.
    #[inline(never)]
    fn touch_cells(&mut self, stone: Spot, mut in_view: u64, mut number: usize) {
        let (touches, classes) =
            (&self.touches[self.turn as usize], self.tables.map(LineTable::classes));
        let states = &mut self.states[..];
        while in_view != 0 {
            let touch = &touches[in_view.trailing_zeros() as usize];
            let spot = stone.offset(touch.offset);
            let previous = std::mem::replace(&mut self.latest[spot.index()], number as u16);
            let before = states[usize::from(previous)];
            let [x, o] = states[number].touch(&before, previous, touch, classes);
            (self.shapes[0][spot.index()], self.shapes[1][spot.index()]) = (x.0, o.0);
            (in_view, number) = (in_view & (in_view - 1), number + 1);
        }
    }

    /// Hands the move to the other side, which no rule allows but a proof may ask about.
    pub(crate) fn pass(&mut self) {
        self.moves_made += 1;
        self.frames[self.ply + 1] =
            Frame { key: self.key_after_pass(), serial: self.moves_made, ..self.frames[self.ply] };
        (self.turn, self.ply) = (!self.turn, self.ply + 1);
    }

    /// The move that led here, unless this is the root.
    #[inline]
    pub(crate) fn last_move(&self) -> Option<Spot> {
        if self.ply > 0 { self.move_to(self.ply) } else { None }
    }

    /// The last move of the side to move, if it came after the root.
    #[inline]
    pub(crate) fn move_before_last(&self) -> Option<Spot> {
        if self.ply > 1 { self.move_to(self.ply - 1) } else { None }
    }

    /// The move that led to `ply`, unless it was a pass.
    #[inline]
    fn move_to(&self, ply: usize) -> Option<Spot> {
        self.changes(ply).next().map(|number| self.states[number].spot)
    }

    /// Takes back the last move or pass.
    pub(crate) fn undo(&mut self) {
        let changes = self.changes(self.ply);
        self.free += usize::from(!changes.is_empty());
        for state in &self.states[changes] {
            let at = state.spot.index();
            self.latest[at] = state.previous;
            [self.shapes[0][at], self.shapes[1][at]] =
                self.states[usize::from(state.previous)].shapes.map(|shape| shape.0);
        }
        (self.turn, self.ply) = (!self.turn, self.ply - 1);
    }

    #[inline]
    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    #[inline]
    pub(crate) fn turn(&self) -> Side {
        self.turn
    }

    /// Moves played since the root.
    #[inline]
    pub(crate) fn ply(&self) -> usize {
        self.ply
    }

    #[inline]
    pub(crate) fn free_count(&self) -> usize {
        self.free
    }

    #[inline]
    pub(crate) fn is_free(&self, spot: Spot) -> bool {
        self.shape(Side::X, spot) != Shape::TAKEN
    }

    /// The Zobrist hash of the position.
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        self.frames[self.ply].key
    }

    /// A number that changes whenever the way to `ply` is played anew.
    #[inline]
    pub(crate) fn serial(&self, ply: usize) -> u64 {
        self.frames[ply].serial
    }

    #[inline]
    pub(crate) fn key_after(&self, spot: Spot) -> u64 {
        self.key() ^ STONE_KEYS[self.turn as usize][spot.index()] ^ TURN_KEY
    }

    #[inline]
    pub(crate) fn key_after_pass(&self) -> u64 {
        self.key() ^ TURN_KEY
    }

    /// The numbers of the states that the move to `ply` added; the cell that was played comes first.
    #[inline]
    pub(crate) fn changes(&self, ply: usize) -> Range<usize> {
        self.frames[ply - 1].states_end..self.frames[ply].states_end
    }

    /// Every state that there is room for, by its number.
    #[inline]
    pub(crate) fn states(&self) -> &[State] {
        &self.states
    }

    /// The number of a cell's present state.
    #[inline]
    pub(crate) fn latest(&self, spot: Spot) -> usize {
        self.latest[spot.index()].into()
    }

    /// Those of a taken cell are as they were when it was played.
    #[inline]
    pub(crate) fn lines(&self, spot: Spot) -> &Lines {
        &self.states[self.latest(spot)].lines
    }

    /// What a stone of `side` would make on each of a free cell's lines.
    pub(crate) fn classes(&self, side: Side, spot: Spot) -> [Class; 4] {
        self.lines(spot).of(side).map(|code| self.tables[side as usize].class(code))
    }

    pub(crate) fn lines_of_class(&self, side: Side, spot: Spot, class: Class) -> usize {
        self.classes(side, spot).into_iter().filter(|&each| each == class).count()
    }

    #[inline]
    pub(crate) fn shape(&self, side: Side, spot: Spot) -> Shape {
        Shape(self.shapes[side as usize][spot.index()])
    }
}
