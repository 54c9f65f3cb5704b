//! All that a session puts out: text that keeps the board in sight, requests, and other effects.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use inarow_protocol::v2::{Request, RequestId};
use inarow_protocol::{Game, GameId, Offer, Rules};
use inarow_records::{Rows, SavedGame};

use crate::drawing::Drawing;
use crate::sparring::Question;
use crate::terminal::console::Input;
use crate::terminal::typed::{Entry, Ruling};
use crate::terminal::window::{Window, wrapped};

/// A countdown is cut to this, so that no number from a server overflows the time.
pub(super) const LONGEST_COUNTDOWN: Duration = Duration::from_secs(7 * 86_400);

#[derive(Debug)]
pub(in crate::terminal) enum Effect {
    /// Lines for the player, in colour, without the last line end.
    Print(String),
    Send(RequestId, Request),
    /// Replaces the question that the engine is working on.
    Ask(Question),
    /// Adds a game to the history, in place of the one with that number.
    Keep(Box<SavedGame>, Option<u64>),
    /// The player need never be told again.
    ToldXIsFavoured,
    /// The player asks to leave, which may be granted.
    Quit,
    Exit,
}

/// Why a request was sent, which decides what its answer or its refusal leads to.
#[derive(Debug, PartialEq)]
pub(super) enum Purpose {
    /// The session's own housekeeping.
    Quiet,
    /// The first request on a link. Before its answer the server sends all that it holds for us.
    Greeting,
    Seek,
    Move,
    /// A command whose answer speaks for itself.
    Command,
    /// A command, and what to say once it is done.
    Say(String),
    /// An offer, and what to say once it is made.
    Offer(Offer, Option<String>),
    /// The organiser's request for a tournament.
    Create,
    /// What the organiser's command is about, before it is sent.
    LookUp(Deed),
    Watch,
    /// A list to show. The same lists also come unasked.
    List,
    CrossTable,
}

/// An organiser's command whose warning needs the tournament or the game as it now stands.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Deed {
    Start,
    Stop,
    Entry(Entry, String),
    Result(GameId, Ruling),
}

impl Purpose {
    /// Whether it is the player's own doing, which the session does not repeat after a lost link.
    pub(super) fn is_command(&self) -> bool {
        !matches!(self, Self::Quiet | Self::Move | Self::Seek | Self::Greeting)
    }
}

pub(super) struct Output {
    pub(super) input: Input,
    pub(super) now: Instant,
    effects: VecDeque<Effect>,
    last_id: u64,
    /// The requests that have had no answer.
    pub(super) awaited: BTreeMap<RequestId, (Request, Purpose)>,
    pub(super) window: Window,
    rows: Option<Rows>,
    /// The table's board as it stands, and whether its game is in progress.
    board: Option<(String, bool)>,
    /// When to draw a board that has been put off.
    pub(super) draw_at: Option<Instant>,
    /// The rows of the window that the last board takes up.
    board_rows: usize,
    /// The rows of all that has been printed or typed since that board.
    rows_since: usize,
}

/// An error's message as a line of the game. It keeps its case, since it may open with a name.
pub(super) fn sentence(message: &str) -> String {
    format!("! {}.", message.trim_end_matches('.'))
}

impl Output {
    pub(super) fn new(input: Input, rows: Option<Rows>, now: Instant) -> Self {
        Self {
            input,
            now,
            effects: VecDeque::new(),
            last_id: 0,
            awaited: BTreeMap::new(),
            window: Window::USUAL,
            rows,
            board: None,
            draw_at: None,
            board_rows: 0,
            rows_since: 0,
        }
    }

    pub(super) fn push(&mut self, effect: Effect) {
        self.effects.push_back(effect);
    }

    pub(super) fn pop(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    pub(super) fn send(&mut self, request: impl Into<Request>, purpose: Purpose) -> RequestId {
        let request = request.into();
        // One who types a command again, because nothing seems to happen, wants it done once.
        if purpose.is_command()
            && let Some((&id, _)) =
                self.awaited.iter().find(|(_, sent)| sent.0 == request && sent.1.is_command())
        {
            self.print("That is still on its way to the server.");
            return id;
        }
        self.last_id += 1;
        let id = RequestId(self.last_id);
        self.awaited.insert(id, (request.clone(), purpose));
        self.push(Effect::Send(id, request));
        id
    }

    pub(super) fn is_piped(&self) -> bool {
        self.input == Input::Pipe
    }

    pub(super) fn rows(&self, rules: Rules) -> Rows {
        Rows::chosen_or_usual(self.rows, rules)
    }

    /// Counts a line that the terminal has echoed.
    pub(super) fn count(&mut self, text: &str) {
        self.rows_since += self.rows_of(text);
    }

    pub(super) fn print(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.count(&text);
        self.push(Effect::Print(text));
    }

    /// Prints what the player did not ask for. If that would push the board of a game in progress
    /// off the screen, the board is drawn again: above the text if both fit, and else below it.
    pub(super) fn notify(&mut self, text: impl Into<String>) {
        let text = text.into();
        let is_live = self.board.as_ref().is_some_and(|&(_, is_live)| is_live);
        let can_show = is_live && !self.is_piped() && self.has_room_for(0);
        let rows = self.rows_of(&text);
        if !can_show || self.has_room_for(self.rows_since + rows) {
            self.print(text);
        } else if self.has_room_for(rows) {
            self.draw();
            self.print(text);
        } else {
            self.print(text);
            self.draw();
        }
    }

    pub(super) fn drawing(&self, game: &Game) -> String {
        Drawing::of(game).with_rows(self.rows(game.rules())).to_string()
    }

    /// Says what [`draw`](Self::draw) is to show from now on.
    pub(super) fn set_board(&mut self, game: &Game, is_live: bool) {
        self.board = Some((self.drawing(game), is_live));
    }

    pub(super) fn clear_board(&mut self) {
        (self.board, self.draw_at) = (None, None);
    }

    pub(super) fn draw(&mut self) {
        self.draw_at = None;
        if let Some((board, _)) = &self.board {
            (self.board_rows, self.rows_since) = (board.split('\n').count(), 0);
            self.push(Effect::Print(format!("\n{board}")));
        }
    }

    fn rows_of(&self, text: &str) -> usize {
        wrapped(text, self.window.columns).split('\n').count()
    }

    /// Whether the board still shows with so many rows, and the prompt, under it.
    fn has_room_for(&self, rows: usize) -> bool {
        self.board_rows + rows < self.window.rows
    }
}
