//! The whole way from no weights to those of every rule set.

use std::path::Path;

use anyhow::Result;
use inarow_engine::training::{self, Weights};
use inarow_protocol::Rules;

use crate::course::{Course, Fit, Generation};
use crate::files::write_weights;

const FREESTYLE: [Generation; 6] = [
    Generation { games: 1500, nodes: 500, fit: Fit::Patterns },
    Generation { games: 4000, nodes: 700, fit: Fit::Afresh { generations: 2, epochs: 6 } },
    Generation { games: 10_000, nodes: 1000, fit: Fit::Afresh { generations: 2, epochs: 6 } },
    Generation { games: 20_000, nodes: 1000, fit: Fit::Afresh { generations: 2, epochs: 6 } },
    Generation { games: 30_000, nodes: 1500, fit: Fit::Afresh { generations: 3, epochs: 6 } },
    Generation { games: 30_000, nodes: 1500, fit: Fit::Afresh { generations: 3, epochs: 10 } },
];

/// The generation whose games the shipped pattern weights are fitted to.
const FOR_PATTERNS: usize = 3;

/// The generations for which freestyle then goes on from its last network.
const FREESTYLE_ONWARD: usize = 7;

/// The variants with weights of their own, which go on from freestyle's for so many generations.
const VARIANTS: [(Rules, usize); 3] = [(Rules::STANDARD, 2), (Rules::RENJU, 6), (Rules::CARO, 2)];

pub const ONWARD: Generation = Generation { games: 30_000, nodes: 800, fit: Fit::Onward };

/// Writes every file of weights to `out`.
pub fn run(work: &Path, out: &Path) -> Result<()> {
    let untrained = training::fit_patterns(&[], |_| ());
    let mut freestyle = Course::new(Rules::GOMOKU, &work.join("first"), untrained)?;
    FREESTYLE.into_iter().try_for_each(|generation| freestyle.advance(generation))?;
    let patterns =
        training::fit_patterns(&freestyle.played[FOR_PATTERNS], |line| eprintln!("{line}"));
    write_weights(&out.join("patterns.bin"), patterns)?;
    let go_on = |rules: Rules, generations: usize, start: Weights| -> Result<Weights> {
        let name = rules.variant().name();
        let mut course = Course::new(rules, &work.join(name), start)?;
        (0..generations).try_for_each(|_| course.advance(ONWARD))?;
        write_weights(&out.join(name).with_extension("bin"), course.weights)?;
        Ok(course.weights)
    };
    let freestyle = go_on(Rules::GOMOKU, FREESTYLE_ONWARD, freestyle.weights)?;
    for (rules, generations) in VARIANTS {
        go_on(rules, generations, freestyle)?;
    }
    Ok(())
}
