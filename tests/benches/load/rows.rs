//! The measures of CPU and memory, each against its target.

use std::time::{Duration, Instant};

use inarow_protocol::wire::Encoding::{Bincode, Json};
use inarow_protocol::{Clock, Event, Opponent, Request, Rules, Seek, Side, parse_moves};
use inarow_tests::{Home, ServerProcess, cell, inarow_server};

use crate::crowd::{self, Client, Table, play, together};
use crate::gauges::{cost, cpu_time, kibibytes};
use crate::results::Line;
use crate::{Length, relay};

/// Compared measures take turns this often, so that a noisy moment falls on all of them alike.
fn rounds(length: Length) -> usize {
    length.pick(9, 3)
}

/// The costs of a move in bincode, in JSON and with the database, each beside the relay's.
fn beside_the_relay(length: Length, tables: usize, games: usize) -> [Vec<[f64; 2]>; 3] {
    let home = Home::new();
    let relay = relay::start(&home);
    crowd::run(async {
        let mut floor = Table::at_relay(&relay, tables).await;
        let mut servers = Vec::new();
        for (encoding, storage) in [(Bincode, "--memory"), (Json, "--memory"), (Bincode, "--db=a")]
        {
            let server = ServerProcess::start(&home, &[storage]);
            servers.push((Table::at_server(&server, encoding, tables).await, server));
        }
        let mut costs = [const { Vec::new() }; 3];
        for _ in 0..rounds(length) {
            let floor = cost(&relay, play(&mut floor, games)).await;
            for ((tables, server), costs) in servers.iter_mut().zip(&mut costs) {
                costs.push([cost(server, play(tables, games)).await, floor]);
            }
        }
        costs
    })
}

pub fn cpu(length: Length) -> Vec<Line> {
    let [bincode, json, stored] = beside_the_relay(length, 200, 2);
    vec![
        Line::ratio("CPU a move over the relay's: bincode", Some(1.5), &bincode),
        Line::ratio("  JSON", Some(2.0), &json),
        Line::ratio("  bincode with the database", Some(2.5), &stored),
    ]
}

/// With one table, no two moves share a wake-up or a transaction.
pub fn alone(length: Length) -> Vec<Line> {
    let [bincode, json, stored] = beside_the_relay(length, 1, 40);
    vec![
        Line::ratio("CPU a move at a lone table: bincode", None, &bincode),
        Line::ratio("  JSON", None, &json),
        Line::ratio("  bincode with the database", None, &stored),
    ]
}

/// When 9,000 tables all move at once, the system's own cost for a socket grows, and the relay shows
/// by how much. When all but 100 of them only think, what is left is the server's part.
pub fn tables(length: Length) -> Vec<Line> {
    const FEW: usize = 100;
    const MANY: usize = 9000;

    async fn among_thinkers(server: &ServerProcess, many: &mut Vec<Table>) -> f64 {
        let mut few = many.split_off(MANY - FEW);
        together(many, async |mut table| {
            table.sit().await;
            table
        })
        .await;
        let each = cost(server, play(&mut few, 10)).await;
        together(many, async |mut table| {
            table.resign().await;
            table
        })
        .await;
        many.append(&mut few);
        each
    }

    let (home, rounds) = (Home::new(), length.pick(3, 1));
    let mut lines = crowd::run(async {
        let [small, large] = [(); 2].map(|()| ServerProcess::start(&home, &["--memory"]));
        let empty = kibibytes(&large);
        let mut few = Table::at_server(&small, Bincode, FEW).await;
        let mut many = Table::at_server(&large, Bincode, MANY).await;
        let (mut thinking, mut moving) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            let among = among_thinkers(&large, &mut many).await;
            let base = cost(&small, play(&mut few, 10)).await;
            thinking.push([among, base]);
            moving.push([cost(&large, play(&mut many, 1)).await, base]);
        }
        let memory = Line {
            measure: "memory for a seated player",
            value: (kibibytes(&large) - empty) / (2 * MANY) as f64,
            unit: " KiB",
            target: Some(6.0),
            detail: format!("18,000 players; the empty server has {:.1} MiB", empty / 1024.0),
        };
        vec![
            memory,
            Line::ratio("CPU a move, 9,000 tables over 100: 100 move", Some(1.25), &thinking),
            Line::ratio("  all move at once", Some(1.25), &moving),
        ]
    });
    lines.push(crowd::run(async {
        let [small, large] = [(); 2].map(|()| relay::start(&home));
        let mut few = Table::at_relay(&small, FEW).await;
        let mut many = Table::at_relay(&large, MANY).await;
        let mut moving = Vec::new();
        for _ in 0..rounds {
            let base = cost(&small, play(&mut few, 10)).await;
            moving.push([cost(&large, play(&mut many, 1)).await, base]);
        }
        Line::ratio("  the same for the relay", None, &moving)
    }));
    lines
}

/// Each game is one move from its end when it starts, and is stored.
pub fn games(length: Length) -> Vec<Line> {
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
        let (first, all) = length.pick((100_000, 1_000_000), (50_000, 150_000));
        finish(&mut clients, first).await;
        let (early, start) = (kibibytes(&server) / 1024.0, Instant::now());
        finish(&mut clients, all - first).await;
        let rate = (all - first) as f64 / start.elapsed().as_secs_f64();
        let late = kibibytes(&server) / 1024.0;
        let detail = format!("{late:.1} MiB against {early:.1}; {rate:.0} games a second");
        let measure = length
            .pick("memory, 1,000,000 games over 100,000", "memory, 150,000 games over 50,000");
        vec![Line { measure, value: late / early, unit: "×", target: Some(1.05), detail }]
    })
}

/// All seeks are public and for gomoku. Each has a clock of its own, so none fits another.
pub fn pairing(length: Length) -> Vec<Line> {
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
        const TIMES: usize = 50;
        together(tables, |mut table| async move {
            for _ in 0..TIMES {
                table.sit().await;
                table.resign().await;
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
        let mut costs = vec![[0.0; 2]; rounds(length)];
        for round in &mut costs {
            for (slot, (server, tables)) in round.iter_mut().zip(&mut lobbies) {
                *slot = cost(server, pair(tables)).await;
            }
        }
        vec![Line::ratio("CPU a pairing, 10,000 seeks over 100", Some(2.0), &costs)]
    })
}

/// The full wait is long enough for the system to probe every socket.
pub fn idle(length: Length) -> Vec<Line> {
    let wait = Duration::from_secs(length.pick(6, 1));
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    crowd::run(async {
        let mut tables = Table::at_server(&server, Bincode, 1000).await;
        for table in &mut tables {
            table.sit().await;
        }
        let before = cpu_time(&server);
        tokio::time::sleep(wait).await;
        let used = cpu_time(&server) - before;
        let (measure, detail) =
            ("idle, 2,000 connections: share of a core", format!("{used:.1?} in {wait:?}"));
        vec![Line {
            measure,
            value: 100.0 * used.div_duration_f64(wait),
            unit: "%",
            target: Some(1.0),
            detail,
        }]
    })
}
