//! When the prover runs, and on what. It takes turns with the α-β search, and gets more nodes the
//! more that search expects one side to win.

use super::{NO_TWIN, Role, Score, Search};
use crate::board::{Situation, Spot};
use crate::search::ScoredMove;

/// A turn with fewer nodes than this would go on finding its way back to where it was.
const LEAST_NODES: u64 = 48;
/// What a move that is otherwise played at once may take: some hundredths of a second.
const BRIEF_NODES: u64 = 50_000;
/// What going on with a win may take. It is known to be there, so this is seldom more than a few.
pub(in crate::search) const CONTINUED_NODES: u64 = 1_000_000;

impl Search<'_> {
    /// The win that the last search announced, carried on past the reply to it.
    pub(in crate::search) fn continued_win(&mut self, most_nodes: u64) -> Option<(Spot, Score)> {
        let last = self.proofs.last_win.filter(|_| self.proofs.has_room() && !self.exhaustive)?;
        // The proof has no note of a reply that it knew to be idle, or to be no better than a pass.
        let twin = match self.board.situation() {
            Situation::Block(block) => self.twin_after(last, Some(block)),
            _ => self.twin_after(last, None),
        };
        let nodes = most_nodes.min(self.budget.expected_nodes() / 2);
        self.searched_win().or_else(|| self.prove(Role::Attacker, nodes, twin))
    }

    /// A win here that the α-β search has proven, of which the prover may know nothing.
    fn searched_win(&self) -> Option<(Spot, Score)> {
        let entry = self.table.get(self.board.key()).filter(|entry| entry.bound.is_at_least())?;
        let score = Score::from_table(entry.score, self.board.ply());
        score.is_proven_win().then_some((entry.best?, score))
    }

    /// Keeps a move that is about to be played for the next search, if it is proven to win.
    pub(crate) fn remember_win(&mut self, best: ScoredMove) {
        self.proofs.last_win = best.score.is_proven_win().then(|| self.board.key_after(best.spot));
    }

    /// The proven score of a move that needs no search, if it goes on with the last search's win,
    /// or looks like a win and a brief look finds one.
    pub(in crate::search) fn prove_forced_move(
        &mut self,
        spot: Spot,
        score: Score,
    ) -> Option<Score> {
        if !self.may_prove(score) || !self.may_go_deeper() {
            return None;
        }
        match self.continued_win(CONTINUED_NODES) {
            Some((_, score)) => Some(score),
            None if score.points() < self.tuning.forced_lead => None,
            None => self.prove_after(spot, Role::Defender, BRIEF_NODES),
        }
    }

    /// The root's result, if a turn after so many nodes of search proves what `score` expects.
    pub(in crate::search) fn prove_root(
        &mut self,
        score: Score,
        searched: u64,
    ) -> Option<(Spot, Score)> {
        let role = if score.is_loss() { Role::Defender } else { Role::Attacker };
        let nodes =
            self.allowance(score, if score.is_loss() { -score } else { score }, searched)?;
        self.prove(role, nodes, NO_TWIN)
    }

    /// The proven loss of a move with this score, if a turn after so many nodes of search finds one.
    pub(in crate::search) fn refute_move(
        &mut self,
        spot: Spot,
        score: Score,
        searched: u64,
    ) -> Option<Score> {
        let nodes = self.allowance(score, -score, searched)?;
        self.prove_after(spot, Role::Attacker, nodes)
    }

    /// The proven win of a move with this score, if a turn after so many nodes of search finds one.
    pub(in crate::search) fn prove_move(
        &mut self,
        spot: Spot,
        score: Score,
        searched: u64,
    ) -> Option<Score> {
        let nodes = self.allowance(score, score, searched)?;
        self.prove_after(spot, Role::Defender, nodes)
    }

    /// Whether the prover has shown that a move loses.
    pub(crate) fn is_refuted(&self, spot: Spot) -> bool {
        self.proofs.proof(self.board.key_after(spot), Role::Attacker).is_some()
    }

    fn may_prove(&self, score: Score) -> bool {
        self.proofs.has_room() && !self.stopped && !self.is_final(score)
    }

    /// The nodes of a turn for an attacker with this lead, unless it gets none.
    fn allowance(&self, score: Score, lead: Score, searched: u64) -> Option<u64> {
        let tuning = &self.tuning;
        let share = if lead.is_win() {
            tuning.presumed_share
        } else {
            ((lead.points() - tuning.least_lead) * tuning.lead_share / 256).min(tuning.most_share)
        };
        let nodes = searched.saturating_mul(u64::try_from(share).ok()?) / 64;
        (nodes >= LEAST_NODES && self.may_prove(score)).then_some(nodes)
    }

    /// A move's proven score, where the other side has this role in the proof.
    fn prove_after(&mut self, spot: Spot, role: Role, nodes: u64) -> Option<Score> {
        self.play(spot);
        let proven = self.prove(role, nodes, NO_TWIN);
        self.board.undo();
        Some(-proven?.1)
    }
}
