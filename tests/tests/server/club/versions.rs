//! Clients that are older or newer than the server, and the rule sets on the wire.

use std::io::Write;

use inarow_protocol::v2::{
    AboutGame, Challenge, Choose, ErrorCode, Event, Hello, Move, Request, Seek, Start,
};
use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{Opponent, Outcome, Rules, Side, Swap2Choice, Swap2Step, parse_moves};
use inarow_tests::{cell, next};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;

use super::{Club, challenge, play};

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
    }
}

#[test]
fn another_version_is_told_what_to_change() {
    for club in Club::each(&[]) {
        for (version, advice) in [(1_u32, r#"say "version":2 in hello"#), (3, "update it")] {
            let mut peer = club.connect();
            peer.send(Hello::new(version, "bob"));
            let Event::Error(no) = peer.recv() else { panic!("version {version} is welcomed") };
            assert!(no.code == ErrorCode::BadVersion && no.message.contains(advice), "{no:?}");
            assert_eq!(peer.try_recv(), None);
        }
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
