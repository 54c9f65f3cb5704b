//! The two searches. They differ only in the window, and in the cut-off that it allows.

use super::observer::{Exit, Observer};
use super::score::{Best, Scale, Window};
use super::walk::{Stopped, Walk};

pub(super) fn minimax<S: Scale>(walk: &mut Walk<S, impl Observer<S>>) -> Result<Best<S>, Stopped> {
    if let Some(leaf) = walk.enter(Window::FULL)? {
        return Ok(leaf);
    }
    let is_max = walk.is_max();
    let mut best = Best::worst(is_max);
    for cell in walk.legal_cells() {
        let reply = walk.after(cell, minimax)?;
        best.consider(cell, reply.score, is_max);
    }
    Ok(walk.leave(best, Exit::Exhausted))
}

pub(super) fn alpha_beta<S: Scale>(
    walk: &mut Walk<S, impl Observer<S>>,
    mut window: Window<S>,
) -> Result<Best<S>, Stopped> {
    if let Some(leaf) = walk.enter(window)? {
        return Ok(leaf);
    }
    let is_max = walk.is_max();
    let mut best = Best::worst(is_max);
    for cell in walk.legal_cells() {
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
