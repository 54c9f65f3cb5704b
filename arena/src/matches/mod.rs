//! A match: a plan of games, played by several workers and kept in one ledger.

mod adjudication;
mod game;
mod ledger;
mod openings;
mod options;
mod plan;
mod relay;
mod resume;
mod set_aside;
mod warnings;
mod worker;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;

use self::adjudication::Adjudication;
pub use self::adjudication::Agreement;
use self::ledger::Ledger;
pub use self::openings::parse as parse_opening;
use self::options::MAX_GAMES;
pub use self::options::{Options, Shard};
use self::plan::Plan;
use self::resume::Earlier;
use crate::{Control, Summary, workers};

/// How often the ledger is asked for the games that it has held back.
const RELEASE_EVERY: Duration = Duration::from_millis(100);

/// What the workers of a match share.
struct Match<'a> {
    options: Options,
    plan: Plan,
    ledger: Mutex<Ledger>,
    control: &'a Control,
}

/// A match that was started.
pub struct Played {
    /// Of the games that were finished.
    pub summary: Summary,
    /// What cut it short, if anything did.
    pub failure: Option<anyhow::Error>,
}

/// Plays a match. An error means that it could not start.
pub fn run(mut options: Options, control: &Control) -> anyhow::Result<Played> {
    options.check(control)?;
    let earlier = Earlier::read(&options, control)?;
    let mut plan = Plan::new(&options, earlier.seed())?;
    let (tally, done) = earlier.join(&mut plan, &options, control)?;
    let workers = worker_count(&options, &plan, control);
    let ledger = Mutex::new(Ledger::open(&options, &plan, tally, done, control)?);
    let shared = Match { options, plan, ledger, control };
    let outcome = shared.play(workers);
    let mut ledger = shared.ledger();
    let is_interrupted = control.is_halted() && !ledger.is_settled();
    let failure = ledger.failure.take().or(outcome.err()).or_else(|| {
        let advice = ". The same command with --resume goes on from here";
        let advice = if shared.options.out.is_some() { advice } else { "" };
        is_interrupted.then(|| anyhow!("interrupted{advice}"))
    });
    let left_out = shared.options.players.left_out.clone();
    Ok(Played { summary: ledger.summary().leaving_out(left_out), failure })
}

/// Timed games that outnumber the cores would lose time to each other, so they wait instead.
fn worker_count(options: &Options, plan: &Plan, control: &Control) -> usize {
    let cores = workers::cores();
    let threads = plan.entrants.iter().map(|entrant| entrant.spec.threads).max().unwrap_or(1);
    let fitting = (cores / threads).max(1);
    let asked = options.concurrency.map_or(fitting, usize::from);
    if asked <= fitting || options.oversubscribe || !plan.is_timed() {
        return asked;
    }
    control.warn(format!(
        "games are played {fitting} at a time, not {asked}: with {cores} cores more would take \
         time from each other's moves. --oversubscribe plays them all the same"
    ));
    fitting
}

impl Match<'_> {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn play(&self, count: usize) -> anyhow::Result<()> {
        let (playing, done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let work = scope.spawn(move || {
                let _playing = playing;
                workers::run(count, self.control, async |number| worker::run(self, number).await)
            });
            while done.recv_timeout(RELEASE_EVERY) == Err(RecvTimeoutError::Timeout) {
                self.ledger().release();
            }
            while self.ledger().release() {
                thread::sleep(RELEASE_EVERY);
            }
            work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
