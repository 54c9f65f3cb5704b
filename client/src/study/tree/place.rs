//! A node of the tree, in the words that both drawings share.

use inarow_engine::textbook::{Bound, Exit, Node, Score};
use inarow_protocol::{Position, Side, format_moves};

use crate::study::wording;

/// A longer list of skipped moves is given by its ends.
const MOST_SKIPPED: usize = 8;

/// A node together with its position.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) node: &'a Node,
    pub(super) position: Position,
    pub(super) max: Side,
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
