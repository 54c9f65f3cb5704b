//! One person's sitting at a server, with no I/O: it is handed lines, events and the time, and
//! leaves [`Effect`]s for the game loop to carry out.

mod commands;
mod ending;
mod events;
mod practice;
mod presence;
mod prompt;
mod seeking;
mod table;
#[cfg(test)]
mod tests;

use std::time::Instant;

use inarow_protocol::{Request, Seek};

use self::ending::Score;
pub(super) use self::events::Fault;
use self::presence::Greeting;
use self::table::{Table, Terms};
use super::wishes::{Goal, Wishes};
use crate::drawing::Board;
use crate::sparring::history::Played;
use crate::sparring::{Ladder, Question};

/// Where the lines come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    /// A person, who may type at any time.
    Terminal,
    /// A script, whose next line waits for its turn.
    Pipe,
}

#[derive(Debug)]
pub(super) enum Effect {
    /// Lines for the player, in colour, without the last line end.
    Print(String),
    Send(Request),
    /// Replaces the question that the engine is working on.
    Ask(Question),
    /// Adds a game to the history.
    Keep(Played),
    /// The player asks to leave, which [`Session::leave`] grants.
    Quit,
    Exit,
}

enum Phase {
    /// Neither at a table nor looking for one.
    Lobby,
    Seeking {
        seek: Seek,
        terms: Terms,
        /// Whether the server has said that we wait.
        is_queued: bool,
    },
    /// Playing, watching, or looking at the game that has just ended.
    Seated(Box<Table>),
}

/// What the engine is working on for us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Thinking {
    Hint { wants_values: bool },
    Coach,
    Review { done: usize, steps: usize },
}

pub(super) struct Session {
    wishes: Wishes,
    input: Input,
    /// As the server knows us.
    name: String,
    ladder: Ladder,
    phase: Phase,
    greeting: Greeting,
    score: Score,
    games_sought: u64,
    pongs_due: usize,
    thinking: Option<Thinking>,
    /// Whether the next list of games was asked for, and is not only a look for newcomers.
    show_lobby: bool,
    /// The waiting players whom we have pointed out.
    noticed: Vec<String>,
    look_at: Option<Instant>,
    draw_at: Option<Instant>,
    exit_at: Option<Instant>,
    now: Instant,
    effects: Vec<Effect>,
}

/// An error's message as a line of the game. It keeps its case, since it may open with a name.
fn sentence(message: &str) -> String {
    format!("! {}.", message.trim_end_matches('.'))
}

impl Session {
    pub(super) fn new(wishes: Wishes, input: Input, ladder: Ladder, now: Instant) -> Self {
        Self {
            wishes,
            input,
            name: String::new(),
            ladder,
            phase: Phase::Lobby,
            greeting: Greeting::First,
            score: Score::default(),
            games_sought: 0,
            pongs_due: 0,
            thinking: None,
            show_lobby: false,
            noticed: Vec::new(),
            look_at: None,
            draw_at: None,
            exit_at: None,
            now,
            effects: Vec::new(),
        }
    }

    pub(super) fn next_effect(&mut self) -> Option<Effect> {
        (!self.effects.is_empty()).then(|| self.effects.remove(0))
    }

    /// Sets the time, and does what has fallen due.
    pub(super) fn advance(&mut self, now: Instant) {
        self.now = now;
        let is_due = |time: &mut Option<Instant>| time.take_if(|time| *time <= now).is_some();
        if is_due(&mut self.draw_at) {
            self.draw();
        }
        if is_due(&mut self.look_at) {
            self.look_for_newcomers();
        }
        if self.exit_at.is_some_and(|time| time <= now) {
            self.effects.push(Effect::Exit);
        }
    }

    /// When [`Session::advance`] next has something to do, or the prompt will change.
    pub(super) fn next_wake(&self) -> Option<Instant> {
        [self.draw_at, self.look_at, self.exit_at, self.next_tick()].into_iter().flatten().min()
    }

    /// Whether we have a seat in a game that is not over.
    pub(super) fn is_playing(&self) -> bool {
        self.table().is_some_and(|table| table.you.is_some() && table.ending.is_none())
    }

    pub(super) fn is_playing_a_person(&self) -> bool {
        self.is_playing() && self.bot_table().is_none()
    }

    /// Whether there is no game to lose or to wait for, should the server go away.
    pub(super) fn is_idle(&self) -> bool {
        match &self.phase {
            Phase::Lobby => true,
            Phase::Seeking { .. } => false,
            Phase::Seated(table) => table.ending.is_some(),
        }
    }

    pub(super) fn is_seeking(&self) -> bool {
        matches!(self.phase, Phase::Seeking { .. })
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.thinking.is_some()
    }

    /// Whether to take a line now. A script's next line waits until its last has been answered.
    pub(super) fn wants_line(&self) -> bool {
        if self.input == Input::Terminal {
            return true;
        }
        let is_settled = self.greeting == Greeting::Done && self.pongs_due == 0;
        let is_turn = match &self.phase {
            Phase::Lobby => self.wishes.goal == Goal::Play,
            Phase::Seeking { .. } => false,
            Phase::Seated(table) => table.ending.is_some() || table.awaits_our_move(),
        };
        is_settled && is_turn && self.thinking.is_none() && !self.is_leaving()
    }

    fn table(&self) -> Option<&Table> {
        if let Phase::Seated(table) = &self.phase { Some(table) } else { None }
    }

    fn table_mut(&mut self) -> Option<&mut Table> {
        if let Phase::Seated(table) = &mut self.phase { Some(table) } else { None }
    }

    /// The table, if we sit at it with the server's bot.
    fn bot_table(&self) -> Option<&Table> {
        self.table().filter(|table| table.you.is_some() && table.level.is_some())
    }

    fn print(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::Print(text.into()));
    }

    fn draw(&mut self) {
        self.draw_at = None;
        if let Some(table) = self.table() {
            self.print(format!("\n{}", Board::of(&table.game)));
        }
    }

    fn send(&mut self, request: Request) {
        self.effects.push(Effect::Send(request));
    }

    /// Its answer shows that the server has dealt with everything that we sent before it.
    fn ping(&mut self) {
        self.pongs_due += 1;
        self.send(Request::Ping);
    }

    /// Sends a request that has no sure answer of its own.
    fn request(&mut self, request: Request) {
        self.send(request);
        self.ping();
    }
}
