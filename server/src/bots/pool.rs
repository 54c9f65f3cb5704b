//! The threads on which the bot thinks, so that no table waits for another's search.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use inarow_coach::{Analysis, Coach};
use inarow_engine::{Engine, Limits, Stop};
use inarow_protocol::GameId;
use inarow_protocol::v2::Thoughts;

use super::Load;
use super::analyses::{Analyses, Effort};
use super::job_queue::JobQueue;
use super::schedule::Schedule;
use crate::coach::{Job, remark, thoughts};
use crate::hub::{Answer, ConnId, Decision, Input, JobId, Question};

/// How long a thread has been free before it analyses. A review's next step comes sooner.
const LULL: Duration = Duration::from_millis(20);

/// How a thread answers a question with its engine.
pub(super) type Search = fn(&mut Engine, &Question, &Limits) -> Option<Decision>;

/// Dropping it ends every search, and the threads with them.
pub(super) struct Pool(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    work: Condvar,
    crowding: Condvar,
    threads: usize,
    effort: Effort,
    search: Search,
    deliver: Box<dyn Fn(Input) + Send + Sync>,
}

struct State {
    schedule: Schedule,
    jobs: JobQueue,
    analyses: Analyses,
    workers: usize,
    has_timekeeper: bool,
    closed: bool,
    load: Load,
}

impl Pool {
    pub(super) fn new(
        threads: usize,
        bot_time: Duration,
        effort: Effort,
        search: Search,
        deliver: impl Fn(Input) + Send + Sync + 'static,
    ) -> Self {
        let (schedule, load) = (Schedule::new(threads, bot_time), Load::default());
        let (jobs, analyses) = Default::default();
        let state = State {
            schedule,
            jobs,
            analyses,
            workers: 0,
            has_timekeeper: false,
            closed: false,
            load,
        };
        Self(Arc::new(Shared {
            state: Mutex::new(state),
            work: Condvar::new(),
            crowding: Condvar::new(),
            threads,
            effort,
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

    pub(super) fn think(&self, job_id: JobId, analysis: Box<Analysis>) {
        let mut state = self.0.lock();
        state.analyses.add(job_id, analysis);
        if !self.staff(&mut state)
            && let Some(analysis) = state.analyses.withdraw(job_id.conn)
        {
            (self.0.deliver)(Input::Thought(job_id, given_up(&analysis, NO_ANSWER)));
        }
        let spare = self.0.spare_threads(&state);
        state.analyses.shrink_to(spare.saturating_sub(1));
        self.0.work.notify_one();
    }

    pub(super) fn stop_thinking(&self, conn: ConnId) {
        self.0.lock().analyses.withdraw(conn);
    }

    /// Finds a thread for new work, by starting one or by ending an analysis's turn. It says
    /// whether there is any thread.
    fn staff(&self, state: &mut State) -> bool {
        let tasks = state.schedule.len() + state.jobs.len() + state.analyses.len();
        if state.workers < tasks.min(self.0.threads) {
            state.workers += usize::from(self.spawn("bot", Shared::work));
        }
        let spare = self.0.spare_threads(state);
        state.analyses.shrink_to(spare);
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
        state.analyses.withdraw_all();
        self.0.work.notify_all();
        self.0.crowding.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The threads that neither a game nor the coach wants.
    fn spare_threads(&self, state: &State) -> usize {
        state.workers.saturating_sub(state.schedule.len() + state.jobs.len())
    }

    fn work(&self) {
        let (mut coach, mut analyst, mut was_busy) = (None, None, false);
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
                was_busy = true;
                continue;
            }
            let Some((question, limits)) = state.schedule.start_next(Instant::now()) else {
                state = if !state.analyses.is_waiting() {
                    self.work.wait(state).unwrap_or_else(PoisonError::into_inner)
                } else if std::mem::take(&mut was_busy) {
                    self.work.wait_timeout(state, LULL).unwrap_or_else(PoisonError::into_inner).0
                } else {
                    self.analyse(state, &mut analyst)
                };
                continue;
            };
            if state.schedule.is_crowded() {
                self.crowding.notify_one();
            }
            drop(state);
            let answer = self.answer(&mut coach, &question, &limits);
            state = self.lock();
            state.schedule.finish(&question);
            state.load.searches += 1;
            state.load.failures += u64::from(answer.decision.is_none());
            state.load.time += answer.took;
            (self.deliver)(Input::Answered(answer));
        }
    }

    /// Gives the next analysis a turn, on an engine whose table no game or review empties.
    fn analyse<'a>(
        &'a self,
        mut state: MutexGuard<'a, State>,
        engine: &mut Option<Engine>,
    ) -> MutexGuard<'a, State> {
        let Some((job_id, mut analysis, limits)) = state.analyses.start_next(self.effort) else {
            return state;
        };
        drop(state);
        let (tell, mut told) =
            (|thoughts| (self.deliver)(Input::Thought(job_id, thoughts)), thoughts(&analysis));
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let engine = engine.get_or_insert_with(|| Engine::new(self.effort.engine));
            analysis.run(engine, &limits, &mut |so_far| {
                let news = thoughts(so_far);
                if news != told || so_far.lines().is_empty() && !limits.stop.is_raised() {
                    tell(Box::new(news.clone()));
                    told = news;
                }
            });
        }));
        let is_spent = self.effort.is_spent(&analysis);
        if outcome.is_err() {
            tracing::error!("the engine panicked, and ends an analysis");
            *engine = None;
            tell(given_up(&analysis, NO_ANSWER));
        } else if is_spent && !analysis.is_done() {
            tell(given_up(&analysis, OUT_OF_TIME));
        }
        let goes_on = outcome.is_ok() && !is_spent && !analysis.is_done();
        let mut state = self.lock();
        state.analyses.finish(job_id, goes_on.then_some(analysis));
        state
    }

    fn answer(&self, coach: &mut Option<Coach>, question: &Question, limits: &Limits) -> Answer {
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

const NO_ANSWER: &str = "The engine has failed.";
const OUT_OF_TIME: &str = "That is as long as this server thinks about one position.";

fn given_up(analysis: &Analysis, why: &str) -> Box<Thoughts> {
    Box::new(thoughts(analysis).done(true).note(why.to_owned()))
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
