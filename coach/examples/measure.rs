//! Measures the coach on seeded gomoku games.
//!
//! - `measure reviews GAMES`: how far verdicts agree with a search ten times as long. Each move's
//!   line has both grades, and the long search's scores for the best move and for that one.
//! - `measure puzzles COUNT`: how long a new puzzle takes.

use std::time::Instant;

use inarow_coach::{Coach, Maker, NODES, Review, Theme, Verdict};
use inarow_engine::{Engine, Limits};
use inarow_protocol::{Game, Level, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let coach = &mut Coach::default();
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [what, games] if what == "reviews" => reviews(coach, games.parse()?),
        [what, count] if what == "puzzles" => puzzles(coach, count.parse()?),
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

fn review(coach: &mut Coach, game: &Game, nodes: u64) -> Vec<Verdict> {
    coach.limits.nodes = Some(nodes);
    let mut review = Review::new(game, 0);
    while review.step(coach).is_some() {}
    review.verdicts().to_vec()
}

fn reviews(coach: &mut Coach, games: u64) {
    // By the usual search's grade, and then by the long one's: no error, a mistake, a blunder.
    let mut table = [[0; 3]; 3];
    for seed in 0..games {
        let game = game(&mut coach.engine, seed);
        let [short, long] = [NODES, 10 * NODES].map(|nodes| review(coach, &game, nodes));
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

fn puzzles(coach: &mut Coach, count: u64) {
    let mut waits = Vec::new();
    for seed in 0..count {
        let (started, rating) = (Instant::now(), 600 + 100 * (seed % 12) as i32);
        let mut maker = Maker::new(Rules::GOMOKU, &Theme::ALL, rating, seed);
        while !maker.has_given_up() && maker.step(coach).is_none() {}
        waits.push(started.elapsed());
    }
    waits.sort();
    if let Some(longest) = waits.last() {
        println!("median {:.0?}, longest {longest:.0?}", waits[waits.len() / 2]);
    }
}
