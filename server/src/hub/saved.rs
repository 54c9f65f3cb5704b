//! What the hub has stored, and what it is given back after a restart.

use std::collections::HashSet;
use std::time::Duration;

use inarow_coach::Notebook;
use inarow_protocol::v2::{Kind, Stage, Start, TournamentId};
use inarow_protocol::{BySide, Cell, Clock, GameId, Level, Outcome, Record, Referee, Side};

use super::house::House;
use super::ids::MemberId;
use super::saved_tournament::{Entry, Pairing, SavedTournament, TournamentHead};
use super::secrets::{KeyHash, Secret};
use crate::rate::Moment;

/// A name, and the keys that own it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub(crate) id: MemberId,
    pub(crate) name: String,
    /// One for each device. A name that was freed before there were codes has none.
    pub(crate) keys: Vec<KeyHash>,
    pub(crate) kind: Kind,
}

/// What the organiser holds against someone, the milder first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sanction {
    Muted,
    KeptOut,
}

/// A sanction, and the name that the organiser gave, by which it can be pardoned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sanctioned {
    pub(crate) sanction: Sanction,
    pub(crate) name: String,
}

/// What a game was agreed to be, apart from what its referee knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Terms {
    pub(crate) clock: Option<Clock>,
    pub(crate) private: bool,
    pub(crate) seed: u64,
    pub(crate) tournament: Option<TournamentId>,
    /// Its round there, unless that is an arena.
    pub(crate) round: Option<u32>,
    /// Whether the bot's opponent hears of their errors.
    pub(crate) coach: bool,
    /// Whether that player's results choose the level.
    pub(crate) auto_level: bool,
}

/// What proves someone's right to a seat. One who was paired in their absence has no secret yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Person {
    pub(crate) secret: Option<Secret>,
    pub(crate) member: Option<MemberId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Person(Person),
    Bot(Level),
}

impl Player {
    pub(crate) fn person(self) -> Option<Person> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }

    pub(crate) fn level(self) -> Option<Level> {
        if let Self::Bot(level) = self { Some(level) } else { None }
    }

    pub(crate) fn member(self) -> Option<MemberId> {
        self.person()?.member
    }

    pub(crate) fn secret(self) -> Option<Secret> {
        self.person()?.secret
    }
}

/// What a game's result will count for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stakes {
    /// The standings.
    pub(crate) ranked: bool,
    /// The ratings.
    pub(crate) rated: bool,
}

/// A game in progress.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LiveGame {
    pub(crate) id: GameId,
    pub(crate) referee: Referee,
    pub(crate) terms: Terms,
    /// In swap2, the side that the opener has.
    pub(crate) opener: Side,
    pub(crate) names: BySide<String>,
    pub(crate) players: BySide<Player>,
    pub(crate) left_ms: Option<BySide<u64>>,
    /// When `left_ms` was true, if the clock of the player to act runs.
    pub(crate) running_since: Option<Moment>,
    /// How long it has waited with none of its players, if it does.
    pub(crate) deserted_for: Option<Duration>,
    pub(crate) stakes: Stakes,
}

/// The part of a game that a move changes.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub(crate) id: GameId,
    pub(crate) moves: Vec<Cell>,
    pub(crate) left_ms: Option<BySide<u64>>,
    pub(crate) running_since: Option<Moment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finished {
    pub(crate) record: Record,
    pub(crate) start: Start,
    /// The number of moves that were given, or placed in swap2.
    pub(crate) opening: usize,
    pub(crate) terms: Terms,
    /// In swap2, the side that the opener ended up with.
    pub(crate) opener: Side,
    pub(crate) players: BySide<Player>,
    pub(crate) stakes: Stakes,
}

/// The organiser's word on a finished game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Correction {
    pub(crate) game: GameId,
    /// The result that it ended with.
    pub(crate) played: Outcome,
    /// None annuls it.
    pub(crate) result: Option<Outcome>,
}

impl Correction {
    /// Whether the game now differs from how it ended.
    pub(crate) fn is_a_change(self) -> bool {
        self.result != Some(self.played)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// The game is in progress as given, whatever was stored for it before, a result too.
    Playing(Box<LiveGame>),
    Progress(Progress),
    /// The clocks that run have run until this moment.
    Pulse(Moment),
    /// The standings and the ratings follow from it.
    Finished(Box<Finished>),
    Aborted(GameId),
    /// The standings follow at once, and the ratings after enough of `Recount`.
    Correction(Correction),
    /// Brings corrections to the ratings of some more games.
    Recount,
    /// A player may not have heard of a correction.
    Untold(MemberId, GameId),
    Told(MemberId),
    /// A player was not there to hear how the game ended.
    Unheard(GameId, Side, Person),
    Heard(GameId, Side),
    House(House),
    /// Whether the server is closed to new names.
    Closed(bool),
    Member(Box<Member>),
    Sanction(KeyHash, Option<Box<Sanctioned>>),
    /// The first key organises for as long as the second is the organiser's. `None` dismisses it.
    Deputy(KeyHash, Option<Box<KeyHash>>),
    Notebook(MemberId, Box<Notebook>),
    Tournament(Box<TournamentHead>),
    Entry(TournamentId, usize, Box<Entry>),
    Pairing(TournamentId, Box<Pairing>),
}

/// The highest numbers that have been given out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LastNumbers {
    pub(crate) game: u64,
    pub(crate) member: u64,
    pub(crate) tournament: u64,
}

/// What a hub starts from.
#[derive(Debug, Default)]
pub(crate) struct Kept {
    pub(crate) last: LastNumbers,
    pub(crate) house: House,
    pub(crate) closed: bool,
    pub(crate) sanctions: Vec<(KeyHash, Sanctioned)>,
    /// Each with the organiser's key under which it was appointed.
    pub(crate) deputies: Vec<(KeyHash, KeyHash)>,
    pub(crate) games: Vec<LiveGame>,
    pub(crate) tournaments: Vec<SavedTournament>,
}

impl Kept {
    /// A new organiser's key dismisses everyone whom the last one appointed.
    pub(super) fn deputies_under(&self, organiser: KeyHash) -> HashSet<KeyHash> {
        self.deputies
            .iter()
            .filter(|&&(_, under)| under == organiser)
            .map(|&(key, _)| key)
            .collect()
    }

    pub(super) fn has_unfinished_play(&self) -> bool {
        !self.games.is_empty() || self.tournaments.iter().any(|it| it.head.stage != Stage::Finished)
    }
}
