//! How CPU and memory grow with the tables, the stored games and the seeks.

use std::time::{Duration, Instant};

use inarow_protocol::v2::{Event, Move, Request, Seek};
use inarow_protocol::{Clock, Opponent, Rules, Side, parse_moves};
use inarow_tests::{Home, ServerProcess, cell};

use crate::client::{BINCODE, Client, Wire};
use crate::crowd::{self, Table, play, together};
use crate::gauges::{cost, cpu_time, kibibytes};
use crate::relay;
use crate::results::Line;
use crate::setup::Setup;

/// When 9,000 tables all move at once, the system's own cost for a socket grows, and the relay shows
/// by how much. When all but 100 of them only think, what is left is the server's part.
pub fn tables(setup: &Setup) -> Vec<Line> {
    async fn among_thinkers(server: &ServerProcess, many: &mut Vec<Table>, moving: usize) -> f64 {
        let mut few = many.split_off(many.len() - moving);
        crowd::sit(many).await;
        let each = cost(server, play(&mut few, 10)).await;
        together(many, async |mut table| {
            table.resign().await;
            table
        })
        .await;
        many.append(&mut few);
        each
    }

    let (few_tables, many_tables) = (setup.crowd(100), setup.crowd(9000));
    let (home, rounds) = (Home::new(), setup.pick(3, 1));
    let mut lines = crowd::run(async {
        let [small, large] = [(); 2].map(|()| setup.serve(&home, &["--memory"]));
        let empty = kibibytes(&large);
        let mut few = Table::at_server(&small, BINCODE, few_tables).await;
        let mut many = Table::at_server(&large, BINCODE, many_tables).await;
        let (mut thinking, mut moving) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            let among = among_thinkers(&large, &mut many, few_tables).await;
            let base = cost(&small, play(&mut few, 10)).await;
            thinking.push([among, base]);
            moving.push([cost(&large, play(&mut many, 1)).await, base]);
        }
        let memory = Line {
            measure: "memory for a seated player",
            value: (kibibytes(&large) - empty) / (2 * many_tables) as f64,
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
        let mut few = Table::at_relay(&small, few_tables).await;
        let mut many = Table::at_relay(&large, many_tables).await;
        let mut moving = Vec::new();
        for _ in 0..rounds {
            let base = cost(&small, play(&mut few, 10)).await;
            moving.push([cost(&large, play(&mut many, 1)).await, base]);
        }
        Line::ratio("  the same for the relay", None, &moving)
    }));
    lines
}

pub fn seated_memory(setup: &Setup, measure: &'static str, wire: Wire) -> Line {
    let home = Home::new();
    let server = setup.serve(&home, &["--memory"]);
    let (empty, count) = (kibibytes(&server), setup.crowd(2500));
    let seated = crowd::run(async {
        let mut tables = Table::at_server(&server, wire, count).await;
        play(&mut tables, 1).await;
        crowd::sit(&mut tables).await;
        kibibytes(&server)
    });
    let detail = format!("{} players, each in their second game", 2 * count);
    Line {
        measure,
        value: (seated - empty) / (2 * count) as f64,
        unit: " KiB",
        target: Some(16.0),
        detail,
    }
}

/// Each game is one move from its end when it starts, and is stored.
pub fn games(setup: &Setup) -> Vec<Line> {
    const CLIENTS: usize = 50;
    const AT_ONCE: usize = 10;

    async fn finish(clients: &mut Vec<Client>, games: usize) {
        let opening = parse_moves("a1 a2 b1 b2").ok();
        let seek = Seek::new().opponent(Opponent::Bot).side(Side::X).opening(opening);
        let game: [Request; 2] = [seek.into(), Move::new(cell("c1")).into()];
        let requests: Vec<_> = game.iter().cycle().take(2 * AT_ONCE).cloned().collect();
        together(clients, |mut client| {
            let requests = requests.clone();
            async move {
                for _ in 0..games / CLIENTS / AT_ONCE {
                    client.send_all(&requests).await;
                    for _ in 0..AT_ONCE {
                        client.until(|event| matches!(event, Event::Ended(_))).await;
                    }
                }
                client
            }
        })
        .await;
    }

    let home = Home::new();
    let mut command = setup.command(&home, &["--db", "load.db"]);
    let server = ServerProcess::spawn(&home, command.env("RUST_LOG", "warn"));
    crowd::run(async {
        let mut clients = Vec::new();
        for number in 0..CLIENTS {
            clients.push(Client::greeted(&server, BINCODE, &format!("ada{number}")).await);
        }
        let [first, all] =
            setup.pick([100_000, 1_000_000], [50_000, 150_000]).map(|n| setup.crowd(n));
        finish(&mut clients, first).await;
        let (early, start) = (kibibytes(&server) / 1024.0, Instant::now());
        finish(&mut clients, all - first).await;
        let rate = (all - first) as f64 / start.elapsed().as_secs_f64();
        let late = kibibytes(&server) / 1024.0;
        let detail = format!("{late:.1} MiB against {early:.1}; {rate:.0} games a second");
        let measure =
            setup.pick("memory, 1,000,000 games over 100,000", "memory, 150,000 games over 50,000");
        vec![Line { measure, value: late / early, unit: "×", target: Some(1.05), detail }]
    })
}

/// All seeks are public and for gomoku. Each has a clock of its own, so none fits another.
pub fn pairing(setup: &Setup) -> Vec<Line> {
    fn seek(seconds: usize) -> Seek {
        let clock = Clock::from_millis(1000 * seconds as u32, 0).ok();
        Seek::new().rules(Rules::GOMOKU).opponent(Opponent::Human).clock(clock)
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
            let server = setup.serve(&home, &["--memory"]);
            for number in 0..setup.crowd(size) {
                let mut client = Client::greeted(&server, BINCODE, "cy").await;
                client.send(seek(1000 + number)).await;
                client.until(|event| matches!(event, Event::Waiting(_))).await;
                waiting.push(client);
            }
            let mut tables = Table::at_server(&server, BINCODE, setup.crowd(50)).await;
            tables
                .iter_mut()
                .zip(100..)
                .for_each(|(table, seconds)| table.seek = Some(seek(seconds)));
            lobbies.push((server, tables));
        }
        let mut costs = vec![[0.0; 2]; setup.rounds()];
        for round in &mut costs {
            for (slot, (server, tables)) in round.iter_mut().zip(&mut lobbies) {
                *slot = cost(server, pair(tables)).await;
            }
        }
        vec![Line::ratio("CPU a pairing, 10,000 seeks over 100", Some(2.0), &costs)]
    })
}

/// The full wait is long enough for the system to probe every socket.
pub fn idle(setup: &Setup) -> Vec<Line> {
    let wait = Duration::from_secs(setup.pick(6, 1));
    let home = Home::new();
    let server = setup.serve(&home, &[]);
    crowd::run(async {
        let mut tables = Table::at_server(&server, BINCODE, setup.crowd(1000)).await;
        crowd::sit(&mut tables).await;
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
