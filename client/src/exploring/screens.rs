//! What the analysis board prints.

use anstyle::Style;
use inarow_coach::words::count;
use inarow_coach::{Analysis, Coach, Step, judge, line, position_before, winning_line};
use inarow_protocol::v2::{self, Played, PlayedMove};
use inarow_protocol::{Cell, Position, format_moves};
use inarow_study::Study;
use unicode_width::UnicodeWidthStr;

use crate::drawing::{BOLD, Drawing, GOOD, Note, columns, side_style};
use crate::screen::{
    Diagram, WIDTH, faint, line_notes, paragraph, rank, sequel_title, story, variations, wrapped,
};

pub(super) const HELP: &str = "\
Moving     next or Enter, back, start, end, 12, mistake
           branch 2    take the second branch      fork     to the last choice
Playing    h8, or several, or pass. A new move adds a variation
The tree   comment TEXT, uncomment, label h8 A, promote, delete, undo
           comment     alone shows a long one      label h8 takes its label away
Setting up x h8 i9, o g7, clear h8, turn o, rotate, mirror, new [RULES]
Analysis   stop, think, lines 5, why
           line b      show line B on the board    follow b play it out
           defences    the moves that hold         best     the best moves again
Copying    paste MOVES, or just paste SGF or a gomocalc link
           copy, copy sgf, picture FILE.svg
Files      open FILE, save [FILE], games, game 3
           played      what other games played here, and how to see them
Leaving    done
";

/// The lines of a gomoku board, which a panel may fill.
const PANEL_HEIGHT: usize = 16;
const PLAYED_BESIDE: usize = 3;
const TITLES_ON_A_PAGE: usize = 20;
/// The columns of a cell.
const CELL: usize = 3;

pub(super) struct Board<'a> {
    pub(super) view: &'a v2::Study,
    pub(super) played: Option<&'a Played>,
    pub(super) analysis: Option<&'a Analysis>,
}

impl Board<'_> {
    pub(super) fn screen(&self, message: &str, width: Option<usize>, is_searching: bool) -> String {
        let diagram = Diagram::of(&Drawing::of_study(self.view).with_notes(&self.notes()));
        let mut screen = diagram.beside(&self.panel(diagram.room(), is_searching));
        screen.extend(self.analysis.map(|it| variations(it, Some(width.unwrap_or(WIDTH)))));
        match self.analysis.and_then(Analysis::verdict) {
            Some(verdict) if message.is_empty() => screen + &story(verdict),
            _ if message.is_empty() => screen,
            _ => screen + &paragraph(message),
        }
    }

    /// The first note on a cell is the one that shows.
    fn notes(&self) -> Vec<Note> {
        let view = self.view;
        let labels = view.labels.iter().map(|label| {
            let mut text = label.text.clone();
            while text.width() > CELL {
                text.pop();
            }
            Note { cell: label.cell, text, style: Style::new().underline() }
        });
        let lines = self.analysis.map_or(&[][..], Analysis::lines).iter().enumerate();
        let ranks = lines.map(|(index, it)| Note {
            cell: it.moves[0],
            text: rank(index).into(),
            style: GOOD,
        });
        let branches = view
            .branches
            .iter()
            .filter_map(|it| Some(Note { cell: it.cell?, text: "+".into(), style: BOLD }));
        // Without colours, a number tells a stone's side only where the sides have taken turns.
        let numbers =
            view.stones.iter().filter(|_| view.moves.is_some() && view.line.is_none()).filter_map(
                |stone| {
                    let style = side_style(stone.side);
                    let style = if view.last == Some(stone.cell) { style.invert() } else { style };
                    Some(Note {
                        cell: stone.cell,
                        text: stone.number.filter(|&it| it < 1000)?.to_string(),
                        style,
                    })
                },
            );
        labels.chain(ranks).chain(branches).chain(numbers).collect()
    }

    fn panel(&self, room: usize, is_searching: bool) -> Vec<String> {
        let view = self.view;
        let first = |text: &str, rows| wrapped(text, room).into_iter().take(rows);
        let mut facts = view.rules.to_string();
        facts.extend((view.games > 1).then(|| format!(", game {} of {}", view.game, view.games)));
        let mut panel = Vec::from_iter(view.title.iter().flat_map(|title| first(title, 2)));
        panel.extend(first(&facts, 2).map(|row| faint(&row)));
        let has_numbers =
            view.moves.as_ref().is_some_and(|it| !it.is_empty()) && view.line.is_none();
        panel.extend(has_numbers.then(|| faint("X has the odd numbers.")));
        panel.extend(is_searching.then(|| faint("Thinking; Ctrl-C stops.")));
        panel.extend(
            view.result
                .map(|it| it.winner().map_or("A draw.".into(), |it| format!("{it} has won."))),
        );
        panel.extend(view.flaw.iter().flat_map(|flaw| first(&format!("Note: {flaw}."), 2)));
        if !view.branches.is_empty() {
            let names = Vec::from_iter(view.branches.iter().map(|it| it.text.as_str()));
            panel.extend(first(&format!("Next: {}", names.join(" ")), 3));
        }
        if let Some(played) = self.played {
            panel.push(faint(&format!("Here in {}", count(played.games.into(), "game"))));
            let row = |it: &PlayedMove| format!("{:<3} {:>7} {:>5}", it.cell, it.games, score(it));
            panel.extend(played.moves.iter().take(PLAYED_BESIDE).map(row));
        }
        let mut comment = view.comment.as_deref().map(|it| wrapped(it, room)).unwrap_or_default();
        let left = PANEL_HEIGHT.saturating_sub(panel.len() + 1).max(2);
        if comment.len() > left {
            comment.truncate(left - 1);
            comment.push(faint("Type comment for the rest."));
        }
        panel.extend(comment.first().map(|_| String::new()));
        panel.extend(comment);
        panel
    }
}

/// The mover's share of the points.
fn score(&PlayedMove { wins, draws, losses, .. }: &PlayedMove) -> String {
    match wins + draws + losses {
        0 => String::new(),
        games => format!(
            "{:.0}%",
            (100.0 * f64::from(wins) + 50.0 * f64::from(draws)) / f64::from(games)
        ),
    }
}

pub(super) fn prompt(view: &v2::Study) -> String {
    let place = if view.is_variation { "variation, move" } else { "move" };
    let what =
        if view.result.is_some() { "Game over".into() } else { format!("{} to move", view.turn) };
    format!("[{place} {} of {}] {what}", view.depth, view.length)
}

pub(super) fn comment(view: &v2::Study) -> String {
    let rest = if view.comment_is_cut { " [The file has more.]" } else { "" };
    paragraph(
        &(view
            .comment
            .clone()
            .unwrap_or("There is no comment here. Type one after the word.".into())
            + rest),
    )
}

pub(super) fn games(study: &Study, first: usize) -> String {
    let mut titles = study.titles(first);
    let rows =
        titles.by_ref().take(TITLES_ON_A_PAGE).map(|(number, title)| [number.to_string(), title]);
    let table = columns(["Game", "Title"], &Vec::from_iter(rows));
    let more = titles.next().map(|(number, _)| format!(", and games {number} lists more"));
    format!("{table}Type game and a number to go to one{}.\n", more.unwrap_or_default())
}

pub(super) fn played(played: Option<&Played>) -> String {
    const MOST_MOVES: usize = 9;
    let Some(played) = played else {
        return paragraph("No games have been given. Start with: inarow explore --games FILE");
    };
    let heading =
        format!("{} of {} came here.\n", played.games, count(played.total.into(), "game"));
    let row = |it: &PlayedMove| {
        let [games, wins, draws, losses] =
            [it.games, it.wins, it.draws, it.losses].map(|it| it.to_string());
        [it.cell.to_string(), games, wins, draws, losses, score(it)]
    };
    let moves = Vec::from_iter(played.moves.iter().take(MOST_MOVES).map(row));
    let latest = Vec::from_iter(played.latest.iter().map(|it| [it.order.clone(), it.text.clone()]));
    let moves =
        moves.first().map(|_| columns(["Move", "Games", "Won", "Drawn", "Lost", "Score"], &moves));
    let latest = latest.first().map(|_| columns(["Type", "To see"], &latest));
    [heading].into_iter().chain(moves).chain(latest).collect()
}

fn with_line(view: &v2::Study, line: &[Step], better: Option<Cell>) -> Diagram {
    Diagram::of(&Drawing::of_study(view).with_notes(&line_notes(line, better)))
}

pub(super) fn preview(view: &v2::Study, moves: &[Cell]) -> String {
    let sides = [view.turn, !view.turn].into_iter().cycle();
    let steps = Vec::from_iter(moves.iter().zip(sides).map(|(&cell, side)| Step {
        side,
        cell,
        text: String::new(),
    }));
    let diagram = with_line(view, &steps, None);
    diagram
        .beside(&wrapped(&format!("{} starts: {}", view.turn, format_moves(moves)), diagram.room()))
}

/// The verdict on the last move, and how play goes on.
pub(super) fn why(view: &v2::Study) -> anyhow::Result<String> {
    let cell = view.last.ok_or_else(|| anyhow::anyhow!("no move has just been played"))?;
    let stones = view.stones.iter().map(|it| (it.cell, it.side));
    let (after, coach) = (Position::set_up(view.rules, stones, view.turn)?, &mut Coach::default());
    let before = position_before(&after, cell).filter(|before| winning_line(before).is_none());
    let verdict = before.and_then(|before| judge(coach, &before, cell));
    let verdict = verdict.ok_or_else(|| anyhow::anyhow!("the game was over before that move"))?;
    let sequel = verdict.reply.map(|reply| line(coach, &after, reply)).unwrap_or_default();
    let diagram = with_line(view, &sequel, verdict.better.first().copied());
    Ok(diagram.beside(&diagram.narration(&sequel_title(&verdict), &sequel)) + &story(&verdict))
}
