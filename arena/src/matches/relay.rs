//! Plays a game through a server, for `--server`. The runner holds both players' connections.

use std::time::Duration;

use anyhow::{bail, ensure};
use inarow_protocol::client::{Connection, Update};
use inarow_protocol::v2::{ErrorCode, Event, Request, Seek};
use inarow_protocol::{Action, BySide, Ending, Opponent, Reason, Side};

use crate::player::GameState;

/// How long to hold back when a server finds the match too fast.
const PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Relay<'a> {
    connections: BySide<&'a mut Connection>,
}

/// Picks the event that is waited for.
type Awaited = fn(&Event) -> bool;

const ENDED: Awaited = |event| matches!(event, Event::Ended(_));

impl<'a> Relay<'a> {
    /// Seats both connections at a new game, in a room where nobody else's seek pairs with ours.
    pub(super) async fn start(
        connections: BySide<&'a mut Connection>,
        state: &GameState,
    ) -> anyhow::Result<Self> {
        let seek = Seek::new()
            .rules(state.referee.game.rules())
            .opponent(Opponent::Human)
            .room(format!("match-{:016x}", fastrand::u64(..)))
            .opening(state.referee.swap2.is_none().then(|| state.referee.game.moves().to_vec()))
            .start(state.referee.start);
        let mut relay = Self { connections };
        let waiting: Awaited = |event| matches!(event, Event::Waiting(_));
        ask(relay.connections.x, seek.clone().side(Side::X).into(), waiting).await?;
        let started: Awaited = |event| matches!(event, Event::Started(_));
        relay.tell_both(Side::O, seek.side(Side::O).into(), started).await?;
        Ok(relay)
    }

    /// Sends what a player did. `swaps` if that exchanges the sides.
    pub(super) async fn pass_on(
        &mut self,
        side: Side,
        action: Action,
        swaps: bool,
    ) -> anyhow::Result<()> {
        let awaited: Awaited = |event| matches!(event, Event::Moved(_) | Event::Chosen(_));
        self.tell_both(side, action.into(), awaited).await?;
        if swaps {
            std::mem::swap(&mut self.connections.x, &mut self.connections.o);
        }
        Ok(())
    }

    /// Ends the game there too. A server knows nothing of programs, so a forfeit is a resignation.
    pub(super) async fn end(&mut self, ending: &Ending) -> anyhow::Result<()> {
        let BySide { x, o } = &mut self.connections;
        match (ending.reason, ending.result.winner()) {
            (Reason::Line | Reason::Full, _) => {
                hear(x, ENDED).await?;
                hear(o, ENDED).await?;
            }
            (_, Some(winner)) => self.tell_both(!winner, Request::Resign, ENDED).await?,
            (_, None) => {
                // An offer is not acknowledged: its arrival at the other side shows that it was made.
                tokio::select! {
                    heard = hear(o, |event| matches!(event, Event::Offered(_))) => heard.map(drop)?,
                    asked = ask(x, Request::Draw, |_| false) => asked?,
                }
                self.tell_both(Side::O, Request::Draw, ENDED).await?;
            }
        }
        let server = &self.connections.x;
        let theirs = server.game().and_then(|game| Some(game.ending.as_ref()?.result));
        ensure!(theirs == Some(ending.result), "{} gave a game another result", server.place());
        Ok(())
    }

    async fn tell_both(
        &mut self,
        from: Side,
        request: Request,
        awaited: Awaited,
    ) -> anyhow::Result<()> {
        ask(self.connections[from], request, awaited).await?;
        hear(self.connections[!from], awaited).await.map(drop)
    }
}

/// Sends a request until the server has time for it, and waits for the answer.
async fn ask(server: &mut Connection, request: Request, awaited: Awaited) -> anyhow::Result<()> {
    loop {
        server.send(request.clone()).await?;
        if hear(server, awaited).await? {
            return Ok(());
        }
        tokio::time::sleep(PAUSE).await;
    }
}

/// Waits for an event. False if the server found the last request too fast.
async fn hear(server: &mut Connection, awaited: Awaited) -> anyhow::Result<bool> {
    loop {
        let update = server.next().await?;
        let place = server.place();
        match update {
            Update::Event(event) if awaited(&event) => return Ok(true),
            Update::Event(Event::Error(refusal)) => match refusal.code {
                ErrorCode::TooFast => return Ok(false),
                _ => bail!("{place} ended the match: {}", refusal.message),
            },
            Update::Event(Event::Ended(ended)) => {
                bail!("{place} ended a game of the match by itself ({})", ended.reason)
            }
            Update::Event(Event::Aborted(_)) => bail!("{place} called a game of the match off"),
            Update::Event(Event::Away(_)) => bail!("lost a connection to {place}"),
            Update::Lost(cause) => return Err(cause.into()),
            _ => {}
        }
    }
}
