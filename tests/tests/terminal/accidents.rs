//! Killed terminals, absent opponents, unwanted offers and mistyped keys.

use inarow_protocol::v2::{AboutTournament, Event, Move, Request, Seek, TournamentId};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Offer, Opponent, Outcome};
use inarow_tests::{Home, Peer, ServerProcess, cell, eventually, member, next};
use rexpect::session::PtySession;

use crate::client::{Client, answer, assert_in_order, run, serve, waiting_bob};
use crate::club::{HOUSE, in_lobby, organiser};
use crate::screen::{after, on_terminal};

/// Ada on a terminal, with the move after b2 a1, and bob.
fn against_bob(home: &Home, server: &ServerProcess) -> (PtySession, Peer) {
    let mut bob = waiting_bob(server);
    let mut ada = on_terminal(home, &format!(r#"exec "$0" join {} --name ada"#, server.address()));
    after(&mut ada, "Your move (X) > ", "b2\r");
    answer(&mut bob, "b2", "a1");
    after(&mut ada, "bob plays a1", "");
    (ada, bob)
}

#[test]
fn a_game_against_the_bot_outlives_its_terminal() {
    let home = Home::new();
    let mut killed = Client::start(&home, &["play", "--rules", "9,9,5", "--level", "1"]);
    killed.types("e5\nmoves\n").shows("bot plays").shows("e5 ");
    let resume = ["play", "--resume"];
    assert_in_order(&run(&home, &resume, ""), &["no unfinished game", "3 in a row"]);
    drop(killed);

    let script = Client::start(&home, &["play"]).finish();
    assert!(script.errors.contains("--resume goes on with it"), "{script:#?}");
    let output = run(&home, &resume, "moves\nresign\n");
    assert_in_order(&output, &["You left a game unfinished", "e5 ", "You resign"]);
    assert_in_order(&run(&home, &["games", "--json"], ""), &["9,9,5", "e5", r#""level":1"#]);
    assert_in_order(&run(&home, &resume, ""), &["no unfinished game"]);
    assert_eq!(home.join("data/inarow/sittings").read_dir().unwrap().count(), 0);
}

#[test]
fn a_declined_offer_is_gone_and_its_maker_is_told() {
    let (home, server, _) = serve(&["--memory"]);
    let (mut ada, mut bob) = against_bob(&home, &server);
    for (request, what, noun, no) in [
        (Request::Draw, Offer::Draw, "a draw", "decline\r"),
        (Request::Undo, Offer::Undo, "a takeback", "n\r"),
    ] {
        bob.send(request);
        after(&mut ada, &format!("bob asks for {noun}"), no);
        assert_eq!(next!(bob, Declined).what, what);
        after(&mut ada, &format!("You decline {noun}."), no);
    }
    after(&mut ada, "Nothing has been asked", "draw\r");
    assert!(matches!(bob.recv(), Event::Offered(it) if it.what == Offer::Draw));
    after(&mut ada, "You ask bob for a draw.", "");
}

#[test]
fn one_who_declines_a_rematch_stays_at_the_table() {
    for no in ["decline\r", "n\r"] {
        let (home, server, _) = serve(&["--memory"]);
        let (mut ada, mut bob) = against_bob(&home, &server);
        bob.send(Request::Resign);
        bob.send(Request::Rematch);
        after(&mut ada, "Accept the rematch?", no);
        assert_eq!(next!(bob, Declined).what, Offer::Rematch);
        after(&mut ada, "You decline a rematch.", "say thanks\r");
        assert_eq!(next!(bob, Chat).text, "thanks");
    }
}

#[test]
fn wait_gives_an_absent_opponent_four_minutes_more_and_no_more_when_typed_again() {
    let (home, server, _) = serve(&["--memory", "--grace", "600"]);
    let (mut ada, bob) = against_bob(&home, &server);
    ada.send_line("wait").unwrap();
    after(&mut ada, "bob is not away", "");
    let token = bob.token();
    drop(bob);
    after(&mut ada, "bob has lost the connection.", "c3\r");
    after(&mut ada, "has 600 s to come back", "wait\r");
    for keys in ["wait\r", ""] {
        after(&mut ada, "has 840 s to come back", "");
        after(&mut ada, "You give bob more time.", keys);
    }
    let mut bob = Peer::connect(server.address(), Encoding::Json);
    bob.hello_as("bob", token);
    after(&mut ada, "bob is back.", "");
}

#[test]
fn take_plays_the_one_who_is_named_on_their_terms() {
    let (home, server, address) = serve(&["--memory"]);
    let _waiting = [("bob", "3,3,3"), ("cy", "7,6,4")].map(|(name, rules)| {
        let mut peer = server.player(Encoding::Json, name);
        peer.send(Seek::new().opponent(Opponent::Human).rules(rules.parse().ok()));
        next!(peer, Waiting);
        peer
    });
    let mut ada = in_lobby(&home, &address, "ada");
    ada.types("take dee\ntake CY\n").shows("dee is not waiting");
    ada.shows("against cy").shows("Rules 7,6,4");
}

#[test]
fn a_closed_server_lets_in_its_members_and_no_new_name() {
    let (home, _server, address) = serve(&HOUSE);
    let as_one = |name| ["join", &address, "--lobby", "--name", name];
    run(&home, &as_one("bob"), "");
    let mut org = organiser(&home, &address);
    org.types("close\nclose\n").shows("No new names").shows("No new names");
    let refused = Client::start(&home, &as_one("cy")).finish();
    assert!(refused.status == Some(1) && refused.errors.contains("closed"), "{refused:#?}");
    assert_in_order(&run(&home, &as_one("bob"), "open\n"), &["as bob.", "only the organiser"]);
    organiser(&home, &address).shows("closed to new names");
    org.types("open\n").shows("Anyone may come in");
    assert_in_order(&run(&home, &as_one("cy"), ""), &["as cy."]);
}

#[test]
fn a_mistyped_key_does_not_cost_the_name() {
    let (home, _server, address) = serve(&["--memory"]);
    let visit = || Client::start(&home, &["join", &address, "--lobby"]).finish();
    visit();
    let good = run(&home, &["key"], "");
    run(&home, &["key", "--use", "mistyped-but-long-enough"], "");
    let first = visit();
    assert!(first.output.contains("as ada.") && first.errors.contains("before it"), "{first:#?}");
    assert_eq!((run(&home, &["key"], ""), visit().errors), (good, String::new()));
}

#[test]
fn one_who_misses_a_round_is_told_and_enters_again() {
    let (home, server, address) = serve(&[&HOUSE[..], &["--grace=0.1"]].concat());
    let mut org = organiser(&home, &address);
    org.types("create round-robin pause 600\n").shows("Tournament 1");
    let mut others = ["bob", "cy", "dee"].map(|name| {
        let mut peer = Peer::connect(server.address(), Encoding::Json);
        peer.hello(member(name));
        peer.send(Request::Enter(AboutTournament::new(TournamentId(1))));
        next!(peer, Tournament);
        peer
    });
    in_lobby(&home, &address, "ada").types("enter\n").shows("You are in tournament 1");
    eventually("ada's leaving", || {
        others[0].send(Request::Who);
        next!(others[0], Players).players.iter().all(|it| it.name != "ada").then_some(())
    });
    org.types("start\n");
    for peer in &mut others {
        let game = next!(peer, Started);
        if game.o == "ada" {
            peer.send(Move::new(cell("b2")));
        }
        if game.x == "ada" || game.o == "ada" {
            assert_eq!(Some(next!(peer, Ended).result), game.you.map(Outcome::win_for));
        }
    }
    let mut ada = Client::start(&home, &["join", &address, "--lobby"]);
    ada.shows("You missed round 1 of tournament 1").shows("with your points: enter");
    ada.types("enter\n").shows("You are in tournament 1");
}
