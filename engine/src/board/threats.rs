//! What the shapes on the board force, and which cells are worth a look.

use inarow_protocol::Side;

use super::{Board, Class, Shape, Spot, Spots};
use crate::simd;

/// What the side to move faces. Each holds only when none above it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Situation {
    /// It wins with this move.
    Win,
    /// It has no legal move.
    Full,
    /// No legal move stops the opponent from winning with its next.
    Lost,
    /// The opponent wins on this cell unless it is taken.
    Block(Spot),
    /// As [`Block`](Self::Block), but a second cell stops it too, by shutting a caro five in.
    Blocks,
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
        } else if self.is_renju || self.is_caro && theirs >= Shape::WIN {
            self.variant_situation(mine, theirs)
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

    /// The situation where a move may be forbidden, or a four may have two answers.
    fn variant_situation(&self, mine: Shape, theirs: Shape) -> Situation {
        let can_fork =
            |side, top| top >= Shape::FORK && !self.is_crowded() && !self.forks(side).is_empty();
        if self.is_crowded() && self.legal_spots().is_empty() {
            Situation::Full
        } else if theirs >= Shape::WIN {
            let blocks = self.blocks();
            let only =
                |spot| if blocks.count() > 1 { Situation::Blocks } else { Situation::Block(spot) };
            blocks.into_iter().next().map_or(Situation::Lost, only)
        } else if can_fork(self.turn, mine) {
            Situation::Fork
        } else if can_fork(!self.turn, theirs) {
            Situation::Threatened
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

    pub(crate) fn legal_spots(&self) -> Spots {
        self.legal(self.turn, self.free_spots())
    }

    #[inline]
    pub(crate) fn in_play(&self) -> Shape {
        Shape::in_play(self.rules.run())
    }

    /// The moves to consider when nothing is forced: the cells in play, or else every legal one.
    #[inline]
    pub(crate) fn candidates(&self) -> Spots {
        // With a short run, a lone stone far from the others is a threat already.
        let spots = self.spots_of_either(self.in_play().min(Shape::with(Class::TWO)));
        let spots = self.legal(self.turn, spots);
        if spots.is_empty() { self.legal_spots() } else { spots }
    }

    /// The candidates on which either side makes at least this shape, if there are any.
    #[inline]
    pub(crate) fn candidates_from(&self, least: Shape) -> Spots {
        let spots = self.legal(self.turn, self.spots_of_either(least));
        if spots.is_empty() { self.candidates() } else { spots }
    }

    /// When the opponent could win next move: the legal moves after which it cannot.
    pub(crate) fn blocks(&self) -> Spots {
        let wins = self.spots(!self.turn, Shape::WIN);
        let ways = |win| {
            self.in_view(!self.turn, win, |table, code| {
                if self.is_caro && table.class(code) == Class::WIN {
                    table.stoppers(code)
                } else {
                    0
                }
            })
        };
        // A stone beside a cell that wins on two lines shuts in only one of them.
        let wins_once = |win| self.shape(!self.turn, win) < Shape::new(Class::WIN, Class::WIN);
        let stops = |win: Spot| ways(win).filter(move |_| wins_once(win)).chain([win]);
        self.legal(self.turn, common(wins, stops))
    }

    /// When [`Situation::Threatened`]: the moves that stop every fork, and the fours that put it
    /// off. Any other loses to the fork. In caro some of these may lose to it too.
    pub(crate) fn defences(&self) -> Spots {
        let stops = |fork: Spot| {
            let stoppers = self.stoppers(!self.turn, fork);
            // Of three ways to win, one stone leaves two.
            let is_stoppable = self.is_caro || stoppers.clone().nth(2).is_none();
            stoppers.filter(move |_| is_stoppable).chain([fork])
        };
        let defences = common(self.forks(!self.turn), stops);
        self.legal(self.turn, defences.union(&self.spots(self.turn, Shape::FOUR)))
    }

    #[inline]
    fn shape_blocks(&self, side: Side) -> &[[u8; 64]] {
        &self.shapes[side as usize].as_chunks().0[..self.rules.area().div_ceil(64)]
    }
}

/// The cells that stop every one of the threats.
#[inline]
fn common<I: Iterator<Item = Spot>>(mut threats: Spots, stops: impl Fn(Spot) -> I) -> Spots {
    let first: Spots = threats.next().into_iter().flat_map(&stops).collect();
    threats
        .fold(first, |so_far, threat| stops(threat).filter(|&spot| so_far.contains(spot)).collect())
}
