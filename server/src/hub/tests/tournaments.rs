//! Tournaments from their creation to their final standings.

use super::*;

pub(super) const FIRST: fn() -> Json = || json!({"tournament": 1});

pub(super) fn begin<const N: usize>(
    rig: &mut Rig,
    names: [&str; N],
    mut terms: Json,
) -> [ConnId; N] {
    let host = rig.organiser();
    terms["clock"] = json!("600+0");
    rig.say(host, "create_tournament", terms);
    let conns = names.map(|name| rig.member(name));
    conns.iter().for_each(|&conn| rig.say(conn, "enter", FIRST()));
    rig.say(host, "start_tournament", FIRST());
    conns
}

/// The games in progress, as X's and O's names.
pub(super) fn boards(rig: &Rig) -> Vec<String> {
    rig.hub.games().games.iter().map(|game| format!("{}{}", game.x, game.o)).collect()
}

pub(super) fn shown(rig: &mut Rig) -> Json {
    let fan = rig.player("fan");
    rig.say(fan, "tournament", FIRST());
    rig.hear(fan, "tournament", json!({}))
}

pub(super) fn column(shown: &Json, field: &str) -> Json {
    shown["players"].as_array().unwrap().iter().map(|line| line[field].clone()).collect()
}

#[test]
fn a_swiss_has_byes_pauses_late_entries_and_tie_breaks() {
    let mut rig = Rig::new();
    let [a, b, c] =
        begin(&mut rig, ["a", "b", "c"], json!({"format": "swiss", "rounds": 2, "pause": 5}));
    assert_eq!(boards(&rig), ["ab"]);
    rig.mail.clear();
    rig.play([a, b], "b2");
    for request in ["undo", "abort"] {
        rig.is_refused(a, request, json!({}), "not_allowed");
    }
    let d = rig.member("d");
    rig.say(d, "enter", FIRST());
    rig.ask(b, "resign");
    rig.wait(4.9);
    assert_eq!((boards(&rig).len(), &shown(&mut rig)["next_round_ms"]), (0, &json!(100)));
    rig.wait(0.1);
    assert_eq!(boards(&rig), ["ca", "bd"]);
    [c, d].into_iter().for_each(|conn| rig.ask(conn, "resign"));
    rig.wait(1.0);
    let last = std::iter::from_fn(|| rig.mail.get_mut(&d)?.pop_back()).flatten().next();
    let last = last.map(|sent| sent.message);
    assert!(matches!(last, Some(Event::Tournament(it)) if it.state == v2::Stage::Finished));
    rig.restart();
    let shown = shown(&mut rig);
    assert_eq!(column(&shown, "name"), json!(["a", "c", "b", "d"]));
    assert_eq!(column(&shown, "points"), json!([2.0, 1.0, 1.0, 0.0]));
    assert_eq!(column(&shown, "buchholz"), json!([2.0, 3.0, 2.0, 1.0]));
    assert_eq!(column(&shown, "sonneborn_berger"), json!([2.0, 1.0, 0.0, 0.0]));
    assert_eq!(shown["pairings"].as_array().unwrap().len(), 4);
}

#[test]
fn one_who_does_not_show_up_forfeits_unrated_and_is_not_paired_again() {
    let mut rig = Rig::new();
    let conns = begin(&mut rig, ["a", "b", "c", "d"], json!({"format": "round_robin", "pause": 1}));
    [conns[0], conns[1]].into_iter().for_each(|conn| rig.ask(conn, "resign"));
    rig.hang_up(conns[3]);
    rig.wait(1.0);
    assert_eq!(boards(&rig), ["ab", "dc"]);
    rig.ask(conns[0], "resign");
    rig.mail.clear();
    rig.wait(60.0);
    assert_eq!(rig.skip_to(conns[2], "ended")["note"], "d did not show up.");
    assert!(!rig.mail[&conns[2]].iter().flatten().any(|it| matches!(it.message, Event::Rated(_))));
    rig.wait(1.0);
    assert_eq!(boards(&rig), ["ca"]);

    rig.restart();
    let d = rig.member("d");
    let told = rig.skip_to(d, "tournament");
    let line = told["players"].as_array().unwrap().iter().find(|it| it["name"] == "d").unwrap();
    assert_eq!(line["missed"], 2);
    rig.say(d, "enter", FIRST());
    assert_eq!(column(&shown(&mut rig), "missed"), json!([null, null, null, null]));
    let again = rig.member("d");
    rig.hears_nothing(again);
}

#[test]
fn a_game_that_neither_comes_to_waits_until_the_tournament_is_stopped() {
    let mut rig = Rig::new();
    let conns = begin(&mut rig, ["a", "b"], json!({"format": "round_robin"}));
    conns.into_iter().for_each(|conn| rig.lose_link(conn));
    rig.wait(1e7);
    assert_eq!(shown(&mut rig)["pairings"][0]["deserted"], true);
    let host = rig.organiser();
    rig.say(host, "stop_tournament", FIRST());
    let shown = shown(&mut rig);
    assert_eq!(
        (&shown["state"], column(&shown, "withdrawn")),
        (&json!("finished"), json!([false, false]))
    );
}

#[test]
fn an_arenas_time_stands_still_while_all_are_away_and_survives_a_kill() {
    let mut rig = Rig::new();
    let conns = begin(&mut rig, ["a", "b"], json!({"format": "arena", "minutes": 2}));
    rig.wait(20.0);
    conns.into_iter().for_each(|conn| rig.lose_link(conn));
    rig.wait(600.0);
    assert_eq!(shown(&mut rig)["ends_in_ms"], 100_000);
    rig.member("a");
    rig.wait(30.0);
    rig.restart();
    assert_eq!(shown(&mut rig)["ends_in_ms"], 70_000);
}

#[test]
fn a_request_that_is_repeated_opens_one_tournament() {
    let mut rig = Rig::new();
    for (once, number) in
        [(json!(7), 1), (json!(7), 1), (json!(8), 2), (json!(null), 3), (json!(null), 4)]
    {
        let host = rig.organiser();
        rig.say(host, "create_tournament", json!({"format": "swiss", "clock": "60", "once": once}));
        rig.hear(host, "tournament", json!({"tournament": number}));
    }
}

#[test]
fn a_round_waits_for_one_who_is_in_another_game_or_comes_with_a_key_alone() {
    let mut rig = Rig::new();
    let [a, b] = ["a", "b"].map(|name| rig.member(name));
    let host = rig.organiser();
    rig.say(host, "create_tournament", json!({"format": "swiss", "clock": "10+0"}));
    [a, b].into_iter().for_each(|conn| rig.say(conn, "enter", FIRST()));
    rig.say(a, "seek", json!({"opponent": "bot", "side": "x"}));
    rig.hang_up(b);
    rig.say(host, "start_tournament", FIRST());
    rig.wait(30.0);
    rig.mail.clear();
    rig.ask(a, "resign");
    assert_eq!(rig.skip_to(a, "started")["left_ms"], json!({"x": 10_000, "o": 10_000}));
    let b = rig.member("b");
    rig.hear(b, "started", json!({"tournament": 1, "you": "o", "rated": true}));
}

#[test]
fn a_swap2_result_goes_to_the_player_and_not_the_colour() {
    let mut rig = Rig::new();
    let terms = json!({"format": "round_robin", "rules": "standard", "start": "swap2"});
    let [a, b] = begin(&mut rig, ["a", "b"], terms);
    ["h8", "h9", "a1"].into_iter().for_each(|cell| rig.say(a, "move", json!({"cell": cell})));
    rig.say(b, "choose", json!({"choice": "x"}));
    rig.ask(a, "resign");
    let shown = shown(&mut rig);
    assert_eq!(
        (column(&shown, "name"), column(&shown, "wins")),
        (json!(["b", "a"]), json!([1, 0]))
    );
}

#[test]
fn an_arena_pairs_whoever_is_there_and_free_until_its_time_is_up() {
    let mut rig = Rig::new();
    let terms = json!({"format": "arena", "pause": 0, "minutes": 2});
    let [a, _, c, _] = begin(&mut rig, ["a", "b", "c", "d"], terms);
    rig.ask(a, "resign");
    rig.wait(20.0);
    assert_eq!(boards(&rig), ["cd"]);
    rig.ask(c, "resign");
    assert_eq!(boards(&rig), ["ca", "bd"]);
    rig.hub.keep_clocks(rig.now);
    rig.collect();
    rig.restart();
    let [a, b, ..] = ["a", "b", "c", "d"].map(|name| rig.member(name));
    assert_eq!(shown(&mut rig)["ends_in_ms"], 100_000);
    rig.wait(100.0);
    [a, b].into_iter().for_each(|conn| rig.ask(conn, "resign"));
    assert_eq!((boards(&rig).len(), &shown(&mut rig)["state"]), (0, &json!("finished")));
}

#[test]
fn a_stopped_tournament_says_so_and_takes_no_entry_while_its_games_go_on() {
    let mut rig = Rig::new();
    let [a, _] = begin(&mut rig, ["a", "b"], json!({"format": "arena", "minutes": 9}));
    let (host, late) = (rig.organiser(), rig.member("late"));
    rig.say(host, "stop_tournament", FIRST());
    rig.hear(host, "tournament", json!({"state": "running", "stopping": true}));
    rig.is_refused(late, "enter", FIRST(), "not_allowed");
    rig.ask(a, "resign");
    rig.wait(1.0);
    let shown = shown(&mut rig);
    assert_eq!((&shown["state"], &shown["stopping"]), (&json!("finished"), &json!(false)));
}

#[test]
fn one_who_follows_no_lists_hears_of_a_new_tournament() {
    let mut rig = Rig::new();
    let (host, ada) = (rig.organiser(), rig.member("ada"));
    rig.say(ada, "follow", json!({"lists": false}));
    rig.mail.clear();
    rig.say(host, "create_tournament", json!({"format": "swiss", "clock": "60"}));
    rig.hear(ada, "tournament", json!({"state": "open"}));
}

#[test]
fn a_tournament_that_names_no_clock_gets_five_minutes() {
    let opened = Rig::new().organise("create_tournament", json!({"format": "swiss"}));
    assert_eq!(opened["clock"], "300+3");
}

#[test]
fn impossible_terms_and_entries_are_refused() {
    let mut rig = Rig::new();
    let (host, keyless) = (rig.organiser(), rig.player("ada"));
    for terms in [
        json!({"format": "ladder", "clock": "60"}),
        json!({"format": "arena", "clock": "60", "manual": true}),
        json!({"format": "swiss", "clock": "60", "double": true}),
        json!({"format": "knockout", "clock": "60", "best": 4}),
        json!({"format": "swiss", "clock": "60", "name": "x".repeat(49)}),
        json!({"format": "swiss", "clock": "60", "rounds": 16}),
        json!({"format": "arena", "clock": "60", "rounds": 2}),
        json!({"format": "arena", "clock": "60", "pause": -1}),
        json!({"format": "arena", "clock": "60", "start": "swap2"}),
    ] {
        rig.is_refused(host, "create_tournament", terms, "bad_message");
    }
    rig.is_refused(host, "enter", FIRST(), "no_such_tournament");
    rig.say(host, "create_tournament", json!({"format": "swiss", "clock": "60"}));
    rig.mail.clear();
    rig.is_refused(keyless, "enter", FIRST(), "not_allowed");
    rig.is_refused(host, "start_tournament", FIRST(), "not_allowed");
}
