//! Which row of a network's weights a line code picks.

use std::collections::HashMap;
use std::sync::OnceLock;

use inarow_protocol::{Rules, Side, Variant};

use crate::board::{Class, Code, Layout, LineTable, Lines};

/// The run length whose line codes the network knows.
pub(crate) const RUN: u8 = 5;
/// The number of line codes that have rows of their own.
pub(crate) const CODES: usize = 1 << (2 * RUN);

/// Turns a side's code into a row, below [`CODES`].
pub(crate) trait RowOf: Copy {
    fn row_of(self, side: usize, code: Code) -> usize;

    /// The row of one of a cell's lines, with the diagonal ones after all the straight.
    #[inline(always)]
    fn slanted_row(self, side: usize, lines: &Lines, direction: usize) -> usize {
        direction / 2 % 2 * CODES + self.row_of(side, lines.code(side, direction))
    }
}

/// In freestyle a code is its own row.
#[derive(Clone, Copy)]
pub(crate) struct Direct;

impl RowOf for Direct {
    #[inline(always)]
    fn row_of(self, _: usize, code: Code) -> usize {
        usize::from(code) % CODES
    }
}

/// A variant has too many codes for a row each, so those that amount to the same line share one.
#[derive(Clone, Copy)]
pub(crate) struct Shared([&'static RowMap; 2]);

impl Shared {
    pub(crate) fn of(variant: Variant) -> Self {
        Self(Side::BOTH.map(|side| RowMap::of(variant, side)))
    }
}

impl RowOf for Shared {
    #[inline(always)]
    fn row_of(self, side: usize, code: Code) -> usize {
        usize::from(self.0[side].rows[usize::from(code) % VARIANT_CODES]) % CODES
    }
}

const VARIANT_CODES: usize = 1 << 14;

/// What the codes of one row have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Likeness {
    /// The freestyle code that they are like, seen from the end that makes it the lesser.
    pub(crate) freestyle: Code,
    pub(crate) class: Class,
}

/// The rows of one side under one variant.
pub(crate) struct RowMap {
    rows: Box<[u16; VARIANT_CODES]>,
    /// By row.
    pub(crate) likenesses: Vec<Likeness>,
}

impl RowMap {
    pub(crate) fn of(variant: Variant, side: Side) -> &'static Self {
        const COUNT: usize = Variant::ALL.len();
        static MAPS: [[OnceLock<RowMap>; 2]; COUNT] =
            [const { [const { OnceLock::new() }; 2] }; COUNT];
        let side = if variant == Variant::Renju { side } else { Side::X };
        MAPS[variant as usize][side as usize].get_or_init(|| Self::build(variant, side))
    }

    fn build(variant: Variant, side: Side) -> Self {
        let rules = Rules::GOMOKU.with_variant(variant).expect("gomoku has five in a row");
        let (layout, table) = (Layout::of(rules), LineTable::of(rules, side));
        let mut map = Self { rows: bytemuck::zeroed_box(), likenesses: Vec::new() };
        let mut numbers = HashMap::new();
        for code in layout.codes() {
            let freestyle = layout.as_freestyle(code, side);
            let freestyle = freestyle.min(Layout::of(Rules::GOMOKU).mirrored(freestyle));
            let likeness = Likeness { freestyle, class: table.class(code) };
            map.rows[usize::from(code)] = *numbers.entry(likeness).or_insert_with(|| {
                map.likenesses.push(likeness);
                map.likenesses.len() as u16 - 1
            });
        }
        assert!(map.likenesses.len() <= CODES, "{variant} has more kinds of line than rows");
        map
    }
}
