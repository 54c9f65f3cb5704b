//! Programs in a server's tournament.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use inarow_tests::{PATIENCE, ServerProcess};
use serde_json::{Value, json};

use crate::support::{Lab, PYTHON, ROOT, Running, each};

const KEY: &str = "the-organisers-own-key";

/// The organiser's connection.
struct Organiser(BufReader<TcpStream>);

impl Organiser {
    fn send(&mut self, request: Value) {
        writeln!(self.0.get_mut(), "{request}").unwrap();
    }

    /// The first news of the tournament for which the test holds.
    fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        let events = (&mut self.0).lines().map(|line| line.unwrap().parse::<Value>().unwrap());
        let mut events = events.inspect(|event| assert_ne!(event["type"], "error", "{event}"));
        events.find(|event| event["type"] == "tournament" && holds(event)).unwrap()
    }
}

#[test]
fn programs_enter_an_arena_under_their_own_names_and_leave_when_it_ends() {
    let lab = Lab::default();
    lab.write("organiser", KEY);
    lab.write("other", "somebody-elses-own-key");
    let server = ServerProcess::start(&lab.0, &["--memory", "--organiser-key", "organiser"]);
    let stream = TcpStream::connect(server.address()).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut organiser = Organiser(BufReader::new(stream));
    organiser.send(json!({"type": "hello", "version": 2, "name": "host", "key": KEY}));
    organiser.send(json!({"type": "follow", "lists": true}));
    organiser.send(json!({"type": "create_tournament", "format": "arena", "clock": "600+1",
        "rules": "9,9,5,renju", "start": "swap2", "pause": 0}));
    organiser.until(|_| true);

    let bot = format!("bot --server {} --tournament 1", server.address());
    let engine = lab.start(&format!("{bot} --player @inarow,nodes=200 --name ada --out g"));
    let piped = lab.start(&format!("{bot} --player @script --name bob"));
    let mut script = lab.0.command(&*PYTHON);
    script.arg(format!("{ROOT}/client/examples/bot.py"));
    let script = Running(script.args([&server.address().to_string(), "cy", "1"]).spawn().unwrap());
    organiser.until(|news| news["entrants"] == 3);
    organiser.send(json!({"type": "start_tournament", "tournament": 1}));
    organiser.until(|news| {
        let games = |it: &Value| ["wins", "draws", "losses"].map(|n| it[n].as_u64().unwrap_or(0));
        news["players"].as_array().unwrap().iter().all(|it| games(it).iter().sum::<u64>() >= 2)
    });
    organiser.send(json!({"type": "stop_tournament", "tournament": 1}));
    let end = organiser.until(|news| news["state"] == "finished");
    for mut program in [engine, piped, script] {
        assert!(program.0.wait().unwrap().success());
    }
    let players = end["players"].as_array().unwrap();
    assert_eq!(each(players, "kind"), json!(["program", "program", "program"]));
    assert!(
        lab.games("g").iter().all(|game| game["tournament"] == 1 && game["reason"] != "resign")
    );

    let errors =
        |key: &str| lab.command(&format!("{bot} --name ada {key}")).output().unwrap().stderr;
    let is_renamed = |key| String::from_utf8_lossy(&errors(key)).contains("the name ada is taken");
    assert_eq!([is_renamed(""), is_renamed("--key other")], [false, true]);
}
