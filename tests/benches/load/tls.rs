//! What TLS costs: a move, a seat, and a crowd's handshakes to those who are playing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use inarow_tests::Home;
use tokio::task::JoinSet;

use crate::client::{Client, Wire};
use crate::crowd;
use crate::delays::{percentiles, time_moves};
use crate::moves::{Case, beside_the_relay};
use crate::results::Line;
use crate::rows::seated_memory;
use crate::setup::Setup;

pub fn tls(setup: &Setup) -> Vec<Line> {
    let case = Case("CPU a move over the relay's: TLS", Some(1.6), Wire::Tls, "--memory");
    let mut lines = beside_the_relay(setup, &[case], setup.crowd(200), 2);
    lines.push(seated_memory(setup, "memory for a seated player over TLS", Wire::Tls));
    lines.push(handshakes(setup));
    lines
}

fn handshakes(setup: &Setup) -> Line {
    let (home, crowds) = (Home::new(), setup.pick(20, 3));
    let (server, is_over) = (setup.serve(&home, &["--db", "db"]), AtomicBool::new(false));
    let mut moves = thread::scope(|scope| {
        let people = scope.spawn(|| time_moves(&server, || is_over.load(Ordering::Relaxed)));
        crowd::run(async {
            for _ in 0..crowds {
                let arrivals =
                    (0..setup.crowd(200)).map(|_| Client::connect(server.address(), Wire::Tls));
                arrivals.collect::<JoinSet<_>>().join_all().await;
            }
        });
        is_over.store(true, Ordering::Relaxed);
        people.join().unwrap()
    });
    let (count, [middle, high, worst]) = (moves.len(), percentiles(&mut moves));
    Line {
        measure: "worst delay of a move beside 200 handshakes",
        value: worst,
        unit: " ms",
        target: Some(50.0),
        detail: format!("{crowds} crowds; {count} moves, median {middle:.2}, 99th {high:.1}"),
    }
}
