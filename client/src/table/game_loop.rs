//! The one game loop. It carries lines, events and the time to a [`Session`], and its effects back.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use futures_util::future::OptionFuture;
use inarow_protocol::ErrorCode;
use inarow_protocol::text::printable;
use inarow_server::Server;

use super::background::{Signal, Signals, Thought};
use super::connection::{Connection, News};
use super::console::{self, Console, Key};
use super::seat::SeatNote;
use super::session::{Effect, Input, Session};
use super::wishes::Wishes;
use crate::link::LinkError;
use crate::sparring::{Ladder, history, words};

/// How long a script's client tries to connect again. A person's tries until they quit.
const SCRIPT_PATIENCE: Duration = Duration::from_secs(15);
/// How long the second `quit` has, to confirm the first.
const CONFIRM_WITHIN: Duration = Duration::from_secs(15);

/// Whose server it is, which decides what leaving means.
#[derive(Clone, Copy)]
pub(super) enum Venue<'a> {
    /// One that lives and dies with this process, for this player alone.
    Private,
    Remote,
    Hosted(&'a Server),
}

struct GameLoop<'a> {
    session: Session,
    connection: Connection,
    venue: Venue<'a>,
    note: Option<SeatNote>,
    can_write_notes: bool,
    thought: Option<Thought>,
    /// When the player was last told what leaving would cost.
    warned_at: Option<Instant>,
    has_input: bool,
    /// Printed at the end of each round.
    text: String,
}

/// Plays until the player leaves. `note` is that of the seat that `connection` asked for.
pub(super) async fn run(
    connection: Connection,
    venue: Venue<'_>,
    wishes: Wishes,
    note: Option<SeatNote>,
) -> anyhow::Result<()> {
    let games = history::load().inspect_err(|error| crate::failure::warn(format!("{error:#}")));
    let ladder = Ladder::after(&games.unwrap_or_default());
    let mut session = Session::new(wishes, console::input(), ladder, Instant::now());
    session.greeted(connection.seat.name.clone());
    let mut game = GameLoop {
        session,
        connection,
        venue,
        note,
        can_write_notes: !matches!(venue, Venue::Private),
        thought: None,
        warned_at: None,
        has_input: true,
        text: String::new(),
    };
    let (mut signals, mut console) = (Signals::new()?, Console::open());
    let outcome = loop {
        if game.carry_out_effects().await.is_break() {
            break Ok(());
        }
        let is_asking = game.session.wants_line();
        let shown =
            console.show(&std::mem::take(&mut game.text), &game.session.prompt(), is_asking);
        if let Err(error) = shown {
            break Err(error.into());
        }
        match game.wait(&mut console, &mut signals).await {
            Ok(Continue(())) => {}
            outcome => break outcome.map(drop),
        }
    };
    outcome.and(console.show(&game.text, "", false).map_err(Into::into))
}

impl GameLoop<'_> {
    /// Waits for one thing to happen, and tells the session.
    async fn wait(
        &mut self,
        console: &mut Console,
        signals: &mut Signals,
    ) -> anyhow::Result<ControlFlow<()>> {
        let answer = OptionFuture::from(self.thought.as_mut().map(|it| it.answers.recv()));
        let wake = self.session.next_wake().map(|time| tokio::time::sleep_until(time.into()));
        let session = &mut self.session;
        // In this order, so that a server that never stops talking cannot shut the player out.
        tokio::select! {
            biased;
            signal = signals.next() => match signal {
                Signal::Interrupt => self.quit(true).await,
                Signal::Terminate => return Ok(Break(())),
            },
            key = console.next(), if self.has_input && session.wants_line() => {
                session.advance(Instant::now());
                self.on_key(key).await;
            }
            Some(Some(answer)) = answer => session.on_answer(answer),
            Some(()) = OptionFuture::from(wake) => session.advance(Instant::now()),
            news = self.connection.next() => {
                session.advance(Instant::now());
                return self.on_news(news);
            }
        }
        Ok(Continue(()))
    }

    async fn on_key(&mut self, key: Key) {
        match key {
            Key::Line(line) => self.session.on_line(&line),
            Key::Interrupt => self.quit(true).await,
            Key::End => {
                self.has_input = false;
                if let Some(cost) = self.cost_to_guests().await {
                    self.print(&cost);
                }
                self.session.leave();
            }
        }
    }

    fn on_news(&mut self, news: News) -> anyhow::Result<ControlFlow<()>> {
        match news {
            News::Event(event) => {
                let place = &self.connection.place;
                self.session.on_event(event).map_err(|fault| anyhow!("{place} {fault}"))?;
            }
            News::Back(name) => self.session.greeted(name),
            News::GaveUp(error) => return Err(error.into()),
            News::Lost(_) if self.session.is_leaving() => return Ok(Break(())),
            News::Lost(error) => {
                let has_stopped =
                    matches!(error, LinkError::Refused { code: ErrorCode::Stopping, .. });
                if has_stopped && self.session.is_idle() {
                    self.print(&format!("The server at {} has stopped.", self.connection.place));
                    return Ok(Break(()));
                }
                let is_hopeless = !error.may_pass() || has_stopped && self.session.is_seeking();
                let patience = (console::input() == Input::Pipe).then_some(SCRIPT_PATIENCE);
                if is_hopeless || !self.connection.retry(patience) {
                    return Err(error.into());
                }
                self.session.link_lost(&error.to_string());
            }
        }
        Ok(Continue(()))
    }

    async fn carry_out_effects(&mut self) -> ControlFlow<()> {
        let mut flow = Continue(());
        while let Some(effect) = self.session.next_effect() {
            match effect {
                Effect::Print(text) => self.print(&text),
                Effect::Send(request) => self.connection.send(request).await,
                Effect::Ask(question) => self.thought = Some(Thought::start(question)),
                Effect::Keep(played) => self.keep(played),
                Effect::Quit => self.quit(false).await,
                Effect::Exit => flow = Break(()),
            }
        }
        self.thought.take_if(|_| !self.session.is_thinking());
        self.update_note();
        flow
    }

    fn keep(&mut self, played: history::Played) {
        let moves = inarow_protocol::format_moves(&played.record.moves);
        if let Err(error) = history::keep(played) {
            let cause = printable(&format!("{error:#}"));
            self.print(&format!("! This game is not in your history: {cause}. It went: {moves}"));
        }
    }

    /// Keeps a note on disk for exactly as long as there is a game to come back to.
    fn update_note(&mut self) {
        if !self.session.is_connected() {
            return;
        }
        let (is_playing, seat) = (self.session.is_playing(), &self.connection.seat);
        if let Some(note) = self.note.take_if(|note| !is_playing || note.seat.token != seat.token) {
            note.discard();
        }
        if is_playing && self.note.is_none() && self.can_write_notes {
            match SeatNote::write(seat.clone()) {
                Ok(note) => self.note = Some(note),
                Err(error) => {
                    self.can_write_notes = false;
                    let cause = printable(&format!("{error:#}"));
                    self.print(&format!("! This game cannot be resumed after a restart: {cause}."));
                }
            }
        }
    }

    /// Leaves, unless that has a cost of which the player has not just been told. A key is hit by
    /// habit where `quit` is typed on purpose, so for a key the player's own game counts too.
    async fn quit(&mut self, is_key: bool) {
        let is_own_game = is_key && console::input() == Input::Terminal;
        let own =
            (is_own_game && self.session.is_playing_a_person() && self.session.is_connected())
                .then(|| "Leaving resigns this game.".to_owned());
        let is_confirmed = self.warned_at.is_some_and(|time| time.elapsed() < CONFIRM_WITHIN);
        match self.cost_to_guests().await.or(own) {
            Some(cost) if !is_confirmed && !self.session.is_leaving() => {
                self.warned_at = Some(Instant::now());
                self.print(&format!("{cost} To leave all the same, quit again."));
            }
            _ => self.session.leave(),
        }
    }

    async fn cost_to_guests(&self) -> Option<String> {
        let Venue::Hosted(server) = self.venue else { return None };
        let games = server.games_in_progress().await;
        let others = games.checked_sub(self.session.is_playing().into()).filter(|&n| n > 0)?;
        let others = words::count(others as u64, "other game");
        Some(format!("You are the host, and leaving stops the server in the middle of {others}."))
    }

    fn print(&mut self, text: &str) {
        self.text.extend([text, "\n"]);
    }
}
