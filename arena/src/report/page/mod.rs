//! The results as one HTML file that needs no network.

use inarow_protocol::{Outcome, Record, format_moves};
use inarow_records::{Rows, SavedGame};

use crate::Summary;
use crate::output::escaped;
use crate::results::{Grid, forfeit_kind};

const SCRIPT: &str = include_str!("viewer.js");
const STYLE: &str = include_str!("page.css");

/// The code of the board that the server's page has too.
pub struct BoardSource {
    /// A module that defines `Board`.
    pub script: &'static str,
    /// Its style sheet.
    pub style: &'static str,
}

pub(super) struct Page {
    board: BoardSource,
    rows: Option<Rows>,
    /// A table's row for each game, which holds all that the viewer shows.
    games: String,
}

impl Page {
    pub(super) fn new(board: BoardSource, rows: Option<Rows>) -> Self {
        Self { board, rows, games: String::new() }
    }

    pub(super) fn add(&mut self, saved: &SavedGame) {
        let Record { game, rules, x, o, moves, result, .. } = &saved.record;
        let evals =
            saved.evals.iter().map(|eval| eval.map(|eval| eval.to_string()).unwrap_or_default());
        let line =
            saved.replay().ok().and_then(|game| game.ending()?.line.as_deref().map(format_moves));
        let is_up = Rows::chosen_or_usual(self.rows, *rules) == Rows::Up;
        let result = match result {
            Outcome::X => "X won",
            Outcome::O => "O won",
            Outcome::Draw => "draw",
        };
        let reason = match saved.reason() {
            _ if saved.adjudicated => "adjudicated".into(),
            reason => forfeit_kind(saved).or(reason.map(|it| it.to_string())).unwrap_or_default(),
        };
        let data = [
            ("rules", Some(rules.to_string())),
            ("moves", Some(format_moves(moves))),
            ("line", line),
            ("up", is_up.then(String::new)),
            ("opening", saved.opening.map(|moves| moves.to_string())),
            ("evals", Some(evals.collect::<Vec<_>>().join(";"))),
            ("fault", saved.fault.clone()),
        ];
        let attribute = |(name, value): (&str, Option<String>)| {
            Some(format!(" data-{name}=\"{}\"", escaped(&value?)))
        };
        let data: String = data.into_iter().filter_map(attribute).collect();
        let cells = elements("td", "", [x, o, result, &reason, &moves.len().to_string()]);
        self.games += &format!("<tr{data}><td><button>{game}</button></td>{cells}</tr>");
    }

    pub(super) fn finish(self, summary: &Summary) -> String {
        let cross_table =
            summary.cross_table().map(|grid| format!("<h2>Cross table</h2>{}", table(grid)));
        format!(
            include_str!("page.html"),
            heading = escaped(&summary.heading()),
            warning = elements("p", " class=\"warning\"", summary.warning().map(|it| it + ".")),
            standings = table(summary.standings()),
            notes = elements("p", " class=\"note\"", summary.notes()),
            cross_table = cross_table.unwrap_or_default(),
            games = self.games,
            style = [self.board.style, STYLE].concat(),
            // The import is for the type checker. Here the board's code comes first instead.
            script = [self.board.script, SCRIPT.split_once('\n').map_or(SCRIPT, |(_, rest)| rest)]
                .concat(),
        )
    }
}

fn table(Grid { titles, rows }: Grid) -> String {
    let row = |row: &Vec<String>| {
        let name = elements("th", " scope=\"row\"", &row[..1]);
        format!("<tr>{name}{}</tr>", elements("td", "", &row[1..]))
    };
    format!(
        "<div class=\"wide\"><table class=\"figures\"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>",
        elements("th", " scope=\"col\"", titles),
        rows.iter().map(row).collect::<String>(),
    )
}

/// An element for each text.
fn elements(tag: &str, attributes: &str, texts: impl IntoIterator<Item: AsRef<str>>) -> String {
    let element = |text: &str| format!("<{tag}{attributes}>{}</{tag}>", escaped(text));
    texts.into_iter().map(|text| element(text.as_ref())).collect()
}
