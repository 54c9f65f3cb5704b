//! The one type of a game in a file, whoever wrote it.

use std::ops::Not;
use std::time::Duration;

use inarow_protocol::{BySide, Clock, Game, Level, MovesError, Outcome, Reason, Record, Side};
use serde::{Deserialize, Serialize};

use crate::eval::Eval;
use crate::sgf::Source;

/// A [`Record`], with whatever a match, the history, a server or another program adds to it.
/// What is absent is not written, so each writer fills in only its own fields:
/// `SavedGame { you: Some(side), ..record.into() }`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedGame {
    /// What every game has. In an imported game, see `missing` before its result and reason.
    #[serde(flatten)]
    pub record: Record,

    /// The same for all games of a match, whatever shard or run played them.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<String>,
    /// The same for matches that differ only in their seeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<String>,
    /// The match's seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Its place in the match's plan, where that is not its number, as after a late entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixture: Option<u64>,
    /// In a class's match, what lets it be kept when other entries come, go or change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duel: Option<Box<Duel>>,
    /// A hash of each player's file, if it is a program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub programs: Option<BySide<Option<String>>>,
    /// How many of the moves were the opening. A match always says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<usize>,
    /// Present if the game opened by swap2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swap2: Option<Swap2>,
    /// Only where time limits a player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<BySide<TimeUsed>>,
    /// What the loser did, in a forfeit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// Whether the forfeit was for passing a limit on memory.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub over_memory: bool,
    /// Whether the runner ended the game, and not its players.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub adjudicated: bool,
    /// Empty, or one for each move: none in the opening.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evals: Vec<Option<Eval>>,

    /// In the history, the player's side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub you: Option<Side>,
    /// The bot's level, in a game against it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// Whether `--level auto` chose that level.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub auto: bool,
    /// Whether the player had a hint, a takeback, a change of level or a set position.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub helped: bool,
    /// When it joined the history, in seconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<u64>,

    /// When a server started it, in seconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<u64>,
    /// When it ended there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_at: Option<u64>,
    /// Its time control.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
    /// The number of its tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<u64>,
    /// That tournament's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament_name: Option<String>,
    /// Its round there, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// Whether it counted for ratings.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rated: bool,
    /// Whether an organiser has changed its result, which then need not fit its moves or its reason.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub corrected: bool,
    /// Whether that correction left it with no result.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub annulled: bool,

    /// What another program's file leaves unsaid.
    #[serde(skip)]
    pub missing: Missing,
    /// Whether neither its file nor its reader has named its rules.
    #[serde(skip)]
    pub rules_are_guessed: bool,
    /// Where the game as read differs from its file, for whoever looks at it.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// The tree that its file held, with the variations and comments. See [`Self::to_source`].
    #[serde(skip)]
    pub source: Option<Box<Source>>,
}

/// The part of a game's end that its file does not give. The record holds a stand-in for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Missing {
    /// So it is in every record file.
    #[default]
    Nothing,
    /// The result is known, and not how it came about.
    Reason,
    /// The game may be unfinished.
    Result,
}

/// A game as part of the match that its two players would have played alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Duel {
    /// That match's id.
    pub id: String,
    /// Its number there.
    pub game: u64,
    /// For that match's first player and its second, a hash of their entry, if they are one.
    pub entries: [Option<String>; 2],
}

/// How a swap2 opening went. The game's `opening` says whether it had three stones or five.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swap2 {
    /// The side with which the player who placed the first stones ended up.
    pub opener: Side,
}

/// The time that a player took over a game, or over many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TimeUsed {
    /// How many moves were timed.
    pub moves: u64,
    /// Their sum.
    pub total_ms: f64,
    /// The slowest of them.
    pub longest_ms: f64,
}

impl From<Record> for SavedGame {
    fn from(record: Record) -> Self {
        Self {
            record,
            match_id: None,
            settings: None,
            seed: None,
            fixture: None,
            duel: None,
            programs: None,
            opening: None,
            swap2: None,
            time: None,
            fault: None,
            over_memory: false,
            adjudicated: false,
            evals: Vec::new(),
            you: None,
            level: None,
            auto: false,
            helped: false,
            finished: None,
            started_at: None,
            ended_at: None,
            clock: None,
            tournament: None,
            tournament_name: None,
            round: None,
            rated: false,
            corrected: false,
            annulled: false,
            missing: Missing::Nothing,
            rules_are_guessed: false,
            notes: Vec::new(),
            source: None,
        }
    }
}

impl SavedGame {
    /// Who won, if the file says or the moves show, and that stands.
    pub fn result(&self) -> Option<Outcome> {
        (self.missing != Missing::Result && !self.annulled).then_some(self.record.result)
    }

    /// Why, if the file says or the moves show, and no organiser has overruled it.
    pub fn reason(&self) -> Option<Reason> {
        (self.missing == Missing::Nothing && !self.corrected).then_some(self.record.reason)
    }

    /// The name of the player who had a side.
    pub fn name(&self, side: Side) -> &str {
        match side {
            Side::X => &self.record.x,
            Side::O => &self.record.o,
        }
    }

    /// What was kept about the move with this index, from 0.
    pub fn eval(&self, index: usize) -> Option<Eval> {
        *self.evals.get(index)?
    }

    /// The game at its last move. This cannot fail for a game as it was read.
    pub fn replay(&self) -> Result<Game, MovesError> {
        Game::from_moves(self.record.rules, &self.record.moves)
    }
}

impl TimeUsed {
    /// Counts one more move.
    pub fn add_move(&mut self, time: Duration) {
        let ms = time.as_secs_f64() * 1000.0;
        self.add(Self { moves: 1, total_ms: ms, longest_ms: ms });
    }

    /// Counts another game's moves.
    pub fn add(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total_ms += other.total_ms;
        self.longest_ms = self.longest_ms.max(other.longest_ms);
    }

    /// To a tenth of a millisecond, which keeps a record short.
    pub fn rounded(self) -> Self {
        let round = |ms: f64| (ms * 10.0).round() / 10.0;
        Self { total_ms: round(self.total_ms), longest_ms: round(self.longest_ms), ..self }
    }

    /// The time for a move, if there was one.
    pub fn mean_ms(self) -> Option<f64> {
        (self.moves > 0).then(|| self.total_ms / self.moves as f64)
    }
}
