//! Follows a server's events on a program's behalf, and asks it for its moves.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::bail;
use inarow_protocol::{
    BySide, Clock, Ending, ErrorCode, Event, Game, Offer, Record, Request, Started, Token,
};
use tokio::time::sleep;

use super::Flags;
use crate::arena::hash::mix;
use crate::arena::player::{Briefing, Fault, Player, TimeControl, Turn};
use crate::failure::warn;
use crate::link::{Link, LinkError};
use crate::records::Appender;

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
/// How long a lost server is tried again: as long as one holds a seat by default.
const RECONNECT_FOR: Duration = Duration::from_secs(60);
const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub(super) struct Sitter<'a> {
    flags: &'a Flags,
    player: &'a mut Player,
    link: Link,
    token: Token,
    file: Option<Appender>,
    seed: u64,
    finished: u64,
    table: Option<Table>,
    /// To send again if the server found it too fast.
    last_request: Request,
}

/// The game in progress.
struct Table {
    briefing: Briefing,
    game: Game,
    left_ms: Option<BySide<u64>>,
}

impl Table {
    fn turn(&self) -> Turn<'_> {
        let left_ms = self.left_ms.map(|left| left.map(|ms| ms.min(u32::MAX.into()) as i64));
        Turn { briefing: &self.briefing, game: &self.game, left_ms }
    }
}

impl<'a> Sitter<'a> {
    pub(super) async fn sit_down(flags: &'a Flags, player: &'a mut Player) -> anyhow::Result<Self> {
        let file = flags.out.as_deref().map(Appender::open).transpose()?;
        let (link, token) = connect(flags, None).await?;
        let seed = flags.seed.unwrap_or_else(|| fastrand::u64(..));
        let last_request = Request::Ping;
        Ok(Self { flags, player, link, token, file, seed, finished: 0, table: None, last_request })
    }

    pub(super) async fn play(&mut self) -> anyhow::Result<()> {
        // An engine starts before the seek, so that no clock is running yet.
        if let Some(rules) = self.flags.rules {
            let time = self.time(self.flags.clock);
            match self.player.prepare(rules, time).await {
                Ok(()) => {}
                Err(Fault::Fatal(error)) => return Err(error),
                Err(Fault::Forfeit(_, why)) => {
                    bail!("{} does not start: {why}", self.flags.player.name)
                }
            }
        }
        self.send(Request::Seek(self.flags.seek())).await;
        while self.flags.games != Some(self.finished) {
            match self.link.recv().await {
                Ok(event) => self.handle(event).await?,
                Err(lost) => self.reconnect(lost).await?,
            }
        }
        Ok(())
    }

    /// Resigns a game in progress, so that the opponent does not wait out the grace period.
    pub(super) async fn leave(mut self) {
        if self.table.is_some() {
            self.send(Request::Resign).await;
        }
    }

    async fn handle(&mut self, event: Event) -> anyhow::Result<()> {
        match (event, &mut self.table) {
            (Event::Started(started), _) => self.start(started).await?,
            (Event::Moved { cell, left_ms, .. }, Some(table)) => {
                table.game.play(cell)?;
                table.left_ms = left_ms;
                self.move_if_due().await?;
            }
            (Event::Ended { result, reason, line, .. }, Some(_)) => {
                self.finish(Ending { result, reason, line }).await?;
            }
            (Event::Offered { what: Offer::Draw | Offer::Undo, .. }, Some(_)) => {
                let text = "I am a program, and play on: no draws and no takebacks.".into();
                let _ = self.link.send(Request::Chat { text }).await;
            }
            (Event::Waiting { .. }, _) if self.finished == 0 => {
                let _ = writeln!(io::stderr(), "waiting for an opponent at {}", self.link.place());
            }
            (Event::Error { code, message }, _) => match code {
                ErrorCode::TooFast | ErrorCode::Storage => {
                    sleep(RETRY_PAUSE).await;
                    self.send(self.last_request.clone()).await;
                }
                ErrorCode::Occupied | ErrorCode::OffBoard => self.give_up(&message).await,
                // The game moved on while the player thought, or the link is about to close.
                ErrorCode::StaleMove | ErrorCode::NotPlaying | ErrorCode::NotYourTurn => {}
                ErrorCode::AlreadyPlaying | ErrorCode::Stopping => {}
                _ => bail!("{} refused: {message}", self.link.place()),
            },
            _ => {}
        }
        Ok(())
    }

    fn time(&self, clock: Option<Clock>) -> TimeControl {
        self.flags
            .player
            .time(TimeControl { move_time: self.flags.movetime, clock }, DEFAULT_MOVE_TIME)
    }

    async fn start(&mut self, started: Started) -> anyhow::Result<()> {
        let Started { game, rules, x, o, you: Some(side), moves, clock, left_ms, .. } = started
        else {
            return Ok(());
        };
        // After a lost connection the game is announced again, and a script must not wait to seek.
        if self.table.is_some() {
            self.player.discard();
        }
        let (seed, time) = (mix(self.seed, self.finished), self.time(clock));
        let briefing = Briefing { number: game.0, names: BySide { x, o }, side, seed, time };
        self.table = Some(Table { briefing, game: Game::from_moves(rules, &moves)?, left_ms });
        match self.player.prepare(rules, time).await {
            Ok(()) => self.move_if_due().await,
            Err(fault) => self.fail(fault).await,
        }
    }

    async fn move_if_due(&mut self) -> anyhow::Result<()> {
        let is_due = |table: &&Table| table.game.turn() == Some(table.briefing.side);
        let Some(table) = self.table.as_ref().filter(is_due) else { return Ok(()) };
        let ply = Some(table.game.moves().len() as u16 + 1);
        match self.player.reply(&table.turn()).await {
            Ok(reply) => {
                self.send(reply.cell.map_or(Request::Resign, |cell| Request::Move { cell, ply }))
                    .await
            }
            Err(fault) => self.fail(fault).await?,
        }
        Ok(())
    }

    async fn fail(&mut self, fault: Fault) -> anyhow::Result<()> {
        match fault {
            Fault::Fatal(error) => return Err(error),
            Fault::Forfeit(_, why) => self.give_up(&why).await,
        }
        Ok(())
    }

    async fn give_up(&mut self, why: &str) {
        warn(format!("{} resigns, and is started again: {why}", self.flags.player.name));
        self.player.discard();
        self.send(Request::Resign).await;
    }

    async fn finish(&mut self, ending: Ending) -> anyhow::Result<()> {
        let Some(table) = self.table.take() else { return Ok(()) };
        self.player.finish(&table.turn(), &ending).await;
        let Briefing { number, names: BySide { x, o }, side, .. } = table.briefing;
        let (rules, moves) = (table.game.rules(), table.game.moves().to_vec());
        let Ending { result, reason, .. } = ending;
        let record = Record { game: number, rules, x, o, moves, result, reason };
        self.file.as_mut().map(|file| file.append(&record)).transpose()?;
        let line = if self.flags.json {
            serde_json::to_string(&record)?
        } else {
            let how =
                result.winner().map_or("drew", |won| if won == side { "won" } else { "lost" });
            let opponent = BySide { x: &record.x, o: &record.o }[!side];
            format!(
                "game {number}: {how} as {side} against {opponent} ({reason}, {} moves)",
                record.moves.len()
            )
        };
        writeln!(io::stdout(), "{line}")?;
        self.finished += 1;
        if self.flags.games != Some(self.finished) {
            self.send(Request::Seek(self.flags.seek())).await;
        }
        Ok(())
    }

    /// A link that fails here fails at the next `recv` too, which is where it is mended.
    async fn send(&mut self, request: Request) {
        self.last_request = request.clone();
        let _ = self.link.send(request).await;
    }

    async fn reconnect(&mut self, mut lost: LinkError) -> anyhow::Result<()> {
        warn(format!("{lost}. Trying again for {} seconds", RECONNECT_FOR.as_secs()));
        let since = Instant::now();
        while lost.may_pass() && since.elapsed() < RECONNECT_FOR {
            sleep(RETRY_PAUSE).await;
            match connect(self.flags, Some(self.token.clone())).await {
                Ok(connection) => {
                    (self.link, self.token) = connection;
                    // If the seat was held, `started` comes first and this is refused.
                    self.send(Request::Seek(self.flags.seek())).await;
                    return Ok(());
                }
                Err(error) => lost = error,
            }
        }
        Err(lost.into())
    }
}

async fn connect(flags: &Flags, token: Option<Token>) -> Result<(Link, Token), LinkError> {
    let mut link = Link::connect(&flags.server).await?;
    let welcome = link.hello(flags.name.as_ref().unwrap_or(&flags.player.name), token).await?;
    Ok((link, welcome.token))
}
