//! The fouls of renju, read from the classes of a cell's lines.

use inarow_protocol::{Position, Side};

use super::{Board, Class, LineTable, Shape, Spot, Spots};

/// With this few free cells X may run out of legal moves, which draws, so a fork is no sure win.
const CROWDED: usize = 12;

impl Board {
    /// Whether `side` may not take this free cell.
    #[inline]
    pub(crate) fn is_foul(&self, side: Side, spot: Spot) -> bool {
        self.has_fouls(side) && self.is_foul_of_x(spot)
    }

    /// The cells of `spots` that `side` may take.
    #[inline]
    pub(crate) fn legal(&self, side: Side, mut spots: Spots) -> Spots {
        if self.has_fouls(side) {
            for spot in self.spots(side, Shape::DOUBLE_THREE) {
                if spots.contains(spot) && self.is_foul_of_x(spot) {
                    spots.remove(spot);
                }
            }
        }
        spots
    }

    #[inline]
    pub(crate) fn has_fouls(&self, side: Side) -> bool {
        self.is_renju && side == Side::X
    }

    #[inline]
    pub(crate) fn is_crowded(&self) -> bool {
        self.is_nearly_crowded(0)
    }

    /// Whether the board would be crowded with so many more stones.
    #[inline]
    pub(crate) fn is_nearly_crowded(&self, stones: usize) -> bool {
        self.is_renju && self.free <= CROWDED + stones
    }

    /// The cells where `side` may make two ways to win, whatever else the other side plays first.
    #[inline]
    pub(crate) fn forks(&self, side: Side) -> Spots {
        let mut forks = self.spots(side, Shape::FORK);
        if self.has_fouls(side) {
            for spot in forks {
                if self.may_become_foul(side, spot) {
                    forks.remove(spot);
                }
            }
        }
        forks
    }

    /// Whether the cell is forbidden, or has two threes: a stone far away can turn a false one true.
    #[inline]
    pub(crate) fn may_become_foul(&self, side: Side, spot: Spot) -> bool {
        self.has_fouls(side)
            && (self.lines_of_class(side, spot, Class::OPEN_THREE) > 1 || self.is_foul_of_x(spot))
    }

    /// The lines on which a stone of X would make a three that it may extend to a straight four.
    pub(crate) fn true_threes(&self, spot: Spot) -> usize {
        let (table, codes) = (self.tables[0], self.lines(spot).of(Side::X));
        let is_three = |&direction: &usize| {
            let cells = u64::from(table.straight_fours(codes[direction])) << (16 * direction);
            self.seen_from(spot, cells).any(|next| self.may_extend(spot, next, direction))
        };
        (0..4).filter(is_three).count()
    }

    /// The cells on which stones of X could make this forbidden cell legal: those in its view, and
    /// in the view of each cell that would extend one of its threes.
    pub(crate) fn bearing_on_foul(&self, spot: Spot) -> Spots {
        let (table, codes) = (self.tables[0], self.lines(spot).of(Side::X));
        let mut cells: Spots = self.in_view(Side::X, spot, LineTable::free).collect();
        if self.lines_of_class(Side::X, spot, Class::OPEN_THREE) < 2 {
            return cells;
        }
        for (direction, code) in codes.into_iter().enumerate() {
            for next in
                self.seen_from(spot, u64::from(table.straight_fours(code)) << (16 * direction))
            {
                let mut across = self.classes(Side::X, next);
                across[direction] = Class::DEAD;
                if across.iter().filter(|&&class| class == Class::OPEN_THREE).count() > 1 {
                    return Spots::ALL;
                }
                cells = cells.union(&self.in_view(Side::X, next, LineTable::free).collect());
            }
        }
        cells
    }

    fn is_foul_of_x(&self, spot: Spot) -> bool {
        if !(Shape::DOUBLE_THREE..Shape::WIN).contains(&self.shape(Side::X, spot)) {
            return false;
        }
        let fours = self.classes(Side::X, spot).into_iter().filter(|&class| class >= Class::FOUR);
        fours.count() > 1
            || self.lines(spot).of(Side::X).into_iter().any(|code| self.tables[0].is_foul(code))
            || self.lines_of_class(Side::X, spot, Class::OPEN_THREE) > 1
                && self.true_threes(spot) > 1
    }

    /// Whether X, after a stone on `first`, may make a straight four along `direction` on `next`.
    fn may_extend(&self, first: Spot, next: Spot, direction: usize) -> bool {
        let mut across = self.classes(Side::X, next);
        across[direction] = Class::DEAD;
        if across.iter().any(|&class| class >= Class::FOUR) {
            return false;
        } else if across.iter().filter(|&&class| class == Class::OPEN_THREE).count() < 2 {
            return true;
        }
        // Threes that hang on further threes are rare enough to leave to the referee.
        let mover = |ply: usize| if ply % 2 == 1 { self.root.turn() } else { !self.root.turn() };
        let played = (1..=self.ply).filter_map(|ply| Some((self.move_to(ply)?, mover(ply))));
        let played = played.chain([(first, Side::X)]);
        let stones = played.map(|(spot, side)| (spot.cell(self.rules), side));
        Position::set_up(self.rules, self.root.stones().chain(stones), Side::X)
            .is_ok_and(|position| position.foul(next.cell(self.rules)).is_none())
    }
}
