//! Where a board's cells lie among the bits, and the lines that sets of them hold.
//!
//! Each column takes its height in bits from the bottom up, and one more that is never a cell. A
//! shift therefore moves every cell one step along a line, and no line wraps round an edge.

use inarow_protocol::{Cell, Rules};

use super::bits::Bits;

/// A board's measures. With [`Standard`] they are constants, which makes every shift a cheap one.
pub(super) trait Frame: Copy + Send + Sync {
    type Bits: Bits;

    fn width(self) -> u32;
    fn height(self) -> u32;
    fn run(self) -> u32;
    /// The lowest cell of each column.
    fn floor(self) -> Self::Bits;
    /// The top row, and every second one below it.
    fn top_rows(self) -> Self::Bits;

    #[inline(always)]
    fn area(self) -> u32 {
        self.width() * self.height()
    }

    #[inline(always)]
    fn stride(self) -> u32 {
        self.height() + 1
    }

    #[inline(always)]
    fn cells(self) -> Self::Bits {
        self.floor().up(self.height()).minus(self.floor())
    }

    /// The shifts that step up, across, and along the falling and the rising diagonal.
    #[inline(always)]
    fn steps(self) -> [u32; 4] {
        [1, self.stride(), self.stride() - 1, self.stride() + 1]
    }

    fn bit(self, cell: Cell) -> Self::Bits {
        Self::Bits::only(u32::from(cell.column()) * self.stride() + u32::from(cell.row()))
    }

    fn cell(self, bit: Self::Bits) -> Cell {
        let (column, row) = (bit.first() / self.stride(), bit.first() % self.stride());
        Cell::new(column as u8, row as u8).expect("a board has 20 columns and rows at most")
    }

    /// How many columns lie between a bit's and the nearer edge.
    #[inline(always)]
    fn centrality(self, bit: u32) -> u32 {
        (bit / self.stride()).min(self.width() - 1 - bit / self.stride())
    }

    /// The column of one cell.
    #[inline(always)]
    fn column(self, cell: Self::Bits) -> Self::Bits {
        let floor = Self::Bits::only(cell.first() / self.stride() * self.stride());
        floor.up(self.height()).minus(floor)
    }

    /// The cells that lie higher than one of these in its column.
    #[inline(always)]
    fn above(self, cells: Self::Bits) -> Self::Bits {
        // In each column the borrow runs up to the lowest of the cells, or to the spare bit.
        let stops = cells | self.floor().up(self.height());
        let less = stops.minus(self.floor());
        (!stops & !less | stops & less) & self.cells()
    }

    /// The first cell of each winning line within a set, for each of the steps.
    #[inline(always)]
    fn lines(self, set: Self::Bits) -> [Self::Bits; 4] {
        let [up, across, falling, rising] = self.steps();
        [
            self.lines_along(set, up),
            self.lines_along(set, across),
            self.lines_along(set, falling),
            self.lines_along(set, rising),
        ]
    }

    #[inline(always)]
    fn lines_along(self, set: Self::Bits, step: u32) -> Self::Bits {
        let pairs = set & set.down(step);
        match self.run() {
            3 => pairs & pairs.down(step),
            run => {
                let fours = pairs & pairs.down(2 * step);
                fours & fours.down((run - 4) * step)
            }
        }
    }

    /// The cells that would complete a line of these stones. Some may be taken, or be no cells.
    #[inline(always)]
    fn completions(self, stones: Self::Bits) -> Self::Bits {
        let ([_, across, falling, rising], others) = (self.steps(), self.run() as usize - 1);
        let mut found = !Self::Bits::NONE;
        for distance in 1..=others {
            found = found & stones.up(distance as u32);
        }
        for step in [across, falling, rising] {
            let (mut before, mut after) = ([!Self::Bits::NONE; 8], !Self::Bits::NONE);
            for count in 1..=others {
                before[count] = before[count - 1] & stones.up(count as u32 * step);
            }
            found = found | before[others];
            for count in 1..=others {
                after = after & stones.down(count as u32 * step);
                found = found | after & before[others - count];
            }
        }
        found
    }

    fn mirrored(self, set: Self::Bits) -> Self::Bits {
        let (first, last) = (self.column(Self::Bits::only(0)), self.width() - 1);
        (0..=last).fold(Self::Bits::NONE, |image, column| {
            image | (set.down(column * self.stride()) & first).up((last - column) * self.stride())
        })
    }
}

/// Connect Four's board.
#[derive(Clone, Copy)]
pub(super) struct Standard;

impl Frame for Standard {
    type Bits = u64;

    #[inline(always)]
    fn width(self) -> u32 {
        7
    }

    #[inline(always)]
    fn height(self) -> u32 {
        6
    }

    #[inline(always)]
    fn run(self) -> u32 {
        4
    }

    #[inline(always)]
    fn floor(self) -> u64 {
        ((1 << 49) - 1) / 127
    }

    #[inline(always)]
    fn top_rows(self) -> u64 {
        self.floor() * 0b10_1010
    }
}

/// Any board whose cells fit these bits.
#[derive(Clone, Copy)]
pub(super) struct Measured<B> {
    rules: Rules,
    floor: B,
    top_rows: B,
}

impl<B: Bits> Measured<B> {
    pub(super) fn of(rules: Rules) -> Self {
        let height = u32::from(rules.height());
        let floor = (0..rules.width().into())
            .fold(B::NONE, |all, column: u32| all | B::only(column * (height + 1)));
        let top_rows = (0..height).rev().step_by(2).fold(B::NONE, |all, row| all | floor.up(row));
        Self { rules, floor, top_rows }
    }
}

impl<B: Bits> Frame for Measured<B> {
    type Bits = B;

    fn width(self) -> u32 {
        self.rules.width().into()
    }

    fn height(self) -> u32 {
        self.rules.height().into()
    }

    fn run(self) -> u32 {
        self.rules.run().into()
    }

    fn floor(self) -> B {
        self.floor
    }

    fn top_rows(self) -> B {
        self.top_rows
    }
}

/// Evaluates an expression with the quickest frame that holds these rules.
macro_rules! with_frame {
    ($rules:expr, $frame:ident => $body:expr) => {{
        use $crate::gravity::{
            bits::Wide,
            frame::{Measured, Standard},
        };
        let rules: inarow_protocol::Rules = $rules;
        match u32::from(rules.width()) * u32::from(rules.height() + 1) {
            _ if rules == inarow_protocol::Rules::CONNECT4 => {
                let $frame = Standard;
                $body
            }
            ..=64 => {
                let $frame = Measured::<u64>::of(rules);
                $body
            }
            65..=128 => {
                let $frame = Measured::<u128>::of(rules);
                $body
            }
            _ => {
                let $frame = Measured::<Wide>::of(rules);
                $body
            }
        }
    }};
}
pub(super) use with_frame;
