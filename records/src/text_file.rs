//! Reads text files as people really save them: UTF-8 or UTF-16, with or without a byte order
//! mark, with any line ends and with blank lines.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Error;
use crate::splitter::{Line, Splitter};

/// The most bytes in one line. Files are read a line at a time, so this bounds the memory.
pub(crate) const MAX_LINE: usize = 1 << 20;

/// The lines of a file that are not blank. An error is the last item.
pub type Lines = Box<dyn Iterator<Item = Result<Line, Error>> + Send>;

/// Opens a text file, or standard input for `-`.
pub fn lines(path: &Path) -> Result<Lines, Error> {
    Ok(lines_of(path, source(path)?, UTF_8))
}

pub(crate) fn source(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|cause| Error::unreadable(path, cause))?))
}

/// The source as UTF-8, if a byte order mark says what it is, and otherwise as it stands.
pub(crate) fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(source)
}

pub(crate) fn lines_of(
    path: &Path,
    source: impl Read + Send + 'static,
    encoding: &'static Encoding,
) -> Lines {
    let (path, mut has_failed) = (path.to_owned(), false);
    let mut lines = Splitter::new(MAX_LINE).decoding(encoding).read(decoded(source));
    Box::new(std::iter::from_fn(move || {
        let line = match (!has_failed).then(|| lines.next())?? {
            Ok(Line { is_cut: true, number, .. }) => {
                Err(Error::unreadable(&path, format!("line {number} is over the limit of 1 MiB")))
            }
            line => line.map_err(|cause| Error::unreadable(&path, cause)),
        };
        has_failed = line.is_err();
        Some(line)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Vec<(usize, String)>, Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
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
