//! The pool's threads, with searches that do as they are told.

use std::sync::mpsc::{self, Receiver};
use std::thread;

use inarow_coach::Goal;
use inarow_engine::{Options, Value};
use inarow_protocol::{Level, Position};

use super::*;

const PANICS: u64 = 13;
const RUNS_UNTIL_STOPPED: u64 = 99;

pub(super) fn question(game: u64) -> Question {
    let position = Position::new(Rules::TICTACTOE);
    Question {
        game: GameId(game),
        serial: 1,
        position,
        task: Task::Move,
        level: Level::MAX,
        seed: 0,
        clock: None,
        coached: None,
        address: None,
    }
}

fn obedient(_: &mut Engine, question: &Question, limits: &Limits) -> Option<Decision> {
    assert_ne!(question.game.0, PANICS, "as the test asks");
    while question.game.0 == RUNS_UNTIL_STOPPED && !limits.stop.is_raised() {
        thread::sleep(Duration::from_millis(1));
    }
    Some(Decision::Move(question.position.free_cells().next()?, Value::Draw))
}

fn pool(bot_time: Duration) -> (Pool, Receiver<Input>) {
    let (deliver, answers) = mpsc::channel();
    (
        Pool::new(1, bot_time, Effort::SHARED, obedient, move |answer| {
            deliver.send(answer).unwrap_or(())
        }),
        answers,
    )
}

fn next(answers: &Receiver<Input>) -> (u64, bool) {
    let Ok(Input::Answered(answer)) = answers.recv_timeout(Duration::from_secs(30)) else {
        panic!("no answer")
    };
    (answer.game.0, answer.decision.is_some())
}

#[test]
fn a_panic_costs_one_answer() {
    let (pool, answers) = pool(Duration::from_secs(1));
    pool.ask(question(PANICS));
    pool.ask(question(14));
    assert_eq!([next(&answers), next(&answers)], [(PANICS, false), (14, true)]);
    assert_eq!(pool.load().failures, 1);
}

#[test]
fn a_search_makes_way_for_one_that_waits() {
    let (pool, answers) = pool(Duration::from_millis(20));
    pool.ask(question(RUNS_UNTIL_STOPPED));
    pool.ask(question(100));
    assert_eq!([next(&answers), next(&answers)], [(RUNS_UNTIL_STOPPED, true), (100, true)]);
}

#[test]
fn a_search_ends_with_its_game() {
    let (pool, answers) = pool(Duration::from_secs(3600));
    pool.ask(question(RUNS_UNTIL_STOPPED));
    while pool.load().waiting > 0 {
        thread::yield_now();
    }
    pool.withdraw(GameId(RUNS_UNTIL_STOPPED));
    assert_eq!(next(&answers).0, RUNS_UNTIL_STOPPED);
}

#[test]
fn three_by_three_does_not_wait_for_a_long_search() {
    let (deliver, answers) = mpsc::channel();
    let hour = Duration::from_secs(3600);
    let bots = Bots {
        deep: Pool::new(1, hour, Effort::SHARED, obedient, drop),
        ..Bots::new(1, hour, Effort::SHARED, move |answer| deliver.send(answer).unwrap_or(()))
    };
    bots.ask(Question { position: Position::new(Rules::GOMOKU), ..question(RUNS_UNTIL_STOPPED) });
    bots.ask(question(100));
    assert_eq!(next(&answers), (100, true));
}

#[test]
fn three_by_three_is_solved_with_no_time_left() {
    let limits = Limits::time(Duration::ZERO);
    limits.stop.raise();
    assert!(matches!(
        unhurried_search(&mut Engine::new(Default::default()), &question(1), &limits),
        Some(Decision::Move(_, Value::Draw))
    ));
}

/// Starts an analysis that has no end of its own.
fn think(pool: &Pool, conn: u64) {
    let analysis = Analysis::new(Position::new(Rules::RENJU), Goal::Best(2), None);
    pool.think(JobId { conn: ConnId(conn), serial: 1 }, Box::new(analysis));
}

fn wait_for(answers: &Receiver<Input>, is_it: impl Fn(&Input) -> bool) {
    while !is_it(&answers.recv_timeout(Duration::from_secs(60)).unwrap()) {}
}

fn is_thought_of(conn: u64) -> impl Fn(&Input) -> bool {
    move |input| matches!(input, Input::Thought(job_id, _) if job_id.conn == ConnId(conn))
}

#[test]
fn an_endless_analysis_makes_way_for_a_game_a_hint_and_a_newer_analysis() {
    let ((deliver, answers), effort) = (mpsc::channel(), Effort::personal(Options::default()));
    let pool = Pool::new(1, Duration::from_secs(1), effort, obedient, move |it| {
        deliver.send(it).unwrap_or(())
    });
    think(&pool, 1);
    wait_for(&answers, is_thought_of(1));
    pool.ask(question(14));
    wait_for(&answers, |input| matches!(input, Input::Answered(_)));
    wait_for(&answers, is_thought_of(1));
    let hint = Job::Hint(GameId(1), inarow_protocol::Game::new(Rules::TICTACTOE));
    pool.start_job(JobId { conn: ConnId(3), serial: 1 }, Box::new(hint));
    wait_for(&answers, |input| matches!(input, Input::JobStepped(_, Some(_))));
    think(&pool, 2);
    wait_for(&answers, is_thought_of(2));
}

#[test]
fn an_analysis_ends_at_the_servers_limit_and_says_so() {
    let (deliver, answers) = mpsc::channel();
    let effort = Effort { time: Some(Duration::from_millis(50)), ..Effort::SHARED };
    let pool = Pool::new(1, Duration::from_secs(1), effort, obedient, move |it| {
        deliver.send(it).unwrap_or(())
    });
    think(&pool, 1);
    wait_for(
        &answers,
        |input| matches!(input, Input::Thought(_, it) if it.done && it.lines.len() == 2 && it.note.is_some()),
    );
}
