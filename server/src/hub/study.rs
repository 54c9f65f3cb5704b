//! Requests to an analysis board, which has a thread of its own, and its answers.

use inarow_protocol::v2::{ErrorCode, Event};

use super::refusal::{Handled, Refusal};
use super::{ConnId, Effect, Hub};
use crate::limits::{MAX_STUDY_BACKLOG, STUDY_COST};
use crate::study::{Ask, Task, Wish};

impl Hub {
    /// A board holds only what its user put there, so it is served at any time. What other games
    /// played is help, and is left out whenever analysis would be refused.
    pub(super) fn study(&mut self, conn: ConnId, wish: Wish) -> Handled {
        let cost = if matches!(wish, Wish::Upload(_)) { 1 } else { STUDY_COST };
        let backlog = self.students.entry(conn).or_default();
        if *backlog + cost > MAX_STUDY_BACKLOG {
            let message = "wait for the analysis board's answers before you ask it more";
            return Err(Refusal::new(ErrorCode::TooFast, message));
        }
        *backlog += cost;
        let sees_games = matches!(wish, Wish::Study(_)) && self.check_may_analyse(conn).is_ok();
        if sees_games {
            self.collect(self.context.now);
        }
        let ask = Ask { conn, id: self.context.take_id(conn), cost };
        self.context.effects.push(Effect::Study(Box::new(Task::Serve { ask, wish, sees_games })));
        Ok(())
    }

    pub(super) fn hear_study(&mut self, Ask { conn, id, cost }: Ask, event: Event) {
        let Some(backlog) = self.students.get_mut(&conn) else { return };
        *backlog -= cost;
        if let Event::Study(view) = &event
            && let Err(refusal) = self.context.readers.check(conn, view.rules, None)
        {
            return self.refuse_with_id(conn, id, refusal);
        }
        self.context.send_with_id(conn, id, event);
    }

    pub(super) fn forget_student(&mut self, conn: ConnId) {
        if self.students.remove(&conn).is_some() {
            self.context.effects.push(Effect::Study(Box::new(Task::Left(conn))));
        }
    }
}
