//! `inarow bench`: the bot's fingerprint and speed.

use std::io::Write;
use std::time::Instant;

use super::wording;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let started = Instant::now();
    let nodes = inarow_engine::bench();
    let time = started.elapsed();
    let speed = (nodes as f64 / time.as_secs_f64()) as u64;
    let line = if flags.json {
        let seconds = time.as_secs_f64();
        serde_json::json!({ "nodes": nodes, "seconds": seconds, "nodes_per_second": speed })
            .to_string()
    } else {
        let (nodes, speed) = (wording::nodes(nodes), wording::grouped(speed));
        format!("{nodes} in {}, {speed} a second", wording::time(time))
    };
    Ok(writeln!(std::io::stdout(), "{line}")?)
}
