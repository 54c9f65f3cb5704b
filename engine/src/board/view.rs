//! The cells that lie along a cell's lines, picked by what they mean for a stone there.

use inarow_protocol::Side;

use super::{Board, Class, Code, Layout, LineTable, Spot, Spots, Step};

impl Board {
    /// The answers to the four that `side` would make on `spot`, which itself does not win; for a
    /// fork, the cells that weaken it.
    #[inline]
    pub(crate) fn stoppers(
        &self,
        side: Side,
        spot: Spot,
    ) -> impl Iterator<Item = Spot> + Clone + '_ {
        self.in_view(side, spot, LineTable::stoppers)
    }

    /// The free cells that `side` could join with a stone on `spot`, as they were when it was free.
    #[inline]
    pub(crate) fn in_line_with(&self, side: Side, spot: Spot) -> impl Iterator<Item = Spot> + '_ {
        self.on_lines_of(side, spot, Class::THREE)
    }

    /// The free cells in view of `spot` along the lines on which `side` would make at least this class.
    #[inline]
    pub(crate) fn on_lines_of(
        &self,
        side: Side,
        spot: Spot,
        least: Class,
    ) -> impl Iterator<Item = Spot> + '_ {
        let select = move |table: &LineTable, code| {
            if table.class(code) >= least { table.free(code) } else { 0 }
        };
        self.in_view(side, spot, select)
    }

    /// The cells of `threats`, where `side` would win or fork, and those on which a stone of the
    /// other side could spoil one.
    pub(crate) fn needed_by(&self, side: Side, threats: Spots) -> Spots {
        // In caro one stone can shut an end, so that a second at the other end stops the line.
        self.around_threats(side, threats, self.is_caro.then_some(Class::FOUR))
    }

    /// The same for a stone of either side. Under a variant one of its own can make an overline,
    /// and in renju one on any line can make a fork a foul.
    pub(crate) fn spoilers(&self, side: Side, threats: Spots) -> Spots {
        let least = if self.has_fouls(side) { Class::DEAD } else { Class::FOUR };
        self.around_threats(side, threats, (!self.rules.is_freestyle()).then_some(least))
    }

    /// The threats and their stoppers, and the whole of each line that has at least the class.
    fn around_threats(&self, side: Side, threats: Spots, whole_from: Option<Class>) -> Spots {
        let select = |table: &LineTable, code| match table.class(code) {
            class if whole_from.is_some_and(|least| class >= least) => table.free(code),
            Class::WIN => 0,
            _ => table.stoppers(code),
        };
        threats.flat_map(|spot| self.in_view(side, spot, select)).collect::<Spots>().union(&threats)
    }

    /// The one answer to a four of `side` on `spot`, if no further four comes of its stone.
    pub(crate) fn lone_block(&self, side: Side, spot: Spot) -> Option<Spot> {
        let (table, layout) = (self.tables[side as usize], Layout::of(self.rules));
        let is_spent = |code| match table.stoppers(code) {
            0 => table.class(code) < Class::THREE,
            bit => bit.is_power_of_two() && table.class(layout.blocked(code, bit)) < Class::THREE,
        };
        let is_lone = self.lines(spot).of(side).into_iter().all(is_spent);
        self.stoppers(side, spot).next().filter(|_| is_lone)
    }

    /// A free cell, and the free cells that either side sees from it.
    pub(crate) fn in_sight(&self, spot: Spot) -> Spots {
        let seen = |side| self.on_lines_of(side, spot, Class::DEAD);
        seen(Side::X).chain(seen(Side::O)).chain([spot]).collect()
    }

    #[inline]
    pub(super) fn in_view(
        &self,
        side: Side,
        spot: Spot,
        select: impl Fn(&LineTable, Code) -> Code,
    ) -> Seen<'_> {
        let (table, codes) = (self.tables[side as usize], self.lines(spot).of(side));
        let selected = codes.into_iter().rev().map(|code| u64::from(select(table, code)));
        self.seen_from(spot, selected.fold(0, |cells, more| cells << 16 | more))
    }

    /// The cells that are bits of a cell's four codes, sixteen bits to a direction.
    #[inline]
    pub(super) fn seen_from(&self, spot: Spot, cells: u64) -> Seen<'_> {
        Seen { steps: &self.steps, spot, cells }
    }
}

/// Some of the cells in view of a spot.
#[derive(Clone)]
pub(super) struct Seen<'a> {
    steps: &'a [Step; 64],
    spot: Spot,
    cells: u64,
}

impl Iterator for Seen<'_> {
    type Item = Spot;

    #[inline]
    fn next(&mut self) -> Option<Spot> {
        let step = self.steps.get(self.cells.trailing_zeros() as usize)?;
        self.cells &= self.cells - 1;
        Some(self.spot.offset(step.offset))
    }
}
