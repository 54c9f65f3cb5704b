//! The search's own board, which keeps every free cell's lines and shapes up to date as stones
//! come and go.

mod layout;
mod line;
mod renju;
mod shape;
mod spot;
mod steps;
#[cfg(test)]
mod tests;
mod threats;

use inarow_protocol::{Position, Rules, Side, Variant};

pub(crate) use layout::{Code, Layout};
pub(crate) use line::{Class, LineTable};
pub(crate) use shape::Shape;
pub(crate) use spot::{Spot, Spots};
use steps::{Step, empty_lines, steps};
pub(crate) use threats::Situation;

/// A cell's four lines as each side sees them, indexed by side and direction.
pub(crate) type Lines = [[Code; 4]; 2];

/// What a move did to one cell: enough to undo it, and to update an evaluation later.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Change {
    pub(crate) lines_before: Lines,
    classes_before: [u16; 2],
    pub(crate) codes_after: [Code; 2],
    spot: Spot,
    shapes_before: [u8; 2],
    shapes_after: [u8; 2],
    pub(crate) direction: u8,
}

impl Change {
    /// The greater of the two sides' shapes, before and after.
    #[inline]
    pub(crate) fn top_shapes(&self) -> [Shape; 2] {
        [self.shapes_before, self.shapes_after].map(|[x, o]| Shape(x.max(o)))
    }
}

/// The position after some number of moves from the root.
#[derive(Clone, Copy, Default)]
struct Frame {
    key: u64,
    /// Where the changes that led here end in the journal.
    journal_end: usize,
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
    lines: [Lines; Spot::COUNT],
    /// A nibble for each direction.
    classes: [[u16; 2]; Spot::COUNT],
    steps: [Step; 64],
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
    journal: Vec<Change>,
}

impl Board {
    pub(crate) fn new(position: &Position) -> Self {
        let rules = position.rules();
        let layout = Layout::of(rules);
        let most_changes = 1 + 8 * layout.reach as usize;
        let mut board = Self {
            shapes: [[Shape::TAKEN.0; Spot::COUNT]; 2],
            lines: [Lines::default(); Spot::COUNT],
            classes: [[0; 2]; Spot::COUNT],
            steps: steps(rules),
            tables: Side::BOTH.map(|side| LineTable::of(rules, side)),
            rules,
            is_renju: rules.variant() == Variant::Renju,
            is_caro: layout.knows_edges(),
            root: *position,
            turn: Side::X,
            free: 0,
            ply: 0,
            frames: vec![Frame::default(); rules.area() + 1],
            journal: vec![Change::default(); rules.area() * most_changes],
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
            (self.lines[at], self.classes[at]) = ([codes; 2], [classes; 2]);
            self.shapes.iter_mut().for_each(|shapes| shapes[at] = Shape::of_classes(classes).0);
        }
        let mut key = if position.turn() == Side::X { 0 } else { TURN_KEY };
        self.free = rules.area();
        for (cell, side) in position.stones() {
            let spot = Spot::of(rules, cell);
            (self.turn, self.ply) = (side, 0);
            self.play(spot);
            key ^= STONE_KEYS[side as usize][spot.index()];
        }
        (self.root, self.turn, self.ply) = (*position, position.turn(), 0);
        self.frames[0].key = key;
    }

    /// Puts a stone of the side to move on a free cell.
    pub(crate) fn play(&mut self, spot: Spot) {
        match self.turn {
            Side::X => self.play_as::<0, 1>(spot),
            Side::O => self.play_as::<1, 0>(spot),
        }
    }

    #[inline]
    fn play_as<const MINE: usize, const THEIRS: usize>(&mut self, spot: Spot) {
        debug_assert!(self.is_free(spot));
        let tables = self.tables;
        let [x, o] = self.lines[spot.index()];
        let mut in_view = (0..4).fold(0_u64, |cells, direction| {
            let free = tables[0].free(x[direction]) | tables[0].free(o[direction]);
            cells | u64::from(free) << (16 * direction)
        });
        let start = self.frames[self.ply].journal_end;
        let journal_end = start + 1 + in_view.count_ones() as usize;
        self.frames[self.ply + 1] = Frame { key: self.key_after(spot), journal_end };

        let Self { shapes, lines, classes, steps, journal, .. } = self;
        let before =
            |spot: Spot, lines: &[Lines; Spot::COUNT], classes_before, shapes_before| Change {
                lines_before: lines[spot.index()],
                classes_before,
                shapes_before,
                spot,
                ..Change::default()
            };
        let at = spot.index();
        journal[start] = before(spot, lines, classes[at], [shapes[0][at], shapes[1][at]]);
        (shapes[0][at], shapes[1][at]) = (Shape::TAKEN.0, Shape::TAKEN.0);
        for change in &mut journal[start + 1..journal_end] {
            let index = in_view.trailing_zeros() as usize % 64;
            in_view &= in_view.wrapping_sub(1);
            let (Step { offset, bit, beyond }, direction) = (steps[index], index / 16);
            let seen = spot.offset(offset);
            let at = seen.index();
            let mut entry = before(seen, lines, classes[at], [shapes[0][at], shapes[1][at]]);
            entry.direction = direction as u8;
            for (side, hidden) in [(MINE, 0), (THEIRS, beyond)] {
                let old = lines[at][side][direction];
                let sees_stone = old & beyond != 0;
                let code = old & !hidden | std::hint::select_unpredictable(sees_stone, bit, 0);
                let class = u16::from(tables[side].class(code).0) << (4 * direction);
                let packed = classes[at][side] & !(15 << (4 * direction)) | class;
                let shape = Shape::of_classes(packed).0;
                (lines[at][side][direction], classes[at][side]) = (code, packed);
                shapes[side][at] = shape;
                (entry.codes_after[side], entry.shapes_after[side]) = (code, shape);
            }
            *change = entry;
        }
        (self.turn, self.ply, self.free) = (!self.turn, self.ply + 1, self.free - 1);
    }

    /// The move that led here, unless this is the root.
    #[inline]
    pub(crate) fn last_move(&self) -> Option<Spot> {
        (self.ply > 0).then(|| self.changes(self.ply)[0].spot)
    }

    /// Takes back the last move.
    pub(crate) fn undo(&mut self) {
        let changes = self.frames[self.ply - 1].journal_end..self.frames[self.ply].journal_end;
        for change in &self.journal[changes] {
            let at = change.spot.index();
            (self.lines[at], self.classes[at]) = (change.lines_before, change.classes_before);
            [self.shapes[0][at], self.shapes[1][at]] = change.shapes_before;
        }
        (self.turn, self.ply, self.free) = (!self.turn, self.ply - 1, self.free + 1);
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
        self.key_at(self.ply)
    }

    /// The hash of the position so many moves from the root, on the way to this one.
    #[inline]
    pub(crate) fn key_at(&self, ply: usize) -> u64 {
        self.frames[ply].key
    }

    #[inline]
    pub(crate) fn key_after(&self, spot: Spot) -> u64 {
        self.key() ^ STONE_KEYS[self.turn as usize][spot.index()] ^ TURN_KEY
    }

    /// What the move that led to `ply` changed; the cell that was played comes first.
    #[inline]
    pub(crate) fn changes(&self, ply: usize) -> &[Change] {
        &self.journal[self.frames[ply - 1].journal_end..self.frames[ply].journal_end]
    }

    /// Meaningful only while the cell is free.
    #[inline]
    pub(crate) fn lines(&self, spot: Spot) -> &Lines {
        &self.lines[spot.index()]
    }

    /// What a stone of `side` would make on each of a free cell's lines.
    pub(crate) fn classes(&self, side: Side, spot: Spot) -> [Class; 4] {
        self.lines(spot)[side as usize].map(|code| self.tables[side as usize].class(code))
    }

    pub(crate) fn lines_of_class(&self, side: Side, spot: Spot, class: Class) -> usize {
        self.classes(side, spot).into_iter().filter(|&each| each == class).count()
    }

    #[inline]
    pub(crate) fn shape(&self, side: Side, spot: Spot) -> Shape {
        Shape(self.shapes[side as usize][spot.index()])
    }
}
