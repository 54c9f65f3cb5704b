//! The whole way from no weights to the shipped ones. Each generation plays with the weights that
//! were fitted to the generations before it.

use std::io::Write;
use std::num::NonZero;
use std::path::Path;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow};
use inarow_engine::training::{self, PlayedGame, Schedule, Style};
use inarow_protocol::Rules;

use crate::files::{read, read_games};
use crate::style;

struct Generation {
    games: u64,
    nodes: u64,
    fit: Fit,
}

enum Fit {
    Patterns,
    /// To the games of the last so many generations.
    Network {
        generations: usize,
        epochs: usize,
    },
}

const GENERATIONS: [Generation; 6] = [
    Generation { games: 1500, nodes: 500, fit: Fit::Patterns },
    Generation { games: 4000, nodes: 700, fit: Fit::Network { generations: 2, epochs: 6 } },
    Generation { games: 10_000, nodes: 1000, fit: Fit::Network { generations: 2, epochs: 6 } },
    Generation { games: 20_000, nodes: 1000, fit: Fit::Network { generations: 2, epochs: 6 } },
    Generation { games: 30_000, nodes: 1500, fit: Fit::Network { generations: 3, epochs: 6 } },
    Generation { games: 30_000, nodes: 1500, fit: Fit::Network { generations: 3, epochs: 10 } },
];

/// Self-play has search numbers of its own, so that tuning the bot's does not change the weights.
const SEARCH: &str = "\
    calm_cost=11,threatened_cost=4,doubt_cost=8,gap_reduction=12,\
    late_reduction=12,cut_reduction=10,principal_relief=15,deficit_reduction=12,\
    slack=20,threatened_slack=16,losing_slack=48,threat_horizon=10,\
    lead_margin=15,lead_margin_a_ply=72,threatened_lead_margin=160,deficit_margin=90,\
    deficit_margin_a_ply=148,history_logit=90,killer_logit=64,counter_logit=25,\
    other_history_logit=35,aspiration=34,sharp_depth=-99";

/// The generation whose games the shipped pattern weights are fitted to.
const FOR_PATTERNS: usize = 3;

/// Games are saved in batches of this many.
const BATCH: u64 = 400;

/// Writes `patterns.bin` and `network.bin` to `out`. What `work` already holds is not done again.
pub fn run(work: &Path, out: &Path, report: impl Fn(String) + Copy) -> Result<()> {
    fs::create_dir_all(work).with_context(|| format!("cannot create {}", work.display()))?;
    let mut weights = training::fit_patterns(&[], |_| ());
    let mut played: Vec<Vec<PlayedGame>> = Vec::new();
    for (number, generation) in GENERATIONS.iter().enumerate() {
        report(format!("generation {number}: {} games", generation.games));
        let mut style = style(&format!("{SEARCH},nodes={}", generation.nodes))?;
        style.set_weights(&weights).map_err(|cause| anyhow!(cause))?;
        let first_seed = 1_000_000 * number as u64;
        let path = work.join(format!("games-{number}.bin"));
        played.push(play(&path, style, first_seed, generation.games)?);
        let path = work.join(format!("weights-{number}.bin"));
        if !path.exists() {
            fs::write(&path, fit(&generation.fit, &played, report))?;
        }
        weights = read(&path)?;
    }
    fs::write(out.join("network.bin"), weights)?;
    Ok(fs::write(out.join("patterns.bin"), training::fit_patterns(&played[FOR_PATTERNS], report))?)
}

fn fit(fit: &Fit, played: &[Vec<PlayedGame>], report: impl Fn(String)) -> Vec<u8> {
    match *fit {
        Fit::Patterns => training::fit_patterns(&played.concat(), report),
        Fit::Network { generations, epochs } => {
            let games = played[played.len() - generations..].concat();
            training::fit_network(&games, Schedule { epochs, ..Schedule::USUAL }, report)
        }
    }
}

/// Fills a file up to `count` games. Each depends on its seed alone, so threads change nothing.
fn play(path: &Path, style: Style, first_seed: u64, count: u64) -> Result<Vec<PlayedGame>> {
    let mut file = fs::File::options().create(true).append(true).open(path)?;
    let mut games = read_games(path)?;
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    for start in (games.len() as u64..count).step_by(BATCH as usize) {
        let seeds: Vec<u64> = (start..count.min(start + BATCH)).map(|at| first_seed + at).collect();
        let play = |&seed: &u64| training::self_play(style, rules(seed), seed);
        let batch: Vec<PlayedGame> = thread::scope(|scope| {
            let shares = seeds.chunks(seeds.len().div_ceil(threads));
            let shares =
                shares.map(|seeds| scope.spawn(move || Vec::from_iter(seeds.iter().map(play))));
            let shares: Vec<_> = shares.collect();
            shares.into_iter().flat_map(|share| share.join().expect("a game ends")).collect()
        });
        file.write_all(&batch.iter().flat_map(PlayedGame::to_bytes).collect::<Vec<_>>())?;
        games.extend(batch);
    }
    Ok(games)
}

/// Mostly gomoku, with a larger and a smaller board for the network to know their crowds and edges.
fn rules(seed: u64) -> Rules {
    let side = [15, 15, 15, 20, 15, 15, 15, 11][seed as usize % 8];
    Rules::new(side, side, 5).expect("the board is within the limits")
}
