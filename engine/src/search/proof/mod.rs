//! The prover: a best-first search for a forced win, which leaves out no defence.
//!
//! Each position has an *effort*, a guess at the work that its proof still needs. The attacker's is
//! that of its cheapest move, weighted by how unlikely the move is, and the defender's is the sum
//! over its moves. The prover follows the cheapest attack and the hardest defence, depth first,
//! for as long as the effort stays within a [`Span`]. The evaluation only steers: no proof rests on it.
//!
//! Many defences change nothing, so a position comes with the key of a *twin*: a like position that
//! may be proven already. The twin's moves are then tried first, with no evaluation.

mod attack;
mod defence;
mod efforts;
mod find_zone;
mod idle;
mod open_defences;
#[cfg(test)]
mod replay_tests;
mod schedule;
mod table;
#[cfg(test)]
mod tests;
mod zone;

use super::{FOURS_NODES, Score, Search};
use crate::board::{Situation, Spot};
pub(crate) use efforts::Efforts;
pub(super) use schedule::CONTINUED_NODES;
pub(crate) use table::Proofs;
use table::{Note, Role};

/// The key of a twin where there is none.
const NO_TWIN: u64 = 0;
/// The nodes of each look for a win by fours. A longer one is found as any other win is.
const QUICK_FOURS_NODES: u64 = 30;
/// The evaluation, in points, that is taken for a sure win.
const SURE_POINTS: i32 = 1900;

/// The efforts between which a position is worth working on.
#[derive(Clone, Copy)]
struct Span {
    /// Below this, another defence is more likely to hold.
    floor: f32,
    /// Above this, another attack is more likely to win.
    limit: f32,
}

impl Span {
    const WIDEST: Self = Self { floor: 0.0, limit: 1e12 };

    fn holds(self, effort: f32) -> bool {
        effort > 0.0 && (self.floor..=self.limit).contains(&effort)
    }

    /// The span for a move whose effort counts `weight` times. It is a little wider, so that
    /// rounding cannot send the prover to and fro.
    fn divided_by(self, weight: f32) -> Self {
        Self { floor: self.floor / weight * 0.99, limit: self.limit / weight * 1.01 }
    }
}

/// A move of a position that is being proven.
#[derive(Clone, Copy)]
struct Branch {
    /// `None` is the defender's pass.
    spot: Option<Spot>,
    /// The logarithm of its weight, as [`doubled`] takes it.
    cost: i32,
    /// The effort of the position after it.
    effort: f32,
    /// Once that position is proven, its plies.
    plies: u16,
}

impl Branch {
    /// A move with what the table knows of the position after it, or else with a guess.
    fn new(spot: Option<Spot>, cost: i32, known: Option<Note>, guess: f32) -> Self {
        let (effort, plies) = known.map_or((guess, 0), |known| (known.effort, known.plies));
        Self { spot, cost, effort, plies }
    }

    fn weighted(&self) -> f32 {
        self.effort * doubled(self.cost)
    }
}

/// About 2^(steps / 64), with the same bits on every machine.
fn doubled(steps: i32) -> f32 {
    f32::from_bits(((127 * 64 + steps.clamp(-2000, 2000)) << 17) as u32)
}

impl Search<'_> {
    /// The move and the score of a proof that so many nodes find, in which the side to move has
    /// this role. A defender's move is the one that lasts longest of those tried.
    fn prove(&mut self, role: Role, nodes: u64, twin: u64) -> Option<(Spot, Score)> {
        self.proofs.last_node = self.nodes.saturating_add(nodes);
        self.fours_nodes = QUICK_FOURS_NODES;
        let note = match role {
            Role::Attacker => self.attack(Span::WIDEST, twin),
            Role::Defender => self.defend(Span::WIDEST, twin),
        };
        self.fours_nodes = FOURS_NODES;
        let best = note.is_proven().then(|| note.best.or_else(|| self.only_move()))??;
        self.share_proof(role);
        Some((best, self.score_of_proof(note, role)))
    }

    fn score_of_proof(&self, note: Note, role: Role) -> Score {
        let win = Score::win_at(self.board.ply() + usize::from(note.plies));
        if role == Role::Attacker { win } else { -win }
    }

    /// Puts a proof into the α-β search's table. That is not asked about forced moves, so the proof
    /// goes under the first position with a choice.
    fn share_proof(&mut self, role: Role) {
        let Some(note @ Note { best: Some(best), .. }) = self.proofs.proof(self.board.key(), role)
        else {
            return;
        };
        if let Situation::Block(block) = self.board.situation() {
            self.board.play(block);
            self.share_proof(role.other());
            self.board.undo();
        } else {
            let mut entry = self.new_entry();
            entry.prove(best, self.score_of_proof(note, role).to_table(self.board.ply()));
            self.table.put(self.board.key(), entry);
        }
    }

    /// The next move of a proof that is known, for either side.
    pub(super) fn proven_move(&self) -> Option<Spot> {
        let proof = |role| self.proofs.proof(self.board.key(), role);
        proof(Role::Attacker).or_else(|| proof(Role::Defender))?.best
    }

    fn may_go_on_proving(&self) -> bool {
        !self.stopped && self.nodes < self.proofs.last_node
    }

    /// Evaluates a position for the first time, and guesses its effort: `more` above the usual.
    fn evaluate_effort(&mut self, note: &mut Note, role: Role, more: i32) {
        let points = Score::estimate(self.evaluator.evaluate(self.board).points).points() as i16;
        note.points = Some(if role == Role::Attacker { points } else { -points });
        note.effort = self.guess(note, more);
    }

    /// The effort that an evaluated position seems to need, and `more`.
    fn guess(&self, note: &Note, more: i32) -> f32 {
        let points = note.points.map_or(0, i32::from).min(SURE_POINTS);
        doubled((SURE_POINTS / 2 - points) * self.efforts.by_points / 64 + more)
    }

    /// The key that a move would lead to from a twin's.
    fn twin_after(&self, twin: u64, spot: Option<Spot>) -> u64 {
        twin ^ self.board.key() ^ self.key_after(spot)
    }

    fn key_after(&self, spot: Option<Spot>) -> u64 {
        spot.map_or(self.board.key_after_pass(), |spot| self.board.key_after(spot))
    }

    fn after_pass<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.count_node();
        self.board.pass();
        self.proofs.passes += 1;
        let result = work(self);
        self.proofs.passes -= 1;
        self.board.undo();
        result
    }
}
