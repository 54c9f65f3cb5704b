//! A tree of nodes, each with any SGF properties. Nothing here recurses, so no depth costs stack.

use std::iter::successors;
use std::num::NonZero;

use inarow_protocol::Rules;

use super::points::Coordinates;
use super::spelling;
use super::syntax::{self, Token};
use crate::rows::Rows;

/// A node of one [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(u32);

impl NodeId {
    /// The first node, which tells of the whole game.
    pub const ROOT: Self = Self(0);
}

/// The root is nobody's child or sibling, so a link is never 0.
type Link = Option<NonZero<u32>>;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    first_child: Link,
    next_sibling: Link,
    /// Where its properties are in the tree's text.
    start: u32,
    end: u32,
}

/// A game with its variations. The first child of each node carries the main line on.
#[derive(Clone, Debug)]
pub struct Tree {
    pub(super) board: Coordinates,
    nodes: Vec<Node>,
    /// Every node's properties as strict SGF. An edit appends, so that it can be taken back.
    text: String,
    /// What each edited node was before, the oldest first.
    history: Vec<(NodeId, Node)>,
}

/// A state to which a [`Tree`] can go back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    nodes: usize,
    text: usize,
    history: usize,
}

impl Tree {
    /// An empty board. `rows` is how they are counted, if not as is usual for the rules.
    pub fn new(rules: Rules, rows: Option<Rows>) -> Self {
        let board = Coordinates { rules, rows: Rows::chosen_or_usual(rows, rules) };
        Self::parse(&format!("(;{})", spelling::preamble(rules)), board)
    }

    /// The first tree of a text that has one, as far as it goes.
    pub(super) fn parse(sgf: &str, board: Coordinates) -> Self {
        let mut tree = Self { board, nodes: Vec::new(), text: String::new(), history: Vec::new() };
        let (mut forks, mut last, mut last_name) = (Vec::new(), NodeId::ROOT, String::new());
        syntax::next_tree(sgf, &mut 0, |token| match token {
            Token::Open => forks.push(last),
            Token::Close => last = forks.pop().unwrap_or(last),
            Token::Node(_) => {
                last = tree.push_first_child(last);
                last_name.clear();
            }
            Token::Value("", _) => {}
            Token::Value(name, value) => {
                // After a `)`, a property belongs to no node unless it is given one.
                if last.0 as usize + 1 != tree.nodes.len() {
                    last = tree.push_first_child(last);
                    last_name.clear();
                }
                if name != last_name {
                    tree.text += name;
                    name.clone_into(&mut last_name);
                }
                tree.text.push('[');
                syntax::push_mended(if name == "CA" { "UTF-8" } else { value }, &mut tree.text);
                tree.text.push(']');
                tree.nodes[last.0 as usize].end = tree.text.len() as u32;
            }
        });
        (0..tree.nodes.len()).for_each(|parent| tree.reverse_children(parent));
        tree
    }

    /// A parser that puts each child first need not find the last, and turns the lists round after.
    fn push_first_child(&mut self, parent: NodeId) -> NodeId {
        let (id, at) = (self.nodes.len() as u32, self.text.len() as u32);
        let parent = self.nodes.get_mut(parent.0 as usize);
        let next_sibling =
            parent.and_then(|it| std::mem::replace(&mut it.first_child, NonZero::new(id)));
        self.nodes.push(Node { first_child: None, next_sibling, start: at, end: at });
        NodeId(id)
    }

    fn reverse_children(&mut self, parent: usize) {
        let (mut done, mut rest) = (None, self.nodes[parent].first_child);
        while let Some(child) = rest {
            rest = std::mem::replace(&mut self.nodes[child.get() as usize].next_sibling, done);
            done = Some(child);
        }
        self.nodes[parent].first_child = done;
    }

    /// The tree as SGF, with each variation on a new line.
    pub fn to_sgf(&self) -> String {
        let mut sgf = String::with_capacity(self.text.len() + 2 * self.nodes.len());
        sgf.push('(');
        // For each variation that is open, the one that comes after it.
        let (mut open, mut next): (Vec<Link>, _) = (Vec::new(), Some((NodeId::ROOT, false)));
        while let Some((id, follows_a_sibling)) = next {
            let node = self.node(id);
            if follows_a_sibling || node.next_sibling.is_some() {
                sgf += "\n(";
                open.push(node.next_sibling);
            }
            sgf.extend([";", self.text_of(id)]);
            next = linked(node.first_child).map(|child| (child, false));
            while next.is_none()
                && let Some(sibling) = open.pop()
            {
                sgf.push(')');
                next = linked(sibling).map(|sibling| (sibling, true));
            }
        }
        sgf + ")\n"
    }

    /// The rules of its board.
    pub fn rules(&self) -> Rules {
        self.board.rules
    }

    /// How its rows are counted.
    pub fn rows(&self) -> Rows {
        self.board.rows
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.nodes[..]) + size_of_val(&self.history[..])
    }

    /// The nodes that may follow one, the main line's first.
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let first = linked(self.node(parent).first_child);
        successors(first, |&child| linked(self.node(child).next_sibling))
    }

    /// The nodes of the main line that follow one.
    pub fn line_after(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| self.children(node).next()).skip(1)
    }

    /// Each value of a node, still escaped, with its property's name.
    pub fn properties(&self, node: NodeId) -> impl Iterator<Item = (&str, &str)> {
        let (mut rest, mut name) = (self.text_of(node), "");
        std::iter::from_fn(move || {
            let (before, after) = rest.split_once('[')?;
            let mut end = 0;
            while *after.as_bytes().get(end)? != b']' {
                end += if after.as_bytes()[end] == b'\\' { 2 } else { 1 };
            }
            (name, rest) = (if before.is_empty() { name } else { before }, &after[end + 1..]);
            Some((name, &after[..end]))
        })
    }

    pub(super) fn values(&self, node: NodeId, name: &str) -> impl Iterator<Item = &str> {
        self.properties(node).filter(move |(other, _)| *other == name).map(|(_, value)| value)
    }

    pub(super) fn value(&self, node: NodeId, name: &str) -> Option<&str> {
        self.values(node, name).next()
    }

    /// Gives a property these values, which are escaped already. With none, it is taken away.
    pub(super) fn set(
        &mut self,
        node: NodeId,
        name: &str,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        self.set_keeping(node, name, &|_| false, values);
    }

    /// As [`set`](Self::set), but the property's old values stay if `keeps` accepts them.
    pub(super) fn set_keeping(
        &mut self,
        node: NodeId,
        name: &str,
        keeps: &dyn Fn(&str) -> bool,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let values = Vec::from_iter(values);
        let kept = self.values(node, name).filter(|value| keeps(value));
        let own = kept.chain(values.iter().map(AsRef::as_ref)).map(|value| (name, value));
        let others = self.properties(node).filter(|(other, _)| *other != name);
        let (mut text, mut last_name) = (String::new(), "");
        for (name, value) in others.chain(own) {
            text.extend([if name == last_name { "" } else { name }, "[", value, "]"]);
            last_name = name;
        }
        if text != self.text_of(node) {
            let (start, end) = (self.text.len() as u32, (self.text.len() + text.len()) as u32);
            self.text += &text;
            self.edit(node, |node| (node.start, node.end) = (start, end));
        }
    }

    /// Adds an empty node as the last child.
    pub fn add_child(&mut self, parent: NodeId) -> NodeId {
        let (id, last) = (NodeId(self.nodes.len() as u32), self.children(parent).last());
        self.nodes.push(Node::default());
        self.link(parent, last, NonZero::new(id.0));
        id
    }

    /// Takes a child away, with all that follows it.
    pub fn remove(&mut self, parent: NodeId, child: NodeId) {
        let before = self.children(parent).take_while(|&other| other != child).last();
        self.link(parent, before, self.node(child).next_sibling);
    }

    /// Makes a child the first.
    pub fn promote(&mut self, parent: NodeId, child: NodeId) {
        if self.children(parent).next() != Some(child) {
            self.remove(parent, child);
            let rest = self.node(parent).first_child;
            self.edit(child, |child| child.next_sibling = rest);
            self.link(parent, None, NonZero::new(child.0));
        }
    }

    /// The state as it is now.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { nodes: self.nodes.len(), text: self.text.len(), history: self.history.len() }
    }

    /// Takes back every edit since a checkpoint. The nodes that were added since are gone.
    pub fn go_back_to(&mut self, checkpoint: Checkpoint) {
        for (id, before) in self.history.drain(checkpoint.history..).rev() {
            self.nodes[id.0 as usize] = before;
        }
        self.nodes.truncate(checkpoint.nodes);
        self.text.truncate(checkpoint.text);
    }

    /// Says which child comes after `before`, or with none, first.
    fn link(&mut self, parent: NodeId, before: Option<NodeId>, to: Link) {
        match before {
            Some(before) => self.edit(before, |before| before.next_sibling = to),
            None => self.edit(parent, |parent| parent.first_child = to),
        }
    }

    fn edit(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        self.history.push((id, self.node(id)));
        change(&mut self.nodes[id.0 as usize]);
    }

    fn node(&self, id: NodeId) -> Node {
        self.nodes[id.0 as usize]
    }

    fn text_of(&self, id: NodeId) -> &str {
        let Node { start, end, .. } = self.node(id);
        &self.text[start as usize..end as usize]
    }
}

fn linked(link: Link) -> Option<NodeId> {
    link.map(|id| NodeId(id.get()))
}
