//! Holds the incremental board to the referee, on random games under random rules.

use fastrand::Rng;
use inarow_protocol::{Game, Position, Rules, Side, Variant};

use super::{Board, Shape, Situation, Spot};
use crate::testing::{clustered_game, random_rules, variant_rules, with_stone};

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

/// Calls `check` after each move of games that are thick with lines, under every variant.
fn along_variant_games(games: u64, mut check: impl FnMut(&mut Board, &Position)) {
    for seed in 0..games {
        let mut rng = Rng::with_seed(seed);
        let rules = variant_rules(seed, rng.u8(7..=12), rng.u8(7..=12));
        let (mut position, mut board) = (Position::new(rules), Board::new(&Position::new(rules)));
        for &cell in clustered_game(&mut rng, rules, rules.area() / 2).moves() {
            position = position.after(cell).unwrap();
            board.play(Spot::of(rules, cell));
            check(&mut board, &position);
        }
    }
}

#[test]
fn wins_and_fouls_are_the_referees_under_every_variant() {
    let mut fouls = 0;
    along_variant_games(100, |board, position| {
        let rules = position.rules();
        assert_eq!(board.shapes, Board::new(position).shapes, "{position:?}");
        assert!(board.legal_spots().map(|spot| spot.cell(rules)).eq(position.legal_cells()));
        fouls += position.forbidden().len();
        for (cell, side) in
            position.free_cells().flat_map(|cell| Side::BOTH.map(|side| (cell, side)))
        {
            let wins = board.shape(side, Spot::of(rules, cell)) >= Shape::WIN;
            assert_eq!(wins, position.line_through(cell, side).is_some(), "{cell} in {position:?}");
        }
    });
    assert!(fouls > 1000, "only {fouls} fouls");
}

#[test]
fn fouls_are_the_referees_where_threes_hang_on_threes() {
    for seed in 0..500 {
        let (mut rng, rules) = (Rng::with_seed(seed), Rules::RENJU);
        let stones = rules.cells().filter_map(|cell| match rng.u8(..100) {
            ..24 => Some((cell, Side::X)),
            24..27 => Some((cell, Side::O)),
            _ => None,
        });
        let mut position = Position::set_up(rules, stones, Side::O).unwrap();
        // A move since the root, which the board has to tell the referee of.
        let (mut board, cell) = (Board::new(&position), position.free_cells().nth(70).unwrap());
        position = position.after(cell).unwrap();
        board.play(Spot::of(rules, cell));
        let legal = board.legal_spots().map(|spot| spot.cell(rules));
        assert!(legal.eq(position.legal_cells()), "seed {seed}");
    }
}

/// The board's wins and fouls are the referee's, so it can be its own judge of what follows.
#[test]
fn each_situation_of_a_variant_is_what_trying_every_move_shows() {
    fn after<T>(board: &mut Board, spot: Spot, look: impl FnOnce(&mut Board) -> T) -> T {
        board.play(spot);
        let seen = look(board);
        board.undo();
        seen
    }
    let can_win = |board: &mut Board| board.top_shape(board.turn()) >= Shape::WIN;
    let holding = |board: &mut Board| -> Vec<Spot> {
        board.legal_spots().filter(|&spot| !after(board, spot, can_win)).collect()
    };
    let mut seen = std::collections::HashMap::new();
    along_variant_games(1500, |board, position| {
        let situation = board.situation();
        match situation {
            Situation::Lost => assert_eq!(holding(board), [], "{position:?}"),
            Situation::Block(spot) => assert_eq!(holding(board), [spot], "{position:?}"),
            Situation::Blocks => assert!(board.blocks().eq(holding(board)), "{position:?}"),
            Situation::Fork => {
                for fork in board.forks(board.turn()) {
                    assert!(!board.is_foul(board.turn(), fork));
                    assert_eq!(after(board, fork, holding), [], "{position:?}");
                }
            }
            Situation::Threatened => {
                let defences = board.defences();
                for spot in board.legal_spots().filter(|&spot| !defences.contains(spot)) {
                    assert_eq!(after(board, spot, |board| board.situation()), Situation::Fork);
                }
            }
            _ => {}
        }
        let is_caro = matches!(position.rules().variant(), Variant::Caro | Variant::CaroOverline);
        assert!(is_caro || situation != Situation::Blocks);
        *seen.entry(std::mem::discriminant(&situation)).or_insert(0) += 1;
    });
    assert!(seen.len() == 7 && seen.values().all(|&count| count > 100), "{seen:?}");
}
