//! Even positions without a search: the evaluation picks among many random ones.

use fastrand::Rng;
use inarow_protocol::{Cell, Position};

use crate::board::{Board, Shape, Situation, Spot};
use crate::eval::{Evaluator, Model};

/// Tries out a few more stones on one position.
pub(crate) struct Guesser {
    board: Board,
    evaluator: Evaluator,
    stones: Vec<Cell>,
}

impl Guesser {
    pub(crate) fn new(position: &Position) -> Self {
        let (rules, board) = (position.rules(), Board::new(position));
        let mut evaluator = Evaluator::new(Model::shipped(rules), &board);
        evaluator.set_root(&board);
        Self { board, evaluator, stones: position.stones().map(|(cell, _)| cell).collect() }
    }

    /// So many draws of `count` further moves, those that look the most even first.
    pub(crate) fn evenest(&mut self, count: usize, draws: usize, rng: &mut Rng) -> Vec<Vec<Cell>> {
        let mut drawn: Vec<_> = (0..draws).map(|_| self.draw(count, rng)).collect();
        drawn.sort_by_key(|&(points, _)| points);
        drawn.dedup();
        drawn.into_iter().map(|(_, moves)| moves).collect()
    }

    /// The first draw of `count` further moves that looks even, or else the best of some.
    pub(crate) fn even(&mut self, count: usize, rng: &mut Rng) -> Vec<Cell> {
        const MOST_DRAWS: usize = 32;
        /// Less than the evaluation's own error.
        const EVEN_POINTS: i32 = 50;
        let mut best = self.draw(count, rng);
        for _ in 1..MOST_DRAWS {
            if best.0 <= EVEN_POINTS {
                break;
            }
            best = best.min(self.draw(count, rng));
        }
        best.1
    }

    /// Moves at random near a stone, or near any point of an empty board, and how far from even
    /// they look. None of them ends the game, so there may be fewer than `count`.
    fn draw(&mut self, count: usize, rng: &mut Rng) -> (i32, Vec<Cell>) {
        const MOST_TRIES: usize = 200;
        let (rules, board) = (self.board.rules(), &mut self.board);
        let anywhere = Spot::new(rng.usize(..rules.area())).cell(rules);
        let (centre, spread) = (*rng.choice(&self.stones).unwrap_or(&anywhere), rng.i8(2..=4));
        let mut moves = Vec::with_capacity(count);
        for _ in 0..MOST_TRIES {
            if moves.len() == count {
                break;
            }
            let cell = centre.offset(rng.i8(-spread..=spread), rng.i8(-spread..=spread));
            let Some(cell) = cell.filter(|&cell| rules.contains(cell)) else { continue };
            let (mover, spot) = (board.turn(), Spot::of(rules, cell));
            if (Shape::FREE..Shape::WIN).contains(&board.shape(mover, spot))
                && !board.is_foul(mover, spot)
            {
                board.play(spot);
                moves.push(cell);
            }
        }
        let points = match board.situation() {
            _ if moves.len() < count => i32::MAX,
            Situation::Calm => self.evaluator.evaluate(board).points.abs(),
            _ => i32::MAX - 1,
        };
        moves.iter().for_each(|_| board.undo());
        (points, moves)
    }
}
