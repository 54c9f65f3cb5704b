//! Ends a game early: when it is long, or when both players' values agree on its result.

use std::str::FromStr;

use inarow_protocol::{Outcome, Side};
use inarow_records::Eval;

use crate::hash::mix;

/// When the runner ends a game. By default it never does.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct Adjudication {
    /// Call a game drawn once it has this many moves
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u16).range(1..))]
    draw_after: Option<u16>,
    /// Call a game won once both players have put one side VALUE ahead for MOVES moves each
    #[arg(long = "adjudicate-win", value_name = "VALUE,MOVES[,PLY]")]
    pub(super) win: Option<Agreement>,
    /// Call a game drawn once both players' values have stayed within VALUE of 0 for MOVES moves
    /// each. Either flag waits for PLY, if it is given
    #[arg(long = "adjudicate-draw", value_name = "VALUE,MOVES[,PLY]")]
    draw: Option<Agreement>,
}

/// A value, and the moves in a row for which each player must keep to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agreement {
    value: f64,
    moves: usize,
    /// The first ply at which a game may be ended.
    from_ply: usize,
}

impl FromStr for Agreement {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |value: &str, moves: &str, from_ply: &str| {
            Some(Self {
                value: value.parse().ok().filter(|value: &f64| (0.0..=1e9).contains(value))?,
                moves: moves.parse::<u8>().ok().filter(|&moves| moves > 0)?.into(),
                from_ply: from_ply.parse::<u16>().ok()?.into(),
            })
        };
        match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [value, moves] => read(value, moves, "0"),
            [value, moves, from_ply] => read(value, moves, from_ply),
            _ => None,
        }
        .ok_or("write VALUE,MOVES like 800,3, or VALUE,MOVES,PLY to wait for that ply")
    }
}

impl Adjudication {
    /// The result of an unfinished game, given an entry for each of its moves.
    pub(super) fn result(&self, evals: &[Option<Eval>]) -> Option<Outcome> {
        let holds = |rule: Option<Agreement>, test: &dyn Fn(f64, f64) -> bool| {
            rule.is_some_and(|Agreement { value: bound, moves, from_ply }| {
                let for_x = |(index, eval): (usize, &Option<Eval>)| {
                    let value = eval.as_ref()?.value?.number();
                    Some(if Side::after(index) == Side::X { value } else { -value })
                };
                let mut latest = evals.iter().enumerate().rev().take(2 * moves).map(for_x);
                evals.len() >= from_ply.max(2 * moves)
                    && latest.all(|value| value.is_some_and(|value| test(value, bound)))
            })
        };
        if holds(self.win, &|value, bound| value >= bound && value > 0.0) {
            Some(Outcome::X)
        } else if holds(self.win, &|value, bound| -value >= bound && value < 0.0) {
            Some(Outcome::O)
        } else {
            let is_long = self.draw_after.is_some_and(|plies| evals.len() >= plies.into());
            (is_long || holds(self.draw, &|value, bound| value.abs() <= bound))
                .then_some(Outcome::Draw)
        }
    }

    /// Adds the rules to a match's hash. Record files keep that, so one that is not set must not
    /// change it.
    pub(super) fn absorb(&self, hash: u64) -> u64 {
        let rules = (0..).zip([self.win, self.draw]).filter_map(|(kind, rule)| Some((kind, rule?)));
        rules.fold(mix(hash, self.draw_after.unwrap_or(0).into()), |hash, (kind, rule)| {
            let parts = [kind, rule.value.to_bits(), rule.moves as u64, rule.from_ply as u64];
            parts.into_iter().fold(hash, mix)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_players_must_agree_for_the_whole_stretch() {
        let (win, draw) = ("500,2".parse().ok(), "10,1,4".parse().ok());
        for (values, result) in [
            ("- 0 600 -500 +M9 -M8", Some(Outcome::X)),
            ("- 600 -500 +M9 -M8", Some(Outcome::O)),
            ("600 -499 700 -700", None),
            ("600 600 700 700", None),
            ("600 - 700 -700", None),
            ("600 -600", None),
            ("0 0 0", None),
            ("90 0 -10 3", Some(Outcome::Draw)),
        ] {
            let eval = |value: &str| Some(Eval { value: value.parse().ok(), ..Eval::default() });
            let evals: Vec<_> = values.split(' ').map(eval).collect();
            assert_eq!(
                Adjudication { draw_after: None, win, draw }.result(&evals),
                result,
                "{values}"
            );
        }
    }
}
