//! How long two people wait for each other's moves while the server has other work.

use std::thread;
use std::time::{Duration, Instant};

use inarow_protocol::Rules;
use inarow_protocol::v2::{Event, Move, Seek};
use inarow_protocol::wire::Encoding::Bincode;
use inarow_tests::ServerProcess;

use crate::crowd::{PLIES, script};

/// The median, the 99th percentile and the greatest, in milliseconds.
pub fn percentiles(times: &mut [Duration]) -> [f64; 3] {
    times.sort();
    [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1000.0)
}

/// From sending a move until the other player has it.
pub fn time_moves(server: &ServerProcess, is_over: impl Fn() -> bool) -> Vec<Duration> {
    let mut times = Vec::new();
    while times.is_empty() || !is_over() {
        let seek = Seek::new().rules(Rules::GOMOKU);
        let mut players: [_; 2] = server.table([Bincode; 2], seek).into();
        for ply in 0..PLIES {
            thread::sleep(Duration::from_millis(2));
            let sent = Instant::now();
            players[ply % 2].send(Move::new(script(ply)));
            assert!(matches!(players[1 - ply % 2].recv(), Event::Moved(_)));
            times.push(sent.elapsed());
            players[ply % 2].recv();
        }
    }
    times
}
