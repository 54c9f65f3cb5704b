use inarow_engine::Limits;
use inarow_engine::solver::Solver;
use inarow_protocol::Outcome;

use super::*;
use crate::testing::{game, last_verdict};

fn made(rules: &str, themes: &[Theme], rating: i32, seed: u64) -> Puzzle {
    let (mut maker, mut coach) =
        (Maker::new(rules.parse().unwrap(), themes, rating, seed), Coach::default());
    loop {
        assert!(!maker.has_given_up(), "{rules} has no {themes:?}");
        if let Some(puzzle) = maker.step(&mut coach) {
            return puzzle;
        }
    }
}

fn answer(puzzle: &Puzzle, game: &Game, cell: &str) -> Response {
    puzzle.answer(&mut Coach::default(), game.position(), cell.parse().unwrap()).unwrap()
}

/// Plays the first solution and then the hints, and returns the game as the puzzle ends.
fn solve(puzzle: &Puzzle) -> Game {
    let (mut game, mut cell) = (puzzle.game().unwrap(), puzzle.solutions[0]);
    loop {
        let progress = answer(puzzle, &game, &cell.to_string()).progress;
        game.play(cell).unwrap();
        match progress {
            Progress::GoOn(reply) => game.play(reply).unwrap(),
            Progress::Solved => return game,
            other => panic!("{cell} in {puzzle:?}: {other:?}"),
        }
        cell = crate::hint(&mut Coach::default(), game.position()).unwrap().cell;
    }
}

#[test]
fn each_theme_is_found_and_the_referee_confirms_its_win() {
    for (rules, theme, rating) in [
        ("gomoku", Theme::One, 600),
        ("gomoku", Theme::Fork, 900),
        ("gomoku", Theme::Fours, 1100),
        ("gomoku", Theme::Threes, 1300),
        ("standard", Theme::Fours, 1100),
        ("caro", Theme::Fork, 900),
        ("renju", Theme::Trap, 1300),
    ] {
        let puzzle = made(rules, &[theme], rating, 1);
        assert_eq!(puzzle.theme, theme);
        let result = solve(&puzzle).ending().map(|ending| ending.result);
        assert_eq!(result, Some(Outcome::win_for(puzzle.side())), "{puzzle:?}");
    }
}

#[test]
fn the_solver_agrees_with_every_solution_and_every_only_defence() {
    for seed in 0..12 {
        let themes: &[Theme] = if seed % 2 == 0 { &[Theme::Defence] } else { &Theme::ALL[..4] };
        let puzzle = made("5,4,4", themes, 900, seed);
        let position = *puzzle.game().unwrap().position();
        let exact = Solver::new(1 << 24, 1).analyze(&position, &Limits::default()).unwrap();
        for (cell, value) in exact.cells {
            match (puzzle.theme, puzzle.solutions.contains(&cell)) {
                (Theme::Defence, holds) => assert_eq!(is_loss(value), !holds, "{puzzle:?}"),
                (_, true) => assert!(is_win(value), "{puzzle:?}"),
                _ => {}
            }
        }
    }
}

#[test]
fn a_missed_win_takes_any_move_that_wins_and_refutes_the_others() {
    let game = game("3,3,3", "b2 b1 b3");
    let puzzle = Puzzle::from_mistake(&mut Coach::default(), &game, 3).unwrap();
    let start = puzzle.game().unwrap();
    for cell in ["a1", "c1", "a2", "c2", "a3", "c3"] {
        assert!(matches!(answer(&puzzle, &start, cell).progress, Progress::GoOn(_)), "{cell}");
    }
    let Response { progress: Progress::Refuted(line), text } = answer(&puzzle, &start, "b3") else {
        panic!("b3 only draws");
    };
    assert!(text.starts_with("b3 lets the win go, and leaves X a draw.") && !line.is_empty());
    assert_eq!(Puzzle::from_mistake(&mut Coach::default(), &game, 1), None);
}

#[test]
fn an_open_three_that_was_left_comes_back_as_a_defence() {
    let game = game("gomoku", "h8 h9 i8 i9 j8 a1");
    let puzzle = Puzzle::from_mistake(&mut Coach::default(), &game, 6).unwrap();
    assert_eq!(puzzle.task(), "In your game a1 lost by force. Find a defence for O.");
    let Progress::Refuted(line) = answer(&puzzle, &puzzle.game().unwrap(), "a1").progress else {
        panic!("a1 loses");
    };
    assert_eq!(line.last().unwrap().text, "wins");
    assert_eq!(solve(&puzzle).moves().len(), 6);
}

#[test]
fn a_blunder_whose_proof_comes_later_is_there_to_be_punished() {
    let mut coach = Coach::default();
    let after = game("gomoku", "h8 a1 i9 a15 g9 o1");
    let puzzle = Puzzle::punishment(&mut coach.weigher(), after).unwrap();
    let puzzle = Puzzle { played: "o1".parse().ok(), ..puzzle };
    assert!(puzzle.task().starts_with("Your o1 leads to this."), "{puzzle:?}");
    assert_eq!(solve(&puzzle).ending().map(|ending| ending.result), Some(Outcome::X));
}

#[test]
fn a_long_win_by_threes_that_was_missed_is_proven_and_comes_back() {
    // From the bot's own games. The α-β search alone only presumes these wins.
    for (rules, moves) in [
        ("gomoku", "f15 i14 i11 j11 k10 j12 j9 i8 k9 k8 a1"),
        ("renju", "i11 i8 i9 f7 g9 f8 h8 f9 f10 i7 g7 f6 f5 j10 a1"),
    ] {
        assert!(is_win(last_verdict(rules, moves).best), "{moves}");
        let game = game(rules, moves);
        let puzzle = Puzzle::from_mistake(&mut Coach::default(), &game, game.moves().len());
        let puzzle = puzzle.unwrap();
        assert_eq!((puzzle.theme, puzzle.side()), (Theme::Threes, Side::X), "{puzzle:?}");
        assert_eq!(solve(&puzzle).ending().map(|ending| ending.result), Some(Outcome::X));
    }
}

#[test]
fn the_bot_puts_a_loss_off_with_its_own_four() {
    // h8 makes two open threes, and O has three stones against the edge.
    let game = game("gomoku", "f8 a1 g8 b1 h6 c1 h7 o15");
    let puzzle = Puzzle::punishment(&mut Coach::default().weigher(), game).unwrap();
    let Progress::GoOn(reply) = answer(&puzzle, &puzzle.game().unwrap(), "h8").progress else {
        panic!("h8 wins");
    };
    assert!(["d1", "e1"].contains(&reply.to_string().as_str()), "{reply}");
}

#[test]
fn a_failed_puzzle_rests_and_comes_back_and_only_first_attempts_are_rated() {
    let puzzle = |moves| Puzzle::defence(&game("3,3,3", moves), "b2".parse().unwrap(), 6);
    let due = |training: &Training, now| training.due(&Theme::ALL, now).count();
    let mut training = Training::default();
    assert!(training.note(&puzzle("a1"), false, 0) < 0);
    assert_eq!((due(&training, 60), due(&training, 3600)), (0, 1));
    for moves in ["c1", "a3", "c3"] {
        assert!(training.note(&puzzle(moves), true, 0) > 0);
    }
    assert_eq!(training.due(&Theme::ALL, 0).next(), Some((&puzzle("a1"), true)));
    assert_eq!(
        (training.note(&puzzle("a1"), true, 0), training.due(&Theme::ALL, u64::MAX).count()),
        (0, 0)
    );
}

#[test]
fn a_puzzle_far_above_the_player_waits_for_their_rating() {
    let mut training = Training::default();
    training.add(Puzzle {
        rating: 2000,
        ..Puzzle::defence(&game("3,3,3", "a1"), "b2".parse().unwrap(), 6)
    });
    assert_eq!(training.due(&Theme::ALL, 0).count(), 0);
    training.rating = 1500;
    assert_eq!(training.due(&Theme::ALL, 0).count(), 1);
}
