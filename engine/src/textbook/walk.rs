//! What both searches need besides their own idea: moves, leaves, the count of nodes, the limits.

use std::time::Instant;

use inarow_protocol::{Cell, Position, Side};

use super::board::PlainBoard;
use super::observer::{Exit, Observer};
use super::score::{Best, Scale, Window};
use crate::Limits;

const NODES_PER_LOOK: u64 = 256;

/// The limits ended the search.
#[derive(Clone, Copy)]
pub(super) struct Stopped;

/// The depth at which a search is cut off, and how it scores a lead in open lines there.
#[derive(Clone, Copy)]
pub(super) struct Horizon<S> {
    pub(super) plies: usize,
    pub(super) score: fn(i32) -> S,
}

/// Where a search stands in the game tree.
pub(super) struct Walk<'a, S, O> {
    board: PlainBoard,
    max: Side,
    turn: Side,
    last: Option<Cell>,
    /// The side whose line was on the board before the search began.
    earlier_winner: Option<Side>,
    looks_for_wins: bool,
    horizon: Option<Horizon<S>>,
    ply: usize,
    nodes: u64,
    limits: &'a Limits,
    start: Instant,
    observer: &'a mut O,
}

impl<'a, S: Scale, O: Observer<S>> Walk<'a, S, O> {
    pub(super) fn new(
        position: &Position,
        looks_for_wins: bool,
        horizon: Option<Horizon<S>>,
        limits: &'a Limits,
        observer: &'a mut O,
    ) -> Self {
        let (board, turn) = (PlainBoard::of(position), position.turn());
        let in_line = position.stones().find(|&(cell, side)| board.makes_line(cell, side));
        Self {
            board,
            max: turn,
            turn,
            last: None,
            earlier_winner: in_line.map(|(_, side)| side),
            looks_for_wins,
            horizon,
            ply: 0,
            nodes: 0,
            limits,
            start: Instant::now(),
            observer,
        }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(super) fn is_max(&self) -> bool {
        self.turn == self.max
    }

    pub(super) fn legal_cells(&self) -> impl Iterator<Item = Cell> + use<S, O> {
        self.board.legal_cells()
    }

    /// Plays a move, searches the position after it, and takes the move back.
    pub(super) fn after<T>(&mut self, cell: Cell, search: impl FnOnce(&mut Self) -> T) -> T {
        let (turn, last) = (self.turn, self.last);
        self.board.put(cell, turn);
        (self.turn, self.last, self.ply) = (!turn, Some(cell), self.ply + 1);
        let found = search(self);
        (self.turn, self.last, self.ply) = (turn, last, self.ply - 1);
        self.board.lift(cell);
        found
    }

    /// Counts the position as visited. If it is a leaf, also leaves it and returns its score.
    pub(super) fn enter(&mut self, window: Window<S>) -> Result<Option<Best<S>>, Stopped> {
        if self.is_out_of_limits() {
            return Err(Stopped);
        }
        self.nodes += 1;
        self.observer.enter(self.last, window);
        Ok(self.leaf().map(|(best, exit)| self.leave(best, exit)))
    }

    pub(super) fn leave(&mut self, best: Best<S>, exit: Exit) -> Best<S> {
        self.observer.leave(best.score, exit);
        best
    }

    fn leaf(&self) -> Option<(Best<S>, Exit)> {
        let win_for = |side| if side == self.max { S::WIN } else { S::LOSS };
        let winner = match self.last {
            Some(cell) => Some(!self.turn).filter(|&side| self.board.makes_line(cell, side)),
            None => self.earlier_winner,
        };
        // A line comes first: the move that fills the board may also win.
        if let Some(side) = winner {
            Some((Best { score: win_for(side), cell: None }, Exit::GameOver))
        } else if self.board.has_no_move() {
            Some((Best { score: S::DRAW, cell: None }, Exit::GameOver))
        } else if self.looks_for_wins
            && let Some(cell) =
                self.legal_cells().find(|&cell| self.board.makes_line(cell, self.turn))
        {
            Some((Best { score: win_for(self.turn), cell: Some(cell) }, Exit::WinInOne(cell)))
        } else {
            let horizon = self.horizon.filter(|horizon| horizon.plies == self.ply)?;
            let lead = self.board.open_lines(self.max) - self.board.open_lines(!self.max);
            Some((Best { score: (horizon.score)(lead), cell: None }, Exit::Exhausted))
        }
    }

    fn is_out_of_limits(&self) -> bool {
        let is_late = || self.limits.move_time.is_some_and(|time| self.start.elapsed() >= time);
        self.limits.nodes == Some(self.nodes)
            || self.nodes.is_multiple_of(NODES_PER_LOOK)
                && (self.limits.stop.is_raised() || is_late())
    }
}
