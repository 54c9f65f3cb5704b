//! One game at the server, which rules on every move. The runner holds both players' links.

use std::time::Duration;

use anyhow::{anyhow, bail};
use inarow_protocol::{
    BySide, Cell, Ending, ErrorCode, Event, Opponent, Request, Rules, Seek, Side,
};

use crate::link::Link;

/// How long to hold back when a server finds the match too fast.
const PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Referee<'a> {
    links: BySide<&'a mut Link>,
}

/// What the server made of a move.
pub(super) enum Ruling {
    Played,
    Decided(Ending),
    Illegal(String),
}

impl<'a> Referee<'a> {
    /// Seats both links at a new game.
    pub(super) async fn start(
        links: BySide<&'a mut Link>,
        room: &str,
        rules: Rules,
        opening: &[Cell],
    ) -> anyhow::Result<Self> {
        let mut referee = Self { links };
        let seek = |side| {
            Request::Seek(Seek {
                rules: Some(rules),
                opponent: Some(Opponent::Human),
                side: Some(side),
                room: Some(room.into()),
                opening: Some(opening.to_vec()),
                ..Seek::default()
            })
        };
        let answers = [
            referee.ask(Side::X, seek(Side::X)).await?,
            referee.ask(Side::O, seek(Side::O)).await?,
        ];
        match answers {
            [Event::Waiting { .. }, Event::Started(_)] => referee.next(Side::X).await?,
            [Event::Waiting { .. }, other] | [other, _] => return Err(referee.unexpected(other)),
        };
        Ok(referee)
    }

    pub(super) async fn play(&mut self, side: Side, cell: Cell) -> anyhow::Result<Ruling> {
        match self.ask(side, Request::Move { cell, ply: None }).await? {
            Event::Moved { turn, .. } => {
                self.next(!side).await?;
                Ok(match turn {
                    Some(_) => Ruling::Played,
                    None => {
                        let ended = self.next(side).await?;
                        Ruling::Decided(self.conclude(side, ended).await?)
                    }
                })
            }
            Event::Error { code: ErrorCode::Occupied, .. } => Ok(illegal(cell, "taken")),
            Event::Error { code: ErrorCode::OffBoard, .. } => Ok(illegal(cell, "off the board")),
            other => Err(self.unexpected(other)),
        }
    }

    pub(super) async fn resign(&mut self, side: Side) -> anyhow::Result<Ending> {
        let ended = self.ask(side, Request::Resign).await?;
        self.conclude(side, ended).await
    }

    pub(super) async fn call_draw(&mut self) -> anyhow::Result<Ending> {
        // An offer is not acknowledged: its arrival at the other side shows that it was made.
        loop {
            self.links.x.send(Request::Draw).await?;
            tokio::select! {
                event = self.links.o.recv() => if matches!(event?, Event::Offered { .. }) { break },
                event = self.links.x.recv() => match event? {
                    Event::Error { code: ErrorCode::TooFast, .. } => tokio::time::sleep(PAUSE).await,
                    other => return Err(self.unexpected(other)),
                },
            }
        }
        let ended = self.ask(Side::O, Request::Draw).await?;
        self.conclude(Side::O, ended).await
    }

    /// Takes `ended` from one side, and waits for the other side's.
    async fn conclude(&mut self, side: Side, event: Event) -> anyhow::Result<Ending> {
        let Event::Ended { result, reason, line, .. } = event else {
            return Err(self.unexpected(event));
        };
        self.next(!side).await?;
        Ok(Ending { result, reason, line })
    }

    /// Sends a request until the server has time for it, and returns the answer.
    async fn ask(&mut self, side: Side, request: Request) -> anyhow::Result<Event> {
        loop {
            self.links[side].send(request.clone()).await?;
            match self.next(side).await? {
                Event::Error { code: ErrorCode::TooFast, .. } => tokio::time::sleep(PAUSE).await,
                answer => return Ok(answer),
            }
        }
    }

    async fn next(&mut self, side: Side) -> anyhow::Result<Event> {
        loop {
            match self.links[side].recv().await? {
                Event::Chat { .. } | Event::Declined { .. } => {}
                Event::Away { .. } => bail!("lost a connection to {}", self.links[side].place()),
                event => return Ok(event),
            }
        }
    }

    fn unexpected(&self, event: Event) -> anyhow::Error {
        match event {
            Event::Error { message, .. } => {
                anyhow!("{} ended the match: {message}", self.links.x.place())
            }
            other => anyhow!("{} ended the match with {other:?}", self.links.x.place()),
        }
    }
}

fn illegal(cell: Cell, what: &str) -> Ruling {
    Ruling::Illegal(format!("it played {cell} ({},{}), which is {what}", cell.column(), cell.row()))
}
