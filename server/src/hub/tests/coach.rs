//! The coach's jobs, which the tests run on a real engine.

use inarow_coach::Coach;

use super::*;

/// Takes one step of a job, and says whether there was any.
fn step(rig: &mut Rig, coach: &mut Coach) -> bool {
    let Some((_, (job_id, job))) = rig.jobs.pop_first() else { return false };
    let output = job.step(coach, rig.now.as_secs());
    rig.handle(Input::JobStepped(job_id, output.map(Box::new)));
    true
}

pub(super) fn work(rig: &mut Rig) {
    let mut coach = Coach::default();
    while step(rig, &mut coach) {}
}

#[test]
fn a_missed_win_is_reviewed_counted_once_and_comes_back_as_a_puzzle() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({}));
    rig.play([ada, bob], "a1 a2 b1 b2 c3 c2");
    rig.all_hear([ada, bob], "ended", json!({}));
    for _ in 0..2 {
        rig.say(ada, "review", json!({"game": 1}));
        work(&mut rig);
        rig.hear(ada, "review", json!({"you": "x", "verdicts": [], "done": false}));
        let parts: Vec<_> = (0..6).map(|_| rig.hear(ada, "review", json!({}))).collect();
        assert_eq!(
            (&parts[4]["verdicts"][0]["better"], &parts[5]["done"]),
            (&json!(["c1"]), &json!(true))
        );
    }
    rig.restart();
    let ada = rig.member("ada");
    rig.ask(ada, "progress");
    let missed = json!({"name": "missed a win", "key": "missed_win", "count": 1});
    assert_eq!(rig.hear(ada, "progress", json!({}))["mistakes"][0], missed);
    rig.say(ada, "progress", json!({"rules": "renju"}));
    rig.hear(ada, "progress", json!({"mistakes": []}));
    rig.say(ada, "puzzle", json!({"rules": "3,3,3"}));
    work(&mut rig);
    rig.hear(ada, "puzzle", json!({"moves": ["a1", "a2", "b1", "b2"], "state": "open"}));
    rig.is_refused(ada, "attempt", json!({"cell": "a1"}), "occupied");
    rig.say(ada, "attempt", json!({"cell": "c1"}));
    work(&mut rig);
    rig.hear(ada, "puzzle", json!({"state": "solved", "line": ["a1", "b1", "c1"]}));
    rig.is_refused(ada, "attempt", json!({}), "not_allowed");
}

#[test]
fn a_review_goes_on_from_where_an_analysis_broke_in() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({}));
    rig.play([ada, bob], "a1 a2 b1 b2 c1");
    rig.say(ada, "review", json!({"game": 1}));
    step(&mut rig, &mut Coach::default());
    rig.mail.clear();
    for cell in ["b2", "c3"] {
        rig.say(ada, "analyze", json!({"rules": "3,3,3", "moves": [cell]}));
    }
    work(&mut rig);
    rig.hear(ada, "analysis", json!({"moves": ["c3"]}));
    for ply in 2..=5 {
        assert_eq!(rig.hear(ada, "review", json!({"done": ply == 5}))["verdicts"][0]["ply"], ply);
    }
    rig.say(ada, "analyze", json!({"rules": "3,3,3", "moves": []}));
    work(&mut rig);
    rig.hear(ada, "analysis", json!({}));
    rig.hears_nothing(ada);
}

#[test]
fn any_moves_are_refereed_at_once_and_reviewed_without_being_stored() {
    let mut rig = Rig::new();
    let ada = rig.member("ada");
    let won = ["a1", "a2", "b1", "b2", "c1"];
    let game = |moves: &[&str]| json!({"rules": "3,3,3", "moves": moves});
    rig.say(ada, "referee", game(&won));
    rig.hear(ada, "analysis", json!({"result": "x", "line": ["a1", "b1", "c1"], "best": []}));
    for kind in ["referee", "review_moves"] {
        rig.is_refused(ada, kind, game(&["a1", "a1"]), "occupied");
    }
    for moves in [&won[..], &won[..2], &[]] {
        rig.say(ada, "review_moves", game(moves));
        work(&mut rig);
        rig.hear(ada, "review", json!({"game": 0, "moves": moves, "verdicts": []}));
        for ply in 1..=moves.len().max(1) {
            rig.hear(ada, "review", json!({"done": ply >= moves.len()}));
        }
        rig.hears_nothing(ada);
    }
    assert_eq!(rig.export(), []);
}

fn puzzle(rig: &mut Rig, conn: ConnId, kind: &str, fields: Json) -> Json {
    rig.say(conn, kind, fields);
    work(rig);
    rig.skip_to(conn, "puzzle")
}

#[test]
fn a_puzzle_outlasts_a_reload() {
    let mut rig = Rig::new();
    let first = rig.browser("ada", None);
    let asked = || json!({"rules": "3,3,3", "theme": "one", "resume": true});
    let posed = puzzle(&mut rig, first, "puzzle", asked());
    rig.hang_up(first);
    rig.wait(80_000.0);
    let again = rig.browser("ada", Some(first));
    rig.say(again, "puzzle", asked());
    assert_eq!(rig.hear(again, "puzzle", json!({})), posed);
    assert_eq!(puzzle(&mut rig, again, "attempt", json!({}))["state"], "failed");
    rig.hang_up(again);
    rig.wait(86_400.0);
    assert!(rig.hub.puzzles.is_empty());
}

#[test]
fn a_wrong_move_is_rated_once_and_taken_back_and_its_puzzle_returns_in_an_hour() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({}));
    rig.play([ada, bob], "a1 a2 b1 b2 c3 c2");
    let asked = || json!({"rules": "3,3,3", "theme": "one"});
    let posed = puzzle(&mut rig, ada, "puzzle", asked());
    assert_eq!(posed["moves"], json!(["a1", "a2", "b1", "b2"]));
    assert_eq!(posed["clue"], "One stone completes a line.");
    let wrong = puzzle(&mut rig, ada, "attempt", json!({"cell": "c3"}));
    assert!(wrong["state"] == "failed" && wrong["retry"] == true, "{wrong}");
    assert!(wrong["change"].as_i64().unwrap() < 0 && wrong["refutation"][0] == "c2", "{wrong}");
    let right = puzzle(&mut rig, ada, "attempt", json!({"cell": "c1"}));
    assert!(right["state"] == "solved" && right["change"].is_null(), "{right}");

    assert_ne!(puzzle(&mut rig, ada, "puzzle", asked())["moves"], posed["moves"]);
    rig.wait(3600.0);
    let again = puzzle(&mut rig, ada, "puzzle", asked());
    assert!(again["moves"] == posed["moves"] && again["again"] == true, "{again}");
    assert_ne!(puzzle(&mut rig, ada, "puzzle", asked())["moves"], posed["moves"], "it is skipped");
    for theme in ["trap", "dance"] {
        rig.is_refused(ada, "puzzle", json!({"theme": theme}), "bad_message");
    }
}

#[test]
fn a_seed_gives_one_puzzle_whatever_the_rating() {
    let mut rig = Rig::new();
    let (ada, asked) = (rig.member("ada"), json!({"rules": "7,6,4", "seed": 1}));
    let first = puzzle(&mut rig, ada, "puzzle", asked.clone());
    assert!(puzzle(&mut rig, ada, "attempt", json!({}))["change"].as_i64().unwrap() < 0);
    assert_eq!(puzzle(&mut rig, ada, "puzzle", asked), first);
}

#[test]
fn a_win_raises_the_level_unless_it_had_a_hint_or_a_set_position() {
    let mut rig = Rig::new();
    let ada = rig.member("ada");
    let mut level_of_a_win = |opening: &[&str], has_hint: bool| {
        let seek = json!({"opponent": "bot", "side": "x", "auto_level": true, "opening": opening});
        rig.say(ada, "seek", seek);
        let level = rig.skip_to(ada, "started")["level"].as_f64().unwrap();
        for (ours, its) in [("a1", "a2"), ("b1", "b2")].into_iter().skip(opening.len()) {
            rig.say(ada, "move", json!({"cell": ours}));
            rig.bot_plays(its, Value::Draw);
        }
        if has_hint {
            rig.ask(ada, "hint");
            work(&mut rig);
            assert_eq!(rig.skip_to(ada, "hint")["best"][0]["cell"], "c1");
        }
        rig.say(ada, "move", json!({"cell": "c1"}));
        level
    };
    assert_eq!([false, true, false].map(|has_hint| level_of_a_win(&[], has_hint)), [2.0, 2.2, 2.2]);
    assert_eq!([(); 2].map(|()| level_of_a_win(&["a1", "a2", "b1", "b2"], false)), [2.2, 2.2]);
}

#[test]
fn reviews_are_served_in_order_and_each_reader_hears_their_place() {
    let mut rig = Rig::new();
    let players = rig.challenge(json!({}));
    rig.play(players, "a1 a2 b1 b2 c1");
    let readers = ["cy", "di", "ed", "flo"].map(|name| rig.member(name));
    for (reader, place) in readers.into_iter().zip([json!(null), json!(1), json!(2), json!(3)]) {
        rig.say(reader, "review", json!({"game": 1, "id": 7}));
        assert_eq!(rig.hear(reader, "review", json!({"id": 7}))["place"], place);
    }
    let [cy, di, ed, flo] = readers;
    rig.hang_up(di);
    rig.hear(ed, "review", json!({"place": 1, "id": 7}));
    rig.hear(flo, "review", json!({"place": 2}));
    // An analysis neither waits in the line nor costs a place in it.
    rig.say(ed, "analyze", json!({"rules": "3,3,3", "moves": []}));
    let coach = &mut Coach::default();
    assert!((0..6).all(|_| step(&mut rig, coach)));
    (1..=5).for_each(|ply| _ = rig.hear(cy, "review", json!({"done": ply == 5})));
    rig.hear(ed, "analysis", json!({}));
    rig.hear(flo, "review", json!({"place": 1}));
    assert_eq!(Vec::from_iter(rig.jobs.keys()), [&ed]);
    work(&mut rig);
    for reader in [ed, flo] {
        (1..=5).for_each(|ply| _ = rig.hear(reader, "review", json!({"done": ply == 5, "id": 7})));
    }
}

/// The last part of a game's review.
fn reviewed(rig: &mut Rig, conn: ConnId, game: u64) -> Json {
    rig.mail.clear();
    rig.say(conn, "review", json!({"game": game}));
    work(rig);
    std::iter::repeat_with(|| rig.next_event(conn)).find(|part| part["done"] == true).unwrap()
}

#[test]
fn a_games_puzzle_comes_first_as_soon_as_its_review_is_done() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"rules": "gomoku"}));
    let moves = "h8 h9 i8 i9 j8 j9 k8 g8 a1 l8 a3 k9 a5 g9";
    rig.play([ada, bob], moves);
    reviewed(&mut rig, ada, 1);
    rig.say(ada, "puzzle", json!({}));
    work(&mut rig);
    let posed = rig.hear(ada, "puzzle", json!({}))["moves"].clone();
    let posed: Vec<String> = serde_json::from_value(posed).unwrap();
    assert!(moves.starts_with(&posed.join(" ")), "{posed:?}");
}

#[test]
fn a_puzzle_that_was_solved_does_not_come_back_with_its_games_review() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({}));
    rig.play([ada, bob], "a1 a2 b1 b2 c3 c2");
    rig.mail.clear();
    let own = json!(["a1", "a2", "b1", "b2"]);
    rig.say(ada, "puzzle", json!({"rules": "3,3,3", "theme": "one"}));
    work(&mut rig);
    rig.hear(ada, "puzzle", json!({"moves": own}));
    rig.say(ada, "attempt", json!({"cell": "c1"}));
    work(&mut rig);
    reviewed(&mut rig, ada, 1);
    rig.say(ada, "puzzle", json!({"rules": "3,3,3"}));
    work(&mut rig);
    assert_ne!(rig.hear(ada, "puzzle", json!({}))["moves"], own);
}

#[test]
fn progress_has_the_level_reached_on_each_side_under_every_rule_set() {
    let mut rig = Rig::new();
    let ada = rig.member("ada");
    for (rules, side) in [("gomoku", "x"), ("3,3,3", "o")] {
        rig.say(
            ada,
            "seek",
            json!({"opponent": "bot", "rules": rules, "side": side, "auto_level": true}),
        );
        rig.ask(ada, "resign");
    }
    rig.mail.clear();
    rig.say(ada, "progress", json!({"rules": "3,3,3"}));
    let row = |rules, side, level| json!({"rules": rules, "side": side, "level": level});
    let reached = [
        row("3,3,3", "x", 2.2),
        row("3,3,3", "o", 1.8),
        row("15,15,5", "x", 1.8),
        row("15,15,5", "o", 1.4),
    ];
    assert_eq!(rig.hear(ada, "progress", json!({"levels": [2]}))["reached"], json!(reached));
}
