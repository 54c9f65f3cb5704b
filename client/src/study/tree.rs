//! `inarow tree`: what alpha-beta did, and the words for it that both drawings share.

use std::io::{BufWriter, Write};

use anyhow::Context;
use inarow_engine::Limits;
use inarow_engine::textbook::{Bound, Exit, Node, Score, Tree};
use inarow_protocol::{Game, Position, Side, format_moves};

use super::flags::Start;
use super::{graphviz, outline, wording};
use crate::progress;

/// The most nodes drawn when a depth is asked for: room for all of tic-tac-toe.
const MOST_NODES: usize = 20_000;
/// The most nodes drawn when none is.
const READABLE_NODES: usize = 100;
/// A longer list of skipped moves is given by its ends.
const MOST_SKIPPED: usize = 8;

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

/// A node together with its position.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) node: &'a Node,
    pub(super) position: Position,
    max: Side,
}

impl Place<'_> {
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().filter_map(move |node| {
            Some(Self { node, position: self.position.after(node.cell?).ok()?, ..self })
        })
    }

    /// How to read the tree that starts here.
    pub(super) fn key(self) -> [String; 2] {
        let (max, min) = (self.max, !self.max);
        [
            format!(
                "{max} is MAX and {min} is MIN: +1 means that {max} wins, 0 a draw, -1 that {min} wins."
            ),
            "[α, β] is the window on arrival. = marks an exact value, ≤ and ≥ a bound.".into(),
        ]
    }

    pub(super) fn is_max(self) -> bool {
        self.position.turn() == self.max
    }

    pub(super) fn is_terminal(self) -> bool {
        matches!(self.node.result, Some((_, Exit::GameOver)))
    }

    /// `MAX` or `MIN`, or how the game has ended.
    pub(super) fn title(self) -> String {
        match self.node.result {
            Some((Bound::Exactly(Score::Win), Exit::GameOver)) => format!("{} won", self.max),
            Some((Bound::Exactly(Score::Loss), Exit::GameOver)) => format!("{} won", !self.max),
            Some((_, Exit::GameOver)) => "drawn".into(),
            _ if self.is_max() => "MAX".into(),
            _ => "MIN".into(),
        }
    }

    pub(super) fn window(self) -> String {
        format!("[{}, {}]", self.node.window.alpha, self.node.window.beta)
    }

    pub(super) fn value(self) -> String {
        match self.node.result {
            Some((Bound::Exactly(score), _)) => format!("= {score}"),
            Some((Bound::AtLeast(score), _)) => format!("≥ {score}"),
            Some((Bound::AtMost(score), _)) => format!("≤ {score}"),
            None => "unfinished".into(),
        }
    }

    /// Why a live position is drawn with no moves.
    pub(super) fn remark(self) -> Option<String> {
        match self.node.result {
            Some((_, Exit::WinInOne(cell))) => Some(format!("{cell} wins")),
            _ if self.node.children.is_empty() && self.node.below > 0 => {
                Some(format!("{} below", wording::nodes(self.node.below)))
            }
            _ => None,
        }
    }

    /// The cut-off that ended this node with its reason, and the moves that it skipped.
    pub(super) fn cut_off(self) -> Option<[String; 2]> {
        let (Bound::Exactly(score) | Bound::AtLeast(score) | Bound::AtMost(score), _) =
            self.node.result?;
        let skipped = match self.node.skipped.as_slice() {
            [] => return None,
            all @ [first, .., last] if all.len() > MOST_SKIPPED => {
                format!("{} moves, {first} to {last}", all.len())
            }
            few => format_moves(few),
        };
        let (name, reason) = if self.is_max() { ('β', '≥') } else { ('α', '≤') };
        Some([format!("{name} cut-off, as {score} {reason} {name}"), format!("skips {skipped}")])
    }
}
