//! What a stone would make of the line that a side sees from a free cell.

use std::sync::OnceLock;

use inarow_protocol::{Rules, Side, Variant};

use super::layout::{Code, Layout, bits};

const CODES: usize = 1 << Code::BITS;

/// What a stone would make on one line, weakest first. The names are gomoku's; for any run, a
/// "four" lacks one stone and a "three" two. An open one can grow into two ways to win at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Class(pub(super) u8);

impl Class {
    /// No room for a winning line.
    pub(crate) const DEAD: Self = Self(0);
    pub(crate) const TWO: Self = Self::lacking(3);
    pub(crate) const THREE: Self = Self::lacking(2);
    pub(crate) const OPEN_THREE: Self = Self::THREE.opened();
    pub(crate) const FOUR: Self = Self::lacking(1);
    pub(crate) const OPEN_FOUR: Self = Self::FOUR.opened();
    pub(crate) const WIN: Self = Self::lacking(0);

    /// A line that is this many stones short of winning, and not open.
    pub(crate) const fn lacking(stones: u8) -> Self {
        Self(15 - 2 * stones)
    }

    pub(crate) const fn opened(self) -> Self {
        Self(self.0 + 1)
    }

    #[cfg(any(test, feature = "training"))]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (Self::DEAD.0..=Self::WIN.0).map(Self)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The meaning of every code for one side under one rule set. Sets of cells are bits in a code's
/// own layout.
pub(crate) struct LineTable {
    classes: Box<[u8; CODES]>,
    free: Box<[Code; CODES]>,
    stoppers: Box<[Code; CODES]>,
    straight_fours: Box<[Code; CODES]>,
}

impl LineTable {
    /// Built on first use, so a game pays only for its own rules.
    pub(crate) fn of(rules: Rules, side: Side) -> &'static Self {
        const RUNS: usize = Rules::MAX_RUN as usize + 1;
        const COUNT: usize = RUNS + Variant::ALL.len();
        static TABLES: [[OnceLock<LineTable>; 2]; COUNT] =
            [const { [const { OnceLock::new() }; 2] }; COUNT];
        let variant = rules.variant();
        let index = if rules.is_freestyle() { rules.run().into() } else { RUNS + variant as usize };
        let side = if variant == Variant::Renju { side } else { Side::X };
        TABLES[index][side as usize].get_or_init(|| Self::build(Layout::of(rules), side))
    }

    #[inline]
    pub(crate) fn class(&self, code: Code) -> Class {
        Class(self.classes[usize::from(code)])
    }

    /// By code, for a loop that must not look for them each time.
    #[inline]
    pub(super) fn classes(&self) -> &[u8; CODES] {
        &self.classes
    }

    /// The free cells in view.
    #[inline]
    pub(super) fn free(&self, code: Code) -> Code {
        self.free[usize::from(code)]
    }

    /// The cells on which the other side's stone weakens a four or better. They are those that
    /// would win after the four; in caro they are also those that would shut a five in.
    #[inline]
    pub(super) fn stoppers(&self, code: Code) -> Code {
        self.stoppers[usize::from(code)]
    }

    /// For X in renju, the cells that would make a straight four of an open three.
    #[inline]
    pub(super) fn straight_fours(&self, code: Code) -> Code {
        self.straight_fours[usize::from(code)]
    }

    /// Whether the line alone makes a foul in renju: an overline, or two fours. It counts as a
    /// four that wins nowhere, so that a scan for shapes finds every cell that may be forbidden.
    #[inline]
    pub(super) fn is_foul(&self, code: Code) -> bool {
        self.class(code) == Class::FOUR && self.stoppers(code) == 0
    }

    fn build(layout: Layout, side: Side) -> Self {
        let mut table = Self {
            classes: zeroed(),
            free: zeroed(),
            stoppers: zeroed(),
            straight_fours: zeroed(),
        };
        let has_fouls = layout.variant == Variant::Renju && side == Side::X;
        let can_win = |code| bits(layout.free(code)).any(|bit| layout.wins(code | bit, side));
        for code in layout.codes() {
            let free = layout.free(code);
            let (mut wins, mut straight_fours, mut best): (Code, Code, _) = (0, 0, Class::DEAD);
            for stone in bits(free).filter(|stone| !(has_fouls && table.is_foul(code | stone))) {
                let class = table.class(code | stone);
                best = best.max(class);
                wins |= if class == Class::WIN { stone } else { 0 };
                straight_fours |= if class == Class::OPEN_FOUR { stone } else { 0 };
            }
            let is_foul = has_fouls && {
                let length = layout.length(code);
                length > layout.run || wins.count_ones() > 1 && length < layout.run - 1
            };
            let is_stoppable = || {
                if layout.knows_edges() {
                    bits(free).any(|bit| !can_win(layout.blocked(code, bit)))
                } else {
                    wins.count_ones() == 1
                }
            };
            let class = match best {
                _ if layout.wins(code, side) => Class::WIN,
                _ if is_foul => Class::FOUR,
                Class::WIN if is_stoppable() => Class::FOUR,
                Class::WIN => Class::OPEN_FOUR,
                Class::DEAD => Class::DEAD,
                _ => Class(best.0 - 2),
            };
            let index = usize::from(code);
            (table.classes[index], table.free[index]) = (class.0, free);
            table.stoppers[index] = if is_foul { 0 } else { wins };
            if has_fouls && class == Class::OPEN_THREE {
                table.straight_fours[index] = straight_fours;
            }
        }
        for code in layout.codes().take_while(|_| layout.knows_edges()) {
            let class = table.class(code);
            let weakens = |&bit: &Code| table.class(layout.blocked(code, bit)) < class;
            let cells = if class >= Class::FOUR { table.free(code) } else { 0 };
            table.stoppers[usize::from(code)] = bits(cells).filter(weakens).sum();
        }
        table
    }
}

/// Indexed by any code without a bounds check; the pages that a short run never uses cost nothing.
fn zeroed<T: Copy + Default>() -> Box<[T; CODES]> {
    let slice = vec![T::default(); CODES].into_boxed_slice();
    slice.try_into().unwrap_or_else(|_| unreachable!("the slice has the array's length"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `*` is the free cell that is looked from; the view ends where the picture does.
    fn class(picture: &str) -> Class {
        let (backward, forward) = picture.split_once('*').unwrap();
        let half = |far_to_near: &mut dyn Iterator<Item = char>| {
            far_to_near.fold(1, |code, cell| code << 1 | Code::from(cell == 'x'))
        };
        let code = half(&mut backward.chars()) << 5 | half(&mut forward.chars().rev());
        LineTable::of(Rules::GOMOKU, Side::X).class(code)
    }

    #[test]
    fn gomoku_lines_get_their_usual_names() {
        for (picture, expected) in [
            ("xx*xx", Class::WIN),
            (".xx*x.", Class::OPEN_FOUR),
            ("x.x*x.x", Class::OPEN_FOUR),
            ("xx*x.", Class::FOUR),
            (".xx.*x.", Class::FOUR),
            ("..x*x.", Class::OPEN_THREE),
            (".x*x.", Class::THREE),
            ("...*x...", Class::TWO.opened()),
            ("*...x", Class::TWO),
            ("xx*x", Class::DEAD),
        ] {
            assert_eq!(class(picture), expected, "{picture}");
        }
    }
}
