//! Analyses that go on, in the time that games and the coach leave. Whichever has had least time is
//! next, so a new position gets its first lines at once, however long others have been running.

use std::time::Duration;

use inarow_coach::Analysis;
use inarow_engine::{Limits, Options, Stop};

use crate::hub::{ConnId, JobId};
use crate::limits::ANALYSIS_TIME;

/// A turn is as long as all the analysis's turns before it, since each must first get back to the
/// depth of the last.
const FIRST_TURN: Duration = Duration::from_millis(500);

/// What a server gives to analysis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// For the engine that each thread keeps for it.
    pub(super) engine: Options,
    /// For one position.
    pub(super) time: Option<Duration>,
}

impl Effort {
    pub(crate) const SHARED: Self =
        Self { engine: Options { memory: 32 << 20, threads: 1 }, time: Some(ANALYSIS_TIME) };

    pub(crate) fn personal(engine: Options) -> Self {
        Self { engine, time: None }
    }

    /// Whether too little of its time is left for another turn.
    pub(super) fn is_spent(self, analysis: &Analysis) -> bool {
        self.time.is_some_and(|time| analysis.spent() >= time - time / 8)
    }
}

#[derive(Debug)]
struct Running {
    job_id: JobId,
    spent: Duration,
    stop: Stop,
    is_withdrawn: bool,
}

#[derive(Debug, Default)]
pub(super) struct Analyses {
    waiting: Vec<(JobId, Box<Analysis>)>,
    running: Vec<Running>,
}

impl Analyses {
    pub(super) fn add(&mut self, job_id: JobId, analysis: Box<Analysis>) {
        self.withdraw(job_id.conn);
        self.waiting.push((job_id, analysis));
    }

    /// Gives the connection's analysis back, if it was waiting for a turn.
    pub(super) fn withdraw(&mut self, conn: ConnId) -> Option<Box<Analysis>> {
        for run in self.running.iter_mut().filter(|run| run.job_id.conn == conn) {
            run.is_withdrawn = true;
            run.stop.raise();
        }
        let place = self.waiting.iter().position(|(job_id, _)| job_id.conn == conn)?;
        Some(self.waiting.remove(place).1)
    }

    pub(super) fn withdraw_all(&mut self) {
        self.waiting.clear();
        self.running.iter().for_each(|run| run.stop.raise());
    }

    /// Ends turns, the longest analyses' first, until no more than `threads` go on.
    pub(super) fn shrink_to(&mut self, threads: usize) {
        self.running.sort_by_key(|run| run.spent);
        let going_on = self.running.iter().filter(|run| !run.stop.is_raised());
        going_on.skip(threads).for_each(|run| run.stop.raise());
    }

    pub(super) fn start_next(&mut self, effort: Effort) -> Option<(JobId, Box<Analysis>, Limits)> {
        let next = (0..self.waiting.len()).min_by_key(|&index| self.waiting[index].1.spent())?;
        let (job_id, analysis) = self.waiting.remove(next);
        let spent = analysis.spent();
        let move_time =
            effort.time.map(|time| spent.max(FIRST_TURN).min(time.saturating_sub(spent)));
        let limits = Limits { move_time, ..Limits::default() };
        self.running.push(Running {
            job_id,
            spent,
            stop: limits.stop.clone(),
            is_withdrawn: false,
        });
        Some((job_id, analysis, limits))
    }

    /// Ends a turn. An analysis that is given back waits for its next.
    pub(super) fn finish(&mut self, job_id: JobId, rest: Option<Box<Analysis>>) {
        let run = self.running.extract_if(.., |run| run.job_id == job_id).next();
        let is_wanted = run.is_some_and(|run| !run.is_withdrawn);
        self.waiting.extend(rest.filter(|_| is_wanted).map(|rest| (job_id, rest)));
    }

    pub(super) fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len() + self.running.len()
    }
}
