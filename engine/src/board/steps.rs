//! The way from a stone to each cell whose code it changes.

use inarow_protocol::{Cell, Rules};

use super::layout::{Code, Half, Layout};

/// From a new stone to one cell in its view.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) offset: i16,
    /// The stone's bit in that cell's code.
    pub(super) bit: Code,
    /// The bits of that half which lie beyond the stone.
    pub(super) beyond: Code,
}

/// Sixteen for each direction, in the order of a code's bits.
pub(super) fn steps(rules: Rules) -> [Step; 64] {
    let layout = Layout::of(rules);
    let half_bits = layout.half_bits as usize;
    let mut steps = [Step::default(); 64];
    for (direction, (columns, rows)) in Rules::DIRECTIONS.into_iter().enumerate() {
        let stride = i16::from(rows) * i16::from(rules.width()) + i16::from(columns);
        // A cell that the stone sees forward sees the stone backward, in its code's other half.
        for (sign, half, other_half) in [(1, 0, half_bits), (-1, half_bits, 0)] {
            for gap in 0..layout.reach as usize {
                steps[16 * direction + half + gap] = Step {
                    offset: sign * stride * (gap as i16 + 1),
                    bit: 1 << gap << other_half,
                    beyond: ((1 << half_bits) - (2 << gap)) << other_half,
                };
            }
        }
    }
    steps
}

/// A cell's four codes on the empty board.
pub(super) fn empty_lines(rules: Rules, cell: Cell) -> [Code; 4] {
    let layout = Layout::of(rules);
    let room = |at: u8, length: u8, step: i8| match step {
        0 => u8::MAX,
        1 => length - 1 - at,
        _ => at,
    };
    let half = |columns: i8, rows: i8| {
        let across = room(cell.column(), rules.width(), columns);
        let cells = u32::from(across.min(room(cell.row(), rules.height(), rows)));
        Half { cells: cells.min(layout.reach), stones: 0, ends_at_edge: cells < layout.reach }
    };
    Rules::DIRECTIONS.map(|(x, y)| layout.join([half(x, y), half(-x, -y)]))
}
