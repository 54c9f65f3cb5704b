//! One thread's share of a match: it plays one game after another, with players of its own.

use std::collections::HashMap;

use futures_util::future::join_all;
use inarow_protocol::client::{Connection, Link};
use inarow_protocol::{BySide, Cell, Side};

use super::Match;
use super::game::{self, Contestant};
use super::plan::Fixture;
use crate::online;
use crate::player::{Log, Player};

/// Players that a worker keeps running between games. More would only hold memory.
const MAX_IDLE: usize = 4;

struct Worker<'a> {
    shared: &'a Match<'a>,
    number: usize,
    /// By entrant.
    contestants: HashMap<usize, Contestant>,
}

pub(super) async fn run(shared: &Match<'_>, number: usize) -> anyhow::Result<()> {
    let mut worker = Worker { shared, number, contestants: HashMap::new() };
    // When the match is cut short, the game's future is dropped, which kills a thinking engine.
    let outcome = shared.control.unless_halted(worker.play_all()).await;
    join_all(worker.contestants.into_values().map(|idle| idle.player.close())).await;
    outcome.unwrap_or(Ok(()))
}

impl Worker<'_> {
    async fn play_all(&mut self) -> anyhow::Result<()> {
        let plan = &self.shared.plan;
        let mut opening: Option<(u64, Vec<Cell>)> = None;
        loop {
            let Some(fixture) = self.shared.ledger().next(plan) else { return Ok(()) };
            opening.take_if(|(round, _)| *round != fixture.round);
            let (_, moves) =
                opening.get_or_insert_with(|| (fixture.round, plan.openings.get(fixture.round)));
            self.bring_in(&fixture).await?;
            let BySide { x, o } = fixture.entrants;
            let [Some(x), Some(o)] = self.contestants.get_disjoint_mut([&x, &o]) else {
                unreachable!("both entrants have just been brought in");
            };
            let saved = game::play(plan, &fixture, moves, BySide { x, o }).await?;
            self.shared.ledger().take(saved);
        }
    }

    async fn bring_in(&mut self, fixture: &Fixture) -> anyhow::Result<()> {
        let wanted = Side::BOTH.map(|side| fixture.entrants[side]);
        let is_missing_one = wanted.iter().any(|at| !self.contestants.contains_key(at));
        if is_missing_one && self.contestants.len() >= MAX_IDLE {
            let idle = self.contestants.extract_if(|entrant, _| !wanted.contains(entrant));
            join_all(idle.map(|(_, idle)| idle.player.close())).await;
        }
        for entrant in wanted {
            if !self.contestants.contains_key(&entrant) {
                let contestant = self.contestant(entrant).await?;
                self.contestants.insert(entrant, contestant);
            }
        }
        Ok(())
    }

    async fn contestant(&self, entrant: usize) -> anyhow::Result<Contestant> {
        let Match { options, plan, control, .. } = self.shared;
        let spec = &plan.entrants[entrant].spec;
        let mut connection = None;
        if let Some(address) = &options.server {
            let link = Link::connect(address).await?;
            connection = Some(Connection::open(link, online::hello(&spec.name)).await?);
        }
        let log = match options.log.as_ref().filter(|_| spec.is_program()) {
            Some(folder) => {
                let shard = options.shard.map(|shard| format!("-shard{}", shard.number));
                let (shard, worker) = (shard.unwrap_or_default(), self.number);
                let title = format!("{}-{}{shard}-{worker}", entrant + 1, spec.name);
                Log::open(folder, &title, control)?
            }
            None => Log::default(),
        };
        let player = Player::new(spec, options.patience, log.clone(), control);
        Ok(Contestant { player, log, connection })
    }
}
