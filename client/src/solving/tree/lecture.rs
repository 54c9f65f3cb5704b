//! The search as a page that steps through it. Every word and figure is made here, and the page's
//! script only draws them.

use std::io::{self, Write};

use inarow_arena::output::escaped;
use inarow_engine::textbook::{Exit, Scale, Window};
use inarow_protocol::{Cell, Game};
use inarow_records::Rows;
use serde::Serialize;
use serde_json::json;

use super::saving::Minimax;
use super::spot::Spot;
use crate::solving::wording;

/// The skipped moves of one cut-off that are drawn.
const MOST_SKIPPED: usize = 9;

/// A position that is drawn. Each stands after its parent.
#[derive(Serialize)]
struct Card {
    parent: Option<usize>,
    cell: Option<Cell>,
    title: String,
    /// The step from which it shows.
    from: usize,
    skipped: bool,
}

#[derive(Serialize)]
struct Step {
    card: usize,
    text: String,
    /// What the card says from now on.
    window: Option<String>,
    value: String,
    cut: bool,
    visited: u64,
    saved: String,
}

struct Lecture {
    cards: Vec<Card>,
    steps: Vec<Step>,
    minimax: Minimax,
    visited: u64,
    saved: u64,
}

pub(super) fn write(
    out: &mut impl Write,
    game: &Game,
    root: Spot<impl Scale>,
    summary: &[String],
    minimax: Minimax,
) -> io::Result<()> {
    let mut lecture =
        Lecture { cards: Vec::new(), steps: Vec::new(), minimax, visited: 0, saved: 0 };
    lecture.visit(root, None, 0);
    if let Some(last) = lecture.steps.last_mut() {
        last.text = format!("{} {}", last.text, summary.join(" "));
    }
    let (rules, name) = (game.rules(), if root.setting.has_windows { "α-β" } else { "Minimax" });
    let data = json!({"width": rules.width(), "height": rules.height(), "moves": game.moves(),
        "up": root.setting.rows == Rows::Up, "prunes": root.setting.has_windows,
        "cards": lecture.cards, "steps": lecture.steps});
    write!(
        out,
        include_str!("lecture.html"),
        title = escaped(&format!("{name}: {}", wording::situation(game))),
        key = escaped(&root.key().join(" ").replace("on arrival", "as it stands")),
        data = data.to_string().replace('<', "\\u003c"),
        style = include_str!("lecture.css"),
        script = include_str!("lecture.js"),
    )
}

impl Lecture {
    fn visit<S: Scale>(&mut self, spot: Spot<S>, parent: Option<usize>, depth: usize) {
        let (card, title, mut window) = (self.cards.len(), spot.title(), spot.node.window);
        self.add_card(parent, spot.node.cell, title.clone(), false);
        self.visited += 1;
        let arrival = match spot.node.cell {
            Some(cell) => format!("{} plays {cell}.", !spot.position.turn()),
            None => "The search begins.".into(),
        };
        if spot.node.children.is_empty() {
            let text = format!("{arrival} {}", self.leaf(spot, depth));
            return self.add_step(card, text, spot.window(), spot.value(), false);
        }
        let within = spot.window().map(|window| format!(", within {window}")).unwrap_or_default();
        let text = format!("{arrival} {title} will try its moves{within}.");
        self.add_step(card, text, spot.window(), "?".into(), false);

        let (mut best, mut children) = (None::<S>, spot.children().peekable());
        while let Some(child) = children.next() {
            self.visit(child, Some(card), depth + 1);
            let Some((score, cell)) = child.score().zip(child.node.cell) else { return };
            let is_best =
                best.is_none_or(|best| if spot.is_max() { score > best } else { score < best });
            best = if is_best { Some(score) } else { best };
            let mut text = match best.filter(|_| !is_best) {
                Some(best) => {
                    format!("{cell} returns {score}, which is no better for {title} than {best}.")
                }
                None => format!("{cell} returns {score}, the best for {title} so far."),
            };
            if spot.setting.has_windows {
                text += &narrow(&mut window, score, spot.is_max());
            }
            let so_far =
                best.map(|best| format!("{} {best}", if spot.is_max() { '≥' } else { '≤' }));
            let is_done =
                children.peek().is_none() && spot.node.skipped.is_empty() && spot.score().is_some();
            let value = so_far.filter(|_| !is_done).unwrap_or_else(|| spot.value());
            text += if is_done { " No move is left to try." } else { "" };
            self.add_step(card, text, spot.written(window), value, false);
        }
        if spot.cut_off().is_some() {
            let text = self.cut_off(spot, card, window, depth);
            self.add_step(card, text, spot.written(window), spot.value(), true);
        }
    }

    /// What is said of a card with none below it.
    fn leaf<S: Scale>(&mut self, spot: Spot<S>, depth: usize) -> String {
        let (Some(score), Some((_, exit))) = (spot.score(), spot.node.result) else {
            self.visited += spot.node.below;
            return "The search was stopped here.".into();
        };
        match exit {
            Exit::GameOver => format!("The game is over, and is worth {score}."),
            Exit::WinInOne(cell) => format!("Now {cell} wins, so it is worth {score}."),
            _ if spot.node.is_estimate() => {
                format!("This is the horizon, and the estimate is {score}.")
            }
            _ => {
                let below = spot.node.below;
                self.visited += below;
                if spot.setting.has_windows {
                    self.saved +=
                        self.minimax.nodes(&spot.position, depth).saturating_sub(1 + below);
                }
                format!("The search below is not drawn: {} return {score}.", wording::nodes(below))
            }
        }
    }

    fn cut_off<S: Scale>(
        &mut self,
        spot: Spot<S>,
        card: usize,
        window: Window<S>,
        depth: usize,
    ) -> String {
        let before = self.saved;
        for (index, &cell) in spot.node.skipped.iter().enumerate() {
            let after = spot.position.after(cell);
            self.saved += after.map_or(0, |after| self.minimax.nodes(&after, depth + 1));
            if index < MOST_SKIPPED {
                self.add_card(Some(card), Some(cell), "skipped".into(), true);
            }
        }
        let (bound, win, rival) = if spot.is_max() {
            (window.beta, S::WIN, "MIN")
        } else {
            (window.alpha, S::LOSS, "MAX")
        };
        let why = if bound == win {
            "nothing is better than a win".into()
        } else {
            format!("{rival} is sure of {bound} higher up, and gains nothing by coming here")
        };
        let [reason, skipped] = spot.cut_off().unwrap_or_default();
        let saving = wording::nodes(self.saved - before);
        format!("{reason}: {why}. It {skipped}, and saves {}{saving}.", self.at_least())
    }

    fn at_least(&self) -> &'static str {
        if self.minimax.is_spent() { "at least " } else { "" }
    }

    fn add_card(
        &mut self,
        parent: Option<usize>,
        cell: Option<Cell>,
        title: String,
        skipped: bool,
    ) {
        self.cards.push(Card { parent, cell, title, from: self.steps.len(), skipped });
    }

    fn add_step(
        &mut self,
        card: usize,
        text: String,
        window: Option<String>,
        value: String,
        cut: bool,
    ) {
        let saved = format!("{}{}", self.at_least(), self.saved);
        self.steps.push(Step { card, text, window, value, cut, visited: self.visited, saved });
    }
}

/// Takes a move's score into the window, and says what that has changed.
fn narrow<S: Scale>(window: &mut Window<S>, score: S, is_max: bool) -> String {
    if is_max && score > window.alpha {
        window.alpha = score;
        format!(" So α rises to {score}.")
    } else if !is_max && score < window.beta {
        window.beta = score;
        format!(" So β falls to {score}.")
    } else {
        String::new()
    }
}
