//! How long two people wait for a move while far more bots think than there are cores.

use std::thread;
use std::time::{Duration, Instant};

use inarow_protocol::v2::{Ended, Event, Move, Moved, Request, Seek};
use inarow_protocol::{Cell, Clock, Game, Opponent, Reason, Rules, Side};
use inarow_tests::Home;
use tokio::task::JoinSet;

use crate::client::{BINCODE, Client};
use crate::crowd;
use crate::delays::{percentiles, time_moves};
use crate::gauges::cpu_time;
use crate::results::Line;
use crate::setup::Setup;

const BOTS: usize = 200;

/// What the bot's opponents saw.
#[derive(Default)]
struct Sparring {
    waits: Vec<Duration>,
    losses_on_time: u32,
}

pub fn latency(setup: &Setup) -> Vec<Line> {
    let home = Home::new();
    let server = setup.serve(&home, &[]);
    let start = Instant::now();
    let end = start + Duration::from_secs(setup.pick(10, 3));
    let (mut moves, sparrings) = thread::scope(|scope| {
        let people = scope.spawn(|| time_moves(&server, || Instant::now() >= end));
        let sparrings = crowd::run(async {
            let mut sparrings = JoinSet::new();
            for seed in 0..setup.crowd(BOTS) as u64 {
                let client = Client::greeted(&server, BINCODE, "cy").await;
                sparrings.spawn(spar(client, fastrand::Rng::with_seed(seed), end));
            }
            sparrings.join_all().await
        });
        (people.join().unwrap(), sparrings)
    });
    let cores = cpu_time(&server).div_duration_f64(start.elapsed());
    let mut answers: Vec<_> = sparrings.iter().flat_map(|seen| seen.waits.clone()).collect();
    let (count, [middle, high, worst]) = (moves.len(), percentiles(&mut moves));
    let [typical, _, slowest] = percentiles(&mut answers);
    vec![
        Line {
            measure: "a move among 200 bot games, 99th percentile",
            value: high,
            unit: " ms",
            target: Some(10.0),
            detail: format!(
                "{count} moves, median {middle:.2}, worst {worst:.1}; {cores:.1} cores busy"
            ),
        },
        Line {
            measure: "  games that the bot lost on time",
            value: sparrings.iter().map(|seen| f64::from(seen.losses_on_time)).sum(),
            unit: "",
            target: Some(0.0),
            detail: format!(
                "{} answers, median {typical:.0} ms, slowest {slowest:.0}",
                answers.len()
            ),
        },
    ]
}

/// Answers at once, and starts again before the bot has an easy win, so that it always has to think.
async fn spar(mut client: Client, mut rng: fastrand::Rng, end: Instant) -> Sparring {
    let mut seen = Sparring::default();
    let clock = Clock::from_millis(rng.u32(1000..10_000), 0).ok();
    let seek = Seek::new().rules(Rules::GOMOKU).opponent(Opponent::Bot).side(Side::X).clock(clock);
    while Instant::now() < end {
        client.send(seek.clone()).await;
        client.until(|event| matches!(event, Event::Started(_))).await;
        let mut game = Game::new(Rules::GOMOKU);
        while game.moves().len() < 4 {
            let cell = Cell::new(rng.u8(4..11), rng.u8(4..11)).unwrap();
            if game.play(cell).is_err() {
                continue;
            }
            let sent = Instant::now();
            client.send(Move::new(cell)).await;
            client.until(|event| matches!(event, Event::Moved(_))).await;
            match client.recv().await {
                Event::Moved(Moved { cell, .. }) => game.play(cell).unwrap(),
                Event::Ended(Ended { reason: Reason::Time, .. }) => {
                    seen.losses_on_time += 1;
                    return seen;
                }
                other => panic!("expected the bot's move, got {other:?}"),
            }
            seen.waits.push(sent.elapsed());
        }
        client.send(Request::Resign).await;
    }
    seen
}
