//! What goes into the hub, and what comes out.

use std::time::Duration;

use inarow_engine::{TimeLeft, Value};
use inarow_protocol::{Cell, ErrorCode, Event, GameId, Level, Position, Request};

use super::{Change, ConnId, Secret};

#[derive(Debug)]
pub(crate) enum Input {
    /// A new connection, and the secret to give it if it brings none.
    Opened(ConnId, Origin, Secret),
    Request(ConnId, Request),
    /// Bytes that were no request, or one over a limit.
    Unusable(ConnId, ErrorCode, String),
    Closed(ConnId, Departure),
    Answered(Answer),
}

/// Only sockets count against the limit on connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Socket,
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    /// One end hung up.
    Left,
    /// The network went silent, so the last events may never have arrived.
    Lost,
}

/// The changes are stored before any of the actions is taken.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    pub(crate) changes: Vec<Change>,
    pub(crate) actions: Vec<Action>,
}

impl Effects {
    pub(super) fn send(&mut self, conn: ConnId, event: Event) {
        self.actions.push(Action::Send(conn, event));
    }
}

#[derive(Debug)]
pub(crate) enum Action {
    Send(ConnId, Event),
    /// Hangs up, after what was sent before.
    Close(ConnId),
    Ask(Box<Question>),
    /// Withdraws the game's question.
    Withdraw(GameId),
}

/// A position in which the bot is to move.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) game: GameId,
    /// Tells this question from the game's earlier ones.
    pub(crate) serial: u64,
    pub(crate) position: Position,
    pub(crate) level: Level,
    pub(crate) seed: u64,
    pub(crate) clock: Option<TimeLeft>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Answer {
    pub(crate) game: GameId,
    pub(crate) serial: u64,
    /// Absent when the search failed.
    pub(crate) thought: Option<Thought>,
    /// Time spent searching, without the wait for a thread.
    pub(crate) took: Duration,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Thought {
    pub(crate) cell: Cell,
    pub(crate) value: Value,
}

/// A request is carried out, or refused with nothing changed.
pub(super) type Verdict<T = ()> = Result<T, Refusal>;

#[derive(Debug)]
pub(super) struct Refusal {
    pub(super) code: ErrorCode,
    pub(super) message: String,
    pub(super) closes: bool,
}

impl Refusal {
    pub(super) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), closes: false }
    }

    pub(super) fn closing(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { closes: true, ..Self::new(code, message) }
    }
}
