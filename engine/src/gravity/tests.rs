use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Level, Outcome, Position, Rules, Variant};

use super::bits::Wide;
use super::board::Board;
use super::frame::{Frame, Measured, Standard};
use super::prover::Prover;
use super::table::Table;
use crate::solver::Solver;
use crate::watch::{Progress, Watch};
use crate::{Engine, Limits, Options, Threat, Value, book_opening, opening, threats};

fn rules(width: u8, height: u8, run: u8) -> Rules {
    Rules::new(width, height, run).unwrap().with_variant(Variant::Gravity).unwrap()
}

fn game(columns: &str) -> Game {
    Game::from_moves(Rules::CONNECT4, &Rules::CONNECT4.parse_moves(columns).unwrap()).unwrap()
}

/// Every move's value by minimax, which asks only the referee.
fn plain(position: &Position, known: &mut HashMap<Position, Value>) -> Vec<(Cell, Value)> {
    let mut value = |cell: Cell| {
        let after = position.after(cell).unwrap();
        if position.line_through(cell, position.turn()).is_some() {
            return Value::Win { plies: 1 };
        } else if !known.contains_key(&after) {
            let best = plain(&after, known).into_iter().map(|it| it.1).max();
            known.insert(after, best.unwrap_or(Value::Draw));
        }
        match known[&after] {
            Value::Win { plies } => Value::Loss { plies: plies + 1 },
            Value::Loss { plies } => Value::Win { plies: plies + 1 },
            draw => draw,
        }
    };
    position.legal_cells().map(|cell| (cell, value(cell))).collect()
}

/// A game in which nobody has a win at once if that can be helped, with about so many free cells.
fn late_game(rules: Rules, free: usize, rng: &mut Rng) -> Game {
    let mut game = Game::new(rules);
    while game.position().free_count() > free {
        let mut cells: Vec<_> = game.position().legal_cells().collect();
        rng.shuffle(&mut cells);
        let position = *game.position();
        let wins =
            |position: &Position, cell| position.line_through(cell, position.turn()).is_some();
        cells.retain(|&cell| !wins(&position, cell));
        let is_quiet = |&&cell: &&Cell| {
            position.after(cell).is_ok_and(|it| !it.legal_cells().any(|next| wins(&it, next)))
        };
        match cells.iter().find(is_quiet).or(cells.first()) {
            Some(&cell) => game.play(cell).unwrap(),
            None => game = Game::new(rules),
        }
    }
    game
}

fn values_on<F: Frame>(frame: F, position: &Position) -> Vec<(Cell, Value)> {
    let (limits, progress, mut table) = (Limits::default(), Progress::default(), Table::new(4096));
    let (watch, board) = (Watch::start(&limits, &progress), Board::of(frame, position).unwrap());
    let ranking = Prover::new(frame, &mut table, &watch, 1, None).ranking(&board).unwrap();
    let mut values: Vec<_> =
        ranking.iter().map(|&(cell, score)| (frame.cell(cell), board.value(score))).collect();
    values.sort();
    values
}

#[test]
fn every_kind_of_bits_agrees_with_plain_search() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (width, height) = (rng.u8(3..=7), rng.u8(3..=7));
        let run = rng.u8(if width * height > 16 { 4 } else { 3 }..=5).min(width.max(height));
        let rules = if seed % 3 == 0 { Rules::CONNECT4 } else { rules(width, height, run) };
        let position = *late_game(rules, rng.usize(1..=13), &mut rng).position();
        let values = plain(&position, &mut HashMap::new());
        assert_eq!(values_on(Measured::<u64>::of(rules), &position), values, "seed {seed}");
        assert_eq!(values_on(Measured::<u128>::of(rules), &position), values, "seed {seed}");
        assert_eq!(values_on(Measured::<Wide>::of(rules), &position), values, "seed {seed}");
        if rules == Rules::CONNECT4 {
            assert_eq!(values_on(Standard, &position), values, "seed {seed}");
        }
    }
}

#[test]
fn so_do_boards_that_fill_their_bits_and_every_answer_of_the_solver() {
    let (mut solver, limits) = (Solver::new(1 << 20, 1), Limits::default());
    for (seed, (width, height, run)) in
        (0..).zip([(8, 7, 5), (16, 7, 6), (3, 20, 8), (20, 3, 7), (20, 20, 8)])
    {
        let game = late_game(rules(width, height, run), 9, &mut Rng::with_seed(seed));
        let (position, values) = (game.position(), plain(game.position(), &mut HashMap::new()));
        let best = values.iter().map(|it| it.1).max().unwrap();
        let mut analysis = solver.analyze(position, &limits).unwrap();
        analysis.cells.sort();
        assert_eq!(analysis.cells, values);
        let played_out =
            Game::from_moves(game.rules(), &[game.moves(), &analysis.line].concat()).unwrap();
        let solution = solver.solve(position, &limits).unwrap();
        assert_eq!(played_out.ending().unwrap().result, solution.outcome);
        let cells: Vec<_> = values.iter().filter(|it| it.1 == best).map(|it| it.0).collect();
        assert_eq!(solver.best_moves(position, &limits).unwrap().cells, cells);
    }
}

/// The last moves are those that Christophe Steininger has published.
#[test]
fn small_boards_end_as_is_known_on_one_thread_and_on_three() {
    for (width, height, outcome) in
        [(4, 4, Outcome::Draw), (5, 5, Outcome::Draw), (6, 4, Outcome::O), (8, 4, Outcome::O)]
    {
        for threads in [1, 3] {
            let (mut solver, empty) =
                (Solver::new(16 << 20, threads), Position::new(rules(width, height, 4)));
            assert_eq!(solver.solve(&empty, &Limits::default()).unwrap().outcome, outcome);
            let value = if outcome == Outcome::O {
                Value::Loss { plies: (width * height).into() }
            } else {
                Value::Draw
            };
            assert_eq!(solver.value(&empty, &Limits::default()), Some(value));
        }
    }
}

#[test]
fn a_limit_ends_a_search_and_a_short_win_is_found_on_the_largest_board() {
    let mut solver = Solver::new(1 << 20, 2);
    assert_eq!(solver.solve(&Position::new(Rules::CONNECT4), &Limits::nodes(5000)), None);
    assert_eq!(solver.progress().nodes(), 5000);
    let rules = rules(20, 20, 4);
    let game = Game::from_moves(rules, &rules.parse_moves("j j k k").unwrap()).unwrap();
    assert_eq!(solver.value(game.position(), &Limits::default()), Some(Value::Win { plies: 3 }));
}

#[test]
fn the_top_level_keeps_every_outcome_and_wins_as_fast_as_can_be() {
    let (mut engine, mut solver) = (Engine::new(Options::default()), Solver::new(1 << 20, 1));
    for seed in 0..60 {
        let position = *late_game(Rules::CONNECT4, 24, &mut Rng::with_seed(seed)).position();
        let cell = engine.choose(&position, Level::MAX, seed, &Limits::default()).unwrap().cell;
        let values = solver.analyze(&position, &Limits::default()).unwrap().cells;
        let (best, played) = (values[0].1, values.iter().find(|it| it.0 == cell).unwrap().1);
        assert!(played == best || matches!(best, Value::Loss { .. }), "seed {seed}");
    }
}

#[test]
fn the_top_level_wins_from_the_empty_board_and_knows_it_all_along() {
    let (mut engine, limits) = (Engine::new(Options::default()), Limits::nodes(3_000_000));
    for seed in 0..3 {
        let (mut game, levels) =
            (Game::new(Rules::CONNECT4), [Level::MAX, Level::try_from(4).unwrap()]);
        while let Some(choice) =
            engine.choose(game.position(), levels[game.moves().len() % 2], seed, &limits)
        {
            let is_searched = game.moves().len().is_multiple_of(2) && choice.depth > 1;
            assert!(!is_searched || matches!(choice.value, Value::Win { .. }), "{game:?}");
            game.play(choice.cell).unwrap();
        }
        assert_eq!(game.ending().unwrap().result, Outcome::X);
    }
}

#[test]
fn a_lost_side_leaves_the_most_ways_to_go_wrong() {
    let (mut engine, mut known, mut tricks) = (Engine::new(Options::default()), HashMap::new(), 0);
    for seed in 0..150 {
        let position = *late_game(Rules::CONNECT4, 12, &mut Rng::with_seed(seed)).position();
        let values = plain(&position, &mut known);
        let mut errors = |cell: Cell| {
            let replies = plain(&position.after(cell).unwrap(), &mut known);
            let safe: Vec<_> =
                replies.iter().filter(|it| it.1 != Value::Loss { plies: 2 }).collect();
            60 * safe.iter().filter(|it| it.1 <= Value::Draw).count() / safe.len().max(1)
        };
        let tries = values.iter().filter(|it| it.1 > Value::Loss { plies: 2 });
        if let Some(most) = tries.map(|it| errors(it.0)).max()
            && values.iter().all(|it| it.1 < Value::Draw)
        {
            let cell = engine.choose(&position, Level::MAX, seed, &Limits::default()).unwrap().cell;
            assert_eq!(errors(cell), most, "seed {seed}");
            tricks += usize::from(most > 0);
        }
    }
    assert!(tricks >= 5, "only {tricks} positions had a trick");
}

#[test]
fn a_higher_level_beats_a_lower_one_and_a_seed_repeats_its_move() {
    let mut engine = Engine::new(Options::default());
    for (rules, lower) in
        [(Rules::CONNECT4, 1), (Rules::CONNECT4, 2), (Rules::CONNECT4, 3), (rules(12, 11, 5), 2)]
    {
        let levels = [lower, lower + 1].map(|level: u8| Level::try_from(level).unwrap());
        let is_won_by_higher = |&seed: &u64| {
            let mut game = Game::new(rules);
            while game.ending().is_none() {
                let level = levels[(game.moves().len() + seed as usize) % 2];
                let [one, again] = [(); 2].map(|()| {
                    engine.choose(game.position(), level, seed, &Limits::default()).unwrap()
                });
                assert_eq!(one, again);
                game.play(one.cell).unwrap();
            }
            game.ending().unwrap().result == [Outcome::O, Outcome::X][seed as usize % 2]
        };
        let wins = (0..30).filter(is_won_by_higher).count();
        assert!(wins > 20, "{rules}: level {lower} lost only {wins} of 30");
    }
}

#[test]
fn connect_fours_openings_are_drawn_and_others_are_open() {
    for index in 0..3 {
        let game = Game::from_moves(Rules::CONNECT4, &opening(Rules::CONNECT4, 1, index)).unwrap();
        assert_eq!(
            Solver::new(1 << 22, 1).value(game.position(), &Limits::default()),
            Some(Value::Draw)
        );
    }
    let short =
        HashSet::<_>::from_iter((0..40).map(|seed| book_opening(Rules::CONNECT4, seed).unwrap()));
    assert!(short.len() > 30 && book_opening(rules(8, 7, 4), 0).is_none());
    for moves in short {
        let game = Game::from_moves(Rules::CONNECT4, &moves).unwrap();
        let best = Solver::new(1 << 16, 1).best_moves(game.position(), &Limits::nodes(1)).unwrap();
        assert!(best.value == Value::Draw && (3..=5).contains(&moves.len()));
    }
    for rules in [rules(5, 4, 3), rules(3, 20, 8), rules(20, 20, 4)] {
        assert!(Game::from_moves(rules, &opening(rules, 1, 0)).unwrap().ending().is_none());
    }
}

#[test]
fn a_disc_makes_a_threat_only_where_the_next_one_can_land() {
    let made = |columns: &str| {
        let position = *game(columns).position();
        let found = threats(&position, position.turn());
        Vec::from_iter(found.iter().map(|(cell, made)| (cell.to_string(), *made)))
    };
    let expected =
        [("b1", Threat::Four), ("c1", Threat::Fork), ("f1", Threat::Fork), ("g1", Threat::Four)];
    assert_eq!(made("4455"), expected.map(|(cell, made)| (cell.to_owned(), made)));
    assert_eq!(made("44553"), []);
}
