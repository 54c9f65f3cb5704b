//! The moves that renju forbids to X.

use std::fmt;

use crate::{Cell, Rules, Side};

/// Why X may not take a cell in renju. It displays as the end of "h8 makes …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Foul {
    /// Six or more stones in a row.
    Overline,
    /// Two fours, each of which one more stone makes exactly five. They may share a line.
    DoubleFour,
    /// Two threes, each of which one more allowed stone makes a four with two ways to five.
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Overline => "six or more in a row",
            Self::DoubleFour => "two fours",
            Self::DoubleThree => "two open threes",
        })
    }
}

/// A row of the grid: the widest board, and a blocked cell that parts it from the next row.
const STRIDE: isize = Rules::MAX_SIDE as isize + 1;
/// The blocked rows above and below, so that a look along a line needs no test for the edge.
const MARGIN: isize = 2;
const GRID: usize = (STRIDE * (STRIDE + 2 * MARGIN)) as usize;
const STEPS: [isize; 4] = [1, STRIDE, STRIDE + 1, STRIDE - 1];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Point {
    Free,
    Own,
    Blocked,
}

/// A board as X sees it, on which stones can be tried.
pub(crate) struct Grid([Point; GRID]);

impl Grid {
    pub(crate) fn new(rules: Rules, stone_at: impl Fn(Cell) -> Option<Side>) -> Self {
        let mut grid = Self([Point::Blocked; GRID]);
        for cell in rules.cells() {
            match stone_at(cell) {
                None => grid.set(Self::index(cell), Point::Free),
                Some(Side::X) => grid.set(Self::index(cell), Point::Own),
                Some(Side::O) => {}
            }
        }
        grid
    }

    /// The foul that a stone on this free cell would be.
    pub(crate) fn foul(&mut self, cell: Cell) -> Option<Foul> {
        self.foul_at(Self::index(cell))
    }

    fn foul_at(&mut self, at: isize) -> Option<Foul> {
        let lengths = STEPS.map(|step| self.length(at, step));
        if lengths.contains(&5) {
            return None;
        } else if lengths.iter().any(|&length| length > 5) {
            return Some(Foul::Overline);
        }
        self.set(at, Point::Own);
        let foul = if STEPS.iter().map(|&step| self.fours(at, step)).sum::<usize>() > 1 {
            Some(Foul::DoubleFour)
        } else {
            self.has_two_threes(at).then_some(Foul::DoubleThree)
        };
        self.set(at, Point::Free);
        foul
    }

    /// The fours on one line through the stone. Four in a row is one, however it makes five.
    fn fours(&self, at: isize, step: isize) -> usize {
        let fives = self.free_ends(at, step).filter(|&end| self.length(end, step) == 5).count();
        if self.length(at, step) == 4 { fives.min(1) } else { fives }
    }

    fn has_two_threes(&mut self, at: isize) -> bool {
        let extensions = STEPS.map(|step| self.straight_four_cells(at, step));
        // Asking whether an extension is allowed recurses, so it is left until it can matter.
        let mut lines = extensions.iter().filter(|cells| cells.iter().any(Option::is_some));
        if lines.clone().count() < 2 {
            return false;
        }
        let mut is_three =
            |cells: &[Option<isize>; 2]| cells.iter().flatten().any(|&end| self.may_extend(end));
        lines.any(&mut is_three) && lines.any(&mut is_three)
    }

    fn may_extend(&mut self, at: isize) -> bool {
        STEPS.iter().all(|&step| self.length(at, step) != 5) && self.foul_at(at).is_none()
    }

    /// The cells that make the stone part of four in a row with two ways to five.
    fn straight_four_cells(&mut self, at: isize, step: isize) -> [Option<isize>; 2] {
        [step, -step].map(|step| {
            let end = self.end(at, step);
            if self.get(end) != Point::Free || self.length(end, step) != 4 {
                return None;
            }
            self.set(end, Point::Own);
            let fives = self.free_ends(at, step).filter(|&end| self.length(end, step) == 5).count();
            self.set(end, Point::Free);
            (fives == 2).then_some(end)
        })
    }

    /// The stones in a row that a stone here is, or would be, part of.
    fn length(&self, at: isize, step: isize) -> isize {
        (self.end(at, step) - self.end(at, -step)) / step - 1
    }

    fn free_ends(&self, at: isize, step: isize) -> impl Iterator<Item = isize> {
        let ends = [self.end(at, step), self.end(at, -step)];
        ends.into_iter().filter(|&end| self.get(end) == Point::Free)
    }

    /// The first point this way that holds no stone of X.
    fn end(&self, mut at: isize, step: isize) -> isize {
        at += step;
        while self.get(at) == Point::Own {
            at += step;
        }
        at
    }

    fn index(cell: Cell) -> isize {
        (isize::from(cell.row()) + MARGIN) * STRIDE + isize::from(cell.column())
    }

    fn get(&self, at: isize) -> Point {
        self.0[at as usize]
    }

    fn set(&mut self, at: isize, point: Point) {
        self.0[at as usize] = point;
    }
}
