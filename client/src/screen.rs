//! Screens of 80 by 24: a board, a panel beside it, and sentences under both.

use anstream::adapter::strip_str;
use inarow_coach::{Analysis, Candidate, Grade, Step, Verdict};
use inarow_protocol::{Cell, Game, Side, format_moves};
use inarow_records::Rows;
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

use crate::drawing::{BOLD, Drawing, FAINT, GOOD, Note, side_style};

pub(crate) const WIDTH: usize = 80;
/// The lines that a screen may take above its prompt.
const HEIGHT: usize = 23;
/// What is left beside a board of 15 columns. Beside a wider one, the panel goes below.
const NARROWEST_PANEL: usize = 30;
const GRAPH_ROWS: usize = 3;
const GRAPH_COLUMNS: usize = 25;

/// A drawn board, to which a panel can be added.
pub(crate) struct Diagram {
    lines: Vec<String>,
    width: usize,
}

impl Diagram {
    pub(crate) fn new(game: &Game, rows: Rows, notes: &[Note]) -> Self {
        Self::of(&Drawing::of(game).with_rows(rows).with_notes(notes))
    }

    pub(crate) fn of(board: &Drawing<'_>) -> Self {
        let lines: Vec<String> = board.to_string().lines().map(String::from).collect();
        // The rows' numbers, three characters a cell, and a gap.
        let width = 5 + 3 * usize::from(board.rules().width());
        Self { lines, width }
    }

    /// No board, for a panel on its own.
    pub(crate) fn none() -> Self {
        Self { lines: Vec::new(), width: 0 }
    }

    /// Each stone shows the number of its move.
    pub(crate) fn numbered(game: &Game, rows: Rows, more: Vec<Note>) -> Self {
        let last = game.moves().len();
        let notes = (1..).zip(game.moves()).map(|(ply, &cell)| {
            let style = side_style(Side::after(ply - 1));
            let style = if ply == last { style.invert() } else { style };
            Note { cell, text: ply.to_string(), style }
        });
        Self::new(game, rows, &notes.chain(more).collect::<Vec<_>>())
    }

    /// The moves of a line are numbered from 1, and a better move has a `!`.
    pub(crate) fn of_line(game: &Game, rows: Rows, line: &[Step], better: Option<Cell>) -> Self {
        Self::new(game, rows, &line_notes(line, better))
    }

    /// The columns that a panel has.
    pub(crate) fn room(&self) -> usize {
        if self.has_room() { WIDTH - self.width } else { WIDTH - 2 }
    }

    pub(crate) fn has_board(&self) -> bool {
        !self.lines.is_empty()
    }

    fn has_room(&self) -> bool {
        self.has_board() && self.width + NARROWEST_PANEL <= WIDTH
    }

    pub(crate) fn beside(&self, panel: &[String]) -> String {
        if !self.has_room() {
            let below = panel.iter().map(|line| format!("  {line}").trim_end().to_owned());
            return self.lines.iter().cloned().chain(below).map(|line| line + "\n").collect();
        }
        let row = |index| {
            let [left, right] =
                [&self.lines, panel].map(|it| it.get(index).map_or("", String::as_str));
            let gap = self.width.saturating_sub(display_width(left));
            format!("{left}{:gap$}{right}", "").trim_end().to_owned() + "\n"
        };
        (0..self.lines.len().max(panel.len())).map(row).collect()
    }

    /// A line's moves as a panel, each with as much of what it does as there is room for.
    pub(crate) fn narration(&self, title: &str, line: &[Step]) -> Vec<String> {
        let told = (1..).zip(line).map(|(number, Step { side, cell, text })| {
            self.fitted(&format!("{number:>2} {side} {cell:<3} "), text)
        });
        line.first().map(|_| faint(title)).into_iter().chain(told).collect()
    }

    /// A ranking as a panel, with each move's purpose on a line of its own.
    pub(crate) fn ranking(&self, side: Side, moves: &[Candidate]) -> Vec<String> {
        let mut panel = vec![faint(&format!("The best moves for {side}"))];
        for (rank, Candidate { cell, text, .. }) in ('A'..).zip(moves) {
            let (worth, does) = text.split_once(", ").unzip();
            let worth = worth.unwrap_or(text);
            panel.push(format!("{GOOD}{rank}{GOOD:#} {cell:<3}  {worth}"));
            panel.extend(does.map(|does| self.fitted("       ", does)));
        }
        panel
    }

    /// `lead`, and a phrase that loses its lesser clauses and then its spare words to fit after it.
    fn fitted(&self, lead: &str, phrase: &str) -> String {
        let mut phrase = phrase.to_owned();
        if lead.len() + phrase.len() > self.room() {
            // Of a block that also attacks, the attack matters more.
            let last = phrase.rsplit(", and ").next().unwrap_or_default();
            let clause = last.split([',', ':']).next().unwrap_or_default();
            phrase = clause.replace(" to win at", "").replace(" at once", "");
        }
        format!("{lead}{phrase}").trim_end().into()
    }
}

/// The notes of [`Diagram::of_line`].
pub(crate) fn line_notes(line: &[Step], better: Option<Cell>) -> Vec<Note> {
    let numbered = (1..).zip(line).map(|(number, step)| Note {
        cell: step.cell,
        text: format!("{number}{}", if Some(step.cell) == better { "!" } else { "" }),
        style: side_style(step.side),
    });
    numbered.chain(better.map(better_mark)).collect()
}

pub(crate) fn better_mark(cell: Cell) -> Note {
    Note { cell, text: "!".into(), style: GOOD }
}

/// Letters on the cells of a ranking, A for the best.
pub(crate) fn ranks(moves: &[Candidate]) -> Vec<Note> {
    let note =
        |(rank, it): (char, &Candidate)| Note { cell: it.cell, text: rank.into(), style: GOOD };
    ('A'..).zip(moves).map(note).collect()
}

/// What stands over the play that follows a move.
pub(crate) fn sequel_title(verdict: &Verdict) -> String {
    if verdict.is_fatal() {
        format!("How {} punishes {}:", !verdict.side, verdict.cell)
    } else {
        "How play may go on:".into()
    }
}

/// A verdict as a paragraph.
pub(crate) fn story(verdict: &Verdict) -> String {
    let Verdict { ply, side, text, advice, .. } = verdict;
    let grade = match verdict.grade {
        _ if verdict.is_given => String::new(),
        Grade::Best | Grade::Good => format!(", {}", verdict.grade.name()),
        grade => format!(", a {} ({})", grade.name(), verdict.basis()),
    };
    paragraph(&format!("{BOLD}Move {ply}, {side}{grade}:{BOLD:#} {text} {advice}"))
}

/// An analysis as a heading and a row for each line. With a `width` it fits a screen that is
/// redrawn, and what does not fit is left out.
pub(crate) fn variations(analysis: &Analysis, width: Option<usize>) -> String {
    const MOST_ON_A_SCREEN: usize = 20;
    let mut heading = analysis.heading();
    heading.extend(analysis.depth().map(|depth| format!(", {depth} plies deep")));
    let threat = Some(analysis.threat()).filter(|it| !it.is_empty());
    let threat = threat.map(|moves| format!("The threat: {}", format_moves(moves)));
    let worth = |text: &'_ str| text.split(", ").next().unwrap_or_default().to_owned();
    let lines = analysis.lines();
    let shown = &lines[..width.map_or(lines.len(), |_| lines.len().min(MOST_ON_A_SCREEN))];
    let widest = shown.iter().map(|it| worth(&it.text).len()).max().unwrap_or(0);
    let rows = shown.iter().enumerate().map(|(index, it)| {
        let (cell, rest) = (it.moves[0], format_moves(&it.moves[1..]));
        format!("{GOOD}{}{GOOD:#} {cell:<3}  {:widest$}  {rest}", rank(index), worth(&it.text))
    });
    let more =
        (shown.len() < lines.len()).then(|| format!("and {} more", lines.len() - shown.len()));
    let cut = |row: String| wrapped(&row, width.unwrap_or(usize::MAX)).swap_remove(0) + "\n";
    threat.into_iter().chain([faint(&heading)]).chain(rows).chain(more).map(cut).collect()
}

/// The letter of a place in a ranking, from 0. After the alphabet there is only a sign.
pub(crate) fn rank(index: usize) -> char {
    ('A'..='Z').nth(index).unwrap_or('!')
}

pub(crate) fn faint(text: &str) -> String {
    format!("{FAINT}{text}{FAINT:#}")
}

pub(crate) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text.trim_end(), options).into_iter().map(String::from).collect()
}

/// Sentences as lines of a screen.
pub(crate) fn paragraph(text: &str) -> String {
    wrapped(text, WIDTH).into_iter().map(|line| line + "\n").collect()
}

pub(crate) fn fits(screen: &str) -> bool {
    strip_str(screen).to_string().lines().count() <= HEIGHT
}

/// Scores from 0 to 1 as bars, with a mark under the one at `index`.
pub(crate) fn graph(scores: &[f64], index: Option<usize>) -> Vec<String> {
    const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let per_column = scores.len().div_ceil(GRAPH_COLUMNS).max(1);
    let mean = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len() as f64;
    // The lowest bar still shows, so that the graph's length is the game's.
    let eighths = |score: f64| ((score * (8 * GRAPH_ROWS) as f64).round() as usize).max(1);
    let heights: Vec<usize> = scores.chunks(per_column).map(mean).map(eighths).collect();
    let row = |(label, row): (&str, usize)| {
        let bar = |&height: &usize| match BARS[height.saturating_sub(8 * row).min(8)] {
            ' ' if row == GRAPH_ROWS / 2 => '·',
            bar => bar,
        };
        let bars: String = heights.iter().map(bar).collect();
        format!("{FAINT}{label:>4}{FAINT:#} {}", bars.trim_end())
    };
    let rows = ["100%", "50%", "0%"].into_iter().zip((0..GRAPH_ROWS).rev()).map(row);
    rows.chain(index.map(|index| format!("{:1$}^", "", 5 + index / per_column))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_graph_shows_who_stood_better_and_a_long_game_fits_the_panel() {
        let plain = |scores: &[f64], index| strip_str(&graph(scores, index).join("\n")).to_string();
        assert_eq!(plain(&[0.5, 1.0, 0.0], Some(2)), "100%  █\n 50% ▄█·\n  0% ██▁\n       ^");
        let long = plain(&[0.5; 400], Some(399));
        assert!(long.lines().all(|line| line.chars().count() <= NARROWEST_PANEL), "{long}");
    }
}
