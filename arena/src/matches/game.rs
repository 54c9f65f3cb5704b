//! One game of a match: the players move, the referee rules, and the runner keeps the clocks.

use std::time::Duration;

use inarow_protocol::client::Connection;
use inarow_protocol::v2::Start;
use inarow_protocol::{
    Action, BySide, Cell, Clock, Ending, Game, Outcome, Reason, Record, Referee, Side,
};
use inarow_records::{Eval, SavedGame, Swap2, TimeUsed};

use super::plan::{Entrant, Fixture, Plan};
use super::relay::Relay;
use crate::player::{Fault, Forfeit, GameState, Log, Player, Reply, Terms, Turn};

/// An entrant as one worker runs it.
pub(super) struct Contestant {
    pub(super) player: Player,
    pub(super) log: Log,
    /// To the server that referees, if one does.
    pub(super) connection: Option<Connection>,
}

/// One player's part in a game, which it keeps when swap2 exchanges the sides.
struct Seat<'a> {
    entrant: &'a Entrant,
    player: &'a mut Player,
    seed: u64,
    /// Time taken less time gained, in microseconds so that quick moves add up.
    spent_us: i64,
    used: TimeUsed,
}

struct Contest<'a> {
    plan: &'a Plan,
    state: GameState,
    seats: BySide<Seat<'a>>,
    relay: Option<Relay<'a>>,
    evals: Vec<Option<Eval>>,
    /// The side of the player who started as X.
    opener: Side,
}

/// How a game ended.
enum End {
    OnTheBoard(Ending),
    Resigned(Side),
    Forfeited(Side, Forfeit),
    Adjudicated(Outcome),
}

pub(super) async fn play(
    plan: &Plan,
    fixture: &Fixture,
    opening: &[Cell],
    BySide { x, o }: BySide<&mut Contestant>,
) -> anyhow::Result<SavedGame> {
    let number = fixture.game;
    let names = fixture.entrants.map(|index| plan.entrants[index].spec.name.clone());
    let note = |text: &dyn Fn() -> String| [&x.log, &o.log].map(|log| log.note(text));
    note(&|| format!("game {number}: {} is X, {} is O", names.x, names.o));
    let seat = |side: Side, player| {
        let (entrant, seed) = (&plan.entrants[fixture.entrants[side]], fixture.seeds[side]);
        Seat { entrant, player, seed, spent_us: 0, used: TimeUsed::default() }
    };
    let seats = BySide { x: seat(Side::X, &mut x.player), o: seat(Side::O, &mut o.player) };
    let start = if plan.swap2 { Start::Swap2 } else { Start::Plain };
    let referee = Referee::new(Game::from_moves(plan.rules, opening)?, start);
    let left_ms = BySide::from_fn(|side| seats[side].left_ms());
    let state = GameState { left_ms, ..GameState::new(number, referee, names) };
    let relay = match (&mut x.connection, &mut o.connection) {
        (Some(x), Some(o)) => Some(Relay::start(BySide { x, o }, &state).await?),
        _ => None,
    };
    let evals = vec![None; opening.len()];
    let mut contest = Contest { plan, state, seats, relay, evals, opener: Side::X };
    let end = contest.play_out().await?;
    let mut saved = contest.conclude(end).await?;
    saved.fixture = Some(fixture.number).filter(|&planned| planned != number);
    saved.duel = plan.duel(fixture).map(Box::new);
    note(&|| {
        let Record { result, reason, .. } = saved.record;
        let winner = result.winner().map_or("nobody", |side| saved.name(side));
        let story = saved.fault.as_deref().unwrap_or_default();
        format!("{winner} wins game {number}: {reason} {story}")
    });
    Ok(saved)
}

impl Contest<'_> {
    async fn play_out(&mut self) -> anyhow::Result<End> {
        let Plan { rules, adjudication, .. } = *self.plan;
        let BySide { x, o } = &mut self.seats;
        let terms = |seat: &Seat<'_>| Terms { rules, time: seat.entrant.time };
        let (for_x, for_o) = (terms(x), terms(o));
        match tokio::join!(x.player.prepare(for_x), o.player.prepare(for_o)) {
            (Ok(()), Ok(())) => {}
            (_, Err(Fault::Fatal(error))) => return Err(error),
            (Err(fault), _) => return End::by(fault, Side::X),
            (_, Err(fault)) => return End::by(fault, Side::O),
        }
        loop {
            if let Some(ending) = self.state.referee.game.ending() {
                return Ok(End::OnTheBoard(ending.clone()));
            }
            if let (None, Some(result)) =
                (self.state.referee.swap2, adjudication.result(&self.evals))
            {
                return Ok(End::Adjudicated(result));
            }
            let side = self.state.referee.actor().unwrap_or(Side::X);
            match self.take_turn(side).await {
                Ok(None) => return Ok(End::Resigned(side)),
                Ok(_) => {}
                Err(fault) => return End::by(fault, side),
            }
        }
    }

    /// `None` if the player resigns.
    async fn take_turn(&mut self, side: Side) -> Result<Option<Action>, Fault> {
        let seat = &mut self.seats[side];
        let turn = seat.turn(&self.state, side);
        let Reply { action, time, eval } = seat.player.reply(&turn).await?;
        seat.charge(time);
        self.state.left_ms[side] = seat.left_ms();
        let Some(action) = action else { return Ok(None) };
        let is_opening = self.state.referee.swap2.is_some();
        let swaps = self.state.take(action)?;
        if let Action::Place(_) = action {
            let ms = time.as_secs_f64() * 1000.0;
            self.evals.push((!is_opening).then_some(Eval { ms, ..eval }));
        }
        if let Some(relay) = &mut self.relay {
            relay.pass_on(side, action, swaps).await.map_err(Fault::Fatal)?;
        }
        if swaps {
            std::mem::swap(&mut self.seats.x, &mut self.seats.o);
            self.opener = !self.opener;
        }
        Ok(Some(action))
    }

    /// Tells everyone how the game ended, and makes its record.
    async fn conclude(mut self, end: End) -> anyhow::Result<SavedGame> {
        let off_the_board = |result, reason| Ending { result, reason, line: None };
        let lost = |side: Side, reason| off_the_board(Outcome::win_for(!side), reason);
        let ending = match &end {
            End::OnTheBoard(ending) => ending.clone(),
            End::Resigned(side) => lost(*side, Reason::Resign),
            End::Forfeited(side, forfeit) => {
                self.seats[*side].player.discard();
                lost(*side, forfeit.reason)
            }
            End::Adjudicated(Outcome::Draw) => off_the_board(Outcome::Draw, Reason::Agreement),
            End::Adjudicated(result) => off_the_board(*result, Reason::Resign),
        };
        if let Some(relay) = &mut self.relay {
            relay.end(&ending).await?;
        }
        for side in Side::BOTH {
            let turn = self.seats[side].turn(&self.state, side);
            self.seats[side].player.finish(&turn, &ending).await;
        }
        let Self { plan, state: GameState { number, referee, names, .. }, seats, .. } = self;
        let (BySide { x, o }, Ending { result, reason, .. }) = (names, ending);
        let (rules, moves) = (plan.rules, referee.game.moves().to_vec());
        let programs = BySide::from_fn(|side| seats[side].entrant.file_hash.clone());
        let adjudicated = matches!(end, End::Adjudicated(_));
        let forfeit = if let End::Forfeited(_, forfeit) = end { Some(forfeit) } else { None };
        Ok(SavedGame {
            match_id: Some(plan.id.clone()),
            settings: Some(plan.settings.clone()),
            seed: Some(plan.seed),
            programs: Some(programs).filter(|hashes| *hashes != BySide::default()),
            opening: Some(referee.opening),
            swap2: plan.swap2.then_some(Swap2 { opener: self.opener }),
            time: plan.is_timed().then(|| seats.map(|seat| seat.used.rounded())),
            over_memory: forfeit.as_ref().is_some_and(|forfeit| forfeit.over_memory),
            fault: forfeit.map(|forfeit| forfeit.story),
            adjudicated,
            evals: self.evals,
            ..Record { game: number, rules, x, o, moves, result, reason }.into()
        })
    }
}

impl Seat<'_> {
    fn turn<'a>(&self, state: &'a GameState, side: Side) -> Turn<'a> {
        Turn { state, side, seed: self.seed, time: self.entrant.time }
    }

    fn left_ms(&self) -> Option<i64> {
        let initial = self.entrant.time.clock?.initial().as_micros() as i64;
        Some((initial - self.spent_us).div_euclid(1000))
    }

    fn charge(&mut self, time: Duration) {
        self.used.add_move(time);
        let increment = self.entrant.time.clock.map_or(Duration::ZERO, Clock::increment);
        self.spent_us += time.as_micros() as i64 - increment.as_micros() as i64;
    }
}

impl End {
    fn by(fault: Fault, side: Side) -> anyhow::Result<Self> {
        match fault {
            Fault::Forfeit(forfeit) => Ok(Self::Forfeited(side, forfeit)),
            Fault::Fatal(error) => Err(error),
        }
    }
}
