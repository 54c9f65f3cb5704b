//! Times the solver beside the textbook's α-β and OpenSpiel's, on boards with published results.
//!
//! OpenSpiel takes part when `OPEN_SPIEL_PYTHON` names a Python that has it. Rules given as
//! arguments replace the usual boards.

use std::collections::HashSet;
use std::error::Error;
use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use inarow_engine::Limits;
use inarow_engine::solver::Solver;
use inarow_engine::textbook::{Algorithm, Textbook};
use inarow_protocol::{Game, Outcome, Position, Rules};

const BOARDS: [&str; 9] =
    ["3,3,3", "4,3,3", "4,4,3", "4,4,4", "5,4,4", "5,5,4", "6,5,4", "6,6,5", "7,7,5"];
const MEMORY: usize = 1 << 30;
/// The time that the other two searches get for each board.
const PATIENCE: Duration = Duration::from_secs(3);
/// A quick search is repeated for this long, and its median time counts.
const SAMPLING: Duration = Duration::from_millis(300);

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<()> {
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let boards = if asked.is_empty() { BOARDS.map(String::from).into() } else { asked };
    let python = std::env::var_os("OPEN_SPIEL_PYTHON");
    let cores = std::thread::available_parallelism()?.get();
    println!("| Board | Result | Nodes | 1 thread | {cores} threads | Textbook α-β | OpenSpiel |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for rules in boards {
        print_row(rules.parse()?, cores, python.as_deref())?;
    }
    println!("\nBest moves of a 3×3 position, from a cleared table: {}", shown(tictactoe_mean()));
    let overrun = worst_overrun()?;
    println!("Longest overrun of a time limit on boards too large to solve: {}", shown(overrun));
    Ok(())
}

fn print_row(rules: Rules, cores: usize, python: Option<&OsStr>) -> Fallible<()> {
    let position = Position::new(rules);
    let solve =
        |threads| timed(|| Solver::new(MEMORY, threads).solve(&position, &Limits::default()));
    let ((solution, alone), (shared, together)) = (solve(1), solve(cores));
    let solution = solution.ok_or("the solver gave no answer")?;
    assert_eq!(shared.map(|shared| shared.outcome), Some(solution.outcome));
    let against = |rival: Option<(Outcome, Duration)>| {
        let ratio = |time: Duration| time.div_duration_f64(alone);
        let Some((outcome, time)) = rival else { return format!("over {} s", PATIENCE.as_secs()) };
        assert_eq!(outcome, solution.outcome, "{rules}");
        format!("{} ({:.0}×)", shown(time), ratio(time))
    };
    let search = Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins: false };
    let (report, time) = timed(|| search.solve(&position, &Limits::time(PATIENCE), &mut ()));
    let textbook = against(report.outcome.map(|outcome| (outcome, time)));
    let open_spiel = match python {
        Some(python) => against(open_spiel(python, rules)?),
        None => "not run".into(),
    };
    let result = solution.outcome.winner().map_or("draw".into(), |side| format!("{side} wins"));
    let (nodes, alone, together) = (solution.nodes, shown(alone), shown(together));
    println!("| {rules} | {result} | {nodes} | {alone} | {together} | {textbook} | {open_spiel} |");
    Ok(())
}

fn open_spiel(python: &OsStr, rules: Rules) -> Fallible<Option<(Outcome, Duration)>> {
    let mut command = Command::new(python);
    command.args(["-c", include_str!("solve_open_spiel.py")]).stderr(Stdio::inherit());
    let output = command.arg(rules.to_string()).arg(PATIENCE.as_secs().to_string()).output()?;
    if !output.status.success() {
        return Err(format!("{} could not run OpenSpiel", python.display()).into());
    }
    let text = String::from_utf8(output.stdout)?;
    let Some((value, seconds)) = text.trim().split_once(' ') else { return Ok(None) };
    let outcome = match value.parse::<i8>()? {
        0 => Outcome::Draw,
        1.. => Outcome::X,
        ..0 => Outcome::O,
    };
    Ok(Some((outcome, Duration::from_secs_f64(seconds.parse()?))))
}

/// The mean over every live position.
fn tictactoe_mean() -> Duration {
    fn collect(game: &mut Game, live: &mut HashSet<Position>) {
        let position = *game.position();
        if game.turn().is_some() && live.insert(position) {
            for cell in position.free_cells() {
                game.play(cell).expect("the cell is free");
                collect(game, live);
                game.undo();
            }
        }
    }
    let (mut live, mut solver) = (HashSet::new(), Solver::new(MEMORY, 1));
    collect(&mut Game::new(Rules::TICTACTOE), &mut live);
    let ((), time) = timed(|| {
        for position in &live {
            solver.clear();
            assert!(solver.best_moves(position, &Limits::default()).is_some());
        }
    });
    time / live.len() as u32
}

fn worst_overrun() -> Fallible<Duration> {
    let mut worst = Duration::ZERO;
    for rules in ["8,8,5", "11,11,5", "15,15,5", "20,20,4", "20,20,8"] {
        let position = Position::new(rules.parse()?);
        for limit in [1, 2, 5, 10, 20, 50].map(Duration::from_millis) {
            let (mut solver, start) = (Solver::new(MEMORY, 1), Instant::now());
            solver.analyze(&position, &Limits::time(limit));
            worst = worst.max(start.elapsed().saturating_sub(limit));
        }
    }
    Ok(worst)
}

fn timed<T>(mut work: impl FnMut() -> T) -> (T, Duration) {
    let (first_start, mut times) = (Instant::now(), Vec::new());
    loop {
        let start = Instant::now();
        let answer = work();
        times.push(start.elapsed());
        if first_start.elapsed() >= SAMPLING {
            times.sort();
            return (answer, times[times.len() / 2]);
        }
    }
}

fn shown(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.1} s"),
        seconds @ 0.001.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{} µs", time.as_micros()),
    }
}
