//! `inarow analyze`: the value of every move, in one position or in a file of them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use inarow_coach::words::prospect;
use inarow_engine::solver::Solver;
use inarow_engine::{Analysis, Engine, Limits, Options, Value};
use inarow_protocol::{Cell, Game, Outcome, Rules, Variant, format_moves};
use indicatif::ProgressBar;
use serde::Serialize;

use super::flags::Resources;
use super::{running, wording};
use crate::drawing::Drawing;
use crate::failure::{bad_input, warn};
use crate::position::PositionFlags;
use crate::progress;

/// After so many bad lines with no good one, the file is taken to be of another kind.
const MOST_BAD_LINES_FIRST: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    position: PositionFlags,
    /// A file of positions, one JSON object a line with "rules" and "moves"; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "moves")]
    positions: Option<PathBuf>,
    /// How long to think about each position, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    movetime: u32,
    /// Visit this many positions in place of a time, so that the answer always repeats
    #[arg(long, value_name = "N", conflicts_with = "movetime", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Prove the value of every free cell, however long it takes; freestyle rules only
    #[arg(long, conflicts_with_all = ["movetime", "nodes"])]
    exact: bool,
    #[command(flatten)]
    resources: Resources,
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
}

impl Flags {
    fn admit(&self, game: Game) -> anyhow::Result<Game> {
        if self.exact && !Solver::knows(game.rules()) {
            Err(bad_input(format!(
                "--exact needs the solver, which does not know {}; without it, W and L are proofs too",
                game.rules()
            )))
        } else {
            Ok(game)
        }
    }
}

enum Analyst {
    Exact(Solver),
    Limited(Box<Engine>, Limits),
}

impl Analyst {
    fn new(flags: &Flags) -> Self {
        let (memory, threads) = (flags.resources.bytes(), flags.resources.threads());
        if flags.exact {
            return Self::Exact(Solver::new(memory, threads));
        }
        let timed = || Limits::time(Duration::from_millis(flags.movetime.into()));
        let limits = flags.nodes.map_or_else(timed, Limits::nodes);
        Self::Limited(Box::new(Engine::new(Options { memory, threads })), limits)
    }

    /// `None` if the game is over.
    fn analyze(&mut self, game: &Game, spinner: &ProgressBar, task: &str) -> Option<Analysis> {
        game.turn()?;
        spinner.set_message(task.to_owned());
        match self {
            Self::Exact(solver) => running::with_progress(spinner, task, solver, |solver| {
                solver.analyze(game.position(), &Limits::default())
            }),
            Self::Limited(engine, limits) => engine.analyze(game.position(), limits),
        }
    }
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let (mut analyst, spinner) = (Analyst::new(flags), progress::spinner());
    let mut is_first = true;
    let mut show = |game: &Game, task: &str| {
        let analysis = analyst.analyze(game, &spinner, task);
        spinner.suspend(|| {
            let mut out = anstream::stdout().lock();
            if flags.json {
                let line = serde_json::to_string(&JsonLine::of(game, analysis.as_ref()))?;
                return writeln!(out, "{line}");
            }
            if !std::mem::take(&mut is_first) {
                writeln!(out)?;
            }
            let board = Drawing::of(game).with_rows(flags.position.rows.chosen());
            describe(&mut out, board, game, analysis.as_ref())
        })
    };
    match &flags.positions {
        Some(path) => for_each_position(path, flags, &spinner, show),
        None => Ok(show(&flags.admit(flags.position.game()?)?, "analyzing")?),
    }
}

/// A bad line is reported and passed over, so that it does not cost the rest of a long run.
fn for_each_position(
    path: &Path,
    flags: &Flags,
    spinner: &ProgressBar,
    mut show: impl FnMut(&Game, &str) -> io::Result<()>,
) -> anyhow::Result<()> {
    let (name, mut good, mut bad) = (path.display(), 0, 0);
    for line in inarow_records::lines(path)? {
        let line = line?;
        let game = inarow_records::parse_position(&line.text, flags.position.rules);
        match game.map_err(bad_input).and_then(|game| flags.admit(game)) {
            Ok(game) => {
                show(&game, &format!("line {}", line.number))?;
                good += 1;
            }
            Err(cause) => {
                spinner.suspend(|| warn(format!("{name}, line {}: {cause}", line.number)));
                bad += 1;
            }
        }
        if good == 0 && bad == MOST_BAD_LINES_FIRST {
            return Err(bad_input(format!("{name} does not start like a file of positions")));
        }
    }
    match (good, bad) {
        (0, 0) => Err(bad_input(format!("{name} holds no positions"))),
        (_, 0) => Ok(()),
        _ => {
            Err(bad_input(format!("{bad} of the {} lines in {name} could not be read", good + bad)))
        }
    }
}

fn describe(
    out: &mut impl Write,
    board: Drawing<'_>,
    game: &Game,
    analysis: Option<&Analysis>,
) -> io::Result<()> {
    write!(out, "{}", wording::situation(game))?;
    let Some(Analysis { cells, line, depth, nodes, .. }) = analysis else {
        return write!(out, "\n{board}");
    };
    if !game.moves().is_empty() {
        write!(out, " after {}", format_moves(game.moves()))?;
    }
    writeln!(out, "\n{}{}\n", board.with_values(cells), Drawing::VALUE_KEY)?;
    if let Some(&(best, value)) = cells.first() {
        let mover = game.position().turn();
        let worth = match value {
            Value::Win { plies } => format!("{mover} wins in {}", wording::plies(plies.into())),
            Value::Draw => "draw".into(),
            Value::Loss { plies } => format!("{} wins in {}", !mover, wording::plies(plies.into())),
            Value::Estimate(points) => {
                format!("{} for {mover} (score {points:+})", prospect(value))
            }
        };
        writeln!(out, "Best move  {best}: {worth}")?;
    }
    writeln!(out, "Line       {}", format_moves(line))?;
    writeln!(out, "Searched   {}, {} deep", wording::nodes(*nodes), wording::plies((*depth).into()))
}

/// A line of `--json`. A finished game has a result in place of a best move.
#[derive(Serialize)]
struct JsonLine<'a> {
    rules: Rules,
    moves: &'a [Cell],
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<Cell>,
    nodes: u64,
    depth: u16,
    line: &'a [Cell],
    cells: BTreeMap<Cell, Worth>,
    /// In renju, the cells that the side to move may not take.
    #[serde(skip_serializing_if = "Option::is_none")]
    forbidden: Option<Vec<Cell>>,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
enum Worth {
    Win {
        plies: u16,
    },
    Draw,
    Loss {
        plies: u16,
    },
    #[serde(untagged)]
    Estimate {
        score: i32,
    },
}

impl<'a> JsonLine<'a> {
    fn of(game: &'a Game, analysis: Option<&'a Analysis>) -> Self {
        let cells = analysis.map_or(&[][..], |analysis| &analysis.cells);
        let worth = |value| match value {
            Value::Win { plies } => Worth::Win { plies },
            Value::Draw => Worth::Draw,
            Value::Loss { plies } => Worth::Loss { plies },
            Value::Estimate(score) => Worth::Estimate { score },
        };
        Self {
            rules: game.rules(),
            moves: game.moves(),
            result: game.ending().map(|ending| ending.result),
            best: cells.first().map(|&(cell, _)| cell),
            nodes: analysis.map_or(0, |analysis| analysis.nodes),
            depth: analysis.map_or(0, |analysis| analysis.depth),
            line: analysis.map_or(&[], |analysis| &analysis.line),
            cells: cells.iter().map(|&(cell, value)| (cell, worth(value))).collect(),
            forbidden: (game.rules().variant() == Variant::Renju).then(|| game.forbidden()),
        }
    }
}
