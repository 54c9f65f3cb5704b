//! The events that bring a script up to date.

use inarow_protocol::v2::{Chosen, Envelope, Event, Moved, RequestId, Start, Started, Undone};
use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{BySide, Cell, GameId, Side};
use serde::Serialize;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;

use crate::player::{GameState, Turn};

/// The game as a script has been told it.
pub(super) struct KnownGame {
    state: GameState,
    side: Side,
}

/// The lines that take a script from what it was told to the present. Only if it `is_asked` may
/// the last give it the turn, or it would answer a game that is over. The first takes the `id`
/// of the script's last request, which it answers.
pub(super) fn news(
    known: &mut Option<KnownGame>,
    turn: &Turn<'_>,
    is_asked: bool,
    id: &mut Option<RequestId>,
) -> String {
    let now = turn.state;
    let afresh = || KnownGame { state: now.clone(), side: turn.side };
    let Some(known) = known else {
        *known = Some(afresh());
        return started(turn, id.take());
    };
    let mut events: Vec<Event> = std::iter::from_fn(|| known.advance(turn, is_asked)).collect();
    if is_asked && (events.is_empty() || known.state.game.moves() != now.game.moves()) {
        *known = afresh();
        let undone = Undone::new(GameId(now.number), now.game.moves(), now.game.position().turn());
        events = vec![undone.left_ms(left_ms(now)).forbidden(forbidden(now)).into()];
    }
    events.into_iter().map(|event| line(id.take(), event)).collect()
}

impl KnownGame {
    /// Takes the next step that the game has taken, and gives its event.
    fn advance(&mut self, turn: &Turn<'_>, is_asked: bool) -> Option<Event> {
        let (now, state) = (turn.state, &mut self.state);
        let (game, index) = (GameId(now.number), state.game.moves().len());
        if let Some(step) = state.step.filter(|step| !step.takes_stones()) {
            let &(_, choice) = now.choices.iter().find(|(at, _)| *at == step)?;
            let by = state.names[step.actor()].clone();
            let swapped = state.choose(choice).ok()?;
            self.side = if swapped { !self.side } else { self.side };
            let BySide { x, o } = state.names.clone();
            let chosen = Chosen::new(game, by, choice, x, o, Side::after(index)).you(self.side);
            let chosen = chosen.left_ms(left_ms(now)).swap2(state.step).swapped(swapped);
            let is_last = index == now.game.moves().len();
            return (is_asked || !is_last || state.actor() != Some(self.side))
                .then(|| chosen.into());
        }
        let &cell = now.game.moves().strip_prefix(state.game.moves())?.first()?;
        state.play(cell).ok()?;
        let moved = Moved::new(game, index as u16 + 1, Side::after(index), cell);
        let moved = moved.left_ms(left_ms(now));
        let is_last = index + 1 == now.game.moves().len();
        if state.actor() == Some(self.side) && !(is_last && is_asked) {
            return Some(moved.into());
        }
        Some(moved.turn(state.game.turn()).forbidden(forbidden(state)).swap2(state.step).into())
    }
}

/// Both clocks, if there is one. A player that has none shows the other's.
fn left_ms(state: &GameState) -> Option<BySide<u64>> {
    let any = state.left_ms.x.or(state.left_ms.o)?;
    Some(state.left_ms.map(|left| left.unwrap_or(any).max(0) as u64))
}

fn forbidden(state: &GameState) -> Option<Vec<Cell>> {
    Some(state.game.forbidden()).filter(|cells| !cells.is_empty())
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

fn started(turn: &Turn<'_>, id: Option<RequestId>) -> String {
    let Turn { state, side, seed, time } = *turn;
    let (game, BySide { x, o }) = (&state.game, state.names.clone());
    let is_swap2 = state.step.is_some() || !state.choices.is_empty();
    let body = Started::new(GameId(state.number), game.rules(), x, o, game.position().turn())
        .you(side)
        .moves(game.moves())
        .clock(time.clock)
        .left_ms(left_ms(state).filter(|_| time.clock.is_some()))
        .forbidden(forbidden(state))
        .swap2(state.step)
        .start(is_swap2.then_some(Start::Swap2));
    // Half of the seed, since JavaScript would round the whole.
    let (move_ms, seed) = (time.move_time.map(|time| time.as_millis() as u64), seed >> 32);
    line(id, OnPipes::Started { body, move_ms, seed })
}

pub(super) fn line(id: Option<RequestId>, message: impl Serialize) -> String {
    let mut bytes = BytesMut::new();
    // Every event can be written as JSON.
    let _ =
        Codec::v2_server(Encoding::Json).with_ids().encode(Envelope { id, message }, &mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
