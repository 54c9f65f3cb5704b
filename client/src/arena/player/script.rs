//! A script that speaks the wire's JSON lines on its standard input and output.
//!
//! The runner stands in for the server. It holds a game's events back until the script's turn, so
//! that the script starts to think when its clock starts.

use std::time::{Duration, Instant};

use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{
    Cell, Ending, ErrorCode, Event, GameId, Reason, Request, Side, Started, Token, WIRE_VERSION,
};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

use super::last_words::with_last_words;
use super::log::Log;
use super::process::{Process, Silence};
use super::{Briefing, Fault, Patience, Reply, Spec, Turn};

/// The usual reason why a new script seems to say nothing.
const FLUSH: &str = " (does it flush each line?)";

pub(super) struct Script {
    spec: Spec,
    patience: Patience,
    log: Log,
    running: Option<Running>,
}

struct Running {
    process: Process,
    /// Whether it has asked for a game that has not ended yet.
    has_sought: bool,
    /// The moves that it has been told of; none before `started`.
    known: Option<Vec<Cell>>,
    /// Its last line that was no request.
    stray: String,
}

impl Script {
    pub(super) fn new(spec: Spec, patience: Patience, log: Log) -> Self {
        Self { spec, patience, log, running: None }
    }

    /// Waits for a `seek`. A script that plays one game and exits is started again.
    pub(super) async fn prepare(&mut self) -> Result<(), Fault> {
        let startup = self.patience.startup;
        if let Some(mut running) = self.running.take()
            && running.await_seek(startup).await.is_ok()
        {
            self.running = Some(running);
            return Ok(());
        }
        let process = Process::start(&self.spec, &self.log)?;
        let mut running = Running { process, has_sought: false, known: None, stray: String::new() };
        if let Err(silence) = running.await_seek(startup).await {
            let late = format!("it sent no seek in {} ms{FLUSH}", startup.as_millis());
            return Err(running.forfeit(silence, late).await);
        }
        self.running = Some(running);
        Ok(())
    }

    pub(super) async fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Fault> {
        let mut running = self.running.take().ok_or_else(super::not_running)?;
        let allowance = turn.allowance(self.patience);
        let news = running.news(turn, turn.game.moves().len());
        let started = Instant::now();
        running.process.allow(allowance);
        running.process.send(&news).await;
        let next_ply = turn.game.moves().len() + 1;
        let cell = loop {
            match running.request().await {
                Ok(Request::Move { cell, ply })
                    if ply.is_none_or(|ply| usize::from(ply) == next_ply) =>
                {
                    break Some(cell);
                }
                Ok(Request::Move { .. }) => {
                    running
                        .refuse(ErrorCode::StaleMove, format!("the next move is ply {next_ply}"))
                        .await;
                }
                Ok(Request::Resign) => break None,
                Ok(_) => {}
                Err(silence) => {
                    let late = format!("it made no move in {} ms", allowance.as_millis());
                    return Err(running.forfeit(silence, late).await);
                }
            }
        };
        self.running = Some(running);
        Ok(Reply { cell, time: started.elapsed() })
    }

    pub(super) async fn finish(&mut self, turn: &Turn<'_>, ending: &Ending) {
        // A script that was never told of this game is still waiting for one.
        let Some(running) = self.running.as_mut().filter(|running| running.known.is_some()) else {
            return;
        };
        let Ending { result, reason, line } = ending.clone();
        let ended = Event::Ended { game: GameId(turn.briefing.number), result, reason, line };
        let news = running.news(turn, 0) + &encode(ended);
        running.process.allow(self.patience.startup);
        running.process.send(&news).await;
        (running.has_sought, running.known) = (false, None);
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
    /// All that the script says before its `seek` is thrown away, a late move included.
    async fn await_seek(&mut self, allowance: Duration) -> Result<(), Silence> {
        self.process.allow(allowance);
        while !self.has_sought {
            self.has_sought = matches!(self.request().await?, Request::Seek(_) | Request::Rematch);
        }
        self.stray.clear();
        Ok(())
    }

    /// The next request that is not answered here.
    async fn request(&mut self) -> Result<Request, Silence> {
        loop {
            let line = self.process.line().await?;
            let mut bytes = BytesMut::from(format!("{line}\n").as_bytes());
            let answer = match Codec::server(Encoding::Json).decode(&mut bytes) {
                Ok(Some(Ok(Request::Hello { name, .. }))) => {
                    Event::Welcome { version: WIRE_VERSION, name, token: Token("none".into()) }
                }
                Ok(Some(Ok(Request::Ping))) => Event::Pong,
                Ok(Some(Ok(request))) => return Ok(request),
                Ok(Some(Err(bad))) if line.starts_with('{') => {
                    self.stray = line;
                    Event::Error { code: ErrorCode::BadMessage, message: bad.to_string() }
                }
                // To answer a flood of stray prints would fill a pipe that nobody reads.
                _ => {
                    self.stray = line;
                    continue;
                }
            };
            self.process.send(&encode(answer)).await;
        }
    }

    async fn refuse(&mut self, code: ErrorCode, message: String) {
        self.process.send(&encode(Event::Error { code, message })).await;
    }

    async fn forfeit(&mut self, silence: Silence, late: String) -> Fault {
        match self.process.forfeit(silence, with_last_words(late, &self.stray)).await {
            Fault::Forfeit(Reason::Time, _) if self.stray.starts_with('{') => {
                let why = with_last_words("its answer was no move".into(), &self.stray);
                Fault::Forfeit(Reason::Illegal, why)
            }
            fault => fault,
        }
    }

    /// The events that the script has not had yet. Only the one that leaves `to_play` stones on
    /// the board may give it the turn, or it would answer a game that is over.
    fn news(&mut self, turn: &Turn<'_>, to_play: usize) -> String {
        let Briefing { number, side: own, .. } = *turn.briefing;
        let (game, moves) = (GameId(number), turn.game.moves());
        let left_ms = turn.left_ms.map(|left| left.map(|ms| ms.max(0) as u64));
        let known = match self.known.replace(moves.to_vec()) {
            None => return started(turn),
            Some(known)
                if moves.starts_with(&known) && (moves.len() > known.len() || to_play == 0) =>
            {
                known
            }
            Some(_) => {
                let (moves, turn) = (moves.to_vec(), Side::after(moves.len()));
                return encode(Event::Undone { game, moves, turn, left_ms });
            }
        };
        let moved = |(index, &cell): (usize, &Cell)| {
            let (ply, side) = (index + 1, Side::after(index));
            let is_last = ply == moves.len() && turn.game.ending().is_some();
            let turn = Some(!side).filter(|&next| !is_last && (next != own || ply == to_play));
            encode(Event::Moved { game, ply: ply as u16, side, cell, turn, left_ms })
        };
        moves.iter().enumerate().skip(known.len()).map(moved).collect()
    }
}

/// `started`, with two fields that a server's has not: the time for a move, and a seed.
fn started(turn: &Turn<'_>) -> String {
    let Briefing { number, names, side, seed, time } = turn.briefing;
    let line = encode(Event::Started(Started {
        game: GameId(*number),
        rules: turn.game.rules(),
        x: names.x.clone(),
        o: names.o.clone(),
        you: Some(*side),
        moves: turn.game.moves().to_vec(),
        turn: *side,
        clock: time.clock,
        left_ms: turn.left_ms.map(|left| left.map(|ms| ms.max(0) as u64)),
        level: None,
    }));
    let move_ms = time.move_time.map(|time| format!(r#","move_ms":{}"#, time.as_millis()));
    // Half of the seed, since JavaScript would round the whole.
    let (fields, seed) = (line.strip_suffix("}\n").unwrap_or(&line), seed >> 32);
    format!("{fields}{},\"seed\":{seed}}}\n", move_ms.unwrap_or_default())
}

fn encode(event: Event) -> String {
    let mut bytes = BytesMut::new();
    // Every event can be written as JSON.
    let _ = Codec::server(Encoding::Json).encode(event, &mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
