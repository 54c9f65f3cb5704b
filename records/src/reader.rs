//! Reads a record file a game at a time. A damaged line costs only itself.

use std::fs::File;
use std::io::ErrorKind;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Game, Outcome, Reason, Record};
use serde_json::error::Category;
use serde_json::{Map, Value};

use crate::tail::Tail;
use crate::{Entry, Error, Line, SavedGame, text_file};

/// The most damaged lines of one file that get a warning each.
const MAX_WARNINGS: usize = 10;

/// A file is taken for something else once it opens with this many lines that are not games.
const MAX_LEADING_DAMAGE: usize = 1000;

/// The games of a record file, each replayed under its rules. An error ends the file.
pub struct Reader<T = SavedGame> {
    warn: Box<dyn FnMut(String)>,
    path: PathBuf,
    lines: Option<Box<dyn Iterator<Item = Result<Line, Error>>>>,
    games: usize,
    damaged: usize,
    line: usize,
    entry: PhantomData<fn() -> T>,
}

/// Opens a record file, or standard input for `-`. Damaged lines are skipped with a warning.
pub fn read(path: &Path, warn: impl FnMut(String) + 'static) -> Result<Reader, Error> {
    read_as(path, warn)
}

/// The same for another type of line.
pub fn read_as<T: Entry>(
    path: &Path,
    warn: impl FnMut(String) + 'static,
) -> Result<Reader<T>, Error> {
    Ok(Reader::new(path, text_file::lines(path)?, warn))
}

/// The games of a record file from its last to its first, read only as far as they are taken.
/// Lines without the text `containing` are passed over cheaply. A missing file has no games.
pub fn newest_first<W: FnMut(String)>(
    path: &Path,
    containing: &str,
    mut warn: W,
) -> Result<impl Iterator<Item = Result<SavedGame, Error>> + use<W>, Error> {
    let lines = match File::open(path).and_then(|file| Tail::new(file, containing)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        lines => Some(lines.map_err(|cause| Error::unreadable(path, cause))?),
    };
    let (path, mut damaged) = (path.to_owned(), 0);
    Ok(lines.into_iter().flatten().filter_map(move |line| {
        let line = match line {
            Ok(line) => line,
            Err(cause) => return Some(Err(Error::unreadable(&path, cause))),
        };
        let skip = |cause: &String| {
            damaged += 1;
            if damaged <= MAX_WARNINGS {
                warn(format!("{}: the line {} is skipped: {cause}", path.display(), quoted(&line)));
            }
        };
        parse(&line).inspect_err(skip).ok().map(Ok)
    }))
}

impl<T> Reader<T> {
    pub(super) fn new(
        path: &Path,
        lines: impl Iterator<Item = Result<Line, Error>> + 'static,
        warn: impl FnMut(String) + 'static,
    ) -> Self {
        let (path, lines) = (path.into(), Some(Box::new(lines) as _));
        Self {
            warn: Box::new(warn),
            path,
            lines,
            games: 0,
            damaged: 0,
            line: 0,
            entry: PhantomData,
        }
    }

    /// The number of lines skipped so far.
    pub fn damaged(&self) -> usize {
        self.damaged
    }

    /// The file and line of the game that was read last, for a message.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.path.display(), self.line)
    }

    fn skip_line(&mut self, cause: &str) -> Result<(), Error> {
        self.damaged += 1;
        if self.damaged <= MAX_WARNINGS {
            let place = self.place();
            (self.warn)(format!("{place} is skipped: {cause}"));
        }
        if self.games == 0 && self.damaged == MAX_LEADING_DAMAGE {
            self.lines = None;
            let path = self.path.display();
            return Err(Error::BadInput(format!(
                "{path} is not a record file: none of its first {MAX_LEADING_DAMAGE} lines is a game"
            )));
        }
        Ok(())
    }
}

impl<T: Entry> Iterator for Reader<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(line) = self.lines.as_mut()?.next() {
            let line = match line {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            self.line = line.number;
            match parse(&line.text) {
                Ok(entry) => {
                    self.games += 1;
                    return Some(Ok(entry));
                }
                Err(cause) => {
                    if let Err(error) = self.skip_line(&cause) {
                        return Some(Err(error));
                    }
                }
            }
        }
        self.lines = None;
        if self.damaged > MAX_WARNINGS {
            (self.warn)(format!(
                "{}: {} lines in all are skipped",
                self.path.display(),
                self.damaged
            ));
        }
        None
    }
}

fn parse<T: Entry>(line: &str) -> Result<T, String> {
    // A power cut can leave zeros where the line before this one should be.
    let line = line.trim_matches('\0');
    let entry = serde_json::from_str(line).or_else(|error| respelled(line).ok_or(error));
    let entry: T = entry.map_err(|error| {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        let cause: String = cause.chars().take(200).collect();
        match error.classify() {
            Category::Eof => "it is cut short".into(),
            Category::Data => cause,
            _ => format!("it is not JSON ({cause} at column {})", error.column()),
        }
    })?;
    check(entry.record())?;
    Ok(entry)
}

/// Reads a line that was edited, or that went through a data frame: words in any case, `null`
/// for what is absent, and `5.0` for 5.
fn respelled<T: Entry>(line: &str) -> Option<T> {
    let fields: Map<String, Value> = serde_json::from_str(line).ok()?;
    let respell = |(key, value): (String, Value)| {
        let key = folded(&key);
        let whole = value.as_f64().filter(|&n| value.is_f64() && n == n as u64 as f64);
        let value = match (key.as_str(), value) {
            (_, Value::Null) => return None,
            ("result" | "reason" | "you", Value::String(word)) => folded(&word).into(),
            (_, value) => whole.map_or(value, |number| (number as u64).into()),
        };
        Some((key, value))
    };
    serde_json::from_value(fields.into_iter().filter_map(respell).collect()).ok()
}

/// Whether the moves can be played, and lead to the result that is written beside them.
fn check(record: &Record) -> Result<(), String> {
    if record.game == 0 {
        return Err("games count from 1".into());
    }
    let game = Game::from_moves(record.rules, &record.moves).map_err(|cause| cause.to_string())?;
    let fits = can_end(&game, record.result, record.reason);
    fits.then_some(()).ok_or_else(|| "its result and reason do not fit its moves".into())
}

/// Whether a game can have ended so, as its board stands.
pub fn can_end(game: &Game, result: Outcome, reason: Reason) -> bool {
    match (game.ending(), reason) {
        (Some(ending), _) => (ending.result, ending.reason) == (result, reason),
        (None, Reason::Line | Reason::Full) => false,
        (None, Reason::Agreement) => result == Outcome::Draw,
        (None, Reason::Resign) => result != Outcome::Draw,
        (None, _) => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample;

    fn line(game: u64) -> String {
        serde_json::to_string(&sample(game)).unwrap()
    }

    #[test]
    fn a_damaged_line_costs_only_itself() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = format!("{}\r\n{}\n\n\u{0}\u{0}{}\n[]", line(1), &line(2)[..30], line(3));
        std::fs::write(&file, text).unwrap();
        let mut reader = read_as::<Record>(file.path(), drop).unwrap();
        let games: Vec<Record> = reader.by_ref().map(Result::unwrap).collect();
        assert_eq!((games, reader.damaged()), (vec![sample(1), sample(3)], 2));
    }

    #[test]
    fn other_spellings_read_alike() {
        for (from, to) in [
            (r#""result":"x""#, r#""Result":" X ""#),
            (r#""line""#, r#""LINE""#),
            (r#""game":1"#, r#""game":1.0,"level":null"#),
        ] {
            assert_eq!(parse::<Record>(&line(1).replace(from, to)), Ok(sample(1)));
        }
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        for (from, to, cause) in [
            (r#""line"}"#, r#""li"#, "it is cut short"),
            (r#""c3""#, r#""b2""#, "move 5: b2 is already taken"),
            (r#""result":"x""#, r#""result":"o""#, "its result and reason do not fit its moves"),
            (r#","c3""#, "", "its result and reason do not fit its moves"),
            (r#""x":"ada","#, "", "missing field `x`"),
            (r#""game":1"#, r#""game":0"#, "games count from 1"),
        ] {
            assert_eq!(parse::<Record>(&line(1).replace(from, to)).unwrap_err(), cause);
        }
    }

    #[test]
    fn another_kind_of_file_is_refused_early() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "words\n".repeat(MAX_LEADING_DAMAGE) + &line(1)).unwrap();
        let items: Vec<_> = read_as::<Record>(file.path(), drop).unwrap().collect();
        assert!(matches!(&items[..], [Err(error)] if error.to_string().contains("not a record")));
    }
}
