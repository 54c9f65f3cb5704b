//! Reads a file a game at a time. A damaged game costs only itself.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use inarow_protocol::text::quoted;

use crate::error::Error;
use crate::record_line;
use crate::saved_game::SavedGame;
use crate::sgf::Source;
use crate::splitter::Line;
use crate::tail::Tail;
use crate::text_file::{self, Lines};

/// The most damaged games of one file that get a warning each.
const MAX_WARNINGS: usize = 10;

/// A record file is taken for something else once it opens with this many lines that are not games.
pub(crate) const MAX_LEADING_DAMAGE: usize = 1000;

/// Where a game stands in its file, from 1.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Line(usize),
    Game(u64),
}

/// What stands in a file where a game may.
#[derive(Debug)]
pub enum Entry {
    /// A game, with any variations in its `source`.
    Game(Box<SavedGame>),
    /// A tree whose main line no game could have, such as a composed problem.
    Study {
        /// The tree.
        source: Source,
        /// Why it is no game.
        cause: String,
    },
}

impl Entry {
    pub(crate) fn into_game(self) -> Result<SavedGame, String> {
        match self {
            Self::Game(saved) => Ok(*saved),
            Self::Study { cause, .. } => Err(cause),
        }
    }
}

impl From<SavedGame> for Entry {
    fn from(saved: SavedGame) -> Self {
        Self::Game(Box::new(saved))
    }
}

/// Each game of a file, or what is wrong with it, until the file ends or cannot be read.
pub(crate) type Attempts = Box<dyn Iterator<Item = Result<(Place, Result<Entry, String>), Error>>>;

/// The games of a file, each replayed under its rules. An error ends the file.
pub struct Reader {
    path: PathBuf,
    attempts: Option<Attempts>,
    warn: Box<dyn FnMut(String)>,
    place: Place,
    has_games: bool,
    damaged: usize,
    /// Warnings wait for the first game, since a file without one may get an error in their stead.
    held: Vec<String>,
    /// The error to give if the file has no game. The first damaged game puts its own cause here.
    if_no_game: Option<String>,
}

/// Opens a record file, or standard input for `-`. Damaged lines are skipped with a warning.
pub fn read(path: &Path, warn: impl FnMut(String) + 'static) -> Result<Reader, Error> {
    Ok(Reader::new(path, records(text_file::lines(path)?), None, Box::new(warn)))
}

pub(crate) fn records(lines: Lines) -> Attempts {
    let parse =
        |line: Line| (Place::Line(line.number), record_line::parse(&line.text).map(Entry::from));
    Box::new(lines.map(move |line| line.map(parse)))
}

impl Reader {
    pub(crate) fn new(
        path: &Path,
        attempts: Attempts,
        if_no_game: Option<String>,
        warn: Box<dyn FnMut(String)>,
    ) -> Self {
        Self {
            path: path.into(),
            attempts: Some(attempts),
            warn,
            place: Place::Line(0),
            has_games: false,
            damaged: 0,
            held: Vec::new(),
            if_no_game,
        }
    }

    /// The file, and the place in it of the game that was read last, for a message.
    pub fn place(&self) -> String {
        match self.place {
            Place::Line(number) => format!("{}, line {number}", self.path.display()),
            Place::Game(number) => format!("{}, game {number}", self.path.display()),
        }
    }

    /// The line of that game, in a record file.
    pub fn line(&self) -> Option<usize> {
        if let Place::Line(number) = self.place { Some(number) } else { None }
    }

    fn skip(&mut self, cause: &str) -> Result<(), Error> {
        self.damaged += 1;
        if self.damaged <= MAX_WARNINGS {
            self.held.push(format!("{} is skipped: {cause}", self.place()));
        }
        if self.has_games {
            self.release_warnings();
            return Ok(());
        }
        let path = self.path.display();
        match (self.damaged, self.place, &mut self.if_no_game) {
            (1, Place::Line(number), Some(error)) => {
                *error = format!("{path}: line {number}: {cause}")
            }
            (1, Place::Game(_), Some(error)) => *error = format!("{path}: {cause}"),
            (MAX_LEADING_DAMAGE, Place::Line(_), _) => {
                return Err(Error::BadInput(format!(
                    "{path} is not a record file: none of its first {MAX_LEADING_DAMAGE} lines is a game"
                )));
            }
            _ => {}
        }
        Ok(())
    }

    fn release_warnings(&mut self) {
        self.held.drain(..).for_each(&mut self.warn);
    }

    /// The next game or study. As an iterator, the reader skips a study as it does a damaged game.
    pub fn next_entry(&mut self) -> Option<Result<Entry, Error>> {
        self.next_as(Ok).transpose()
    }

    /// Whether any game has been skipped so far.
    pub fn has_skipped(&self) -> bool {
        self.damaged > 0
    }

    fn next_as<T>(&mut self, take: fn(Entry) -> Result<T, String>) -> Result<Option<T>, Error> {
        let Some(mut attempts) = self.attempts.take() else { return Ok(None) };
        while let Some((place, attempt)) = attempts.next().transpose()? {
            self.place = place;
            match attempt.and_then(take) {
                Ok(saved) => {
                    (self.attempts, self.has_games) = (Some(attempts), true);
                    self.release_warnings();
                    return Ok(Some(saved));
                }
                Err(cause) => self.skip(&cause)?,
            }
        }
        if let Some(error) = self.if_no_game.take().filter(|_| !self.has_games) {
            return Err(Error::NoGame(error));
        }
        if self.damaged > MAX_WARNINGS {
            let (path, damaged) = (self.path.display(), self.damaged);
            self.held.push(format!("{path}: {damaged} games in all are skipped"));
        }
        self.release_warnings();
        Ok(None)
    }
}

impl Iterator for Reader {
    type Item = Result<SavedGame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_as(Entry::into_game).transpose()
    }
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
        record_line::parse(&line).inspect_err(skip).ok().map(Ok)
    }))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::sample;

    fn line(game: u64) -> String {
        serde_json::to_string(&sample(game)).unwrap()
    }

    #[test]
    fn a_damaged_line_costs_only_itself_from_either_end() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = format!("[]\n{}\r\n{}\n\n\u{0}\u{0}{}", line(1), &line(2)[..30], line(3));
        std::fs::write(&file, text).unwrap();
        let (sender, warnings) = mpsc::channel();
        let warn = move |warning| sender.send(warning).unwrap();

        let games: Result<Vec<_>, _> = read(file.path(), warn.clone()).unwrap().collect();
        assert_eq!(games.unwrap(), [sample(1), sample(3)]);
        let told: Vec<String> = warnings.try_iter().collect();
        assert!(
            matches!(&told[..], [_, last] if last.ends_with("line 3 is skipped: it is cut short"))
        );

        let games: Result<Vec<_>, _> = newest_first(file.path(), "", warn).unwrap().collect();
        assert_eq!((games.unwrap(), warnings.try_iter().count()), (vec![sample(3), sample(1)], 2));
    }

    #[test]
    fn another_kind_of_file_is_refused_early_and_without_warnings() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "words\n".repeat(MAX_LEADING_DAMAGE) + &line(1)).unwrap();
        let items: Vec<_> = read(file.path(), |warning| panic!("{warning}")).unwrap().collect();
        assert!(matches!(&items[..], [Err(error)] if error.to_string().contains("not a record")));
    }
}
