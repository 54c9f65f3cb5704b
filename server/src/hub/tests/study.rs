//! The analysis board: who may think, and which games it is told of.

use super::*;
use crate::coach::thoughts;
use crate::study::Task;

fn position(id: u64) -> Json {
    json!({"id": id, "rules": "3,3,3", "x": ["a1", "b1"], "o": [], "turn": "o"})
}

fn tell_thoughts(rig: &mut Rig, (job_id, analysis): &(JobId, Box<inarow_coach::Analysis>)) {
    rig.handle(Input::Thought(*job_id, Box::new(thoughts(analysis))));
}

/// The results of the games that the boards have, once they have been told all that there is.
fn collected(rig: &mut Rig) -> BTreeMap<u64, Outcome> {
    (0..5).for_each(|_| rig.wait(1.0));
    let mut results = BTreeMap::new();
    for task in &rig.tasks {
        let Task::Games { games, .. } = task else { continue };
        for (GameId(id), game) in games {
            results.remove(id);
            results.extend(game.as_ref().map(|it| (*id, it.record.result)));
        }
    }
    results
}

fn finish_a_game(rig: &mut Rig, seek: Json) {
    let players = rig.table(seek);
    rig.play(players, "a1 a2 b1 b2 c1");
    players.into_iter().for_each(|conn| {
        rig.ask(conn, "cancel");
        rig.hang_up(conn);
    });
}

#[test]
fn only_the_latest_analysis_is_heard_and_it_ends_with_its_connection() {
    let mut rig = Rig::new();
    let ada = rig.player("ada");
    rig.say(ada, "think", position(1));
    let first = rig.analyses[&ada].clone();
    rig.say(ada, "think", position(2));
    rig.hear(ada, "error", json!({"id": 1, "code": "superseded"}));
    let second = rig.analyses[&ada].clone();
    [first, second].iter().for_each(|it| tell_thoughts(&mut rig, it));
    rig.hear(ada, "thoughts", json!({"id": 2}));
    rig.hears_nothing(ada);
    rig.hang_up(ada);
    assert!(rig.analyses.is_empty());
}

#[test]
fn a_position_that_is_over_or_impossible_is_refused() {
    let mut rig = Rig::new();
    let ada = rig.player("ada");
    for (field, value) in [
        ("x", json!(["a1", "b1", "c1"])),
        ("o", json!(["a1"])),
        ("o", json!(["z9"])),
        ("lines", json!(21)),
    ] {
        let mut asked = position(1);
        asked[field] = value;
        rig.is_refused(ada, "think", asked, "bad_message");
    }
}

#[test]
fn a_game_on_another_device_ends_the_analysis_and_hides_other_games() {
    let mut rig = Rig::new();
    let laptop = rig.member("ada");
    rig.say(laptop, "think", position(1));
    let running = rig.analyses[&laptop].clone();
    rig.challenge(json!({}));
    rig.mail.clear();
    tell_thoughts(&mut rig, &running);
    rig.hear(laptop, "error", json!({"id": 1, "code": "not_allowed"}));
    rig.is_refused(laptop, "think", position(2), "not_allowed");
    rig.ask(laptop, "study");
    assert!(rig.analyses.is_empty());
    assert!(matches!(rig.tasks[..], [Task::Serve { sees_games: false, .. }]));
}

#[test]
fn the_boards_get_every_public_game_as_it_stands_and_no_private_one() {
    let mut rig = Rig::new();
    (0..120).for_each(|_| finish_a_game(&mut rig, json!({})));
    finish_a_game(&mut rig, json!({"room": "attic"}));
    assert!(collected(&mut rig).is_empty());
    let cy = rig.player("cy");
    rig.ask(cy, "study");
    finish_a_game(&mut rig, json!({"room": "attic"}));
    finish_a_game(&mut rig, json!({}));
    rig.organise("set_result", json!({"game": 1, "result": "o"}));
    rig.organise("set_result", json!({"game": 2}));
    let expected = (3..=120).chain([123]).map(|game| (game, Outcome::X)).chain([(1, Outcome::O)]);
    assert_eq!(collected(&mut rig), expected.collect());
}

#[test]
fn requests_cannot_pile_up_behind_a_busy_board() {
    let mut rig = Rig::new();
    let ada = rig.player("ada");
    (0..4).for_each(|_| rig.ask(ada, "study"));
    rig.is_refused(ada, "study", json!({}), "too_fast");
    let Task::Serve { ask, .. } = rig.tasks.pop().unwrap() else { panic!() };
    rig.handle(Input::Studied(ask, Box::new(Event::Done)));
    rig.ask(ada, "study");
    rig.hear(ada, "done", json!({}));
    rig.hears_nothing(ada);
}
