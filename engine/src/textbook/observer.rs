//! Following a search from outside.

use inarow_protocol::Cell;

use super::score::{Score, Window};

/// Why the search went no further in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The last move made a line, or left no legal move.
    GameOver,
    /// The side to move can win on this cell, and the search looks for such wins.
    WinInOne(Cell),
    /// Every move was searched, or none was because the search is cut off at this depth.
    Exhausted,
    /// The value left the window, so the moves after this one were never looked at.
    CutOff(Cell),
}

/// Follows a search. Calls nest as the search does; `()` is the observer that does nothing.
pub trait Observer<S = Score> {
    /// The search reaches a position by `cell`, or starts at the root.
    fn enter(&mut self, cell: Option<Cell>, window: Window<S>);
    /// The search returns from the latest position entered. A stopped search does not call it.
    fn leave(&mut self, score: S, exit: Exit);
}

impl Observer for () {
    fn enter(&mut self, _: Option<Cell>, _: Window) {}
    fn leave(&mut self, _: Score, _: Exit) {}
}
