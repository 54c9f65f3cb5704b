//! A player's name, cut to fit a table or a file's name.

use inarow_protocol::text::printable;

/// The most characters in a name that is made up here.
pub(crate) const MAX_LENGTH: usize = 48;

/// The text in at most so many characters. A cut shows, and is in the middle, since a name that
/// loses its end may become another's.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let name: Vec<char> = printable(text).trim().chars().collect();
    match name.len() {
        0 => "engine".into(),
        length if length <= most => name.iter().collect(),
        length => {
            let (start, end) = (&name[..(most - 1) / 2], &name[length - most / 2..]);
            start.iter().chain(&['…']).chain(end).collect()
        }
    }
}

/// A name as part of a file's, on any system.
pub fn file_stem(name: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    shortened(name, MAX_LENGTH + 12).chars().map(safe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_shows_and_keeps_the_end() {
        assert_eq!(shortened("bot:threads=1,nodes=100000", 24), "bot:threads…nodes=100000");
    }
}
