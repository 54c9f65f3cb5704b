//! The threads on which the bot thinks, so that no table waits for another's search.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use inarow_engine::Limits;
use inarow_protocol::GameId;

use super::Load;
use super::schedule::Schedule;
use crate::hub::{Answer, Question, Thought};

/// One thread's engine.
pub(super) type Search = Box<dyn FnMut(&Question, &Limits) -> Option<Thought>>;

/// Dropping it ends every search, and the threads with them.
pub(super) struct Pool(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    work: Condvar,
    crowding: Condvar,
    threads: usize,
    new_search: fn() -> Search,
    deliver: Box<dyn Fn(Answer) + Send + Sync>,
}

struct State {
    schedule: Schedule,
    workers: usize,
    has_timekeeper: bool,
    closed: bool,
    load: Load,
}

impl Pool {
    pub(super) fn new(
        threads: usize,
        bot_time: Duration,
        new_search: fn() -> Search,
        deliver: impl Fn(Answer) + Send + Sync + 'static,
    ) -> Self {
        let (schedule, load) = (Schedule::new(threads, bot_time), Load::default());
        let state = State { schedule, workers: 0, has_timekeeper: false, closed: false, load };
        Self(Arc::new(Shared {
            state: Mutex::new(state),
            work: Condvar::new(),
            crowding: Condvar::new(),
            threads,
            new_search,
            deliver: Box::new(deliver),
        }))
    }

    pub(super) fn ask(&self, question: Question) {
        let (game, serial) = (question.game, question.serial);
        let mut state = self.0.lock();
        state.schedule.add(question, Instant::now());
        if state.workers < state.schedule.len().min(self.0.threads) {
            state.workers += usize::from(self.spawn("bot", Shared::work));
        }
        if state.workers == 0 {
            state.schedule.withdraw(game);
            (self.0.deliver)(Answer { game, serial, thought: None, took: Duration::ZERO });
        }
        let crowded = state.schedule.is_crowded();
        if crowded && !state.has_timekeeper {
            state.has_timekeeper = self.spawn("bot-timekeeper", Shared::keep_time);
        }
        drop(state);
        if crowded { &self.0.crowding } else { &self.0.work }.notify_one();
    }

    pub(super) fn withdraw(&self, game: GameId) {
        self.0.lock().schedule.withdraw(game);
    }

    pub(super) fn load(&self) -> Load {
        let state = self.0.lock();
        Load { waiting: state.schedule.waiting(), ..state.load }
    }

    fn spawn(&self, name: &str, job: fn(&Shared)) -> bool {
        let shared = Arc::clone(&self.0);
        let spawned = thread::Builder::new().name(name.into()).spawn(move || job(&shared));
        spawned.inspect_err(|cause| tracing::error!(%cause, "cannot start a thread")).is_ok()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.closed = true;
        state.schedule.withdraw_all();
        self.0.work.notify_all();
        self.0.crowding.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut search = None;
        let mut state = self.lock();
        while !state.closed {
            let Some((question, limits)) = state.schedule.start_next(Instant::now()) else {
                state = self.work.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            if state.schedule.is_crowded() {
                self.crowding.notify_one();
            }
            drop(state);
            let answer = self.think(&mut search, &question, &limits);
            state = self.lock();
            state.schedule.finish(&question);
            state.load.searches += 1;
            state.load.failures += u64::from(answer.thought.is_none());
            state.load.time += answer.took;
            (self.deliver)(answer);
        }
    }

    /// A panic costs its game, and the thread gets a new engine.
    fn think(&self, search: &mut Option<Search>, question: &Question, limits: &Limits) -> Answer {
        let mut took = Duration::ZERO;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let search = search.get_or_insert_with(self.new_search);
            let started = Instant::now();
            let thought = search(question, limits);
            took = started.elapsed();
            thought
        }));
        let thought = outcome.unwrap_or_else(|_| {
            tracing::error!(game = question.game.0, "the bot panicked, and forfeits");
            *search = None;
            None
        });
        Answer { game: question.game, serial: question.serial, thought, took }
    }

    fn keep_time(&self) {
        let mut state = self.lock();
        while !state.closed {
            let now = Instant::now();
            state = match state.schedule.cut(now) {
                Some(next) => {
                    let waited = self.crowding.wait_timeout(state, next - now);
                    waited.unwrap_or_else(PoisonError::into_inner).0
                }
                None => self.crowding.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }
}
