//! The CPU that a move costs, beside what it costs the relay and the last release.

use inarow_protocol::wire::Encoding::Json;
use inarow_tests::Home;

use crate::client::{BINCODE, Wire};
use crate::crowd::{self, Table, play};
use crate::gauges::cost;
use crate::relay;
use crate::results::{Line, OVER_RELEASE};
use crate::setup::Setup;

/// A line's words and target, how its clients speak, and where its server stores.
pub struct Case(pub &'static str, pub Option<f64>, pub Wire, pub &'static str);

pub fn cpu(setup: &Setup) -> Vec<Line> {
    let cases = [
        Case("CPU a move over the relay's: bincode", Some(1.5), BINCODE, "--memory"),
        Case("  JSON", Some(1.2), Wire::Tcp(Json), "--memory"),
        Case("  bincode with the database", Some(2.5), BINCODE, "--db=a"),
    ];
    beside_the_relay(setup, &cases, setup.crowd(200), 2)
}

/// With one table, no two moves share a wake-up or a transaction.
pub fn alone(setup: &Setup) -> Vec<Line> {
    let cases = [
        Case("CPU a move at a lone table: bincode", None, BINCODE, "--memory"),
        Case("  JSON", None, Wire::Tcp(Json), "--memory"),
        Case("  bincode with the database", None, BINCODE, "--db=a"),
    ];
    beside_the_relay(setup, &cases, 1, setup.crowd(40))
}

pub fn beside_the_relay(setup: &Setup, cases: &[Case], tables: usize, games: usize) -> Vec<Line> {
    let (home, release) = (Home::new(), setup.of_release());
    let relay = relay::start(&home);
    crowd::run(async {
        let mut floor = Table::at_relay(&relay, tables).await;
        // For each case our server, and then the release's.
        let mut servers = Vec::new();
        for (case, &Case(_, _, wire, storage)) in cases.iter().enumerate() {
            for setup in [setup].into_iter().chain(release.as_ref().filter(|_| wire.is_released()))
            {
                let home = Home::new();
                let server = setup.serve(&home, &[storage]);
                servers.push((case, Table::at_server(&server, wire, tables).await, server, home));
            }
        }
        let (mut over_relay, mut over_release) =
            (vec![vec![]; cases.len()], vec![vec![]; cases.len()]);
        // A round is short and noisy, and a difference of a twentieth must show.
        for _ in 0..5 * setup.rounds() {
            let floor = cost(&relay, play(&mut floor, games)).await;
            let mut ours = None;
            for (case, tables, server, _) in &mut servers {
                let each = cost(server, play(tables, games)).await;
                match ours.replace((*case, each)) {
                    Some((same, ours)) if same == *case => over_release[same].push([ours, each]),
                    _ => over_relay[*case].push([each, floor]),
                }
            }
        }
        let mut lines = Vec::new();
        for (case, &Case(measure, target, ..)) in cases.iter().enumerate() {
            lines.push(Line::ratio(measure, target, &over_relay[case]));
            if !over_release[case].is_empty() {
                lines.push(Line::ratio(OVER_RELEASE.0, OVER_RELEASE.1, &over_release[case]));
            }
        }
        lines
    })
}
