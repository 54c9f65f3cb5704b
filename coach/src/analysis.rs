//! Analysis that goes on until it is stopped, and can be taken up again.

use std::time::{Duration, Instant};

use inarow_engine::{Choice, Engine, Limits, Value};
use inarow_protocol::{Cell, Position};

use crate::board::position_before;
use crate::defences::Defences;
use crate::variation::Variation;
use crate::verdict::{Verdict, weigh};
use crate::weigher::{NODES, Weigher};

/// With so few free cells, the solver may prove every move's value, draws included.
const SOLVABLE_CELLS: usize = 49;
const FIRST_ROUND: Duration = Duration::from_millis(100);

/// What an analysis looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// So many of the best moves.
    Best(usize),
    /// Every move that holds against what the other side threatens.
    Defences,
}

impl Goal {
    /// The moves that are shown unless another number is asked for.
    pub const USUAL_LINES: usize = 3;
    /// The most that a board shows.
    pub const MAX_LINES: usize = 20;
}

/// The analysis of one position of a game that is not over.
#[derive(Clone, Debug)]
pub struct Analysis {
    position: Position,
    count: usize,
    defences: Option<Defences>,
    /// The move that awaits its verdict.
    last: Option<Cell>,
    verdict: Option<Verdict>,
    best: Vec<Variation>,
    nodes: u64,
    spent: Duration,
    is_done: bool,
}

impl Analysis {
    /// One that has found nothing yet. `last` is a stone that has just been played, to be judged.
    pub fn new(position: Position, goal: Goal, last: Option<Cell>) -> Self {
        let (count, defences) = match goal {
            Goal::Best(count) => (count.max(1), None),
            Goal::Defences => (0, Some(Defences::new(position))),
        };
        let (verdict, best, nodes, spent, is_done) = Default::default();
        Self { position, count, defences, last, verdict, best, nodes, spent, is_done }
    }

    /// Thinks until the limits end it or nothing is left to find, and tells `hear` of each advance.
    /// A limit on nodes is for each search.
    pub fn run(&mut self, engine: &mut Engine, limits: &Limits, hear: &mut dyn FnMut(&Self)) {
        let (started, spent_before) = (Instant::now(), self.spent);
        if self.judge_last(engine, limits) {
            hear(self);
        }
        while !self.is_done {
            let left = limits.move_time.map(|time| time.saturating_sub(started.elapsed()));
            let rest = Limits { move_time: left, ..limits.clone() };
            let goes_on = match &mut self.defences {
                Some(defences) => {
                    let goes_on = defences.search_a_round(engine, &rest);
                    self.is_done = defences.is_done();
                    goes_on
                }
                None => self.deepen(engine, &rest, hear),
            };
            self.spent = spent_before + started.elapsed();
            hear(self);
            let is_late = limits.move_time.is_some_and(|time| started.elapsed() >= time - time / 8);
            if !goes_on || is_late || limits.stop.is_raised() {
                break;
            }
        }
    }

    /// Judges the last move if it awaits that, and says whether this call has settled it.
    fn judge_last(&mut self, engine: &mut Engine, limits: &Limits) -> bool {
        let Some(cell) = self.last else { return false };
        let before = position_before(&self.position, cell);
        let limits = Limits { stop: limits.stop.clone(), ..Limits::nodes(NODES) };
        let verdict =
            before.and_then(|it| weigh(&mut Weigher::new(engine, &limits), &it, cell, false));
        if !limits.stop.is_raised() {
            (self.last, self.verdict) = (None, verdict);
        }
        self.last.is_none()
    }

    /// One search. It says whether another, under the same limits, would find more.
    fn deepen(
        &mut self,
        engine: &mut Engine,
        limits: &Limits,
        hear: &mut dyn FnMut(&Self),
    ) -> bool {
        let (position, count, nodes_before) = (self.position, self.count, self.nodes);
        let is_solvable =
            position.free_count() <= SOLVABLE_CELLS && !position.rules().has_gravity();
        // The solvers say nothing until they end, so they get rounds that double in length.
        let has_rounds = limits.nodes.is_none() && (is_solvable || position.rules().has_gravity());
        let round = has_rounds.then(|| self.spent.max(FIRST_ROUND));
        let move_time = round.into_iter().chain(limits.move_time).min();
        let move_time = move_time.map(|time| if is_solvable { time / 2 } else { time });
        let limits = Limits { move_time, ..limits.clone() };
        if is_solvable && self.solve(engine, &limits) {
            return false;
        }
        let started = Instant::now();
        let found = engine.best_lines_with(&position, count, &limits, &mut |found| {
            if self.take(found, nodes_before) {
                hear(self);
            }
        });
        self.take(&found, nodes_before);
        let was_cut = limits.stop.is_raised()
            || limits.nodes.is_some()
            || move_time.is_some_and(|time| started.elapsed() >= time / 2);
        self.is_done = !was_cut && !has_rounds || self.best.iter().all(|it| it.value.is_proven());
        has_rounds
    }

    /// Asks the solver for every move's value, and says whether it has proven them all.
    fn solve(&mut self, engine: &mut Engine, limits: &Limits) -> bool {
        let Some(all) = engine.analyze(&self.position, limits) else { return false };
        self.nodes += all.nodes;
        self.is_done = all.cells.iter().all(|(_, value)| value.is_proven());
        if self.is_done {
            let limits = Limits { stop: limits.stop.clone(), ..Limits::nodes(NODES) };
            let mut weigher = Weigher::new(engine, &limits);
            let with_line = |&(cell, value): &(Cell, Value)| Variation {
                depth: Some(all.depth),
                ..Variation::new(&self.position, weigher.line_from(&self.position, cell), value)
            };
            self.best = all.cells.iter().take(self.count).map(with_line).collect();
        }
        self.is_done
    }

    /// Keeps the lines that were found if they are deeper or prove more, and says whether they are.
    /// A search that is taken up again starts shallow, and one that is cut short mixes two depths.
    fn take(&mut self, found: &[Choice], nodes_before: u64) -> bool {
        let Some(first) = found.first() else { return false };
        self.nodes = nodes_before + first.nodes;
        let proofs = found.iter().filter(|it| it.value.is_proven()).count();
        let known = self.best.iter().filter(|it| it.value.is_proven()).count();
        let is_better = proofs > known || Some(first.depth) > self.depth();
        if is_better {
            let variation = |choice: &Choice| Variation {
                depth: Some(choice.depth),
                ..Variation::new(&self.position, choice.line.clone(), choice.value)
            };
            self.best = found.iter().map(variation).collect();
        }
        is_better
    }

    /// What is being analysed.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The best moves or the defences, best first.
    pub fn lines(&self) -> &[Variation] {
        self.defences.as_ref().map_or(&self.best, Defences::holding)
    }

    /// How the other side would win if it were to move, once a search for defences has found that.
    pub fn threat(&self) -> &[Cell] {
        self.defences.as_ref().map_or(&[], Defences::threat)
    }

    /// What the lines are, in a few words.
    pub fn heading(&self) -> String {
        let best = || format!("The best moves for {}", self.position.turn());
        self.defences.as_ref().map_or_else(best, Defences::heading)
    }

    /// The verdict on the last move, if one was asked for.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// How deep the best moves were searched.
    pub fn depth(&self) -> Option<u16> {
        self.best.first()?.depth
    }

    /// The positions that the search for the best moves has visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// How long it has thought.
    pub fn spent(&self) -> Duration {
        self.spent
    }

    /// Whether more time would find nothing more.
    pub fn is_done(&self) -> bool {
        self.is_done && self.last.is_none()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use inarow_engine::Options;
    use inarow_protocol::{Rules, Side, format_moves};

    use super::*;
    use crate::Grade;
    use crate::testing::game;

    fn engine() -> Engine {
        Engine::new(Options { threads: 2, ..Options::default() })
    }

    #[test]
    fn it_deepens_until_it_is_stopped_and_never_goes_back() {
        let position = *game("renju", "h8 h9 j10").position();
        let (mut analysis, mut engine) = (Analysis::new(position, Goal::Best(3), None), engine());
        let mut depths = Vec::new();
        for wanted in [4, 6] {
            let limits = Limits::default();
            analysis.run(&mut engine, &limits, &mut |so_far| {
                assert_eq!(so_far.lines().len(), 3);
                depths.extend(so_far.depth());
                if so_far.depth() >= Some(wanted) {
                    limits.stop.raise();
                }
            });
        }
        assert!(depths.is_sorted() && depths.last() >= Some(&6), "{depths:?}");
        assert!(!analysis.is_done());
    }

    #[test]
    fn it_ends_by_itself_once_all_is_proven() {
        for (rules, moves, text) in [
            ("3,3,3", "a1", "draws"),
            ("4,4,4", "b2 c3 c2 b3", "draws"),
            ("connect4", "d1 d2 d3 d4", "wins within"),
            ("gomoku", "h8 a1 i8 a3 j8 a5", "wins within 2"),
        ] {
            let mut analysis = Analysis::new(*game(rules, moves).position(), Goal::Best(1), None);
            analysis.run(&mut engine(), &Limits::default(), &mut |_| {});
            assert!(
                analysis.is_done() && analysis.lines()[0].text.starts_with(text),
                "{analysis:?}"
            );
        }
    }

    #[test]
    fn the_last_move_is_judged_if_that_is_asked() {
        let last = "b1".parse().ok();
        let mut analysis = Analysis::new(*game("3,3,3", "b2 b1").position(), Goal::Best(1), last);
        analysis.run(&mut engine(), &Limits::default(), &mut |_| {});
        assert_eq!(analysis.verdict().unwrap().grade, Grade::Blunder);
    }

    #[test]
    fn the_defences_are_the_moves_that_no_search_refutes() {
        for (rules, moves, heading, holding) in [
            ("3,3,3", "a1 b2 c3", "X threatens to win. Only these hold", "b1 a2 c2 b3"),
            ("3,3,3", "b2 a1 c3", "X threatens to win. Only these hold", "c1 a3"),
            ("3,3,3", "a1 b1 b2", "X threatens to win, and no move holds", ""),
            ("gomoku", "h8 h9 i8 i9 j8", "X threatens to win. These hold so far", "g8 k8"),
            ("gomoku", "h8 o1", "No threat by O has been found", ""),
        ] {
            let mut analysis = Analysis::new(*game(rules, moves).position(), Goal::Defences, None);
            analysis.run(&mut engine(), &Limits::nodes(3000), &mut |_| {});
            let mut cells = Vec::from_iter(analysis.lines().iter().map(|it| it.moves[0]));
            cells.sort();
            assert_eq!(
                (&*analysis.heading(), &*format_moves(&cells)),
                (heading, holding),
                "{moves}"
            );
        }
    }

    /// 1, 0 or -1 for the side to move.
    fn outcome(position: Position, known: &mut HashMap<Position, i8>) -> i8 {
        if let Some(&outcome) = known.get(&position) {
            return outcome;
        }
        let best = position.legal_cells().map(|cell| outcome_of(position, cell, known)).max();
        *known.entry(position).or_insert(best.unwrap_or(0))
    }

    fn outcome_of(position: Position, cell: Cell, known: &mut HashMap<Position, i8>) -> i8 {
        if position.would_win(cell, position.turn()) {
            1
        } else {
            -outcome(position.after(cell).unwrap(), known)
        }
    }

    #[test]
    fn positions_that_no_game_reaches_get_their_true_values() {
        let (mut rng, mut engine, mut tried) = (fastrand::Rng::with_seed(1), engine(), 0);
        for rules in ["4,4,3", "4,4,4", "5,4,4,gravity", "4,5,3,gravity"].repeat(25) {
            let mut position = Position::new(rules.parse::<Rules>().unwrap());
            while position.free_count() > 10 {
                let (cell, side) = (
                    rng.choice(Vec::from_iter(position.legal_cells())).unwrap(),
                    Side::after(rng.usize(..2)),
                );
                let stones = position.stones().chain([(cell, side)]);
                position = Position::set_up(position.rules(), stones, Side::after(rng.usize(..2)))
                    .unwrap();
            }
            if position.stones().any(|(cell, side)| position.line_through(cell, side).is_some()) {
                continue;
            }
            let (mut analysis, mut known) =
                (Analysis::new(position, Goal::Best(20), None), HashMap::new());
            analysis.run(&mut engine, &Limits::default(), &mut |_| {});
            for Variation { moves, value, .. } in analysis.lines() {
                let expected = f64::from(outcome_of(position, moves[0], &mut known) + 1) / 2.0;
                assert!(
                    value.is_proven() && value.expected_score() == expected,
                    "{position:?} {moves:?}"
                );
            }
            tried += 1;
        }
        assert!(tried > 40, "{tried}");
    }
}
