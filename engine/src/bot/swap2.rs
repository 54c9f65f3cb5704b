//! The bot's part in a swap2 opening: laying out even positions, and picking a side.

use fastrand::Rng;
use inarow_protocol::{Cell, Level, Position, Side, Swap2Choice, Swap2Step};

use super::Engine;
use super::guesser::Guesser;
use super::levels::Skill;
use crate::search::Budget;
use crate::{Limits, Value, mix};

/// More search than this makes an opening no more even that anyone could tell.
const MOST_NODES: u64 = 300_000;
/// Within this many points of even, the bot would as soon hand the choice back.
const EVEN_POINTS: i32 = 25;

impl Engine {
    /// The stones that are still missing to three, or from there to five, which leave the game as
    /// even as the limits can make it. A seed gives the same stones unless time cuts it short.
    /// There is no swap2 with gravity, so that gets none.
    pub fn swap2_stones(&mut self, position: &Position, seed: u64, limits: &Limits) -> Vec<Cell> {
        const DRAWN: usize = 600;
        const ROUNDS: [usize; 3] = [24, 8, 3];
        if position.rules().has_gravity() {
            return Vec::new();
        }
        let placed = position.rules().area() - position.free_count();
        let missing = if placed < 3 { 3 - placed } else { 5_usize.saturating_sub(placed) };
        let (budget, mut rng) = (Budget::new(limits), Rng::with_seed(mix(seed)));
        let mut guesser = Guesser::new(position);
        let mut layouts = guesser.evenest(missing, DRAWN, &mut rng);
        // Half of a quick machine's nodes leaves a slower one the time to finish.
        let nodes = (budget.expected_nodes() / 2).min(MOST_NODES) / ROUNDS.len() as u64;
        for kept in ROUNDS {
            layouts.truncate(kept);
            let mut judged = Vec::new();
            for stones in &layouts {
                if budget.is_out_of_time() {
                    return layouts.swap_remove(0);
                }
                let after = stones.iter().try_fold(*position, |so_far, &cell| so_far.after(cell));
                let nodes = Some(nodes / kept as u64);
                let limits = Limits { nodes, ..budget.share((kept * ROUNDS.len()) as u32) };
                let points = after.map_or(i32::MAX, |after| imbalance(self, &after, &limits));
                judged.push((points, stones.clone()));
            }
            judged.sort_by_key(|&(points, _)| points);
            layouts = judged.into_iter().map(|(_, stones)| stones).collect();
        }
        layouts.into_iter().next().unwrap_or_default()
    }

    /// The side that the bot takes, or its wish to add two stones where the step allows that.
    /// A weaker level judges the position less well.
    pub fn swap2_choice(
        &mut self,
        position: &Position,
        step: Swap2Step,
        level: Level,
        seed: u64,
        limits: &Limits,
    ) -> Swap2Choice {
        let mut rng = Rng::with_seed(mix(seed));
        let nodes = limits.nodes.into_iter().chain(Skill::of(level, seed).map(Skill::nodes)).min();
        let choice = self.choose(position, Level::MAX, seed, &Limits { nodes, ..limits.clone() });
        let blur = 4 * i32::from(Level::MAX.tenths() - level.tenths());
        let points = match choice.map_or(Value::Draw, |choice| choice.value) {
            Value::Win { .. } => i32::MAX,
            Value::Loss { .. } => -i32::MAX,
            Value::Draw => 0,
            Value::Estimate(points) => points + rng.i32(-blur..=blur),
        };
        let has_room = position.free_count() > 2;
        if step == Swap2Step::Choose && points.abs() < EVEN_POINTS && has_room && rng.bool() {
            return Swap2Choice::Add;
        }
        match if points >= 0 { position.turn() } else { !position.turn() } {
            Side::X => Swap2Choice::X,
            Side::O => Swap2Choice::O,
        }
    }
}

/// How far from even a search finds the position, in points.
pub(crate) fn imbalance(engine: &mut Engine, position: &Position, limits: &Limits) -> i32 {
    match engine.choose(position, Level::MAX, 0, limits).map(|choice| choice.value) {
        Some(Value::Estimate(points)) => points.abs(),
        Some(Value::Draw) => 0,
        _ => i32::MAX,
    }
}
