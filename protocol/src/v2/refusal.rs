//! Why a request was not carried out.

use serde::{Deserialize, Serialize};

use super::define::{messages, without_text};
use super::{Event, VERSION};

/// Why a request was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The message could not be read, or a field's value is impossible.
    BadMessage,
    /// The server does not speak this version. It closes the connection.
    BadVersion,
    /// The request is over the size limit. It closes the connection.
    TooLarge,
    /// The server is full, or the address has all that it may have of something.
    Busy,
    /// The request needs a seat in a game.
    NotPlaying,
    /// It is for the other player to act.
    NotYourTurn,
    /// The cell holds a stone.
    Occupied,
    /// The cell is not on the board.
    OffBoard,
    /// `ply` is not the number of the next move.
    StaleMove,
    /// The request cannot be made while playing.
    AlreadyPlaying,
    /// No such game can be shown to the sender.
    NoSuchGame,
    /// The offer cannot be made now.
    BadOffer,
    /// Requests come faster than the server allows.
    TooFast,
    /// The server cannot use its disk.
    Storage,
    /// Another connection took this seat with its token. It closes the connection.
    Replaced,
    /// The server is stopping. It closes the connection.
    Stopping,
    /// The game or the tournament has no room for one more.
    Crowded,
    /// Renju's rules keep X from that cell.
    Forbidden,
    /// Another key owns the name. A `hello` with another name may follow.
    NameTaken,
    /// The sender may not do that, or not now.
    NotAllowed,
    /// Nobody of that name is here, or has a challenge open.
    NoSuchPlayer,
    /// No tournament has that number.
    NoSuchTournament,
    /// The organiser has sent the player away. It closes the connection.
    Kicked,
    /// The coach has dropped the request, for a later one or for a game. Only a request with an id
    /// is told so.
    Superseded,
    /// The seek has been taken or withdrawn.
    NoSuchSeek,
    /// Nobody has opened a room of that name.
    NoSuchRoom,
    /// Somebody else has a room of that name.
    RoomInUse,
    /// The organiser has closed the server to new names. A `hello` with another may follow.
    Closed,
    /// The code is wrong, used or too old, or too many were tried. Another `hello` may follow.
    BadCode,
    /// A code of a later release.
    #[serde(other)]
    Unknown,
}

without_text!(ErrorCode);

messages! {
    /// The body of `error`.
    Refusal(
        /// Why, for a program.
        code: ErrorCode,
        /// Why and what to do, for a person.
        message: String,
    ) {}
}

impl Refusal {
    /// The answer to a `hello` with this version, unless it is ours.
    pub fn of_version(version: u32) -> Option<Self> {
        let message = match version {
            VERSION => return None,
            ..VERSION => format!(
                "version {version} of the wire is no longer spoken: update inarow, or in your own \
                 program say \"version\":{VERSION} in hello and skip events that it does not know"
            ),
            _ => format!(
                "this inarow speaks version {VERSION} of the wire, not {version}: update it"
            ),
        };
        Some(Self::new(ErrorCode::BadVersion, message))
    }
}

impl From<Refusal> for Event {
    fn from(refusal: Refusal) -> Self {
        Self::Error(refusal)
    }
}
