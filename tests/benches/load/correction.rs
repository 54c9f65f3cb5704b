//! What correcting a result costs those who play meanwhile, on a server with a long past.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use inarow_protocol::v2::{AskRatings, Event, Hello, Key, Request, SetResult, VERSION};
use inarow_protocol::{GameId, Outcome, Rules};
use inarow_tests::ServerProcess;

use crate::client::{BINCODE, Client};
use crate::club::ORGANISER;
use crate::delays::{percentiles, time_moves};
use crate::results::Line;
use crate::setup::Setup;
use crate::{crowd, past};

/// The members are few, so that every game after the corrected one has to be rated again.
pub fn correction(setup: &Setup) -> Vec<Line> {
    let games = setup.crowd(1_000_000);
    let home = past::home_with(setup, games, 100);
    past::add_rating_steps(&home);
    fs::write(home.join("key"), ORGANISER).unwrap();
    let server = setup.serve(&home, &["--db", "db", "--organiser-key", "key"]);
    server.logs("found whole");
    let line = |(measure, later_games): (&'static str, usize)| {
        let is_over = AtomicBool::new(false);
        let (mut moves, took) = thread::scope(|scope| {
            let people = scope.spawn(|| time_moves(&server, || is_over.load(Ordering::Relaxed)));
            let took =
                crowd::run(correct(&server, GameId((games - setup.crowd(later_games)) as u64)));
            is_over.store(true, Ordering::Relaxed);
            (people.join().unwrap(), took.as_secs_f64())
        });
        let (count, [middle, high, worst]) = (moves.len(), percentiles(&mut moves));
        let detail =
            format!("done in {took:.1} s; {count} moves, median {middle:.2}, 99th {high:.1}");
        Line { measure, value: worst, unit: " ms", target: Some(100.0), detail }
    };
    [("worst move, correcting 1,000 games back", 1000), ("  100,000 games back", 100_000)]
        .map(line)
        .into()
}

/// The time until the ratings have caught up.
async fn correct(server: &ServerProcess, game: GameId) -> Duration {
    let hello = Hello::new(VERSION, "host").key(Key::new(ORGANISER));
    let mut organiser = Client::saying(server, BINCODE, hello).await;
    let start = Instant::now();
    organiser.send(SetResult::new(game).result(Outcome::O)).await;
    organiser.until(|event| matches!(event, Event::Done)).await;
    loop {
        organiser.send(Request::Ratings(AskRatings::new().rules(Rules::GOMOKU))).await;
        let ratings = organiser.until(|event| matches!(event, Event::Ratings(_))).await;
        if matches!(ratings, Event::Ratings(it) if !it.recounting) {
            return start.elapsed();
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
