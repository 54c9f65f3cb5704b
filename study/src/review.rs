//! A review as a tree: its verdicts are comments, and its better lines are variations.

use inarow_coach::{Grade, Verdict};
use inarow_protocol::{Cell, Game, Rules, Side};
use inarow_records::{NodeId, Rows, Tree};

/// A tree that has a game's moves and nothing else.
pub fn tree_of(game: &Game, rows: Option<Rows>) -> Tree {
    tree_of_moves(game.rules(), rows, game.moves().iter().copied().map(Some))
}

/// A tree of moves that the sides take in turn. One with no cell is a pass.
pub(crate) fn tree_of_moves(
    rules: Rules,
    rows: Option<Rows>,
    moves: impl IntoIterator<Item = Option<Cell>>,
) -> Tree {
    let (mut tree, mut node) = (Tree::new(rules, rows), NodeId::ROOT);
    for (index, cell) in moves.into_iter().enumerate() {
        node = tree.play(node, Side::after(index), cell);
    }
    tree
}

/// The tree of a game, with the review of its main line added to whatever it said before.
pub fn annotated(mut tree: Tree, verdicts: &[Verdict], summary: &str) -> Tree {
    let line = Vec::from_iter([NodeId::ROOT].into_iter().chain(tree.line_after(NodeId::ROOT)));
    add_comment(&mut tree, NodeId::ROOT, summary);
    let mut verdicts = verdicts.iter();
    for pair in line.windows(2) {
        let [parent, node] = [pair[0], pair[1]];
        let Some((side, Some(cell))) = tree.played(node) else { continue };
        // Stones that were set up have verdicts and no nodes.
        let Some(verdict) = verdicts.find(|verdict| verdict.cell == cell) else { break };
        if verdict.is_given {
            continue;
        }
        let Verdict { grade, text, advice, .. } = verdict;
        add_comment(&mut tree, node, &format!("{}: {text} {advice}", grade.name()));
        if grade.is_error() {
            tree.set_badness(node, if *grade == Grade::Blunder { 2 } else { 1 });
        }
        let (mut at, mut side) = (parent, side);
        for &cell in &verdict.better_line {
            (at, side) = (tree.play(at, side, Some(cell)), !side);
        }
    }
    tree
}

/// A game that is reviewed twice says each thing once.
fn add_comment(tree: &mut Tree, node: NodeId, text: &str) {
    let before = tree.comment(node);
    if !before.contains(text.trim()) {
        tree.set_comment(node, &format!("{before}\n{text}"));
    }
}
