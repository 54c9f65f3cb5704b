//! The solver's three answers: a move that keeps the outcome, all the best moves, every value.

use inarow_protocol::{Cell, Outcome};

use super::cells::Cells;
use super::goal::Goal;
use super::numbering::State;
use super::outcome::{FIRST_BUDGET, Win};
use super::prover::Prover;
use super::symmetry;
use super::worker::Halt;
use super::{BestMoves, Solution};
use crate::{Analysis, Value};

/// What the solver can be asked for.
pub(super) trait Answer: Sized {
    fn find<const N: usize>(prover: &mut Prover<N>, state: &State<N>) -> Result<Self, Halt>;
}

impl Answer for Solution {
    fn find<const N: usize>(prover: &mut Prover<N>, state: &State<N>) -> Result<Self, Halt> {
        // A little more search keeps the winner from dawdling, and the loser from giving up.
        let win = prover.outcome(state)?;
        let budget = FIRST_BUDGET + prover.nodes / 16;
        let win = win.map(|win| prover.measure(state, win, budget)).transpose()?;
        let best = prover.first_keeping(state, win)?;
        Ok(Self {
            outcome: win.map_or(Outcome::Draw, |win| Outcome::win_for(win.side)),
            best: prover.numbering.cell(best),
            nodes: prover.nodes,
        })
    }
}

impl Answer for BestMoves {
    fn find<const N: usize>(prover: &mut Prover<N>, state: &State<N>) -> Result<Self, Halt> {
        let win = prover.exact(state)?;
        let keeps =
            |prover: &mut Prover<N>, cell| prover.keeps(state, win, cell, u64::MAX)?.ok_or(Halt);
        let mut cells = prover.for_each_move(state, keeps)?;
        cells.retain(|&(_, keeps)| keeps);
        let cells = cells.into_iter().map(|(cell, _)| prover.numbering.cell(cell));
        let mut cells: Vec<Cell> = cells.collect();
        cells.sort();
        Ok(Self { value: value_of(state, win), cells, nodes: prover.nodes })
    }
}

impl Answer for Analysis {
    fn find<const N: usize>(prover: &mut Prover<N>, state: &State<N>) -> Result<Self, Halt> {
        let mut wins = prover.for_each_move(state, |prover, cell| {
            let win = prover.exact(&state.after(cell))?;
            Ok(win.map(|win| Win::exactly(win.side, win.enough + u8::from(win.side == state.turn))))
        })?;
        wins.sort_by_key(|&(_, win)| std::cmp::Reverse(value_of(state, win)));
        let &(best, win) = wins.first().ok_or(Halt)?;
        let valued = |&(cell, win): &_| (prover.numbering.cell(cell), value_of(state, win));
        let cells = wins.iter().map(valued).collect();
        let line = prover.line(state.clone(), win, best);
        Ok(Self { cells, line, depth: state.free.len() as u16, nodes: prover.nodes })
    }
}

impl<const N: usize> Prover<'_, N> {
    /// Best play from `cell` to the end of the game, or as far as the limits allow.
    fn line(&mut self, mut state: State<N>, mut win: Option<Win>, mut cell: usize) -> Vec<Cell> {
        let mut line = Vec::new();
        loop {
            line.push(self.numbering.cell(cell));
            win = win
                .map(|win| Win::exactly(win.side, win.enough - u8::from(win.side == state.turn)));
            state = state.after(cell);
            match self.first_keeping(&state, win) {
                Ok(next) => cell = next,
                Err(Halt) => return line,
            }
        }
    }

    /// Judges every move, the most promising first, and mirror images only once.
    fn for_each_move<T: Copy>(
        &mut self,
        state: &State<N>,
        mut judge: impl FnMut(&mut Self, usize) -> Result<T, Halt>,
    ) -> Result<Vec<(usize, T)>, Halt> {
        let symmetries =
            symmetry::keeping(&self.numbering.symmetries, [&state.lines.x, &state.lines.o]);
        let mut judged: Vec<(usize, T)> = Vec::new();
        for cell in state.moves() {
            let image = |symmetry: &&symmetry::Renumbering| symmetry.image(Cells::<N>::only(cell));
            let images = symmetries.iter().map(image).fold(Cells::NONE, |all, one| all | one);
            let judgement = match judged.iter().find(|&&(other, _)| images.has(other)) {
                Some(&(_, judgement)) => judgement,
                None => judge(self, cell)?,
            };
            judged.push((cell, judgement));
        }
        Ok(judged)
    }

    /// A move that keeps what is known of the position. The moves take turns, so that the one
    /// whose proof is in the table is found before much is spent on the others.
    fn first_keeping(&mut self, state: &State<N>, win: Option<Win>) -> Result<usize, Halt> {
        let mut moves = if state.is_over() { Vec::new() } else { state.moves() };
        let mut budget = FIRST_BUDGET / 4;
        while !moves.is_empty() {
            for cell in std::mem::take(&mut moves) {
                match self.keeps(state, win, cell, budget)? {
                    Some(true) => return Ok(cell),
                    Some(false) => {}
                    None => moves.push(cell),
                }
            }
            budget = budget.saturating_mul(2);
        }
        Err(Halt)
    }

    /// Whether a move wins as fast as `win`, loses as slowly, or holds the draw.
    fn keeps(
        &mut self,
        state: &State<N>,
        win: Option<Win>,
        cell: usize,
        budget: u64,
    ) -> Result<Option<bool>, Halt> {
        let (side, goal) = match win {
            Some(win) if win.side == state.turn => (win.side, Goal::within(win.enough - 1)),
            Some(win) => (win.side, Goal::within(win.too_few)),
            None => (!state.turn, Goal::EVER),
        };
        let next = state.after(cell);
        let by_threats = Goal::by_threats(goal.stones);
        if side == state.turn && N > 1 && self.ask(&next, side, by_threats, budget)? == Some(true) {
            return Ok(Some(true));
        }
        Ok(self.ask(&next, side, goal, budget)?.map(|wins| wins == (side == state.turn)))
    }
}

/// What the position is worth to the side to move.
fn value_of<const N: usize>(state: &State<N>, win: Option<Win>) -> Value {
    match win.map(|win| (win.side == state.turn, state.ply_of(win.side, win.enough))) {
        Some((true, plies)) => Value::Win { plies },
        Some((false, plies)) => Value::Loss { plies },
        None => Value::Draw,
    }
}
