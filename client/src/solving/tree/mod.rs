//! `inarow tree`: what a textbook search did.

mod graphviz;
mod lecture;
mod outline;
mod saving;
mod spot;

use std::io::{BufWriter, Write};

use anyhow::Context;
use inarow_engine::Limits;
use inarow_engine::textbook::{Algorithm, Scale, Textbook, Tree};
use inarow_protocol::Game;
use indicatif::ProgressBar;

use self::saving::Minimax;
use self::spot::{Setting, Spot};
use super::wording;
use crate::position::PositionFlags;
use crate::progress;

/// The most nodes drawn when a depth is asked for: room for all of tic-tac-toe.
const MOST_NODES: usize = 20_000;
/// The most nodes drawn when none is.
const READABLE_NODES: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    position: PositionFlags,
    /// The search to draw
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    algorithm: Search,
    /// Cut the search off after this many plies, and there count each side's open lines
    /// [default: it goes to the end of the game]
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u16).range(1..=400))]
    horizon: Option<u16>,
    /// Draw this many plies of the search, up to 20,000 nodes [default: to the horizon, or as many
    /// as fit in 100 nodes]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// How to draw the tree
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
    /// Make a position with a winning move a leaf
    #[arg(long)]
    look_for_wins: bool,
    /// Stop the search after this many nodes, and draw what it has done
    #[arg(long, value_name = "N", default_value_t = 5_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Search {
    /// Every move of every position
    Minimax,
    /// Minimax with windows and cut-offs
    #[default]
    #[value(alias = "alphabeta")]
    AlphaBeta,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// An outline for the terminal
    #[default]
    Text,
    /// Graphviz, with a board in each node
    Dot,
    /// A page that steps through the search, for a lecture
    Html,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let game = flags.position.game()?;
    let (depth, most_nodes) = match flags.depth.or(flags.horizon.map(usize::from)) {
        Some(depth) => (depth, MOST_NODES),
        None => (usize::MAX, READABLE_NODES),
    };
    let algorithm = match flags.algorithm {
        Search::Minimax => Algorithm::Minimax,
        Search::AlphaBeta => Algorithm::AlphaBeta,
    };
    let search = Textbook { algorithm, looks_for_wins: flags.look_for_wins };
    let (position, limits) = (game.position(), Limits::nodes(flags.nodes));
    let spinner = progress::spinner().with_message("searching; Ctrl-C stops");
    match flags.horizon {
        None => draw(flags, &game, search.tree(position, &limits, depth, most_nodes), spinner),
        Some(plies) => {
            let tree = search.cut_off_tree(position, plies.into(), &limits, depth, most_nodes);
            draw(flags, &game, tree, spinner)
        }
    }
}

fn draw<S: Scale>(
    flags: &Flags,
    game: &Game,
    tree: Option<Tree<S>>,
    spinner: ProgressBar,
) -> anyhow::Result<()> {
    drop(spinner);
    let tree = tree.context("the search visited no node")?;
    let setting = Setting {
        max: game.position().turn(),
        has_windows: flags.algorithm == Search::AlphaBeta,
        is_cut_off: flags.horizon.is_some(),
        rows: flags.position.rows(),
    };
    let root = Spot { node: &tree.root, position: *game.position(), setting };
    let summary = summary(flags, game, &tree, root);
    let mut out = BufWriter::new(anstream::stdout().lock());
    match flags.format {
        Format::Text => outline::write(&mut out, game, root, &summary)?,
        Format::Dot => graphviz::write(&mut out, root, &summary)?,
        Format::Html => {
            let minimax = Minimax::new(flags.look_for_wins, flags.horizon, flags.nodes);
            lecture::write(&mut out, game, root, &summary, minimax)?;
        }
    }
    Ok(out.flush()?)
}

/// What the search found, and what the drawing leaves out.
fn summary<S: Scale>(flags: &Flags, game: &Game, tree: &Tree<S>, root: Spot<S>) -> Vec<String> {
    let (report, visited) = (tree.report, wording::nodes(tree.report.nodes));
    let name = if flags.algorithm == Search::Minimax { "Minimax" } else { "Alpha-beta" };
    let found = match flags.horizon {
        None => report.outcome.map(|outcome| format!("Result: {}", wording::outcome(outcome))),
        Some(plies) => {
            root.score().map(|score| format!("Value at {}: {score}", wording::plies(plies.into())))
        }
    };
    let mut lines = vec![match (found, report.best) {
        (Some(found), Some(best)) => format!("{found}, by {best}. {name} visited {visited}."),
        (Some(_), None) => format!("There is nothing to search: {}.", wording::situation(game)),
        (None, _) => {
            format!("The search was stopped after {visited}, with no result; --nodes allows more.")
        }
    }];
    if (tree.size as u64) < report.nodes {
        let advice = match flags.depth.or(flags.horizon.map(usize::from)) {
            Some(depth) if depth > tree.depth => "more would pass the limit of 20,000",
            _ => "--depth draws more",
        };
        let (depth, drawn) = (wording::plies(tree.depth), wording::nodes(tree.size as u64));
        lines.push(format!("The tree is cut after {depth}, at {drawn}; {advice}."));
    }
    lines
}
