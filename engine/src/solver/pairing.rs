//! Looks for a pairing: disjoint pairs of cells, with a pair inside every line. The blocker then
//! answers each stone with its partner, and no line is ever finished.

use super::cells::Cells;
use super::lines::Line;

/// More lines than this are too slow to pair between two looks at the clock.
const MOST_LINES: usize = 200;

/// How much it hurts a line to lose a cell, by the number that it has left.
const NEED: [i32; 9] = [0, 0, 1000, 12, 5, 3, 2, 1, 1];

/// The cells of a pairing, if a greedy search finds one. `open` is scratch space.
pub(super) fn find<const N: usize>(lines: &[Line<N>], open: &mut Vec<Line<N>>) -> Option<Cells<N>> {
    if lines.len() > MOST_LINES {
        return None;
    }
    open.clear();
    open.extend_from_slice(lines);
    let mut paired = Cells::NONE;
    while let Some(tightest) = open.iter().min_by_key(|line| line.size) {
        if tightest.size < 2 {
            return None;
        }
        let pair = if tightest.size == 2 { tightest.cells } else { best_pair(tightest, open) };
        paired |= pair;
        open.retain_mut(|line| {
            let is_served = pair.is_within(line.cells);
            line.size -= u8::from(line.cells.meets(pair));
            line.cells -= pair;
            !is_served
        });
    }
    Some(paired)
}

/// The pair in `line` that serves the neediest lines and takes the least from the others.
fn best_pair<const N: usize>(line: &Line<N>, open: &[Line<N>]) -> Cells<N> {
    let mut cells = [0; 8];
    line.cells.iter().zip(&mut cells).for_each(|(cell, slot)| *slot = cell);
    let cells = &cells[..usize::from(line.size)];
    let mut harm = [0; 8];
    let mut shared = [[0; 8]; 8];
    for other in open.iter().filter(|other| other.cells.meets(line.cells)) {
        let need = NEED[usize::from(other.size)];
        let runs_alongside = (other.cells & line.cells).has_several();
        for (first, &cell) in cells.iter().enumerate() {
            let need = if other.cells.has(cell) { need } else { 0 };
            harm[first] += need;
            if runs_alongside {
                for second in 0..first {
                    shared[first][second] += if other.cells.has(cells[second]) { need } else { 0 };
                }
            }
        }
    }
    let mut best = (i32::MAX, Cells::NONE);
    for first in 1..cells.len() {
        for second in 0..first {
            let cost = harm[first] + harm[second] - 3 * shared[first][second];
            if cost < best.0 {
                best = (cost, Cells::only(cells[first]) | Cells::only(cells[second]));
            }
        }
    }
    best.1
}
