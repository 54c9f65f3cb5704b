//! What the games of a match show to be amiss: forfeits, and time that is taken from the margin.

use std::collections::HashMap;

use inarow_protocol::{Reason, Side};
use inarow_records::SavedGame;

use super::plan::Plan;
use crate::Control;
use crate::player::TimeControl;
use crate::results::forfeit_kind;

/// The most of a player's faults that get a warning each, so that one broken program hides no
/// other. The record file has the story of every one.
const MAX_FAULTS: usize = 3;
/// A program is reported once it has taken this many times its time.
const OVERSTEP: f64 = 1.5;
/// Time is worth a warning only if it is more than this, which a few slow wakings could explain.
const SLACK_MS: f64 = 50.0;

pub(super) struct Warnings {
    /// By name, the faults that have been told.
    faults: HashMap<String, Vec<String>>,
    /// By name, the timed programs that have not been reported.
    budgets: HashMap<String, Budget>,
    control: Control,
}

struct Budget {
    time: TimeControl,
    given_ms: f64,
    taken_ms: f64,
}

impl Warnings {
    pub(super) fn new(plan: &Plan, control: &Control) -> Self {
        let programs = plan.entrants.iter().filter(|entrant| entrant.spec.is_program());
        let budgets = programs.map(|entrant| {
            (entrant.spec.name.clone(), Budget { time: entrant.time, given_ms: 0.0, taken_ms: 0.0 })
        });
        Self { faults: HashMap::new(), budgets: budgets.collect(), control: control.clone() }
    }

    pub(super) fn consider(&mut self, saved: &SavedGame) {
        self.consider_fault(saved);
        Side::BOTH.into_iter().for_each(|side| _ = self.consider_time(saved, side));
    }

    fn consider_fault(&mut self, saved: &SavedGame) -> Option<()> {
        let (fault, loser) = (saved.fault.as_ref()?, saved.name(!saved.record.result.winner()?));
        let (story, is_first) = (forfeit_story(saved)?, self.faults.is_empty());
        let told = self.faults.entry(loser.into()).or_default();
        if told.len() < MAX_FAULTS && !told.contains(fault) {
            told.push(fault.clone());
            let advice = is_first.then(|| format!("\n{}", advice(saved.record.reason)));
            self.control.warn(story + &advice.unwrap_or_default());
        }
        Some(())
    }

    fn consider_time(&mut self, saved: &SavedGame, side: Side) -> Option<()> {
        let (name, used) = (saved.name(side), saved.time?[side]);
        let budget = self.budgets.get_mut(name)?;
        budget.given_ms += budget.time.for_moves(used.moves as u32)?.as_secs_f64() * 1000.0;
        budget.taken_ms += used.total_ms;
        if budget.taken_ms > OVERSTEP * budget.given_ms + SLACK_MS {
            let Budget { time, given_ms, taken_ms } = self.budgets.remove(name)?;
            self.control.warn(format!(
                "{name} takes {:.1} times its time ({time}), and only the margin saves it. That \
                 favours it: give everyone more time, or lower --margin",
                taken_ms / given_ms
            ));
        }
        Some(())
    }
}

fn advice(reason: Reason) -> &'static str {
    match reason {
        Reason::Time => "--movetime, --clock, --margin and --startup set the time that it has.",
        _ => "--log DIR keeps all that it hears and says, standard error too.",
    }
}

pub(super) fn forfeit_story(saved: &SavedGame) -> Option<String> {
    let (fault, loser) = (saved.fault.as_ref()?, saved.name(!saved.record.result.winner()?));
    Some(format!("{loser} forfeits game {} ({}): {fault}", saved.record.game, forfeit_kind(saved)?))
}
