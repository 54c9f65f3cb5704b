//! Where in a tree the board is, and which way round it is shown.

use std::fmt::Write;

use inarow_coach::words::count;
use inarow_protocol::{Cell, Rules, Symmetry};
use inarow_records::{NodeId, Rows, Tree};

use crate::order::Way;

#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// The nodes from the root to a leaf. Stepping back keeps them, so `next` comes the same way.
    line: Vec<NodeId>,
    depth: usize,
    /// From the tree's cells to those that are shown.
    pub(crate) symmetry: Symmetry,
}

impl Place {
    pub(crate) fn root(tree: &Tree) -> Self {
        let symmetry = Symmetry::nth(tree.rules(), 0);
        let mut place = Self { line: vec![NodeId::ROOT], depth: 0, symmetry };
        place.take_main_line(tree);
        place
    }

    pub(crate) fn node(&self) -> NodeId {
        self.line[self.depth]
    }

    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn line(&self) -> &[NodeId] {
        &self.line
    }

    /// The nodes from the root to this one.
    pub(crate) fn path(&self) -> &[NodeId] {
        &self.line[..=self.depth]
    }

    /// Goes to a child of this node.
    pub(crate) fn enter(&mut self, tree: &Tree, child: NodeId) {
        self.depth += 1;
        if self.line.get(self.depth) != Some(&child) {
            self.line.truncate(self.depth);
            self.line.push(child);
            self.take_main_line(tree);
        }
    }

    /// Lets the line go on from this node as the tree's own does.
    pub(crate) fn take_main_line(&mut self, tree: &Tree) {
        self.line.truncate(self.depth + 1);
        self.line.extend(tree.line_after(self.node()));
    }

    pub(crate) fn go(&mut self, tree: &Tree, way: Way) -> Result<(), String> {
        let last = self.line.len() - 1;
        self.depth = match way {
            Way::Next if self.depth == last => return Err("that was the last move".into()),
            Way::Next => self.depth + 1,
            Way::Back => self.depth.checked_sub(1).ok_or("this is the start")?,
            Way::Depth(depth) if depth > last => {
                return Err(format!("this line has only {}", count(last as u64, "move")));
            }
            Way::Depth(depth) => depth,
            Way::End => last,
            Way::Fork => (0..self.depth)
                .rfind(|&depth| tree.children(self.line[depth]).nth(1).is_some())
                .ok_or("no variation branches off before here")?,
            Way::Mistake => (self.depth + 1..=last)
                .chain(1..=self.depth)
                .find(|&depth| tree.badness(self.line[depth]) > 0)
                .ok_or("no move of this line is marked as a mistake")?,
            Way::Branch(number) => {
                let child = number.checked_sub(1).and_then(|it| tree.children(self.node()).nth(it));
                self.enter(tree, child.ok_or(format!("there is no branch {number} here"))?);
                self.depth
            }
        };
        Ok(())
    }

    /// A quarter turn clockwise, or a half turn where the board is not square.
    pub(crate) fn rotate(&mut self, rules: Rules, rows: Rows) -> Result<(), String> {
        let (right, far) = (rules.width() - 1, rules.height() - 1);
        self.follow_with(rules, |column, row| match rows {
            _ if right != far => (right - column, far - row),
            Rows::Down => (far - row, column),
            Rows::Up => (row, right - column),
        })
    }

    pub(crate) fn mirror(&mut self, rules: Rules) -> Result<(), String> {
        self.follow_with(rules, |column, row| (rules.width() - 1 - column, row))
    }

    fn follow_with(
        &mut self,
        rules: Rules,
        turn: impl Fn(u8, u8) -> (u8, u8),
    ) -> Result<(), String> {
        let turned = |cell: Cell| {
            let shown = self.symmetry.apply(cell);
            let (column, row) = turn(shown.column(), shown.row());
            Cell::new(column, row)
        };
        let same = Symmetry::all(rules)
            .find(|it| rules.cells().all(|cell| Some(it.apply(cell)) == turned(cell)));
        self.symmetry = same.ok_or("a board with gravity can only be mirrored")?;
        Ok(())
    }

    /// The symmetry, the depth, and `DEPTH:CHILD` for each step of the line that is no first child.
    pub(crate) fn written(&self, tree: &Tree) -> String {
        let symmetry = Symmetry::all(tree.rules()).take_while(|&it| it != self.symmetry).count();
        let mut text = format!("{symmetry} {}", self.depth);
        for (depth, pair) in (1..).zip(self.line.windows(2)) {
            let index = tree.children(pair[0]).take_while(|&child| child != pair[1]).count();
            if index > 0 {
                let _ = write!(text, " {depth}:{index}");
            }
        }
        text
    }

    pub(crate) fn read(tree: &Tree, text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let symmetry = Symmetry::nth(tree.rules(), words.next()?.parse().ok()?);
        let (depth, mut line) = (words.next()?.parse::<usize>().ok()?, vec![NodeId::ROOT]);
        for word in words {
            let (at, index) = word.split_once(':')?;
            let (at, index) = (at.parse::<usize>().ok()?, index.parse().ok()?);
            line.extend(tree.line_after(*line.last()?).take(at.checked_sub(line.len())?));
            line.push(tree.children(*line.get(at - 1)?).nth(index)?);
        }
        line.extend(tree.line_after(*line.last()?));
        (depth < line.len()).then_some(Self { line, depth, symmetry })
    }
}
