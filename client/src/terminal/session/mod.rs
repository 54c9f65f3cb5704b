//! One person's visit to a server, with no I/O: it is handed lines, events and the time, and
//! leaves [`Effect`]s for the game loop to carry out.

mod answers;
mod challenges;
mod chat;
mod coaching;
mod commands;
mod ending;
mod events;
mod introduction;
mod output;
mod practice;
mod presence;
mod prompt;
mod record;
mod seeking;
mod swap2;
mod table;
#[cfg(test)]
mod tests;
mod tournaments;
mod yes_or_no;

use std::collections::VecDeque;
use std::time::Instant;

use inarow_protocol::GameId;
use inarow_protocol::v2::{Request, Seek, Started, Welcome};
use inarow_records::SavedGame;

use self::answers::Then;
use self::challenges::Challenges;
use self::coaching::Coaching;
use self::ending::RunningScore;
pub(super) use self::events::Fault;
use self::output::Scroll;
use self::presence::Greeting;
use self::table::{Practice, Table};
use self::tournaments::Tournaments;
use super::console::Input;
use super::settings::{Goal, Settings};
use crate::sparring::{Ladder, Question};

#[derive(Debug)]
pub(super) enum Effect {
    /// Lines for the player, in colour, without the last line end.
    Print(String),
    Send(Request),
    /// Replaces the question that the engine is working on.
    Ask(Question),
    /// Adds a game to the history.
    Keep(Box<SavedGame>),
    /// The player need never be told again.
    ToldXIsFavoured,
    /// The player asks to leave, which [`Session::leave`] grants.
    Quit,
    Exit,
}

enum Phase {
    /// Neither at a table nor looking for one.
    Lobby,
    Seeking {
        seek: Seek,
        practice: Practice,
        /// Whether the server has said that we wait.
        is_queued: bool,
    },
    /// Playing, watching, or looking at the game that has just ended.
    Seated(Box<Table>),
}

pub(super) struct Session {
    settings: Settings,
    input: Input,
    /// Our name as the server knows it, and the house's game.
    welcome: Welcome,
    ladder: Ladder,
    phase: Phase,
    greeting: Greeting,
    /// Whether a link that has since been lost got past its greeting.
    has_arrived: bool,
    /// The game that the server held for us, until the next event shows whether it is over.
    held: Option<Started>,
    /// A server that could not tell whether we heard of its end will tell of it again.
    last_ended: Option<GameId>,
    score: RunningScore,
    games_sought: u64,
    /// What to do at each `pong` that is due.
    pongs_due: VecDeque<Then>,
    coaching: Coaching,
    challenges: Challenges,
    tournaments: Tournaments,
    /// Those whose chat and challenges are hidden, in lower case.
    ignored: Vec<String>,
    /// The waiting players whom we have pointed out.
    noticed: Vec<String>,
    scroll: Scroll,
    look_at: Option<Instant>,
    draw_at: Option<Instant>,
    exit_at: Option<Instant>,
    now: Instant,
    effects: VecDeque<Effect>,
}

/// An error's message as a line of the game. It keeps its case, since it may open with a name.
fn sentence(message: &str) -> String {
    format!("! {}.", message.trim_end_matches('.'))
}

impl Session {
    pub(super) fn new(
        settings: Settings,
        input: Input,
        ladder: Ladder,
        welcome: Welcome,
        now: Instant,
    ) -> Self {
        let mut session = Self {
            settings,
            input,
            welcome: welcome.clone(),
            ladder,
            phase: Phase::Lobby,
            greeting: Greeting::First,
            has_arrived: false,
            held: None,
            last_ended: None,
            score: RunningScore::default(),
            games_sought: 0,
            pongs_due: VecDeque::new(),
            coaching: Coaching::default(),
            challenges: Challenges::default(),
            tournaments: Tournaments::default(),
            ignored: Vec::new(),
            noticed: Vec::new(),
            scroll: Scroll::default(),
            look_at: None,
            draw_at: None,
            exit_at: None,
            now,
            effects: VecDeque::new(),
        };
        session.greeted(welcome);
        session
    }

    pub(super) fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    /// Sets the time, and does what has fallen due.
    pub(super) fn advance(&mut self, now: Instant) {
        self.now = now;
        let is_due = |time: &mut Option<Instant>| time.take_if(|time| *time <= now).is_some();
        if !self.holds_play() && is_due(&mut self.draw_at) {
            self.draw();
        }
        if is_due(&mut self.look_at) {
            self.look_for_newcomers();
        }
        if self.exit_at.is_some_and(|time| time <= now) {
            self.effects.push_back(Effect::Exit);
        }
    }

    /// When [`Session::advance`] next has something to do, or the prompt will change.
    pub(super) fn next_wake(&self) -> Option<Instant> {
        let draw_at = self.draw_at.filter(|_| !self.holds_play());
        [draw_at, self.look_at, self.exit_at, self.next_tick()].into_iter().flatten().min()
    }

    /// Whether we have a seat in a game that is not over.
    pub(super) fn is_playing(&self) -> bool {
        self.table().is_some_and(|table| table.is_playing())
    }

    pub(super) fn is_playing_a_person(&self) -> bool {
        self.is_playing() && self.bot_table().is_none()
    }

    /// Whether we neither play, watch nor seek.
    fn is_idle(&self) -> bool {
        match &self.phase {
            Phase::Lobby => true,
            Phase::Seeking { .. } => false,
            Phase::Seated(table) => table.ending.is_some(),
        }
    }

    /// Whether there is no game to lose or to wait for, should the server go away.
    pub(super) fn awaits_nothing(&self) -> bool {
        self.is_idle() && self.entered().is_none() && self.challenges.sent.is_none()
    }

    fn is_seeking(&self) -> bool {
        matches!(self.phase, Phase::Seeking { .. })
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.coaching.is_thinking()
    }

    /// Whether lines and events must wait for the coach.
    pub(super) fn holds_play(&self) -> bool {
        self.coaching.holds_play()
    }

    /// Whether to take a line now. A script's next line waits until its last has been answered.
    pub(super) fn wants_line(&self) -> bool {
        if self.input == Input::Terminal {
            return true;
        }
        let is_settled = self.greeting == Greeting::Done && self.pongs_due.is_empty();
        let is_turn = match &self.phase {
            Phase::Lobby if matches!(self.settings.goal, Goal::Watch(_)) => false,
            Phase::Seated(table) if table.ending.is_none() => {
                table.awaits_our_move() || table.awaits_our_choice()
            }
            _ => self.awaits_nothing() || self.is_idle() && self.has_a_tournament_to_start(),
        };
        is_settled && is_turn && !self.is_thinking() && !self.is_leaving()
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

    fn send(&mut self, request: impl Into<Request>) {
        self.effects.push_back(Effect::Send(request.into()));
    }
}
