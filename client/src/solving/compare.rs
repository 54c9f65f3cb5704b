//! `inarow solve --compare`: the algorithms side by side.

use std::io::Write;
use std::time::Duration;

use anyhow::ensure;
use inarow_engine::Limits;
use inarow_protocol::Game;
use serde::Serialize;

use super::flags::Resources;
use super::method::{Algorithm, Attempt, Method};
use super::wording;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);

/// Plain minimax comes first: it counts the whole tree, against which the others are measured.
const METHODS: [Method; 5] = [
    Method { algorithm: Algorithm::Minimax, look_for_wins: false },
    Method { algorithm: Algorithm::Minimax, look_for_wins: true },
    Method { algorithm: Algorithm::AlphaBeta, look_for_wins: false },
    Method { algorithm: Algorithm::AlphaBeta, look_for_wins: true },
    Method { algorithm: Algorithm::Best, look_for_wins: true },
];

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    method: Method,
    #[serde(flatten)]
    attempt: &'a Attempt,
    seconds: f64,
    /// The share of the whole tree that was never visited, if both searches finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pruned: Option<f64>,
}

pub(super) fn run(
    game: &Game,
    limits: Limits,
    resources: &Resources,
    json: bool,
) -> anyhow::Result<()> {
    let limits = Limits { move_time: limits.move_time.or(Some(DEFAULT_TIMEOUT)), ..limits };
    let mut out = anstream::stdout().lock();
    if !json {
        let heading = columns(["algorithm", "result", "best", "nodes", "time", "pruned"]);
        writeln!(out, "{}\n\n{heading}", wording::situation(game))?;
    }
    let (mut whole_tree, mut is_complete) = (None, true);
    for method in METHODS {
        let attempt = method.attempt(game, &limits, resources);
        ensure!(!limits.stop.is_raised(), "stopped before every algorithm had run");
        is_complete &= attempt.result.is_some();
        let &mut (tree, is_whole) =
            whole_tree.get_or_insert((attempt.nodes, attempt.result.is_some()));
        // Where minimax was stopped, the tree is larger than its count, and the share is a floor.
        let share = attempt.result.map(|_| (1.0 - attempt.nodes as f64 / tree as f64).max(0.0));
        if json {
            let (seconds, pruned) = (attempt.time.as_secs_f64(), share.filter(|_| is_whole));
            let row = Row { method, attempt: &attempt, seconds, pruned };
            writeln!(out, "{}", serde_json::to_string(&row)?)?;
            continue;
        }
        let result = attempt.result.map_or("stopped".into(), wording::outcome);
        let best = attempt.best.map_or("-".into(), |cell| cell.to_string());
        let (nodes, time) = (wording::grouped(attempt.nodes), wording::time(attempt.time));
        let pruned = share.map_or("-".into(), |share| percent(share, is_whole));
        writeln!(out, "{}", columns([method.name(), &result, &best, &nodes, &time, &pruned]))?;
    }
    if !json && !is_complete {
        writeln!(out, "\nThose that stopped ran out of time; --timeout SECONDS gives them more.")?;
    }
    Ok(())
}

fn columns([name, result, best, nodes, time, pruned]: [&str; 6]) -> String {
    format!("{name:<28}{result:<9}{best:<4}{nodes:>14}{time:>11}{pruned:>10}")
}

/// Rounded down, so that 100% is never claimed.
fn percent(share: f64, is_exact: bool) -> String {
    format!("{}{:.2}%", if is_exact { "" } else { ">" }, (share * 1e4).floor() / 100.0)
}
