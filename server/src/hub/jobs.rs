//! The one job that the coach may have for each connection, and what comes of its steps.

use inarow_coach::Notebook;
use inarow_protocol::v2::{ErrorCode, Event, Puzzle, RequestId};

use super::refusal::{Handled, Refusal};
use super::timers::Timer;
use super::{Change, ConnId, Effect, Hub, JobId};
use crate::coach::{Job, Output, Sitting};
use crate::limits::{MAX_COACH_JOBS, MAX_PUZZLE_RULE_SETS, PUZZLE_KEPT};

/// What the coach is doing for one connection.
#[derive(Debug, Default)]
pub(super) struct Learner {
    /// The number of its latest job, which alone is heard.
    serial: u64,
    /// The id of the request that its latest job is for.
    id: Option<RequestId>,
    /// Whether that request has yet to get any answer.
    is_waiting: bool,
    pub(super) sitting: Option<Box<Sitting>>,
    /// What it was last told of that sitting's puzzle.
    pub(super) puzzle: Option<Box<Puzzle>>,
    /// For a guest with no key. A member's is in the register.
    notebook: Notebook,
}

pub(super) fn busy() -> Refusal {
    Refusal::new(ErrorCode::Crowded, "the coach is busy: try again in a moment")
}

impl Hub {
    pub(super) fn notebook(&mut self, conn: ConnId) -> Handled<Notebook> {
        Ok(match self.guests[conn].member {
            Some(member) => self.context.store_and_read()?.notebook(member)?,
            None => {
                self.learners.get(&conn).map(|learner| learner.notebook.clone()).unwrap_or_default()
            }
        })
    }

    /// A job takes the place of the connection's last. Only a review goes on after an analysis.
    pub(super) fn start_job(&mut self, conn: ConnId, job: Job) -> Handled {
        self.check_may_be_helped(conn)?;
        if !self.coached.contains(&conn)
            && !self.has_share(conn, MAX_COACH_JOBS, self.coached.iter().copied())
        {
            return Err(busy());
        }
        if !matches!(job, Job::Analyze(_)) {
            self.end_review(conn);
        }
        self.tell_superseded(conn);
        let id = self.context.take_id(conn);
        self.learners.entry(conn).or_default().is_waiting = true;
        self.queue_step(conn, id, Box::new(job));
        Ok(())
    }

    pub(super) fn queue_step(&mut self, conn: ConnId, id: Option<RequestId>, job: Box<Job>) {
        self.coached.insert(conn);
        let learner = self.learners.entry(conn).or_default();
        (learner.serial, learner.id) = (learner.serial + 1, id);
        self.context.effects.push(Effect::StartJob(JobId { conn, serial: learner.serial }, job));
    }

    /// Ends all the coach's work for one who leaves or begins a game. Their supply of puzzles goes
    /// too, so that the next one can draw on that game.
    pub(super) fn stop_job(&mut self, conn: ConnId) {
        self.learners.entry(conn).and_modify(|learner| learner.sitting = None);
        self.drop_job(conn);
        self.stop_thinking(conn);
    }

    pub(super) fn drop_job(&mut self, conn: ConnId) {
        self.end_review(conn);
        if self.coached.remove(&conn) {
            self.tell_superseded(conn);
            self.context.effects.push(Effect::StopJob(conn));
        }
    }

    /// Keeps the puzzle of one who may come back.
    pub(super) fn keep_puzzle(&mut self, conn: ConnId) {
        let Some(learner) = self.learners.get_mut(&conn).filter(|it| it.sitting.is_some()) else {
            return;
        };
        let (sitting, puzzle) = (learner.sitting.take(), learner.puzzle.take());
        let (guest, notebook) = (&self.guests[conn], std::mem::take(&mut learner.notebook));
        self.puzzles
            .insert(guest.secret, Learner { sitting, puzzle, notebook, ..Learner::default() });
        let until = self.context.now + PUZZLE_KEPT;
        self.context.timers.set_kept(Timer::Puzzle(guest.secret), until, guest.owner());
    }

    pub(super) fn take_puzzle_back(&mut self, conn: ConnId) {
        let secret = self.guests[conn].secret;
        if let Some(learner) = self.puzzles.remove(&secret) {
            self.context.timers.cancel(Timer::Puzzle(secret));
            self.learners.insert(conn, learner);
        }
    }

    /// Refuses the request whose job is dropped, if it has an id: its client waits for an answer.
    fn tell_superseded(&mut self, conn: ConnId) {
        let waiting = self.learners.get_mut(&conn).filter(|learner| learner.is_waiting);
        let id = waiting.and_then(|learner| {
            learner.is_waiting = false;
            learner.id
        });
        if id.is_some() {
            let message = "the coach has dropped that, for a later request or a game";
            self.refuse_with_id(conn, id, Refusal::new(ErrorCode::Superseded, message));
        }
    }

    pub(super) fn hear_job(&mut self, JobId { conn, serial }: JobId, output: Option<Box<Output>>) {
        let latest = self.learners.get_mut(&conn).filter(|learner| learner.serial == serial);
        let Some(learner) = latest.filter(|_| self.coached.remove(&conn)) else { return };
        let id = learner.id;
        // The job was a review's step, unless another request is waiting for it.
        let is_review = !learner.is_waiting;
        let Some(mut output) = output else {
            learner.is_waiting = false;
            let refusal = Refusal::not_allowed("the coach found no answer: ask again");
            self.refuse_with_id(conn, id, refusal);
            return if is_review { self.end_review(conn) } else { self.serve_reviews() };
        };
        let rest = output.rest.take();
        learner.is_waiting &= rest.is_some();
        self.deliver(conn, id, *output);
        match rest.map(|rest| *rest) {
            Some(Job::Review(rest)) => self.go_on_reviewing(conn, rest),
            Some(rest) => self.queue_step(conn, id, Box::new(rest)),
            None if is_review => self.end_review(conn),
            None => self.serve_reviews(),
        }
    }

    fn deliver(&mut self, conn: ConnId, id: Option<RequestId>, output: Output) {
        let Output { mut event, note, sitting, .. } = output;
        if let Some(sitting) = sitting {
            self.learners.entry(conn).or_default().sitting = Some(Box::new(sitting));
        }
        // A notebook that cannot be read is left as it is, and the log says why.
        if let Some(note) = note
            && let Ok(mut notebook) = self.notebook(conn)
        {
            let rules = note.rules();
            let change = notebook.add(note);
            notebook.limit_rule_sets(MAX_PUZZLE_RULE_SETS, rules);
            if let Some(Event::Puzzle(puzzle)) = &mut event {
                puzzle.rating = notebook.puzzles().get(&rules).map(|training| training.rating);
                puzzle.change = Some(change);
            }
            match self.guests[conn].member {
                Some(member) => self.context.keep(Change::Notebook(member, Box::new(notebook))),
                None => self.learners.entry(conn).or_default().notebook = notebook,
            }
        }
        if let Some(Event::Puzzle(puzzle)) = &event {
            self.learners.entry(conn).or_default().puzzle = Some(Box::new(puzzle.clone()));
        }
        if let Some(event) = event {
            self.context.send_with_id(conn, id, event);
        }
    }
}
