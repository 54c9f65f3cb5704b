//! The organiser's commands, and what players hear of them.

use inarow_protocol::v2::{AboutTournament, Request, SetResult, TournamentId};
use inarow_protocol::{GameId, Outcome};
use serde_json::json;

use super::club::{guest, swiss};
use super::stand_in::{StandIn, event};
use crate::terminal::settings::Goal;

fn organiser() -> StandIn {
    let mut host = guest(Goal::Lobby);
    host.session.player.welcome.organiser = true;
    host.settle();
    host
}

#[test]
fn what_cannot_be_undone_is_sent_only_after_a_yes() {
    for (line, warning) in [
        ("kick bob", "sends bob away"),
        ("ban bob", "keeps them out"),
        ("end 7 draw", "ends game 7 as a draw"),
        ("rerun 7", "game 7 again"),
    ] {
        let mut host = organiser();
        assert!(host.types(line).says(warning).sent.is_empty());
        assert_eq!(host.types("").prompt(), "Go ahead? [y/n] > ");
        assert!(host.types("n").says("not done").sent.is_empty());
        assert_eq!(host.types(line).types("who").sent, [Request::Who]);
        assert_eq!(host.types(line).types("y").sent.len(), 1);
    }
}

#[test]
fn a_round_is_started_in_sight_of_who_is_away() {
    let players = json!([{"name": "bob", "points": 1, "absence": "away"}, {"name": "cy", "points": 0}, {"name": "di", "points": 0, "absence": "left_out"}]);
    let waiting =
        || swiss("running", 1, json!({"name": "League", "waiting": true, "players": players}));
    let mut host = organiser();
    host.hear(waiting()).types("start").is_answered(waiting());
    host.says("round 2 of 'League', with 2 players")
        .says("Not connected: bob.")
        .says("Left out: di.");
    assert_eq!(
        host.types("y").sent,
        [Request::StartTournament(AboutTournament::new(TournamentId(1)))]
    );
}

#[test]
fn a_correction_names_the_players_and_the_winner() {
    let game = json!({"game": 7, "rules": "3,3,3", "x": "bob", "o": "Cy", "moves": [], "result": "x", "reason": "resign", "ended_at": 0});
    let history = || event("history", json!({"games": [game]}));
    let mut host = organiser();
    host.types("result 8 draw").is_answered(history()).says("No game 8");
    host.types("result 7 ada").is_answered(history()).says("between bob and Cy, not 'ada'");
    host.types("result 7 cy")
        .is_answered(history())
        .says("is a win for bob. It will be a win for Cy");
    assert_eq!(host.types("y").sent, [SetResult::new(GameId(7)).result(Outcome::O).into()]);
    host.hear(event("corrected", json!({"game": 7, "x": "bob", "o": "Cy"}))).says("it is annulled");
}

#[test]
fn a_league_that_waits_keeps_nobody_from_other_games_and_is_not_left_by_quitting() {
    let league = || swiss("running", 1, json!({"manual": true, "waiting": true}));
    guest(Goal::Play).hear(league()).seek();
    let mut ada = guest(Goal::Lobby);
    assert_eq!(ada.hear(league()).prompt(), "Tournament 1: waiting for the start of round 2 > ");
    assert!(ada.types("quit").sent.is_empty());
}

#[test]
fn a_finished_knockout_is_shown_as_its_bracket_with_the_servers_winner() {
    let ties = json!([{"round": 1, "upper": 0, "winner": 0, "by": "bye"},
        {"round": 1, "upper": 1, "lower": 2, "upper_points": 3, "lower_points": 3, "winner": 1, "by": "seed"},
        {"round": 2, "upper": 0, "lower": 1, "upper_points": 1.5, "lower_points": 0.5, "winner": 0, "by": "games"}]);
    let mut ada = guest(Goal::Lobby);
    ada.hear(swiss("running", 2, json!({})));
    ada.hear(swiss("finished", 2, json!({"format": "knockout", "ties": ties, "winners": ["bob"]})));
    ada.says("semi-final  ada  3-3   cy   ada wins as the higher seed")
        .says("final       bob  1½-½  ada")
        .says("bob wins.");
}
