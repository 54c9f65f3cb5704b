//! Each format from start to finish. In every game, the name that is first in the alphabet wins.

use std::collections::{BTreeMap, BTreeSet};

use inarow_protocol::v2::{
    AboutTournament, ErrorCode, Event, Format, Request, Stage, Started, TournamentId,
};
use inarow_tests::{Peer, eventually, next};

use super::{Club, play, terms};

struct Field {
    players: BTreeMap<String, Peer>,
    /// Every game that has started, in order.
    games: Vec<Started>,
}

impl Field {
    /// Enters a player for each letter, and starts the tournament.
    fn start(club: &Club, about: &AboutTournament, letters: &str) -> Self {
        let names = letters.chars().map(String::from);
        let players = names.map(|name| (name.clone(), club.enter(about, &name))).collect();
        club.organise(Request::StartTournament(about.clone()));
        Self { players, games: Vec::new() }
    }

    /// Each player looks once, and resigns a game that is theirs to lose.
    fn step(&mut self) {
        for (name, peer) in &mut self.players {
            for event in peer.news() {
                if let Event::Started(game) = event
                    && name == (&game.x).max(&game.o)
                {
                    peer.send(Request::Resign);
                    self.games.push(game);
                }
            }
        }
    }

    /// Gives the final standings, as `a2 b1.5`.
    #[track_caller]
    fn play_out(&mut self, club: &Club, about: &AboutTournament) -> String {
        let last = eventually("the end", || {
            self.step();
            Some(club.tournament(about)).filter(|now| now.state == Stage::Finished)
        });
        let standings = last.players.iter().map(|one| format!("{}{}", one.name, one.points));
        standings.collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn assert_no_repeats_and_fair_sides(&self) {
        let pairs = self.games.iter().map(|game| BTreeSet::from([&game.x, &game.o]));
        assert_eq!(pairs.collect::<BTreeSet<_>>().len(), self.games.len());
        for name in self.players.keys() {
            let lead = |game: &Started| i32::from(game.x == *name) - i32::from(game.o == *name);
            assert!(self.games.iter().map(lead).sum::<i32>().abs() <= 2, "{name}");
        }
    }
}

#[test]
fn in_a_round_robin_everyone_meets_everyone_once() {
    for club in Club::each(&[]) {
        for (letters, standings) in [("abcde", "a4 b3 c2 d1 e0"), ("wxyz", "w3 x2 y1 z0")] {
            let about = club.create(terms(Format::RoundRobin));
            let mut field = Field::start(&club, &about, letters);
            assert_eq!(field.play_out(&club, &about), standings);
            field.assert_no_repeats_and_fair_sides();
            let table = club.tournament(&about).pairings;
            assert_eq!(
                table.iter().filter(|game| game.result.is_some() && game.o.is_some()).count(),
                field.games.len()
            );
        }
    }
}

#[test]
fn a_swiss_of_seven_gives_each_bye_to_another_player() {
    for club in Club::each(&[]) {
        let about = club.create(terms(Format::Swiss).rounds(5));
        let mut field = Field::start(&club, &about, "abcdefg");
        assert!(field.play_out(&club, &about).starts_with("a5 "));
        field.assert_no_repeats_and_fair_sides();
        let last = club.tournament(&about);
        let byes = last.pairings.iter().filter(|pairing| pairing.o.is_none()).map(|bye| bye.x);
        assert_eq!((field.games.len(), byes.collect::<BTreeSet<_>>().len()), (15, 5));
        assert_eq!(last.players.iter().map(|player| player.points).sum::<f64>(), 20.0);
        assert!(last.players.is_sorted_by(|a, b| (a.points, a.buchholz) >= (b.points, b.buchholz)));
    }
}

#[test]
fn a_swiss_with_more_rounds_than_opponents_ends_without_a_repeat() {
    for club in Club::each(&[]) {
        let about = club.create(terms(Format::Swiss).rounds(9));
        let mut field = Field::start(&club, &about, "abcd");
        assert_eq!(field.play_out(&club, &about), "a3 b2 c1 d0");
        field.assert_no_repeats_and_fair_sides();
    }
}

#[test]
fn a_latecomer_is_paired_and_one_who_withdraws_is_not() {
    for club in Club::each(&[]) {
        let about = club.create(terms(Format::Swiss).rounds(3));
        let mut field = Field::start(&club, &about, "bcdefg");
        field.players.insert("a".into(), club.enter(&about, "a"));
        let mut other_device = club.member("g");
        other_device.send(Request::Withdraw(about.clone()));
        next!(other_device, Tournament);
        assert!(field.play_out(&club, &about).contains("a2"));
        let games_of = |name| field.games.iter().filter(|g| g.x == name || g.o == name).count();
        assert_eq!((games_of("a"), games_of("g")), (2, 1));
    }
}

#[test]
fn one_who_does_not_show_up_forfeits() {
    for club in Club::each(&["--grace", "0.05"]) {
        let about = club.create(terms(Format::RoundRobin));
        drop(club.enter(&about, "a"));
        let _stays = Field::start(&club, &about, "b");
        let last = eventually("the end", || {
            Some(club.tournament(&about)).filter(|now| now.state == Stage::Finished)
        });
        assert_eq!((&*last.players[0].name, last.players[0].points), ("b", 1.0));
    }
}

#[test]
fn an_arena_pairs_whoever_is_free_until_it_is_stopped() {
    for club in Club::each(&[]) {
        let about = club.create(terms(Format::Arena));
        let mut field = Field::start(&club, &about, "abcd");
        eventually("every pair", || {
            field.step();
            let pairs = field.games.iter().map(|game| BTreeSet::from([&game.x, &game.o]));
            (pairs.collect::<BTreeSet<_>>().len() == 6).then_some(())
        });
        club.organise(Request::StopTournament(about.clone()));
        field.play_out(&club, &about);
        let points: f64 = club.tournament(&about).players.iter().map(|one| one.points).sum();
        assert_eq!(points, field.games.len() as f64);
    }
}

#[test]
fn a_tournaments_game_is_neither_taken_back_nor_aborted() {
    for club in Club::each(&[]) {
        let about = club.create(terms(Format::RoundRobin));
        let mut field = Field::start(&club, &about, "ab");
        let game = next!(field.players.get_mut("a").unwrap(), Started);
        assert_eq!(game.tournament, Some(about.tournament));
        let [mut x, mut o] = [game.x, game.o].map(|name| field.players.remove(&name).unwrap());
        o.refused(Request::Abort);
        play(&mut x, &mut o, "b2");
        x.refused(Request::Undo);
    }
}

#[test]
fn impossible_terms_and_entries_are_refused() {
    for club in Club::each(&[]) {
        let mut organiser = club.organiser();
        for wrong in [
            terms(Format::Swiss).rounds(0),
            terms(Format::Swiss).rounds(u32::MAX),
            terms(Format::Swiss).pause(-1.0),
            terms(Format::Swiss).pause(1e300),
            terms(Format::Arena).minutes(-1.0),
            terms(Format::Arena).minutes(1e300),
            terms(Format::Unknown),
        ] {
            assert_eq!(organiser.refused(wrong.clone()), ErrorCode::BadMessage, "{wrong:?}");
        }
        let about = club.create(terms(Format::Swiss));
        assert_eq!(club.guest("ada").refused(Request::Enter(about)), ErrorCode::NotAllowed);
        for number in [0, 99, u64::MAX] {
            let absent = Request::Enter(AboutTournament::new(TournamentId(number)));
            assert_eq!(organiser.refused(absent), ErrorCode::NoSuchTournament);
        }
    }
}
