//! The analysis board, through its orders.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;

use inarow_coach::{Coach, Review};
use inarow_protocol::{Cell, Game, Outcome, Reason, Record, Rules, Side, Symmetry, parse_moves};
use inarow_records::{Reading, SavedGame, open_source};
use inarow_study::{Collection, Study, annotated, picture, tree_of};

fn obey(study: &mut Study, orders: &str) -> Result<(), String> {
    orders.split('|').try_for_each(|order| study.obey(order, &Collection::default()).map(drop))
}

fn after(rules: &str, orders: &str) -> Study {
    let mut study = Study::new(rules.parse().unwrap(), None);
    obey(&mut study, orders).unwrap();
    study
}

fn opened(text: &str) -> Study {
    let reader =
        open_source(Path::new("file"), Cursor::new(text.to_owned()), Reading::default(), drop);
    Study::open(&mut reader.unwrap(), None, Study::MAX_BYTES, |_| {}).unwrap()
}

/// The SGF of one game, from the end of its rules on.
fn body(study: &Study) -> String {
    let sgf = study.to_sgf().replace('\n', "");
    sgf.split_once("RU[").unwrap().1.split_once(']').unwrap().1.into()
}

fn stones(study: &Study) -> String {
    let view = study.view();
    String::from_iter(view.stones.iter().map(|it| format!("{}{} ", it.side, it.cell)))
        + &view.turn.to_string()
}

#[test]
fn each_order_leaves_its_tree() {
    for (orders, sgf) in [
        ("h8 h9|back|i9", ";B[hh](;W[hg])(;W[ig]))"),
        ("h8 h9|back|h9", ";B[hh];W[hg])"),
        ("h8 h9|back|i9 a1|promote", ";B[hh](;W[ig];B[ao])(;W[hg]))"),
        ("h8 h9|back|i9|back|g9|fork|branch 2|delete", ";B[hh](;W[hg])(;W[gg]))"),
        ("h8 pass i9", ";B[hh];W[];B[ig])"),
        (
            "h8|comment Good: [very]|label a1 A|label b1 B|label a1",
            r";B[hh]C[Good: [very\]]LB[bo:B])",
        ),
        ("x h8 i8|o a1|clear i8|turn o|g7", "AB[hh]AW[ao]PL[W];W[gi])"),
        ("h8 h9|clear h8|x h9|i9", ";B[hh];W[hg];AB[hg]AE[hh]PL[B];B[ig])"),
        ("h8 h9|back|o a1", ";B[hh](;W[hg])(;AW[ao]PL[W]))"),
        ("a1|rotate|b15|mirror|label o15 A", ";B[ao];W[an]LB[ao:A])"),
        ("h8 h9|https://gomocalc.com/#/h8i9g7", ";B[hh](;W[hg])(;W[ig];B[gi]))"),
        ("paste 1. h8 pass 2. g7", ";B[hh];W[];B[gi])"),
    ] {
        assert_eq!(body(&after("renju", orders)), sgf, "{orders}");
    }
}

#[test]
fn a_refused_order_changes_nothing() {
    for (rules, before, order, why) in [
        ("renju", "f8 b1 g8 c1 h6 d1", "h7 e1 h8", "h8 is forbidden: it makes two open threes"),
        ("renju", "h8", "i9 h8", "h8 is already taken"),
        ("renju", "h8", "x a1 p1", "'p1' is off the board"),
        ("3,3,3", "x a1 b1 c1", "b2", "the game is over here"),
        ("connect4", "d|d", "clear d1", "d2 would float, since the cell below it is free"),
        ("connect4", "d", "rotate", "a board with gravity can only be mirrored"),
        (
            "renju",
            "h8",
            "paste (;B[aa])(;SZ[30];B[aa])",
            "the text, game 2 is skipped: a board's sides are 3 to 20 cells long",
        ),
        ("renju", "h8|start", "delete", "the start cannot be deleted: new begins another game"),
        ("renju", "h8", "7", "this line has only 1 move"),
    ] {
        let mut study = after(rules, before);
        let was = (study.view(), study.to_sgf());
        assert_eq!(obey(&mut study, order).unwrap_err(), why);
        assert_eq!((study.view(), study.to_sgf()), was);
    }
}

#[test]
fn undo_takes_any_orders_back_and_every_state_survives_its_file() {
    let mut rng = fastrand::Rng::with_seed(1);
    for rules in ["renju", "4,3,3", "connect4"].repeat(10) {
        let mut study = after(rules, "start");
        let mut states = vec![study.to_sgf()];
        for _ in 0..80 {
            let cell = study.rules().cell_at(rng.usize(..12)).unwrap();
            let orders = "#|#|#|back|back|next|pass|x #|o #|clear #|turn o|comment #|label # A|promote|delete|rotate|mirror|new|game 1|paste #|(;B[aa])";
            let order = rng
                .choice(Vec::from_iter(orders.split('|')))
                .unwrap()
                .replace('#', &cell.to_string());
            let revision = study.revision();
            if obey(&mut study, &order).is_ok() && study.revision() != revision {
                states.push(study.to_sgf());
            }
            let mut again = opened(&study.to_sgf());
            again.go_to(&study.place()).unwrap();
            let [again, view] =
                [&again, &study].map(|it| it.view().can_undo(false).unsaved(false).title(None));
            assert_eq!(again, view);
        }
        while let Some(state) = states.pop() {
            assert_eq!(study.to_sgf(), state);
            assert_eq!(obey(&mut study, "undo").is_ok(), !states.is_empty());
        }
        assert!(!study.is_unsaved());
    }
}

#[test]
fn work_is_unsaved_until_a_file_has_it() {
    let mut study = after("renju", "new gomoku|rotate");
    for (order, is_unsaved) in [
        ("start", false),
        ("h8", true),
        ("saved", false),
        ("back", false),
        ("h8", false),
        ("undo", true),
        ("i9", true),
    ] {
        study.replay(order, &Collection::default()).unwrap();
        assert_eq!(study.is_unsaved(), is_unsaved, "{order}");
    }
}

#[test]
fn stepping_back_and_on_stays_in_the_variation() {
    let mut study = after("renju", "h8 h9 a1|1|i9 g7|start|end");
    assert_eq!((study.view().moves.unwrap(), study.view().is_variation), ("h8 i9 g7".into(), true));
    obey(&mut study, "fork|branch 1|end").unwrap();
    assert_eq!(study.view().moves.unwrap(), "h8 h9 a1");
}

#[test]
fn a_problem_is_started_by_whoever_its_file_says_or_implies() {
    for (sgf, expected) in [
        ("(;AB[aa][ba]PL[B])", "Xa1 Xb1 X"),
        ("(;AB[aa:ba])", "Xa1 Xb1 O"),
        ("(;AB[aa][ba];C[solution];B[cc])", "Xa1 Xb1 X"),
        ("(;AW[aa])", "Oa1 X"),
    ] {
        assert_eq!(stones(&opened(sgf)), expected, "{sgf}");
    }
}

#[test]
fn a_position_is_copied_as_it_is_shown() {
    for orders in ["h8 pass i10|rotate", "x a1 b2|o c1|turn o|d4|mirror"] {
        let study = after("renju", orders);
        assert_eq!(
            stones(&after("3,3,3", &format!("{}|end", study.position_sgf()))),
            stones(&study)
        );
    }
    assert_eq!(stones(&after("renju", "a15|rotate")), "Xo15 O");
    assert_eq!(stones(&after("gomoku", "a1|rotate")), "Xo1 O");
    assert!(picture::svg(&after("renju", "label a1 <&>").view()).contains(">&lt;&amp;&gt;</text>"));
}

#[test]
fn a_review_becomes_comments_and_variations_and_says_each_thing_once() {
    let game = Game::from_moves(Rules::TICTACTOE, &parse_moves("b2 b1 a1").unwrap()).unwrap();
    let (mut review, coach) = (Review::new(&game, 0), &mut Coach::default());
    while review.step(coach).is_some() {}
    let tree = annotated(tree_of(&game, None), review.verdicts(), "So it went.");
    assert_eq!(annotated(tree.clone(), review.verdicts(), "So it went.").to_sgf(), tree.to_sgf());
    let mut study = Study::of(tree, None);
    obey(&mut study, "mistake").unwrap();
    assert!(study.view().comment.unwrap().starts_with("blunder: b1 throws away the draw."));
    obey(&mut study, "back").unwrap();
    assert_eq!(Vec::from_iter(study.view().branches.into_iter().map(|it| it.text)), ["b1??", "a3"]);
    obey(&mut study, "branch 2|end").unwrap();
    assert_eq!(study.view().result, Some(Outcome::Draw));
}

fn saved(rules: Rules, moves: Vec<Cell>, result: Outcome) -> SavedGame {
    Record {
        game: 1,
        rules,
        x: "ada".into(),
        o: "bob".into(),
        moves,
        result,
        reason: Reason::Resign,
    }
    .into()
}

#[test]
fn games_are_found_under_every_symmetry_and_order_of_moves() {
    let mut rng = fastrand::Rng::with_seed(2);
    for rules in ["4,4,4", "4,3,4", "4,4,4,gravity"].map(|it| it.parse::<Rules>().unwrap()) {
        let (mut games, mut all) = (Collection::default(), Vec::new());
        for number in 1..=400 {
            let mut game = Game::new(rules);
            (0..rng.usize(..6)).for_each(|_| {
                game.play(rng.choice(Vec::from_iter(game.position().legal_cells())).unwrap())
                    .unwrap()
            });
            games.insert(number, &saved(rules, game.moves().to_vec(), Outcome::X));
            all.push(game);
        }
        let stones_of = |moves: &[Cell], symmetry: Symmetry| {
            BTreeSet::from_iter(
                moves
                    .iter()
                    .enumerate()
                    .map(|(ply, &cell)| (Side::after(ply), symmetry.apply(cell))),
            )
        };
        for game in &all[..40] {
            let (plies, wanted) =
                (game.moves().len(), stones_of(game.moves(), Symmetry::nth(rules, 0)));
            let came = Vec::from_iter(all.iter().filter(|other| {
                other.moves().get(..plies).is_some_and(|moves| {
                    Symmetry::all(rules).any(|it| stones_of(moves, it) == wanted)
                })
            }));
            let mut study = Study::at_end_of(game, None);
            let played = study.played(&games).unwrap();
            let went_on = came.iter().filter(|other| other.moves().len() > plies).count();
            assert_eq!(
                (played.games as usize, played.moves.iter().map(|it| it.games as usize).sum()),
                (came.len(), went_on)
            );
            assert!(
                played
                    .moves
                    .iter()
                    .all(|it| it.games == if plies % 2 == 0 { it.wins } else { it.losses })
            );
            let before = (stones(&study), study.to_sgf());
            let instead = study.obey(&played.latest[0].order, &games).unwrap().instead.unwrap();
            assert_eq!((stones(&study), study.is_unsaved()), (before.0.clone(), false));
            obey(&mut study, "game 1").unwrap();
            assert_eq!(study.to_sgf(), before.1);
            let mut elsewhere = Study::at_end_of(game, None);
            elsewhere.replay(&instead, &Collection::default()).unwrap();
            assert_eq!(stones(&elsewhere), before.0);
        }
    }
}

#[test]
fn a_file_of_several_games_is_its_own_collection_and_is_saved_whole() {
    let mut study = opened(
        "(;RU[Renju]PB[a]PW[b]RE[B+];B[hh];W[hg];B[aa])(;AB[aa][bb])(;RU[Renju]RE[0];B[hh];W[gh])",
    );
    obey(&mut study, "next").unwrap();
    let played = study.played(&Collection::default()).unwrap();
    let tallies =
        played.moves.iter().map(|it| (it.cell.to_string(), it.games, it.draws, it.losses));
    assert_eq!(Vec::from_iter(tallies), [("h9".into(), 2, 1, 1)]);
    obey(&mut study, "next|see game 3|comment seen").unwrap();
    assert_eq!((stones(&study), study.view().game), ("Xh8 Oh9 X".into(), 3));
    assert!(study.to_sgf().contains("AB[aa][bb]") && study.to_sgf().ends_with(";W[gh]C[seen])\n"));
}

#[test]
fn a_file_of_very_many_games_is_refused_before_it_is_all_held() {
    let text = Cursor::new("(;)".repeat(1_000_000));
    let mut reader = open_source(Path::new("file"), text, Reading::default(), drop).unwrap();
    let mut read = 0;
    let error = Study::open(&mut reader, None, 1 << 20, |_| read += 1).unwrap_err().to_string();
    assert!(error.ends_with("a board's limit of 1 MiB of memory") && read < 20_000, "{error}");
}
