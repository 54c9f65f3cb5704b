//! What an export says of a club's games, and how it picks among them.

use inarow_protocol::v2::{Challenge, Format, Request};
use inarow_tests::{Home, inarow_server, next};
use serde_json::{Value, json};

use super::{Club, X_WINS, challenge, finish, terms};
use crate::{database_of, failure, records, run};

#[test]
fn a_tournaments_games_come_with_their_times_clock_and_round() {
    let club = Club::each(&[]).next().unwrap();
    let about = club.create(terms(Format::RoundRobin));
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| club.enter(&about, name));
    challenge(&mut ada, &mut bob, Challenge::new("bob"));
    finish(&mut ada, &mut bob, X_WINS);
    club.organise(Request::StartTournament(about));
    next!(ada, Started);
    ada.send(Request::Resign);
    next!(ada, Ended);

    let output = run(&club.home, &["export", "--tournament", "1"]).stdout;
    let game: Value = serde_json::from_slice(&output).unwrap();
    let fields = ["game", "tournament", "round", "clock", "rated"].map(|field| &game[field]);
    assert_eq!(json!(fields), json!([2, 1, 1, "600+0", true]));
    let [started, ended] = ["started_at", "ended_at"].map(|field| game[field].as_u64().unwrap());
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    assert!(now - 3600 < started && started <= ended && ended <= now);
    assert_eq!(run(&club.home, &["export", "--tournament", "2"]).stdout, b"");
}

#[cfg(unix)]
#[test]
fn dates_are_local_and_take_in_both_ends() {
    let home = Home::new();
    database_of(&home, 72);
    let hourly = "UPDATE finished SET ended_at = unixepoch('2026-03-13') + 3600 * id";
    rusqlite::Connection::open(home.join("db")).unwrap().execute(hourly, []).unwrap();
    for (zone, flags, first, last) in [
        ("UTC0", &["--since", "2026-03-14", "--until", "2026-03-14"][..], 24, 47),
        ("JST-9", &["--since", "2026-03-14", "--until", "2026-03-14"], 15, 38),
        ("UTC0", &["--since", "2026-03-14 19:00"], 43, 72),
        ("JST-9", &["--until", "2026-03-13T05:00Z"], 1, 5),
        ("JST-9", &["--until", "2026-03-13 05:00+01:00"], 1, 4),
        ("JST-9", &["--until", "2026-03-13 05:00+00:00"], 1, 5),
        // The clocks go forward on this day, which has 23 hours.
        ("CET-1CEST,M3.2.6,M10.5.0/3", &["--since", "2026-03-14", "--until", "2026-03-14"], 23, 45),
    ] {
        let mut command = home.command(inarow_server());
        let output = command.args(["export", "--db", "db"]).args(flags).env("TZ", zone).output();
        let numbers: Vec<_> = records(&output.unwrap()).iter().map(|game| game.game).collect();
        assert_eq!(numbers, Vec::from_iter(first..=last), "{zone} {flags:?}");
    }
    for flags in [&["--since=03/04/2026"][..], &["--since=2026-03-15", "--until=2026-03-14"]] {
        assert_eq!(failure(&home, &[&["export", "--db=db"], flags].concat()).0, 2);
    }
}
