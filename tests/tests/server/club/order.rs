//! What the organiser can do, and nobody else.

use std::fs;

use inarow_protocol::Outcome;
use inarow_protocol::v2::{
    AboutPlayer, Challenge, EndGame, ErrorCode, Event, Format, Hello, Key, Kick, Request, Say,
    VERSION,
};
use inarow_tests::{Home, Peer, ServerProcess, member, next};

use super::{Club, challenge, play, terms};
use crate::export;

#[track_caller]
fn order(organiser: &mut Peer, request: impl Into<Request>) {
    organiser.send(request);
    let news = organiser.news();
    assert!(news.contains(&Event::Done), "{news:?}");
}

#[test]
fn nobody_else_organises() {
    for club in Club::each(&[]) {
        let about = club.create(terms(Format::Swiss));
        let (mut x, mut o) = (club.member("ada"), club.guest("bob"));
        let game = challenge(&mut x, &mut o, Challenge::new("bob")).game;
        for request in [
            terms(Format::Arena).into(),
            Request::StartTournament(about.clone()),
            Request::StopTournament(about),
            Request::Mute(AboutPlayer::new("ada")),
            Request::Pardon(AboutPlayer::new("ada")),
            Request::FreeName(AboutPlayer::new("ada")),
            Kick::new("ada").into(),
            EndGame::new(game).into(),
        ] {
            assert_eq!(
                [x.refused(request.clone()), o.refused(request)],
                [ErrorCode::NotAllowed; 2]
            );
        }
    }
}

#[test]
fn a_key_file_that_is_missing_is_made_for_its_owner_alone() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--organiser-key", "key"]);
    let key = Key::new(fs::read_to_string(home.join("key")).unwrap().trim());
    let mut peer = Peer::connect(server.address(), crate::ENCODINGS[0]);
    assert!(peer.hello(Hello::new(VERSION, "host").key(key)).organiser);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(home.join("key")).unwrap().mode() & 0o77, 0);
    }
}

#[test]
fn one_who_is_muted_stays_so_on_a_new_connection_until_pardoned() {
    for club in Club::each(&[]) {
        let (mut organiser, mut troll) = (club.organiser(), club.member("troll"));
        order(&mut organiser, Request::Mute(AboutPlayer::new("troll")));
        let shout = || Request::Chat(Say::new("hey"));
        assert_eq!(troll.refused(shout()), ErrorCode::NotAllowed);
        drop(troll);
        let mut troll = club.member("troll");
        assert_eq!(troll.refused(shout()), ErrorCode::NotAllowed);
        assert_eq!(troll.refused(Challenge::new("host")), ErrorCode::NotAllowed);
        order(&mut organiser, Request::Pardon(AboutPlayer::new("troll")));
        challenge(&mut troll, &mut organiser, Challenge::new("host"));
    }
}

#[test]
fn one_who_is_kicked_loses_and_can_be_kept_out_across_a_restart() {
    for mut club in Club::each(&[]) {
        let (mut ada, mut troll) = (club.member("ada"), club.member("troll"));
        challenge(&mut ada, &mut troll, Challenge::new("troll"));
        play(&mut ada, &mut troll, "b2 a1");
        order(&mut club.organiser(), Kick::new("troll").keep_out(true));
        assert_eq!(next!(ada, Ended).result, Outcome::X);
        let last = std::iter::from_fn(|| troll.try_recv()).last();
        assert!(matches!(last, Some(Event::Error(no)) if no.code == ErrorCode::Kicked));

        club.kill_and_restart();
        let mut troll = club.connect();
        troll.send(member("troll"));
        assert!(matches!(troll.recv(), Event::Error(_)));
        order(&mut club.organiser(), Request::Pardon(AboutPlayer::new("troll")));
        club.member("troll");
    }
}

#[test]
fn a_game_is_ended_with_a_result_or_called_off() {
    for club in Club::each(&[]) {
        let (mut x, mut o, mut organiser) = (club.member("a"), club.member("b"), club.organiser());
        let game = challenge(&mut x, &mut o, Challenge::new("b")).game;
        play(&mut x, &mut o, "b2 a1 c3");
        order(&mut organiser, EndGame::new(game));
        assert_eq!(next!(x, Aborted).game, game);
        assert_eq!(organiser.refused(EndGame::new(game)), ErrorCode::NoSuchGame);

        let game = challenge(&mut x, &mut o, Challenge::new("b")).game;
        order(&mut organiser, EndGame::new(game).result(Outcome::O));
        assert_eq!(next!(x, Ended).result, Outcome::O);
        let records = export(&club.home, &[]);
        assert!(matches!(&records[..], [one] if one.game == game.0 && one.result == Outcome::O));
    }
}
