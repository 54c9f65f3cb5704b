//! How the command line names a game of the history or of a file, and a move in it.

use std::path::{Path, PathBuf};

use inarow_coach::words::count;
use inarow_records::{Reading, Rows, SavedGame};

use super::history;
use crate::failure::{bad_input, warn};
use crate::words;

#[derive(clap::Args)]
pub(crate) struct Which {
    /// A number from `inarow games`, or a file of games [default: your last game]
    #[arg(value_name = "N|FILE")]
    source: Option<PathBuf>,
    /// The game's number in the file [default: the last]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The number of a move, from 1 [default: the move where the game turned]
    #[arg(long = "move", value_name = "N")]
    pub(super) ply: Option<usize>,
    #[command(flatten)]
    reading: Reading,
}

impl Which {
    /// The game, and its number unless it is the only one in its file. `rows` are an SGF's.
    pub(super) fn load(&self, rows: Option<Rows>) -> anyhow::Result<(SavedGame, Option<u64>)> {
        let (game, is_alone) = match self.file() {
            Some(path) => self.load_file(path, rows)?,
            None => (self.load_history()?, false),
        };
        let (number, moves) = (game.record.game, game.record.moves.len());
        match self.ply {
            Some(ply) if !(1..=moves).contains(&ply) => {
                let length = count(moves as u64, "move");
                Err(bad_input(format!("there is no move {ply}: the game has {length}")))
            }
            _ => Ok((game, (!is_alone).then_some(number))),
        }
    }

    /// The arguments that name the same game again, ready for a shell.
    pub(super) fn arguments(&self, number: Option<u64>, rows: Option<Rows>) -> String {
        let mut game =
            match (self.file().map(|path| words::for_shell(&path.to_string_lossy())), number) {
                (Some(file), Some(number)) => format!("{file} --game {number}"),
                (Some(file), None) => file,
                (None, number) => number.unwrap_or(1).to_string(),
            };
        game.extend(self.reading.rules.map(|rules| format!(" --rules {rules}")));
        game.extend(self.reading.encoding.map(|it| format!(" --encoding {}", it.name())));
        match rows {
            Some(Rows::Up) => game + " --rows up",
            Some(Rows::Down) => game + " --rows down",
            None => game,
        }
    }

    fn number(&self) -> Option<u64> {
        self.source.as_deref()?.to_str()?.parse().ok()
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.source.as_deref().filter(|_| self.number().is_none())
    }

    fn load_history(&self) -> anyhow::Result<SavedGame> {
        let wanted = self.number().or(self.game);
        for game in history::newest_first("", warn)? {
            let game = game?;
            if wanted.is_none_or(|number| number == game.record.game) {
                return Ok(game);
            }
        }
        Err(bad_input(match wanted {
            Some(number) => format!("you have no game {number}; `inarow games` lists them"),
            None => "you have finished no game yet; try `inarow play`".into(),
        }))
    }

    /// The game, and whether the file holds no other.
    fn load_file(&self, path: &Path, rows: Option<Rows>) -> anyhow::Result<(SavedGame, bool)> {
        let (name, mut games, mut found) = (path.display(), 0, None);
        for game in inarow_records::open(path, Reading { rows, ..self.reading }, warn)? {
            let game = game?;
            games += 1;
            if self.game.is_none_or(|number| number == game.record.game) {
                found = Some(game);
            }
        }
        let held = count(games, "game");
        let game = found
            .ok_or_else(|| bad_input(format!("{name} holds {held}, and none has that number")))?;
        if games > 1 && self.game.is_none() {
            warn(format!("{name} holds {held}. This is the last; --game N picks another"));
        }
        // Every verdict hangs on the rules, even where the result does not.
        let guess = game.note_on_guess().filter(|note| !game.notes.contains(note));
        game.notes.iter().chain(&guess).for_each(warn);
        Ok((game, games == 1))
    }
}
