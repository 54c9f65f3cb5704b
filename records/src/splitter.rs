//! Cuts bytes into lines, in bounded memory whatever comes: from a file, a pipe or a keyboard.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};

use encoding_rs::Encoding;

use crate::decoding;

/// One line, trimmed. Bytes that are not UTF-8 have become U+FFFD, or in a file hex.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// As an editor counts, from 1.
    pub number: usize,
    /// What it says.
    pub text: String,
    /// Whether it was over the limit, so that `text` is only its start.
    pub is_cut: bool,
}

/// Takes bytes, and gives the lines that are not blank. CR, LF or both end a line.
#[derive(Debug)]
pub struct Splitter {
    limit: usize,
    keeps_blank_lines: bool,
    encoding: Option<&'static Encoding>,
    partial: Vec<u8>,
    /// The present line was over the limit, and its start has been given out.
    is_dropping: bool,
    after_carriage_return: bool,
    ended: usize,
    ready: VecDeque<Line>,
}

impl Splitter {
    /// A good number of bytes to push at once.
    pub const CHUNK: usize = 16 * 1024;

    /// A line is given out as soon as it passes `limit` bytes, and the rest of it is dropped.
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            keeps_blank_lines: false,
            encoding: None,
            partial: Vec::new(),
            is_dropping: false,
            after_carriage_return: false,
            ended: 0,
            ready: VecDeque::new(),
        }
    }

    /// Gives blank lines too, for a prompt at which Enter alone means something.
    pub fn keeping_blank_lines(self) -> Self {
        Self { keeps_blank_lines: true, ..self }
    }

    /// For a file, in an encoding whose line ends are ASCII's.
    pub(crate) fn decoding(self, encoding: &'static Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// Takes the stream's next bytes.
    pub fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            let ends_in_return = piece.ends_with(b"\r");
            if std::mem::replace(&mut self.after_carriage_return, ends_in_return) && piece == b"\n"
            {
                continue;
            }
            let ends_line = ends_in_return || piece.ends_with(b"\n");
            self.extend_line(&piece[..piece.len() - usize::from(ends_line)]);
            if ends_line {
                if !std::mem::take(&mut self.is_dropping) {
                    self.give_line(false);
                }
                self.ended += 1;
            }
        }
    }

    /// At the end of the stream, releases a last line that has no line end.
    pub fn finish(&mut self) {
        if !self.partial.is_empty() {
            self.give_line(false);
        }
    }

    /// The next line that is complete.
    pub fn pop(&mut self) -> Option<Line> {
        self.ready.pop_front()
    }

    /// The lines of a blocking source, until it ends or fails.
    pub fn read(mut self, mut source: impl Read) -> impl Iterator<Item = io::Result<Line>> {
        let (mut chunk, mut is_open) = (vec![0; Self::CHUNK], true);
        std::iter::from_fn(move || {
            while self.ready.is_empty() && is_open {
                match source.read(&mut chunk) {
                    Ok(0) => {
                        is_open = false;
                        self.finish();
                    }
                    Ok(length) => self.push(&chunk[..length]),
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Err(error) => {
                        is_open = false;
                        return Some(Err(error));
                    }
                }
            }
            self.pop().map(Ok)
        })
    }

    fn extend_line(&mut self, bytes: &[u8]) {
        if self.is_dropping {
            return;
        }
        let room = self.limit - self.partial.len();
        self.partial.extend_from_slice(&bytes[..bytes.len().min(room)]);
        if bytes.len() > room {
            self.is_dropping = true;
            self.give_line(true);
        }
    }

    fn give_line(&mut self, is_cut: bool) {
        let mut text = String::new();
        match self.encoding {
            Some(encoding) => decoding::push(&self.partial, encoding, &mut text),
            None => text += &String::from_utf8_lossy(&self.partial),
        }
        let text = text.trim_matches(is_padding);
        if !text.is_empty() || is_cut || self.keeps_blank_lines {
            self.ready.push_back(Line { number: self.ended + 1, text: text.into(), is_cut });
        }
        self.partial.clear();
    }
}

/// Space, or what means as little: files joined with `cat` have byte order marks in the middle, and
/// DOS ends a file with ^Z.
pub(crate) fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{1a}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_do_not_depend_on_how_the_bytes_arrive() {
        let bytes = "\u{feff}OK\r1,2\r\n\n 123456789\n好".as_bytes();
        for size in 1..=bytes.len() {
            let mut splitter = Splitter::new(6);
            bytes.chunks(size).for_each(|chunk| splitter.push(chunk));
            splitter.finish();
            let lines: Vec<String> = std::iter::from_fn(|| splitter.pop())
                .map(|Line { number, text, is_cut }| format!("{number} {text} {is_cut}"))
                .collect();
            assert_eq!(lines, ["1 OK false", "2 1,2 false", "4 12345 true", "5 好 false"]);
        }
    }

    #[test]
    fn blank_lines_can_be_kept() {
        let lines = Splitter::new(9).keeping_blank_lines().read(&b"a\r\n\r\nb\n"[..]);
        assert_eq!(lines.map(|line| line.unwrap().text).collect::<Vec<_>>(), ["a", "", "b"]);
    }

    #[test]
    fn an_endless_line_is_given_out_at_its_limit() {
        assert!(Splitter::new(9).read(io::repeat(b'a')).next().unwrap().unwrap().is_cut);
    }
}
