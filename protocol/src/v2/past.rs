//! What a server remembers: standings, ratings and finished games.

use super::define::messages;
use super::{Kind, Start, TournamentId};
use crate::packing::rows;
use crate::{BySide, Cell, Clock, GameId, Level, Outcome, Reason, Rules, Side};

messages! {
    /// The names with the most points.
    Standings(
        /// The best first, and the server's bot last.
        #[serde(with = "rows")]
        players: Vec<Standing>,
    ) {}

    /// One player's results on a server.
    Standing(
        /// Who.
        name: String,
        /// Games won.
        wins: u64,
        /// Games drawn.
        draws: u64,
        /// Games lost.
        losses: u64,
    ) {
        /// A person, a program or the server's bot.
        kind: Kind,
    }

    /// Which ratings to send.
    AskRatings() {
        /// The house's rules, if absent.
        rules: Option<Rules>,
    }

    /// The ratings under one set of rules.
    Ratings(
        /// Which.
        rules: Rules,
        /// The best first. One who asks and is not among them comes last.
        #[serde(with = "rows")]
        players: Vec<Rating>,
    ) {
        /// Whether a correction has yet to reach some of them.
        recounting: bool,
    }

    /// One player's Glicko-2 rating.
    Rating(
        /// Who.
        name: String,
        /// It starts at 1500.
        rating: i32,
        /// How far off it may be.
        deviation: u32,
        /// The number of rated games behind it.
        games: u64,
    ) {
        /// Whether it rests on too little to be trusted.
        provisional: bool,
        /// A person or a program.
        kind: Kind,
    }

    /// What a game did to its players' ratings.
    Rated(
        /// Which game.
        game: GameId,
        /// The ratings after it.
        ratings: BySide<i32>,
        /// What each gained.
        change: BySide<i32>,
    ) {}

    /// Which past games to send.
    AskHistory() {
        /// Only those with a lower number.
        before: Option<GameId>,
        /// The organiser asks for everyone's. Those of rooms come without their moves.
        everyone: bool,
    }

    /// Some of the receiver's finished games.
    History(
        /// The newest first.
        #[serde(with = "rows")]
        games: Vec<PastGame>,
    ) {
        /// Whether there are older ones.
        more: bool,
    }

    /// A finished game.
    PastGame(
        /// Its number.
        game: GameId,
        /// Its rules.
        rules: Rules,
        /// X's name.
        x: String,
        /// O's name.
        o: String,
        /// Every move, the opening included.
        moves: Vec<Cell>,
        /// Who won.
        result: Outcome,
        /// Why.
        reason: Reason,
        /// When, in seconds since 1970.
        ended_at: u64,
    ) {
        /// The receiver's side.
        you: Option<Side>,
        /// The winning cells, when a line decided it.
        line: Option<Vec<Cell>>,
        /// The number of moves that were given, or placed in swap2.
        opening: u16,
        /// How it got its first stones, unless plainly.
        start: Option<Start>,
        /// Its clock.
        clock: Option<Clock>,
        /// The level of the server's bot, if it played.
        level: Option<Level>,
        /// Whether it changed the players' ratings.
        rated: bool,
        /// The tournament that it belonged to.
        tournament: Option<TournamentId>,
        /// The result that it ended with, and that `reason` explains, if it has been corrected.
        corrected_from: Option<Outcome>,
        /// Whether the organiser has annulled it, so that its `result` counts for nobody.
        annulled: bool,
        /// What its tournament is called, if that has a name.
        tournament_name: Option<String>,
    }

    /// A finished game as an SGF file.
    Sgf(
        /// Which game.
        game: GameId,
        /// The file's text.
        content: String,
    ) {}
}

impl PastGame {
    /// The result that it ended with, which fits its moves and its reason.
    pub fn played(&self) -> Outcome {
        self.corrected_from.unwrap_or(self.result)
    }

    /// The result that counts, unless it is annulled.
    pub fn standing(&self) -> Option<Outcome> {
        Some(self.result).filter(|_| !self.annulled)
    }
}
