//! One game tree as text. A file may hold very many, of which few are ever looked into.

use std::sync::Arc;

use inarow_protocol::Rules;

use super::points::Coordinates;
use super::spelling;
use super::syntax::escaped;
use super::tree::{NodeId, Tree};
use crate::decoding;
use crate::rule_names::note_on_guess;

/// A game tree that has been checked, and can be unfolded into a [`Tree`].
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    text: Arc<str>,
    /// Where its first node ends.
    root: usize,
    board: Coordinates,
    pub(crate) rules_are_guessed: bool,
    /// Whether its file has text before or after it that is in no tree, and so is not written back.
    pub has_text_beside: bool,
    /// Properties of the root that the file lacked, and that its reader or its moves supplied.
    pub(crate) learned: Vec<(&'static str, String)>,
}

impl Source {
    pub(crate) fn new(text: &str, root: usize, board: Coordinates) -> Self {
        Self {
            text: text.into(),
            root,
            board,
            rules_are_guessed: false,
            has_text_beside: false,
            learned: Vec::new(),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The rules that it was read under.
    pub fn rules(&self) -> Rules {
        self.board.rules
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.text.len()
    }

    /// Whether neither its file nor its reader has named its rules.
    pub fn rules_are_guessed(&self) -> bool {
        self.rules_are_guessed
    }

    /// Whether it has bytes that are not valid in its encoding, which are shown in hex.
    pub fn has_undecodable_text(&self) -> bool {
        decoding::has_hex(&self.text)
    }

    /// Warnings of guessed rules and of undecodable text, with the flags that mend them.
    pub fn notes(&self) -> Vec<String> {
        let guess = self.rules_are_guessed.then(|| note_on_guess(self.rules()));
        guess
            .into_iter()
            .chain(self.has_undecodable_text().then(|| decoding::NOTE.into()))
            .collect()
    }

    /// All its nodes.
    pub fn tree(&self) -> Tree {
        self.unfolded(&self.text)
    }

    /// As [`Tree::title`], without the cost of the other nodes.
    pub fn title(&self) -> String {
        self.unfolded(&self.text[..self.root]).title()
    }

    fn unfolded(&self, text: &str) -> Tree {
        let mut tree = Tree::parse(text, self.board);
        let size = spelling::size(self.rules());
        for (name, value) in [("SZ", size.as_str()), ("CA", "UTF-8"), ("GM", "4"), ("FF", "4")] {
            if tree.value(NodeId::ROOT, name).is_none() {
                tree.set(NodeId::ROOT, name, [value]);
            }
        }
        for (name, value) in &self.learned {
            tree.set(NodeId::ROOT, name, [escaped(value)]);
        }
        tree
    }
}
