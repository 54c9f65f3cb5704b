//! Measures the coach on seeded gomoku games.
//!
//! - `measure reviews GAMES`: how far verdicts agree with a search ten times as long. Each move's
//!   line has both grades, and the long search's scores for the best move and for that one.
//! - `measure puzzles COUNT`: how long a new puzzle takes.

use std::time::Instant;

use inarow_coach::{Maker, Review, Theme, Verdict, limits, scaled};
use inarow_engine::{Engine, Limits, Options, Stop};
use inarow_protocol::{Game, Level, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = &mut Engine::new(Options::default());
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [what, games] if what == "reviews" => reviews(engine, games.parse()?),
        [what, count] if what == "puzzles" => puzzles(engine, count.parse()?),
        _ => return Err("write `reviews GAMES` or `puzzles COUNT`".into()),
    }
    Ok(())
}

/// Up to 40 moves between two bots of one level, which climbs from 2 to 4 with the seed.
fn game(engine: &mut Engine, seed: u64) -> Game {
    let level = Level::from_tenths([20, 26, 30, 34, 40][seed as usize % 5]).unwrap_or_default();
    let mut game = Game::new(Rules::GOMOKU);
    while game.moves().len() < 40
        && let Some(choice) = engine.choose(game.position(), level, seed, &Limits::default())
        && game.play(choice.cell).is_ok()
    {}
    game
}

fn review(engine: &mut Engine, game: &Game, limits: &Limits) -> Vec<Verdict> {
    let mut review = Review::new(game, 0);
    while review.step(engine, limits).is_some() {}
    review.verdicts().to_vec()
}

fn reviews(engine: &mut Engine, games: u64) {
    let usual = limits(&Stop::default());
    // By the usual search's grade, and then by the long one's: no error, a mistake, a blunder.
    let mut table = [[0; 3]; 3];
    for seed in 0..games {
        let game = game(engine, seed);
        let [short, long] = [1.0, 10.0].map(|times| review(engine, &game, &scaled(&usual, times)));
        for (short, long) in short.iter().zip(&long) {
            let [best, value] = [long.best, long.value].map(|it| it.expected_score());
            let grades = [short, long].map(|verdict| verdict.grade.name()).join(" ");
            println!("{} {} {grades} {best:.4} {value:.4}", long.ply, long.cell);
        }
        let rank = |verdict: &Verdict| (verdict.grade as usize).saturating_sub(1);
        short.iter().zip(&long).for_each(|(short, long)| table[rank(short)][rank(long)] += 1);
    }
    println!("{:>10}{:>10}{:>10}{:>10}", "long:", "no error", "mistake", "blunder");
    for (name, [none, mistakes, blunders]) in ["no error", "mistake", "blunder"].iter().zip(table) {
        println!("{name:<10}{none:>10}{mistakes:>10}{blunders:>10}");
    }
}

fn puzzles(engine: &mut Engine, count: u64) {
    let limits = limits(&Stop::default());
    let mut waits = Vec::new();
    for seed in 0..count {
        let (started, rating) = (Instant::now(), 600 + 100 * (seed % 12) as i32);
        let mut maker = Maker::new(Rules::GOMOKU, &Theme::ALL, rating, seed);
        while !maker.has_given_up() && maker.step(engine, &limits).is_none() {}
        waits.push(started.elapsed());
    }
    waits.sort();
    if let Some(longest) = waits.last() {
        println!("median {:.0?}, longest {longest:.0?}", waits[waits.len() / 2]);
    }
}
