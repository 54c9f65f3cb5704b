//! The record file in which the client keeps every game that its player finishes.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

pub(crate) use inarow_coach::ladder::Fate;
use inarow_records::{Appender, SavedGame};

use crate::data;
use crate::failure::warn;

/// Games won, drawn and lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) won: u64,
    pub(crate) drawn: u64,
    pub(crate) lost: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, fate: Fate) {
        match fate {
            Fate::Won => self.won += 1,
            Fate::Drew => self.drawn += 1,
            Fate::Lost => self.lost += 1,
        }
    }

    pub(crate) fn games(self) -> u64 {
        self.won + self.drawn + self.lost
    }

    /// `50%`, with a draw as half a win.
    pub(super) fn score(self) -> String {
        format!("{:.0}%", (self.won as f64 + self.drawn as f64 / 2.0) / self.games() as f64 * 100.0)
    }
}

/// How a game went for the player, if they had a side in it.
pub(crate) fn fate(game: &SavedGame) -> Option<Fate> {
    Some(Fate::of(game.you?, game.result()?))
}

/// Seconds since 1970.
pub(super) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs())
}

fn path() -> anyhow::Result<PathBuf> {
    data::path("history.jsonl")
}

/// Every game, oldest first. A damaged line is skipped with a warning.
pub(super) fn all() -> anyhow::Result<Vec<SavedGame>> {
    let path = path()?;
    if !path.exists() {
        return Ok(Vec::new());
    }
    Ok(inarow_records::read(&path, warn)?.collect::<Result<_, _>>()?)
}

/// The games whose lines contain some text, read from the end only as far as they are taken.
pub(super) fn newest_first(
    containing: &str,
    warn: fn(String),
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<SavedGame>> + use<>> {
    Ok(inarow_records::newest_first(&path()?, containing, warn)?.map(|game| Ok(game?)))
}

/// Adds a game that has just ended, and returns its number. One that had ended before, and went on
/// after a takeback, takes the place of that `earlier` one.
pub(crate) fn keep(mut game: SavedGame, earlier: Option<u64>) -> anyhow::Result<u64> {
    game.finished = Some(now());
    let mut file = Appender::open(&path()?)?;
    let Some(number) = earlier else { return Ok(file.append_next(game)?) };
    game.record.game = number;
    Ok(file.replace(game)?)
}
