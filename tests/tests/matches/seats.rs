//! Scripts in a match, and programs at a server.

use std::io::Read;

use inarow_protocol::v2::{Ended, Event, Move, Request, Seek};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Offer, Opponent, Outcome, Reason, Rules, Side};
use inarow_tests::{Peer, ServerProcess, cell, next};
use serde_json::json;

use crate::support::{Lab, PYTHON, ROOT, Running, each, players};

#[test]
fn the_example_bot_beats_random_moves_and_repeats_with_the_seed() {
    let lab = Lab::default();
    let line = "match @script random --rules 7,6,4 --empty-board --games 12 --seed 1 --clock 60+1";
    let summary = lab.summary(&format!("{line} --concurrency 1 --out one"));
    assert!(summary["players"][0]["wins"].as_u64() > Some(9), "{summary}");
    assert_eq!(players(&summary, "forfeits"), json!([0, 0]));
    lab.run(&format!("{line} --out two"), 0);
    assert_eq!(each(&lab.games("one"), "moves"), each(&lab.games("two"), "moves"));
}

#[cfg(unix)]
#[test]
fn a_python_file_runs_however_it_was_saved() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let source = fs::read_to_string(format!("{ROOT}/client/examples/bot.py")).unwrap();
    let without_interpreter = source.split_once('\n').unwrap().1;
    for (text, mode) in [
        (&*source, 0o644),
        (without_interpreter, 0o755),
        (&source.replace('\n', "\r\n"), 0o755),
        (&source.replace(", flush=True", ""), 0o755),
    ] {
        let lab = Lab::default();
        lab.write("mine.py", text);
        fs::set_permissions(lab.0.join("mine.py"), fs::Permissions::from_mode(mode)).unwrap();
        let summary = lab.summary("match script:mine.py random --games 1 --movetime 20000");
        assert_eq!(players(&summary, "forfeits"), json!([0, 0]));
    }
}

#[test]
fn a_script_reads_any_name_whatever_the_systems_code_page() {
    let lab = Lab::default();
    lab.script("mine.py", "return free[0]");
    let mut command =
        lab.command("match script:mine.py random:name=Łucja --games 1 --movetime 20000");
    let output = command.env("PYTHONIOENCODING", "cp1252").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn a_script_that_raises_is_shown_its_line() {
    let lab = Lab::default();
    lab.write("mine.py", "moves = []\nmoves[0]\n");
    let errors = lab.run("match script:mine.py random --games 1", 0).errors;
    assert!(errors.contains("mine.py:2: IndexError") && errors.contains("--log"), "{errors}");
}

#[test]
fn a_script_stays_in_step_when_games_end_off_the_board() {
    let lab = Lab::default();
    for (line, forfeits) in [
        ("@taken --empty-board", 4),
        ("@quitter --games 1", 1),
        ("@script --draw-after 5 --empty-board", 0),
    ] {
        let games = if line.contains("--games") { "" } else { "--games 4" };
        let summary = lab.summary(&format!(
            "match @script {line} {games} --rules 7,6,5 --movetime 20000 --concurrency 1"
        ));
        assert_eq!(players(&summary, "forfeits"), json!([0, forfeits]), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_script_may_resign_and_forfeits_for_nonsense() {
    // A move that is refused may be sent again, so only the end of its time settles it.
    for (answer, time, reason) in [
        (r#"{"type":"resign"}"#, 20_000, "resign"),
        (r#"{"type":"move","cell":"z9"}"#, 20_000, "illegal"),
        (r#"{"type":"move","cell":"??"}"#, 1500, "illegal"),
        (r#"{"type":"move","cell":"a1","ply":9}"#, 1500, "illegal"),
    ] {
        let lab = Lab::default();
        lab.write(
            "script",
            format!("echo '{{\"type\":\"seek\"}}'; read _; echo '{answer}'; cat >&2"),
        );
        lab.run(
            &format!("match script:sh,arg=script random --games 1 --movetime {time} --out g"),
            0,
        );
        assert_eq!(each(&lab.games("g"), "reason"), json!([reason]), "{answer}");
    }
}

#[test]
fn the_example_bot_meets_a_seated_engine_at_a_server() {
    let lab = Lab::default();
    let server = ServerProcess::start(&lab.0, &["--memory"]);
    let mut script = lab.0.command(&*PYTHON);
    script.arg(format!("{ROOT}/client/examples/bot.py")).arg(server.address().to_string());
    let _script = Running(script.spawn().unwrap());
    let line =
        format!("bot --server {} --player @inarow,nodes=2000 --games 2 --out g", server.address());
    let said = lab.run(&line, 0).out;
    assert_eq!(said.lines().filter(|line| line.contains(": won as ")).count(), 2, "{said}");
    assert_eq!(each(&lab.games("g"), "rules"), json!(["15,15,5", "15,15,5"]));
}

fn challenge(server: &ServerProcess) -> Peer {
    let mut ada = Peer::connect(server.address(), Encoding::Json);
    ada.hello_as("ada", None);
    let (opponent, side, room) = (Some(Opponent::Human), Some(Side::X), Some("lab".into()));
    ada.send(Request::Seek(Seek::new().opponent(opponent).side(side).room(room)));
    ada
}

#[test]
fn a_seated_engine_that_crashes_resigns_and_is_there_for_the_next_game() {
    let lab = Lab::default();
    let server = ServerProcess::start(&lab.0, &["--memory"]);
    let mut seated = lab.start(&format!(
        "bot --server {} --player @crash --room lab --games 2 --json",
        server.address()
    ));
    for _ in 0..2 {
        let mut ada = challenge(&server);
        assert_eq!(ada.started().rules, Rules::GOMOKU);
        ada.send(Move::new(cell("h8")));
        let ending = ada.until(|event| match event {
            Event::Ended(Ended { result, reason, .. }) => Some((result, reason)),
            _ => None,
        });
        assert_eq!(ending, (Outcome::X, Reason::Resign));
    }
    let mut records = String::new();
    seated.0.stdout.take().unwrap().read_to_string(&mut records).unwrap();
    lab.write("g", records);
    assert_eq!(players(&lab.summary("report g"), "wins"), json!([2, 0]));
}

#[test]
fn a_seated_program_declines_an_offer_and_outlasts_one_that_its_move_has_ended() {
    let lab = Lab::default();
    let server = ServerProcess::start(&lab.0, &["--memory"]);
    let _seated =
        lab.start(&format!("bot --server {} --player random --room lab", server.address()));
    let mut ada = challenge(&server);
    ada.started();
    ada.send(Request::Draw);
    assert_eq!(next!(ada, Declined).what, Offer::Draw);
    ada.send(Move::new(cell("b2")));
    ada.send(Request::Undo);
    assert_eq!(next!(ada, Declined).what, Offer::Undo);
    ada.send(Request::Resign);
    challenge(&server).started();
}
