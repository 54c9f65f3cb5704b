//! What goes into the hub, and what comes out.

use std::net::IpAddr;
use std::time::Duration;

use inarow_coach::Analysis;
use inarow_engine::{TimeLeft, Value};
use inarow_protocol::v2::{ErrorCode, Event, Request, RequestId, Thoughts, TournamentId};
use inarow_protocol::{
    BySide, Cell, Game, GameId, Level, Outcome, Position, Swap2Choice, Swap2Step,
};

use super::connection::Origin;
use super::ids::{ConnId, MemberId};
use super::secrets::Secret;
use crate::coach::{Job, Output};
use crate::study::{self, Ask};

#[derive(Debug)]
pub(crate) enum Input {
    /// A new connection, and the secret to give it if it brings none.
    Opened(ConnId, Origin, Secret),
    Request(ConnId, Option<RequestId>, Request),
    /// Bytes that were no request, or one over a limit.
    Unusable(ConnId, Option<RequestId>, ErrorCode, String),
    Closed(ConnId, Departure),
    Answered(Answer),
    /// One step of a job is done. It has no output if it failed.
    JobStepped(JobId, Option<Box<Output>>),
    /// An analysis has come further.
    Thought(JobId, Box<Thoughts>),
    /// The answer to a request to an analysis board.
    Studied(Ask, Box<Event>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    /// One end hung up.
    Left,
    /// The network went silent, so the last events may never have arrived.
    Lost,
}

#[derive(Debug)]
pub(crate) enum Effect {
    /// Sends an event, with the id of the request that it answers.
    Send(ConnId, Option<RequestId>, Event),
    /// Sends one event to many, for whom it is encoded only once.
    Broadcast(Vec<ConnId>, Event),
    /// Hangs up, after what was sent before.
    Close(ConnId),
    Ask(Box<Question>),
    /// Withdraws the game's question.
    Withdraw(GameId),
    /// Has the next step of a job taken, in place of any that the connection had.
    StartJob(JobId, Box<Job>),
    StopJob(ConnId),
    /// Has a position analysed in spare time, in place of any that the connection had.
    Think(JobId, Box<Analysis>),
    StopThinking(ConnId),
    Study(Box<study::Task>),
}

/// Whose job it is, and which of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JobId {
    pub(crate) conn: ConnId,
    pub(crate) serial: u64,
}

/// A position in which the bot is to act.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) game: GameId,
    /// Tells this question from the game's earlier ones.
    pub(crate) serial: u64,
    pub(crate) position: Position,
    pub(crate) task: Task,
    pub(crate) level: Level,
    pub(crate) seed: u64,
    pub(crate) clock: Option<TimeLeft>,
    /// The game, if the coach is to look at its last move first.
    pub(crate) coached: Option<Game>,
    /// Where its opponent is, so that one address cannot take all the bot's time.
    pub(crate) address: Option<IpAddr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Move,
    Swap2(Swap2Step),
}

#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub(crate) game: GameId,
    pub(crate) serial: u64,
    /// Absent when the search failed.
    pub(crate) decision: Option<Decision>,
    /// Time spent searching, without the wait for a thread.
    pub(crate) took: Duration,
    /// What the coach has to say.
    pub(crate) remark: Option<Box<Event>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Decision {
    Move(Cell, Value),
    Stones(Vec<Cell>),
    Choice(Swap2Choice),
}

/// A game is over. Every way of ending one leads to this.
#[derive(Clone, Debug)]
pub(super) struct GameEnd {
    pub(super) game: GameId,
    /// Absent if it counts for nobody.
    pub(super) result: Option<Outcome>,
    pub(super) aborted: bool,
    pub(super) rated: bool,
    pub(super) tournament: Option<TournamentId>,
    pub(super) members: BySide<Option<MemberId>>,
    /// Who lost it by never turning up.
    pub(super) no_shows: BySide<bool>,
    pub(super) conns: BySide<Option<ConnId>>,
}
