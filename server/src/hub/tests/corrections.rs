//! A finished game is given another result.

use super::fresh_count::check_ratings_and_standings;
use super::*;

fn set_result(rig: &mut Rig, game: u64, result: Option<&str>) {
    let answer = rig.organise("set_result", json!({"game": game, "result": result}));
    assert_eq!(answer["type"], "done", "{answer}");
}

/// Plays a rated game in which X wins.
fn beat(rig: &mut Rig, names: [&str; 2]) {
    let [x, o] = names.map(|name| rig.member(name));
    rig.say(x, "challenge", json!({"to": names[1], "side": "x", "clock": "60"}));
    rig.say(o, "accept", json!({"from": names[0]}));
    rig.mail.clear();
    rig.play([x, o], "a1 a2 b1 b2 c1");
    [x, o].into_iter().for_each(|conn| rig.hang_up(conn));
}

#[test]
fn a_correction_reaches_every_later_game_through_a_restart_and_new_games() {
    let (mut rig, names) = (Rig::new(), ["a", "b", "c", "d", "e"]);
    (0..450).for_each(|game| beat(&mut rig, [names[game % 5], names[(game + 1 + game % 3) % 5]]));
    set_result(&mut rig, 1, Some("o"));
    set_result(&mut rig, 300, None);
    assert_eq!(rig.organise("ratings", json!({}))["recounting"], true);
    rig.restart();
    beat(&mut rig, ["e", "a"]);
    (0..3).for_each(|_| rig.wait(1.0));
    assert_eq!(rig.organise("ratings", json!({}))["recounting"], false);
    check_ratings_and_standings(&rig, &HashMap::from([(1, Some(Outcome::O)), (300, None)]));
}

#[test]
fn an_annulled_game_counts_for_nobody_until_its_result_is_put_back() {
    let mut rig = Rig::new();
    beat(&mut rig, ["a", "b"]);
    let tables =
        |rig: &mut Rig| ["top", "ratings"].map(|it| rig.organise(it, json!({}))["players"].clone());
    let before = tables(&mut rig);
    assert!(before.iter().all(|table| table[0]["name"] == "a"));
    set_result(&mut rig, 1, None);
    assert_eq!(tables(&mut rig), [json!([]), json!([])]);
    let sgf = rig.organise("sgf", json!({"game": 1})).to_string();
    assert!(sgf.contains("RE[Void]"), "{sgf}");
    set_result(&mut rig, 1, Some("x"));
    assert_eq!(tables(&mut rig), before);
    let game = &rig.organise("history", json!({"everyone": true}))["games"][0];
    assert_eq!((&game["corrected_from"], &game["annulled"]), (&json!(null), &json!(false)));
}

#[test]
fn both_players_are_told_once_even_if_a_link_was_dead() {
    let mut rig = Rig::new();
    beat(&mut rig, ["a", "b"]);
    let (a, news) = (rig.member("a"), json!({"game": 1, "x": "a", "o": "b", "result": "draw"}));
    set_result(&mut rig, 1, Some("draw"));
    set_result(&mut rig, 1, Some("draw"));
    rig.hear(a, "corrected", news.clone());
    rig.hears_nothing(a);
    rig.lose_link(a);
    rig.restart();
    let both = ["a", "b"].map(|name| rig.member(name));
    rig.all_hear(both, "corrected", news);
    rig.hang_up(both[0]);
    rig.wait(30.0);
    for name in ["a", "b"] {
        let conn = rig.member(name);
        rig.hears_nothing(conn);
    }
}

#[test]
fn one_who_watches_it_later_sees_how_it_ended_and_what_became_of_that() {
    let mut rig = Rig::new();
    beat(&mut rig, ["a", "b"]);
    set_result(&mut rig, 1, Some("o"));
    let fan = rig.player("fan");
    rig.say(fan, "watch", json!({"game": 1}));
    let ended = rig.skip_to(fan, "ended");
    assert_eq!(ended["result"], "x");
    assert_eq!(ended["note"], "The organiser has since given it to b.");
}

#[test]
fn only_the_organiser_corrects_and_only_what_is_over_and_sees_no_rooms_moves() {
    let mut rig = Rig::new();
    let ([x, o], host) = (rig.table(json!({"room": "ours"})), rig.organiser());
    rig.play([x, o], "a1 b2");
    rig.is_refused(host, "set_result", json!({"game": 1}), "not_allowed");
    rig.is_refused(host, "set_result", json!({"game": 2}), "no_such_game");
    rig.ask(x, "resign");
    rig.mail.clear();
    rig.is_refused(x, "set_result", json!({"game": 1}), "not_allowed");
    rig.is_refused(x, "history", json!({"everyone": true}), "not_allowed");
    assert_eq!(rig.organise("history", json!({"everyone": true}))["games"][0]["moves"], json!([]));
}
