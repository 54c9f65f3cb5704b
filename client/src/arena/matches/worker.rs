//! One thread's share of a match: it plays one game after another, with players of its own.

use std::collections::HashMap;

use futures_util::future::join_all;
use inarow_protocol::{BySide, Side};
use inarow_server::{Config, Server};

use super::Match;
use super::game::{self, Seat};
use super::plan::Fixture;
use crate::arena::player::{Log, Player};
use crate::link::Link;

/// Players that a worker keeps running between games. More would only hold memory.
const MAX_IDLE: usize = 4;

struct Worker<'a> {
    shared: &'a Match,
    number: usize,
    /// A server of its own, on this thread, unless the match names one.
    server: Option<Server>,
    /// A private room, so that nobody else's seek pairs with ours.
    room: String,
    /// By entrant.
    seats: HashMap<usize, Seat>,
}

pub(super) async fn run(shared: &Match, number: usize) -> anyhow::Result<()> {
    let room = format!("match-{:016x}", fastrand::u64(..));
    let mut worker = Worker { shared, number, server: None, room, seats: HashMap::new() };
    // When the match is cut short, the game's future is dropped, which kills a thinking engine.
    let outcome = shared.over.run_until_cancelled(worker.play_all()).await;
    join_all(worker.seats.into_values().map(|seat| seat.player.close())).await;
    outcome.unwrap_or(Ok(()))
}

impl Worker<'_> {
    async fn play_all(&mut self) -> anyhow::Result<()> {
        loop {
            let Some(number) = self.shared.ledger().next() else { return Ok(()) };
            let fixture = self.shared.plan.fixture(number);
            self.seat(&fixture).await?;
            let BySide { x, o } = fixture.entrants;
            let [Some(x), Some(o)] = self.seats.get_disjoint_mut([&x, &o]) else {
                unreachable!("both entrants have just been seated");
            };
            let played =
                game::play(&self.shared.plan, &fixture, &self.room, BySide { x, o }).await?;
            if !self.shared.ledger().enter(&played)? {
                self.shared.halt();
            }
        }
    }

    async fn seat(&mut self, fixture: &Fixture) -> anyhow::Result<()> {
        let wanted = Side::BOTH.map(|side| fixture.entrants[side]);
        if self.seats.len() >= MAX_IDLE && !wanted.iter().all(|at| self.seats.contains_key(at)) {
            let idle = self.seats.extract_if(|entrant, _| !wanted.contains(entrant));
            join_all(idle.map(|(_, seat)| seat.player.close())).await;
        }
        for entrant in wanted {
            if !self.seats.contains_key(&entrant) {
                let seat = self.new_seat(entrant).await?;
                self.seats.insert(entrant, seat);
            }
        }
        Ok(())
    }

    async fn new_seat(&mut self, entrant: usize) -> anyhow::Result<Seat> {
        let Match { flags, plan, stop, .. } = self.shared;
        let spec = &plan.entrants[entrant].spec;
        let mut link = match (&flags.server, &mut self.server) {
            (Some(address), _) => Link::connect(address).await?,
            (None, Some(server)) => Link::local(server),
            (None, none) => Link::local(none.insert(Server::start(Config::default()).await?)),
        };
        link.hello(&spec.name, None).await?;
        let log = match flags.log.as_ref().filter(|_| spec.is_program()) {
            Some(folder) => {
                let shard = flags.shard.map(|shard| format!("-shard{}", shard.number));
                let (shard, worker) = (shard.unwrap_or_default(), self.number);
                Log::open(folder, &format!("{}-{}{shard}-{worker}", entrant + 1, spec.name))?
            }
            None => Log::default(),
        };
        Ok(Seat { player: Player::new(spec, flags.patience, log.clone(), stop), link, log })
    }
}
