//! Cells, and the many ways in which people write one.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::spelling;
use crate::text::{folded, quoted};

/// A column letter and a row number; `a1` is top left. Cells sort in reading order.
///
/// A cell knows no board: anything from `a1` to `z99` is one, and [`Rules`](crate::Rules) says
/// whether it is on theirs.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Debug)]
#[debug("{self}")]
pub struct Cell {
    row: u8,
    column: u8,
}

/// Text that is not a cell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CellError(pub(crate) String);

impl CellError {
    pub(crate) fn not_a_cell(what: String) -> Self {
        Self(format!("{what} is not a cell: write a column letter and a row number, like b2"))
    }
}

impl Cell {
    const COLUMNS: u8 = 26;
    const ROWS: u8 = 99;

    /// The cell in this column and row, both counted from 0, unless it lies beyond `z99`.
    #[inline]
    pub const fn new(column: u8, row: u8) -> Option<Self> {
        if column < Self::COLUMNS && row < Self::ROWS { Some(Self { row, column }) } else { None }
    }

    /// The column, from 0 at the left.
    #[inline]
    pub const fn column(self) -> u8 {
        self.column
    }

    /// The row, from 0 at the top.
    #[inline]
    pub const fn row(self) -> u8 {
        self.row
    }

    /// The column's letter.
    pub const fn letter(self) -> char {
        (b'a' + self.column) as char
    }

    /// The cell so many columns to the right and rows down.
    pub fn offset(self, columns: i8, rows: i8) -> Option<Self> {
        Self::new(self.column.checked_add_signed(columns)?, self.row.checked_add_signed(rows)?)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if formatter.width().is_some() {
            return formatter.pad(&format!("{}{}", self.letter(), self.row + 1));
        }
        write!(formatter, "{}{}", self.letter(), self.row + 1)
    }
}

impl FromStr for Cell {
    type Err = CellError;

    /// Reads `b2`, `B2`, `b 2`, `2b` and `ｂ２`.
    fn from_str(text: &str) -> Result<Self, CellError> {
        match take_cell(folded(text).trim_matches(is_separator)) {
            Some((cell, "")) => Ok(cell),
            _ => Err(CellError::not_a_cell(quoted(text))),
        }
    }
}

pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

pub(crate) fn take_cell(text: &str) -> Option<(Cell, &str)> {
    let (column, row, rest) = if let Some((column, rest)) = take_column(text) {
        let (row, rest) = take_row(rest.trim_start_matches(is_separator))?;
        (column, row, rest)
    } else {
        let (row, rest) = take_row(text)?;
        let (column, rest) = take_column(rest.trim_start_matches(is_separator))?;
        (column, row, rest)
    };
    Some((Cell::new(column, row)?, rest))
}

fn take_column(text: &str) -> Option<(u8, &str)> {
    let letter = text.bytes().next().filter(u8::is_ascii_lowercase)?;
    Some((letter - b'a', &text[1..]))
}

fn take_row(text: &str) -> Option<(u8, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse::<u8>().ok()?.checked_sub(1)?, rest))
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        spelling::serialize(self, (self.column, self.row), serializer)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        spelling::deserialize(deserializer, "a cell such as \"b2\"", |(column, row)| {
            Self::new(column, row)
                .ok_or_else(|| CellError::not_a_cell(format!("column {column}, row {row}")))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{format_moves, parse_moves};

    #[test]
    fn a_cell_is_read_as_people_type_it() {
        for typed in ["c2", "C2", " c2 \r", "c 2", "c,2", "2c", "2 C", "ｃ２", "c02"] {
            assert_eq!(typed.parse().ok(), Cell::new(2, 1), "{typed:?}");
        }
    }

    #[test]
    fn what_is_no_cell_is_refused() {
        for typed in ["", "c", "2", "c0", "c100", "c999999", "cc2", "c2 c3", "é2", "c-2", "c2!"] {
            assert!(typed.parse::<Cell>().is_err(), "{typed:?}");
        }
    }

    #[test]
    fn cells_sort_in_reading_order() {
        let mut cells = parse_moves("a2 c1 a1").unwrap();
        cells.sort();
        assert_eq!(format_moves(&cells), "a1 c1 a2");
    }
}
