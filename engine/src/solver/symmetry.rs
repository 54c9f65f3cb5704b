//! The turns and reflections of a board, and which of them leave a set of lines as it is.

use inarow_protocol::{Cell, Rules};

use super::cells::Cells;
use super::key::{Key, Role};
use super::lines::Line;

/// More lines than this are too slow to compare between two looks at the clock.
const MOST_LINES: usize = 256;

/// Where each numbered cell goes.
pub(super) struct Symmetry(Vec<u16>);

impl Symmetry {
    /// Every symmetry but the identity that takes numbered cells to numbered cells.
    pub(super) fn all(
        rules: Rules,
        cells: &[Cell],
        number_of: impl Fn(Cell) -> Option<usize>,
    ) -> Vec<Self> {
        let kinds = if rules.width() == rules.height() { 8 } else { 4 };
        let image = |kind: u8, cell: Cell| {
            let (column, row) = (cell.column(), cell.row());
            let column = if kind & 1 == 0 { column } else { rules.width() - 1 - column };
            let row = if kind & 2 == 0 { row } else { rules.height() - 1 - row };
            let cell = if kind & 4 == 0 { Cell::new(column, row) } else { Cell::new(row, column) };
            Some(number_of(cell?)? as u16)
        };
        (1..kinds)
            .filter_map(|kind| cells.iter().map(|&cell| image(kind, cell)).collect())
            .map(Self)
            .collect()
    }

    pub(super) fn image<const N: usize>(&self, cells: Cells<N>) -> Cells<N> {
        cells.iter().map(|cell| usize::from(self.0[cell])).collect()
    }

    pub(super) fn keeps<const N: usize>(&self, lines: &[Line<N>]) -> bool {
        let shortest = lines.iter().min_by_key(|line| line.size).map(|line| self.image(line.cells));
        let images = lines.iter().map(|line| self.image(line.cells));
        shortest.is_none_or(|image| lines.iter().any(|line| line.cells == image))
            && Key::default().and(Role::Maker, images) == Key::of(Role::Maker, lines)
    }
}

/// The symmetries that leave both sets of lines as they are, unless the sets are very large.
pub(super) fn keeping<'a, const N: usize>(
    symmetries: &'a [Symmetry],
    sides: [&[Line<N>]; 2],
) -> Vec<&'a Symmetry> {
    if sides[0].len() + sides[1].len() > MOST_LINES {
        return Vec::new();
    }
    symmetries.iter().filter(|symmetry| sides.iter().all(|lines| symmetry.keeps(lines))).collect()
}
