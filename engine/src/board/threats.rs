//! What the shapes on the board force, and which cells are worth a look.

use inarow_protocol::Side;

use super::{Board, Class, Shape, Spot, Spots};
use crate::simd;

/// What the side to move faces. Each holds only when none above it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Situation {
    /// It wins with this move.
    Win,
    Full,
    /// The opponent has two ways to win.
    Lost,
    /// The opponent wins on this cell unless it is taken.
    Block(Spot),
    /// It can make two ways to win, and the opponent has none.
    Fork,
    /// The opponent is about to fork, as after an open three.
    Threatened,
    Calm,
}

impl Board {
    #[inline]
    pub(crate) fn situation(&self) -> Situation {
        let (mine, theirs) = (self.top_shape(self.turn), self.top_shape(!self.turn));
        if mine >= Shape::WIN {
            Situation::Win
        } else if theirs >= Shape::WIN {
            let mut wins = self.spots(!self.turn, Shape::WIN);
            wins.next().filter(|_| wins.is_empty()).map_or(Situation::Lost, Situation::Block)
        } else if mine >= Shape::FORK {
            Situation::Fork
        } else if theirs >= Shape::FORK {
            Situation::Threatened
        } else if self.free == 0 {
            Situation::Full
        } else {
            Situation::Calm
        }
    }

    /// The greatest shape that `side` could make anywhere.
    #[inline]
    pub(crate) fn top_shape(&self, side: Side) -> Shape {
        Shape(simd::greatest(self.shape_blocks(side)))
    }

    /// The cells where `side` would make at least this shape.
    #[inline]
    pub(crate) fn spots(&self, side: Side, least: Shape) -> Spots {
        let mut spots = Spots::default();
        for (word, block) in self.shape_blocks(side).iter().enumerate() {
            spots.add_word(word, simd::at_least(block, least.0));
        }
        spots
    }

    /// The cells where either side would make at least this shape.
    #[inline]
    pub(crate) fn spots_of_either(&self, least: Shape) -> Spots {
        self.spots(Side::X, least).union(&self.spots(Side::O, least))
    }

    pub(crate) fn free_spots(&self) -> Spots {
        self.spots(Side::X, Shape::FREE)
    }

    /// The least shape of a cell that shares a possible winning line with a stone.
    #[inline]
    pub(crate) fn in_play(&self) -> Shape {
        Shape::with(Class::lacking(self.rules.run() - 2))
    }

    /// The moves to consider when nothing is forced: the cells in play, or else every free one.
    #[inline]
    pub(crate) fn candidates(&self) -> Spots {
        // With a short run, a lone stone far from the others is a threat already.
        let spots = self.spots_of_either(self.in_play().min(Shape::with(Class::TWO)));
        if spots.is_empty() { self.free_spots() } else { spots }
    }

    /// The candidates that make a three or two twos for either side, if there are any.
    #[inline]
    pub(crate) fn sharp_candidates(&self) -> Spots {
        let spots = self.spots_of_either(Shape::new(Class::TWO.opened(), Class::TWO.opened()));
        if spots.is_empty() { self.candidates() } else { spots }
    }

    /// When [`Situation::Threatened`]: the moves that stop every fork, and the fours that put it
    /// off. Any other loses to the fork.
    pub(crate) fn defences(&self) -> Spots {
        let mut common: Option<[Option<Spot>; 3]> = None;
        for fork in self.spots(!self.turn, Shape::FORK) {
            let mut wins = self.wins_after(!self.turn, fork);
            let stoppers = match (wins.next(), wins.next(), wins.next()) {
                (first, second, None) => [Some(fork), first, second],
                _ => [Some(fork), None, None],
            };
            let so_far = common.unwrap_or(stoppers);
            common = Some(so_far.map(|spot| spot.filter(|_| stoppers.contains(&spot))));
        }
        let mut defences = self.spots(self.turn, Shape::FOUR);
        common.into_iter().flatten().flatten().for_each(|spot| defences.insert(spot));
        defences
    }

    /// The cells where `side` would win after a stone on `spot`, which itself does not win.
    #[inline]
    pub(crate) fn wins_after(&self, side: Side, spot: Spot) -> impl Iterator<Item = Spot> + '_ {
        self.in_view(side, spot, |code| self.table.wins(code))
    }

    /// The free cells that `side` could join with a stone on `spot`, as they were when it was free.
    #[inline]
    pub(crate) fn in_line_with(&self, side: Side, spot: Spot) -> impl Iterator<Item = Spot> + '_ {
        self.in_view(side, spot, |code| {
            if self.table.class(code) >= Class::THREE { self.table.free(code) } else { 0 }
        })
    }

    #[inline]
    fn in_view(
        &self,
        side: Side,
        spot: Spot,
        select: impl Fn(u16) -> u16,
    ) -> impl Iterator<Item = Spot> + '_ {
        let codes = self.lines(spot)[side as usize].into_iter().rev();
        let mut cells = codes.fold(0_u64, |cells, code| cells << 16 | u64::from(select(code)));
        std::iter::from_fn(move || {
            let step = self.steps.get(cells.trailing_zeros() as usize)?;
            cells &= cells - 1;
            Some(spot.offset(step.offset))
        })
    }

    #[inline]
    fn shape_blocks(&self, side: Side) -> &[[u8; 64]] {
        &self.shapes[side as usize].as_chunks().0[..self.rules.area().div_ceil(64)]
    }
}
