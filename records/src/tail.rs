//! Reads a file's lines from its end, so that the newest games cost the same however many there are.

use std::borrow::Borrow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::splitter::Splitter;
use crate::text_file::MAX_LINE;

const BLOCK: u64 = 32 * 1024;

/// The lines that are not blank, the last first.
pub(crate) struct Tail<F> {
    file: F,
    encoding: &'static Encoding,
    containing: String,
    /// Where the part that is still unread ends.
    end: u64,
    ready: Vec<String>,
}

impl<F: Borrow<File>> Tail<F> {
    /// Gives only the lines that contain some text, and passes over the others cheaply.
    pub(crate) fn new(file: F, containing: &str) -> io::Result<Self> {
        let (encoding, end) = (encoding(file.borrow())?, file.borrow().metadata()?.len());
        Ok(Self { file, encoding, containing: containing.into(), end, ready: Vec::new() })
    }

    /// The whole lines of the last block that is unread.
    fn take_block(&mut self) -> io::Result<Vec<u8>> {
        let line_ends = ["\n", "\r"].map(|end| encoded(end, self.encoding));
        let (unit, mut size) = (line_ends[0].len(), BLOCK);
        loop {
            let start = self.end.saturating_sub(size).next_multiple_of(unit as u64);
            let mut block = bytes(self.file.borrow(), start, self.end - start)?;
            let is_line_end = |bytes: &[u8]| line_ends.iter().any(|end| end == bytes);
            match if start == 0 { Some(0) } else { block.chunks(unit).position(is_line_end) } {
                Some(units) => {
                    self.end = start + (units * unit) as u64;
                    return Ok(block.split_off(units * unit));
                }
                None if size > (unit * MAX_LINE) as u64 => {
                    return Err(io::Error::other("a line is over the limit of 1 MiB"));
                }
                None => size *= 2,
            }
        }
    }
}

impl<F: Borrow<File>> Iterator for Tail<F> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.end > 0 {
            let block = match self.take_block() {
                Ok(block) => block,
                Err(error) => {
                    self.end = 0;
                    return Some(Err(error));
                }
            };
            let (text, _) = self.encoding.decode_without_bom_handling(&block);
            if text.contains(&self.containing) {
                let lines = Splitter::new(MAX_LINE).read(text.as_bytes()).flatten();
                let lines = lines.map(|line| line.text);
                self.ready = lines.filter(|text| text.contains(&self.containing)).collect();
            }
        }
        self.ready.pop().map(Ok)
    }
}

/// What the file's byte order mark names, as when PowerShell has saved it, or else UTF-8.
pub(crate) fn encoding(file: &File) -> io::Result<&'static Encoding> {
    Ok(Encoding::for_bom(&bytes(file, 0, 3)?).map_or(UTF_8, |(encoding, _)| encoding))
}

/// The text in an encoding that [`encoding`] gave. The library writes no UTF-16.
pub(crate) fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}

pub(crate) fn bytes(mut file: &File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(most as usize);
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn tail(bytes: &[u8], containing: &str) -> Tail<File> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        Tail::new(file, containing).unwrap()
    }

    #[test]
    fn every_line_comes_back_whatever_the_blocks_cut() {
        // U+0A0A is two line feeds to a reader that takes UTF-16 a byte at a time.
        let lines: Vec<String> =
            (0..40).map(|n| format!("{n}{}", "\u{a0a}".repeat(n * n * 9))).collect();
        for (encoding, end) in
            [(UTF_8, "\n"), (UTF_8, "\r"), (UTF_16LE, "\r\n"), (UTF_16BE, "\n\n")]
        {
            let bytes = encoded(&format!("\u{feff}{}", lines.join(end)), encoding);
            assert!(tail(&bytes, "").map(Result::unwrap).eq(lines.iter().rev().cloned()));
            assert_eq!(tail(&bytes, "7").count(), 4);
        }
    }

    #[test]
    fn the_last_line_costs_one_block() {
        let mut lines = tail("a line\n".repeat(100_000).as_bytes(), "");
        assert_eq!(lines.next().unwrap().unwrap(), "a line");
        assert!(lines.end >= 700_000 - BLOCK);
    }

    #[test]
    fn an_endless_line_is_an_error() {
        let items: Vec<_> = tail(&vec![b'a'; 3 * MAX_LINE], "").collect();
        assert!(matches!(items[..], [Err(_)]));
    }
}
