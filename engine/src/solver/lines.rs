//! The solver's view of one side: the lines still open to it, each as the cells that it lacks.

use inarow_protocol::Rules;

use super::cells::Cells;

/// The potential of a finished line. Each cell that a line lacks halves its potential.
pub(super) const FINISHED: u32 = 1 << Rules::MAX_RUN;

/// The free cells of a line that holds no enemy stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line<const N: usize> {
    pub(super) cells: Cells<N>,
    /// The number of `cells`, kept because not every processor can count bits.
    pub(super) size: u8,
}

impl<const N: usize> Line<N> {
    pub(super) fn of(cells: Cells<N>) -> Self {
        Self { cells, size: cells.len() as u8 }
    }

    #[inline]
    pub(super) fn potential(&self) -> u32 {
        FINISHED >> self.size
    }
}

/// Writes to `out` the lines of at most `longest` cells once their owner has taken `cell`.
///
/// A line that contains another is left out: it can never be the first to be finished.
pub(super) fn after_own_move<const N: usize>(
    lines: &[Line<N>],
    cell: usize,
    longest: u8,
    out: &mut Vec<Line<N>>,
) {
    out.clear();
    let mut shortened_cells = Cells::NONE;
    for line in lines.iter().filter(|line| line.cells.has(cell) && line.size - 1 <= longest) {
        let cells = line.cells - Cells::only(cell);
        shortened_cells |= cells;
        out.push(Line { cells, size: line.size - 1 });
    }
    let shortened = out.len();
    for line in lines.iter().filter(|line| !line.cells.has(cell) && line.size <= longest) {
        let is_redundant = line.cells.meets(shortened_cells)
            && out[..shortened].iter().any(|short| short.cells.is_within(line.cells));
        if !is_redundant {
            out.push(*line);
        }
    }
}

/// Writes to `out` the lines of at most `longest` cells once the enemy has taken `cell`.
pub(super) fn after_enemy_move<const N: usize>(
    lines: &[Line<N>],
    cell: usize,
    longest: u8,
    out: &mut Vec<Line<N>>,
) {
    out.clear();
    out.extend(lines.iter().filter(|line| !line.cells.has(cell) && line.size <= longest));
}

/// What one pass over a side's lines tells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outlook<const N: usize> {
    /// The cells of all the lines.
    pub(super) cells: Cells<N>,
    /// The cells that finish a line.
    pub(super) wins: Cells<N>,
    /// The cells that leave a line one short.
    pub(super) threats: Cells<N>,
    /// The cells that leave two lines one short, in different cells.
    pub(super) forks: Cells<N>,
    /// The sum of the lines' potentials.
    pub(super) potential: u32,
}

impl<const N: usize> Outlook<N> {
    #[inline]
    pub(super) fn of(lines: &[Line<N>]) -> Self {
        let none = Cells::NONE;
        let mut sum = Self { cells: none, wins: none, threats: none, forks: none, potential: 0 };
        for line in lines {
            let if_size = |size| if line.size == size { line.cells } else { none };
            sum.cells |= line.cells;
            sum.wins |= if_size(1);
            sum.forks |= sum.threats & if_size(2);
            sum.threats |= if_size(2);
            sum.potential += line.potential();
        }
        sum
    }

    /// Erdős and Selfridge: a blocker who always takes the cell of most potential never lets the
    /// sum rise above what it was at their turn, and one move of the owner at most doubles it.
    #[inline]
    pub(super) fn is_too_weak(&self, owner_moves: bool) -> bool {
        self.potential << u32::from(owner_moves) < FINISHED
    }
}

/// The cells that a fork at `cell` threatens to win on.
pub(super) fn prongs<const N: usize>(lines: &[Line<N>], cell: usize) -> Cells<N> {
    let pairs = lines.iter().filter(|line| line.size == 2 && line.cells.has(cell));
    pairs.fold(Cells::NONE, |all, line| all | line.cells) - Cells::only(cell)
}

/// The cells on which one enemy stone spoils every one of `forks`.
pub(super) fn fork_defences<const N: usize>(lines: &[Line<N>], forks: Cells<N>) -> Cells<N> {
    forks.iter().fold(Cells::ALL, |defences, fork| {
        let prongs = prongs(lines, fork);
        defences & (Cells::only(fork) | if prongs.len() == 2 { prongs } else { Cells::NONE })
    })
}
