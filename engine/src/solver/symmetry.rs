//! Which turns and reflections of a board leave a set of lines as it is.

use inarow_protocol::{Cell, Rules, Symmetry};

use super::cells::Cells;
use super::key::{Key, Role};
use super::lines::Line;

/// More lines than this are too slow to compare between two looks at the clock.
const MOST_LINES: usize = 256;

/// Where a symmetry takes each numbered cell.
pub(super) struct Renumbering(Vec<u16>);

impl Renumbering {
    /// Every symmetry but the identity that takes numbered cells to numbered cells.
    pub(super) fn all(
        rules: Rules,
        cells: &[Cell],
        number_of: impl Fn(Cell) -> Option<usize>,
    ) -> Vec<Self> {
        let image = |symmetry: Symmetry, cell| Some(number_of(symmetry.apply(cell))? as u16);
        Symmetry::all(rules)
            .skip(1)
            .filter_map(|symmetry| cells.iter().map(|&cell| image(symmetry, cell)).collect())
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
    symmetries: &'a [Renumbering],
    sides: [&[Line<N>]; 2],
) -> Vec<&'a Renumbering> {
    if sides[0].len() + sides[1].len() > MOST_LINES {
        return Vec::new();
    }
    symmetries.iter().filter(|symmetry| sides.iter().all(|lines| symmetry.keeps(lines))).collect()
}
