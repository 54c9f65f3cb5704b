//! One player's results as a page to hand back. It has no script, so that a mail program shows it too.

use inarow_arena::check::{Failure, Scorecard};
use inarow_arena::output::escaped;
use inarow_protocol::{Cell, Side};
use inarow_records::Rows;

use super::words;

/// The failures of each kind that are drawn.
const DRAWN: usize = 12;

pub(super) fn of(card: &Scorecard) -> String {
    let paragraph = |text: String| format!("<p>{}</p>", escaped(&text));
    let mut body = paragraph(words::verdict(card));
    body.extend(
        card.problem
            .iter()
            .map(|why| format!("<p class=\"problem\">The problem: {}.</p>", escaped(why))),
    );
    body.extend(words::caveats(card).into_iter().map(paragraph));
    for (kind, failures) in words::by_kind(card) {
        body += &format!("<h2>{}: {}</h2>", kind.names().1, failures.len());
        if failures.len() > DRAWN {
            body += &paragraph(format!("These {DRAWN} have the fewest stones."));
        }
        body += &format!(
            "<div>{}</div>",
            failures.into_iter().take(DRAWN).map(figure).collect::<String>()
        );
    }
    let (name, percent, style) = (escaped(&card.name), card.percent(), include_str!("page.css"));
    format!(include_str!("page.html"), name = name, percent = percent, style = style, body = body)
}

fn figure(failure: &Failure) -> String {
    let [did, right] = words::story(failure).map(|text| escaped(&text));
    format!("<figure>{}<figcaption>{did} <b>{right}</b></figcaption></figure>", board(failure))
}

fn board(failure @ Failure { game, .. }: &Failure) -> String {
    let (rules, marks) = (game.rules(), words::marks(failure));
    let square = |&cell: &Cell| {
        let stone = game.position().at(cell);
        match (marks.iter().find(|mark| mark.0 == cell).map(|mark| mark.1), stone) {
            (Some('?'), Some(side)) => format!("<td class=\"bad\">{side}?</td>"),
            (Some('?'), None) => "<td class=\"bad\">?</td>".into(),
            (Some(mark), _) => format!("<td class=\"good\">{mark}</td>"),
            (None, Some(Side::X)) => "<td class=\"x\">X</td>".into(),
            (None, Some(Side::O)) => "<td class=\"o\">O</td>".into(),
            (None, None) => "<td></td>".into(),
        }
    };
    let (cells, width) = (Vec::from_iter(rules.cells()), rules.width().into());
    let letters: String =
        cells[..width].iter().map(|cell| format!("<th>{}</th>", cell.letter())).collect();
    let row = |row: &[Cell]| {
        format!(
            "<tr><th>{}</th>{}</tr>",
            row[0].row() + 1,
            row.iter().map(square).collect::<String>()
        )
    };
    let mut rows = vec![format!("<tr><th></th>{letters}</tr>")];
    rows.extend(cells.chunks(width).map(row));
    if Rows::chosen_or_usual(None, rules) == Rows::Up {
        rows.reverse();
    }
    format!("<table>{}</table>", rows.concat())
}
