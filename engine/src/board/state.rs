//! A cell as one move left it. The two sides' numbers share a word, X's in its lower half, so that
//! one instruction changes both.

use inarow_protocol::Side;

use super::steps::Step;
use super::{Code, Shape, Spot};

const BOTH: u32 = 0x0001_0001;

/// A cell's four lines as each side sees them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lines([u32; 4]);

impl Lines {
    #[inline(always)]
    pub(crate) fn code(&self, side: usize, direction: usize) -> Code {
        (self.0[direction % 4] >> (16 * side)) as Code
    }

    /// By direction.
    #[inline(always)]
    pub(super) fn of(&self, side: Side) -> [Code; 4] {
        std::array::from_fn(|direction| self.code(side as usize, direction))
    }
}

/// A move adds states and changes none, so an evaluation can catch up later, and keep what it has
/// worked out for each.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct State {
    pub(crate) lines: Lines,
    /// A nibble for each direction.
    classes: u32,
    pub(super) spot: Spot,
    /// The number of the cell's state before the move.
    pub(crate) previous: u16,
    /// By side.
    pub(super) shapes: [Shape; 2],
    /// The greater of the two.
    pub(crate) top_shape: Shape,
    /// The line that the move changed.
    pub(crate) direction: u8,
}

/// What a stone of one side does to one cell in its view.
#[derive(Clone, Copy, Default)]
pub(super) struct Touch {
    /// The bits of the codes that lie beyond the stone, and those that it leaves in view.
    beyond: u32,
    kept: u32,
    /// The stone's bit in one code.
    bit: u32,
    /// The lowest bit of the line's class, and the bits of the other lines' classes.
    class_unit: u32,
    other_classes: u32,
    pub(super) offset: i16,
    direction: u8,
}

impl Touch {
    pub(super) fn new(Step { offset, bit, beyond }: Step, direction: usize, mover: Side) -> Self {
        Self {
            beyond: u32::from(beyond) * BOTH,
            kept: !(u32::from(beyond) << (16 * !mover as usize)),
            bit: bit.into(),
            class_unit: 1 << (4 * direction),
            other_classes: !((15 << (4 * direction)) * BOTH),
            offset,
            direction: direction as u8,
        }
    }
}

impl State {
    /// On the empty board, where both sides see the same.
    pub(super) fn empty(spot: Spot, codes: [Code; 4], classes: u16) -> Self {
        let (lines, shape) = (codes.map(|code| u32::from(code) * BOTH), Shape::of_classes(classes));
        Self {
            lines: Lines(lines),
            classes: u32::from(classes) * BOTH,
            spot,
            shapes: [shape; 2],
            top_shape: shape,
            ..Self::default()
        }
    }

    /// Becomes `before` with a stone on it.
    #[inline(always)]
    pub(super) fn take(&mut self, before: &Self) {
        *self = *before;
        (self.shapes, self.top_shape) = ([Shape::TAKEN; 2], Shape::TAKEN);
    }

    /// Becomes `before` with a stone in its view, given each side's classes by code. Its
    /// shapes are left to [`reshape`](Self::reshape).
    #[inline(always)]
    pub(super) fn touch(
        &mut self,
        before: &Self,
        touch: &Touch,
        [of_x, of_o]: [&[u8; 1 << Code::BITS]; 2],
    ) {
        let direction = usize::from(touch.direction) % 4;
        let old = before.lines.0[direction];
        // A side sees the stone if its view ends beyond it: a bit there reaches its half's top.
        let beyond = old & touch.beyond;
        let sees = (((beyond & (0x7fff * BOTH)) + 0x7fff * BOTH) | beyond) >> 15 & BOTH;
        let codes = old & touch.kept | (sees * touch.bit);
        let line = u32::from(of_x[codes as usize % (1 << 16)])
            | u32::from(of_o[codes as usize >> 16]) << 16;
        let classes = before.classes & touch.other_classes | (line * touch.class_unit);
        *self = *before;
        (self.lines.0[direction], self.classes, self.direction) = (codes, classes, touch.direction);
    }

    #[inline(always)]
    pub(super) fn reshape(&mut self) {
        let [x, o] = [self.classes as u16, (self.classes >> 16) as u16].map(Shape::of_classes);
        (self.shapes, self.top_shape) = ([x, o], x.max(o));
    }
}
