//! The game that a review is about, and how the command line names one.

use std::path::{Path, PathBuf};

use inarow_protocol::text::printable;
use inarow_protocol::{BySide, Game, Level, Outcome, Reason, Side};

use super::history::{self, Played};
use super::words;
use crate::failure::{bad_input, warn};
use crate::records;

#[derive(Clone, Debug)]
pub(crate) struct Subject {
    /// In the history, or in a file of several games.
    pub(crate) number: Option<u64>,
    pub(crate) names: BySide<String>,
    pub(crate) game: Game,
    pub(crate) result: Option<Outcome>,
    pub(crate) reason: Option<Reason>,
    pub(crate) you: Option<Side>,
    pub(crate) level: Option<Level>,
}

impl Subject {
    /// The game after its first `plies` moves.
    pub(crate) fn after(&self, plies: usize) -> Game {
        let mut game = self.game.clone();
        while game.moves().len() > plies && game.undo().is_some() {}
        game
    }

    pub(super) fn heading(&self) -> String {
        let BySide { x, o } = BySide::from_fn(|side| {
            let name: String = printable(&self.names[side]).chars().take(50).collect();
            match self.level.filter(|_| self.you == Some(!side)) {
                Some(level) => format!("{name} ({side}, level {level})"),
                None => format!("{name} ({side})"),
            }
        });
        let number = self.number.map(|number| format!("Game {number}: ")).unwrap_or_default();
        let mut result = match self.result.map(Outcome::winner) {
            Some(Some(winner)) => format!("{winner} won"),
            Some(None) => "A draw".into(),
            None => "No result is recorded".into(),
        };
        result.extend(self.reason.map(|reason| format!(" {}", words::how(reason))));
        let (rules, moves) = (self.game.rules(), self.game.moves().len() as u64);
        format!("{number}{x} against {o}, {rules}, {}. {result}.", words::count(moves, "move"))
    }

    fn from_history(played: Played) -> anyhow::Result<Self> {
        let Played { record, you, level, .. } = played;
        Ok(Self {
            number: Some(record.game),
            game: Game::from_moves(record.rules, &record.moves).map_err(bad_input)?,
            names: BySide { x: record.x, o: record.o },
            result: Some(record.result),
            reason: Some(record.reason),
            you,
            level,
        })
    }
}

/// Names a game of the history or of a file, and a move in it.
#[derive(clap::Args)]
pub(crate) struct Which {
    /// A number from `inarow games`, or a record, SGF or PSQ file [default: your last game]
    #[arg(value_name = "N|FILE")]
    source: Option<PathBuf>,
    /// The game's number in the file [default: the last]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The number of a move, from 1 [default: the move where the game turned]
    #[arg(long = "move", value_name = "N")]
    pub(super) ply: Option<usize>,
}

impl Which {
    pub(super) fn load(&self) -> anyhow::Result<Subject> {
        let subject = match self.file() {
            Some(path) => self.load_file(path)?,
            None => self.load_history()?,
        };
        let moves = subject.game.moves().len();
        match self.ply {
            Some(ply) if !(1..=moves).contains(&ply) => {
                let length = words::count(moves as u64, "move");
                Err(bad_input(format!("there is no move {ply}: the game has {length}")))
            }
            _ => Ok(subject),
        }
    }

    /// The arguments that name the same game again, ready for a shell.
    pub(super) fn arguments(&self, subject: &Subject) -> String {
        match (self.file().map(|path| words::for_shell(&path.to_string_lossy())), subject.number) {
            (Some(file), Some(number)) => format!("{file} --game {number}"),
            (Some(file), None) => file,
            (None, number) => number.unwrap_or(1).to_string(),
        }
    }

    fn number(&self) -> Option<u64> {
        self.source.as_deref()?.to_str()?.parse().ok()
    }

    fn file(&self) -> Option<&Path> {
        self.source.as_deref().filter(|_| self.number().is_none())
    }

    fn load_history(&self) -> anyhow::Result<Subject> {
        let wanted = self.number().or(self.game);
        let is_wanted = |played: &Played| wanted.is_none_or(|number| number == played.record.game);
        match (history::load()?.into_iter().rfind(is_wanted), wanted) {
            (Some(played), _) => Subject::from_history(played),
            (None, Some(number)) => {
                Err(bad_input(format!("you have no game {number}; `inarow games` lists them")))
            }
            (None, None) => Err(bad_input("you have finished no game yet; try `inarow play`")),
        }
    }

    fn load_file(&self, path: &Path) -> anyhow::Result<Subject> {
        let games = records::open(path)?;
        let (name, count) = (path.display(), games.len());
        if count > 1 && self.game.is_none() {
            warn(format!("{name} holds {count} games. This is the last; --game N picks another"));
        }
        let saved = (games.into_iter().rfind(|saved| self.game.is_none_or(|n| n == saved.number)))
            .ok_or_else(|| {
                let held = words::count(count as u64, "game");
                bad_input(format!("{name} holds {held}, and none has that number"))
            })?;
        saved.notes.iter().for_each(warn);
        Ok(Subject {
            number: (count > 1).then_some(saved.number),
            names: saved.names,
            game: saved.game,
            result: saved.result,
            reason: saved.reason,
            you: None,
            level: None,
        })
    }
}
