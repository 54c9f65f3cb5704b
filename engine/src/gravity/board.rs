//! A position as bits, and the scores by which the solver counts.

use inarow_protocol::Position;

use super::bits::Bits;
use super::frame::Frame;
use crate::Value;

/// What a position is worth to the side to move. A draw is 0, a win with that side's last possible
/// stone is 1, and each move sooner adds 1. So it needs no change on its way up the tree but its sign.
pub(super) type Score = i32;

/// Beyond every score.
pub(super) const UNBOUNDED: Score = 255;

/// "Own" is the side to move.
#[derive(Clone, Copy)]
pub(super) struct Board<F: Frame> {
    pub(super) frame: F,
    pub(super) own: F::Bits,
    pub(super) other: F::Bits,
    /// The free cells on which a stone would win, now or once the cells below are filled.
    pub(super) own_threats: F::Bits,
    pub(super) other_threats: F::Bits,
    pub(super) free_count: i32,
}

impl<F: Frame> Board<F> {
    /// None if the game is over.
    pub(super) fn of(frame: F, position: &Position) -> Option<Self> {
        let stones = |side| {
            let cells = position.stones().filter(|stone| stone.1 == side);
            cells.fold(F::Bits::NONE, |all, (cell, _)| all | frame.bit(cell))
        };
        let (own, other) = (stones(position.turn()), stones(!position.turn()));
        let free = frame.cells() & !(own | other);
        let [own_threats, other_threats] = [own, other].map(|it| frame.completions(it) & free);
        let board =
            Self { frame, own, other, own_threats, other_threats, free_count: free.len() as i32 };
        (free.any() && !any(frame.lines(own)) && !any(frame.lines(other))).then_some(board)
    }

    #[inline(always)]
    pub(super) fn free(&self) -> F::Bits {
        self.frame.cells() & !(self.own | self.other)
    }

    #[inline(always)]
    pub(super) fn moves(&self) -> F::Bits {
        ((self.own | self.other).up(1) | self.frame.floor()) & self.free()
    }

    #[inline(always)]
    pub(super) fn wins(&self) -> F::Bits {
        self.moves() & self.own_threats
    }

    /// The moves after which the other side cannot win at once.
    #[inline(always)]
    pub(super) fn safe_moves(&self) -> F::Bits {
        let blocks = self.moves() & self.other_threats;
        let moves = match (blocks.any(), blocks.without_first().any()) {
            (false, _) => self.moves(),
            (true, false) => blocks,
            (true, true) => F::Bits::NONE,
        };
        moves & !self.other_threats.down(1)
    }

    #[inline(always)]
    pub(super) fn after(&self, cell: F::Bits) -> Self {
        let (moved, free) = (self.own | cell, self.free() & !cell);
        Self {
            frame: self.frame,
            own: self.other,
            other: moved,
            own_threats: self.other_threats & free,
            other_threats: self.frame.completions(moved) & free,
            free_count: self.free_count - 1,
        }
    }

    /// The winner's score if the game is won so many plies from now. It is 0 if the board is full by then.
    #[inline(always)]
    pub(super) fn win_in(&self, plies: i32) -> Score {
        (self.free_count + 2 - plies).max(0) / 2
    }

    pub(super) fn value(&self, score: Score) -> Value {
        let at_most = (self.free_count + 2 - 2 * score.abs()) as u16;
        match score {
            1.. => Value::Win { plies: (at_most - 1) | 1 },
            0 => Value::Draw,
            _ => Value::Loss { plies: at_most & !1 },
        }
    }

    /// The stones, or their mirror image, whichever sorts first.
    pub(super) fn folded(&self) -> (F::Bits, F::Bits) {
        let image = (self.frame.mirrored(self.own), self.frame.mirrored(self.other));
        (self.own, self.other).min(image)
    }

    /// These moves from the middle outwards.
    pub(super) fn in_order(&self, moves: F::Bits) -> Vec<F::Bits> {
        let mut moves: Vec<_> = moves.each().collect();
        moves.sort_by_key(|cell| std::cmp::Reverse(self.frame.centrality(cell.first())));
        moves
    }
}

/// Whether there is a line in any direction.
#[inline(always)]
pub(super) fn any<B: Bits>([up, across, falling, rising]: [B; 4]) -> bool {
    (up | across | falling | rising).any()
}
