//! A manager's half of the Gomocup protocol.

mod answers;
mod requests;

use std::collections::VecDeque;
use std::time::Duration;

use inarow_protocol::{Action, Cell, Reason};
use inarow_records::Eval;

use self::answers::Answer;
use super::last_words::with_last_words;
use super::log::Log;
use super::process::{Process, Silence};
use super::{Fault, Patience, Reply, Spec, Terms, Turn};
use crate::awake;
use crate::gomocup::{keyword, message};

/// How often `ABOUT` is repeated to an engine that may not be listening yet.
const KNOCK_EVERY: Duration = Duration::from_millis(2);
/// How long a move is still waited for after `ERROR`, which some engines use for warnings.
const AFTER_ERROR: Duration = Duration::from_millis(500);
/// The most complaints of start-up that are remembered.
const MAX_COMPLAINTS: usize = 16;
const END: &str = "END\r\n";

pub(super) struct Pbrain {
    spec: Spec,
    patience: Patience,
    log: Log,
    running: Option<Running>,
    /// False once the engine has shown that it does not know `RESTART`.
    can_restart: bool,
}

struct Running {
    process: Process,
    terms: Terms,
    /// Whether it has been asked anything in this game.
    is_under_way: bool,
    /// The moves that it knows of in this game, its own last.
    known: Vec<Cell>,
    /// What its last answer has yet to do, since one line of swap2 does several things.
    pending: VecDeque<Action>,
    /// What it said against its settings before it agreed to start, and may say again.
    complaints: Vec<String>,
    /// Rapfi drops a command that comes right after its move, until its search has wound down.
    is_deaf_after_moving: bool,
}

impl Pbrain {
    pub(super) fn new(spec: Spec, patience: Patience, log: Log) -> Self {
        Self { spec, patience, log, running: None, can_restart: true }
    }

    /// Clears the engine's board. One that cannot do that is started afresh, and forfeits nothing.
    pub(super) async fn prepare(&mut self, terms: Terms) -> Result<(), Fault> {
        if let Some(mut running) = self.running.take() {
            if self.can_restart && running.terms.rules == terms.rules {
                match running.restart(self.patience.startup).await {
                    Ok(true) => {
                        self.running = Some(Running { terms, ..running });
                        return Ok(());
                    }
                    Ok(false) | Err(Silence::Late) => self.can_restart = false,
                    Err(Silence::Closed) => {}
                }
            }
            running.process.close(Some(END)).await;
        }
        self.running = Some(self.start(terms).await?);
        Ok(())
    }

    async fn start(&self, terms: Terms) -> Result<Running, Fault> {
        let mut process = Process::start(&self.spec, &self.log)?;
        let start = requests::start(terms.rules);
        // The settings come before START, so that tables are allocated on start-up's time.
        let settings = requests::options(&self.spec) + &requests::terms(&self.spec, terms);
        process.allow(self.patience.startup);
        // Nothing waits for the answer to ABOUT, which some engines never give.
        process.send(&format!("ABOUT\r\n{settings}{start}\r\n")).await;
        let (mut is_deaf_after_moving, mut complaints) = (false, Vec::new());
        let refused = |line: &str| {
            let why = format!("{} cannot play {}: it refused {start}", self.spec.name, terms.rules);
            Fault::unfit(&self.spec, with_last_words(why, line))
        };
        // A complaint may be about ABOUT or an INFO line. Unless it names the board, it counts
        // only if no OK follows.
        let silence = loop {
            let line = match process.line().await {
                Ok(line) => line,
                Err(silence) => break silence,
            };
            match keyword(&line).0.as_str() {
                "OK" => {
                    return Ok(Running {
                        process,
                        terms,
                        is_under_way: false,
                        known: Vec::new(),
                        pending: VecDeque::new(),
                        complaints,
                        is_deaf_after_moving,
                    });
                }
                "ERROR" if names_the_board(&line) => return Err(refused(&line)),
                "UNKNOWN" if !start.starts_with("RECT") => {}
                "ERROR" | "UNKNOWN" => {
                    complaints.truncate(MAX_COMPLAINTS - 1);
                    complaints.push(line);
                }
                _ => {
                    is_deaf_after_moving |= is_about(&line) && line.to_lowercase().contains("rapfi")
                }
            }
        };
        if let Some(line) = complaints.last() {
            return Err(refused(line));
        }
        let late = format!("it did not answer {start} in {} ms", self.patience.startup.as_millis());
        Err(process.forfeit(silence, late).await)
    }

    pub(super) async fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Fault> {
        let running = self.running.as_mut().ok_or_else(Fault::not_running)?;
        if let action @ Some(_) = running.pending.pop_front() {
            return Ok(Reply { action, time: Duration::ZERO, eval: Eval::default() });
        }
        // The protocol asks for this, and PentaZen adds the stones of a BOARD to those it has.
        if self.spec.always_board && running.is_under_way {
            let terms = running.terms;
            self.prepare(terms).await?;
        }
        let running = self.running.as_mut().ok_or_else(Fault::not_running)?;
        let mut request = String::with_capacity(64);
        if !running.is_under_way {
            request += &requests::terms(&self.spec, running.terms);
        }
        // After swap2 the protocol goes on with BOARD.
        let needs_board =
            self.spec.always_board || running.is_under_way && running.known.is_empty();
        requests::write_turn(&mut request, turn, (!needs_board).then_some(&running.known));
        running.wait_until_it_listens(self.patience.startup).await;
        running.is_under_way = true;
        let started = running.process.allow(turn.allowance(self.patience));
        running.process.send(&request).await;
        let (actions, eval) = running.read_answer(turn, &self.spec, self.patience).await?;
        let time = awake::now() - started;
        running.pending.extend(actions);
        let action = running.pending.pop_front();
        if let (Some(Action::Place(cell)), None) = (action, turn.state.referee.swap2) {
            running.known.clear();
            running.known.extend(turn.state.referee.game.moves().iter().chain([&cell]));
        }
        Ok(Reply { action, time, eval })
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
            running.process.close(Some(END)).await;
        }
    }
}

impl Running {
    /// Whether the engine agreed. All that it said before its answer is thrown away.
    async fn restart(&mut self, allowance: Duration) -> Result<bool, Silence> {
        self.wait_until_it_listens(allowance).await;
        self.is_under_way = false;
        self.known.clear();
        self.pending.clear();
        self.process.allow(allowance);
        self.process.send("RESTART\r\n").await;
        loop {
            match keyword(&self.process.line().await?).0.as_str() {
                "OK" => return Ok(true),
                "ERROR" | "UNKNOWN" => return Ok(false),
                _ => {}
            }
        }
    }

    /// Repeats `ABOUT` until it is answered. Unlike a pause, that holds on a busy machine too.
    async fn wait_until_it_listens(&mut self, allowance: Duration) {
        if !self.is_deaf_after_moving || !self.is_under_way {
            return;
        }
        let started = awake::now();
        while awake::now() - started < allowance {
            self.process.allow(KNOCK_EVERY);
            self.process.send("ABOUT\r\n").await;
            loop {
                match self.process.line().await {
                    Ok(line) if !is_about(&line) => {}
                    Ok(_) | Err(Silence::Closed) => return,
                    Err(Silence::Late) => break,
                }
            }
        }
    }

    async fn read_answer(
        &mut self,
        turn: &Turn<'_>,
        spec: &Spec,
        patience: Patience,
    ) -> Result<(Vec<Action>, Eval), Fault> {
        let step = requests::swap2_question(turn);
        let knows_no_swap2 = |line: &str| {
            let why = format!("{} cannot play swap2: it did not follow SWAP2BOARD", spec.name);
            Fault::unfit(spec, with_last_words(why, line))
        };
        // Engines print banners and complain of INFO keys, and then move all the same.
        let (mut stray, mut refusal, mut eval) = (String::new(), None::<String>, Eval::default());
        let silence = loop {
            let line = match self.process.line().await {
                Ok(line) => line,
                Err(silence) => break silence,
            };
            if let Some(answer) = Answer::parse(&line, step.is_some()) {
                let misfit = || knows_no_swap2(refusal.as_ref().unwrap_or(&line));
                return Ok((answer.actions(step).ok_or_else(misfit)??, eval));
            }
            let (word, rest) = keyword(&line);
            match word.as_str() {
                "SUGGEST" => self.process.send(&format!("PLAY {rest}\r\n")).await,
                "MESSAGE" => message::read(rest, &mut eval),
                "DEBUG" => {}
                _ if is_about(&line) || self.complaints.contains(&line) => {}
                "UNKNOWN" if step.is_none() => stray = line,
                "ERROR" | "UNKNOWN" => {
                    self.process.allow_at_most(AFTER_ERROR);
                    refusal.get_or_insert(line);
                }
                _ => stray = line,
            }
        };
        let asked = if step.is_some() { "gave no answer to SWAP2BOARD" } else { "made no move" };
        let late = format!("it {asked} in {} ms", turn.allowance(patience).as_millis());
        let fault = self.process.forfeit(silence, with_last_words(late, &stray)).await;
        Err(match (fault, refusal) {
            (_, Some(line)) if step.is_some() => knows_no_swap2(&line),
            (Fault::Forfeit(forfeit), Some(line)) if forfeit.reason == Reason::Time => {
                Fault::illegal(with_last_words("it would not move".into(), &line))
            }
            (fault, _) => fault,
        })
    }
}

/// Reads one line of an engine's in every way that a match does, for a fuzzer.
#[doc(hidden)]
pub fn read_engine_line(line: &str) {
    use inarow_protocol::Swap2Step::{Choose, ChooseAgain, Open};
    message::read(keyword(line).1, &mut Eval::default());
    for step in [None, Some(Open), Some(Choose), Some(ChooseAgain)] {
        Answer::parse(line, step.is_some()).map(|answer| answer.actions(step));
    }
}

fn names_the_board(complaint: &str) -> bool {
    let complaint = complaint.to_lowercase();
    [" board", " rect", "unsupported size"].iter().any(|words| complaint.contains(words))
}

fn is_about(line: &str) -> bool {
    line.starts_with("name=")
}
