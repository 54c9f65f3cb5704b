//! Settles a position of the blocking game without a search, where that can be done.

use super::cells::Cells;
use super::key::{Key, Role};
use super::lines::{self, Line, Outlook};
use super::pairing;
use super::proofs::Fact;
use super::worker::{Halt, Worker};

/// A line's weight in the order of the maker's moves, by its size.
const MAKER_WEIGHTS: [u32; 9] = [0, 128, 64, 32, 16, 8, 4, 2, 1];

/// Who wins the blocking game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proof<const N: usize> {
    pub(super) maker_wins: bool,
    /// The winner would still win if the loser held every free cell outside these.
    pub(super) zone: Cells<N>,
}

impl<const N: usize> Proof<N> {
    pub(super) fn made(zone: Cells<N>) -> Self {
        Self { maker_wins: true, zone }
    }

    pub(super) fn blocked(zone: Cells<N>) -> Self {
        Self { maker_wins: false, zone }
    }

    pub(super) fn using(self, cells: Cells<N>) -> Self {
        Self { zone: self.zone | cells, ..self }
    }

    /// The table keeps one word of a zone, so all of the position's `cells` beyond it count.
    pub(super) fn recalled(fact: Fact, cells: Cells<N>) -> Self {
        Self { maker_wins: fact.flag, zone: Cells::around_first_word(fact.bits) & cells }
    }
}

impl<const N: usize> From<Proof<N>> for Fact {
    fn from(proof: Proof<N>) -> Self {
        Self { flag: proof.maker_wins, bits: proof.zone.words()[0] }
    }
}

pub(super) enum Glance<const N: usize> {
    Settled(Proof<N>),
    Unsettled(Unsettled<N>),
}

/// What a glance leaves for the search of a position.
pub(super) struct Unsettled<const N: usize> {
    pub(super) key: Key,
    pub(super) outlook: Outlook<N>,
    /// The cells whose lines were paired off.
    twins: Cells<N>,
    /// The lines that the attempt at a pairing left out.
    pub(super) unpaired: u32,
}

impl<const N: usize> Unsettled<N> {
    /// Turns a proof for the lines that were left into one for them all.
    fn widen(&self, proof: Proof<N>) -> Proof<N> {
        if proof.maker_wins { proof } else { proof.using(self.twins) }
    }
}

impl<const N: usize> Worker<'_, N> {
    /// Looks at a position with the maker to move. It removes the lines that twins pair off, leaves
    /// the others surveyed, and keeps its zone off the cells to `avoid` where that is easy.
    pub(super) fn glance(
        &mut self,
        lines: &mut Vec<Line<N>>,
        avoid: Cells<N>,
    ) -> Result<Glance<N>, Halt> {
        self.visit()?;
        let outlook = Outlook::of(lines);
        if let Some(cell) = outlook.wins.first() {
            return Ok(Glance::Settled(Proof::made(Cells::only(cell))));
        }
        if let Some(fork) = outlook.forks.first() {
            let prongs = lines::prongs(lines, fork).iter().take(2);
            return Ok(Glance::Settled(Proof::made(prongs.chain([fork]).collect())));
        }
        let (twins, outlook) = self.pair_off_twins(lines, outlook);
        if lines.is_empty() {
            return Ok(Glance::Settled(Proof::blocked(twins)));
        }
        let node = Unsettled { key: Key::of(Role::Maker, lines), outlook, twins, unpaired: 0 };
        if let Some(fact) = self.table.get(node.key) {
            return Ok(Glance::Settled(node.widen(Proof::recalled(fact, outlook.cells))));
        }
        let zone = match pairing::find(lines, avoid, &mut self.scratch.unpaired) {
            Ok(pairs) => pairs,
            Err(_) if outlook.is_too_weak(true) => outlook.cells,
            Err(unpaired) => return Ok(Glance::Unsettled(Unsettled { unpaired, ..node })),
        };
        Ok(Glance::Settled(self.settle(&node, Proof::blocked(zone), 1)))
    }

    /// Keeps a proof that took `nodes`, and returns it for the position as it was before the glance.
    pub(super) fn settle(&self, node: &Unsettled<N>, proof: Proof<N>, nodes: u64) -> Proof<N> {
        self.table.put(node.key, proof.into(), nodes);
        node.widen(proof)
    }

    /// Two cells on exactly the same lines are a pair that costs the blocker nothing, so those
    /// lines go. Returns such cells and the new outlook, and leaves the rest surveyed.
    fn pair_off_twins(
        &mut self,
        lines: &mut Vec<Line<N>>,
        mut outlook: Outlook<N>,
    ) -> (Cells<N>, Outlook<N>) {
        let survey = &mut self.scratch.survey;
        let mut twins = Cells::NONE;
        loop {
            survey.reset();
            survey.add(lines, &MAKER_WEIGHTS);
            let before = twins;
            for cell in outlook.cells.iter() {
                if let Some(twin) = survey.twin(cell).filter(|&twin| twin > cell) {
                    twins |= Cells::only(cell) | Cells::only(twin);
                }
            }
            if twins == before {
                return (twins, outlook);
            }
            lines.retain(|line| !line.cells.meets(twins));
            outlook = Outlook::of(lines);
        }
    }
}
