//! `inarow match`: a plan of games, played by several workers and kept in one ledger.

mod flags;
mod game;
mod ledger;
mod openings;
mod plan;
mod referee;
mod resume;
mod worker;

use std::sync::Mutex;
use std::thread;

use anyhow::{Context, anyhow};
use inarow_engine::Stop;
use inarow_server::stop_signal;
use tokio_util::sync::CancellationToken;

pub(super) use self::flags::EXAMPLES;
pub(crate) use self::flags::Flags;
use self::ledger::Ledger;
use self::plan::Plan;
use super::results;
use crate::failure::warn;

/// What the workers of a match share.
struct Match {
    flags: Flags,
    plan: Plan,
    ledger: Mutex<Ledger>,
    over: CancellationToken,
    stop: Stop,
}

impl Match {
    fn ledger(&self) -> std::sync::MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Drops the games in progress. The ledger closes first, since a search that is cut short
    /// still gives a move, and a game that it decided must not count.
    fn halt(&self) {
        self.ledger().close();
        self.over.cancel();
        self.stop.raise();
    }
}

pub(super) fn run(mut flags: Flags) -> anyhow::Result<()> {
    flags.check()?;
    let earlier_seed = resume::check_file(&flags)?;
    let plan = Plan::new(&flags, earlier_seed)?;
    let workers = worker_count(&flags, &plan);
    let ledger = Mutex::new(Ledger::open(&flags, &plan)?);
    let shared =
        Match { flags, plan, ledger, over: CancellationToken::new(), stop: Stop::default() };
    let outcome = play(&shared, workers);
    let tally = shared.ledger().finish();
    let printed = if outcome.is_ok() || tally.games() > 0 {
        results::print(&tally, shared.flags.sprt, shared.flags.json)
    } else {
        Ok(())
    };
    outcome.and(printed)
}

/// Timed games that outnumber the cores would lose time to each other, so they wait instead.
fn worker_count(flags: &Flags, plan: &Plan) -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = plan.entrants.iter().map(|entrant| entrant.spec.threads).max().unwrap_or(1);
    let fitting = (cores / threads).max(1);
    let asked = flags.concurrency.map_or(fitting, usize::from);
    if asked <= fitting || flags.oversubscribe || !plan.is_timed() {
        return asked;
    }
    warn(format!(
        "games are played {fitting} at a time, not {asked}: with {cores} cores more would take \
         time from each other's moves. --oversubscribe plays them all the same"
    ));
    fitting
}

fn play(shared: &Match, workers: usize) -> anyhow::Result<()> {
    let runtime = super::runtime()?;
    let interrupted = runtime.block_on(async { stop_signal() })?;
    // Each worker holds a sender, so the channel closes when the last has gone.
    let (failures, mut failed) = tokio::sync::mpsc::unbounded_channel();
    thread::scope(|scope| {
        for number in 1..=workers {
            let own = failures.clone();
            let work = move || {
                let runtime = super::runtime().context("cannot start a worker");
                let done =
                    runtime.and_then(|runtime| runtime.block_on(worker::run(shared, number)));
                done.map_err(|error| own.send(error)).ok();
            };
            if let Err(cause) = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)
            {
                failures.send(anyhow!("cannot start a worker: {cause}")).ok();
            }
        }
        drop(failures);
        let outcome = runtime.block_on(async {
            tokio::select! {
                failure = failed.recv() => failure.map_or(Ok(()), Err),
                () = interrupted => Err(anyhow!(match shared.flags.out {
                    Some(_) => "interrupted. The same command with --resume goes on from here",
                    None => "interrupted",
                })),
            }
        });
        shared.halt();
        outcome
    })
}
