//! What the board shows, in the form that the wire carries and the terminal draws.

use inarow_protocol::v2::{self, Label, Played, PlayedGame, Step, Stone};
use inarow_protocol::{Cell, Position};
use inarow_records::{Change, NodeId, Rows};

use crate::collection::{Collection, Found, LISTED};
use crate::edits::{MAX_COMMENT, MAX_LABEL};
use crate::study::Study;

/// The most steps that are listed before the one that is shown, and after it.
const NEAR: usize = 120;
/// The most branches that are listed: every cell, a pass, and some that are set up.
const MAX_BRANCHES: usize = 450;
/// The most moves that are given as text.
const MAX_MOVES: usize = 1000;

impl Study {
    /// All but `played`, and what only a server adds.
    pub fn view(&self) -> v2::Study {
        let (tree, place, stones) = (self.shelf.tree(), &self.shelf.place, self.stones());
        let (node, depth, line) = (place.node(), place.depth(), place.line());
        let (position, ending) = (stones.position(), stones.ending());
        let all = stones.all().map(|(cell, side, number)| Stone::new(cell, side).number(number));
        let label = |(cell, text): (Cell, String)| {
            Label::new(place.symmetry.apply(cell), String::from_iter(text.chars().take(MAX_LABEL)))
        };
        let word = |cell: &Option<Cell>| cell.map_or("pass".into(), |cell| cell.to_string());
        let moves = stones.moves.as_ref().filter(|moves| moves.len() <= MAX_MOVES);
        let comment = tree.comment(node);
        let near = depth.saturating_sub(NEAR).max(1)..line.len().min(depth + NEAR);
        let branches = tree.children(node).take(MAX_BRANCHES);
        let is_first = |pair: &[NodeId]| tree.children(pair[0]).next() == Some(pair[1]);
        v2::Study::new("", self.place(), tree.rules(), stones.turn, Vec::from_iter(all))
            .last(stones.last)
            .moves(moves.map(|moves| Vec::from_iter(moves.iter().map(word)).join(" ")))
            .forbidden(
                position
                    .iter()
                    .filter(|_| ending.is_none())
                    .flat_map(Position::forbidden)
                    .collect::<Vec<_>>(),
            )
            .result(ending.as_ref().map(|ending| ending.result))
            .line(ending.and_then(|ending| ending.line))
            .flaw(position.err().or(stones.flaw.clone()))
            .labels(Vec::from_iter(tree.labels(node).into_iter().map(label)))
            .comment(
                Some(String::from_iter(comment.chars().take(MAX_COMMENT)))
                    .filter(|it| !it.is_empty()),
            )
            .comment_is_cut(comment.chars().nth(MAX_COMMENT).is_some())
            .depth(depth as u32)
            .length(line.len() as u32 - 1)
            .steps(Vec::from_iter(near.map(|at| self.step(line[at - 1], line[at], at))))
            .branches(Vec::from_iter(branches.map(|child| self.step(node, child, depth + 1))))
            .is_variation(!place.path().windows(2).all(is_first))
            .title(Some(tree.title()).filter(|it| !it.is_empty()))
            .game(self.shelf.shown() as u32 + 1)
            .games(self.shelf.games().len() as u32)
            .rows_up(tree.rows() == Rows::Up)
            .can_undo(self.shelf.can_undo())
            .unsaved(self.is_unsaved())
    }

    fn step(&self, parent: NodeId, node: NodeId, depth: usize) -> Step {
        let (tree, mut sets_up) = (self.shelf.tree(), false);
        let played =
            tree.played(node).map(|(_, cell)| cell.map(|it| self.shelf.place.symmetry.apply(it)));
        if played.is_none() {
            tree.changes(node, |change| sets_up |= !matches!(change, Change::Unreadable(_)));
        }
        let name = match played {
            Some(Some(cell)) => cell.to_string(),
            Some(None) => "pass".into(),
            None if sets_up => "set-up".into(),
            None => "note".into(),
        };
        Step::new(depth as u32, name + &"?".repeat(tree.badness(node).into()))
            .cell(played.flatten())
            .is_fork(tree.children(parent).nth(1).is_some())
    }

    /// What the games of its own file and `others` played here, unless there are none.
    pub fn played(&self, others: &Collection) -> Option<Played> {
        let total = self.own.len() + others.len();
        let position = self.stones().position().ok().filter(|_| total > 0)?;
        let mut found = Found::default();
        let own = self.own.search(&position, &mut found).into_iter().filter_map(|number| {
            let title = self.shelf.games().get(number as usize - 1)?.title();
            Some(PlayedGame::new(format!("see game {number}"), title))
        });
        let others = others.search(&position, &mut found).into_iter().filter_map(|number| {
            Some(PlayedGame::new(format!("see {number}"), others.source(number, None)?.title()))
        });
        let latest = Vec::from_iter(own.chain(others).take(LISTED));
        Some(Played::new(found.games, total as u32, found.ranked(), latest))
    }
}
