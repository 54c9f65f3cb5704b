//! Looks for a pairing: disjoint pairs of cells, with a pair inside every line. The blocker then
//! answers each stone with its partner, and no line is ever finished.

use inarow_protocol::Rules;

use super::cells::Cells;
use super::lines::Line;

/// More lines than this are too slow to pair between two looks at the clock.
const MOST_LINES: usize = 200;
const MOST_ALONGSIDE: usize = 2 * Rules::MAX_RUN as usize;

/// How much it hurts a line to lose a cell, by the number that it has left.
const NEED: [i32; 9] = [0, 0, 1000, 20, 7, 4, 2, 1, 1];
/// What it costs to use a cell that was to be avoided, on the same scale.
const UNWANTED: i32 = 15;

/// The cells of a pairing if a greedy search finds one, or else how many lines it left unpaired.
/// It prefers cells outside `avoid`, and `open` is scratch space.
pub(super) fn find<const N: usize>(
    lines: &[Line<N>],
    avoid: Cells<N>,
    open: &mut Vec<Line<N>>,
) -> Result<Cells<N>, u32> {
    if lines.len() > MOST_LINES || lines.iter().any(|line| line.size < 2) {
        return Err(lines.len() as u32);
    }
    open.clear();
    open.extend_from_slice(lines);
    let (mut paired, mut unpaired) = (Cells::NONE, 0);
    while let Some(tightest) = tightest(open) {
        let pair =
            if tightest.size == 2 { tightest.cells } else { best_pair(tightest, open, avoid) };
        paired |= pair;
        unpaired += take_pair(open, pair);
    }
    if unpaired == 0 { Ok(paired) } else { Err(unpaired) }
}

fn tightest<const N: usize>(open: &[Line<N>]) -> Option<&Line<N>> {
    let ranks = open.iter().zip(0..).map(|(line, index)| u32::from(line.size) << 8 | index);
    open.get(ranks.min()? as usize & 0xff)
}

/// Removes the lines that `pair` serves and those that it leaves too short, and counts the latter.
/// The solver spends much of its time here, and no branch could be predicted, so there is none.
fn take_pair<const N: usize>(open: &mut Vec<Line<N>>, pair: Cells<N>) -> u32 {
    let (mut kept, mut starved) = (0, 0);
    for index in 0..open.len() {
        let Line { cells, size } = open[index];
        let is_left = !pair.is_within(cells);
        let size = size - u8::from(cells.meets(pair));
        open[kept] = Line { cells: cells - pair, size };
        kept += usize::from(is_left & (size >= 2));
        starved += u32::from(is_left & (size < 2));
    }
    open.truncate(kept);
    starved
}

/// The pair in `line` that serves the neediest lines and takes the least from the others.
fn best_pair<const N: usize>(line: &Line<N>, open: &[Line<N>], avoid: Cells<N>) -> Cells<N> {
    let need_of = |cells: Cells<N>, lines: &[Line<N>]| -> i32 {
        let need =
            |line: &Line<N>| NEED[usize::from(line.size)] * i32::from(cells.is_within(line.cells));
        lines.iter().map(need).sum()
    };
    let mut harms = [(Cells::NONE, 0); Rules::MAX_RUN as usize];
    for (cell, harm) in line.cells.iter().map(Cells::only).zip(&mut harms) {
        *harm = (cell, need_of(cell, open) + UNWANTED * i32::from(avoid.meets(cell)));
    }
    // Only lines along the same row can share a pair with this one.
    let (mut alongside, mut count) = ([*line; MOST_ALONGSIDE], 0);
    for other in open {
        alongside[count % MOST_ALONGSIDE] = *other;
        count += usize::from((other.cells & line.cells).has_several());
    }
    let (harms, alongside) = (&harms[..line.size.into()], &alongside[..count.min(MOST_ALONGSIDE)]);
    let mut best = (i32::MAX, Cells::NONE);
    for (index, &(first, first_harm)) in harms.iter().enumerate() {
        for &(second, second_harm) in &harms[..index] {
            let cost = first_harm + second_harm - 3 * need_of(first | second, alongside);
            best = std::hint::select_unpredictable(cost < best.0, (cost, first | second), best);
        }
    }
    best.1
}
