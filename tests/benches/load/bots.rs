//! How long two people wait for a move while far more bots think than there are cores.

use std::thread;
use std::time::{Duration, Instant};

use inarow_protocol::wire::Encoding::Bincode;
use inarow_protocol::{Cell, Clock, Event, Game, Opponent, Reason, Request, Rules, Seek, Side};
use inarow_tests::{Home, ServerProcess};
use tokio::task::JoinSet;

use crate::Length;
use crate::crowd::{self, Client, PLIES, script};
use crate::gauges::cpu_time;
use crate::results::Line;

const BOTS: u64 = 200;

/// What the bot's opponents saw.
#[derive(Default)]
struct Sparring {
    waits: Vec<Duration>,
    losses_on_time: u32,
}

pub fn latency(length: Length) -> Vec<Line> {
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    let start = Instant::now();
    let end = start + Duration::from_secs(length.pick(10, 3));
    let (mut moves, sparrings) = thread::scope(|scope| {
        let people = scope.spawn(|| time_moves(&server, end));
        let sparrings = crowd::run(async {
            let mut sparrings = JoinSet::new();
            for seed in 0..BOTS {
                let client = Client::greeted(&server, Bincode, "cy").await;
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

/// The median, the 99th percentile and the greatest, in milliseconds.
fn percentiles(times: &mut [Duration]) -> [f64; 3] {
    times.sort();
    [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1000.0)
}

/// From sending a move until the other player has it.
fn time_moves(server: &ServerProcess, end: Instant) -> Vec<Duration> {
    let mut times = Vec::new();
    while Instant::now() < end {
        let seek = Seek { rules: Some(Rules::GOMOKU), ..Seek::default() };
        let mut players: [_; 2] = server.table([Bincode; 2], seek).into();
        for ply in 0..PLIES {
            thread::sleep(Duration::from_millis(2));
            let sent = Instant::now();
            players[ply % 2].send(Request::Move { cell: script(ply), ply: None });
            assert!(matches!(players[1 - ply % 2].recv(), Event::Moved { .. }));
            times.push(sent.elapsed());
            players[ply % 2].recv();
        }
    }
    times
}

/// Answers at once, and starts again before the bot has an easy win, so that it always has to think.
async fn spar(mut client: Client, mut rng: fastrand::Rng, end: Instant) -> Sparring {
    let mut seen = Sparring::default();
    let seek = Seek {
        rules: Some(Rules::GOMOKU),
        opponent: Some(Opponent::Bot),
        side: Some(Side::X),
        clock: Clock::from_millis(rng.u32(1000..10_000), 0).ok(),
        ..Seek::default()
    };
    while Instant::now() < end {
        client.send(&[Request::Seek(seek.clone())]).await;
        client.until(|event| matches!(event, Event::Started(_))).await;
        let mut game = Game::new(Rules::GOMOKU);
        while game.moves().len() < 4 {
            let cell = Cell::new(rng.u8(4..11), rng.u8(4..11)).unwrap();
            if game.play(cell).is_err() {
                continue;
            }
            let sent = Instant::now();
            client.send(&[Request::Move { cell, ply: None }]).await;
            client.until(|event| matches!(event, Event::Moved { .. })).await;
            match client.recv().await {
                Event::Moved { cell, .. } => game.play(cell).unwrap(),
                Event::Ended { reason: Reason::Time, .. } => {
                    seen.losses_on_time += 1;
                    return seen;
                }
                other => panic!("expected the bot's move, got {other:?}"),
            }
            seen.waits.push(sent.elapsed());
        }
        client.send(&[Request::Resign]).await;
    }
    seen
}
