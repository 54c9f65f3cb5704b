//! The bot's side of the server: which thread answers a question, and with what engine.

mod analyses;
mod job_queue;
mod pool;
mod schedule;
#[cfg(test)]
mod tests;

use std::time::Duration;

use inarow_coach::Analysis;
use inarow_engine::{Engine, Limits};
use inarow_protocol::{GameId, Rules};

pub(crate) use self::analyses::Effort;
use self::pool::Pool;
use crate::coach::Job;
use crate::hub::{ConnId, Decision, Input, JobId, Question, Task};

/// What the bot is doing and has done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    pub(crate) waiting: usize,
    pub(crate) searches: u64,
    pub(crate) failures: u64,
    pub(crate) time: Duration,
}

/// Dropping it ends every search.
pub(crate) struct Bots {
    deep: Pool,
    /// For 3×3, which is solved in an instant and should not queue behind searches of a second.
    instant: Pool,
}

impl Bots {
    pub(crate) fn new(
        threads: usize,
        bot_time: Duration,
        effort: Effort,
        deliver: impl Fn(Input) + Clone + Send + Sync + 'static,
    ) -> Self {
        Self {
            deep: Pool::new(threads.max(1), bot_time, effort, search, deliver.clone()),
            instant: Pool::new(1, bot_time, effort, unhurried_search, deliver),
        }
    }

    pub(crate) fn ask(&self, question: Question) {
        let is_instant = question.position.rules() == Rules::TICTACTOE;
        if is_instant { &self.instant } else { &self.deep }.ask(question);
    }

    pub(crate) fn withdraw(&self, game: GameId) {
        self.deep.withdraw(game);
        self.instant.withdraw(game);
    }

    pub(crate) fn start_job(&self, job_id: JobId, job: Box<Job>) {
        self.deep.start_job(job_id, job);
    }

    pub(crate) fn stop_job(&self, conn: ConnId) {
        self.deep.stop_job(conn);
    }

    pub(crate) fn think(&self, job_id: JobId, analysis: Box<Analysis>) {
        self.deep.think(job_id, analysis);
    }

    pub(crate) fn stop_thinking(&self, conn: ConnId) {
        self.deep.stop_thinking(conn);
    }

    pub(crate) fn load(&self) -> Load {
        let (deep, instant) = (self.deep.load(), self.instant.load());
        Load {
            waiting: deep.waiting + instant.waiting,
            searches: deep.searches + instant.searches,
            failures: deep.failures + instant.failures,
            time: deep.time + instant.time,
        }
    }
}

fn search(engine: &mut Engine, question: &Question, limits: &Limits) -> Option<Decision> {
    let &Question { ref position, task, level, seed, .. } = question;
    Some(match task {
        Task::Move => {
            let choice = engine.choose(position, level, seed, limits)?;
            Decision::Move(choice.cell, choice.value)
        }
        Task::Swap2(step) if step.takes_stones() => {
            Decision::Stones(engine.swap2_stones(position, seed, limits))
        }
        Task::Swap2(step) => {
            Decision::Choice(engine.swap2_choice(position, step, level, seed, limits))
        }
    })
}

/// Finishes every search, so that play stays perfect however busy the server is.
fn unhurried_search(engine: &mut Engine, question: &Question, _: &Limits) -> Option<Decision> {
    search(engine, question, &Limits::default())
}
