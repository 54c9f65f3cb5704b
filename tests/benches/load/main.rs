//! The real server under load, beside a bare relay under the same load. Linux only.

mod bots;
mod client;
mod club;
mod correction;
mod crowd;
mod delays;
mod gauges;
mod moves;
mod page;
mod past;
mod relay;
mod results;
mod rows;
mod seal;
mod setup;
mod tls;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use results::Line;
use setup::{Length, Setup};

/// cargo bench -p inarow-tests --bench load -- [OPTIONS] [ROW]...
#[derive(Parser)]
struct Flags {
    /// The rows to run [default: all]
    #[arg(value_name = "ROW", value_parser = PossibleValuesParser::new(ROWS.map(|row| row.0)))]
    rows: Vec<String>,
    /// Measure this inarow-server of the last release too
    #[arg(long, value_name = "FILE", value_parser = |file: &str| std::fs::canonicalize(file))]
    release: Option<PathBuf>,
    /// Run for a few seconds a row, which is too noisy to quote
    #[arg(long)]
    short: bool,
    /// Only show that the rows run, with a fiftieth of the load
    #[arg(long)]
    tiny: bool,
    /// cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

/// What `--release` does to a row.
#[derive(Clone, Copy, PartialEq)]
enum Release {
    /// Both servers take turns within it.
    TakesTurns,
    RunsItAgain,
    HasNoSuchThing,
}

type Row = fn(&Setup) -> Vec<Line>;

const ROWS: [(&str, Row, Release); 12] = [
    ("cpu", moves::cpu, Release::TakesTurns),
    ("alone", moves::alone, Release::TakesTurns),
    ("tables", rows::tables, Release::RunsItAgain),
    ("games", rows::games, Release::RunsItAgain),
    ("pairing", rows::pairing, Release::RunsItAgain),
    ("bots", bots::latency, Release::RunsItAgain),
    ("idle", rows::idle, Release::RunsItAgain),
    ("swiss", club::swiss, Release::RunsItAgain),
    ("past", club::past, Release::RunsItAgain),
    ("correction", correction::correction, Release::HasNoSuchThing),
    ("tls", tls::tls, Release::TakesTurns),
    ("page", page::page, Release::TakesTurns),
];

fn main() -> ExitCode {
    if std::env::args().nth(1).is_some_and(|word| word == relay::ROLE) {
        relay::serve();
    }
    let flags = Flags::parse();
    let files = rlimit::increase_nofile_limit(u64::MAX).expect("the limit on open files");
    if files < 18_300 && !flags.tiny {
        eprintln!("9,000 tables need 18,300 open files: raise `ulimit -Hn`, which is {files}");
        return ExitCode::FAILURE;
    }

    let length = match flags {
        Flags { tiny: true, .. } => Length::Tiny,
        Flags { short: true, .. } => Length::Short,
        _ => Length::Full,
    };
    let setup = Setup { length, server: inarow_tests::inarow_server(), release: flags.release };
    for (name, row, release) in ROWS {
        if !flags.rows.is_empty() && !flags.rows.iter().any(|wanted| wanted == name) {
            continue;
        }
        let lines = row(&setup);
        let again = setup.of_release().filter(|_| release == Release::RunsItAgain);
        let mut released = again.iter().flat_map(row);
        for line in lines {
            println!("{line}");
            if let Some(released) = released.next() {
                println!("{}", line.over(released));
            }
        }
    }
    ExitCode::SUCCESS
}
