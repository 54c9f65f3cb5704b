//! A record of what a search did, made by observing it, and kept small enough to draw.

use inarow_protocol::{Cell, Position};

use super::observer::{Exit, Observer};
use super::score::{Points, Scale, Score, Window};
use super::solve::{Report, Textbook};
use super::walk::Horizon;
use crate::Limits;

/// What the searched moves prove about a position's true score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound<S = Score> {
    /// It is this.
    Exactly(S),
    /// It is this or better for MAX.
    AtLeast(S),
    /// It is this or worse for MAX.
    AtMost(S),
}

/// A position that the search visited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node<S = Score> {
    /// The move that led here; the root has none.
    pub cell: Option<Cell>,
    /// The window with which the search arrived.
    pub window: Window<S>,
    /// What it returned and why, unless it was stopped first.
    pub result: Option<(Bound<S>, Exit)>,
    /// The moves that a cut-off skipped.
    pub skipped: Vec<Cell>,
    /// The positions visited from here, unless they lie below the tree's depth.
    pub children: Vec<Node<S>>,
    /// How many positions were visited below this one, recorded or not.
    pub below: u64,
}

impl<S> Node<S> {
    /// Whether the search was cut off here, so that its score is the evaluation's.
    pub fn is_estimate(&self) -> bool {
        self.below == 0 && matches!(self.result, Some((_, Exit::Exhausted)))
    }

    /// Drops what lies more than `depth` plies down, and counts the nodes that are left.
    fn cut(&mut self, depth: usize) -> usize {
        if depth == 0 {
            self.children = Vec::new();
        }
        1 + self.children.iter_mut().map(|child| child.cut(depth - 1)).sum::<usize>()
    }
}

/// The top of the tree that was searched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tree<S = Score> {
    /// The position that the search started from.
    pub root: Node<S>,
    /// The plies recorded below the root.
    pub depth: usize,
    /// The nodes recorded.
    pub size: usize,
    /// What the search found.
    pub report: Report,
}

impl Textbook {
    /// Runs the search and records its first `depth` plies, or fewer to stay within `most_nodes`; the
    /// root's own moves are never dropped for size. `None` if the limits allowed no node at all.
    pub fn tree(
        self,
        position: &Position,
        limits: &Limits,
        depth: usize,
        most_nodes: usize,
    ) -> Option<Tree> {
        Recorder::new(position, depth, most_nodes).record(self, None, limits)
    }

    /// The same for a search that is cut off after `plies`, where it counts [`Points`].
    pub fn cut_off_tree(
        self,
        position: &Position,
        plies: usize,
        limits: &Limits,
        depth: usize,
        most_nodes: usize,
    ) -> Option<Tree<Points>> {
        let horizon = Horizon { plies, score: Points };
        Recorder::new(position, depth.min(plies), most_nodes).record(self, Some(horizon), limits)
    }
}

/// A node that the search has not left, and the range in which its children put its score.
struct Open<S> {
    node: Node<S>,
    range: Option<(S, S)>,
}

struct Recorder<S> {
    position: Position,
    path: Vec<Open<S>>,
    root: Option<Node<S>>,
    depth: usize,
    size: usize,
    most_nodes: usize,
}

impl<S: Scale> Recorder<S> {
    fn new(position: &Position, depth: usize, most_nodes: usize) -> Self {
        let depth = depth.min(position.free_count());
        Self { position: *position, path: Vec::new(), root: None, depth, size: 0, most_nodes }
    }

    fn record(
        mut self,
        search: Textbook,
        horizon: Option<Horizon<S>>,
        limits: &Limits,
    ) -> Option<Tree<S>> {
        let position = self.position;
        let report = search.run(&position, horizon, limits, &mut self);
        while let Some(unfinished) = self.path.pop() {
            self.attach(unfinished.node);
        }
        Some(Tree { root: self.root?, depth: self.depth, size: self.size, report })
    }

    fn attach(&mut self, node: Node<S>) {
        let is_kept = self.path.len() <= self.depth;
        let Some(Open { node: parent, .. }) = self.path.last_mut() else {
            return self.root = Some(node);
        };
        parent.below += 1 + node.below;
        if is_kept {
            parent.children.push(node);
        }
    }

    fn drop_deepest_ply(&mut self) {
        self.depth -= 1;
        let depth = self.depth;
        let cut = |(ply, open): (usize, &mut Open<S>)| open.node.cut(depth - ply);
        self.size = self.path.iter_mut().take(depth + 1).enumerate().map(cut).sum();
    }

    fn latest_position(&self) -> Position {
        let moves = self.path.iter().filter_map(|open| open.node.cell);
        moves.fold(self.position, |position, cell| position.after(cell).unwrap_or(position))
    }

    /// Takes a move's range of scores into that of the node at the end of the path.
    fn merge(&mut self, (low, high): (S, S)) {
        let choose = if self.path.len() % 2 == 1 { S::max } else { S::min };
        if let Some(Open { range, .. }) = self.path.last_mut() {
            *range = Some(
                range.map_or((low, high), |so_far| (choose(so_far.0, low), choose(so_far.1, high))),
            );
        }
    }
}

impl<S: Scale> Observer<S> for Recorder<S> {
    fn enter(&mut self, cell: Option<Cell>, window: Window<S>) {
        let (skipped, children) = (Vec::new(), Vec::new());
        let node = Node { cell, window, result: None, skipped, children, below: 0 };
        self.size += usize::from(self.path.len() <= self.depth);
        self.path.push(Open { node, range: None });
        while self.size > self.most_nodes && self.depth > 1 {
            self.drop_deepest_ply();
        }
    }

    fn leave(&mut self, score: S, exit: Exit) {
        let mut skipped = Vec::new();
        if let Exit::CutOff(last) = exit {
            // Below the recorded plies it only matters whether there is any.
            let most = if self.path.len() <= self.depth + 1 { usize::MAX } else { 1 };
            let position = self.latest_position();
            skipped.extend(position.legal_cells().filter(|&cell| cell > last).take(most));
        }
        if !skipped.is_empty() {
            self.merge((S::LOSS, S::WIN));
        }
        let Some(Open { node, range }) = self.path.pop() else { return };
        let (low, high) = range.unwrap_or((score, score));
        let bound = match (low == score, high == score) {
            (true, true) => Bound::Exactly(score),
            (true, false) => Bound::AtLeast(score),
            (false, _) => Bound::AtMost(score),
        };
        self.merge((low, high));
        self.attach(Node { result: Some((bound, exit)), skipped, ..node });
    }
}
