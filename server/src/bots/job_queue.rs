//! The coach's jobs, which share the bot's threads. While games wait, they get at most half of one.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use inarow_engine::Stop;

use crate::coach::Job;
use crate::hub::{ConnId, JobId};

#[derive(Debug, Default)]
pub(super) struct JobQueue {
    waiting: VecDeque<(JobId, Box<Job>)>,
    running: Vec<(JobId, Stop)>,
    /// Until then, a game that waits goes first.
    resting_until: Option<Instant>,
}

impl JobQueue {
    pub(super) fn add(&mut self, job_id: JobId, job: Box<Job>) {
        self.withdraw(job_id.conn);
        self.waiting.push_back((job_id, job));
    }

    pub(super) fn withdraw(&mut self, conn: ConnId) {
        self.waiting.retain(|(job_id, _)| job_id.conn != conn);
        self.running.iter().filter(|(it, _)| it.conn == conn).for_each(|(_, stop)| stop.raise());
    }

    pub(super) fn withdraw_all(&mut self) {
        self.waiting.clear();
        self.running.iter().for_each(|(_, stop)| stop.raise());
    }

    pub(super) fn start_next(
        &mut self,
        games_wait: bool,
        now: Instant,
    ) -> Option<(JobId, Box<Job>, Stop)> {
        let is_resting =
            !self.running.is_empty() || self.resting_until.is_some_and(|end| now < end);
        if games_wait && is_resting {
            return None;
        }
        // A hint or an analysis is one step, for which somebody is looking at the screen.
        let is_long = |job: &Job| matches!(job, Job::Review(_) | Job::FindPuzzle(..));
        let next = self.waiting.iter().position(|(_, job)| !is_long(job)).unwrap_or(0);
        let ((job_id, job), stop) = (self.waiting.remove(next)?, Stop::default());
        self.running.push((job_id, stop.clone()));
        Some((job_id, job, stop))
    }

    pub(super) fn finish(&mut self, job_id: JobId, took: Duration, now: Instant) {
        self.running.retain(|&(other, _)| other != job_id);
        self.resting_until = Some(now + took);
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len() + self.running.len()
    }
}

#[cfg(test)]
mod tests {
    use inarow_protocol::{Game, Rules};

    use super::*;

    #[test]
    fn a_hint_goes_before_the_long_jobs_that_wait() {
        let (mut queue, rules) = (JobQueue::default(), Rules::GOMOKU);
        let puzzle =
            Job::FindPuzzle(inarow_coach::Supply::seeded(rules, vec![], 1), Default::default());
        let hint = Job::Hint(inarow_protocol::GameId(1), Game::new(rules));
        for (conn, job) in [(ConnId(1), puzzle), (ConnId(2), hint)] {
            queue.add(JobId { conn, serial: 1 }, Box::new(job));
        }
        let order = [(); 2].map(|()| queue.start_next(false, Instant::now()).unwrap().0.conn);
        assert_eq!(order, [ConnId(2), ConnId(1)]);
    }

    #[test]
    fn a_step_is_followed_by_as_much_time_for_the_games_that_wait() {
        let (mut queue, start, second) =
            (JobQueue::default(), Instant::now(), Duration::from_secs(1));
        for conn in [1, 2, 3].map(ConnId) {
            queue.add(
                JobId { conn, serial: 1 },
                Box::new(Job::Analyze(inarow_protocol::Referee::new(
                    Game::new(Rules::GOMOKU),
                    Default::default(),
                ))),
            );
        }
        let (first, ..) = queue.start_next(true, start).unwrap();
        queue.finish(first, second, start + second);
        assert!(queue.start_next(true, start + second).is_none());
        let (job_id, _, stop) = queue.start_next(true, start + 2 * second).unwrap();
        queue.withdraw(job_id.conn);
        assert_eq!((job_id.conn, stop.is_raised()), (ConnId(2), true));
        assert!(queue.start_next(false, start + 2 * second).is_some());
    }
}
