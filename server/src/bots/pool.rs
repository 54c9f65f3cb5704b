//! The threads on which the bot thinks, so that no table waits for another's search.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use inarow_coach::Coach;
use inarow_engine::{Engine, Limits, Stop};
use inarow_protocol::GameId;

use super::Load;
use super::job_queue::JobQueue;
use super::schedule::Schedule;
use crate::coach::{Job, remark};
use crate::hub::{Answer, ConnId, Decision, Input, JobId, Question};

/// How a thread answers a question with its engine.
pub(super) type Search = fn(&mut Engine, &Question, &Limits) -> Option<Decision>;

/// Dropping it ends every search, and the threads with them.
pub(super) struct Pool(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    work: Condvar,
    crowding: Condvar,
    threads: usize,
    search: Search,
    deliver: Box<dyn Fn(Input) + Send + Sync>,
}

struct State {
    schedule: Schedule,
    jobs: JobQueue,
    workers: usize,
    has_timekeeper: bool,
    closed: bool,
    load: Load,
}

impl Pool {
    pub(super) fn new(
        threads: usize,
        bot_time: Duration,
        search: Search,
        deliver: impl Fn(Input) + Send + Sync + 'static,
    ) -> Self {
        let (schedule, load) = (Schedule::new(threads, bot_time), Load::default());
        let jobs = JobQueue::default();
        let state =
            State { schedule, jobs, workers: 0, has_timekeeper: false, closed: false, load };
        Self(Arc::new(Shared {
            state: Mutex::new(state),
            work: Condvar::new(),
            crowding: Condvar::new(),
            threads,
            search,
            deliver: Box::new(deliver),
        }))
    }

    pub(super) fn ask(&self, question: Question) {
        let (game, serial) = (question.game, question.serial);
        let mut state = self.0.lock();
        state.schedule.add(question, Instant::now());
        if !self.staff(&mut state) {
            state.schedule.withdraw(game);
            let answer =
                Answer { game, serial, decision: None, took: Duration::ZERO, remark: None };
            (self.0.deliver)(Input::Answered(answer));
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

    pub(super) fn start_job(&self, job_id: JobId, job: Box<Job>) {
        let mut state = self.0.lock();
        state.jobs.add(job_id, job);
        if !self.staff(&mut state) {
            state.jobs.withdraw(job_id.conn);
            (self.0.deliver)(Input::JobStepped(job_id, None));
        }
        self.0.work.notify_one();
    }

    pub(super) fn stop_job(&self, conn: ConnId) {
        self.0.lock().jobs.withdraw(conn);
    }

    /// Starts a thread if there is work for one more, and says whether there is any.
    fn staff(&self, state: &mut State) -> bool {
        if state.workers < (state.schedule.len() + state.jobs.len()).min(self.0.threads) {
            state.workers += usize::from(self.spawn("bot", Shared::work));
        }
        state.workers > 0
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
        state.jobs.withdraw_all();
        self.0.work.notify_all();
        self.0.crowding.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut coach = None;
        let mut state = self.lock();
        while !state.closed {
            let (games_wait, started) = (state.schedule.waiting() > 0, Instant::now());
            if let Some((job_id, job, stop)) = state.jobs.start_next(games_wait, started) {
                drop(state);
                let now = jiff::Timestamp::now().as_second().max(0).cast_unsigned();
                let output = guarded(&mut coach, stop, |coach| job.step(coach, now));
                state = self.lock();
                state.jobs.finish(job_id, started.elapsed(), Instant::now());
                (self.deliver)(Input::JobStepped(job_id, output.map(Box::new)));
                continue;
            }
            let Some((question, limits)) = state.schedule.start_next(Instant::now()) else {
                state = self.work.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            if state.schedule.is_crowded() {
                self.crowding.notify_one();
            }
            drop(state);
            let answer = self.think(&mut coach, &question, &limits);
            state = self.lock();
            state.schedule.finish(&question);
            state.load.searches += 1;
            state.load.failures += u64::from(answer.decision.is_none());
            state.load.time += answer.took;
            (self.deliver)(Input::Answered(answer));
        }
    }

    fn think(&self, coach: &mut Option<Coach>, question: &Question, limits: &Limits) -> Answer {
        let coached = question.coached.as_ref();
        let remark = coached
            .and_then(|game| guarded(coach, Stop::default(), |it| remark(it, question.game, game)));
        let mut took = Duration::ZERO;
        let decision = guarded(coach, Stop::default(), |Coach { engine, .. }| {
            let started = Instant::now();
            let decision = (self.search)(engine, question, limits);
            took = started.elapsed();
            decision
        });
        let remark = remark.map(Box::new);
        Answer { game: question.game, serial: question.serial, decision, took, remark }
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

/// A panic costs this one answer, and the thread gets a new engine. The bot shares the coach's.
fn guarded<T>(
    coach: &mut Option<Coach>,
    stop: Stop,
    think: impl FnOnce(&mut Coach) -> Option<T>,
) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let coach = coach.get_or_insert_default();
        coach.limits.stop = stop;
        think(coach)
    }));
    outcome.unwrap_or_else(|_| {
        tracing::error!("the engine panicked, and gives no answer");
        *coach = None;
        None
    })
}
