//! The record file in which the client keeps every game that its player finishes.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Context;
use directories::ProjectDirs;
use inarow_protocol::{Level, Record, Side};
use serde::{Deserialize, Serialize};

use crate::records::{self, Appender, Entry};

/// A record, with what it meant to the player. A plain record reads as one too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Played {
    #[serde(flatten)]
    pub(crate) record: Record,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) you: Option<Side>,
    /// The bot's, in a game against it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<Level>,
    /// Whether `--level auto` chose that level.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) auto: bool,
    /// Whether the player had a hint, a takeback, a change of level or a set position.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) helped: bool,
    /// Seconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) finished: Option<u64>,
}

impl Entry for Played {
    fn record(&self) -> &Record {
        &self.record
    }
}

/// How a game went for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Won,
    Drew,
    Lost,
}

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
}

impl Played {
    pub(crate) fn fate(&self) -> Option<Fate> {
        let you = self.you?;
        Some(match self.record.result.winner() {
            None => Fate::Drew,
            Some(winner) if winner == you => Fate::Won,
            Some(_) => Fate::Lost,
        })
    }

    pub(super) fn age(&self) -> Option<Duration> {
        UNIX_EPOCH.checked_add(Duration::from_secs(self.finished?))?.elapsed().ok()
    }
}

/// The client's folder in the platform's data directory.
pub(crate) fn data_folder() -> anyhow::Result<PathBuf> {
    let folders = ProjectDirs::from("", "", "inarow").context("there is no home folder")?;
    Ok(folders.data_dir().into())
}

pub(super) fn path() -> anyhow::Result<PathBuf> {
    Ok(data_folder()?.join("history.jsonl"))
}

/// Every game, oldest first. A damaged line is skipped with a warning.
pub(crate) fn load() -> anyhow::Result<Vec<Played>> {
    let path = path()?;
    if path.exists() {
        Ok(records::read(&path)?.collect::<Result<_, _>>()?)
    } else {
        Ok(Vec::new())
    }
}

/// Adds a game that has just ended, under the next free number, which it returns.
pub(crate) fn keep(mut played: Played) -> anyhow::Result<u64> {
    played.finished = SystemTime::now().duration_since(UNIX_EPOCH).ok().map(|time| time.as_secs());
    Ok(Appender::open(&path()?)?.append_next(|number| {
        played.record.game = number;
        played
    })?)
}
