//! `inarow tree`: what alpha-beta did.

mod graphviz;
mod outline;
mod place;

use std::io::{BufWriter, Write};

use anyhow::Context;
use inarow_engine::Limits;
use inarow_engine::textbook::Tree;
use inarow_protocol::Game;

use self::place::Place;
use super::flags::Start;
use super::wording;
use crate::progress;

/// The most nodes drawn when a depth is asked for: room for all of tic-tac-toe.
const MOST_NODES: usize = 20_000;
/// The most nodes drawn when none is.
const READABLE_NODES: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    start: Start,
    /// Draw this many plies, up to 20,000 nodes; the search itself always goes to the end of the
    /// game [default: as many as fit in 100 nodes]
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

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// An outline for the terminal
    #[default]
    Text,
    /// Graphviz, with a board in each node
    Dot,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let game = flags.start.game()?;
    let (depth, most_nodes) =
        flags.depth.map_or((usize::MAX, READABLE_NODES), |depth| (depth, MOST_NODES));
    let spinner = progress::spinner().with_message("searching; Ctrl-C stops");
    let limits = Limits::nodes(flags.nodes);
    let tree = Tree::record(game.position(), flags.look_for_wins, &limits, depth, most_nodes);
    let tree = tree.context("the search visited no node")?;
    drop(spinner);
    let root = Place { node: &tree.root, position: *game.position(), max: game.position().turn() };
    let summary = summary(&game, &tree, flags.depth);
    let mut out = BufWriter::new(anstream::stdout().lock());
    match flags.format {
        Format::Text => outline::write(&mut out, &game, root, &summary)?,
        Format::Dot => graphviz::write(&mut out, root, &summary)?,
    }
    Ok(out.flush()?)
}

/// What the search found, and what the drawing leaves out.
fn summary(game: &Game, tree: &Tree, depth_asked: Option<usize>) -> Vec<String> {
    let (report, visited) = (tree.report, wording::nodes(tree.report.nodes));
    let mut lines = vec![match (report.outcome.map(wording::outcome), report.best) {
        (Some(result), Some(best)) => {
            format!("Result: {result}, by {best}. Alpha-beta visited {visited}.")
        }
        (Some(_), None) => format!("There is nothing to search: {}.", wording::situation(game)),
        (None, _) => {
            format!("The search was stopped after {visited}, with no result; --nodes allows more.")
        }
    }];
    if (tree.size as u64) < report.nodes {
        let advice = match depth_asked {
            Some(depth) if depth > tree.depth => "more would pass the limit of 20,000",
            _ => "--depth draws more",
        };
        let (depth, drawn) = (wording::plies(tree.depth), wording::nodes(tree.size as u64));
        lines.push(format!("The tree is cut after {depth}, at {drawn}; {advice}."));
    }
    lines
}
