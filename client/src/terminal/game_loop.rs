//! The one game loop. It carries lines, events and the time to a [`Session`], and its effects back.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use futures_util::future::OptionFuture;
use inarow_protocol::GameId;
use inarow_protocol::client::{Connection, LinkError, Update};
use inarow_protocol::text::printable;
use inarow_protocol::v2::{ErrorCode, Event, RequestId};
use inarow_records::SavedGame;
use inarow_server::Server;
use tokio::sync::mpsc::Receiver;

use super::background::{BackgroundQuestion, Signal, Signals};
use super::console::{self, Console, Input};
use super::editor::Entry;
use super::saved_seat::{SavedSeat, SeatFile};
use super::session::{Effect, Session};
use super::settings::Settings;
use super::window::window;
use crate::memory::Memory;
use crate::sparring::{Ladder, history};
use crate::words;

/// How long a script's client tries to connect again. A person's tries until they quit.
const SCRIPT_PATIENCE: Duration = Duration::from_secs(15);
/// How long the second `quit` has, to confirm the first.
const CONFIRM_WITHIN: Duration = Duration::from_secs(15);

/// The server that we run for others.
pub(super) struct Hosted<'a> {
    pub(super) server: &'a Server,
    pub(super) alarms: Receiver<String>,
}

struct GameLoop<'a> {
    session: Session,
    connection: Connection,
    hosted: Option<Hosted<'a>>,
    seat_file: Option<SeatFile>,
    /// Where seats are saved, if they can be.
    seats: Option<PathBuf>,
    question: Option<BackgroundQuestion>,
    /// When the player was last told what leaving would cost.
    warned_at: Option<Instant>,
    has_input: bool,
    /// Printed at the end of each round.
    text: String,
}

/// Plays until the player leaves. `seat_file` is that of the seat that `connection` asked for.
pub(super) async fn run(
    mut connection: Connection,
    hosted: Option<Hosted<'_>>,
    mut settings: Settings,
    seat_file: Option<SeatFile>,
) -> anyhow::Result<()> {
    let (input, seats) = (console::input(), settings.seats.take());
    connection.set_patience((input == Input::Pipe).then_some(SCRIPT_PATIENCE));
    settings.is_new_to_gomoku = !Memory::load().knows_x_is_favoured;
    let welcome = connection.welcome().clone();
    let mut game = GameLoop {
        session: Session::new(settings, input, Ladder::stored(), welcome, Instant::now()),
        connection,
        hosted,
        seat_file,
        seats,
        question: None,
        warned_at: None,
        has_input: true,
        text: String::new(),
    };
    let (mut signals, mut console) = (Signals::new()?, Console::open());
    let outcome = async {
        while game.carry_out_effects().await?.is_continue() {
            let (text, is_asking) = (std::mem::take(&mut game.text), game.session.wants_line());
            console.show(&text, &game.session.prompt(), is_asking)?;
            if game.wait(&mut console, &mut signals).await?.is_break() {
                break;
            }
        }
        Ok(())
    };
    let outcome: anyhow::Result<()> = outcome.await;
    outcome.and(console.show(&game.text, "", false).map_err(Into::into))
}

impl GameLoop<'_> {
    /// Waits for one thing to happen, and tells the session.
    async fn wait(
        &mut self,
        console: &mut Console,
        signals: &mut Signals,
    ) -> anyhow::Result<ControlFlow<()>> {
        let answer = OptionFuture::from(self.question.as_mut().map(|it| it.answers.recv()));
        let alarm = OptionFuture::from(self.hosted.as_mut().map(|it| it.alarms.recv()));
        let wake = self.session.next_wake().map(|time| tokio::time::sleep_until(time.into()));
        let session = &mut self.session;
        let is_held = session.holds_play();
        // In this order, so that a server that never stops talking cannot shut the player out.
        tokio::select! {
            biased;
            signal = signals.next() => match signal {
                Signal::Interrupt => self.quit(true).await,
                Signal::Terminate => return Ok(Break(())),
            },
            entry = console.next(), if self.has_input && session.wants_line() && !is_held => {
                session.advance(Instant::now());
                self.on_entry(entry).await;
            }
            Some(Some(answer)) = answer => session.on_answer(answer),
            Some(Some(alarm)) = alarm => self.print(&format!("! Your server: {}", printable(&alarm))),
            Some(()) = OptionFuture::from(wake) => session.advance(Instant::now()),
            update = self.connection.next(), if !is_held => {
                session.advance(Instant::now());
                session.set_window(window());
                return self.on_update(update);
            }
        }
        Ok(Continue(()))
    }

    async fn on_entry(&mut self, entry: Entry) {
        match entry {
            Entry::Line(line) => self.session.on_line(&line),
            Entry::Interrupt => self.quit(true).await,
            Entry::End => {
                self.has_input = false;
                if let Some(cost) = self.cost_to_guests().await.or(self.session.cost_of_leaving()) {
                    self.print(&cost);
                }
                self.session.leave();
            }
        }
    }

    fn on_update(&mut self, update: Result<Update, LinkError>) -> anyhow::Result<ControlFlow<()>> {
        match update {
            Ok(Update::Event(event)) => self.on_event(None, event)?,
            Ok(Update::Answer(id, event)) => self.on_event(Some(id), event)?,
            Ok(Update::Back) => self.session.greeted(self.connection.welcome().clone()),
            Ok(Update::Lost(_)) | Err(_) if self.session.is_leaving() => return Ok(Break(())),
            Ok(Update::Lost(error)) if error.code() == Some(ErrorCode::Stopping) => {
                let has_stopped = format!("The server at {} has stopped.", self.connection.place());
                if console::input() == Input::Pipe && self.session.awaits_nothing() {
                    self.print(&has_stopped);
                    return Ok(Break(()));
                }
                self.session.link_lost(&has_stopped);
            }
            Ok(Update::Lost(error)) => self.session.link_lost(&error.to_string()),
            Ok(_) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(Continue(()))
    }

    fn on_event(&mut self, id: Option<RequestId>, event: Event) -> anyhow::Result<()> {
        let place = self.connection.place();
        self.session.on_event(id, event).map_err(|fault| anyhow!("{place} {fault}"))
    }

    async fn carry_out_effects(&mut self) -> anyhow::Result<ControlFlow<()>> {
        let mut flow = Continue(());
        while let Some(effect) = self.session.next_effect() {
            match effect {
                Effect::Print(text) => self.print(&text),
                Effect::Send(id, request) => self.connection.ask(id, request).await?,
                Effect::Ask(question) => self.question = Some(BackgroundQuestion::start(question)),
                Effect::Keep(played, earlier) => self.keep(*played, earlier),
                Effect::ToldXIsFavoured => Memory::change(|it| it.knows_x_is_favoured = true),
                Effect::Quit => self.quit(false).await,
                Effect::Exit => flow = Break(()),
            }
        }
        self.question.take_if(|_| !self.session.is_thinking());
        self.update_seat_file();
        Ok(flow)
    }

    fn keep(&mut self, played: SavedGame, earlier: Option<u64>) {
        let game = GameId(played.record.game);
        let moves = inarow_protocol::format_moves(&played.record.moves);
        match history::keep(played, earlier) {
            Ok(number) => self.session.note_kept(game, number),
            Err(error) => {
                let cause = printable(&format!("{error:#}"));
                self.print(&format!(
                    "! This game is not in your history: {cause}. It went: {moves}"
                ));
            }
        }
    }

    /// Keeps a file for exactly as long as there is a game to come back to.
    fn update_seat_file(&mut self) {
        if !self.session.is_connected() {
            return;
        }
        let (welcome, help) = (self.connection.welcome(), self.session.help());
        let is_true = |seat: &SavedSeat| seat.token == welcome.token && seat.help == help;
        let is_playing = self.session.is_playing();
        let stale = self.seat_file.take_if(|file| !is_playing || !is_true(&file.content));
        if let Some(folder) = self.seats.as_ref().filter(|_| is_playing && self.seat_file.is_none())
        {
            let (name, token) = (welcome.name.clone(), welcome.token.clone());
            let fingerprint = self.connection.fingerprint().map(|it| it.to_string());
            let seat = SavedSeat { server: self.connection.peer(), fingerprint, name, token, help };
            match SeatFile::write(folder, seat) {
                Ok(file) => self.seat_file = Some(file),
                Err(error) => {
                    self.seats = None;
                    let cause = printable(&format!("{error:#}"));
                    self.print(&format!("! This game cannot be resumed after a restart: {cause}."));
                }
            }
        }
        // Last, so that a kill between the two leaves a file.
        if let Some(file) = stale {
            file.discard();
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
        match self.cost_to_guests().await.or(self.session.cost_of_leaving()).or(own) {
            Some(cost) if !is_confirmed && !self.session.is_leaving() => {
                self.warned_at = Some(Instant::now());
                self.print(&format!("{cost} To leave all the same, quit again."));
            }
            _ => self.session.leave(),
        }
    }

    async fn cost_to_guests(&self) -> Option<String> {
        let games = self.hosted.as_ref()?.server.games_in_progress().await;
        let others = games.checked_sub(self.session.is_playing().into()).filter(|&n| n > 0)?;
        let others = words::count(others as u64, "other game");
        Some(format!("You are the host, and leaving stops the server in the middle of {others}."))
    }

    fn print(&mut self, text: &str) {
        self.text.extend([text, "\n"]);
    }
}
