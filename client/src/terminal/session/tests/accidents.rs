//! Commands that come twice, on a dead link, or just as the other player acts.

use inarow_protocol::Offer;
use inarow_protocol::v2::{AboutOffer, Event, Request};
use serde_json::json;

use super::stand_in::{StandIn, ended, event, moved, started, welcome};

fn offered(what: &str) -> Event {
    event("offered", json!({"what": what, "by": "o"}))
}

fn after_a_game() -> StandIn {
    let mut ada = StandIn::seated(started(&[], json!({})));
    ada.hear(ended("x", "resign"));
    ada
}

fn reconnect(ada: &mut StandIn) -> &mut StandIn {
    ada.session.link_lost("gone");
    ada.session.greeted(welcome());
    ada
}

#[test]
fn a_command_typed_again_before_its_answer_is_sent_once() {
    for line in ["draw", "resign", "wait", "say hi", "create swiss", "close"] {
        let mut ada = StandIn::seated(started(&[], json!({})));
        assert_eq!(ada.types(line).sent.len(), 1, "{line}");
        assert!(ada.types(line).says("still on its way").sent.is_empty(), "{line}");
    }
}

#[test]
fn a_draw_offer_stands_through_its_makers_move_and_not_through_ours() {
    let mut ada = StandIn::seated(started(&["b2"], json!({})));
    ada.hear(offered("draw")).hear(moved(2, "a1"));
    assert_eq!(ada.types("n").sent, [Request::DeclineOffer(AboutOffer::new(Offer::Draw))]);
    assert!(ada.types("decline").says("No offer stands").sent.is_empty());
    ada.hear(offered("draw")).hear(moved(3, "c3"));
    assert!(ada.types("accept").says("No offer stands").sent.is_empty());
}

#[test]
fn a_rematch_that_was_lost_with_the_link_can_be_asked_for_again() {
    for (asked, prompt) in [(&[][..], "Rematch? [Y/n] > "), (&["rematch"], "Waiting for bob > ")] {
        let mut ada = after_a_game();
        reconnect(ada.types("rematch")).hear(started(&[], json!({"asked": asked})));
        assert_eq!(ada.hear(ended("x", "resign")).prompt(), prompt);
    }
}

#[test]
fn nobody_waits_for_a_rematch_at_a_table_that_is_gone() {
    let mut ada = after_a_game();
    assert_eq!(reconnect(ada.types("rematch")).settle().prompt(), "Another game? [Y/n] > ");
}

#[test]
fn a_tournament_asked_for_again_after_a_lost_link_is_the_same_request() {
    let mut ada = after_a_game();
    let first = ada.types("create swiss").sent.clone();
    assert!(matches!(&first[..], [Request::CreateTournament(it)] if it.once.is_some()));
    assert_eq!(reconnect(&mut ada).settle().types("create swiss").sent, first);
}
