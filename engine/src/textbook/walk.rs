//! What both searches need besides their own idea: moves, leaves, the count of nodes, the limits.

use std::time::Instant;

use inarow_protocol::{Cell, Position, Side};

use super::board::Board;
use super::searches::Best;
use super::{Exit, Observer, Score, Window};
use crate::Limits;

const NODES_PER_LOOK: u64 = 256;

/// The limits ended the search.
#[derive(Clone, Copy)]
pub(super) struct Stopped;

/// Where a search stands in the game tree.
pub(super) struct Walk<'a, O> {
    board: Board,
    max: Side,
    turn: Side,
    last: Option<Cell>,
    /// The side whose line was on the board before the search began.
    earlier_winner: Option<Side>,
    looks_for_wins: bool,
    nodes: u64,
    limits: &'a Limits,
    start: Instant,
    observer: &'a mut O,
}

impl<'a, O: Observer> Walk<'a, O> {
    pub(super) fn new(
        position: &Position,
        looks_for_wins: bool,
        limits: &'a Limits,
        observer: &'a mut O,
    ) -> Self {
        let (board, turn) = (Board::of(position), position.turn());
        let in_line = position.stones().find(|&(cell, side)| board.makes_line(cell, side));
        Self {
            board,
            max: turn,
            turn,
            last: None,
            earlier_winner: in_line.map(|(_, side)| side),
            looks_for_wins,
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

    pub(super) fn free_cells(&self) -> impl Iterator<Item = Cell> + use<O> {
        self.board.free_cells()
    }

    /// Plays a move, searches the position after it, and takes the move back.
    pub(super) fn after<T>(&mut self, cell: Cell, search: impl FnOnce(&mut Self) -> T) -> T {
        let (turn, last) = (self.turn, self.last);
        self.board.put(cell, turn);
        (self.turn, self.last) = (!turn, Some(cell));
        let found = search(self);
        (self.turn, self.last) = (turn, last);
        self.board.lift(cell);
        found
    }

    /// Counts the position as visited. If it is a leaf, also leaves it and returns its score.
    pub(super) fn enter(&mut self, window: Window) -> Result<Option<Best>, Stopped> {
        if self.is_out_of_limits() {
            return Err(Stopped);
        }
        self.nodes += 1;
        self.observer.enter(self.last, window);
        Ok(self.leaf().map(|(best, exit)| self.leave(best, exit)))
    }

    pub(super) fn leave(&mut self, best: Best, exit: Exit) -> Best {
        self.observer.leave(best.score, exit);
        best
    }

    fn leaf(&self) -> Option<(Best, Exit)> {
        let win_for = |side| if side == self.max { Score::Win } else { Score::Loss };
        let winner = match self.last {
            Some(cell) => Some(!self.turn).filter(|&side| self.board.makes_line(cell, side)),
            None => self.earlier_winner,
        };
        // A line comes first: the move that fills the board may also win.
        if let Some(side) = winner {
            Some((Best { score: win_for(side), cell: None }, Exit::GameOver))
        } else if self.board.free_count == 0 {
            Some((Best { score: Score::Draw, cell: None }, Exit::GameOver))
        } else if self.looks_for_wins {
            let cell = self.free_cells().find(|&cell| self.board.makes_line(cell, self.turn))?;
            Some((Best { score: win_for(self.turn), cell: Some(cell) }, Exit::WinInOne(cell)))
        } else {
            None
        }
    }

    fn is_out_of_limits(&self) -> bool {
        let is_late = || self.limits.move_time.is_some_and(|time| self.start.elapsed() >= time);
        self.limits.nodes == Some(self.nodes)
            || self.nodes.is_multiple_of(NODES_PER_LOOK)
                && (self.limits.stop.is_raised() || is_late())
    }
}
