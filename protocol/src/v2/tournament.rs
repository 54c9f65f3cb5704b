//! Tournaments: their terms, standings and pairings.

use serde::{Deserialize, Serialize};

use super::define::{messages, without_text};
use super::{Kind, Start};
use crate::packing::rows;
use crate::{Clock, GameId, Outcome, Rules};

/// A tournament's number on its server, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
#[display("{_0}")]
#[derive(Serialize, Deserialize)]
pub struct TournamentId(pub u64);

/// Who meets whom.
// Serde needs `Unknown` last, and numbers the variants by their order. The explicit numbers keep
// what `as` gives for `Unknown`, which is part of the public API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Some rounds, in which players with like scores meet, and no two twice.
    Swiss,
    /// Everyone meets everyone once, or twice.
    RoundRobin,
    /// Whoever is free is paired, until the time is up or the organiser stops it.
    Arena,
    /// Ties of two games or more, whose losers are out.
    Knockout = 4,
    /// A format of a later release.
    #[serde(other)]
    Unknown = 3,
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

/// What sets a pairing's result apart from one that was reached at the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mark {
    /// The loser did not show up.
    Forfeit,
    /// The organiser has changed the result, or if there is none has annulled it.
    Corrected,
    /// A mark of a later release.
    #[serde(other)]
    Unknown,
}

/// What parts two players with the same points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TieBreak {
    /// The sum of the opponents' points.
    Buchholz,
    /// That sum, weighted by the results.
    SonnebornBerger,
    /// The games among those who are level.
    DirectEncounter,
    /// More wins.
    Wins,
    /// Fewer losses.
    Losses,
    /// A tie-break of a later release.
    #[serde(other)]
    Unknown,
}

/// Why an entrant who has not withdrawn may not play in the next round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Absence {
    /// They are not connected. This is only said while no game is being played.
    Away,
    /// The organiser leaves them out of it.
    LeftOut,
    /// They have lost a knockout's tie.
    KnockedOut,
    /// A cause of a later release.
    #[serde(other)]
    Unknown,
}

/// How a knockout's tie was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WonBy {
    /// More points in a pair of games.
    Games,
    /// There was no opponent.
    Bye,
    /// The opponent withdrew.
    Walkover,
    /// Every pair of games was level, and the winner is the higher seed.
    Seed,
    /// A result that was corrected only once the next round had been paired.
    EarlierResult,
    /// A way of a later release.
    #[serde(other)]
    Unknown,
}

without_text!(TournamentId, Format, Stage, Mark, TieBreak, Absence, WonBy);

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
        /// What it is called, in up to 40 characters.
        name: Option<String>,
        /// Whether each round waits for `start_tournament`.
        manual: bool,
        /// Whether a round robin's players meet twice.
        double: bool,
        /// A finished tournament, whose `best` players are entered in this knockout.
        from: Option<TournamentId>,
        /// How many of them.
        best: Option<u32>,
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
        /// What it is called.
        name: Option<String>,
        /// Whether each round waits for the organiser.
        manual: bool,
        /// Whether a round robin's players meet twice.
        double: bool,
        /// Whether the organiser holds it, so that no game starts.
        held: bool,
        /// Whether it runs, but no game is played until the organiser says so.
        waiting: bool,
        /// Whether only the organiser can still enter a newcomer, or nobody can.
        closed: bool,
        /// How often earlier results have changed. When it grows, a cross table is out of date.
        corrections: u32,
        /// What parts players with the same points, in order.
        tie_breaks: Vec<TieBreak>,
        /// Who won it, once it is finished. Several share first place.
        winners: Vec<String>,
        /// A knockout's bracket, round by round from the top, with the rounds that are to come.
        #[serde(with = "rows")]
        ties: Vec<Tie>,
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
        /// The sum of the opponents' points.
        buchholz: f64,
        /// That sum, weighted by the results.
        sonneborn_berger: f64,
        /// A person or a program.
        kind: Kind,
        /// Whether they are no longer paired.
        withdrawn: bool,
        /// The round that they were withdrawn for missing, until they enter or withdraw; 0 in an arena.
        missed: Option<u32>,
        /// Their place, from 1. Those whom nothing parts have the same.
        place: u32,
        /// Their place by the games among those with the same points, if those games part any.
        direct_encounter: Option<u32>,
        /// Their number in a knockout, from 1.
        seed: Option<u32>,
        /// What would keep them from the next round.
        absence: Option<Absence>,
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
        /// What sets its result apart, if anything does.
        mark: Option<Mark>,
    }

    /// A place in a knockout's bracket. Players go by their places in `players`, from 0.
    Tie(
        /// Its round.
        round: u32,
    ) {
        /// Who comes from above, if that is known.
        upper: Option<u32>,
        /// Who comes from below.
        lower: Option<u32>,
        /// The upper player's points in it.
        upper_points: f64,
        /// The lower player's.
        lower_points: f64,
        /// Who goes through, once that is decided.
        winner: Option<u32>,
        /// How.
        by: Option<WonBy>,
    }
}
