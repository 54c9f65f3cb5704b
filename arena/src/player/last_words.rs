//! What a program last said, for the story of its fault.

use std::fmt;

use inarow_protocol::text::printable;

/// The characters of a line that are told.
const MAX_LENGTH: usize = 200;

/// The end of a program's standard error.
#[derive(Default)]
pub(super) struct LastWords {
    line: String,
    /// Where the Python traceback that this line ends was raised, as in `bot.py:18`.
    place: Option<String>,
    /// A traceback shows the source and a marker between its last place and its exception.
    lines_since_place: u8,
}

impl LastWords {
    pub(super) fn hear(&mut self, line: String) {
        self.lines_since_place = self.lines_since_place.saturating_add(1);
        if let Some(place) = place_in_traceback(&line) {
            (self.place, self.lines_since_place) = (Some(place), 0);
        }
        self.line = line;
    }
}

impl fmt::Display for LastWords {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.as_ref().filter(|_| (1..=3).contains(&self.lines_since_place)) {
            Some(place) => write!(out, "{place}: {}", self.line),
            None => out.write_str(&self.line),
        }
    }
}

fn place_in_traceback(line: &str) -> Option<String> {
    let (path, rest) = line.strip_prefix("File \"")?.split_once("\", line ")?;
    Some(format!("{}:{}", path.rsplit(['/', '\\']).next()?, rest.split(',').next()?))
}

/// Adds a program's line, if there is one, to the story of its fault.
pub(super) fn with_last_words(why: String, line: &str) -> String {
    if line.is_empty() {
        return why;
    }
    format!("{why}, having said: {}", printable(line).chars().take(MAX_LENGTH).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_traceback_gives_its_innermost_place_until_other_lines_follow() {
        let mut words = LastWords::default();
        let mut hear = |lines: &str| {
            lines.split('|').for_each(|line| words.hear(line.into()));
            words.to_string()
        };
        let outer = r#"File "/a/main.py", line 9, in <module>|go()"#;
        let inner = r#"File "/a/bot.py", line 18, in go|moves[0]|~~~~~^^^|IndexError: empty"#;
        assert_eq!(hear(&format!("{outer}|{inner}")), "bot.py:18: IndexError: empty");
        assert_eq!(hear("going on"), "going on");
    }
}
