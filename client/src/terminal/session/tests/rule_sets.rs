//! Renju's forbidden cells, swap2, and the word about freestyle gomoku.

use inarow_protocol::Swap2Choice;
use inarow_protocol::v2::Choose;
use serde_json::json;

use super::stand_in::{StandIn, ended, event, started, welcome};
use crate::terminal::console::Input;
use crate::terminal::settings::Settings;

#[test]
fn a_forbidden_cell_is_refused_with_its_kind() {
    let moves = ["g8", "a1", "i8", "a3", "h7", "a5", "h9", "a7"];
    let mut ada = StandIn::seated(started(&moves, json!({"rules": "renju"})));
    ada.says("X may not make two open threes").says("X  *  X");
    assert!(ada.types("h8").says("h8 makes two open threes").sent.is_empty());
}

#[test]
fn swap2_asks_again_after_a_lost_link_and_names_the_new_sides() {
    let choice = || {
        started(
            &["h8", "i9", "l4"],
            json!({"rules": "gomoku", "you": "o", "x": "bob",
        "o": "ada", "swap2": "choose", "start": "swap2"}),
        )
    };
    let mut ada = StandIn::seated(choice());
    assert_eq!(ada.says("bob, who opens").prompt(), "Pick a side: x, o or add > ");
    assert!(ada.types("a1").says("Which side would you rather have").sent.is_empty());
    ada.session.link_lost("gone");
    ada.session.greeted(welcome());
    ada.hear(choice()).says("Which side would you rather have");
    assert_eq!(ada.types("X").sent, [Choose::new(Swap2Choice::X).into()]);
    let chosen = json!({"game": 1, "by": "ada", "choice": "x", "x": "ada", "o": "bob", "turn": "o",
        "you": "x", "swapped": true});
    ada.hear(event("chosen", chosen)).says("You take X. bob moves next.");
    assert_eq!(ada.prompt(), "bob's move (O) > ");
    let kept = &ada.hear(ended("x", "resign")).says("You win").kept[0];
    assert_eq!(kept.record.x, "ada");
}

#[test]
fn that_x_is_favoured_is_said_once_and_of_plain_freestyle_alone() {
    let settings = Settings { is_new_to_gomoku: true, ..Settings::default() };
    let mut ada = StandIn::new(settings, Input::Terminal);
    let games = [("3,3,3", "plain"), ("renju", "plain"), ("gomoku", "swap2"), ("gomoku", "plain")];
    let told = (1..).zip(games.iter().chain(&games[3..])).map(|(game, (rules, start))| {
        let terms = json!({"game": game, "rules": rules, "start": start});
        ada.settle().hear(started(&[], terms)).text.contains("favour X")
    });
    assert_eq!(told.collect::<Vec<_>>(), [false, false, false, true, false]);
}
