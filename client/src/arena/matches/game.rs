//! One game of a match: the players move, the server rules, and the runner keeps the clocks.

use std::time::Duration;

use inarow_protocol::{BySide, Clock, Ending, Game, Reason, Record, Side};

use super::plan::{Fixture, Plan};
use super::referee::{Referee, Ruling};
use crate::arena::player::{Briefing, Fault, Log, Player, Reply, Turn};
use crate::arena::results::{Played, TimeUsed};
use crate::link::Link;

/// An entrant as one worker runs it.
pub(super) struct Seat {
    pub(super) player: Player,
    pub(super) link: Link,
    pub(super) log: Log,
}

struct Table<'a> {
    referee: Referee<'a>,
    players: BySide<&'a mut Player>,
    briefings: BySide<Briefing>,
    game: Game,
    clock: Option<Clock>,
    /// Time taken less time gained, in microseconds so that quick moves add up.
    spent_us: BySide<i64>,
    used: BySide<TimeUsed>,
    fault: Option<String>,
}

pub(super) async fn play(
    plan: &Plan,
    fixture: &Fixture,
    room: &str,
    BySide { x, o }: BySide<&mut Seat>,
) -> anyhow::Result<Played> {
    let Fixture { number, ref opening, seeds, .. } = *fixture;
    let entrants = fixture.entrants.map(|index| &plan.entrants[index]);
    let names = entrants.map(|entrant| entrant.spec.name.clone());
    let logs = [&x.log, &o.log];
    logs.iter()
        .for_each(|log| log.note(|| format!("game {number}: {} is X, {} is O", names.x, names.o)));
    let links = BySide { x: &mut x.link, o: &mut o.link };
    let mut table = Table {
        referee: Referee::start(links, room, plan.rules, opening).await?,
        players: BySide { x: &mut x.player, o: &mut o.player },
        briefings: BySide::from_fn(|side| Briefing {
            number,
            names: names.clone(),
            side,
            seed: seeds[side],
            time: entrants[side].time,
        }),
        game: Game::from_moves(plan.rules, opening)?,
        clock: entrants.x.time.clock.or(entrants.o.time.clock),
        spent_us: BySide::default(),
        used: BySide::default(),
        fault: None,
    };
    let ending = table.play_out(plan.draw_after).await?;
    for side in Side::BOTH {
        let turn =
            Turn { briefing: &table.briefings[side], game: &table.game, left_ms: table.left_ms() };
        table.players[side].finish(&turn, &ending).await;
    }
    let Ending { result, reason, .. } = ending;
    let outcome = || {
        let winner = result.winner().map_or("nobody", |side| &names[side]);
        format!(
            "{winner} wins game {number}: {reason} {}",
            table.fault.as_deref().unwrap_or_default()
        )
    };
    logs.iter().for_each(|log| log.note(outcome));
    let (moves, BySide { x, o }) = (table.game.moves().to_vec(), names);
    Ok(Played {
        record: Record { game: number, rules: plan.rules, x, o, moves, result, reason },
        match_id: Some(plan.id.clone()),
        seed: Some(plan.seed),
        opening: opening.len(),
        time: plan.is_timed().then(|| table.used.map(TimeUsed::rounded)),
        fault: table.fault,
    })
}

impl Table<'_> {
    async fn play_out(&mut self, draw_after: Option<usize>) -> anyhow::Result<Ending> {
        let (rules, BySide { x, o }) = (self.game.rules(), &mut self.players);
        let ready = tokio::join!(
            x.prepare(rules, self.briefings.x.time),
            o.prepare(rules, self.briefings.o.time)
        );
        for (side, ready) in [(Side::X, ready.0), (Side::O, ready.1)] {
            if let Err(fault) = ready {
                return self.forfeit(side, fault).await;
            }
        }
        loop {
            if draw_after.is_some_and(|plies| self.game.moves().len() >= plies) {
                return self.referee.call_draw().await;
            }
            let side = self.game.position().turn();
            let turn =
                Turn { briefing: &self.briefings[side], game: &self.game, left_ms: self.left_ms() };
            let Reply { cell, time } = match self.players[side].reply(&turn).await {
                Ok(reply) => reply,
                Err(fault) => return self.forfeit(side, fault).await,
            };
            self.charge(side, time);
            let Some(cell) = cell else { return self.referee.resign(side).await };
            match self.referee.play(side, cell).await? {
                Ruling::Illegal(why) => {
                    return self.forfeit(side, Fault::Forfeit(Reason::Illegal, why)).await;
                }
                Ruling::Played => self.game.play(cell)?,
                Ruling::Decided(ending) => return Ok(self.game.play(cell).map(|()| ending)?),
            }
        }
    }

    fn left_ms(&self) -> Option<BySide<i64>> {
        let initial = self.clock?.initial().as_micros() as i64;
        Some(self.spent_us.map(|spent| (initial - spent).div_euclid(1000)))
    }

    fn charge(&mut self, side: Side, time: Duration) {
        self.used[side].add_move(time);
        let increment = self.clock.map_or(Duration::ZERO, Clock::increment);
        self.spent_us[side] += time.as_micros() as i64 - increment.as_micros() as i64;
    }

    /// The server knows nothing of programs, so there a forfeit is a resignation.
    async fn forfeit(&mut self, side: Side, fault: Fault) -> anyhow::Result<Ending> {
        let (reason, why) = match fault {
            Fault::Forfeit(reason, why) => (reason, why),
            Fault::Fatal(error) => return Err(error),
        };
        self.players[side].discard();
        self.fault = Some(why);
        Ok(Ending { reason, ..self.referee.resign(side).await? })
    }
}
