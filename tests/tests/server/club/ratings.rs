//! Which games are rated, and what they do to ratings.

use inarow_protocol::v2::{AskHistory, AskRatings, Challenge, Request, Seek};
use inarow_protocol::{Opponent, Rules, Side};
use inarow_tests::next;

use super::{Club, X_WINS, challenge, clock, finish, play};

/// Name, rating, deviation and games of all who have played.
fn ratings(club: &Club, rules: Rules) -> Vec<(String, i32, u32, u64)> {
    let mut fan = club.guest("fan");
    fan.send(Request::Ratings(AskRatings::new().rules(rules)));
    let players = next!(fan, Ratings).players.into_iter().filter(|player| player.games > 0);
    players.map(|player| (player.name, player.rating, player.deviation, player.games)).collect()
}

/// The figures are Glicko-2's for two players at 1500, with a deviation of 350.
#[test]
fn a_first_win_moves_both_ratings_for_good_under_those_rules_alone() {
    for mut club in Club::each(&[]) {
        let (mut x, mut o) = (club.member("ada"), club.member("bob"));
        assert!(challenge(&mut x, &mut o, Challenge::new("bob").clock(clock())).rated);
        finish(&mut x, &mut o, X_WINS);
        let change = next!(x, Rated).change;
        assert_eq!((change.x, change.o), (162, -162));
        o.refused(Request::Undo);

        club.kill_and_restart();
        let expected = [("ada".into(), 1662, 290, 1), ("bob".into(), 1338, 290, 1)];
        assert_eq!(ratings(&club, Rules::TICTACTOE), expected);
        assert_eq!(ratings(&club, Rules::GOMOKU), []);
        let mut bob = club.member("bob");
        bob.send(Request::History(AskHistory::new()));
        let games = next!(bob, History).games;
        assert!(matches!(&games[..], [game] if game.rated && game.you == Some(Side::O)));
    }
}

#[test]
fn a_game_is_not_rated_without_keys_a_clock_a_fair_start_or_two_clients() {
    for club in Club::each(&[]) {
        let (mut x, mut o, mut guest) = (club.member("ada"), club.member("bob"), club.guest("cy"));
        assert!(!challenge(&mut x, &mut guest, Challenge::new("cy").clock(clock())).rated);
        finish(&mut x, &mut guest, X_WINS);
        assert!(!challenge(&mut x, &mut o, Challenge::new("bob")).rated);
        finish(&mut x, &mut o, X_WINS);

        let opening = inarow_protocol::parse_moves("a1 a2 b1 b2").ok();
        x.send(Seek::new().side(Side::X).clock(clock()).opening(opening.clone()));
        o.send(Seek::new().opening(opening));
        assert!(!next!(x, Started).rated);
        finish(&mut x, &mut o, "c1");

        x.send(Seek::new().opponent(Opponent::Bot).side(Side::X).clock(clock()));
        assert!(!next!(x, Started).rated);
        x.send(Request::Resign);
        next!(x, Ended);
        assert_eq!(ratings(&club, Rules::TICTACTOE), []);
    }
}

#[test]
fn a_takeback_makes_a_game_unrated() {
    for club in Club::each(&[]) {
        let (mut x, mut o) = (club.member("ada"), club.member("bob"));
        challenge(&mut x, &mut o, Challenge::new("bob").clock(clock()));
        play(&mut x, &mut o, "c3");
        x.send(Request::Undo);
        next!(o, Offered);
        o.send(Request::Undo);
        next!(x, Undone);
        finish(&mut x, &mut o, X_WINS);
        assert_eq!(ratings(&club, Rules::TICTACTOE), []);
    }
}

#[test]
fn nobody_gains_a_rating_from_their_own_second_connection() {
    for club in Club::each(&[]) {
        let (mut x, mut o) = (club.member("ada"), club.member("ada"));
        x.send(Seek::new().side(Side::X).clock(clock()));
        o.send(Seek::new());
        assert!(!next!(x, Started).rated);
        finish(&mut x, &mut o, X_WINS);
        assert_eq!(ratings(&club, Rules::TICTACTOE), []);
    }
}
