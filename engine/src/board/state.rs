//! A cell as one move left it.

use inarow_protocol::Side;

use super::steps::Step;
use super::{Code, Shape, Spot};
use crate::simd;

/// Repeats a number in both halves of a word.
const BOTH: u32 = 0x0001_0001;

/// A cell's four lines, each as X sees it and as O does.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(crate) struct Lines([Code; 8]);

impl Lines {
    #[inline(always)]
    pub(crate) fn code(&self, side: usize, direction: usize) -> Code {
        self.0[2 * (direction % 4) + side % 2]
    }

    /// By direction.
    #[inline(always)]
    pub(super) fn of(&self, side: Side) -> [Code; 4] {
        std::array::from_fn(|direction| self.code(side as usize, direction))
    }

    /// Those that have these codes along one direction, and nothing along the others.
    fn along(direction: usize, codes: [Code; 2]) -> Self {
        Self(std::array::from_fn(|at| if at / 2 == direction { codes[at % 2] } else { 0 }))
    }
}

/// A move adds states and changes none, so an evaluation can catch up later, and keep what it has
/// worked out for each.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct State {
    pub(crate) lines: Lines,
    /// A nibble for each direction, with X's in the lower half.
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
#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// The bits of the codes that lie beyond the stone. A side whose view ends there sees it.
    beyond: Lines,
    /// Those that it hides from the other side.
    hidden: Lines,
    /// The stone's own bit.
    bit: Lines,
    /// The lowest bit of the line's class, and the bits of the other lines' classes.
    class_unit: u32,
    other_classes: u32,
    pub(super) offset: i16,
    direction: u8,
}

impl Touch {
    pub(super) fn new(Step { offset, bit, beyond }: Step, direction: usize, mover: Side) -> Self {
        let hidden = Side::BOTH.map(|side| if side == mover { 0 } else { beyond });
        Self {
            beyond: Lines::along(direction, [beyond; 2]),
            hidden: Lines::along(direction, hidden),
            bit: Lines::along(direction, [bit; 2]),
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
        let shape = Shape::of_classes(classes);
        Self {
            lines: Lines(std::array::from_fn(|at| codes[at / 2])),
            classes: u32::from(classes) * BOTH,
            spot,
            shapes: [shape; 2],
            top_shape: shape,
            ..Self::default()
        }
    }

    /// This state, whose number is `previous`, with a stone on it.
    #[inline(always)]
    pub(super) fn taken(self, previous: u16) -> Self {
        Self { previous, shapes: [Shape::TAKEN; 2], top_shape: Shape::TAKEN, ..self }
    }

    /// Becomes `before` with a stone in its view, given each side's classes by code. It returns its
    /// shapes, since reading back two bytes that were just written stalls the processor.
    #[inline(always)]
    pub(super) fn touch(
        &mut self,
        before: &Self,
        previous: u16,
        touch: &Touch,
        tables: [&[u8; 1 << Code::BITS]; 2],
    ) -> [Shape; 2] {
        self.lines.0 =
            simd::replace_bits(&before.lines.0, &touch.beyond.0, &touch.hidden.0, &touch.bit.0);
        let class = |side: usize| {
            u32::from(tables[side][usize::from(self.lines.code(side, touch.direction.into()))])
        };
        self.classes =
            before.classes & touch.other_classes | ((class(0) | class(1) << 16) * touch.class_unit);
        let [x, o] = [self.classes as u16, (self.classes >> 16) as u16].map(Shape::of_classes);
        (self.spot, self.previous, self.direction) = (before.spot, previous, touch.direction);
        (self.shapes, self.top_shape) = ([x, o], x.max(o));
        [x, o]
    }
}
