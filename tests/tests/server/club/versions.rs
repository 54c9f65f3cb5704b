//! Version 2 beside version 1, and beside what a later client may send.

use std::io::Write;

use inarow_protocol::v2::{
    AboutGame, Challenge, Choose, ErrorCode, Event, Hello, Move, Request, Seek, Start,
};
use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{
    self as v1, Opponent, Outcome, Rules, Side, Swap2Choice, Swap2Step, parse_moves,
};
use inarow_tests::{cell, next};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;

use super::{Club, X_WINS, challenge, play};

#[test]
fn an_old_client_and_a_new_one_play_a_game() {
    for club in Club::each(&[]) {
        let (mut old, mut new) = (club.server.player(club.encoding, "ada"), club.member("bob"));
        old.send(v1::Request::Seek(v1::Seek { side: Some(Side::X), ..v1::Seek::default() }));
        new.send(Seek::new());
        assert_eq!(old.started().game, next!(new, Started).game);
        for (ply, cell) in X_WINS.split(' ').map(cell).enumerate() {
            match Side::after(ply) {
                Side::X => old.send(v1::Request::Move { cell, ply: None }),
                Side::O => new.send(Move::new(cell)),
            }
            assert!(matches!(old.recv(), v1::Event::Moved { cell: seen, .. } if seen == cell));
            assert_eq!(next!(new, Moved).cell, cell);
        }
        assert!(matches!(old.recv(), v1::Event::Ended { result: Outcome::X, .. }));
        assert_eq!(next!(new, Ended).result, Outcome::X);
    }
}

#[test]
fn an_old_client_is_kept_from_games_that_it_cannot_read() {
    for club in Club::each(&[]) {
        let [mut ada, mut bob, mut cy] = ["ada", "bob", "cy"].map(|name| club.member(name));
        let game = challenge(&mut ada, &mut bob, Challenge::new("bob").rules(Rules::RENJU)).game;
        cy.send(Seek::new().rules(Rules::CARO).opponent(Opponent::Human));
        next!(cy, Waiting);

        let mut old = club.server.player(club.encoding, "di");
        old.send(v1::Request::List);
        assert_eq!(old.recv(), v1::Event::Games { games: vec![], waiting: vec![] });
        old.send(v1::Request::Watch { game });
        assert_eq!(old.error(), v1::ErrorCode::NoSuchGame);
        let opponent = Some(Opponent::Human);
        old.send(v1::Request::Seek(v1::Seek { opponent, ..v1::Seek::default() }));
        assert!(matches!(old.recv(), v1::Event::Waiting { .. }));
        cy.refused(Challenge::new("di"));
        old.expect_nothing();
    }
}

#[test]
fn a_later_clients_request_is_refused_and_its_fields_are_skipped() {
    for club in Club::each(&[]) {
        let mut peer = club.guest("ada");
        let mut seek = BytesMut::new();
        let request = Request::from(Seek::new().opponent(Opponent::Bot).side(Side::X));
        Codec::v2_client(club.encoding).encode(request, &mut seek).unwrap();
        let (unknown, longer): (&[u8], _) = match club.encoding {
            Encoding::Json => (b"{\"type\":\"dance\"}\n", [b"{\"odds\":[2],", &seek[1..]].concat()),
            Encoding::Bincode => {
                seek[3] += 2;
                (&[0, 0, 0, 1, 200], [&seek[..], &[1, 2]].concat())
            }
        };
        peer.stream().write_all(&[unknown, &longer].concat()).unwrap();
        assert!(matches!(peer.recv(), Event::Error(no) if no.code == ErrorCode::BadMessage));
        assert_eq!(next!(peer, Started).o, "bot");

        let mut later = club.connect();
        later.send(Hello::new(3_u32, "bob"));
        assert!(matches!(later.recv(), Event::Error(no) if no.code == ErrorCode::BadVersion));
    }
}

#[test]
fn a_forbidden_cell_is_announced_and_refused() {
    for club in Club::each(&[]) {
        let (mut x, mut o) = (club.member("ada"), club.member("bob"));
        let game = challenge(&mut x, &mut o, Challenge::new("bob").rules(Rules::RENJU)).game;
        play(&mut x, &mut o, "f8 a1 g8 a3 h6 a5 h7");
        o.send(Move::new(cell("a9")));
        assert_eq!(next!(x, Moved).forbidden, parse_moves("h8").ok());
        assert_eq!(x.refused(Move::new(cell("h8"))), ErrorCode::Forbidden);
        let mut fan = club.guest("cy");
        fan.send(Request::Watch(AboutGame::new(game)));
        assert_eq!(next!(fan, Started).forbidden, parse_moves("h8").ok());
    }
}

#[test]
fn swap2_outlives_a_kill_and_its_record_names_those_who_ended_up_with_each_side() {
    for mut club in Club::each(&[]) {
        let (mut ada, mut bob) = (club.member("ada"), club.member("bob"));
        let terms = Challenge::new("bob").rules(Rules::GOMOKU).start(Start::Swap2);
        assert_eq!(challenge(&mut ada, &mut bob, terms).swap2, Some(Swap2Step::Open));
        for stone in ["h8", "i9", "g7"] {
            ada.send(Move::new(cell(stone)));
            next!(ada, Moved);
        }
        club.kill_and_restart();
        let [mut ada, mut bob] = [("ada", ada), ("bob", bob)]
            .map(|(name, old)| club.admit(inarow_tests::member(name).token(old.token())));
        assert_eq!(next!(bob, Started).swap2, Some(Swap2Step::Choose));
        assert_eq!(ada.refused(Choose::new(Swap2Choice::X)), ErrorCode::NotYourTurn);
        bob.send(Choose::new(Swap2Choice::X));
        assert_eq!(next!(ada, Chosen).you, Some(Side::O));
        play(&mut ada, &mut bob, "f6");
        ada.send(Request::Resign);
        next!(ada, Ended);
        let record = crate::export(&club.home, &[]).remove(0);
        assert_eq!((&*record.x, &*record.o, record.result), ("bob", "ada", Outcome::X));
    }
}
