//! A reviewed game as text: its errors in a table, and one of them explained on the board.

use inarow_engine::{Stop, Value};
use inarow_protocol::{Cell, Game, Position, Side, format_moves};

use super::judge::Judge;
use super::verdict::{Judgement, Verdict};
use super::{Subject, words};
use crate::drawing::{BOLD, Board, GOOD, Note, columns, side_style};

pub(super) struct Report<'a> {
    subject: &'a Subject,
    judge: Judge,
    pub(super) judgements: Vec<Judgement>,
}

impl<'a> Report<'a> {
    pub(super) fn new(
        subject: &'a Subject,
        stop: &Stop,
        progress: impl FnMut(usize, usize),
    ) -> Self {
        let mut judge = Judge::new(stop);
        let judgements = judge.moves(&subject.game, 0, progress);
        Self { subject, judge, judgements }
    }

    fn errors(&self) -> impl DoubleEndedIterator<Item = &Judgement> + Clone {
        self.judgements.iter().filter(|judgement| judgement.verdict().is_error())
    }

    /// The error that decided the game: the loser's last blunder, or else their worst mistake.
    /// With no loser, it is looked for among the player's own moves first.
    pub(super) fn turning_ply(&self) -> Option<usize> {
        let winner = self.subject.result.and_then(|result| result.winner());
        let side = winner.map(|winner| !winner).or(self.subject.you);
        let decisive = |by_anyone: bool| {
            let errors = self.errors().filter(|error| by_anyone || Some(error.side()) == side);
            (errors.clone().rfind(|error| error.verdict() == Verdict::Blunder))
                .or_else(|| errors.max_by(|a, b| a.cost().total_cmp(&b.cost())))
        };
        decisive(false).or_else(|| decisive(true)).map(|judgement| judgement.ply)
    }

    /// The whole review, explaining the move numbered `shown`.
    pub(super) fn text(&mut self, shown: Option<usize>) -> String {
        let mut text = format!("{}\n\n", self.subject.heading());
        let rows: Vec<_> = self.errors().map(|error| self.row(error)).collect();
        if self.judgements.is_empty() {
            text += "There is no move to review.\n";
        } else if rows.is_empty() {
            let is_proven = self.judgements.iter().all(Judgement::is_proven);
            text += if is_proven {
                "Neither side made a mistake. That is proven.\n"
            } else {
                "The engine finds no mistake by either side. That is an estimate.\n"
            };
        } else {
            let header = ["Move", "By", "Played", "Verdict", "Better", "Outlook", "Basis"];
            text += &columns(header, &rows);
        }
        if let Some(judgement) = shown.and_then(|ply| self.judgements.get(ply - 1)).cloned() {
            text += &self.explain(&judgement);
        }
        text
    }

    fn row(&self, error: &Judgement) -> [String; 7] {
        let is_yours = self.subject.you == Some(error.side());
        let short =
            |value| words::prospect(value).rsplit(' ').next().map(String::from).unwrap_or_default();
        [
            error.ply.to_string(),
            format!("{}{}", error.side(), if is_yours { " (you)" } else { "" }),
            error.cell.to_string(),
            format!("{:?}", error.verdict()).to_lowercase(),
            format_moves(&error.better),
            format!("{} -> {}", short(error.best), short(error.value)),
            basis(error).into(),
        ]
    }

    fn explain(&mut self, judgement: &Judgement) -> String {
        let Judgement { ply, cell, value, best, .. } = *judgement;
        let (side, after) = (judgement.side(), self.subject.after(ply));
        let is_lost = matches!(value, Value::Loss { .. });
        let is_error = judgement.verdict().is_error();
        let is_won = matches!(value, Value::Win { .. });
        let sequel = self.judge.sequel(&after, is_lost || is_won, &self.judgements[ply..]);
        let better = judgement.better.first().copied();

        let is_turn = self.turning_ply() == Some(ply);
        let title = if is_turn { "The game turned at move" } else { "Move" };
        let mut text = format!("\n{BOLD}{title} {ply}: {side} played {cell}.{BOLD:#}\n\n");
        text += &Board::of(&after).with_notes(&notes(&after, &sequel, better)).to_string();
        text += &key(&after, side, &sequel, better);

        let [from, to] = [best, value].map(words::prospect);
        text += &match judgement.verdict() {
            Verdict::Best => format!("{cell} was the best move, and leaves {side} {to}"),
            Verdict::Good => format!("{cell} was good enough, and leaves {side} {to}"),
            _ => format!("{cell} takes {side} from {from} to {to}"),
        };
        text += &format!(" ({}).\n", basis(judgement));
        if let Some(better) = better {
            text += &format!("Better was {}", recommended(&judgement.before, better));
            if judgement.better.len() > 1 {
                text += &format!(". Or else {}", words::listed(&judgement.better[1..], "or"));
            }
            text += ".\n";
        }
        if !sequel.is_empty() {
            text += &match is_lost && is_error {
                true => format!("How {} punishes {cell}:\n", !side),
                false => format!("How play may go on after {cell}:\n"),
            };
            text += &narrate(after, &sequel);
        }
        if is_turn && !is_lost {
            text.extend(self.last_chance(judgement));
        }
        text
    }

    /// Where a game that turned on an estimate was lost for certain, which is easier to learn from.
    fn last_chance(&self, turn: &Judgement) -> Option<String> {
        let side = turn.side();
        let is_fatal = |error: &&Judgement| {
            error.ply > turn.ply
                && error.side() == side
                && matches!(error.value, Value::Loss { .. })
        };
        let has_lost = self.subject.result?.winner() == Some(!side);
        let Judgement { ply, before, cell, better, .. } =
            self.errors().rfind(is_fatal).filter(|_| has_lost)?;
        let better = recommended(before, *better.first()?);
        Some(format!(
            "\nThe loss became forced at move {ply}, with {cell}.\nThe last try was {better}.\n"
        ))
    }
}

/// `c3`, or `c3, which blocks X's win`.
fn recommended(position: &Position, cell: Cell) -> String {
    let does = words::purpose(position, cell).map(|does| format!(", which {does}"));
    format!("{GOOD}{cell}{GOOD:#}{}", does.unwrap_or_default())
}

fn basis(judgement: &Judgement) -> &'static str {
    match (judgement.best, judgement.value) {
        _ if judgement.is_proven() => "proven",
        (_, Value::Loss { .. }) => "the loss is proven",
        (Value::Win { .. }, _) => "the win is proven",
        _ => "estimate",
    }
}

/// What the marks on the board mean.
fn key(after: &Game, side: Side, sequel: &[Cell], better: Option<Cell>) -> String {
    let has_won = after.ending().is_some_and(|ending| ending.line.is_some());
    let mut key =
        if has_won { format!("[{side}] is the line") } else { format!("({side}) is the move") };
    key.extend(better.map(|_| ", * a better one"));
    key.extend(sequel.first().map(|_| ", and the numbers are the moves below"));
    format!("\n{key}.\n")
}

fn notes(after: &Game, sequel: &[Cell], better: Option<Cell>) -> Vec<Note> {
    let numbered = sequel.iter().enumerate().map(|(index, &cell)| Note {
        cell,
        text: format!("{}{}", index + 1, if Some(cell) == better { "*" } else { "" }),
        style: side_style(Side::after(after.moves().len() + index)),
    });
    numbered.chain(better.map(|cell| Note { cell, text: "*".into(), style: GOOD })).collect()
}

fn narrate(mut game: Game, sequel: &[Cell]) -> String {
    let mut text = String::new();
    for (number, &cell) in (1..).zip(sequel) {
        let position = *game.position();
        let does = words::purpose(&position, cell).unwrap_or_default();
        text += format!("{number:>4}  {} {cell:<3}  {does}", position.turn()).trim_end();
        text.push('\n');
        if game.play(cell).is_err() {
            break;
        }
    }
    text
}
