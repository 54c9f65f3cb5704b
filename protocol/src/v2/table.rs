//! What is said at a table.

use serde::{Deserialize, Serialize};

use super::TournamentId;
use super::define::{messages, without_text};
use crate::packing::optional_row;
use crate::start::Start;
use crate::{BySide, Cell, Clock, Level, Outcome, Reason, Rules, Side, Swap2Choice, Swap2Step};

/// A game's number on its server, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
#[display("{_0}")]
#[derive(Serialize, Deserialize)]
pub struct GameId(pub u64);

/// What one player can offer the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Offer {
    /// To end the game as a draw.
    Draw,
    /// To go back to the asker's last turn.
    Undo,
    /// To play again, sides swapped.
    Rematch,
}

without_text!(GameId, Offer, Start);

messages! {
    /// A request that names a game.
    AboutGame(
        /// Which.
        game: GameId,
    ) {}

    /// A player's move.
    Move(
        /// Where.
        cell: Cell,
    ) {
        /// The number of this move, from 1. With it, a move sent twice is played once.
        ply: Option<u16>,
    }

    /// A player's choice in swap2.
    Choose(
        /// The side taken, or more stones.
        choice: Swap2Choice,
    ) {}

    /// A request that names an offer.
    AboutOffer(
        /// Which.
        what: Offer,
    ) {}

    /// A line of chat, as it is sent.
    Say(
        /// What to say.
        text: String,
    ) {
        /// To the lobby, even from a table. One who is at no table always speaks to the lobby.
        lobby: bool,
    }

    /// Who acts, and every action that the referee would take.
    Legal(
        /// The player. In swap2 that need not be the colour of the next stone.
        side: Side,
    ) {
        /// The cells that they may take; none while a choice is due.
        cells: Vec<Cell>,
        /// The choices that they may make.
        choices: Vec<Swap2Choice>,
    }

    /// A game as it stands when a player sits down or comes back, or a spectator arrives.
    Started(
        /// The game's number.
        game: GameId,
        /// Its rules.
        rules: Rules,
        /// X's name. During swap2, the opener's.
        x: String,
        /// O's name.
        o: String,
        /// The colour of the next stone. During swap2, `swap2` says who acts.
        turn: Side,
    ) {
        /// The receiver's side; absent for a spectator.
        you: Option<Side>,
        /// The moves so far, the opening included.
        moves: Vec<Cell>,
        /// The game's clock, if it has one.
        clock: Option<Clock>,
        /// Each side's milliseconds left, if there is a clock.
        left_ms: Option<BySide<u64>>,
        /// The bot's level; present exactly when the server's bot has a seat.
        level: Option<Level>,
        /// The cells that the side to move may not take, if there are any.
        forbidden: Option<Vec<Cell>>,
        /// What swap2 waits for, until the sides are settled.
        swap2: Option<Swap2Step>,
        /// How the game got its first stones, unless plainly.
        start: Option<Start>,
        /// The number of moves that were given or placed in swap2, and cannot be taken back.
        opening: u16,
        /// Whether the result will change the players' ratings.
        rated: bool,
        /// The players' ratings, in a rated game.
        ratings: Option<BySide<i32>>,
        /// The tournament that the game belongs to.
        tournament: Option<TournamentId>,
        /// Who acts next and what they may do, if the receiver's `hello` asked for it.
        #[serde(with = "optional_row")]
        legal: Option<Legal>,
        /// The receiver's own offers that stand.
        asked: Vec<Offer>,
        /// Whether the game is over and its table is gone, so that nothing can be asked there.
        vacated: bool,
        /// What its tournament is called, if that has a name.
        tournament_name: Option<String>,
    }

    /// A stone was placed.
    Moved(
        /// In which game.
        game: GameId,
        /// The number of the move, from 1.
        ply: u16,
        /// The stone's colour.
        side: Side,
        /// Where.
        cell: Cell,
    ) {
        /// The colour of the next stone; absent when the move ends the game.
        turn: Option<Side>,
        /// Each side's milliseconds left, if there is a clock.
        left_ms: Option<BySide<u64>>,
        /// The cells that the side to move may not take, if there are any.
        forbidden: Option<Vec<Cell>>,
        /// What swap2 waits for, until the sides are settled.
        swap2: Option<Swap2Step>,
        /// Who acts next and what they may do, if the receiver's `hello` asked for it.
        #[serde(with = "optional_row")]
        legal: Option<Legal>,
    }

    /// A choice was made in swap2. The sides are given as they stand after it.
    Chosen(
        /// In which game.
        game: GameId,
        /// The name of the player who chose.
        by: String,
        /// What they chose.
        choice: Swap2Choice,
        /// X's name.
        x: String,
        /// O's name.
        o: String,
        /// The colour of the next stone.
        turn: Side,
    ) {
        /// The receiver's side; absent for a spectator.
        you: Option<Side>,
        /// Each side's milliseconds left, if there is a clock.
        left_ms: Option<BySide<u64>>,
        /// What swap2 waits for, if the sides are still not settled.
        swap2: Option<Swap2Step>,
        /// Whether the players have just exchanged sides.
        swapped: bool,
        /// Who acts next and what they may do, if the receiver's `hello` asked for it.
        #[serde(with = "optional_row")]
        legal: Option<Legal>,
    }

    /// How a game ended.
    Ended(
        /// Which game.
        game: GameId,
        /// Who won.
        result: Outcome,
        /// Why.
        reason: Reason,
    ) {
        /// The winning cells, when a line decided it.
        line: Option<Vec<Cell>>,
        /// A sentence for people, where `reason` does not say all.
        note: Option<String>,
        /// Whether a game that began as rated is not, because a player had yet to move.
        unrated: bool,
    }

    /// A game that was called off. Nobody stays at its table.
    Aborted(
        /// Which game.
        game: GameId,
    ) {
        /// A sentence for people that says who called it off.
        note: Option<String>,
    }

    /// An offer that the same request accepts.
    Offered(
        /// What is offered.
        what: Offer,
        /// Who offers it.
        by: Side,
    ) {}

    /// An offer that was turned down.
    Declined(
        /// What had been offered.
        what: Offer,
    ) {}

    /// A game after a takeback, which is no longer rated.
    Undone(
        /// In which game.
        game: GameId,
        /// The moves that stand.
        moves: Vec<Cell>,
        /// The side to move.
        turn: Side,
    ) {
        /// Each side's milliseconds left, if there is a clock.
        left_ms: Option<BySide<u64>>,
        /// The cells that the side to move may not take, if there are any.
        forbidden: Option<Vec<Cell>>,
        /// Who acts next and what they may do, if the receiver's `hello` asked for it.
        #[serde(with = "optional_row")]
        legal: Option<Legal>,
    }

    /// A seat that is held for its player.
    Away(
        /// Whose.
        side: Side,
        /// Milliseconds until that player forfeits, or is given up at a finished table.
        grace_ms: u64,
    ) {
        /// Whether their clock waits for them, as after a restart or at the start of a round.
        awaited: bool,
        /// Whether `grace_ms` stands still, since nobody is waiting for them to move.
        paused: bool,
        /// Each side's milliseconds left, if there is a clock.
        left_ms: Option<BySide<u64>>,
    }

    /// A seat that is taken again.
    Back(
        /// Whose.
        side: Side,
    ) {
        /// Each side's milliseconds left, if there is a clock.
        left_ms: Option<BySide<u64>>,
    }

    /// A line of chat, as it is heard.
    Chat(
        /// Who spoke.
        from: String,
        /// What they said.
        text: String,
    ) {
        /// Whether a spectator said it.
        spectator: bool,
        /// Whether it was said in the lobby.
        lobby: bool,
        /// Its number on the server, for `heard` in a later `hello`.
        number: u64,
    }
}
