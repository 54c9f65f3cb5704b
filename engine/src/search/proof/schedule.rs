//! When the prover runs, and on what. It takes turns with the α-β search, and gets more nodes the
//! more that search expects one side to win.

use super::{NO_TWIN, Role, Score, Search};
use crate::board::{Situation, Spot};

/// A turn with fewer nodes than this would go on finding its way back to where it was.
const LEAST_NODES: u64 = 48;
/// What a move that is otherwise played at once may take: some hundredths of a second.
const BRIEF_NODES: u64 = 50_000;

impl Search<'_> {
    /// The win that the last search proved, carried on past the reply to it.
    pub(in crate::search) fn continued_win(&mut self) -> Option<(Spot, Score)> {
        let last = self.proofs.last_win.filter(|_| !self.exhaustive)?;
        // The proof has no note of a reply that it knew to be idle, or to be no better than a pass.
        let twin = match self.board.situation() {
            Situation::Block(block) => self.twin_after(last, Some(block)),
            _ => self.twin_after(last, None),
        };
        let is_known = |key| self.proofs.proof(key, Role::Attacker).is_some();
        let is_four = matches!(self.board.situation(), Situation::Block(_));
        let goes_on = is_known(self.board.key()) || is_known(twin) || is_four;
        let nodes = BRIEF_NODES.min(self.budget.expected_nodes() / 4);
        goes_on.then(|| self.prove(Role::Attacker, nodes, twin))?
    }

    /// Keeps a move that is about to be played for the next search, if it is proven to win.
    pub(in crate::search) fn remember_win(&mut self, spot: Spot) {
        let key = self.board.key_after(spot);
        self.proofs.last_win = self.proofs.proof(key, Role::Defender).map(|_| key);
    }

    /// The proven score of a move that needs no search, if it looks like a win and a brief look finds one.
    pub(in crate::search) fn prove_forced_move(
        &mut self,
        spot: Spot,
        score: Score,
    ) -> Option<Score> {
        if score.points() < self.tuning.forced_lead
            || !self.may_prove(score)
            || !self.may_go_deeper()
        {
            return None;
        }
        let continued = self.continued_win().map(|(_, score)| score);
        continued.or_else(|| self.prove_after(spot, Role::Defender, BRIEF_NODES))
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

    /// The same for a win.
    pub(in crate::search) fn prove_move(
        &mut self,
        spot: Spot,
        score: Score,
        searched: u64,
    ) -> Option<Score> {
        let nodes = self.allowance(score, score, searched)?;
        self.prove_after(spot, Role::Defender, nodes)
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
