//! The moves of a node: their order, and which are no better than another.

use super::cells::Cells;
use super::lines::Line;

/// For each cell, what the lines through it have in common.
pub(super) struct Survey<const N: usize> {
    /// The weight of the lines through the cell.
    weights: [[u32; 64]; N],
    /// The cells that lie on every one of those lines.
    companions: [[Cells<N>; 64]; N],
}

/// A move to search.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) cell: u16,
    pub(super) weight: u32,
}

impl<const N: usize> Survey<N> {
    pub(super) fn new() -> Self {
        Self { weights: [[0; 64]; N], companions: [[Cells::ALL; 64]; N] }
    }

    #[inline]
    pub(super) fn reset(&mut self) {
        self.weights.as_flattened_mut().fill(0);
        self.companions.as_flattened_mut().fill(Cells::ALL);
    }

    /// Adds lines, each with the weight that `weights` gives its size, which is never zero.
    #[inline]
    pub(super) fn add(&mut self, lines: &[Line<N>], weights: &[u32; 9]) {
        for line in lines {
            let weight = weights[usize::from(line.size)];
            for cell in line.cells.iter() {
                self.weights.as_flattened_mut()[cell] += weight;
                self.companions.as_flattened_mut()[cell] &= line.cells;
            }
        }
    }

    #[inline]
    fn weight(&self, cell: usize) -> u32 {
        self.weights.as_flattened()[cell]
    }

    /// The other cells that lie on every line through `cell`, which must be on some line.
    #[inline]
    pub(super) fn companions(&self, cell: usize) -> Cells<N> {
        self.companions.as_flattened()[cell] - Cells::only(cell)
    }

    /// A cell on exactly the same lines as `cell`.
    #[inline]
    pub(super) fn twin(&self, cell: usize) -> Option<usize> {
        self.companions(cell).iter().find(|&other| self.weight(other) == self.weight(cell))
    }

    /// A cell that is on every line through `cell`, and so at least as good a move for either
    /// side. Of twins, the first counts as the better.
    #[inline]
    pub(super) fn better(&self, cell: usize) -> Option<usize> {
        let is_better = |&other: &usize| other < cell || self.weight(other) > self.weight(cell);
        self.companions(cell).iter().find(is_better)
    }

    /// Writes to `out` those of `cells` that have no better, the heaviest last.
    #[inline]
    pub(super) fn list(&self, cells: Cells<N>, out: &mut Vec<Move>) {
        out.clear();
        let best = cells.iter().filter(|&cell| self.better(cell).is_none());
        out.extend(best.map(|cell| Move { cell: cell as u16, weight: self.weight(cell) }));
        out.sort_unstable_by_key(|candidate| candidate.weight << 9 | u32::from(candidate.cell));
    }
}
