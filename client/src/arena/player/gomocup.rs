//! A manager's half of the Gomocup protocol.

use std::fmt::Write;
use std::time::{Duration, Instant};

use inarow_protocol::{Cell, Reason, Rules, Side};

use super::last_words::with_last_words;
use super::log::Log;
use super::process::{Process, Silence};
use super::{Fault, Patience, Reply, Spec, TimeControl, Turn};
use crate::arena::lines::{self, keyword, numbers};
use crate::failure::bad_input;

/// How often `ABOUT` is repeated to an engine that may not be listening yet.
const KNOCK_EVERY: Duration = Duration::from_millis(2);
const END: &str = "END\r\n";
/// The `time_left` that means no limit.
const ENDLESS: i64 = i32::MAX as i64;

pub(super) struct Gomocup {
    spec: Spec,
    patience: Patience,
    log: Log,
    running: Option<Running>,
    /// False once the engine has shown that it does not know `RESTART`.
    can_restart: bool,
}

struct Running {
    process: Process,
    rules: Rules,
    /// The moves that the engine knows of in this game, its own last; none before its first.
    known: Vec<Cell>,
    /// Rapfi drops a command that comes right after its move, until its search has wound down.
    is_deaf_after_moving: bool,
}

impl Gomocup {
    pub(super) fn new(spec: Spec, patience: Patience, log: Log) -> Self {
        Self { spec, patience, log, running: None, can_restart: true }
    }

    /// Clears the engine's board. One that cannot do that is started afresh, and forfeits nothing.
    pub(super) async fn prepare(&mut self, rules: Rules, time: TimeControl) -> Result<(), Fault> {
        if let Some(mut running) = self.running.take() {
            if self.can_restart && running.rules == rules {
                match running.restart(self.patience.startup).await {
                    Ok(true) => {
                        self.running = Some(running);
                        return Ok(());
                    }
                    Ok(false) | Err(Silence::Late) => self.can_restart = false,
                    Err(Silence::Closed) => {}
                }
            }
            running.process.close(Some(END)).await;
        }
        self.running = Some(self.start(rules, time).await?);
        Ok(())
    }

    async fn start(&self, rules: Rules, time: TimeControl) -> Result<Running, Fault> {
        let mut process = Process::start(&self.spec, &self.log)?;
        // The settings come before START, so that tables are allocated on start-up's time.
        let start = match (rules.width(), rules.height()) {
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        };
        let (options, limits) = (self.options(), self.limits(time));
        process.allow(self.patience.startup);
        // Nothing waits for the answer to ABOUT, which some engines never give.
        process.send(&format!("ABOUT\r\n{options}{limits}{start}\r\n")).await;
        let (mut is_deaf_after_moving, mut refusal) = (false, None);
        let refused = |line: &str| {
            let why = format!("{} cannot play {rules}: it refused {start}", self.spec.name);
            Fault::Fatal(bad_input(with_last_words(why, line)))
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
                    return Ok(Running { process, rules, known: Vec::new(), is_deaf_after_moving });
                }
                "ERROR" if names_the_board(&line) => return Err(refused(&line)),
                "ERROR" => refusal = Some(line),
                "UNKNOWN" if start.starts_with("RECT") => refusal = Some(line),
                _ => {
                    is_deaf_after_moving |= is_about(&line) && line.to_lowercase().contains("rapfi")
                }
            }
        };
        if let Some(line) = refusal {
            return Err(refused(&line));
        }
        let late = format!("it did not answer {start} in {} ms", self.patience.startup.as_millis());
        Err(process.forfeit(silence, late).await)
    }

    /// The settings that an engine may take time over, which it is told once.
    fn options(&self) -> String {
        let Spec { memory_mb, threads, info, .. } = &self.spec;
        let mut text = self.settings([
            ("max_memory", Some(u128::from(memory_mb << 20))),
            ("thread_num", Some(*threads as u128)),
        ]);
        for (key, value) in info {
            let _ = write!(text, "INFO {key} {value}\r\n");
        }
        text
    }

    /// The settings of a game.
    fn limits(&self, time: TimeControl) -> String {
        let game_time = time.clock.map(|clock| clock.initial());
        let move_time = time.move_time.or(game_time).unwrap_or(TimeControl::UNTIMED);
        let increment = time.clock.map(|clock| clock.increment().as_millis()).filter(|&ms| ms > 0);
        self.settings([
            ("rule", Some(0)),
            ("timeout_turn", Some(move_time.as_millis())),
            ("timeout_match", Some(game_time.unwrap_or_default().as_millis())),
            ("time_increment", increment),
            ("max_node", self.spec.nodes.map(u128::from)),
        ])
    }

    /// `INFO` lines for the keys that have a value, and that the user has not set.
    fn settings<const N: usize>(&self, settings: [(&str, Option<u128>); N]) -> String {
        let is_ours =
            |key: &str| self.spec.info.iter().all(|(set, _)| !set.eq_ignore_ascii_case(key));
        let ours = settings.into_iter().filter(|(key, _)| is_ours(key));
        ours.filter_map(|(key, value)| Some(format!("INFO {key} {}\r\n", value?))).collect()
    }

    pub(super) async fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Fault> {
        // The protocol asks for this, and PentaZen adds the stones of a BOARD to those it has.
        let is_under_way = self.running.as_ref().is_some_and(|running| !running.known.is_empty());
        if self.spec.always_board && is_under_way {
            self.prepare(turn.game.rules(), turn.briefing.time).await?;
        }
        let mut running = self.running.take().ok_or_else(super::not_running)?;
        let mut request = String::new();
        if running.known.is_empty() {
            request = self.limits(turn.briefing.time);
        }
        let _ = write!(request, "INFO time_left {}\r\n", turn.own_left_ms().unwrap_or(ENDLESS));
        write_position(&mut request, turn, &running.known, self.spec.always_board);
        running.wait_until_it_listens(self.patience.startup).await;
        let allowance = turn.allowance(self.patience);
        let started = Instant::now();
        running.process.allow(allowance);
        running.process.send(&request).await;
        let cell = running.read_move(allowance).await?;
        let time = started.elapsed();
        running.known.clear();
        running.known.extend(turn.game.moves().iter().chain([&cell]));
        self.running = Some(running);
        Ok(Reply { cell: Some(cell), time })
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
        self.known.clear();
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
        if !self.is_deaf_after_moving || self.known.is_empty() {
            return;
        }
        let started = Instant::now();
        while started.elapsed() < allowance {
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

    async fn read_move(&mut self, allowance: Duration) -> Result<Cell, Fault> {
        // Engines print banners and complain of INFO keys, and then move all the same.
        let mut stray = String::new();
        let silence = loop {
            let line = match self.process.line().await {
                Ok(line) => line,
                Err(silence) => break silence,
            };
            if let Some(place @ [column, row]) = numbers(&line) {
                let why = || format!("it played {column},{row}, which is off the board");
                return lines::cell(place).ok_or_else(|| Fault::Forfeit(Reason::Illegal, why()));
            }
            let (word, rest) = keyword(&line);
            match word.as_str() {
                "SUGGEST" => self.process.send(&format!("PLAY {rest}\r\n")).await,
                "MESSAGE" | "DEBUG" => {}
                _ if is_about(&line) => {}
                _ => stray = line,
            }
        };
        let late = format!("it made no move in {} ms", allowance.as_millis());
        Err(match self.process.forfeit(silence, with_last_words(late, &stray)).await {
            Fault::Forfeit(Reason::Time, _) if keyword(&stray).0 == "ERROR" => {
                Fault::Forfeit(Reason::Illegal, with_last_words("it would not move".into(), &stray))
            }
            fault => fault,
        })
    }
}

fn names_the_board(complaint: &str) -> bool {
    let complaint = complaint.to_lowercase();
    [" board", " rect", "unsupported size"].iter().any(|words| complaint.contains(words))
}

fn is_about(line: &str) -> bool {
    line.starts_with("name=")
}

/// The shortest request that brings the engine up to date.
fn write_position(request: &mut String, turn: &Turn<'_>, known: &[Cell], always_board: bool) {
    let moves = turn.game.moves();
    let _ = match moves.strip_prefix(known) {
        Some([]) if moves.is_empty() => write!(request, "BEGIN\r\n"),
        Some([last]) if !always_board => {
            write!(request, "TURN {},{}\r\n", last.column(), last.row())
        }
        _ => {
            request.push_str("BOARD\r\n");
            // In the order of play, which some engines go by.
            for (ply, cell) in moves.iter().enumerate() {
                let who = if Side::after(ply) == turn.briefing.side { 1 } else { 2 };
                let _ = write!(request, "{},{},{who}\r\n", cell.column(), cell.row());
            }
            write!(request, "DONE\r\n")
        }
    };
}
