//! What a table is made from.

use inarow_protocol::{Level, Referee, Side};

use super::Spectators;
use crate::hub::{ConnId, MemberId, Terms};

/// Someone who is to play.
#[derive(Clone, Debug)]
pub(in crate::hub) enum Participant {
    Guest(ConnId),
    /// A tournament's entrant who is not there, or not free.
    Absent(MemberId, String),
    Bot(Level),
}

/// All that a game starts from, whether a seek, a challenge, a rematch or a tournament made it.
pub(in crate::hub) struct GamePlan {
    pub(in crate::hub) referee: Referee,
    pub(in crate::hub) terms: Terms,
    /// Of two with one name, the second gets a number.
    pub(in crate::hub) players: [Participant; 2],
    /// The first player's side.
    pub(in crate::hub) first: Side,
    pub(in crate::hub) spectators: Spectators,
}

impl GamePlan {
    pub(in crate::hub) fn new(
        referee: Referee,
        terms: Terms,
        players: [Participant; 2],
        first: Side,
    ) -> Self {
        Self { referee, terms, players, first, spectators: Spectators::default() }
    }
}
