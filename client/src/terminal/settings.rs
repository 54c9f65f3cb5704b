//! What a player has asked for on the command line.

use std::path::PathBuf;

use inarow_protocol::GameId;
use inarow_protocol::v2::Seek;
use inarow_records::Rows;

use super::saved_seat::Help;
use crate::sparring::LevelChoice;

#[derive(Debug, Default)]
pub(super) struct Settings {
    pub(super) goal: Goal,
    /// The game to ask for. Its level is filled in from `level`.
    pub(super) seek: Seek,
    pub(super) level: LevelChoice,
    pub(super) coach: bool,
    pub(super) rows: Option<Rows>,
    /// Whether to go on with an unfinished game without asking.
    pub(super) resume: bool,
    /// Whether there is such a game, as far as this machine knows.
    pub(super) expects_seat: bool,
    /// How that game was being played.
    pub(super) help: Help,
    pub(super) server: ServerKind,
    /// Where the seat in a game is saved, if it can be resumed.
    pub(super) seats: Option<PathBuf>,
    /// The name that the player wanted, until they are told that it is taken.
    pub(super) name_taken: Option<String>,
    /// What tells guests how to come, if we are the host.
    pub(super) invitation: Option<String>,
    /// Whether the player has yet to be told that X is favoured in freestyle gomoku.
    pub(super) is_new_to_gomoku: bool,
}

/// What the player is here for, which decides what Enter does between games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Goal {
    #[default]
    Play,
    /// Follow this game, or else list them.
    Watch(Option<GameId>),
    /// Chat, challenge, organise or wait for a round, with no game asked for.
    Lobby,
}

/// Whose server it is, which decides what leaving means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ServerKind {
    /// One that lives and dies with this process, for this player alone.
    #[default]
    Private,
    Remote,
    /// One that this process runs for others.
    Hosted,
}
