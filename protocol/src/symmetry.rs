//! The turns and reflections of a board.

use crate::{Cell, Rules};

/// A turn or reflection that lays a board on itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    rules: Rules,
    number: u8,
}

impl Symmetry {
    const MIRRORS_COLUMNS: u8 = 1;
    const MIRRORS_ROWS: u8 = 2;
    const TRANSPOSES: u8 = 4;

    /// How many a board has: two with gravity, and else eight if it is square, or four.
    pub const fn count(rules: Rules) -> usize {
        if rules.has_gravity() {
            2
        } else if rules.width() == rules.height() {
            8
        } else {
            4
        }
    }

    /// Every symmetry of the board, the identity first.
    pub fn all(rules: Rules) -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..Self::count(rules)).map(move |number| Self::nth(rules, number as u64))
    }

    /// The symmetry at this place in [`all`](Self::all), going round as often as it takes.
    pub const fn nth(rules: Rules, number: u64) -> Self {
        Self { rules, number: (number % Self::count(rules) as u64) as u8 }
    }

    /// The one that undoes this.
    pub const fn inverse(self) -> Self {
        let mirrors = self.number % Self::TRANSPOSES;
        let is_quarter_turn = self.number >= Self::TRANSPOSES && mirrors.count_ones() == 1;
        let other_way = self.number ^ (Self::MIRRORS_COLUMNS | Self::MIRRORS_ROWS);
        Self { number: if is_quarter_turn { other_way } else { self.number }, ..self }
    }

    /// Where a cell goes. One that is off the board stays where it is.
    pub fn apply(self, cell: Cell) -> Cell {
        if !self.rules.contains(cell) {
            return cell;
        }
        let does = |action: u8| self.number & action != 0;
        let mirrored = |at: u8, length: u8, action| if does(action) { length - 1 - at } else { at };
        let column = mirrored(cell.column(), self.rules.width(), Self::MIRRORS_COLUMNS);
        let row = mirrored(cell.row(), self.rules.height(), Self::MIRRORS_ROWS);
        let (column, row) = if does(Self::TRANSPOSES) { (row, column) } else { (column, row) };
        Cell::new(column, row).unwrap_or(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format_moves;

    #[test]
    fn a_square_has_eight_in_an_order_that_stored_matches_rely_on() {
        for (rules, images) in [
            ("5,5,4", "b1 d1 b5 d5 a2 a4 e2 e4"),
            ("5,4,4", "b1 d1 b4 d4"),
            ("5,5,4,gravity", "b1 d1"),
        ] {
            let cell = "b1".parse().unwrap();
            let all = Symmetry::all(rules.parse().unwrap()).map(|symmetry| symmetry.apply(cell));
            assert_eq!(format_moves(&all.collect::<Vec<_>>()), images);
        }
    }
}
