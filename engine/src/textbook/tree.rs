//! A record of what α-β did, made by observing it, and kept small enough to draw.

use inarow_protocol::{Cell, Position};

use super::{Algorithm, Exit, Observer, Report, Score, Textbook, Window};
use crate::Limits;

/// What the searched moves prove about a position's true score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It is this.
    Exactly(Score),
    /// It is this or better for MAX.
    AtLeast(Score),
    /// It is this or worse for MAX.
    AtMost(Score),
}

/// A position that the search visited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// The move that led here; the root has none.
    pub cell: Option<Cell>,
    /// The window with which the search arrived.
    pub window: Window,
    /// What it returned and why, unless it was stopped first.
    pub result: Option<(Bound, Exit)>,
    /// The moves that a cut-off skipped.
    pub skipped: Vec<Cell>,
    /// The positions visited from here, unless they lie below the tree's depth.
    pub children: Vec<Node>,
    /// How many positions were visited below this one, recorded or not.
    pub below: u64,
}

impl Node {
    /// Drops what lies more than `depth` plies down, and counts the nodes that are left.
    fn cut(&mut self, depth: usize) -> usize {
        if depth == 0 {
            self.children = Vec::new();
        }
        1 + self.children.iter_mut().map(|child| child.cut(depth - 1)).sum::<usize>()
    }
}

/// The top of the tree that α-β searched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tree {
    /// The position that the search started from.
    pub root: Node,
    /// The plies recorded below the root.
    pub depth: usize,
    /// The nodes recorded.
    pub size: usize,
    /// What the search found.
    pub report: Report,
}

impl Tree {
    /// Runs α-β and records its first `depth` plies, or fewer to stay within `most_nodes`; the
    /// root's own moves are never dropped for size. `None` if the limits allowed no node at all.
    pub fn record(
        position: &Position,
        looks_for_wins: bool,
        limits: &Limits,
        depth: usize,
        most_nodes: usize,
    ) -> Option<Self> {
        let depth = depth.min(position.free_count());
        let mut recorder = Recorder {
            position: *position,
            path: Vec::new(),
            root: None,
            depth,
            size: 0,
            most_nodes,
        };
        let search = Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins };
        let report = search.solve(position, limits, &mut recorder);
        while let Some(unfinished) = recorder.path.pop() {
            recorder.attach(unfinished.node);
        }
        Some(Self { root: recorder.root?, depth: recorder.depth, size: recorder.size, report })
    }
}

/// A node that the search has not left, and the range in which its children put its score.
struct Open {
    node: Node,
    range: Option<(Score, Score)>,
}

struct Recorder {
    position: Position,
    path: Vec<Open>,
    root: Option<Node>,
    depth: usize,
    size: usize,
    most_nodes: usize,
}

impl Recorder {
    fn attach(&mut self, node: Node) {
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
        let cut = |(ply, open): (usize, &mut Open)| open.node.cut(depth - ply);
        self.size = self.path.iter_mut().take(depth + 1).enumerate().map(cut).sum();
    }

    /// The free cells after `last`, at the end of the path.
    fn cells_after(&self, last: Cell) -> impl Iterator<Item = Cell> {
        let is_played = |cell| self.path.iter().any(|open| open.node.cell == Some(cell));
        self.position.free_cells().filter(move |&cell| cell > last && !is_played(cell))
    }

    /// Takes a move's range of scores into that of the node at the end of the path.
    fn merge(&mut self, (low, high): (Score, Score)) {
        let choose = if self.path.len() % 2 == 1 { Score::max } else { Score::min };
        if let Some(Open { range, .. }) = self.path.last_mut() {
            *range = Some(
                range.map_or((low, high), |so_far| (choose(so_far.0, low), choose(so_far.1, high))),
            );
        }
    }
}

impl Observer for Recorder {
    fn enter(&mut self, cell: Option<Cell>, window: Window) {
        let (skipped, children) = (Vec::new(), Vec::new());
        let node = Node { cell, window, result: None, skipped, children, below: 0 };
        self.size += usize::from(self.path.len() <= self.depth);
        self.path.push(Open { node, range: None });
        while self.size > self.most_nodes && self.depth > 1 {
            self.drop_deepest_ply();
        }
    }

    fn leave(&mut self, score: Score, exit: Exit) {
        let mut skipped = Vec::new();
        if let Exit::CutOff(last) = exit {
            // Below the recorded plies it only matters whether there is any.
            let most = if self.path.len() <= self.depth + 1 { usize::MAX } else { 1 };
            skipped.extend(self.cells_after(last).take(most));
        }
        if !skipped.is_empty() {
            self.merge((Score::Loss, Score::Win));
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
