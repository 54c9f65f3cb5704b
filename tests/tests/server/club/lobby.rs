//! The house's game, the list of who is here, challenges, chat and `abort`.

use inarow_protocol::v2::{
    AboutGame, Activity, Challenge, Challenger, ErrorCode, Event, Follow, Format, Request, Say,
    Seek, Start,
};
use inarow_protocol::{Opponent, Rules};
use inarow_tests::{Peer, member, next};

use super::{Club, challenge, clock, play, terms};
use crate::export;

fn heard(peer: &mut Peer) -> Vec<String> {
    let text = |event| if let Event::Chat(chat) = event { Some(chat.text) } else { None };
    peer.news().into_iter().filter_map(text).collect()
}

fn say(peer: &mut Peer, text: &str) {
    peer.send(Request::Chat(Say::new(text)));
    peer.news();
}

#[test]
fn the_houses_game_is_for_all_who_name_none() {
    for club in Club::each(&["--rules", "7,6,4", "--clock", "5m+3"]) {
        let house = ("7,6,4".parse().unwrap(), "300+3".parse().ok());
        for (own, expected) in [(None, house), (Some(Rules::GOMOKU), (Rules::GOMOKU, house.1))] {
            let (mut first, mut second) = (club.guest("ada"), club.guest("bob"));
            first.send(Seek::new().rules(own));
            second.send(Seek::new().rules(own));
            let started = next!(second, Started);
            assert_eq!((started.rules, started.clock), expected);
        }
        let started = challenge(&mut club.guest("cy"), &mut club.guest("di"), Challenge::new("di"));
        assert_eq!((started.rules, started.clock), house);
    }
}

#[test]
fn the_houses_game_outlives_its_flags_for_as_long_as_play_is_unfinished() {
    let mut club =
        Club::each(&["--rules", "standard", "--swap2", "--clock", "10m"]).next().unwrap();
    let about = club.create(terms(Format::Swiss));
    let restart_with = |club: &mut Club, flags: &[&'static str]| {
        club.flags = [&["--organiser-key", "key"], flags].concat();
        club.kill_and_restart();
        let welcome = club.connect().hello(member("ada"));
        (welcome.rules, welcome.clock, welcome.start)
    };
    let house = (Some(Rules::STANDARD), Some(clock()), Some(Start::Swap2));
    assert_eq!(restart_with(&mut club, &[]), house);
    assert_eq!(restart_with(&mut club, &["--rules", "renju"]), (Some(Rules::RENJU), None, None));
    assert_eq!(restart_with(&mut club, &[]), (Some(Rules::RENJU), None, None));
    club.organise(Request::StopTournament(about));
    assert_eq!(restart_with(&mut club, &[]), (None, None, None));
}

#[test]
fn who_says_what_everyone_is_doing() {
    for club in Club::each(&[]) {
        let [mut a, mut b, mut c, mut d, mut e] = ["a", "b", "c", "d", "e"].map(|n| club.member(n));
        let game = challenge(&mut a, &mut b, Challenge::new("b")).game;
        c.send(Request::Watch(AboutGame::new(game)));
        next!(c, Started);
        d.send(Seek::new().opponent(Opponent::Human));
        next!(d, Waiting);
        e.send(Request::Who);
        let states: Vec<_> = next!(e, Players).players.iter().map(|player| player.state).collect();
        use Activity::*;
        assert_eq!(states, [Playing, Playing, Watching, Seeking, Idle]);
    }
}

#[test]
fn a_challenge_is_declined_withdrawn_or_lost_with_its_player() {
    for club in Club::each(&[]) {
        let (mut ada, mut bob) = (club.member("ada"), club.member("bob"));
        let accept = || Request::Accept(Challenger::new("ada"));
        assert_eq!(ada.refused(Challenge::new("nobody")), ErrorCode::NoSuchPlayer);
        ada.refused(Challenge::new("ada"));
        assert_eq!(bob.refused(accept()), ErrorCode::NoSuchPlayer);

        ada.send(Challenge::new("BOB").rules(Rules::GOMOKU).clock(clock()));
        let challenged = next!(bob, Challenged);
        assert_eq!((challenged.rules, challenged.clock), (Rules::GOMOKU, Some(clock())));
        bob.send(Request::Decline(Challenger::new("ada")));
        assert_eq!(next!(ada, ChallengeDeclined).by, "bob");

        ada.send(Challenge::new("bob"));
        ada.send(Request::Cancel);
        assert_eq!(next!(bob, ChallengeWithdrawn).from, "ada");
        assert_eq!(bob.refused(accept()), ErrorCode::NoSuchPlayer);

        ada.send(Challenge::new("bob"));
        next!(bob, Challenged);
        drop(bob);
        assert_eq!(next!(ada, ChallengeDeclined).by, "bob");
    }
}

#[test]
fn a_game_is_aborted_only_until_both_have_moved_and_then_stays_gone() {
    for mut club in Club::each(&[]) {
        let (mut x, mut o) = (club.member("ada"), club.member("bob"));
        let first = challenge(&mut x, &mut o, Challenge::new("bob").clock(clock())).game;
        play(&mut x, &mut o, "b2");
        x.send(Request::Abort);
        assert_eq!([next!(x, Aborted).game, next!(o, Aborted).game], [first; 2]);

        club.kill_and_restart();
        let (mut x, mut o) = (club.member("ada"), club.member("bob"));
        let second = challenge(&mut x, &mut o, Challenge::new("bob").clock(clock())).game;
        assert!(second > first, "the number of an aborted game was used again");
        play(&mut x, &mut o, "b2 a1");
        o.refused(Request::Abort);
        assert_eq!(export(&club.home, &[]), []);
    }
}

#[test]
fn spectators_are_not_heard_by_the_players_of_a_rated_game() {
    for club in Club::each(&[]) {
        let [mut x, mut o, mut fan, mut other, mut idler] =
            ["ada", "bob", "cy", "di", "ed"].map(|name| club.member(name));
        idler.send(Follow::new());
        for (clock, hints) in [(None, vec!["play b2"]), (Some(clock()), vec![])] {
            let game = challenge(&mut x, &mut o, Challenge::new("bob").clock(clock)).game;
            for spectator in [&mut fan, &mut other] {
                spectator.send(Request::Watch(AboutGame::new(game)));
                next!(spectator, Started);
            }
            say(&mut fan, "play b2");
            assert!(next!(other, Chat).spectator);
            assert_eq!(heard(&mut x), hints);
            assert!(heard(&mut idler).is_empty());
            x.send(Request::Resign);
            next!(o, Ended);
        }
    }
}

#[test]
fn the_lobby_has_its_own_chat() {
    for club in Club::each(&[]) {
        let (mut ada, mut bob) = (club.member("ada"), club.guest("bob"));
        bob.send(Follow::new());
        bob.news();
        say(&mut ada, "anyone?");
        let chat = next!(bob, Chat);
        assert_eq!((&*chat.from, &*chat.text, chat.lobby), ("ada", "anyone?", true));
    }
}
