//! Weighs the moves of a game. Every search is limited by nodes, so a verdict always repeats.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{OnceLock, mpsc};
use std::thread;

use inarow_engine::{Analysis, Choice, Engine, Limits, Options, Stop, Value};
use inarow_protocol::{Cell, Game, Level, Position, Reason, Side};
use serde::Serialize;

const NODES: u64 = 300_000;
const MAX_THREADS: usize = 8;
/// How many unproven alternatives to a bad move are searched again before one is recommended.
const MAX_SECOND_LOOKS: usize = 10;
const MAX_BETTER: usize = 4;
/// The moves shown of a line that is only expected, and of one that is proven.
const LINE_LENGTHS: (usize, usize) = (4, 41);
/// The expected score that a move must give up to be a mistake, and a blunder.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Best,
    Good,
    Mistake,
    Blunder,
}

/// One move of a game, weighed.
#[derive(Clone, Debug)]
pub(super) struct Judgement {
    /// The number of the move, from 1.
    pub(super) ply: usize,
    pub(super) before: Position,
    pub(super) cell: Cell,
    pub(super) value: Value,
    /// The value of the best move there was.
    pub(super) best: Value,
    /// Best first; empty when the move was the best.
    pub(super) better: Vec<Cell>,
}

impl Judgement {
    pub(super) fn side(&self) -> Side {
        self.before.turn()
    }

    pub(super) fn is_proven(&self) -> bool {
        self.value.is_proven() && self.best.is_proven()
    }

    pub(super) fn cost(&self) -> f64 {
        self.best.expected_score() - self.value.expected_score()
    }

    pub(super) fn verdict(&self) -> Verdict {
        verdict(self.value, self.best)
    }
}

fn verdict(value: Value, best: Value) -> Verdict {
    let cost = best.expected_score() - value.expected_score();
    match cost {
        _ if value >= best => Verdict::Best,
        BLUNDER.. => Verdict::Blunder,
        MISTAKE.. => Verdict::Mistake,
        // However bad things looked, walking into a forced loss is worth a word.
        _ if cost > 0.0 && matches!(value, Value::Loss { .. }) => Verdict::Mistake,
        _ => Verdict::Good,
    }
}

/// What a move is worth when the best reply to it is worth `reply`.
fn worth_before(reply: Value) -> Value {
    match reply {
        Value::Win { plies } => Value::Loss { plies: plies + 1 },
        Value::Draw => Value::Draw,
        Value::Loss { plies } => Value::Win { plies: plies + 1 },
        Value::Estimate(points) => Value::Estimate(-points),
    }
}

pub(super) struct Judge {
    engine: Engine,
    limits: Limits,
}

impl Judge {
    pub(super) fn new(stop: &Stop) -> Self {
        let limits = Limits { stop: stop.clone(), ..Limits::nodes(NODES) };
        Self { engine: Engine::new(Options::default()), limits }
    }

    /// Weighs the moves from index `first` on, telling `progress` the steps done and in all.
    pub(super) fn moves(
        &mut self,
        game: &Game,
        first: usize,
        mut progress: impl FnMut(usize, usize),
    ) -> Vec<Judgement> {
        let mut positions = vec![Position::new(game.rules())];
        for &cell in game.moves() {
            positions.extend(positions.last().and_then(|last| last.after(cell).ok()));
        }
        positions.truncate(game.moves().len() + usize::from(game.ending().is_none()));
        let positions = &positions[first.min(positions.len())..];
        let mut analyses = self.analyze_all(positions, |done| progress(done, positions.len()));
        // From the end backwards, so that a loss proven late is known at the move that caused it.
        let mut hindsight = match game.ending().map(|ending| ending.reason) {
            Some(Reason::Line) => Value::Win { plies: 1 },
            Some(_) => Value::Draw,
            None => match analyses.pop().as_deref() {
                Some(&[(_, reply), ..]) => worth_before(reply),
                _ => Value::Estimate(0),
            },
        };
        let mut judgements = Vec::new();
        for (index, cells) in analyses.into_iter().enumerate().rev() {
            let (ply, before) = (first + index + 1, positions[index]);
            let judgement = self.weigh(ply, before, game.moves()[ply - 1], hindsight, cells);
            hindsight = worth_before(judgement.best);
            judgements.push(judgement);
        }
        judgements.reverse();
        judgements
    }

    fn analyze_all(
        &self,
        positions: &[Position],
        mut progress: impl FnMut(usize),
    ) -> Vec<Vec<(Cell, Value)>> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let results: Vec<OnceLock<Option<Analysis>>> = vec![OnceLock::new(); positions.len()];
        let (next, limits) = (AtomicUsize::new(0), &self.limits);
        let (finished, finishes) = mpsc::channel();
        thread::scope(|scope| {
            for finished in vec![finished; cores.min(MAX_THREADS).min(positions.len())] {
                let (next, results) = (&next, &results);
                scope.spawn(move || {
                    let mut engine = Engine::new(Options::default());
                    let claim = || Some(next.fetch_add(1, Ordering::Relaxed));
                    for index in std::iter::from_fn(claim).take_while(|&i| i < positions.len()) {
                        results[index].get_or_init(|| engine.analyze(&positions[index], limits));
                        let _ = finished.send(());
                    }
                });
            }
            (1..).zip(finishes).for_each(|(done, ())| progress(done));
        });
        let cells = |analysis: Analysis| analysis.cells;
        results
            .into_iter()
            .map(|r| r.into_inner().flatten().map(cells).unwrap_or_default())
            .collect()
    }

    fn weigh(
        &mut self,
        ply: usize,
        before: Position,
        cell: Cell,
        hindsight: Value,
        mut others: Vec<(Cell, Value)>,
    ) -> Judgement {
        let listed = others.iter().position(|&(other, _)| other == cell);
        // Estimates compare fairly only within one search, so hindsight counts when it is proof.
        let value = match listed.map(|index| others.remove(index).1) {
            Some(value) if value.is_proven() || !hindsight.is_proven() => value,
            _ => hindsight,
        };
        self.second_look(&before, value, &mut others);
        let best = others.first().map_or(value, |&(_, top)| top.max(value));
        let is_bad = verdict(value, best) >= Verdict::Mistake;
        let is_better = |&&(_, other): &&(Cell, Value)| match best {
            _ if other <= value => false,
            // Only the first estimate has had a second look.
            Value::Estimate(_) => other == best,
            _ => other == best || is_bad && other.expected_score() == best.expected_score(),
        };
        let better = others.iter().filter(is_better).take(MAX_BETTER).map(|&(c, _)| c).collect();
        Judgement { ply, before, cell, value, best, better }
    }

    /// A move that only looks better may lose just beyond the horizon, and must not be advised.
    fn second_look(&mut self, before: &Position, played: Value, others: &mut [(Cell, Value)]) {
        for _ in 0..MAX_SECOND_LOOKS {
            let Some(&(cell, value)) = others.first() else { return };
            if value.is_proven() || verdict(played, value) < Verdict::Mistake {
                return;
            }
            match before.after(cell).ok().and_then(|after| self.choose(&after)) {
                Some(reply) if reply.value.is_proven() => others[0].1 = worth_before(reply.value),
                _ => return,
            }
            others.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
        }
    }

    /// Best play after a move: to the end of the game where a side wins by force. `later` are the
    /// moves that followed it, whose hindsight is used for as long as the line is the game's.
    pub(super) fn sequel(
        &mut self,
        after: &Game,
        is_forced: bool,
        later: &[Judgement],
    ) -> Vec<Cell> {
        let length = if is_forced { LINE_LENGTHS.1 } else { LINE_LENGTHS.0 };
        let mut game = after.clone();
        for index in 0..length {
            let known = later.get(index).filter(|known| known.before == *game.position());
            let cell = match known {
                _ if game.ending().is_some() => None,
                Some(known) => Some(known.better.first().copied().unwrap_or(known.cell)),
                None => self.choose(game.position()).map(|choice| choice.cell),
            };
            if cell.is_none_or(|cell| game.play(cell).is_err()) {
                break;
            }
        }
        game.moves()[after.moves().len()..].to_vec()
    }

    fn choose(&mut self, position: &Position) -> Option<Choice> {
        self.engine.choose(position, Level::MAX, 0, &self.limits)
    }
}

#[cfg(test)]
mod tests {
    use inarow_protocol::parse_moves;

    use super::*;

    fn judged(rules: &str, moves: &str) -> Vec<Judgement> {
        let game = Game::from_moves(rules.parse().unwrap(), &parse_moves(moves).unwrap()).unwrap();
        Judge::new(&Stop::default()).moves(&game, 0, |_, _| {})
    }

    fn blunders(judgements: &[Judgement]) -> Vec<usize> {
        judgements.iter().filter(|j| j.verdict() == Verdict::Blunder).map(|j| j.ply).collect()
    }

    #[test]
    fn a_proven_blunder_is_a_move_that_changes_the_outcome() {
        let judgements = judged("3,3,3", "b2 b1 b3 a1 a3 c1");
        assert_eq!(blunders(&judgements), [2, 3, 5]);
        assert!(judgements.iter().all(Judgement::is_proven));
        assert_eq!(judgements[4].better, parse_moves("c1").unwrap());
    }

    #[test]
    fn an_unfinished_or_empty_game_has_a_verdict_for_each_move() {
        assert_eq!(blunders(&judged("3,3,3", "b2 b1")), [2]);
        assert!(judged("3,3,3", "").is_empty());
    }

    #[test]
    fn a_move_far_from_play_that_ignores_an_open_three_is_a_proven_loss() {
        let moves = parse_moves("h8 h9 i8 i9 j8 a1").unwrap();
        let game = Game::from_moves("gomoku".parse().unwrap(), &moves).unwrap();
        let judgements = Judge::new(&Stop::default()).moves(&game, 5, |_, _| {});
        assert_eq!(judgements[0].value, Value::Loss { plies: 4 });
    }
}
