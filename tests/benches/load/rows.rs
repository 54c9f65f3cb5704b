//! The measures of CPU and memory, each against its target.

use std::fmt;
use std::time::{Duration, Instant};

use inarow_protocol::wire::Encoding::{Bincode, Json};
use inarow_protocol::{Clock, Event, Opponent, Request, Rules, Seek, Side, parse_moves};
use inarow_tests::{Home, ServerProcess, cell, inarow_server};

use crate::crowd::{self, Client, Table, play, together};
use crate::gauges::{cost, cpu_time, kibibytes, median};
use crate::relay;

/// Compared measures take turns this often, so that a noisy moment falls on all of them alike.
const ROUNDS: usize = 5;

/// A line of the results.
pub struct Line {
    pub measure: &'static str,
    pub value: f64,
    pub unit: &'static str,
    /// The most that the value should be.
    pub target: f64,
    pub detail: String,
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { measure, value, unit, target, detail } = self;
        let verdict = if value <= target { "met" } else { "MISSED" };
        let target = format!("≤ {target}{unit}");
        write!(formatter, "{measure:44} {value:6.2}{unit:4} {target:8} {verdict:6} {detail}")
    }
}

/// The median ratio of two costs that were measured in turn.
fn ratio(measure: &'static str, target: f64, pairs: &[[f64; 2]]) -> Line {
    let [ours, base] = [0, 1].map(|which| median(pairs.iter().map(|pair| pair[which])));
    let value = median(pairs.iter().map(|[ours, base]| ours / base));
    Line { measure, value, unit: "×", target, detail: format!("{ours:.1} µs against {base:.1}") }
}

pub fn cpu() -> Vec<Line> {
    let home = Home::new();
    let relay = relay::start(&home);
    let kinds = [
        ("CPU a move over the relay's: bincode", 1.5, Bincode, "--memory"),
        ("  JSON", 2.0, Json, "--memory"),
        ("  bincode with the database", 2.5, Bincode, "--db=load.db"),
    ];
    crowd::run(async {
        let mut floor = Table::at_relay(&relay, 200).await;
        let mut runs = Vec::new();
        for (_, _, encoding, storage) in kinds {
            let server = ServerProcess::start(&home, &[storage]);
            runs.push((Table::at_server(&server, encoding, 200).await, server, Vec::new()));
        }
        for _ in 0..ROUNDS {
            let floor = cost(&relay, play(&mut floor, 4)).await;
            for (tables, server, costs) in &mut runs {
                costs.push([cost(server, play(tables, 4)).await, floor]);
            }
        }
        kinds.iter().zip(&runs).map(|(kind, (.., costs))| ratio(kind.0, kind.1, costs)).collect()
    })
}

pub fn tables() -> Vec<Line> {
    /// The cost of a move at 9,000 tables, and at 100 before and after.
    async fn costs(server: &ServerProcess, many: &mut Vec<Table>) -> [f64; 2] {
        let mut few = many.split_off(many.len() - 100);
        let before = cost(server, play(&mut few, 10)).await;
        many.append(&mut few);
        let crowded = cost(server, play(many, 1)).await;
        let mut few = many.split_off(many.len() - 100);
        [crowded, f64::midpoint(before, cost(server, play(&mut few, 10)).await)]
    }

    let home = Home::new();
    let [relay_many, relay_few] = crowd::run(async {
        let relay = relay::start(&home);
        costs(&relay, &mut Table::at_relay(&relay, 9000).await).await
    });
    crowd::run(async {
        let server = ServerProcess::start(&home, &["--memory"]);
        let empty = kibibytes(&server);
        let mut many = Table::at_server(&server, Bincode, 9000).await;
        let mut growth =
            ratio("CPU a move, 9,000 tables over 100", 1.25, &[costs(&server, &mut many).await]);
        growth.detail += &format!("; the relay {relay_many:.1} against {relay_few:.1}");
        let each = (kibibytes(&server) - empty) / 18_000.0;
        let detail = format!("18,000 players; the empty server has {:.1} MiB", empty / 1024.0);
        let measure = "memory for a seated player";
        vec![growth, Line { measure, value: each, unit: " KiB", target: 6.0, detail }]
    })
}

/// Each game is one move from its end when it starts, and is stored.
pub fn games() -> Vec<Line> {
    const CLIENTS: usize = 50;
    const AT_ONCE: usize = 10;

    async fn finish(clients: &mut Vec<Client>, games: usize) {
        let opening = parse_moves("a1 a2 b1 b2").ok();
        let seek =
            Seek { opponent: Some(Opponent::Bot), side: Some(Side::X), opening, ..Seek::default() };
        let game = [Request::Seek(seek), Request::Move { cell: cell("c1"), ply: None }];
        let requests: Vec<_> = game.iter().cycle().take(2 * AT_ONCE).cloned().collect();
        together(clients, |mut client| {
            let requests = requests.clone();
            async move {
                for _ in 0..games / CLIENTS / AT_ONCE {
                    client.send(&requests).await;
                    for _ in 0..AT_ONCE {
                        client.until(|event| matches!(event, Event::Ended { .. })).await;
                    }
                }
                client
            }
        })
        .await;
    }

    let home = Home::new();
    let mut command = home.command(inarow_server());
    command.args(["--listen", "127.0.0.1:0", "--db", "load.db"]).env("RUST_LOG", "warn");
    let server = ServerProcess::spawn(&home, &mut command);
    crowd::run(async {
        let mut clients = Vec::new();
        for number in 0..CLIENTS {
            clients.push(Client::greeted(&server, Bincode, &format!("ada{number}")).await);
        }
        finish(&mut clients, 100_000).await;
        let (early, start) = (kibibytes(&server) / 1024.0, Instant::now());
        finish(&mut clients, 900_000).await;
        let (late, rate) = (kibibytes(&server) / 1024.0, 900_000.0 / start.elapsed().as_secs_f64());
        let detail = format!("{late:.1} MiB against {early:.1}; {rate:.0} games a second");
        let measure = "memory, 1,000,000 games over 100,000";
        vec![Line { measure, value: late / early, unit: "×", target: 1.05, detail }]
    })
}

/// All seeks are public and for gomoku. Each has a clock of its own, so none fits another.
pub fn pairing() -> Vec<Line> {
    fn seek(seconds: usize) -> Seek {
        let clock = Clock::from_millis(1000 * seconds as u32, 0).ok();
        Seek {
            rules: Some(Rules::GOMOKU),
            opponent: Some(Opponent::Human),
            clock,
            ..Seek::default()
        }
    }

    async fn pair(tables: &mut Vec<Table>) -> usize {
        const TIMES: usize = 100;
        together(tables, |mut table| async move {
            for _ in 0..TIMES {
                table.sit().await;
                table.players[0].send(&[Request::Resign]).await;
                table.both_hear(|event| matches!(event, Event::Ended { .. })).await;
            }
            table
        })
        .await;
        tables.len() * TIMES
    }

    let home = Home::new();
    crowd::run(async {
        let (mut lobbies, mut waiting) = (Vec::new(), Vec::new());
        for size in [10_000, 100] {
            let server = ServerProcess::start(&home, &["--memory"]);
            for number in 0..size {
                let mut client = Client::greeted(&server, Bincode, "cy").await;
                client.send(&[Request::Seek(seek(1000 + number))]).await;
                client.until(|event| matches!(event, Event::Waiting { .. })).await;
                waiting.push(client);
            }
            let mut tables = Table::at_server(&server, Bincode, 50).await;
            tables
                .iter_mut()
                .zip(100..)
                .for_each(|(table, seconds)| table.seek = Some(seek(seconds)));
            lobbies.push((server, tables));
        }
        let mut costs = [[0.0; 2]; ROUNDS];
        for round in &mut costs {
            for (slot, (server, tables)) in round.iter_mut().zip(&mut lobbies) {
                *slot = cost(server, pair(tables)).await;
            }
        }
        vec![ratio("CPU a pairing, 10,000 seeks over 100", 2.0, &costs)]
    })
}

/// The wait is long enough for the system to probe every socket.
pub fn idle() -> Vec<Line> {
    const WAIT: Duration = Duration::from_secs(6);
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    crowd::run(async {
        let mut tables = Table::at_server(&server, Bincode, 1000).await;
        for table in &mut tables {
            table.sit().await;
        }
        let before = cpu_time(&server);
        tokio::time::sleep(WAIT).await;
        let used = cpu_time(&server) - before;
        let (measure, detail) =
            ("idle, 2,000 connections: share of a core", format!("{used:.1?} in {WAIT:?}"));
        vec![Line {
            measure,
            value: 100.0 * used.div_duration_f64(WAIT),
            unit: "%",
            target: 1.0,
            detail,
        }]
    })
}
