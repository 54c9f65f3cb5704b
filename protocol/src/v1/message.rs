//! Every message of version 1. None of these types may gain a variant or a field.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{BySide, Cell, Clock, Level, Outcome, Reason, Rules, Side};

/// A game's number on its server, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GameId(pub u64);

impl fmt::Display for GameId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The secret that takes a seat back. `Debug` hides it, so that it reaches no log.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Token(pub String);

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token(…)")
    }
}

/// Whom a seek will play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opponent {
    /// Another connection if one comes in time, else the bot.
    #[default]
    Any,
    /// Another connection, a script too.
    Human,
    /// The server's bot, at once.
    Bot,
}

/// The game that a player wants. What it leaves out it takes from the other player's seek.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seek {
    /// The board and the run.
    pub rules: Option<Rules>,
    /// Whom to play; anyone if absent.
    pub opponent: Option<Opponent>,
    /// The bot's level, should the bot take the other seat.
    pub level: Option<Level>,
    /// The seeker's own side.
    pub side: Option<Side>,
    /// A private room: only seeks that name it pair with this one.
    pub room: Option<String>,
    /// The time for each player.
    pub clock: Option<Clock>,
    /// Moves already played when the game starts.
    pub opening: Option<Vec<Cell>>,
    /// Fixes the bot's choices and the lot for sides, so that a game against it repeats.
    pub seed: Option<u64>,
}

/// What a client says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// The first message on a connection.
    Hello {
        /// [`WIRE_VERSION`](crate::WIRE_VERSION).
        version: u32,
        /// What other players will see.
        name: String,
        /// From an earlier `welcome`, to take a held seat back.
        token: Option<Token>,
    },
    /// Asks for a game.
    Seek(Seek),
    /// Withdraws a seek, or stops watching.
    Cancel,
    /// Plays a move.
    Move {
        /// Where.
        cell: Cell,
        /// The number of this move, from 1. With it, a move sent twice is played once.
        ply: Option<u16>,
    },
    /// Gives the game up.
    Resign,
    /// Offers or accepts a draw.
    Draw,
    /// Asks or agrees to go back to the asker's last turn.
    Undo,
    /// Offers or accepts another game, sides swapped.
    Rematch,
    /// Speaks to the table.
    Chat {
        /// What to say.
        text: String,
    },
    /// Asks who is waiting and what is being played.
    List,
    /// Follows a game as a spectator.
    Watch {
        /// Which.
        game: GameId,
    },
    /// Asks for a `pong`.
    Ping,
    /// Asks for the server's standings.
    Top,
}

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

/// A game as it stands when a player sits down or comes back, or a spectator arrives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Started {
    /// The game's number.
    pub game: GameId,
    /// Its rules.
    pub rules: Rules,
    /// X's name.
    pub x: String,
    /// O's name.
    pub o: String,
    /// The receiver's side; absent for a spectator.
    pub you: Option<Side>,
    /// The moves so far, the opening included.
    pub moves: Vec<Cell>,
    /// The side to move.
    pub turn: Side,
    /// The game's clock, if it has one.
    pub clock: Option<Clock>,
    /// Each side's milliseconds left, if there is a clock.
    pub left_ms: Option<BySide<u64>>,
    /// The bot's level; present exactly when the server's bot has a seat.
    pub level: Option<Level>,
}

/// A game in progress, as the lobby shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameListing {
    /// The game's number.
    pub game: GameId,
    /// Its rules.
    pub rules: Rules,
    /// X's name.
    pub x: String,
    /// O's name.
    pub o: String,
    /// The number of moves played.
    pub plies: u16,
}

/// A player who waits for an opponent, as the lobby shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeekListing {
    /// Who.
    pub name: String,
    /// The rules asked for, if any.
    pub rules: Option<Rules>,
    /// The clock asked for, if any.
    pub clock: Option<Clock>,
}

/// One player's results on a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Who.
    pub name: String,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

/// Why a request was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The message could not be read, or a field's value is impossible.
    BadMessage,
    /// The server speaks another version of the wire. It closes the connection.
    BadVersion,
    /// The request is over the size limit. It closes the connection.
    TooLarge,
    /// The server is full. It closes the connection.
    Busy,
    /// The request needs a seat in a game.
    NotPlaying,
    /// It is the other side's move.
    NotYourTurn,
    /// The cell holds a stone.
    Occupied,
    /// The cell is not on the board.
    OffBoard,
    /// `ply` is not the number of the next move.
    StaleMove,
    /// The request cannot be made while playing.
    AlreadyPlaying,
    /// No public game in progress has that number.
    NoSuchGame,
    /// The offer cannot be made now.
    BadOffer,
    /// Requests come faster than the server allows.
    TooFast,
    /// The server cannot write to its disk. Games and clocks stand still until it can.
    Storage,
    /// Another connection took this seat with its token. It closes the connection.
    Replaced,
    /// The server is stopping. It closes the connection.
    Stopping,
    /// The game has as many spectators as it can take.
    Crowded,
}

/// What a server says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Answers `hello`.
    Welcome {
        /// [`WIRE_VERSION`](crate::WIRE_VERSION).
        version: u32,
        /// The name that others will see.
        name: String,
        /// Takes the seat back after a lost connection.
        token: Token,
    },
    /// A request was refused, and changed nothing.
    Error {
        /// Why, for a program.
        code: ErrorCode,
        /// Why and what to do, for a person.
        message: String,
    },
    /// The seek found no opponent yet.
    Waiting {
        /// Milliseconds until the bot takes the other seat, if it will.
        bot_after_ms: Option<u64>,
    },
    /// Answers `cancel`.
    Cancelled,
    /// The receiver is at a table.
    Started(Started),
    /// A move was played. To the mover it is the acknowledgement.
    Moved {
        /// In which game.
        game: GameId,
        /// The number of the move, from 1.
        ply: u16,
        /// Who played it.
        side: Side,
        /// Where.
        cell: Cell,
        /// Who moves next; absent when the move ends the game.
        turn: Option<Side>,
        /// Each side's milliseconds left, if there is a clock.
        left_ms: Option<BySide<u64>>,
    },
    /// The game is over.
    Ended {
        /// Which game.
        game: GameId,
        /// Who won.
        result: Outcome,
        /// Why.
        reason: Reason,
        /// The winning cells, when a line decided it.
        line: Option<Vec<Cell>>,
    },
    /// The other player makes an offer. The same request accepts it, and a move declines it.
    Offered {
        /// What is offered.
        what: Offer,
        /// Who offers it.
        by: Side,
    },
    /// The receiver's offer was turned down.
    Declined {
        /// What had been offered.
        what: Offer,
    },
    /// Play is back at the asker's last turn.
    Undone {
        /// In which game.
        game: GameId,
        /// The moves that stand.
        moves: Vec<Cell>,
        /// The side to move.
        turn: Side,
        /// Each side's milliseconds left, if there is a clock.
        left_ms: Option<BySide<u64>>,
    },
    /// A player's connection is lost, and the seat is held.
    Away {
        /// Whose.
        side: Side,
        /// Milliseconds until that player forfeits.
        grace_ms: u64,
    },
    /// A player who was away has returned.
    Back {
        /// Who.
        side: Side,
    },
    /// Someone at the table spoke.
    Chat {
        /// Who.
        from: String,
        /// What.
        text: String,
    },
    /// Answers `list`. Private rooms are left out.
    Games {
        /// Games in progress.
        games: Vec<GameListing>,
        /// Players who wait for an opponent.
        waiting: Vec<SeekListing>,
    },
    /// Answers `ping`.
    Pong,
    /// Answers `top`.
    Standings {
        /// The best players first.
        players: Vec<Standing>,
    },
}
