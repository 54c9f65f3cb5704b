//! Tournaments: their terms, standings and pairings.

use serde::{Deserialize, Serialize};

use super::define::{messages, without_text};
use super::{Kind, Start};
use crate::wire::binary::rows;
use crate::{Clock, GameId, Outcome, Rules};

/// A tournament's number on its server, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
#[display("{_0}")]
#[derive(Serialize, Deserialize)]
pub struct TournamentId(pub u64);

/// Who meets whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Some rounds, in which players with like scores meet, and no two twice.
    Swiss,
    /// Everyone meets everyone once.
    RoundRobin,
    /// Whoever is free is paired, until the time is up or the organiser stops it.
    Arena,
    /// A format of a later release.
    #[serde(other)]
    Unknown,
}

/// How far a tournament has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// It takes entries, and waits for the organiser.
    Open,
    /// It is being played, and still takes entries.
    Running,
    /// Its standings are final.
    Finished,
    /// A stage of a later release.
    #[serde(other)]
    Unknown,
}

without_text!(TournamentId, Format, Stage);

messages! {
    /// A request that names a tournament.
    AboutTournament(
        /// Which.
        tournament: TournamentId,
    ) {}

    /// The terms of a new tournament. What they leave out comes from the house.
    CreateTournament(
        /// Who meets whom.
        format: Format,
    ) {
        /// The board, the run and the variant.
        rules: Option<Rules>,
        /// The time for each player. A tournament must have one.
        clock: Option<Clock>,
        /// A Swiss's rounds. If absent, enough to find a winner.
        rounds: Option<u32>,
        /// Seconds between rounds, or between a player's games in an arena.
        pause: Option<f64>,
        /// How each game gets its first stones.
        start: Option<Start>,
        /// How long an arena pairs. If absent, until it is stopped.
        minutes: Option<f64>,
        /// Any number. A request that repeats an unfinished tournament's is answered with that one.
        once: Option<u64>,
    }

    /// The latest tournaments.
    Tournaments(
        /// The newest first, each without its `players` and `pairings`.
        #[serde(with = "rows")]
        tournaments: Vec<Tournament>,
    ) {}

    /// A tournament as it stands.
    Tournament(
        /// Its number.
        tournament: TournamentId,
        /// Who meets whom.
        format: Format,
        /// How far it has come.
        state: Stage,
        /// The latest round that was paired; 0 before the first, and in an arena.
        round: u32,
        /// The rules of its games.
        rules: Rules,
        /// Their clock.
        clock: Clock,
    ) {
        /// The standings, best first.
        #[serde(with = "rows")]
        players: Vec<Entrant>,
        /// The latest round, or an arena's games in progress. In the answer to `tournament` also
        /// the earlier ones, for a cross table.
        #[serde(with = "rows")]
        pairings: Vec<Pairing>,
        /// The number of those who have entered.
        entrants: u32,
        /// The number of rounds, once it is known.
        rounds: Option<u32>,
        /// How each game gets its first stones, unless plainly.
        start: Option<Start>,
        /// Milliseconds until the next round, during a pause.
        next_round_ms: Option<u64>,
        /// Milliseconds until an arena stops pairing.
        ends_in_ms: Option<u64>,
        /// Whether the organiser has stopped it, and its last games are being played out.
        stopping: bool,
    }

    /// One line of a tournament's standings.
    Entrant(
        /// Who.
        name: String,
        /// 1 for a win or a Swiss's bye, and ½ for a draw.
        points: f64,
    ) {
        /// Games won.
        wins: u32,
        /// Games drawn.
        draws: u32,
        /// Games lost.
        losses: u32,
        /// The first tie-break in a Swiss: the sum of the opponents' points.
        buchholz: f64,
        /// The next, and the first in a round robin: that sum, weighted by the results.
        sonneborn_berger: f64,
        /// A person or a program.
        kind: Kind,
        /// Whether they are no longer paired.
        withdrawn: bool,
        /// The round that they were withdrawn for missing, until they enter or withdraw; 0 in an arena.
        missed: Option<u32>,
    }

    /// A game of a tournament, or a bye.
    Pairing(
        /// Its round; 0 in an arena.
        round: u32,
        /// The place in `players`, from 0, of X, or of the one who has the bye.
        x: u32,
    ) {
        /// O's place; absent for a bye.
        o: Option<u32>,
        /// The game's number.
        game: Option<GameId>,
        /// Who won; absent while it is played, and if it counts for nobody.
        result: Option<Outcome>,
        /// Whether it is over.
        over: bool,
        /// Whether it waits because both its players are away.
        deserted: bool,
    }
}
