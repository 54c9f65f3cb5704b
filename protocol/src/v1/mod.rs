//! Version 1 of the wire, and its adapter to the open model. It is frozen: no feature touches it.

mod events;
mod message;
mod requests;

pub use self::message::{
    ErrorCode, Event, GameId, GameListing, Offer, Opponent, Request, Seek, SeekListing, Standing,
    Started, Token,
};
use crate::Rules;
use crate::v2::Start;

/// Whether version 1 can tell of a game on these terms. An opening is only moves to it.
pub fn version_1_can_show(rules: Option<Rules>, start: Option<Start>) -> bool {
    rules.is_none_or(Rules::is_freestyle)
        && matches!(start, None | Some(Start::Plain | Start::Balanced))
}
