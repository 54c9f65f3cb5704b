//! SGF's points, such as `hh`, as cells.

use inarow_protocol::text::quoted;
use inarow_protocol::{Cell, Rules};

use super::syntax::unescaped;
use crate::rows::Rows;

/// The longest value that is read as a move or as a player's thoughts.
pub(crate) const MAX_VALUE: usize = 200;

/// How a game's points become cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coordinates {
    pub(crate) rules: Rules,
    pub(crate) rows: Rows,
}

/// The point in this column and row, both counted from 0 at the top left.
pub(crate) fn point(column: u8, row: u8) -> String {
    String::from_iter([column, row].map(|at| char::from(b'a' + at)))
}

impl Coordinates {
    pub(crate) fn point(self, cell: Cell) -> String {
        point(cell.column(), self.rows.from_top(cell.row(), self.rules))
    }

    /// A cell, or none for a pass or a word that some servers write in a move's place.
    pub(crate) fn cell(self, value: &str) -> Result<Option<Cell>, String> {
        let text = if value.len() < MAX_VALUE {
            unescaped(value).to_ascii_lowercase()
        } else {
            "?".into()
        };
        let cell = match text.as_bytes() {
            b"" | b"pass" | b"resign" | b"swap" | b"draw" => return Ok(None),
            b"tt" if self.rules.width().max(self.rules.height()) < 20 => return Ok(None),
            &[column @ b'a'..=b'z', row @ b'a'..=b'z'] => {
                Cell::new(column - b'a', self.rows.from_top(row - b'a', self.rules))
            }
            _ => text.parse().ok(),
        };
        cell.map(Some).ok_or_else(|| format!("{} is not a move", quoted(value)))
    }

    /// One cell, or those on the board between two: a bit for each column, and the rows.
    pub(crate) fn rectangle(
        self,
        value: &str,
    ) -> Result<Option<(u32, std::ops::Range<u8>)>, String> {
        let Some((from, to)) = value.split_once(':') else {
            return Ok(self
                .cell(value)?
                .map(|cell| (1 << cell.column(), cell.row()..cell.row() + 1)));
        };
        Ok(self.cell(from)?.zip(self.cell(to)?).map(|(from, to)| {
            let span = |a: u8, b: u8, length: u8| a.min(b)..(a.max(b) + 1).min(length);
            let columns = span(from.column(), to.column(), self.rules.width());
            let bits = ((1 << columns.end) - 1) & (u32::MAX << columns.start);
            (bits, span(from.row(), to.row(), self.rules.height()))
        }))
    }
}
