//! A script that speaks the wire's JSON lines on its standard input and output.
//!
//! The runner stands in for the server. It holds a game's events back until the script's turn, so
//! that the script starts to think when its clock starts.

mod events;
mod requests;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use inarow_protocol::text::printable;
use inarow_protocol::v2::{Ended, Envelope, ErrorCode, Event, Refusal, Welcome};
use inarow_protocol::{Action, Ending, GameId, Reason, Token};
use inarow_records::Eval;

use self::events::Listener;
use self::requests::{Line, Request};
use super::last_words::with_last_words;
use super::log::Log;
use super::process::{Process, Silence};
use super::{Fault, Patience, Reply, Spec, Turn};
use crate::awake;

/// The usual reason why a new script seems to say nothing.
const FLUSH: &str = " (does it flush each line?)";
/// The most answers between two of the runner's own messages. A script that prints and does not
/// read would otherwise fill its pipe, and then both sides would wait.
const MAX_ANSWERS: u32 = 16;

pub(super) struct Script {
    spec: Spec,
    patience: Patience,
    log: Log,
    running: Option<Running>,
    /// Whether a refused move may be followed by another.
    pub(super) may_try_again: bool,
}

struct Running {
    process: Process,
    /// Whether it has asked for a game that has not ended yet.
    has_sought: bool,
    listener: Listener,
    answers: u32,
    /// Its last line that was no request.
    stray: String,
    /// The story of its last move in this turn, if that was refused.
    refusal: Option<String>,
    joins_lines: Arc<AtomicBool>,
    /// The request at the end of its last line, and when that came.
    joined: Option<(String, Duration)>,
    /// The time in this turn for which such a request lay waiting.
    excused: Duration,
}

impl Script {
    pub(super) fn new(spec: Spec, patience: Patience, log: Log) -> Self {
        Self { spec, patience, log, running: None, may_try_again: true }
    }

    /// Waits for a `seek`. A script that plays one game and exits is started again.
    pub(super) async fn prepare(&mut self) -> Result<(), Fault> {
        let startup = self.patience.startup;
        if let Some(earlier) = &mut self.running
            && earlier.await_seek(startup).await.is_ok()
        {
            return Ok(());
        }
        self.running = None;
        let process = Process::start(&self.spec, &self.log)?;
        self.running = Some(Running::start(process, self.spec.joins_lines.clone(), startup).await?);
        Ok(())
    }

    pub(super) async fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Fault> {
        let running = self.running.as_mut().ok_or_else(Fault::not_running)?;
        let news = running.listener.news(turn, true);
        let allowance = turn.allowance(self.patience);
        let started = running.begin_wait(allowance);
        running.process.send(&news).await;
        let next_ply = turn.state.referee.game.moves().len() + 1;
        let (action, eval) = loop {
            match running.request().await {
                Ok(Some((Request::Move { ply: Some(ply), .. }, _)))
                    if usize::from(ply) != next_ply =>
                {
                    let why = format!("the next move is ply {next_ply}");
                    running.refusal = Some(format!("its move for ply {ply} was refused: {why}"));
                    running.answer(Refusal::new(ErrorCode::StaleMove, why)).await;
                }
                Ok(Some((Request::Move { cell, .. }, eval))) => {
                    break (Some(Action::Place(cell)), eval);
                }
                Ok(Some((Request::Choose { choice }, eval))) => {
                    break (Some(Action::Choose(choice)), eval);
                }
                Ok(Some((Request::Resign, eval))) => break (None, eval),
                Ok(_) => {}
                Err(silence) => {
                    let what = turn.state.referee.swap2.map_or("no move", |_| "no answer in swap2");
                    let late = format!("it made {what} in {} ms", allowance.as_millis());
                    return Err(running.forfeit(silence, late).await);
                }
            }
            if let Some(story) = running.refusal.take_if(|_| !self.may_try_again) {
                return Err(Fault::illegal(story));
            }
        };
        Ok(Reply { action, time: awake::now() - started - running.excused, eval })
    }

    pub(super) async fn finish(&mut self, turn: &Turn<'_>, ending: &Ending) {
        // A script that was never told of this game is still waiting for one.
        let Some(running) =
            self.running.as_mut().filter(|running| running.listener.known.is_some())
        else {
            return;
        };
        let ended = Ended::new(GameId(turn.state.number), ending.result, ending.reason);
        let news = running.listener.news(turn, false)
            + &running.listener.line(Event::from(ended.line(ending.line.clone())));
        running.begin_wait(self.patience.startup);
        running.process.send(&news).await;
        (running.has_sought, running.listener.known) = (false, None);
    }

    pub(super) fn pause(&mut self) {
        if let Some(running) = &mut self.running {
            running.process.pause();
        }
    }

    pub(super) fn discard(&mut self) {
        self.running = None;
    }

    pub(super) async fn close(self) {
        if let Some(running) = self.running {
            running.process.close(None).await;
        }
    }
}

impl Running {
    async fn start(
        process: Process,
        joins_lines: Arc<AtomicBool>,
        allowance: Duration,
    ) -> Result<Self, Fault> {
        let mut running = Self {
            process,
            has_sought: false,
            listener: Listener::default(),
            answers: 0,
            stray: String::new(),
            refusal: None,
            joins_lines,
            joined: None,
            excused: Duration::ZERO,
        };
        if let Err(silence) = running.await_seek(allowance).await {
            let late = format!("it sent no seek in {} ms{FLUSH}", allowance.as_millis());
            let mut fault = running.forfeit(silence, late).await;
            if let Fault::Forfeit(forfeit) = &mut fault
                && running.process.has_ended_cleanly().await
            {
                forfeit.story += ", before it asked for a game. With the Python package, \
                                  the file must end in inarow.run(choose)";
            }
            return Err(fault);
        }
        Ok(running)
    }

    /// Sets the deadline, forgets what was said before, and returns the time.
    fn begin_wait(&mut self, allowance: Duration) -> Duration {
        (self.answers, self.refusal, self.joined, self.excused) = (0, None, None, Duration::ZERO);
        self.stray.clear();
        self.process.allow(allowance)
    }

    /// All that the script says before its `seek` is thrown away, a late move included.
    async fn await_seek(&mut self, allowance: Duration) -> Result<(), Silence> {
        self.begin_wait(allowance);
        while !self.has_sought {
            let request = self.request().await?;
            self.has_sought = matches!(request, Some((Request::Seek | Request::Rematch, _)));
        }
        Ok(())
    }

    /// The next line, less any print before its request. But `sending {…}` may be all print, with
    /// the request still to come. So a script is believed to join the two only once it has let its
    /// time run out after such a line.
    async fn line(&mut self) -> Result<String, Silence> {
        let line = match (self.process.line().await, self.joined.take()) {
            (Err(Silence::Late), Some((request, at))) => {
                self.joins_lines.store(true, Relaxed);
                self.excused = awake::now() - at;
                self.process.allow(self.excused);
                return Ok(request);
            }
            (line, _) => line?,
        };
        let request = requests::at_end(&line);
        match request.map(String::from) {
            Some(request) if self.joins_lines.load(Relaxed) => return Ok(request),
            request => self.joined = request.map(|request| (request, awake::now())),
        }
        Ok(line)
    }

    /// The request on the next line, unless it has none or is answered here.
    async fn request(&mut self) -> Result<Option<(Request, Eval)>, Silence> {
        let line = self.line().await?;
        let Envelope { id, message } = requests::parse(&line);
        self.listener.id = id;
        match message {
            Line::Request(Request::Hello { version, name, legal }, _) => {
                self.listener.wants_legal = legal == Some(true);
                if let Some(refusal) = Refusal::of_version(version) {
                    self.refusal = Some(format!("its hello was refused: {}", refusal.message));
                    self.answer(refusal).await;
                    // As at a server, nothing that it says after that is heard.
                    return Err(Silence::Late);
                }
                self.answer(Welcome::new(version, name, Token("none".into())).ids(true)).await;
            }
            Line::Request(Request::Ping, _) => self.answer(Event::Pong).await,
            Line::Request(Request::Other, _) | Line::Print => self.stray = line,
            Line::Request(request, eval) => return Ok(Some((request, eval))),
            Line::Unreadable(kind, cause) => {
                let cause: String = printable(&cause).chars().take(200).collect();
                let story = with_last_words(format!("its {kind} was refused: {cause}"), &line);
                self.refusal = Some(story);
                self.answer(Refusal::new(ErrorCode::BadMessage, cause)).await;
            }
            Line::NotJson => self.stray = format!("{line} (which is not JSON)"),
        }
        Ok(None)
    }

    async fn answer(&mut self, event: impl Into<Event>) {
        if self.answers < MAX_ANSWERS {
            self.answers += 1;
            self.process.send(&self.listener.line(event.into())).await;
        }
    }

    async fn forfeit(&mut self, silence: Silence, late: String) -> Fault {
        let fault = self.process.forfeit(silence, with_last_words(late, &self.stray)).await;
        match (fault, self.refusal.take()) {
            (Fault::Forfeit(forfeit), Some(story)) if forfeit.reason == Reason::Time => {
                Fault::illegal(story)
            }
            (Fault::Forfeit(mut forfeit), Some(story)) => {
                forfeit.story = format!("{story}. Then {}", forfeit.story);
                Fault::Forfeit(forfeit)
            }
            (fault, _) => fault,
        }
    }
}

/// Reads one line of a script's as a match does, for a fuzzer.
#[doc(hidden)]
pub fn read_script_line(line: &str) {
    requests::parse(requests::at_end(line).unwrap_or(line));
}
