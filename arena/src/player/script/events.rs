//! The events that bring a script up to date.

use inarow_protocol::v2::{Envelope, Event, RequestId, Started};
use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{Action, BySide, GameId, Side};
use serde::Serialize;
use tokio_util::bytes::BytesMut;

use crate::player::{GameState, Turn};

/// The game as a script has been told it.
pub(super) struct KnownGame {
    state: GameState,
    side: Side,
}

/// What a script has been told, and how it wants to hear the rest.
#[derive(Default)]
pub(super) struct Listener {
    /// None before `started`.
    pub(super) known: Option<KnownGame>,
    /// The id of its last request, until an event has repeated it.
    pub(super) id: Option<RequestId>,
    pub(super) wants_legal: bool,
}

impl Listener {
    /// The lines that take the script from what it was told to the present. Only if it `is_asked`
    /// may the last give it the turn, or it would answer a game that is over.
    pub(super) fn news(&mut self, turn: &Turn<'_>, is_asked: bool) -> String {
        let (now, legal) = (turn.state, self.wants_legal && is_asked);
        let afresh = || KnownGame { state: now.clone(), side: turn.side };
        let Some(known) = &mut self.known else {
            self.known = Some(afresh());
            return self.line(started(turn, legal));
        };
        let mut events: Vec<Event> = std::iter::from_fn(|| known.advance(turn, is_asked)).collect();
        let is_behind = known.state.referee.game.moves() != now.referee.game.moves();
        if is_asked && (events.is_empty() || is_behind) {
            *known = afresh();
            events = vec![now.referee.undone(GameId(now.number)).left_ms(left_ms(now)).into()];
        }
        if let Some(last) = events.pop_if(|_| legal) {
            events.push(last.with_legal(&now.referee));
        }
        events.into_iter().map(|event| self.line(event)).collect()
    }

    /// The first line after a request answers it.
    pub(super) fn line(&mut self, message: impl Serialize) -> String {
        let (sent, mut bytes) = (Envelope { id: self.id.take(), message }, BytesMut::new());
        // Every event can be written as JSON.
        let _ = Codec::v2_server(Encoding::Json).write(sent, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl KnownGame {
    /// Takes the next action that the game has had, and gives its event.
    fn advance(&mut self, turn: &Turn<'_>, is_asked: bool) -> Option<Event> {
        let (now, state) = (turn.state, &mut self.state);
        let game = GameId(now.number);
        let to_come = now.referee.game.moves().strip_prefix(state.referee.game.moves())?;
        if state.referee.legal_choices().next().is_some() {
            let &choice = now.choices.get(state.choices.len())?;
            let by = state.names[state.referee.actor()?].clone();
            let swapped = state.take(Action::Choose(choice)).ok()?;
            self.side = if swapped { !self.side } else { self.side };
            let chosen = state.referee.chosen(game, &by, choice, names(state)).you(self.side);
            let is_held =
                !is_asked && to_come.is_empty() && state.referee.actor() == Some(self.side);
            return (!is_held).then(|| chosen.left_ms(left_ms(now)).swapped(swapped).into());
        }
        let &cell = to_come.first()?;
        state.take(Action::Place(cell)).ok()?;
        let moved = state.referee.moved(game, cell).left_ms(left_ms(now));
        if state.referee.actor() == Some(self.side) && !(to_come.len() == 1 && is_asked) {
            return Some(moved.turn(None).forbidden(None).swap2(None).into());
        }
        Some(moved.into())
    }
}

fn names(state: &GameState) -> BySide<&str> {
    BySide::from_fn(|side| state.names[side].as_str())
}

/// Both clocks, if there is one. A player that has none shows the other's.
fn left_ms(state: &GameState) -> Option<BySide<u64>> {
    let any = state.left_ms.x.or(state.left_ms.o)?;
    Some(state.left_ms.map(|left| left.unwrap_or(any).max(0) as u64))
}

/// `started`, with two fields that a server's has not.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum OnPipes {
    Started {
        #[serde(flatten)]
        body: Started,
        move_ms: Option<u64>,
        seed: u64,
    },
}

fn started(turn: &Turn<'_>, with_legal: bool) -> OnPipes {
    let Turn { state, side, seed, time } = *turn;
    let body = (state.referee.started(GameId(state.number), names(state)))
        .you(side)
        .clock(time.clock)
        .left_ms(left_ms(state).filter(|_| time.clock.is_some()))
        .legal(with_legal.then(|| state.referee.legal()).flatten());
    // Half of the seed, since JavaScript would round the whole.
    let (move_ms, seed) = (time.move_time.map(|time| time.as_millis() as u64), seed >> 32);
    OnPipes::Started { body, move_ms, seed }
}
