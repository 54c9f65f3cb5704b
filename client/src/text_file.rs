//! The one reader of text files, which takes them as people really save them: UTF-8 or UTF-16,
//! with or without a byte order mark, with any line ends and with blank lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::failure::bad_input;

/// The most bytes in one line. Files are read a line at a time, so this bounds the memory.
pub(crate) const MAX_LINE: usize = 1 << 20;

/// A line with something on it, trimmed. Bytes that are not text have become U+FFFD.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Line {
    /// As an editor counts, from 1.
    pub(crate) number: usize,
    pub(crate) text: String,
}

/// The lines of a file that are not blank. Its errors name the file, and are bad input.
pub(crate) struct Lines {
    path: PathBuf,
    reader: BufReader<Box<dyn Read + Send>>,
    number: usize,
    after_carriage_return: bool,
    failed: bool,
}

/// Opens a file, or standard input for `-`.
pub(crate) fn lines(path: &Path) -> anyhow::Result<Lines> {
    let source: Box<dyn Read + Send> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|cause| unreadable(path, &cause))?)
    };
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(source);
    Ok(Lines {
        path: path.into(),
        reader: BufReader::new(Box::new(decoded)),
        number: 0,
        after_carriage_return: false,
        failed: false,
    })
}

fn unreadable(path: &Path, cause: &io::Error) -> anyhow::Error {
    bad_input(format!("cannot read {}: {cause}", path.display()))
}

impl Lines {
    /// The bytes up to the next LF, CRLF or CR; `None` at the end of the file.
    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        self.number += 1;
        loop {
            let bytes = self.reader.fill_buf()?;
            let Some(&first) = bytes.first() else { return Ok((!line.is_empty()).then_some(line)) };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(bytes.len());
            line.extend_from_slice(&bytes[..length]);
            if line.len() > MAX_LINE {
                let number = self.number;
                return Err(io::Error::other(format!("line {number} is over the limit of 1 MiB")));
            }
            self.after_carriage_return = bytes.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = anyhow::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.failed {
            let bytes = match self.next_bytes() {
                Ok(bytes) => bytes?,
                Err(cause) => {
                    self.failed = true;
                    return Some(Err(unreadable(&self.path, &cause)));
                }
            };
            // Files joined with `cat` have byte order marks in the middle, and DOS ends with ^Z.
            let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
            let text = String::from_utf8_lossy(&bytes).trim_matches(is_padding).to_owned();
            if !text.is_empty() {
                return Some(Ok(Line { number: self.number, text }));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> anyhow::Result<Vec<(usize, String)>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, bytes)?;
        lines(file.path())?.map(|line| line.map(|line| (line.number, line.text))).collect()
    }

    #[test]
    fn every_way_of_saving_reads_alike() {
        let utf16: Vec<u8> =
            "\u{feff}好\r\n\r\nb2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let utf8 = ["好\n\nb2\n", "\u{feff}好\r\n \r\nb2", "好\r\rb2\r\x1a"].map(str::as_bytes);
        for bytes in utf8.into_iter().chain([utf16.as_slice()]) {
            assert_eq!(read(bytes).unwrap(), [(1, "好".into()), (3, "b2".into())]);
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let error = read(&vec![b'a'; MAX_LINE + 1]).unwrap_err();
        assert!(error.to_string().ends_with("line 1 is over the limit of 1 MiB"), "{error}");
    }
}
