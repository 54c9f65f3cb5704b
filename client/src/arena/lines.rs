//! Cuts a pipe's bytes into lines, in bounded memory whatever comes down it.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};

/// The bytes of a line that are kept. The rest of it is dropped.
const MAX_KEPT: usize = inarow_protocol::wire::MAX_REQUEST;

/// How much is read at once.
pub(super) const CHUNK: usize = 16 * 1024;

/// Takes bytes, and gives the trimmed lines that are not blank. CR, LF or both end a line.
#[derive(Default)]
pub(super) struct Splitter {
    partial: Vec<u8>,
    ready: VecDeque<String>,
}

impl Splitter {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        for (index, piece) in bytes.split(|byte| matches!(byte, b'\n' | b'\r')).enumerate() {
            if index > 0 {
                self.end_line();
            }
            let room = MAX_KEPT - self.partial.len();
            self.partial.extend_from_slice(&piece[..piece.len().min(room)]);
        }
    }

    /// At the end of the stream, this releases a last line that has no line end.
    pub(super) fn end_line(&mut self) {
        let text = String::from_utf8_lossy(&self.partial);
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if !text.is_empty() {
            self.ready.push_back(text.into());
        }
        self.partial.clear();
    }

    pub(super) fn pop(&mut self) -> Option<String> {
        self.ready.pop_front()
    }
}

/// The lines of a blocking pipe, until it closes or fails.
pub(super) fn of(mut pipe: impl Read) -> impl Iterator<Item = String> {
    let mut splitter = Splitter::default();
    let mut chunk = vec![0; CHUNK];
    let mut is_open = true;
    std::iter::from_fn(move || {
        loop {
            let line = splitter.pop();
            if line.is_some() || !is_open {
                return line;
            }
            match pipe.read(&mut chunk) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(length @ 1..) => splitter.push(&chunk[..length]),
                Ok(0) | Err(_) => {
                    is_open = false;
                    splitter.end_line();
                }
            }
        }
    })
}

/// A line's first word in capitals, and the rest of it.
pub(super) fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest.trim_start())
}

/// Exactly `N` whole numbers with commas between them, as in Gomocup's `7,7`.
pub(super) fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let mut parts = text.split(',');
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = parts.next()?.trim().parse().ok()?;
    }
    parts.next().is_none().then_some(numbers)
}

/// The cell in a column and a row, both from 0, if there can be one.
pub(super) fn cell([column, row]: [i64; 2]) -> Option<inarow_protocol::Cell> {
    inarow_protocol::Cell::new(column.try_into().ok()?, row.try_into().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_will_do_and_a_long_line_is_cut() {
        let long = "x".repeat(3 * CHUNK);
        let text = format!("\u{feff}OK\r1,2\r\n\n {long}\nlast");
        let lines: Vec<String> = of(text.as_bytes()).collect();
        assert_eq!(lines, ["OK", "1,2", &long[..MAX_KEPT - 1], "last"]);
    }

    #[test]
    fn numbers_are_counted() {
        assert_eq!(numbers("7 , -1"), Some([7, -1]));
        for text in ["7", "7,7,1", "7,", "a,b"] {
            assert_eq!(numbers::<2>(text), None, "{text}");
        }
    }
}
