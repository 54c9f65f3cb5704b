//! The one analysis that may go on for each connection.

use std::collections::HashMap;

use inarow_coach::{Analysis, Goal, winning_line};
use inarow_protocol::v2::{ErrorCode, RequestId, Think, Thoughts};
use inarow_protocol::{Position, Side};

use super::jobs::busy;
use super::refusal::{Handled, Refusal};
use super::{ConnId, Effect, Hub, JobId};
use crate::limits::MAX_ANALYSES;

#[derive(Debug, Default)]
pub(super) struct Thinkers {
    /// The number of each one's analysis, which alone is heard, and the id of its request.
    asked: HashMap<ConnId, (u64, Option<RequestId>)>,
    last_serial: u64,
}

impl Hub {
    pub(super) fn think(&mut self, conn: ConnId, asked: &Think) -> Handled {
        self.check_may_analyse(conn)?;
        let analysis = analysis(asked)?;
        let others = &self.thinkers.asked;
        if !others.contains_key(&conn)
            && !self.has_share(conn, MAX_ANALYSES, others.keys().copied())
        {
            return Err(busy());
        }
        self.stop_thinking(conn);
        self.thinkers.last_serial += 1;
        let serial = self.thinkers.last_serial;
        self.thinkers.asked.insert(conn, (serial, self.context.take_id(conn)));
        self.context.effects.push(Effect::Think(JobId { conn, serial }, Box::new(analysis)));
        Ok(())
    }

    pub(super) fn stop_thinking(&mut self, conn: ConnId) {
        let message = "that analysis has been stopped";
        self.end_thinking(conn, Refusal::new(ErrorCode::Superseded, message));
    }

    /// A request with an id is always told why, since its client waits for an answer.
    fn end_thinking(&mut self, conn: ConnId, why: Refusal) {
        let Some((_, id)) = self.thinkers.asked.remove(&conn) else { return };
        self.context.effects.push(Effect::StopThinking(conn));
        if id.is_some() || why.code != ErrorCode::Superseded {
            self.refuse_with_id(conn, id, why);
        }
    }

    pub(super) fn hear_thoughts(&mut self, JobId { conn, serial }: JobId, thoughts: Thoughts) {
        let Some(&(_, id)) = self.thinkers.asked.get(&conn).filter(|it| it.0 == serial) else {
            return;
        };
        // A round may have begun since it was asked for, or a game on another device.
        if let Err(refusal) = self.check_may_analyse(conn) {
            return self.end_thinking(conn, refusal);
        }
        if thoughts.done {
            self.thinkers.asked.remove(&conn);
        }
        self.context.send_with_id(conn, id, thoughts.into());
    }
}

fn analysis(asked: &Think) -> Handled<Analysis> {
    let sides = [(&asked.x, Side::X), (&asked.o, Side::O)];
    let stones =
        sides.into_iter().flat_map(|(cells, side)| cells.iter().map(move |&it| (it, side)));
    let position = Position::set_up(asked.rules, stones, asked.turn);
    let position = position.map_err(|cause| Refusal::bad(cause.to_string()))?;
    if winning_line(&position).is_some() || position.legal_cells().next().is_none() {
        return Err(Refusal::bad("the game is over in that position"));
    }
    let goal = match asked.lines.map_or(Goal::USUAL_LINES, usize::from) {
        _ if asked.defences => Goal::Defences,
        count @ 1..=Goal::MAX_LINES => Goal::Best(count),
        _ => return Err(Refusal::bad(format!("ask for 1 to {} lines", Goal::MAX_LINES))),
    };
    Ok(Analysis::new(position, goal, asked.last))
}
