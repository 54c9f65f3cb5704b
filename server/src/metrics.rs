//! The figures of a running server, served over HTTP in Prometheus's text format.

use std::fmt::{self, Display};
use std::io;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::bots::Load;
use crate::hub::Tally;
use crate::message::{Control, report};
use crate::transport::tcp;

const MAX_SCRAPES: usize = 16;
const MAX_HEAD: u64 = 8 * 1024;
const SCRAPE_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Figures {
    pub(crate) tally: Tally,
    pub(crate) waiting: usize,
    pub(crate) bots: Load,
    pub(crate) stalled: bool,
    pub(crate) slow_readers: u64,
    pub(crate) faults: u64,
}

impl Display for Figures {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tally, bots, .. } = self;
        let figures: [(&str, &dyn Display, &str); 12] = [
            ("connections", &tally.sockets, "Open sockets."),
            ("seeks", &self.waiting, "Players who wait for an opponent."),
            ("games", &tally.playing, "Games in progress."),
            ("bot_queue", &bots.waiting, "Bot moves that wait for a thread."),
            ("storage_stalled", &u8::from(self.stalled), "1 while the database cannot be written."),
            ("games_total", &tally.games_started, "Games started."),
            ("moves_total", &tally.moves, "Moves played."),
            ("refusals_total", &tally.refusals, "Requests answered with an error."),
            ("slow_readers_total", &self.slow_readers, "Connections dropped for not reading."),
            ("bot_searches_total", &bots.searches, "Searches by the bot."),
            ("bot_seconds_total", &bots.time.as_secs_f64(), "Time spent in those searches."),
            ("panics_total", &(self.faults + bots.failures), "Panics in the hub or the bot."),
        ];
        for (name, value, help) in figures {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            writeln!(formatter, "# HELP inarow_{name} {help}\n# TYPE inarow_{name} {kind}")?;
            writeln!(formatter, "inarow_{name} {value}")?;
        }
        Ok(())
    }
}

pub(crate) async fn serve(listener: TcpListener, control: Control) {
    let mut scrapes = JoinSet::new();
    loop {
        while scrapes.len() >= MAX_SCRAPES {
            scrapes.join_next().await;
        }
        let stream = tcp::accept(&listener).await;
        scrapes.spawn(timeout(SCRAPE_TIME, answer(stream, control.clone())));
    }
}

async fn answer(mut stream: TcpStream, control: Control) -> io::Result<()> {
    let mut head = BufReader::new((&mut stream).take(MAX_HEAD)).lines();
    let request = head.next_line().await?.unwrap_or_default();
    while head.next_line().await?.is_some_and(|header| !header.is_empty()) {}
    let words: Vec<&str> = request.split([' ', '?']).take(2).collect();
    let (status, body) = match words[..] {
        ["GET", "/metrics" | "/"] => match report(&control).await {
            Some(figures) => ("200 OK", figures.to_string()),
            None => ("503 Service Unavailable", "The server is stopping.\n".into()),
        },
        _ => ("404 Not Found", "Try GET /metrics.\n".into()),
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes()).await
}
