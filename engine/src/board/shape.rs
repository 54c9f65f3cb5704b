//! What a stone would make on a cell: its two best lines, as one number ordered by danger.

use super::Class;

/// The classes of a cell's best and second-best line. A greater shape is a greater threat, so
/// "every cell that makes a four" is one comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape(pub(super) u8);

/// The shape for each way of packing four classes into four nibbles.
static OF_CLASSES: [u8; 1 << 16] = {
    let mut shapes = [0; 1 << 16];
    let mut packed = 0;
    while packed < shapes.len() {
        let (mut best, mut second, mut rest) = (0, 0, packed);
        while rest != 0 {
            let class = (rest & 15) as u8;
            if class > best {
                (best, second) = (class, best);
            } else if class > second {
                second = class;
            }
            rest >>= 4;
        }
        shapes[packed] = Shape::new(Class(best), Class(second)).0;
        packed += 1;
    }
    shapes
};

impl Shape {
    pub(crate) const COUNT: usize = Self::new(Class::WIN, Class::WIN).index() + 1;
    /// The cell holds a stone.
    pub(crate) const TAKEN: Self = Self(0);
    pub(crate) const FREE: Self = Self::with(Class::DEAD);
    pub(crate) const TWO_TWOS: Self = Self::new(Class::TWO, Class::TWO);
    pub(crate) const TWO_OPEN_TWOS: Self = Self::new(Class::TWO.opened(), Class::TWO.opened());
    pub(crate) const OPEN_THREE: Self = Self::with(Class::OPEN_THREE);
    pub(crate) const DOUBLE_THREE: Self = Self::new(Class::OPEN_THREE, Class::OPEN_THREE);
    pub(crate) const FOUR: Self = Self::with(Class::FOUR);
    pub(crate) const FOUR_THREE: Self = Self::new(Class::FOUR, Class::OPEN_THREE);
    /// Two fours or an open one: two ways to win.
    pub(crate) const FORK: Self = Self::new(Class::FOUR, Class::FOUR);
    pub(crate) const WIN: Self = Self::with(Class::WIN);

    pub(crate) const fn new(best: Class, second: Class) -> Self {
        Self(1 + best.0 * (best.0 + 1) / 2 + second.0)
    }

    /// The least shape that has a line of this class.
    pub(crate) const fn with(best: Class) -> Self {
        Self::new(best, Class::DEAD)
    }

    /// The least shape of a cell that shares a possible winning line with a stone.
    pub(crate) const fn in_play(run: u8) -> Self {
        Self::with(Class::lacking(run - 2))
    }

    #[inline]
    pub(super) fn of_classes(packed: u16) -> Self {
        Self(OF_CLASSES[usize::from(packed)])
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}
