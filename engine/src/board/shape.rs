//! What a stone would make on a cell: its two best lines, as one number ordered by danger.

use super::Class;

/// The classes of a cell's best and second-best line. A greater shape is a greater threat, so
/// "every cell that makes a four" is one comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape(pub(super) u8);

/// The shape for each way of packing four classes into four nibbles.
static OF_CLASSES: [u8; 1 << 16] = {
    // The compiler takes over a second to work out every entry. A row of sixteen depends only on
    // the two best of its three upper classes, so most rows are copied from an earlier one.
    let mut rows = [[0; 16]; 1 << 12];
    let mut upper = 0;
    while upper < rows.len() {
        let (best, second) = two_best(upper);
        let first_alike = (second as usize) << 4 | best as usize;
        rows[upper] = rows[first_alike];
        let mut lowest = 0;
        while upper == first_alike && lowest < 16 {
            let (best, second) = two_best(upper << 4 | lowest);
            rows[upper][lowest] = Shape::new(Class(best), Class(second)).0;
            lowest += 1;
        }
        upper += 1;
    }
    *rows.as_flattened().first_chunk().expect("the rows fill the table")
};

/// The greatest nibble and the second greatest.
const fn two_best(mut packed: usize) -> (u8, u8) {
    let (mut best, mut second) = (0, 0);
    while packed != 0 {
        let class = (packed & 15) as u8;
        if class > best {
            (best, second) = (class, best);
        } else if class > second {
            second = class;
        }
        packed >>= 4;
    }
    (best, second)
}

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
