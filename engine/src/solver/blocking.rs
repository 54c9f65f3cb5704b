//! The blocking game: the maker tries to finish a line, and the blocker makes none of their own.
//!
//! A side that cannot win this easier game cannot win the real one. A position is only the maker's
//! open lines, so many boards share one, and more stones never hurt their owner, so a proof holds
//! whoever owns the cells that it does not use.

use super::cells::Cells;
use super::key::{Key, Role};
use super::lines::{self, Line, Outlook};
use super::pairing;
use super::symmetry::Symmetry;
use super::table::Fact;
use super::worker::{Halt, Worker};

/// A line's weight in the order of moves, by its size.
const WEIGHTS: [u32; 9] = [0, 128, 64, 32, 16, 8, 4, 2, 1];

/// Who wins the blocking game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proof<const N: usize> {
    pub(super) maker_wins: bool,
    /// The winner would still win if the loser held every free cell outside these.
    pub(super) zone: Cells<N>,
}

impl<const N: usize> Proof<N> {
    fn made(zone: Cells<N>) -> Self {
        Self { maker_wins: true, zone }
    }

    fn blocked(zone: Cells<N>) -> Self {
        Self { maker_wins: false, zone }
    }

    fn using(self, cells: Cells<N>) -> Self {
        Self { zone: self.zone | cells, ..self }
    }
}

/// The refutations of a node's moves so far. Each also refutes every move outside its zone.
struct Refutations<'a, const N: usize> {
    /// The moves that none of them refutes.
    open: Cells<N>,
    /// The cells that they use.
    zone: Cells<N>,
    symmetries: Vec<&'a Symmetry>,
}

impl<const N: usize> Refutations<'_, N> {
    fn add(&mut self, zone: Cells<N>) {
        let images = self.symmetries.iter().map(|symmetry| symmetry.image(zone));
        for zone in std::iter::once(zone).chain(images) {
            if !self.open.is_within(zone) {
                self.open &= zone;
                self.zone |= zone;
            }
        }
    }
}

impl<const N: usize> Worker<'_, N> {
    /// Solves the blocking game with the maker to move. It may remove lines that do not matter.
    pub(super) fn make(&mut self, lines: &mut Vec<Line<N>>, ply: u16) -> Result<Proof<N>, Halt> {
        self.visit()?;
        let outlook = Outlook::of(lines);
        if let Some(cell) = outlook.wins.first() {
            return Ok(Proof::made(Cells::only(cell)));
        }
        if let Some(fork) = outlook.forks.first() {
            let prongs = lines::prongs(lines, fork).iter().take(2);
            return Ok(Proof::made(prongs.chain([fork]).collect()));
        }
        let (twins, outlook) = self.pair_off_twins(lines, outlook);
        if lines.is_empty() {
            return Ok(Proof::blocked(twins));
        }
        let key = Key::of(Role::Maker, lines);
        let proof = if let Some(Fact { flag, bits }) = self.table.get(key) {
            Proof { maker_wins: flag, zone: Cells::around_first_word(bits) & outlook.cells }
        } else {
            let start = self.nodes;
            let proof = match pairing::find(lines, &mut self.scratch.unpaired) {
                Some(pairs) => Proof::blocked(pairs),
                None if outlook.is_too_weak(true) => Proof::blocked(outlook.cells),
                None => self.try_making(lines, &outlook, key, ply)?,
            };
            let fact = Fact { flag: proof.maker_wins, bits: proof.zone.words()[0] };
            self.table.put(key, fact, self.nodes - start);
            proof
        };
        Ok(if proof.maker_wins { proof } else { proof.using(twins) })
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
            survey.add(lines, &WEIGHTS);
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

    fn try_making(
        &mut self,
        lines: &[Line<N>],
        outlook: &Outlook<N>,
        key: Key,
        ply: u16,
    ) -> Result<Proof<N>, Halt> {
        let survey = &self.scratch.survey;
        // A threat whose answer lies on no other line costs the maker nothing.
        if let Some(cell) = outlook.threats.iter().find_map(|answer| survey.better(answer)) {
            return Ok(self.after_making(lines, cell, ply)?.using(Cells::only(cell)));
        }
        let mut moves = self.scratch.moves.take();
        survey.list(outlook.cells, &mut moves);
        let symmetries = self.symmetries_of([lines, &[]], ply);
        let mut refuted = Refutations { open: outlook.cells, zone: Cells::NONE, symmetries };
        while let Some(claim) =
            self.next_move(key, &mut moves, refuted.open, refuted.zone.is_empty())
        {
            let proof = self.after_making(lines, claim.cell, ply)?;
            if proof.maker_wins {
                self.scratch.moves.give(moves);
                return Ok(proof.using(Cells::only(claim.cell)));
            }
            refuted.add(proof.zone);
        }
        self.scratch.moves.give(moves);
        // The moves still open were passed over for better ones, which must then stay free.
        for cell in refuted.open.iter() {
            let through = lines.iter().filter(|line| line.cells.has(cell));
            let better = through.fold(Cells::ALL, |all, line| all & line.cells) - Cells::only(cell);
            if !better.meets(refuted.zone) {
                refuted.zone |= better.first().map_or(Cells::NONE, Cells::only);
            }
        }
        Ok(Proof::blocked(refuted.zone))
    }

    fn after_making(&mut self, lines: &[Line<N>], cell: usize, ply: u16) -> Result<Proof<N>, Halt> {
        let mut next = self.scratch.lines.take();
        lines::after_own_move(lines, cell, u8::MAX, &mut next);
        let proof = self.block(&next, ply + 1);
        self.scratch.lines.give(next);
        proof
    }

    /// Solves the blocking game with the blocker to move.
    pub(super) fn block(&mut self, lines: &[Line<N>], ply: u16) -> Result<Proof<N>, Halt> {
        self.visit()?;
        let outlook = Outlook::of(lines);
        if outlook.wins.has_several() {
            return Ok(Proof::made(outlook.wins.iter().take(2).collect()));
        }
        if let Some(cell) = outlook.wins.first() {
            return Ok(self.after_blocking(lines, cell, ply)?.using(outlook.wins));
        }
        if lines.is_empty() {
            return Ok(Proof::blocked(Cells::NONE));
        }
        let symmetries = self.symmetries_of([lines, &[]], ply);
        let mut refuted = Refutations { open: outlook.cells, zone: Cells::NONE, symmetries };
        let mut moves = self.scratch.moves.take();
        let survey = &mut self.scratch.survey;
        survey.reset();
        survey.add(lines, &WEIGHTS);
        survey.list(outlook.cells, &mut moves);
        // Threads keep together here: the first move that does not lose at once usually holds.
        while let Some(best) = moves.pop() {
            let cell = usize::from(best.cell);
            if refuted.open.has(cell) {
                let proof = self.after_blocking(lines, cell, ply)?;
                if !proof.maker_wins {
                    self.scratch.moves.give(moves);
                    return Ok(proof.using(Cells::only(cell)));
                }
                refuted.add(proof.zone);
            }
        }
        self.scratch.moves.give(moves);
        Ok(Proof::made(refuted.zone))
    }

    fn after_blocking(
        &mut self,
        lines: &[Line<N>],
        cell: usize,
        ply: u16,
    ) -> Result<Proof<N>, Halt> {
        let mut next = self.scratch.lines.take();
        lines::after_enemy_move(lines, cell, u8::MAX, &mut next);
        let proof = self.make(&mut next, ply + 1);
        self.scratch.lines.give(next);
        proof
    }
}
