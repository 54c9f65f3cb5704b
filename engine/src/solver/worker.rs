//! One searching thread: its scratch space, its count of nodes, and how it shares out moves.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::cells::Cells;
use super::key::Key;
use super::lines::Line;
use super::moves::{Move, Survey};
use super::proofs::ProofTable;
use super::symmetry::{self, Renumbering};
use crate::watch::Watch;

/// Positions further from the root than this are seldom symmetric, so nobody looks.
const SYMMETRIC_PLIES: u16 = 4;
const CLAIMS: usize = 1024;

/// The search was ended before it had an answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Halt;

/// What the threads on one question share, besides the table.
pub(super) struct Crew {
    is_done: AtomicBool,
    /// The moves that some thread is searching now.
    claims: [AtomicU64; CLAIMS],
}

impl Crew {
    pub(super) fn new() -> Self {
        Self { is_done: AtomicBool::new(false), claims: [const { AtomicU64::new(0) }; CLAIMS] }
    }

    pub(super) fn finish(&self) {
        self.is_done.store(true, Relaxed);
    }

    fn claim(&self, name: u64) -> &AtomicU64 {
        &self.claims[name as usize % CLAIMS]
    }
}

/// Buffers that outlive a search, so that a node allocates nothing.
pub(super) struct Scratch<const N: usize> {
    pub(super) survey: Survey<N>,
    pub(super) unpaired: Vec<Line<N>>,
    pub(super) lines: Pool<Line<N>>,
    pub(super) moves: Pool<Move>,
}

impl<const N: usize> Scratch<N> {
    pub(super) fn new() -> Self {
        let (lines, moves) = (Pool(Vec::new()), Pool(Vec::new()));
        Self { survey: Survey::new(), unpaired: Vec::new(), lines, moves }
    }
}

/// Spare vectors.
pub(super) struct Pool<T>(Vec<Vec<T>>);

impl<T> Pool<T> {
    #[inline]
    pub(super) fn take(&mut self) -> Vec<T> {
        self.0.pop().unwrap_or_else(|| Vec::with_capacity(32))
    }

    #[inline]
    pub(super) fn give(&mut self, spare: Vec<T>) {
        self.0.push(spare);
    }
}

pub(super) struct Worker<'a, const N: usize> {
    pub(super) table: &'a ProofTable,
    pub(super) watch: &'a Watch<'a>,
    pub(super) symmetries: &'a [Renumbering],
    pub(super) crew: Option<&'a Crew>,
    pub(super) scratch: &'a mut Scratch<N>,
    pub(super) nodes: u64,
    pub(super) most_nodes: u64,
}

impl<'a, const N: usize> Worker<'a, N> {
    /// A node of a large board takes long enough to be worth a look at the clock.
    pub(super) const NODES_PER_LOOK: u64 = if N == 1 { 32 } else { 1 };

    /// Counts a node, unless the search must end.
    #[inline]
    pub(super) fn visit(&mut self) -> Result<(), Halt> {
        if self.nodes >= self.most_nodes {
            return Err(Halt);
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(Self::NODES_PER_LOOK) {
            self.watch.progress.add_nodes(Self::NODES_PER_LOOK);
            if self.watch.is_up() || self.crew.is_some_and(|crew| crew.is_done.load(Relaxed)) {
                return Err(Halt);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn symmetries_of(&self, sides: [&[Line<N>]; 2], ply: u16) -> Vec<&'a Renumbering> {
        if ply > SYMMETRIC_PLIES { Vec::new() } else { symmetry::keeping(self.symmetries, sides) }
    }

    /// Takes the best of `moves` that is still `open`, or the best that suits `sharing`.
    #[inline]
    pub(super) fn next_move(
        &self,
        key: Key,
        moves: &mut Vec<Move>,
        open: Cells<N>,
        sharing: Sharing,
    ) -> Option<Claim<'a>> {
        while moves.pop_if(|best| !open.has(best.cell.into())).is_some() {}
        let Some(crew) = self.crew else {
            return moves.pop().map(|best| Claim { cell: best.cell.into(), mark: None });
        };
        let suits = |candidate: &Move| {
            let name = key.of_move(candidate.cell.into());
            let is_claimed = crew.claim(name).load(Relaxed) == name;
            open.has(candidate.cell.into()) && is_claimed == (sharing == Sharing::Together)
        };
        let index = moves.iter().rposition(suits).or(moves.len().checked_sub(1))?;
        let cell = moves.remove(index).cell.into();
        let mark = crew.claim(key.of_move(cell));
        mark.store(key.of_move(cell), Relaxed);
        Some(Claim { cell, mark: Some(mark) })
    }
}

/// How threads that meet in a node choose among its moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    /// One move is likely to be enough, so a thread joins the one that another has begun.
    Together,
    /// Every move is likely to be needed, so a thread prefers one that no other has begun.
    Apart,
}

/// A move that this thread is searching, until the claim is dropped.
pub(super) struct Claim<'a> {
    pub(super) cell: usize,
    mark: Option<&'a AtomicU64>,
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(mark) = self.mark {
            mark.store(0, Relaxed);
        }
    }
}
