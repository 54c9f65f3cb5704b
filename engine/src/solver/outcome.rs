//! Finds who wins a position, and how soon, from the search's answers of yes and no.

use inarow_protocol::{BySide, Side};

use super::goal::Goal;
use super::numbering::State;
use super::prover::Prover;
use super::worker::Halt;

/// The nodes that each way of searching gets in its first turn.
pub(super) const FIRST_BUDGET: u64 = 256;

/// A forced win, and what is known of its length in the winner's stones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Win {
    pub(super) side: Side,
    pub(super) too_few: u8,
    pub(super) enough: u8,
}

impl Win {
    pub(super) fn exactly(side: Side, stones: u8) -> Self {
        Self { side, too_few: stones.saturating_sub(1), enough: stones }
    }
}

/// What is known of one side's chances while the outcome is open.
#[derive(Clone, Copy, Default)]
struct Prospect {
    too_few: u8,
    too_few_by_threats: u8,
}

impl<const N: usize> Prover<'_, N> {
    /// The win that one side can force, if either can.
    ///
    /// A draw shows soonest in a search to the end and a win in a short one, and nothing tells
    /// which it will be, so the searches take turns on a budget that doubles.
    pub(super) fn outcome(&mut self, state: &State<N>) -> Result<Option<Win>, Halt> {
        if state.is_over() {
            let winner = Side::BOTH.into_iter().find(|&side| state.has_won(side));
            return Ok(winner.map(|side| Win::exactly(side, 0)));
        }
        let mut prospects = BySide::<Prospect>::default();
        let mut budget = FIRST_BUDGET;
        let is_open = |prospect: Prospect, side| prospect.too_few < state.stones_left(side);
        while Side::BOTH.into_iter().any(|side| is_open(prospects[side], side)) {
            for side in [state.turn, !state.turn] {
                let prospect = &mut prospects[side];
                if is_open(*prospect, side)
                    && let Some(enough) = self.take_turn(state, side, prospect, budget)?
                {
                    return Ok(Some(Win { side, too_few: prospect.too_few, enough }));
                }
            }
            budget = budget.saturating_mul(2);
        }
        Ok(None)
    }

    /// Spends about `budget` nodes on one side. Returns the stones that it needs, if it wins.
    fn take_turn(
        &mut self,
        state: &State<N>,
        side: Side,
        prospect: &mut Prospect,
        budget: u64,
    ) -> Result<Option<u8>, Halt> {
        // A board too large for one word is seldom searched to its end.
        let short = if N == 1 { budget / 16 } else { budget };
        match self.ask(state, side, Goal::EVER, budget)? {
            Some(true) => return Ok(Some(state.stones_left(side))),
            Some(false) => prospect.too_few = state.stones_left(side),
            None => {}
        }
        if let Some(enough) =
            self.deepen(state, side, Goal::within, &mut prospect.too_few, short)?
        {
            return Ok(Some(enough));
        }
        prospect.too_few_by_threats = prospect.too_few_by_threats.max(prospect.too_few);
        self.deepen(state, side, Goal::by_threats, &mut prospect.too_few_by_threats, short)
    }

    /// Allows one stone more than `too_few` until that is enough or `budget` nodes are spent.
    fn deepen(
        &mut self,
        state: &State<N>,
        side: Side,
        goal: fn(u8) -> Goal,
        too_few: &mut u8,
        budget: u64,
    ) -> Result<Option<u8>, Halt> {
        let end = self.nodes.saturating_add(budget);
        while *too_few < state.stones_left(side) {
            match self.ask(state, side, goal(*too_few + 1), end.saturating_sub(self.nodes))? {
                Some(true) => return Ok(Some(*too_few + 1)),
                Some(false) => *too_few += 1,
                None => break,
            }
        }
        Ok(None)
    }

    /// Narrows down a win's length for `budget` nodes; with no end to them, until it is exact.
    pub(super) fn measure(&mut self, state: &State<N>, win: Win, budget: u64) -> Result<Win, Halt> {
        let Win { side, mut too_few, enough } = win;
        if too_few + 1 >= enough {
            return Ok(win);
        }
        let enough =
            self.deepen(state, side, Goal::within, &mut too_few, budget)?.unwrap_or(enough);
        Ok(Win { side, too_few, enough })
    }

    /// The win that one side can force, with its exact length.
    pub(super) fn exact(&mut self, state: &State<N>) -> Result<Option<Win>, Halt> {
        self.outcome(state)?.map(|win| self.measure(state, win, u64::MAX)).transpose()
    }
}
