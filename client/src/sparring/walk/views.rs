//! The screens of a review.

use inarow_coach::words::{count, outlook};
use inarow_coach::{Coach, Step, Summary, Verdict, best_moves, line};
use inarow_engine::Value;
use inarow_protocol::text::printable;
use inarow_protocol::{BySide, Game, Outcome, Side};
use inarow_records::{Rows, SavedGame};

use super::Walk;
use crate::drawing::columns;
use crate::screen::{
    Diagram, better_mark, faint, fits, graph, paragraph, ranks, sequel_title, story, wrapped,
};
use crate::words;

pub(super) const ORDERS: &str =
    "Type next, back, next mistake, a move's number, a cell to try, why, or help.";
const KEY: &str = "! is better; 1, 2... follow.";
const LONGEST_NAME: usize = 40;
const LONGEST_FAULT: usize = 300;
const RANKED: usize = 4;
/// The lines of a gomoku board, which a panel may fill.
const PANEL_HEIGHT: usize = 16;

/// A game with its verdicts.
#[derive(Debug)]
pub(super) struct Reviewed {
    pub(super) saved: SavedGame,
    /// In the history, or in a file of several games.
    pub(super) number: Option<u64>,
    pub(super) verdicts: Vec<Verdict>,
    pub(super) summary: Summary,
}

impl Reviewed {
    fn heading(&self) -> String {
        let saved = &self.saved;
        let BySide { x, o } = BySide::from_fn(|side| {
            let name: String = printable(saved.name(side)).chars().take(LONGEST_NAME).collect();
            match saved.level.filter(|_| saved.you == Some(!side)) {
                Some(level) => format!("{name} ({side}, level {level})"),
                None => format!("{name} ({side})"),
            }
        });
        let number = self.number.map(|number| format!("Game {number}: ")).unwrap_or_default();
        let mut result = match saved.result().map(Outcome::winner) {
            Some(Some(winner)) => format!("{winner} won"),
            Some(None) => "A draw".into(),
            None if saved.annulled => "It was annulled".into(),
            None => "No result is recorded".into(),
        };
        if saved.corrected {
            result += " by the organiser's decision"
        } else if saved.adjudicated {
            result += " by adjudication"
        } else {
            result.extend(saved.reason().map(|reason| format!(" {}", words::how(reason))))
        }
        let (rules, moves) = (saved.record.rules, count(self.verdicts.len() as u64, "move"));
        let fault = saved.fault.as_deref().map(|fault| {
            let fault: String = printable(fault).chars().take(LONGEST_FAULT).collect();
            format!(" The fault: {fault}")
        });
        let fault = fault.unwrap_or_default();
        paragraph(&format!("{number}{x} against {o}, {rules}, {moves}. {result}.{fault}"))
    }

    /// The lines of `top`, the mistakes nearest to move `ply`, and the graph.
    fn panel(&self, mut top: Vec<String>, ply: usize) -> Vec<String> {
        let (you, errors) = (self.saved.you, &self.summary.errors);
        let own = |&score: &f64| if you == Some(Side::O) { 1.0 - score } else { score };
        let scores: Vec<f64> = self.summary.graph.iter().map(own).collect();
        let mut bottom = vec![faint(if you.is_some() { "Your chances" } else { "X's chances" })];
        bottom.extend(graph(&scores, ply.checked_sub(1)));
        let room = PANEL_HEIGHT.saturating_sub(top.len() + bottom.len() + 2).max(1);
        let first = errors.partition_point(|&error| error < ply).saturating_sub(room / 2);
        let first = first.min(errors.len().saturating_sub(room));
        let mut title = String::from(if you.is_some() { "Your mistakes" } else { "Mistakes" });
        if errors.len() > room {
            title += &format!(", {room} of {}", errors.len());
        }
        top.extend(errors.first().map(|_| faint(&title)));
        top.extend(errors.iter().skip(first).take(room).map(|&error| {
            let Verdict { cell, grade, best, value, .. } = &self.verdicts[error - 1];
            let mark = if error == ply { '»' } else { ' ' };
            format!("{mark}{error:>3} {cell:<3} {} {}", grade.name(), fall(*best, *value))
        }));
        top.extend(errors.first().map(|_| String::new()));
        top.extend(bottom.into_iter().filter(|_| !scores.is_empty()));
        top
    }

    /// What the record kept of a move's search.
    fn recorded(&self, ply: usize) -> String {
        let eval = ply.checked_sub(1).and_then(|index| self.saved.eval(index));
        eval.map(|eval| format!("The player reported: {eval}.\n")).unwrap_or_default()
    }
}

impl Walk {
    /// The summary and the turning point, with as much of their detail as 24 lines hold.
    pub(in crate::sparring) fn first_screen(&mut self, coach: &mut Coach, footer: &str) -> String {
        let _ = self.go(self.turning_ply().unwrap_or(self.moves.len()));
        let reviewed = &self.reviewed;
        let turn = self.verdict().filter(|_| self.turning_ply().is_some());
        let sequel = turn.map(|turn| sequel(&self.shown, turn, coach)).unwrap_or_default();
        let better = turn.and_then(|turn| turn.better.first().copied());
        let board = Diagram::of_line(&self.shown, self.rows, &sequel, better);
        let mut story = turn.map(story).unwrap_or_default();
        story += &reviewed.recorded(turn.map_or(0, |turn| turn.ply));
        let screen = |diagram: &Diagram, more: &str| {
            let mut top = wrapped(&reviewed.summary.text, diagram.room());
            top.extend(turn.filter(|_| diagram.has_board()).map(|_| faint(KEY)));
            top.push(String::new());
            let middle = diagram.beside(&reviewed.panel(top, self.ply()));
            format!("{}{middle}{story}{more}{footer}", reviewed.heading())
        };
        let bare = Diagram::none();
        let told = turn.map(|turn| bare.beside(&bare.narration(&sequel_title(turn), &sequel)));
        let told = told.unwrap_or_default();
        [screen(&board, &told), screen(&board, ""), screen(&bare, &told)]
            .into_iter()
            .find(|screen| fits(screen))
            .unwrap_or_else(|| screen(&bare, ""))
    }

    /// The numbered stones, and what the last of them did.
    pub(super) fn step_screen(&self, coach: &mut Coach) -> String {
        let mut text = self.verdict().map(story).unwrap_or_default();
        if self.is_trying() {
            return self.best(coach) + &text;
        }
        text += &self.reviewed.recorded(self.ply());
        let better =
            self.verdict().and_then(|verdict| verdict.better.first()).map(|&it| better_mark(it));
        let diagram = Diagram::numbered(&self.shown, self.rows, better.into_iter().collect());
        let key = vec![faint("X has the odd numbers."), String::new()];
        diagram.beside(&self.reviewed.panel(key, self.ply())) + &text
    }

    /// The numbered stones, and the best moves after them.
    pub(super) fn best(&self, coach: &mut Coach) -> String {
        let side = self.shown.turn();
        let moves = side.map(|_| best_moves(coach, self.shown.position(), RANKED));
        let moves = moves.unwrap_or_default();
        let diagram = Diagram::numbered(&self.shown, self.rows, ranks(&moves));
        let mut panel = vec![faint("X has the odd numbers."), String::new()];
        match self.shown.ending().map(|ending| ending.result.winner()) {
            None => panel.extend(diagram.ranking(self.shown.position().turn(), &moves)),
            Some(winner) => {
                panel.push(winner.map_or("A draw.".into(), |it| format!("{it} has won.")))
            }
        }
        diagram.beside(&panel)
    }

    /// The explanation of the last move on the board.
    pub(in crate::sparring) fn why(&self, coach: &mut Coach) -> String {
        let Some(verdict) = self.verdict() else { return "There is no move on the board.".into() };
        let recorded = (!self.is_trying()).then(|| self.reviewed.recorded(self.ply()));
        explanation(&self.shown, verdict, self.rows, coach) + &recorded.unwrap_or_default()
    }

    /// Whose game it is, and how it ended.
    pub(in crate::sparring) fn heading(&self) -> String {
        self.reviewed.heading()
    }

    /// Every move with its verdict, and with what its player reported.
    pub(in crate::sparring) fn table(&self) -> String {
        let Reviewed { verdicts, saved, summary, .. } = &self.reviewed;
        let row = |verdict: &Verdict| {
            [
                verdict.ply.to_string(),
                format!("{} {}", verdict.side, verdict.cell),
                if verdict.is_given { "given" } else { verdict.grade.name() }.into(),
                outlook(verdict.value),
                inarow_protocol::format_moves(&verdict.better),
                saved.eval(verdict.ply - 1).map(|eval| eval.to_string()).unwrap_or_default(),
            ]
        };
        let reported = if saved.evals.is_empty() { "" } else { "Reported" };
        let header = ["Move", "Played", "Verdict", "Worth", "Better", reported];
        columns(header, &verdicts.iter().map(row).collect::<Vec<_>>()) + &paragraph(&summary.text)
    }
}

/// The verdict on a game's last move, with the better move and how play goes on.
pub(in crate::sparring) fn explanation(
    game: &Game,
    verdict: &Verdict,
    rows: Rows,
    coach: &mut Coach,
) -> String {
    let sequel = sequel(game, verdict, coach);
    let diagram = Diagram::of_line(game, rows, &sequel, verdict.better.first().copied());
    diagram.beside(&diagram.narration(&sequel_title(verdict), &sequel)) + &story(verdict)
}

/// How play goes on after a game's last move.
fn sequel(game: &Game, verdict: &Verdict, coach: &mut Coach) -> Vec<Step> {
    verdict.reply.map(|reply| line(coach, game.position(), reply)).unwrap_or_default()
}

/// The latest mistakes of a review that is under way, as the end of a line.
pub(in crate::sparring) fn found_so_far(verdicts: &[Verdict], you: Option<Side>) -> String {
    let is_listed = |it: &&Verdict| it.grade.is_error() && you.is_none_or(|you| you == it.side);
    let errors: Vec<_> = verdicts.iter().filter(is_listed).collect();
    let latest = errors[errors.len().saturating_sub(2)..].iter();
    latest.map(|error| format!(" {} {}: {}.", error.ply, error.cell, error.grade.name())).collect()
}

/// What an error did to its side's chances, in up to 12 characters.
fn fall(best: Value, value: Value) -> String {
    match (best, value) {
        (Value::Win { .. }, Value::Win { .. }) => "wins later".into(),
        (Value::Loss { .. }, _) => "loses sooner".into(),
        _ => format!("{:>4} to {}", outlook(best), outlook(value)),
    }
}
