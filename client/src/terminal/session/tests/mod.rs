//! The session as text: events and lines go in, words and requests come out.

mod accidents;
mod club;
mod desk;
mod rule_sets;
mod stand_in;

use std::time::Duration;

use inarow_protocol::v2::{Move, Request, Seek};
use inarow_protocol::{Level, Opponent, Side};
use serde_json::json;

use self::stand_in::{StandIn, cell, ended, event, moved, started, welcome};
use super::fault::Fault;
use super::*;
use crate::sparring::{Answer, LevelChoice};

#[test]
fn a_bad_move_gets_its_reason_and_is_not_sent() {
    let mut ada = StandIn::seated(started(&["b2", "a1"], json!({})));
    assert!(ada.types("b2").says("b2 is already taken.").sent.is_empty());
    assert!(ada.types("d1").says("runs from a1 to c3").sent.is_empty());
    assert_eq!(ada.types("9").sent, [Move::new(cell("c3")).ply(3).into()]);
    assert!(ada.types("c1").says("c3 is still on its way").sent.is_empty());
    assert!(ada.hear(moved(3, "c3")).types("c1").says("not your turn").sent.is_empty());
}

#[test]
fn only_the_movers_clock_runs_and_nothing_else_wakes_the_client() {
    assert_eq!(StandIn::seated(started(&[], json!({}))).session.next_wake(), None);
    let clock = json!({"clock": "60+1", "left_ms": {"x": 60_000, "o": 9_500}});
    let mut ada = StandIn::seated(started(&[], clock));
    assert_eq!(ada.waits(2300).prompt(), "[you 0:58 | bob 0:10] Your move (X) > ");
    let wake = ada.session.next_wake().unwrap() - ada.session.out.now;
    assert_eq!(wake, Duration::from_millis(701));
}

#[test]
fn an_absent_opponent_is_counted_down() {
    let mut ada = StandIn::seated(started(&["b2"], json!({})));
    ada.hear(event("away", json!({"side": "o", "grace_ms": 60_000}))).says("60 s to come back");
    assert_eq!(ada.waits(15_000).prompt(), "[bob away 0:45] bob's move (O) > ");
    ada.hear(event("back", json!({"side": "o"}))).says("bob is back");
    assert_eq!(ada.prompt(), "bob's move (O) > ");
}

#[test]
fn the_clock_of_an_awaited_opponent_starts_when_they_come() {
    let clock = json!({"clock": "60+0", "left_ms": {"x": 60_000, "o": 60_000}});
    let mut ada = StandIn::seated(started(&["b2"], clock));
    let away = json!({"side": "o", "grace_ms": 60_000, "awaited": true});
    ada.hear(event("away", away)).says("bob is not at the board, and has 60 s");
    assert!(ada.waits(15_000).prompt().starts_with("[you 1:00 | bob 1:00 | bob away 0:45]"));
    ada.hear(event("back", json!({"side": "o"})));
    assert!(ada.waits(2000).prompt().starts_with("[you 1:00 | bob 0:58]"));
}

#[test]
fn a_move_lost_with_the_link_is_sent_again_and_one_that_arrived_is_not() {
    for (held, sent_again) in [(&[][..], 1), (&["b2"], 0)] {
        let mut ada = StandIn::seated(started(&[], json!({})));
        ada.types("b2").session.link_lost("gone");
        assert_eq!(ada.settle().prompt(), "Reconnecting... > ");
        ada.session.greeted(welcome());
        assert_eq!(ada.hear(started(held, json!({}))).says("a  b  c").sent.len(), sent_again);
    }
}

#[test]
fn chat_that_the_server_never_answered_is_said_to_be_in_doubt() {
    let mut ada = StandIn::seated(started(&[], json!({})));
    ada.session.on_line("say hello");
    ada.session.link_lost("gone");
    ada.settle().says("may not have arrived");
}

#[test]
fn a_refusal_undoes_only_what_it_refuses() {
    let refusal = |code| event("error", json!({"code": code, "message": "no"}));
    let mut ada = StandIn::seated(started(&[], json!({})));
    ada.types("b2").types("say hi").is_answered(refusal("too_fast")).says("! no.");
    assert_eq!(ada.prompt(), "Sending your move... > ");
    assert_eq!(ada.is_answered(refusal("storage")).prompt(), "Your move (X) > ");
}

#[test]
fn a_second_hint_need_not_wait_for_the_first() {
    let mut ada = StandIn::seated(started(&[], json!({"level": 5})));
    ada.types("hint").types("hint").session.on_answer(Answer::Text("the reason".into()));
    ada.settle().says("the reason").session.on_answer(Answer::Text("the ranking".into()));
    assert_eq!(ada.settle().text, "the ranking\n");
}

#[test]
fn asking_anew_while_waiting_gives_up_a_side_that_may_clash() {
    let seek = Seek::new().side(Side::X);
    let mut ada = StandIn::new(Settings { seek, ..Settings::default() }, Input::Terminal);
    assert_eq!(ada.settle().seek().side, Some(Side::X));
    assert_eq!(ada.hear(event("waiting", json!({}))).types("new").seek().side, None);
}

#[test]
fn a_game_that_the_server_has_dropped_is_said_to_be_gone() {
    let mut ada = StandIn::seated(started(&[], json!({})));
    ada.session.link_lost("gone");
    ada.session.greeted(welcome());
    assert!(ada.settle().says("no longer holds your game").kept.is_empty());
}

#[test]
fn one_who_comes_back_too_late_is_told_so_and_gets_a_new_game() {
    let settings = Settings { expects_seat: true, ..Settings::default() };
    StandIn::new(settings, Input::Terminal).settle().says("no longer holds the game").seek();
}

#[test]
fn a_player_whom_the_server_renamed_is_told_the_name() {
    StandIn::seated(started(&[], json!({"x": "ada (2)"}))).says("You are X, named ada (2),");
}

#[test]
fn an_unfinished_game_is_offered_and_declining_it_frees_the_opponent() {
    let mut ada = StandIn::new(Settings::default(), Input::Terminal);
    ada.hear(started(&["b2", "a1"], json!({}))).says("You left a game unfinished");
    assert!(ada.prompt().starts_with("Resume it?"));
    assert!(matches!(ada.types("n").sent[..], [Request::Resign, Request::Seek(_)]));
}

#[test]
fn enter_accepts_no_draw_and_there_are_no_hints_against_a_person() {
    let mut ada = StandIn::seated(started(&[], json!({})));
    ada.types("hint").says("no hints in a game against a person");
    ada.hear(event("offered", json!({"what": "draw", "by": "o"}))).says("bob asks for a draw");
    assert!(ada.types("").sent.is_empty());
    assert_eq!(ada.types("yes").sent, [Request::Draw]);
}

#[test]
fn a_script_is_read_only_on_its_turn() {
    let mut ada = StandIn::new(Settings::default(), Input::Pipe);
    assert!(!ada.settle().session.wants_line());
    assert!(ada.is_answered(started(&[], json!({}))).session.wants_line());
    assert!(!ada.types("b2").session.wants_line());
    assert!(!ada.is_answered(moved(1, "b2")).session.wants_line());
    assert!(ada.hear(moved(2, "a1")).session.wants_line());
}

#[test]
fn undo_and_a_change_of_level_carry_the_position_into_a_new_game() {
    let table = || StandIn::seated(started(&["b2", "a1", "c3", "c1"], json!({"level": 5})));
    assert_eq!(table().types("undo").seek().opening, Some(vec![cell("b2"), cell("a1")]));
    let seek = table().types("level 2").seek().clone();
    assert_eq!((seek.level, seek.opening.unwrap().len()), (Level::try_from(2).ok(), 4));
}

#[test]
fn auto_level_follows_the_result_and_says_so() {
    let seek = Seek::new().opponent(Opponent::Bot);
    let settings = Settings { seek, level: LevelChoice::Auto, ..Settings::default() };
    let mut ada = StandIn::new(settings, Input::Terminal);
    assert_eq!(ada.settle().seek().level.unwrap().get(), 2);
    ada.hear(started(&[], json!({"level": 2}))).says("level 2 of 5 (auto)");
    ada.hear(ended("x", "resign")).says("You move up to level 2.2 as X.");
    let next = ada.types("").seek();
    // Without the first move, it starts two steps lower.
    assert_eq!((next.level.unwrap().tenths(), next.side), (18, Some(Side::O)));
}

#[test]
fn someone_who_made_do_with_the_bot_hears_once_of_a_newcomer() {
    let mut ada = StandIn::seated(started(&[], json!({"level": 5})));
    assert_eq!(ada.waits(3000).sent, [Request::List]);
    let list = event("games", json!({"games": [], "waiting": [{"name": "cy", "rules": "7,6,4"}]}));
    ada.hear(list.clone()).says("cy is waiting for 7,6,4. To play them: take cy");
    assert_eq!(ada.hear(list).text, "");
}

#[test]
fn impossible_events_are_errors() {
    for impossible in [
        moved(2, "b2"),
        moved(2, "z9"),
        moved(4, "a1"),
        ended("x", "line"),
        ended("draw", "resign"),
        started(&["a1", "a1"], json!({})),
        event("undone", json!({"game": 1, "moves": ["c3"], "turn": "o"})),
        event("ended", json!({"game": 2, "result": "x", "reason": "time"})),
    ] {
        let outcome =
            StandIn::seated(started(&["b2"], json!({}))).session.on_event(None, impossible.clone());
        assert!(matches!(outcome, Err(Fault::Impossible(_))), "{impossible:?}");
    }
}

#[test]
fn no_order_of_events_and_lines_panics_or_keeps_an_unplayable_game() {
    let huge = json!({"clock": "1+1", "left_ms": {"x": u64::MAX, "o": 0}, "level": 1});
    let events = [
        started(&[], json!({})),
        started(&["a1", "a2", "b1", "b2"], huge),
        started(&["a1", "a2", "b1", "b2", "c1"], json!({"you": null})),
        moved(1, "b2"),
        moved(5, "c1"),
        ended("x", "line"),
        ended("o", "time"),
        event("undone", json!({"game": 1, "moves": [], "turn": "x"})),
        event("away", json!({"side": "x", "grace_ms": u64::MAX})),
        event("waiting", json!({"bot_after_ms": u64::MAX})),
        event("offered", json!({"what": "rematch", "by": "o"})),
        event("error", json!({"code": "bad_offer", "message": ""})),
    ];
    let lines =
        ["", "n", "c1", "undo", "hint", "level 1", "replay 9", "replay 1", "new", "watch 1"];
    let (mut rng, mut games) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut ada = StandIn::new(Settings::default(), Input::Terminal);
        for _ in 0..30 {
            let _ = ada.session.on_event(None, rng.choice(&events).unwrap().clone());
            ada.settle().types(rng.choice(lines).unwrap()).waits(rng.u64(..5000)).prompt();
            ada.session.next_wake();
        }
        for inarow_records::SavedGame { record, .. } in ada.kept {
            inarow_protocol::Game::from_moves(record.rules, &record.moves).unwrap();
            games += 1;
        }
    }
    assert!(games > 100);
}
