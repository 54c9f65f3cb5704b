//! The lobby, challenges and tournaments.

use inarow_protocol::v2::{AboutTournament, Challenger, Event, Request, Seek, TournamentId};
use serde_json::{Value as Json, json};

use super::stand_in::{StandIn, ended, event, started, welcome};
use crate::terminal::console::Input;
use crate::terminal::settings::{Goal, ServerKind, Settings};
use crate::terminal::window::wrapped;

pub(super) fn guest(goal: Goal) -> StandIn {
    let settings = Settings { goal, server: ServerKind::Remote, ..Settings::default() };
    StandIn::new(settings, Input::Terminal)
}

fn chat(from: &str, text: &str) -> Event {
    event("chat", json!({"from": from, "text": text, "spectator": true}))
}

/// A Swiss that ada, bob and cy have entered.
pub(super) fn swiss(state: &str, round: u32, extra: Json) -> Event {
    let player = |place, name, points| json!({"place": place, "name": name, "points": points});
    let mut fields = json!({"tournament": 1, "format": "swiss", "state": state, "round": round,
        "rules": "renju", "clock": "300+3", "rounds": 2,
        "players": [player(1, "bob", 1.5), player(2, "ada", 1.0), player(3, "cy", 0.5)]});
    fields.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    event("tournament", fields)
}

#[test]
fn a_guest_who_names_nothing_leaves_the_game_to_the_house() {
    let Seek { rules, clock, start, side, .. } = guest(Goal::Play).settle().seek().clone();
    assert_eq!((rules, clock, start, side), (None, None, None, None));
}

#[test]
fn chat_is_marked_and_never_leaves_the_board_off_the_screen() {
    let mut ada = StandIn::seated(started(&[], json!({"rules": "gomoku"})));
    let mut screen = ada.text.clone();
    for length in [1, 1, 1, 1, 1, 1, 1, 1, 40, 1, 1, 100, 1] {
        screen += &ada.hear(chat("cy", &"word ".repeat(length))).says("[spectator] <cy> word").text;
        let shown = wrapped(&screen, 80);
        assert!(shown.lines().rev().take(23).any(|line| line.contains("a  b  c")), "{shown}");
    }
    assert!(screen.matches("a  b  c").count() <= 5, "{screen}");
}

#[test]
fn one_who_is_ignored_is_not_heard_and_their_challenge_is_declined() {
    let mut ada = guest(Goal::Lobby);
    ada.settle().types("ignore CY");
    assert_eq!(ada.hear(chat("cy", "psst")).text, "");
    ada.hear(event("challenged", json!({"from": "cy", "rules": "renju"})));
    assert_eq!(
        (&ada.text[..], &ada.sent[..]),
        ("", &[Request::Decline(Challenger::new("cy"))][..])
    );
    ada.types("unignore cy").hear(chat("cy", "psst")).says("psst");
}

#[test]
fn a_challenge_is_accepted_by_yes_and_not_by_enter() {
    let mut ada = guest(Goal::Lobby);
    let terms = json!({"from": "bob", "rules": "renju", "clock": "300+3", "start": "swap2"});
    ada.settle().hear(event("challenged", terms)).says("bob challenges you to renju 5m+3 swap2");
    assert!(ada.types("").sent.is_empty());
    assert_eq!(ada.types("y").sent, [Request::Accept(Challenger::new("bob"))]);
}

#[test]
fn a_knockout_of_the_best_leaves_its_clock_to_the_server() {
    let sent = guest(Goal::Lobby).settle().types("create knockout best 4 of 1").sent.clone();
    assert!(matches!(&sent[..], [Request::CreateTournament(it)] if it.clock.is_none()));
}

#[test]
fn a_clock_that_looks_like_minutes_is_pointed_out() {
    for line in ["new 5+3", "challenge bob 5+3", "create swiss 5+3"] {
        guest(Goal::Lobby).settle().types(line).says("For 5 minutes, write 5m+3");
    }
    assert!(!guest(Goal::Lobby).settle().types("new 5m+3").text.contains("minutes"));
}

#[test]
fn a_refused_command_is_not_confirmed() {
    let mut ada = guest(Goal::Lobby);
    ada.settle().session.on_line("hold 1");
    ada.hear(event("error", json!({"code": "not_allowed", "message": "only the organiser"})));
    assert_eq!(ada.text, "! only the organiser.\n");
}

#[test]
fn an_entrant_who_comes_back_waits_for_the_round_and_seeks_no_other_game() {
    let mut ada = guest(Goal::Play);
    ada.hear(swiss("running", 1, json!({"next_round_ms": 12_000}))).says("You are in tournament 1");
    assert!(!ada.sent.iter().any(|request| matches!(request, Request::Seek(_))));
    assert_eq!(ada.waits(2000).prompt(), "Tournament 1: next round in 0:10 > ");
    ada.hear(swiss("running", 2, json!({"pairings": [{"round": 2, "x": 1}]})))
        .says("You have the bye");
    ada.hear(swiss("finished", 2, json!({}))).says("1  bob     1½").says("You are number 2 of 3");
}

#[test]
fn a_round_takes_a_player_from_the_bot_but_not_from_a_person() {
    for (level, sent) in [(json!(5), vec![Request::Resign]), (json!(null), vec![])] {
        let mut ada = guest(Goal::Lobby);
        ada.hear(swiss("open", 0, json!({}))).hear(started(&[], json!({"level": level})));
        let round = json!({"pairings": [{"round": 1, "x": 1, "o": 0, "game": 2}]});
        assert_eq!(ada.hear(swiss("running", 1, round)).says("your game is waiting").sent, sent);
    }
}

#[test]
fn leaving_withdraws_before_it_resigns() {
    let mut ada = guest(Goal::Lobby);
    ada.hear(swiss("running", 1, json!({}))).hear(started(&[], json!({"tournament": 1})));
    let withdraw = Request::Withdraw(AboutTournament::new(TournamentId(1)));
    assert_eq!(ada.types("quit").sent, [withdraw, Request::Resign]);
}

#[test]
fn the_cross_table_keeps_each_round_in_its_column() {
    let mut ada = guest(Goal::Lobby);
    ada.hear(swiss("running", 2, json!({}))).types("cross");
    let pairings = json!([{"round": 1, "x": 0, "o": 1, "result": "x", "over": true},
        {"round": 2, "x": 2, "o": 0, "result": "draw", "over": true}, {"round": 2, "x": 1}]);
    ada.is_answered(swiss("running", 2, json!({"pairings": pairings})));
    ada.says("bob     1½      +2x =3o\n")
        .says("ada     1       -1o bye\n")
        .says("cy      ½       .   =1x\n");
}

#[test]
fn a_tournament_that_the_server_has_forgotten_is_no_longer_waited_for() {
    let mut ada = guest(Goal::Lobby);
    ada.hear(swiss("open", 0, json!({}))).session.link_lost("gone");
    ada.session.greeted(welcome());
    assert_eq!(ada.hear(event("tournaments", json!({"tournaments": []}))).prompt(), "Lobby > ");
}

#[test]
fn a_game_that_ended_in_our_absence_is_kept_and_a_new_one_is_sought() {
    let mut ada = guest(Goal::Play);
    ada.session.on_event(None, started(&["b2"], json!({}))).unwrap();
    ada.hear(ended("o", "abandoned"))
        .says("ended in your absence")
        .says("bob wins: you left")
        .seek();
    assert_eq!(ada.kept.len(), 1);
}

#[test]
fn a_missed_result_comes_before_the_next_rounds_seat_and_is_kept_once() {
    let mut ada = StandIn::seated(started(&["b2"], json!({"tournament": 1})));
    for _ in 0..2 {
        ada.session.link_lost("gone");
        ada.session.greeted(welcome());
        ada.session.on_event(None, started(&["b2"], json!({"tournament": 1}))).unwrap();
        ada.session.on_event(None, ended("o", "time")).unwrap();
        ada.hear(started(&[], json!({"game": 2, "tournament": 1})));
        assert_eq!((ada.kept.len(), ada.prompt().as_str()), (1, "Your move (X) > "));
    }
}
