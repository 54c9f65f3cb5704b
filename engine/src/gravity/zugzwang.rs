//! What the side that has just moved can be sure of by only ever answering, with no search.
//!
//! If it answers each stone in the same column, it gets the top cell of that column and every second
//! one below. A column with an odd number of free cells is first paired with another such: a stone in
//! one is answered in the other. If there is one too many, that takes a threat on one of the other
//! rows. Its column is then left odd, and the answers there lead up to the threat.
//!
//! The side to move is given all the other cells. If they hold no line, it cannot win.

use super::bits::Bits;
use super::board::{Board, Score, UNBOUNDED, any};
use super::frame::Frame;

/// The most that the side to move can score. It must have no stone to block. A bound that is below
/// `wanted` need not be the tightest.
#[inline(always)]
pub(super) fn upper_bound<F: Frame>(board: &Board<F>, wanted: Score) -> Score {
    let (frame, free) = (board.frame, board.free());
    let (later, top_rows) = (free & !board.moves(), frame.top_rows());
    let mut claimed = later & top_rows;
    if board.free_count % 2 == 1 {
        let threats = board.other_threats & !top_rows & !frame.above(board.other_threats & claimed);
        if !threats.any() {
            return UNBOUNDED;
        }
        let column = frame.column(threats);
        claimed = claimed & !column | later & !top_rows & column;
    }
    let sure_wins = board.other_threats & claimed;
    let never_filled = frame.above(sure_wins);
    let own = frame.lines(board.own | free & !claimed & !never_filled);
    if own[0].any() {
        return UNBOUNDED;
    }
    // A line comes too late if the other side has one right below it.
    let others = frame.lines(board.other | claimed);
    let in_time = |way: usize| own[way] & !frame.above(others[way]);
    if (in_time(1) | in_time(2) | in_time(3)).any() {
        return UNBOUNDED;
    }
    let left_empty = if sure_wins.any() {
        never_filled.len()
    } else if !any(others) {
        return 0;
    } else if wanted >= 0 || !others[1].any() {
        0
    } else {
        // The last cell of a level line is taken with the cells above it still free.
        frame
            .above(others[1])
            .each()
            .map(|cell| frame.height() - cell.first() % frame.stride())
            .max()
            .unwrap_or(0)
    };
    -board.win_in(board.free_count - left_empty as i32)
}
