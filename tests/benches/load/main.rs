//! The real server under load, beside a bare relay under the same load. Linux only.
//!
//! `cargo bench -p inarow-tests --bench load [-- [--short] ROW…]`

mod bots;
mod crowd;
mod gauges;
mod relay;
mod results;
mod rows;

use std::process::ExitCode;

use results::Line;

/// How long a row runs. A short one is for tuning, and too noisy to quote.
#[derive(Clone, Copy)]
enum Length {
    Full,
    Short,
}

impl Length {
    fn pick<T>(self, full: T, short: T) -> T {
        match self {
            Self::Full => full,
            Self::Short => short,
        }
    }
}

type Row = fn(Length) -> Vec<Line>;

const ROWS: [(&str, Row); 7] = [
    ("cpu", rows::cpu),
    ("alone", rows::alone),
    ("tables", rows::tables),
    ("games", rows::games),
    ("pairing", rows::pairing),
    ("bots", bots::latency),
    ("idle", rows::idle),
];

fn main() -> ExitCode {
    let (flags, wanted): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word == "--bench" || word == "--short");
    if wanted == [relay::ROLE] {
        relay::serve();
    }
    let names = ROWS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("there is no row {unknown:?}: choose from {}", names.join(", "));
        return ExitCode::from(2);
    }
    let files = rlimit::increase_nofile_limit(u64::MAX).expect("the limit on open files");
    if files < 18_300 {
        eprintln!("9,000 tables need 18,300 open files: raise `ulimit -Hn`, which is {files}");
        return ExitCode::FAILURE;
    }

    let length =
        if flags.iter().any(|flag| flag == "--short") { Length::Short } else { Length::Full };
    for (name, row) in ROWS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            row(length).iter().for_each(|line| println!("{line}"));
        }
    }
    ExitCode::SUCCESS
}
