//! What the hub has stored, and what it is given back after a restart.

use inarow_protocol::{BySide, Cell, Clock, Game, GameId, Level, Record, Standing};

use super::Secret;

/// What a game was agreed to be, apart from its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Terms {
    pub(crate) clock: Option<Clock>,
    /// The number of moves that were given, and cannot be taken back.
    pub(crate) opening: usize,
    pub(crate) private: bool,
    pub(crate) seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Person(Secret),
    Bot(Level),
}

/// A game in progress.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SavedGame {
    pub(crate) id: GameId,
    pub(crate) game: Game,
    pub(crate) terms: Terms,
    pub(crate) names: BySide<String>,
    pub(crate) players: BySide<Player>,
    pub(crate) left_ms: Option<BySide<u64>>,
    /// Whether the result will count in the standings.
    pub(crate) ranked: bool,
}

/// The part of a game that a move changes.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub(crate) id: GameId,
    pub(crate) moves: Vec<Cell>,
    pub(crate) left_ms: Option<BySide<u64>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finished {
    pub(crate) record: Record,
    pub(crate) level: Option<Level>,
    pub(crate) ranked: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// The game is in progress as given, whatever was stored for it before, a result too.
    Playing(Box<SavedGame>),
    Progress(Progress),
    Finished(Box<Finished>),
}

/// What a hub starts from.
#[derive(Debug, Default)]
pub(crate) struct Kept {
    pub(crate) last_game: u64,
    pub(crate) games: Vec<SavedGame>,
    pub(crate) standings: Vec<Standing>,
}
