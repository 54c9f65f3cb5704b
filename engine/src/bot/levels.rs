//! The levels below the whole engine. Each sees less than the one above: it overlooks lines,
//! considers fewer moves, and looks less far ahead.

use fastrand::Rng;
use inarow_protocol::Level;

use crate::board::{Board, Class, Situation, Spot};
use crate::eval::LOGIT_SCALE;
use crate::search::{Score, ScoredMove, Search};

/// What a level notices.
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
    /// `None` for the top level, which sees everything.
    pub(crate) fn of(level: Level) -> Option<Self> {
        let (nodes, eye) = match level.get() {
            1 => (0, Eye::Beginner { own_line: 0.6, other_line: 0.45 }),
            2 => (0, Eye::Beginner { own_line: 0.82, other_line: 0.76 }),
            3 => (12_000, Eye::Practised { moves: 3, blur: 0.3 }),
            4 => (7000, Eye::Whole),
            _ => return None,
        };
        Some(Self { nodes, eye })
    }

    pub(crate) fn nodes(self) -> u64 {
        self.nodes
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

fn at_a_glance(board: &Board, chances: [f64; 2], rng: &mut Rng) -> Spot {
    let mut appeal = |spot: Spot| {
        let mut appeal = rng.f64();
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
