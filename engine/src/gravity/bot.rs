//! The bot where there is gravity: the solver as far as it gets in time, and else a guess.

use std::cmp::Reverse;

use fastrand::Rng;
use inarow_protocol::{Level, Position, Rules};

use super::Exact;
use super::bits::Bits;
use super::board::{Board, Score};
use super::frame::{Frame, with_frame};
use super::guess::{Guesser, value_of};
use super::levels::Skill;
use super::prover::{Halt, Prover};
use crate::search::Budget;
use crate::watch::{Progress, Watch};
use crate::{Choice, Limits, Options, Value, mix};

/// With more free cells, the solver hardly ever finishes in the time of a move.
const MOST_FREE: i32 = 48;
/// Below the top level, a game's first moves are misjudged by up to so many points, so that games differ.
const FIRST_MOVES: u32 = 6;
const FIRST_BLUR: i32 = 40;
/// A line that comes from the book would otherwise cost a whole search where the book ends.
const LINE_NODES: u64 = 50_000;

pub(crate) struct Bot {
    exact: Exact,
    pub(crate) most_plies: i32,
}

fn choice<F: Frame>(
    board: &Board<F>,
    cell: F::Bits,
    value: Value,
    depth: u16,
    nodes: u64,
) -> Choice {
    let cell = board.frame.cell(cell);
    Choice { cell, value, has_value: true, line: vec![cell], depth, nodes }
}

impl Bot {
    pub(crate) fn new(options: Options) -> Self {
        Self { exact: Exact::new(options.memory, options.threads), most_plies: i32::MAX }
    }

    pub(crate) fn choose(
        &mut self,
        position: &Position,
        level: Level,
        seed: u64,
        limits: &Limits,
    ) -> Option<Choice> {
        with_frame!(position.rules(), frame => {
            let board = Board::of(frame, position)?;
            let seed = (0..2).fold(seed, |seed, word| mix(seed ^ [board.own, board.other][word].word(0)));
            let mut rng = Rng::with_seed(mix(seed ^ board.free_count as u64));
            Some(self.choose_on(&board, position.rules(), level, &mut rng, limits))
        })
    }

    /// The best `count` moves, the best first.
    pub(crate) fn best_lines(
        &mut self,
        position: &Position,
        count: usize,
        limits: &Limits,
    ) -> Vec<Choice> {
        with_frame!(position.rules(), frame => match Board::of(frame, position) {
            Some(board) if count > 0 => self.best_lines_on(&board, position.rules(), count, limits),
            _ => Vec::new(),
        })
    }

    fn choose_on<F: Frame>(
        &mut self,
        board: &Board<F>,
        rules: Rules,
        level: Level,
        rng: &mut Rng,
        limits: &Limits,
    ) -> Choice {
        let skill = Skill::of(level, rng);
        let own_nodes = if let Some(Skill::Nodes(nodes)) = skill { Some(nodes) } else { None };
        let nodes = limits.nodes.into_iter().chain(own_nodes).min();
        let budget = Budget::new(&Limits { nodes, ..limits.clone() });
        let choices =
            [board.wins(), board.safe_moves(), board.moves() & board.other_threats, board.moves()];
        let mut moves: Vec<_> =
            choices.into_iter().find(|it| it.any()).into_iter().flat_map(Bits::each).collect();
        rng.shuffle(&mut moves);
        let (mut plies, mut blur, mut nodes) = (self.most_plies, 0, 0);
        match skill {
            Some(Skill::Glance(eye)) => {
                return Choice {
                    has_value: false,
                    ..choice(board, eye.pick(board, rng), Value::Estimate(0), 0, 0)
                };
            }
            Some(Skill::Ahead { plies: few, blur: points }) => {
                (plies, blur) = (plies.min(few), points)
            }
            _ if moves.len() == 1 || board.wins().any() => plies = 1,
            _ => {
                let play = |prover: &mut Prover<F>| prover.play(board, &moves);
                let played;
                (played, nodes) = self.prove(board, rules, &budget, skill.is_none(), play);
                if let Some((cell, score)) = played {
                    return choice(board, cell, board.value(score), board.free_count as u16, nodes);
                } else if skill.is_some() && (board.own | board.other).len() < FIRST_MOVES {
                    blur = FIRST_BLUR;
                }
            }
        }
        let mut guesser = Guesser::new(board.frame, &budget, nodes);
        let ranking = guesser.rank(board, &moves, if blur > 0 { moves.len() } else { 1 }, plies);
        let blurred = ranking
            .iter()
            .map(|&(cell, points)| (Reverse(points + rng.i32(-blur..=blur)), cell, points));
        let (_, cell, points) = blurred.min_by_key(|it| it.0).expect("the game is not over");
        choice(board, cell, value_of(board, points), guesser.depth, guesser.nodes)
    }

    fn best_lines_on<F: Frame>(
        &mut self,
        board: &Board<F>,
        rules: Rules,
        count: usize,
        limits: &Limits,
    ) -> Vec<Choice> {
        let (budget, moves) = (Budget::new(limits), board.in_order(board.moves()));
        let (exact, nodes) = self.prove(board, rules, &budget, true, |prover| {
            let ranking = match count {
                1 => prover.score(board).and_then(|score| {
                    Ok(vec![(prover.reaching(board, moves.clone(), score)?, score)])
                })?,
                _ => prover.ranking(board)?,
            };
            let with_line = |(cell, score)| Choice {
                line: prover.line(*board, cell, score, LINE_NODES),
                ..choice(board, cell, board.value(score), board.free_count as u16, 0)
            };
            Ok(Vec::from_iter(ranking.into_iter().take(count).map(with_line)))
        });
        if let Some(exact) = exact {
            return exact.into_iter().map(|choice| Choice { nodes, ..choice }).collect();
        }
        let mut guesser = Guesser::new(board.frame, &budget, nodes);
        let ranking = guesser.rank(board, &moves, count, self.most_plies).into_iter().take(count);
        ranking
            .map(|(cell, points)| {
                choice(board, cell, value_of(board, points), guesser.depth, guesser.nodes)
            })
            .collect()
    }

    /// Gives the solver its share of the budget, and says how many nodes it took.
    fn prove<F: Frame, T>(
        &mut self,
        board: &Board<F>,
        rules: Rules,
        budget: &Budget,
        is_top_level: bool,
        ask: impl FnOnce(&mut Prover<F>) -> Result<T, Halt>,
    ) -> (Option<T>, u64) {
        if board.free_count > MOST_FREE.min(self.most_plies) {
            return (None, 0);
        } else if budget.must_repeat() {
            self.exact.clear();
        }
        // On Connect Four's board it nearly always finishes, so the guess needs only a little.
        let (mut limits, eighths) =
            (budget.share(8), if is_top_level && rules == Rules::CONNECT4 { 7 } else { 4 });
        limits.move_time = limits.move_time.map(|time| time * eighths);
        limits.nodes = limits.nodes.map(|nodes| nodes * u64::from(eighths));
        let progress = Progress::default();
        let watch = Watch::start(&limits, &progress);
        let mut prover = self.exact.prover(board.frame, rules, &watch, is_top_level);
        (ask(&mut prover).ok(), prover.nodes)
    }
}

impl<F: Frame> Prover<'_, F> {
    /// One of these safe moves that keeps the outcome, and a score that it reaches. With the time, it is
    /// the quickest win, or else the move after which the other side most easily goes wrong.
    fn play(&mut self, board: &Board<F>, moves: &[F::Bits]) -> Result<(F::Bits, Score), Halt> {
        let outcome = self.outcome(board)?;
        if outcome > 0 {
            // Any win is proven sooner than the quickest, whose score the book may have given.
            let sure = (self.reaching(board, moves.to_vec(), 1)?, 1);
            let quickest = self
                .score(board)
                .and_then(|score| Ok((self.reaching(board, moves.to_vec(), score)?, score)));
            return Ok(quickest.unwrap_or(sure));
        }
        let score = if outcome == 0 { 0 } else { self.score(board)? };
        let mut best = (self.reaching(board, moves.to_vec(), score)?, -1.0);
        for cell in
            [best.0].into_iter().chain(moves.iter().copied().filter(move |&cell| cell != best.0))
        {
            match self.trickiness(board, cell, score) {
                Ok(Some(share)) if share > best.1 => best = (cell, share),
                Ok(_) => {}
                Err(Halt) => break,
            }
        }
        Ok((best.0, score))
    }

    /// The share of the replies to a move that give away the other side's win or draw, unless the move
    /// itself gives away a draw. Replies that lose at once are left out, since a person sees that.
    fn trickiness(
        &mut self,
        board: &Board<F>,
        cell: F::Bits,
        score: Score,
    ) -> Result<Option<f64>, Halt> {
        let after = board.after(cell);
        if after.wins().any() || score == 0 && self.reaches(board, cell, 0, u64::MAX)? != Some(true)
        {
            return Ok(None);
        }
        let (replies, mut errors) = (after.safe_moves(), 0);
        for reply in replies.each() {
            errors +=
                u32::from(self.reaches(&after, reply, -score.signum(), u64::MAX)? != Some(true));
        }
        Ok(Some(f64::from(errors) / f64::from(replies.len().max(1))))
    }
}
