//! The real server under load, beside a bare relay under the same load. Linux only.
//!
//! `cargo bench -p inarow-tests --bench load [-- ROW…]`

mod bots;
mod crowd;
mod gauges;
mod relay;
mod rows;

use std::process::ExitCode;

use rows::Line;

type Row = fn() -> Vec<Line>;

const ROWS: [(&str, Row); 6] = [
    ("cpu", rows::cpu),
    ("tables", rows::tables),
    ("games", rows::games),
    ("pairing", rows::pairing),
    ("bots", bots::latency),
    ("idle", rows::idle),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if wanted == [relay::ROLE] {
        relay::serve();
    }
    let names = ROWS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("there is no row {unknown:?}: choose from {}", names.join(", "));
        return ExitCode::from(2);
    }
    let files = rlimit::increase_nofile_limit(u64::MAX).expect("the limit on open files");
    assert!(files >= 18_100, "9,000 tables need 18,100 open files, and the limit is {files}");

    for (name, row) in ROWS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            row().iter().for_each(|line| println!("{line}"));
        }
    }
    ExitCode::SUCCESS
}
