//! Weighs the moves of a game. Every search is limited by nodes, so a verdict always repeats.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{OnceLock, mpsc};
use std::thread;

use inarow_engine::{Analysis, Choice, Engine, Limits, Options, Stop, Value};
use inarow_protocol::{Cell, Game, Level, Position, Reason};

use super::verdict::{Judgement, Verdict};

const NODES: u64 = 300_000;
const MAX_THREADS: usize = 8;
/// How many unproven alternatives to a bad move are searched again before one is recommended.
const MAX_SECOND_LOOKS: usize = 10;
const MAX_BETTER: usize = 4;
/// The moves shown of a line that is only expected, and of one that is proven.
const LINE_LENGTHS: (usize, usize) = (4, 41);
/// Expected scores that are closer than this differ only by the search's noise.
const NOISE: f64 = 0.05;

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

    /// The worth of the moves in a position, the first of them fit to be recommended.
    pub(super) fn advise(&mut self, position: &Position) -> Vec<(Cell, Value)> {
        let analysis = self.engine.analyze(position, &self.limits);
        let mut cells = analysis.map(|analysis| analysis.cells).unwrap_or_default();
        // A search for one move sees much further than one that weighs them all.
        if cells.first().is_some_and(|(_, top)| !top.is_proven())
            && let Some(Choice { cell, value: value @ Value::Win { .. }, .. }) =
                self.choose(position)
        {
            cells.retain(|&(other, _)| other != cell);
            cells.insert(0, (cell, value));
        }
        self.second_look(position, &mut cells, |_| true);
        cells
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
        self.second_look(&before, &mut others, |top| Verdict::of(value, top).is_error());
        let best = match others.first().map_or(value, |&(_, top)| top.max(value)) {
            // A move that is only estimated might still win.
            Value::Draw if others.iter().any(|(_, other)| !other.is_proven()) => Value::Estimate(0),
            best => best,
        };
        let gain = best.expected_score() - value.expected_score();
        let is_error = Verdict::of(value, best).is_error();
        let mut better: Vec<_> = match best {
            // Only the first estimate has had a second look.
            Value::Estimate(_) => {
                others.into_iter().take(usize::from(is_error || gain > NOISE)).collect()
            }
            _ => {
                let is_as_good = |other: Value| other.expected_score() == best.expected_score();
                let is_better =
                    |other| other > value && (other == best || is_error && is_as_good(other));
                others.into_iter().filter(|&(_, other)| is_better(other)).collect()
            }
        };
        better.sort_by_key(|&(cell, value)| (Reverse(value), cell.row(), cell.column()));
        let better = better.into_iter().take(MAX_BETTER).map(|(cell, _)| cell).collect();
        Judgement { ply, before, cell, value, best, better }
    }

    /// A move that only looks best may lose just beyond the horizon, and must not be advised.
    /// So the first of `cells` is searched alone, for as long as its value `matters`.
    fn second_look(
        &mut self,
        before: &Position,
        cells: &mut [(Cell, Value)],
        matters: impl Fn(Value) -> bool,
    ) {
        for _ in 0..MAX_SECOND_LOOKS {
            let Some(&(cell, value)) = cells.first() else { return };
            if value.is_proven() || !matters(value) {
                return;
            }
            let is_news = |deep: &Value| deep.is_proven() || Verdict::of(*deep, value).is_error();
            let Some(deep) = self.worth(before, cell).filter(is_news) else { return };
            cells[0].1 = deep;
            cells.sort_by_key(|&(_, value)| Reverse(value));
            if cells[0].0 == cell {
                return;
            }
        }
    }

    /// What one move is worth, after a whole search of its own.
    fn worth(&mut self, before: &Position, cell: Cell) -> Option<Value> {
        let after = before.after(cell).ok()?;
        let reply = self.choose(&after)?;
        // The engine plays a forced reply without searching, which would let a four hide a loss.
        let is_unsearched = reply.depth <= 1 && !reply.value.is_proven();
        let value = if is_unsearched { self.worth(&after, reply.cell)? } else { reply.value };
        Some(worth_before(value))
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
    fn a_four_that_only_puts_off_the_loss_is_worth_a_loss() {
        // After X's four and its block, O's two open threes are still there.
        let moves = parse_moves("a1 h8 b1 i8 c1 j9 o15 j10 a15 j8").unwrap();
        let game = Game::from_moves("gomoku".parse().unwrap(), &moves).unwrap();
        let worth = Judge::new(&Stop::default()).worth(game.position(), "d1".parse().unwrap());
        assert!(matches!(worth, Some(Value::Loss { .. })), "{worth:?}");
    }

    #[test]
    fn a_move_far_from_play_that_ignores_an_open_three_is_a_proven_loss() {
        let moves = parse_moves("h8 h9 i8 i9 j8 a1").unwrap();
        let game = Game::from_moves("gomoku".parse().unwrap(), &moves).unwrap();
        let judgements = Judge::new(&Stop::default()).moves(&game, 5, |_, _| {});
        assert_eq!(judgements[0].value, Value::Loss { plies: 4 });
    }
}
