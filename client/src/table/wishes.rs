//! What a player asks of a sitting.

use inarow_protocol::{GameId, Seek};

use crate::sparring::LevelChoice;

/// What the player came for.
#[derive(Debug, Default)]
pub(super) struct Wishes {
    pub(super) goal: Goal,
    /// The game to ask for. Its level is filled in from `level`.
    pub(super) seek: Seek,
    pub(super) level: LevelChoice,
    pub(super) coach: bool,
    /// Whether to go on with an unfinished game without asking.
    pub(super) resume: bool,
    /// Whether there is such a game, as far as this machine knows.
    pub(super) expects_seat: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Goal {
    #[default]
    Play,
    /// Follow this game, or else list them.
    Watch(Option<GameId>),
}
