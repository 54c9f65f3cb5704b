//! A node of the tree, in the words that all drawings share.

use inarow_engine::textbook::{Bound, Exit, Node, Scale, Window};
use inarow_protocol::{Position, Side, format_moves};
use inarow_records::Rows;

use crate::solving::wording;

/// A longer list of skipped moves is given by its ends.
const MOST_SKIPPED: usize = 8;

/// What holds for every node of a drawing.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub(super) max: Side,
    /// Minimax has none.
    pub(super) has_windows: bool,
    /// Whether the search has a horizon, and so counts points.
    pub(super) is_cut_off: bool,
    pub(super) rows: Rows,
}

/// A node together with its position.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a, S> {
    pub(super) node: &'a Node<S>,
    pub(super) position: Position,
    pub(super) setting: Setting,
}

impl<S: Scale> Spot<'_, S> {
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().filter_map(move |node| {
            Some(Self { node, position: self.position.after(node.cell?).ok()?, ..self })
        })
    }

    /// How to read the tree that starts here.
    pub(super) fn key(self) -> Vec<String> {
        let (max, min, win, loss) = (self.setting.max, !self.setting.max, S::WIN, S::LOSS);
        let roles = format!("{max} is MAX and {min} is MIN");
        let mut key = if self.setting.is_cut_off {
            vec![
                format!("{roles}: {win} means that {max} wins, and {loss} that {min} wins."),
                format!(
                    "An estimate is the lines that {max} could still fill, less those that {min} could."
                ),
            ]
        } else {
            vec![format!("{roles}: {win} means that {max} wins, 0 a draw, {loss} that {min} wins.")]
        };
        if self.setting.has_windows {
            key.push(
                "[α, β] is the window on arrival. = marks an exact value, ≤ and ≥ a bound.".into(),
            );
        }
        key
    }

    /// What the node returned, unless the search was stopped in it.
    pub(super) fn score(self) -> Option<S> {
        let (Bound::Exactly(score) | Bound::AtLeast(score) | Bound::AtMost(score), _) =
            self.node.result?;
        Some(score)
    }

    pub(super) fn is_max(self) -> bool {
        self.position.turn() == self.setting.max
    }

    pub(super) fn is_terminal(self) -> bool {
        matches!(self.node.result, Some((_, Exit::GameOver)))
    }

    /// `MAX` or `MIN`, or how the game has ended.
    pub(super) fn title(self) -> String {
        match self.node.result {
            Some((_, Exit::GameOver)) if self.score() == Some(S::WIN) => {
                format!("{} won", self.setting.max)
            }
            Some((_, Exit::GameOver)) if self.score() == Some(S::LOSS) => {
                format!("{} won", !self.setting.max)
            }
            Some((_, Exit::GameOver)) => "drawn".into(),
            _ if self.is_max() => "MAX".into(),
            _ => "MIN".into(),
        }
    }

    pub(super) fn window(self) -> Option<String> {
        self.written(self.node.window)
    }

    /// `[α, β]`, unless the search is minimax.
    pub(super) fn written(self, Window { alpha, beta }: Window<S>) -> Option<String> {
        self.setting.has_windows.then(|| format!("[{alpha}, {beta}]"))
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
            _ if self.node.is_estimate() => Some("estimate".into()),
            _ if self.node.children.is_empty() && self.node.below > 0 => {
                Some(format!("{} below", wording::nodes(self.node.below)))
            }
            _ => None,
        }
    }

    /// The cut-off that ended this node with its reason, and the moves that it skipped.
    pub(super) fn cut_off(self) -> Option<[String; 2]> {
        let score = self.score()?;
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
