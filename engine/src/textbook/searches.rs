//! The two searches. They differ only in the window, and in the cut-off that it allows.

use inarow_protocol::Cell;

use super::walk::{Stopped, Walk};
use super::{Exit, Observer, Score, Window};

/// The score of a position, and the move that gets it.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) score: Score,
    pub(super) cell: Option<Cell>,
}

impl Best {
    /// The worst that can happen to the side to move.
    fn worst(is_max: bool) -> Self {
        Self { score: if is_max { Score::Loss } else { Score::Win }, cell: None }
    }

    /// The first move is always taken, so that one is named even when all lose. A later one must
    /// be strictly better: after a cut-off, an equal score is only a bound.
    fn consider(&mut self, cell: Cell, score: Score, is_max: bool) {
        let is_better = if is_max { score > self.score } else { score < self.score };
        if is_better || self.cell.is_none() {
            *self = Self { score, cell: Some(cell) };
        }
    }
}

pub(super) fn minimax(walk: &mut Walk<impl Observer>) -> Result<Best, Stopped> {
    if let Some(leaf) = walk.enter(Window::FULL)? {
        return Ok(leaf);
    }
    let is_max = walk.is_max();
    let mut best = Best::worst(is_max);
    for cell in walk.free_cells() {
        let reply = walk.after(cell, minimax)?;
        best.consider(cell, reply.score, is_max);
    }
    Ok(walk.leave(best, Exit::Exhausted))
}

pub(super) fn alpha_beta(
    walk: &mut Walk<impl Observer>,
    mut window: Window,
) -> Result<Best, Stopped> {
    if let Some(leaf) = walk.enter(window)? {
        return Ok(leaf);
    }
    let is_max = walk.is_max();
    let mut best = Best::worst(is_max);
    for cell in walk.free_cells() {
        let reply = walk.after(cell, |walk| alpha_beta(walk, window))?;
        best.consider(cell, reply.score, is_max);
        if is_max {
            window.alpha = window.alpha.max(best.score);
        } else {
            window.beta = window.beta.min(best.score);
        }
        if window.alpha >= window.beta {
            return Ok(walk.leave(best, Exit::CutOff(cell)));
        }
    }
    Ok(walk.leave(best, Exit::Exhausted))
}
