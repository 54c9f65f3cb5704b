//! The levels below the whole engine. Each sees less than the one above: it overlooks lines,
//! considers fewer moves, and looks less far ahead.

use fastrand::Rng;
use inarow_protocol::{Level, Rules};

use super::SMALL_BOARD;
use crate::board::{Board, Class, Situation, Spot};
use crate::eval::LOGIT_SCALE;
use crate::mix;
use crate::search::{Score, ScoredMove, Search};

/// The positions that levels 4 to 4.8 look ahead at. One more such step is a second of level 5.
const NODES_FROM_FOUR: [u64; 5] = [2700, 8000, 28_000, 100_000, 350_000];
/// The chance that a move of levels 2 to 2.8 is thought about as at level 3.
const CARE_FROM_TWO: [f64; 5] = [0.0, 0.23, 0.45, 0.66, 0.84];
/// The chance that a move of levels 3 to 3.8 is searched as at level 4.
const CARE_FROM_THREE: [f64; 5] = [0.0, 0.19, 0.38, 0.58, 0.8];

/// What a level notices on one move.
#[derive(Clone, Copy)]
pub(crate) struct Skill {
    /// The most positions that it looks ahead at.
    nodes: u64,
    eye: Eye,
}

#[derive(Clone, Copy)]
enum Eye {
    /// It plays the cell whose lines look longest, and looks no further. It notices a line with
    /// these chances; a long one is harder to miss.
    Beginner { own_line: f64, other_line: f64 },
    /// It looks ahead at the few moves that catch its eye, with this blur in nats.
    Practised { moves: usize, blur: f64 },
    /// It searches as the top level does, but not far.
    Whole,
}

impl Skill {
    /// `None` for the top level, which sees everything. Between 2 and 4, the seed says whether
    /// this move gets the care of the whole level above.
    pub(crate) fn of(level: Level, seed: u64) -> Option<Self> {
        let step = usize::from(level.tenths() % 10 / 2);
        let takes_care = |chances: [f64; 5]| Rng::with_seed(mix(seed)).f64() < chances[step];
        let (nodes, eye) = match level.get() {
            1 => (0, Eye::beginner(step as f64 / 5.0)),
            2 if !takes_care(CARE_FROM_TWO) => (0, Eye::beginner(1.0)),
            3 if takes_care(CARE_FROM_THREE) => (NODES_FROM_FOUR[0], Eye::Whole),
            2 | 3 => (12_000, Eye::Practised { moves: 3, blur: 0.3 }),
            4 => (NODES_FROM_FOUR[step], Eye::Whole),
            _ => return None,
        };
        Some(Self { nodes, eye })
    }

    pub(crate) fn nodes(self) -> u64 {
        self.nodes
    }

    pub(crate) fn weighs_moves(self) -> bool {
        !matches!(self.eye, Eye::Beginner { .. })
    }

    pub(crate) fn choose(self, search: &mut Search<'_>, seed: u64) -> ScoredMove {
        let mut rng = Rng::with_seed(seed);
        match self.eye {
            Eye::Beginner { own_line, other_line } => {
                let spot = at_a_glance(search.board(), [own_line, other_line], &mut rng);
                ScoredMove { spot, score: Score::DRAW, depth: 0 }
            }
            Eye::Whole => search.best_move(),
            Eye::Practised { moves, blur } => match search.board().situation() {
                Situation::Win | Situation::Lost | Situation::Block(_) | Situation::Blocks => {
                    search.best_move()
                }
                _ => best_of_few(search, moves, blur, &mut rng),
            },
        }
    }
}

impl Eye {
    /// So far along the way from level 1 to level 2.
    fn beginner(progress: f64) -> Self {
        let between = |first: f64, second: f64| first + progress * (second - first);
        Self::Beginner { own_line: between(0.588, 0.82), other_line: between(0.438, 0.76) }
    }
}

fn at_a_glance(board: &Board, chances: [f64; 2], rng: &mut Rng) -> Spot {
    let mut appeal = |spot: Spot| {
        let mut appeal = rng.f64() + nearness(board, spot);
        for (side, chance, weight) in
            [(board.turn(), chances[0], 1.0), (!board.turn(), chances[1], 0.8)]
        {
            for class in board.classes(side, spot) {
                let looks = if class == Class::WIN { 2 } else { 1 };
                if (0..looks).any(|_| rng.f64() < chance) {
                    appeal += weight * line_appeal(class, board.rules().run());
                }
            }
        }
        appeal
    };
    let appeals = board.candidates().map(|spot| (appeal(spot), spot));
    appeals.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the board has a free cell").1
}

/// A beginner's eye stays by the stones: touching one is worth nearly as much as an open three.
/// On a small board every cell is near them.
fn nearness(board: &Board, spot: Spot) -> f64 {
    let (rules, cell) = (board.rules(), spot.cell(board.rules()));
    let holds_stone = |(columns, rows)| {
        let beside = cell.offset(columns, rows).filter(|&beside| rules.contains(beside));
        beside.is_some_and(|beside| !board.is_free(Spot::of(rules, beside)))
    };
    let mut ways = Rules::DIRECTIONS.into_iter().flat_map(|(x, y)| [(x, y), (-x, -y)]);
    if rules.area() > SMALL_BOARD && ways.any(holds_stone) { 2.5 } else { 0.0 }
}

/// Each stone on a line makes it several times as eye-catching, and an open line more so.
fn line_appeal(class: Class, run: u8) -> f64 {
    let lone_stone = Class::lacking(run - 1).index();
    match class {
        Class::WIN => 1e6,
        Class::OPEN_FOUR => 1e4,
        Class::DEAD => 0.0,
        _ => 0.1 * f64::from(1 << (class.index() - lone_stone)),
    }
}

fn best_of_few(search: &mut Search<'_>, moves: usize, blur: f64, rng: &mut Rng) -> ScoredMove {
    // On a tiny board a few moves are most of them, and nothing would be missed.
    let moves = moves.min(search.board().free_count().div_ceil(6));
    let ranked = search.ranked(search.board().candidates());
    let mut blurred: Vec<_> = ranked
        .iter()
        .map(|ranked| {
            let noise = (0..3).map(|_| 2.0 * rng.f64() - 1.0).sum::<f64>() * blur;
            (f64::from(ranked.logit()) / f64::from(LOGIT_SCALE) + noise, ranked.spot())
        })
        .collect();
    blurred.sort_by(|a, b| b.0.total_cmp(&a.0));
    let few: Vec<Spot> = blurred.iter().take(moves).map(|&(_, spot)| spot).collect();
    let (scores, _) = search.score_moves(&few);
    // What holds for the few moves that it saw proves nothing about the position.
    ScoredMove { spot: scores[0].0, score: Score::estimate(scores[0].1.points()), depth: 0 }
}
