//! The one or two moves that leave a game nearest to a wanted value, for laying out openings.

use std::time::Instant;

use inarow_engine::{Engine, Limits, Value};
use inarow_protocol::{Cell, Level, Position};

/// How many ways go into each round, and the nodes that each gets.
const ROUNDS: [(usize, u64); 5] = [(600, 200), (150, 1000), (40, 4000), (10, 16_000), (3, 64_000)];
/// A stone further than this from every other is as good as a pass.
const REACH: u8 = 4;
/// The part of its clock that a game can spare for one move.
const CLOCK_SHARE: u32 = 20;

/// `wanted` is for the side to move now. Nothing is returned if so many moves cannot be played.
pub(super) fn balance(
    engine: &mut Engine,
    position: &Position,
    (moves, wanted): (usize, i32),
    seed: u64,
    limits: &Limits,
) -> Vec<Cell> {
    let mut ways = vec![(Vec::new(), *position)];
    for _ in 0..moves {
        ways = ways.iter().flat_map(|(cells, position)| extended(cells, position)).collect();
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut ways);
    let time =
        limits.move_time.into_iter().chain(limits.clock.map(|it| it.left / CLOCK_SHARE)).min();
    let (started, mut spent) = (Instant::now(), 0);
    for (kept, nodes) in ROUNDS {
        ways.truncate(kept);
        let is_first = spent == 0;
        let mut judged = Vec::new();
        for way in &ways {
            let is_late = time.is_some_and(|time| started.elapsed() >= time);
            spent += nodes;
            if is_late || limits.stop.is_raised() || limits.nodes.is_some_and(|most| spent > most) {
                break;
            }
            let limits = Limits { stop: limits.stop.clone(), ..Limits::nodes(nodes) };
            let miss = match engine.choose(&way.1, Level::MAX, 0, &limits).map(|it| it.value) {
                Some(Value::Estimate(points)) if moves == 1 => wanted.abs_diff(-points),
                Some(Value::Estimate(points)) => wanted.abs_diff(points),
                Some(Value::Draw) | None => wanted.unsigned_abs(),
                Some(_) => u32::MAX,
            };
            judged.push((miss, way.clone()));
        }
        // The last search of a round that was cut short may have been stopped, and means nothing.
        if judged.is_empty() || judged.len() < ways.len() && !is_first {
            break;
        }
        judged.sort_by_key(|&(miss, _)| miss);
        ways = judged.into_iter().map(|(_, way)| way).collect();
    }
    ways.into_iter().next().map(|(cells, _)| cells).unwrap_or_default()
}

/// Each legal move after these that is near the stones, if there are any.
fn extended(cells: &[Cell], position: &Position) -> Vec<(Vec<Cell>, Position)> {
    let after = |cell| Some(([cells, &[cell]].concat(), position.after(cell).ok()?));
    let is_near = |cell: &Cell| {
        let distance = |(stone, _): (Cell, _)| {
            stone.column().abs_diff(cell.column()).max(stone.row().abs_diff(cell.row()))
        };
        position.stones().map(distance).min().is_none_or(|nearest| nearest <= REACH)
    };
    position.legal_cells().filter(is_near).filter_map(after).collect()
}
