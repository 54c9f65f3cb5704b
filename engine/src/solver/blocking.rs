//! The blocking game: the maker tries to finish a line, and the blocker makes none of their own.
//!
//! A side that cannot win this easier game cannot win the real one. A position is only the maker's
//! open lines, so many boards share one, and more stones never hurt their owner, so a proof holds
//! whoever owns the cells that it does not use.

use super::cells::Cells;
use super::glance::{Glance, Proof, Unsettled};
use super::key::{Key, Role};
use super::lines::{self, Line, Outlook};
use super::moves::Move;
use super::symmetry::Renumbering;
use super::worker::{Halt, Sharing, Worker};

/// A line's weight in the order of blocks, by its size. The blocker aims for a pairing, in which a
/// long line costs nearly as much as a short one.
const BLOCKER_WEIGHTS: [u32; 9] = [0, 182, 140, 107, 83, 64, 49, 38, 29];
/// What it takes from a block's weight to leave one more line without a pair.
const UNPAIRED_WEIGHT: u32 = 64;
/// How many blocks are tried for a proof at a glance before any is searched.
const BLOCKS_GLANCED_AT: usize = 8;

/// The refutations of a node's moves so far. Each also refutes every move outside its zone.
struct Refutations<'a, const N: usize> {
    /// The moves that none of them refutes.
    open: Cells<N>,
    /// The cells that they use.
    zone: Cells<N>,
    symmetries: Vec<&'a Renumbering>,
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

impl<'a, const N: usize> Worker<'a, N> {
    /// Solves the blocking game with the maker to move. It may remove lines that do not matter.
    pub(super) fn make(&mut self, lines: &mut Vec<Line<N>>, ply: u16) -> Result<Proof<N>, Halt> {
        let start = self.nodes;
        match self.glance(lines, Cells::NONE)? {
            Glance::Settled(proof) => Ok(proof),
            Glance::Unsettled(node) => {
                let mut moves = self.scratch.moves.take();
                let proof = self.try_making(lines, &node, &mut moves, ply)?;
                self.scratch.moves.give(moves);
                Ok(self.settle(&node, proof, self.nodes - start))
            }
        }
    }

    fn try_making(
        &mut self,
        lines: &[Line<N>],
        &Unsettled { key, outlook, .. }: &Unsettled<N>,
        moves: &mut Vec<Move>,
        ply: u16,
    ) -> Result<Proof<N>, Halt> {
        let survey = &self.scratch.survey;
        // A threat whose answer lies on no other line costs the maker nothing.
        if let Some(cell) = outlook.threats.iter().find_map(|answer| survey.better(answer)) {
            return Ok(self.after_making(lines, cell, Cells::NONE, ply)?.using(Cells::only(cell)));
        }
        survey.list(outlook.cells, moves);
        let mut refuted = self.no_refutations(lines, outlook.cells, ply);
        let mut sharing = Sharing::Together;
        while let Some(claim) = self.next_move(key, moves, refuted.open, sharing) {
            let proof = self.after_making(lines, claim.cell, refuted.open, ply)?;
            if proof.maker_wins {
                return Ok(proof.using(Cells::only(claim.cell)));
            }
            refuted.add(proof.zone);
            sharing = Sharing::Apart;
        }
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

    fn after_making(
        &mut self,
        lines: &[Line<N>],
        cell: usize,
        avoid: Cells<N>,
        ply: u16,
    ) -> Result<Proof<N>, Halt> {
        let mut next = self.scratch.lines.take();
        lines::after_own_move(lines, cell, u8::MAX, &mut next);
        let proof = self.block(&next, avoid, ply + 1);
        self.scratch.lines.give(next);
        proof
    }

    /// Solves the blocking game with the blocker to move. The cells to `avoid` are the maker's
    /// other moves, each of which is refuted too if the zone leaves it out.
    pub(super) fn block(
        &mut self,
        lines: &[Line<N>],
        avoid: Cells<N>,
        ply: u16,
    ) -> Result<Proof<N>, Halt> {
        self.visit()?;
        let outlook = Outlook::of(lines);
        if outlook.wins.has_several() {
            return Ok(Proof::made(outlook.wins.iter().take(2).collect()));
        }
        if lines.is_empty() {
            return Ok(Proof::blocked(Cells::NONE));
        }
        let (key, start) = (Key::of(Role::Blocker, lines), self.nodes);
        if let Some(fact) = self.table.get(key) {
            return Ok(Proof::recalled(fact, outlook.cells));
        }
        let (mut moves, mut next) = (self.scratch.moves.take(), self.scratch.lines.take());
        let proof = if let Some(cell) = outlook.wins.first() {
            lines::after_enemy_move(lines, cell, u8::MAX, &mut next);
            self.make(&mut next, ply + 1)?.using(outlook.wins)
        } else {
            let survey = &mut self.scratch.survey;
            survey.reset();
            survey.add(lines, &BLOCKER_WEIGHTS);
            survey.list(outlook.cells, &mut moves);
            let mut refuted = self.no_refutations(lines, outlook.cells, ply);
            match self.glance_at_blocks(lines, &mut moves, &mut refuted, avoid, &mut next)? {
                Some(proof) => proof,
                None => self.try_blocks(lines, key, &mut moves, refuted, ply, &mut next)?,
            }
        };
        self.scratch.lines.give(next);
        self.scratch.moves.give(moves);
        self.table.put(key, proof.into(), self.nodes - start);
        Ok(proof)
    }

    /// Looks for a block that needs no search, and puts first those that come nearest to a pairing.
    fn glance_at_blocks(
        &mut self,
        lines: &[Line<N>],
        moves: &mut [Move],
        refuted: &mut Refutations<N>,
        avoid: Cells<N>,
        next: &mut Vec<Line<N>>,
    ) -> Result<Option<Proof<N>>, Halt> {
        for block in moves.iter_mut().rev().take(BLOCKS_GLANCED_AT) {
            let cell = usize::from(block.cell);
            if !refuted.open.has(cell) {
                continue;
            }
            lines::after_enemy_move(lines, cell, u8::MAX, next);
            match self.glance(next, avoid)? {
                Glance::Settled(proof) if proof.maker_wins => refuted.add(proof.zone),
                Glance::Settled(proof) => return Ok(Some(proof.using(Cells::only(cell)))),
                Glance::Unsettled(node) => {
                    block.weight += UNPAIRED_WEIGHT * (lines.len() as u32 - node.unpaired);
                }
            }
        }
        moves.sort_by_key(|block| block.weight);
        Ok(None)
    }

    fn try_blocks(
        &mut self,
        lines: &[Line<N>],
        key: Key,
        moves: &mut Vec<Move>,
        mut refuted: Refutations<N>,
        ply: u16,
        next: &mut Vec<Line<N>>,
    ) -> Result<Proof<N>, Halt> {
        while let Some(claim) = self.next_move(key, moves, refuted.open, Sharing::Together) {
            lines::after_enemy_move(lines, claim.cell, u8::MAX, next);
            let proof = self.make(next, ply + 1)?;
            if !proof.maker_wins {
                return Ok(proof.using(Cells::only(claim.cell)));
            }
            refuted.add(proof.zone);
        }
        Ok(Proof::made(refuted.zone))
    }

    fn no_refutations(&self, lines: &[Line<N>], open: Cells<N>, ply: u16) -> Refutations<'a, N> {
        Refutations { open, zone: Cells::NONE, symmetries: self.symmetries_of([lines, &[]], ply) }
    }
}
