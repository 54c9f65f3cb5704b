//! What a tournament costs those who play beside it, and what a long past costs a server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{fs, thread};

use inarow_protocol::v2::{
    AboutTournament, AskRatings, CreateTournament, Event, Format, Hello, Key, Request, Stage,
    VERSION,
};
use inarow_protocol::wire::Encoding::Bincode;
use inarow_protocol::{Rules, Side};
use inarow_tests::{Home, ServerProcess, member};
use tokio::task::JoinSet;

use crate::client::{Client, Wire};
use crate::crowd;
use crate::delays::{percentiles, time_moves};
use crate::gauges::cost;
use crate::results::Line;
use crate::setup::Setup;

const WIRE: Wire = Wire::Tcp(Bincode);
pub const ORGANISER: &str = "the organiser's long secret";

/// Every game ends as soon as it starts, so the server does nothing but pair and announce.
pub fn swiss(setup: &Setup) -> Vec<Line> {
    let (players, rounds) = (setup.crowd(256).next_multiple_of(2), setup.pick(8, 3));
    let home = Home::new();
    fs::write(home.join("key"), ORGANISER).unwrap();
    let server = setup.serve(&home, &["--db", "db", "--organiser-key", "key"]);
    let is_over = AtomicBool::new(false);
    let (mut moves, games) = thread::scope(|scope| {
        crowd::run(async {
            let (mut organiser, about) = open_swiss(&server, rounds).await;
            let mut entrants = JoinSet::new();
            for number in 0..players {
                let mut entrant =
                    Client::saying(&server, WIRE, member(&format!("p{number}"))).await;
                entrant.send(Request::Enter(about.clone())).await;
                entrant.until(|event| matches!(event, Event::Tournament(_))).await;
                entrants.spawn(resign_as_x(entrant));
            }
            let people = scope.spawn(|| time_moves(&server, || is_over.load(Ordering::Relaxed)));
            organiser.send(Request::StartTournament(about)).await;
            let mut games = Vec::new();
            while let Some(resigned) = entrants.join_next().await {
                games.push(resigned);
            }
            is_over.store(true, Ordering::Relaxed);
            (people.join().unwrap(), games.into_iter().map(Result::unwrap).sum::<usize>())
        })
    });
    assert_eq!(games, players / 2 * rounds as usize);
    let (count, [middle, high, worst]) = (moves.len(), percentiles(&mut moves));
    vec![Line {
        measure: "worst delay of a move beside a Swiss of 256",
        value: worst,
        unit: " ms",
        target: Some(100.0),
        detail: format!("{rounds} rounds; {count} moves, median {middle:.2}, 99th {high:.1}"),
    }]
}

async fn open_swiss(server: &ServerProcess, rounds: u32) -> (Client, AboutTournament) {
    let hello = Hello::new(VERSION, "host").key(Key::new(ORGANISER));
    let mut organiser = Client::saying(server, WIRE, hello).await;
    let terms = CreateTournament::new(Format::Swiss).rules(Rules::GOMOKU).rounds(rounds);
    organiser.send(terms.clock("600+0".parse().ok()).pause(0.0)).await;
    loop {
        if let Event::Tournament(swiss) = organiser.recv().await {
            return (organiser, AboutTournament::new(swiss.tournament));
        }
    }
}

/// Until the tournament is over. Gives the number of games that it resigned.
async fn resign_as_x(mut client: Client) -> usize {
    let mut games = 0;
    loop {
        match client.until(|event| matches!(event, Event::Started(_) | Event::Tournament(_))).await
        {
            Event::Started(started) if started.you == Some(Side::X) => {
                client.send(Request::Resign).await;
                games += 1;
            }
            Event::Tournament(swiss) if swiss.state == Stage::Finished => return games,
            _ => {}
        }
    }
}

/// A start lasts from the launch to the first welcome, which is as long as players wait.
pub fn past(setup: &Setup) -> Vec<Line> {
    const ASKED: usize = 50;

    let sizes = [1_000_000, 10_000].map(|games| setup.crowd(games));
    let homes = sizes.map(|games| crate::past::home_with(setup, games, games / 10));
    let (mut starts, mut ratings) = (Vec::new(), Vec::new());
    for _ in 0..setup.rounds() {
        let [large, small] = homes.each_ref().map(|home| {
            crowd::run(async {
                fs::remove_file(home.join("server.log")).unwrap();
                let launch = Instant::now();
                let server = setup.serve(home, &["--db", "db"]);
                let mut client = Client::saying(&server, WIRE, member("ada")).await;
                let start = launch.elapsed().as_secs_f64() * 1e6;
                // The check's thread would be counted with the requests.
                server.logs("found whole");
                let ask = async {
                    for _ in 0..ASKED {
                        client.send(Request::Ratings(AskRatings::new().rules(Rules::GOMOKU))).await;
                        let answer = client.until(|event| matches!(event, Event::Ratings(_))).await;
                        assert!(matches!(answer, Event::Ratings(best) if best.players.len() > 9));
                    }
                    ASKED
                };
                [start, cost(&server, ask).await]
            })
        });
        starts.push([large[0], small[0]]);
        ratings.push([large[1], small[1]]);
    }
    vec![
        Line::ratio("start-up, 1,000,000 rated games over 10,000", Some(2.0), &starts),
        Line::ratio("  CPU for `ratings`", Some(2.0), &ratings),
    ]
}
