//! How a code holds what one side sees along one line from a free cell.
//!
//! A code has two halves, one for each way along the line. In a half, bit `i` is set when the cell
//! `i + 1` steps away holds the side's stone, and the next set bit above the cells marks where the
//! view ends: at the other side's stone, at the edge, or at the layout's reach. Caro has one more
//! bit on top, which is set when it ends at the edge.

use inarow_protocol::{Rules, Side, Variant};

pub(crate) type Code = u16;

/// The codes of one rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(super) run: u32,
    pub(super) variant: Variant,
    /// The most cells in view each way. A variant also sees the cell past the end of a line.
    pub(super) reach: u32,
    pub(super) half_bits: u32,
}

/// One way along a line.
#[derive(Clone, Copy)]
pub(super) struct Half {
    /// The number of cells in view.
    pub(super) cells: u32,
    pub(super) stones: Code,
    pub(super) ends_at_edge: bool,
}

impl Half {
    /// The side's stones that touch the cell that is looked from, in a row.
    pub(super) fn joined(self) -> u32 {
        self.stones.trailing_ones()
    }

    /// The view once the other side has taken the cell with this bit.
    pub(super) fn cut_at(self, cells: u32) -> Self {
        Self { cells, stones: self.stones % (1 << cells), ends_at_edge: false }
    }
}

impl Layout {
    pub(crate) fn of(rules: Rules) -> Self {
        let (run, variant) = (u32::from(rules.run()), rules.variant());
        let reach = if rules.is_freestyle() { run - 1 } else { run };
        let knows_edges = matches!(variant, Variant::Caro | Variant::CaroOverline);
        Self { run, variant, reach, half_bits: reach + 1 + u32::from(knows_edges) }
    }

    /// Whether a line can be shut in, which an edge does not do.
    #[inline]
    pub(super) fn knows_edges(self) -> bool {
        self.half_bits > self.reach + 1
    }

    /// Every code, each after those that have one more stone.
    pub(crate) fn codes(self) -> impl Iterator<Item = Code> {
        let (edge, last) = (2 << self.reach, 1 << self.reach);
        let at_edge = (edge + 1..edge + last).filter(move |_| self.knows_edges());
        let halves = (1..edge).chain(at_edge).rev();
        halves.clone().flat_map(move |backward: Code| {
            halves.clone().map(move |forward| backward << self.half_bits | forward)
        })
    }

    /// The way forward, and the way back.
    pub(super) fn split(self, code: Code) -> [Half; 2] {
        [code % (1 << self.half_bits), code >> self.half_bits].map(|half| {
            let cells = (half % (2 << self.reach)).ilog2();
            Half { cells, stones: half % (1 << cells), ends_at_edge: half >= 2 << self.reach }
        })
    }

    pub(super) fn join(self, halves: [Half; 2]) -> Code {
        let [forward, backward] = halves.map(|Half { cells, stones, ends_at_edge }| {
            let edge = ends_at_edge && self.knows_edges();
            Code::from(edge) << (self.reach + 1) | 1 << cells | stones
        });
        backward << self.half_bits | forward
    }

    /// The free cells in view, as bits of the code.
    pub(super) fn free(self, code: Code) -> Code {
        let [forward, backward] = self.split(code).map(|half| (1 << half.cells) - 1);
        (backward << self.half_bits | forward) & !code
    }

    /// The code once the other side has taken the free cell with this bit.
    pub(super) fn blocked(self, code: Code, bit: Code) -> Code {
        let (mut halves, place) = (self.split(code), bit.trailing_zeros());
        let half = &mut halves[(place / self.half_bits) as usize];
        *half = half.cut_at(place % self.half_bits);
        self.join(halves)
    }

    /// The stones in a row that a stone on the cell would be part of.
    pub(super) fn length(self, code: Code) -> u32 {
        1 + self.split(code).map(Half::joined).iter().sum::<u32>()
    }

    /// Whether a stone of `side` on the cell wins, as the referee has it.
    pub(super) fn wins(self, code: Code, side: Side) -> bool {
        self.length(code).checked_sub(self.run).is_some_and(|excess| {
            let is_shut = |half: Half| half.joined() == half.cells && !half.ends_at_edge;
            self.variant.wins(side, excess as usize, self.split(code).into_iter().all(is_shut))
        })
    }

    /// The same line from its other end.
    pub(crate) fn mirrored(self, code: Code) -> Code {
        (code % (1 << self.half_bits)) << self.half_bits | code >> self.half_bits
    }

    /// The freestyle code that is most like this one. Where a longer line wins nothing, the cells
    /// that could only lead to one are out of view.
    pub(crate) fn as_freestyle(self, code: Code, side: Side) -> Code {
        let reach = self.run - 1;
        let halves = self.split(code).map(|half| {
            let mut cells = half.cells.min(reach);
            while !self.variant.wins(side, 1, false) && cells > 0 && half.stones >> cells & 1 == 1 {
                cells -= 1;
            }
            half.cut_at(cells)
        });
        Self { variant: Variant::Freestyle, reach, half_bits: self.run, ..self }.join(halves)
    }
}

/// Each set bit, alone.
pub(super) fn bits(mut code: Code) -> impl Iterator<Item = Code> {
    std::iter::from_fn(move || {
        let bit = code & code.wrapping_neg();
        code ^= bit;
        (bit != 0).then_some(bit)
    })
}
