//! Games a second between engines that answer at once, beside c-gomoku-cli, and the runner's
//! memory over 100,000 games.
//!
//! `cargo bench -p inarow-tests --bench matches -- PATH/TO/c-gomoku-cli`
//!
//! This program is also the engine, when its first argument is `engine`.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use inarow_tests::{Home, inarow};

const SIDE: usize = 15;
/// Each timing is the best of this many, with the runners taking turns.
const REPEATS: usize = 3;

/// How the engine picks its moves, and how many games then make a timing.
const STYLES: [(&str, u32); 2] = [("line", 4000), ("scatter", 400)];

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    match &arguments[..] {
        [role, style] if role == "engine" => engine(style == "line"),
        [] => compare(None),
        [peer, ..] => compare(Some(&std::path::absolute(peer)?)),
    }
}

/// Takes any free cell, or, to make a line, the next after its last: games of about 110 or 10 moves.
fn engine(makes_line: bool) -> io::Result<()> {
    let (mut taken, mut last) = ([false; SIDE * SIDE], None);
    let mut out = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let line = line?;
        let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match command {
            "ABOUT" => writeln!(out, "name=\"instant\", version=\"1\"")?,
            "START" | "RESTART" => {
                (taken, last) = ([false; SIDE * SIDE], None);
                writeln!(out, "OK")?;
            }
            "BEGIN" | "TURN" | "DONE" => {
                index_of(rest).into_iter().for_each(|index| taken[index] = true);
                let from =
                    last.filter(|_| makes_line).unwrap_or_else(|| fastrand::usize(..taken.len()));
                let cell =
                    (from..taken.len()).chain(0..from).find(|&index| !taken[index]).unwrap_or(0);
                (taken[cell], last) = (true, Some(cell));
                out.write_all(format!("{},{}\n", cell % SIDE, cell / SIDE).as_bytes())?;
            }
            "END" => break,
            stone => index_of(stone).into_iter().for_each(|index| taken[index] = true),
        }
    }
    Ok(())
}

fn index_of(place: &str) -> Option<usize> {
    let mut numbers = place.split(',').map(|number| number.parse::<usize>().ok());
    Some(numbers.next()?? + SIDE * numbers.next()??)
}

fn compare(peer: Option<&Path>) -> io::Result<()> {
    let cores = thread::available_parallelism()?.get();
    println!(
        "{:<8} {:>8} {:>14} {:>14} {:>6}",
        "games", "at once", "inarow /s", "peer /s", "ratio"
    );
    for ((style, games), at_once) in
        STYLES.into_iter().flat_map(|style| [(style, 1), (style, cores)])
    {
        let (mut ours, mut theirs) = (0.0_f64, f64::NAN);
        for _ in 0..REPEATS {
            ours = ours.max(rate(games, |home| our_match(home, style, games, at_once))?);
            if let Some(peer) = peer {
                theirs =
                    theirs.max(rate(games, |home| their_match(home, peer, style, games, at_once))?);
            }
        }
        println!("{style:<8} {at_once:>8} {ours:>14.0} {theirs:>14.0} {:>6.2}", ours / theirs);
    }
    let [few, many] = [10_000, 100_000].map(|games| peak_kib(games, cores));
    if let (Some(few), Some(many)) = (few?, many?) {
        let ratio = many as f64 / few as f64;
        println!(
            "peak memory: {few} KiB over 10,000 games, {many} KiB over 100,000, ratio {ratio:.2}"
        );
    }
    Ok(())
}

fn our_match(home: &Home, style: &str, games: u32, at_once: usize) -> io::Result<Command> {
    let engine = format!("pbrain:{},arg=engine,arg={style}", env::current_exe()?.display());
    let mut command = home.command(inarow());
    command.args([
        "match",
        &engine,
        &engine,
        "--rules",
        "gomoku",
        "--empty-board",
        "--out",
        "games",
    ]);
    command.args(["--movetime", "5000", "--stop-on-forfeit"]);
    command.args([format!("--games={games}"), format!("--concurrency={at_once}")]);
    Ok(command)
}

fn their_match(
    home: &Home,
    peer: &Path,
    style: &str,
    games: u32,
    at_once: usize,
) -> io::Result<Command> {
    let engine = format!("cmd={} engine {style}", env::current_exe()?.display());
    let mut command = home.command(peer);
    command.args(["-each", "tc=0/5", "-engine", &engine, "name=a", "-engine", &engine, "name=b"]);
    command.args(["-rule", "0", "-boardsize", "15", "-sgf", "games", "-fatalerror"]);
    command.args(["-games", &games.to_string(), "-concurrency", &at_once.to_string()]);
    Ok(command)
}

/// Games a second, once the runner's file shows that it played them all.
fn rate(games: u32, command: impl FnOnce(&Home) -> io::Result<Command>) -> io::Result<f64> {
    let home = Home::new();
    let mut command = command(&home)?;
    let started = Instant::now();
    let status = command.stdout(Stdio::null()).status()?;
    let seconds = started.elapsed().as_secs_f64();
    let kept = fs::read_to_string(home.join("games"))?;
    let played = kept.lines().filter(|line| line.starts_with(['{', '('])).count();
    assert!(status.success() && played == games as usize, "{command:?} played {played} games");
    Ok(f64::from(games) / seconds)
}

/// The runner's peak resident memory, where `/proc` tells it.
fn peak_kib(games: u32, at_once: usize) -> io::Result<Option<u64>> {
    let home = Home::new();
    let mut runner = our_match(&home, "line", games, at_once)?.stdout(Stdio::null()).spawn()?;
    let mut peak = None;
    while runner.try_wait()?.is_none() {
        let status =
            fs::read_to_string(format!("/proc/{}/status", runner.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = peak.max(line.and_then(|line| line.trim_end_matches("kB").trim().parse().ok()));
        thread::sleep(Duration::from_millis(10));
    }
    assert!(runner.wait()?.success());
    Ok(peak)
}
