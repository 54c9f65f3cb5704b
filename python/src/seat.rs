//! A player's place at a server, for `inarow.run`.

use std::sync::Mutex;
use std::time::Duration;

use inarow_protocol::client::{Address, Connection, Link, LinkError, Update};
use inarow_protocol::v2::{self, Choose, ErrorCode, Event, Hello, Kind, Request, Seek};
use inarow_protocol::{Opponent, Rules, Swap2Choice};
use pyo3::exceptions::PyConnectionError;
use pyo3::prelude::*;
use tokio::runtime::Runtime;

use crate::game::Game;
use crate::search::SIGNALS_EVERY;
use crate::value_error;

const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// It asks for one game after another, and comes back by itself after a lost link.
#[pyclass(module = "inarow._native")]
pub(crate) struct Seat {
    /// Python's classes must be `Sync`.
    server: Mutex<Connection>,
    runtime: Runtime,
    seek: Seek,
    is_free: bool,
    is_in_a_game: bool,
    /// To send again if the server cannot take it yet.
    last_request: Request,
}

/// Waits while other threads run, until it is done or a signal comes.
fn wait<T: Send>(
    py: Python<'_>,
    runtime: &Runtime,
    work: impl Future<Output = Result<T, LinkError>> + Send,
) -> PyResult<T> {
    let mut work = std::pin::pin!(work);
    loop {
        let for_a_while = async { tokio::time::timeout(SIGNALS_EVERY, &mut work).await };
        if let Ok(done) = py.detach(|| runtime.block_on(for_a_while)) {
            return done.map_err(|cause| PyConnectionError::new_err(cause.to_string()));
        }
        py.check_signals()?;
    }
}

fn is_about_a_move(code: ErrorCode) -> bool {
    matches!(code, ErrorCode::NotPlaying | ErrorCode::StaleMove | ErrorCode::NotYourTurn)
}

impl Seat {
    fn parts(&mut self) -> (&Runtime, &mut Connection) {
        (&self.runtime, self.server.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner))
    }

    fn send(&mut self, py: Python<'_>, request: impl Into<Request>) -> PyResult<()> {
        let request = request.into();
        self.last_request = request.clone();
        let (runtime, server) = self.parts();
        wait(py, runtime, server.send(request))
    }
}

#[pymethods]
impl Seat {
    #[new]
    fn new(py: Python<'_>, address: &str, name: &str, rules: Option<&str>) -> PyResult<Self> {
        let address: Address = address.parse().map_err(value_error)?;
        let rules: Option<Rules> = rules.map(str::parse).transpose().map_err(value_error)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let hello = Hello::new(v2::VERSION, name).kind(Kind::Program);
        let open = async { Connection::open_renaming(Link::connect(&address).await?, hello).await };
        let server = wait(py, &runtime, open)?.into();
        let seek = Seek::new().rules(rules).opponent(Opponent::Human);
        Ok(Self {
            server,
            runtime,
            seek,
            is_free: true,
            is_in_a_game: false,
            last_request: Request::Ping,
        })
    }

    /// Waits for our turn and gives the game, or else for its end and gives that in words.
    fn next<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        loop {
            if std::mem::take(&mut self.is_free) {
                self.send(py, self.seek.clone())?;
            }
            let (runtime, server) = self.parts();
            let update = wait(py, runtime, server.next())?;
            let (is_seated, mirror) = (server.welcome().seated, server.game().cloned());
            match (update, mirror) {
                (
                    Update::Event(
                        Event::Started(_) | Event::Moved(_) | Event::Chosen(_) | Event::Undone(_),
                    ),
                    Some(mirror),
                ) => {
                    self.is_in_a_game = true;
                    if mirror.awaits_our_stone() {
                        return Ok(Bound::new(py, Game::of(mirror.game.clone()))?.into_any());
                    } else if mirror.awaits_our_choice() {
                        self.send(py, Choose::new(Swap2Choice::O))?;
                    }
                }
                (Update::Event(Event::Ended(ended)), Some(mirror)) if self.is_in_a_game => {
                    (self.is_free, self.is_in_a_game) = (true, false);
                    let winner = ended.result.winner();
                    let how = winner.map_or("drew", |side| {
                        if mirror.you == Some(side) { "won" } else { "lost" }
                    });
                    let words = format!("game {}: {how} ({})", ended.game, ended.reason);
                    return Ok(words.into_pyobject(py)?.into_any());
                }
                (Update::Event(Event::Aborted(_)), _) => {
                    (self.is_free, self.is_in_a_game) = (true, false)
                }
                (Update::Back, _) if !is_seated => {
                    (self.is_free, self.is_in_a_game) = (true, false)
                }
                // The game would wait for ever for a move that was refused only for now.
                (Update::Event(Event::Error(refusal)), _)
                    if self.is_in_a_game
                        && matches!(refusal.code, ErrorCode::TooFast | ErrorCode::Storage) =>
                {
                    py.detach(|| std::thread::sleep(RETRY_PAUSE));
                    py.check_signals()?;
                    self.send(py, self.last_request.clone())?;
                }
                // A move that came too late is no reason to leave.
                (Update::Event(Event::Error(refusal)), _)
                    if !self.is_in_a_game && !is_about_a_move(refusal.code) =>
                {
                    return Err(PyConnectionError::new_err(refusal.message));
                }
                _ => {}
            }
        }
    }

    /// Sends the last move of this game, which is the one from `next` after our move.
    fn play(&mut self, game: &Bound<'_, Game>) -> PyResult<()> {
        let last = game.borrow().inner().moves().last().copied();
        let request = self.parts().1.game().zip(last).map(|(mirror, cell)| mirror.move_to(cell));
        request.map_or(Ok(()), |request| self.send(game.py(), request))
    }

    /// Gives up the game, if there is one, so that the other player need not wait.
    fn resign(&mut self, py: Python<'_>) -> PyResult<()> {
        if self.is_in_a_game { self.send(py, Request::Resign) } else { Ok(()) }
    }
}
