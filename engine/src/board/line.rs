//! What one side sees along one line from a free cell, and what a stone there would make of it.
//!
//! A code has two halves of `run` bits, one for each way along the line. In a half, bit `i` is set
//! when the cell `i + 1` steps away holds the side's stone, and the highest set bit marks where the
//! view ends: at the other side's stone, at the edge, or after `run - 1` cells.

use std::sync::OnceLock;

use inarow_protocol::Rules;

pub(crate) type Code = u16;

const CODES: usize = 1 << Code::BITS;

/// What a stone would make on one line, weakest first. The names are gomoku's; for any run, a
/// "four" lacks one stone and a "three" two. An open one can grow into two ways to win at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

    #[cfg(feature = "training")]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (Self::DEAD.0..=Self::WIN.0).map(Self)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The meaning of every code for one run length. Sets of cells are bits in a code's own layout.
pub(crate) struct LineTable {
    classes: Box<[u8; CODES]>,
    free: Box<[Code; CODES]>,
    wins: Box<[Code; CODES]>,
}

impl LineTable {
    /// Built on first use, so a game pays only for its own run length.
    pub(crate) fn for_run(run: u8) -> &'static Self {
        const RUNS: usize = Rules::MAX_RUN as usize + 1;
        static TABLES: [OnceLock<LineTable>; RUNS] = [const { OnceLock::new() }; RUNS];
        TABLES[usize::from(run)].get_or_init(|| Self::build(run.into()))
    }

    #[inline]
    pub(crate) fn class(&self, code: Code) -> Class {
        Class(self.classes[usize::from(code)])
    }

    /// The free cells in view.
    #[inline]
    pub(super) fn free(&self, code: Code) -> Code {
        self.free[usize::from(code)]
    }

    /// The cells that would win once the stone is played.
    #[inline]
    pub(super) fn wins(&self, code: Code) -> Code {
        self.wins[usize::from(code)]
    }

    fn build(run: u32) -> Self {
        let mut table = Self { classes: zeroed(), free: zeroed(), wins: zeroed() };
        // Another stone makes a greater code, so counting down finds each one's successors done.
        for backward in (1..1_u16 << run).rev() {
            for forward in (1..1_u16 << run).rev() {
                let code = backward << run | forward;
                let in_view = |half: Code| (1 << half.ilog2()) - 1;
                let joined = |half: Code| (half & in_view(half)).trailing_ones();
                let free = (in_view(backward) << run | in_view(forward)) & !code;
                let successors = (0..2 * run).map(|bit| 1 << bit).filter(|stone| free & stone != 0);
                let (mut wins, mut best): (Code, _) = (0, Class::DEAD);
                for stone in successors {
                    let class = table.class(code | stone);
                    best = best.max(class);
                    wins |= if class == Class::WIN { stone } else { 0 };
                }
                let class = match wins.count_ones() {
                    _ if joined(backward) + 1 + joined(forward) >= run => Class::WIN,
                    _ if backward.ilog2() + 1 + forward.ilog2() < run => Class::DEAD,
                    0 => Class(best.0 - 2),
                    1 => Class::FOUR,
                    _ => Class::OPEN_FOUR,
                };
                let index = usize::from(code);
                (table.classes[index], table.free[index], table.wins[index]) =
                    (class.0, free, wins);
            }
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
        LineTable::for_run(5).class(code)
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
