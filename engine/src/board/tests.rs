//! Holds the incremental board to the referee, on random games under random rules.

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Position, Side};

use super::{Board, Shape, Situation, Spot};
use crate::testing::random_rules;

fn with_stone(position: &Position, cell: Cell, side: Side) -> Position {
    Position::set_up(position.rules(), position.stones().chain([(cell, side)]), !side).unwrap()
}

fn winning_cells(position: &Position, side: Side) -> usize {
    position.free_cells().filter(|&cell| position.line_through(cell, side).is_some()).count()
}

/// Calls `check` after each move of games in which moves are also taken back.
fn along_random_games(games: u64, longest_side: u8, mut check: impl FnMut(&mut Board, &Position)) {
    for seed in 0..games {
        let mut rng = Rng::with_seed(seed);
        let rules = random_rules(&mut rng, longest_side);
        let (mut game, mut board) = (Game::new(rules), Board::new(&Position::new(rules)));
        for _ in 0..2 * rules.area() {
            let Some(cell) = rng.choice(game.position().free_cells().collect::<Vec<_>>()) else {
                break;
            };
            game.play(cell).unwrap();
            board.play(Spot::of(rules, cell));
            if game.ending().is_some() || rng.u8(..5) == 0 {
                game.undo();
                board.undo();
            }
            check(&mut board, game.position());
        }
    }
}

#[test]
fn it_agrees_with_the_referee_and_with_a_board_set_up_afresh() {
    along_random_games(40, 20, |board, position| {
        let (rules, fresh) = (position.rules(), Board::new(position));
        assert_eq!((board.key(), board.shapes), (fresh.key(), fresh.shapes), "{position:?}");
        assert_eq!(board.free_spots().count(), position.free_count());
        for (cell, side) in
            position.free_cells().flat_map(|cell| Side::BOTH.map(|side| (cell, side)))
        {
            let wins = board.shape(side, Spot::of(rules, cell)) >= Shape::WIN;
            assert_eq!(wins, position.line_through(cell, side).is_some(), "{cell} in {position:?}");
        }
    });
}

#[test]
fn fours_and_forks_make_one_and_two_ways_to_win() {
    along_random_games(60, 8, |board, position| {
        for side in Side::BOTH.into_iter().filter(|&side| winning_cells(position, side) == 0) {
            for cell in position.free_cells() {
                let shape = board.shape(side, Spot::of(position.rules(), cell));
                let ways = winning_cells(&with_stone(position, cell, side), side);
                assert_eq!((shape >= Shape::FOUR, shape >= Shape::FORK), (ways >= 1, ways >= 2));
            }
        }
    });
}

#[test]
fn the_defences_are_exactly_the_moves_that_leave_no_free_fork() {
    let mut threats = 0;
    along_random_games(300, 10, |board, _| {
        if board.situation() == Situation::Threatened {
            threats += 1;
            let defences = board.defences();
            for spot in board.free_spots() {
                board.play(spot);
                let holds = board.situation() != Situation::Fork;
                board.undo();
                assert_eq!(defences.contains(spot), holds);
            }
        }
    });
    assert!(threats > 100, "only {threats} positions had a threat");
}
