//! The results as one HTML file that needs no network.

use inarow_protocol::{Outcome, Record, format_moves};
use inarow_records::{Rows, SavedGame};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::Summary;
use crate::results::{Grid, forfeit_kind};

const SCRIPT: &str = include_str!("viewer.js");
const STYLE: &str = include_str!("page.css");
/// Nothing is fetched, whatever a name may hold.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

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
        let row = html! {
            tr data-rules=(rules) data-moves=(format_moves(moves)) data-line=[line] data-up[is_up]
                data-opening=[saved.opening] data-evals=(evals.collect::<Vec<_>>().join(";"))
                data-fault=[&saved.fault] {
                td { button { (game) } } td { (x) } td { (o) } td { (result) } td { (reason) }
                td { (moves.len()) }
            }
        };
        self.games += &row.into_string();
    }

    pub(super) fn finish(self, summary: &Summary) -> String {
        // The import is for the type checker. Here the board's code comes first instead.
        let script = SCRIPT.split_once('\n').map_or(SCRIPT, |(_import, rest)| rest);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (summary.heading()) }
                    style { (PreEscaped(self.board.style)) (PreEscaped(STYLE)) }
                }
                body {
                    h1 { "Results" }
                    p.faint { (summary.heading()) }
                    @if let Some(warning) = summary.warning() { p.warning { (warning) "." } }
                    (table(summary.standings()))
                    @for note in summary.notes() { p.note { (note) } }
                    @if let Some(grid) = summary.cross_table() { h2 { "Cross table" } (table(grid)) }
                    h2 { "Games" }
                    (viewer())
                    template #games { (PreEscaped(self.games)) }
                    script type="module" { (PreEscaped(self.board.script)) (PreEscaped(script)) }
                }
            }
        };
        page.into_string()
    }
}

fn table(Grid { titles, rows }: Grid) -> Markup {
    html! {
        div.wide { table.figures {
            thead { tr { @for title in titles { th scope="col" { (title) } } } }
            tbody { @for row in rows { tr {
                th scope="row" { (row[0]) }
                @for cell in &row[1..] { td { (cell) } }
            } } }
        } }
    }
}

fn viewer() -> Markup {
    let steps = [("first", "|◀"), ("back", "◀"), ("forward", "▶"), ("last", "▶|")];
    html! {
        noscript { p { "The games need JavaScript." } }
        div.games {
            section #viewer {
                h3 #players {}
                p #outcome {}
                div #board {}
                div.steps {
                    @for (id, sign) in steps { button #(id) aria-label=(id) { (sign) } }
                    span #move aria-live="polite" {}
                }
                svg #graph viewBox="0 0 400 100" role="img" aria-label="Each player's values" {}
                p #key .faint {
                    "Values for X, as " span.x { "X" } " and " span.o { "O" } " saw them. "
                    "Arrow keys step."
                }
            }
            section {
                div.filters {
                    label { "Player " select #player { option value="" { "any" } } }
                    label { "Games " select #kind {
                        @for kind in ["all", "won", "drawn", "lost", "forfeits"] { option { (kind) } }
                    } }
                    span #count .faint {}
                }
                div.list { table {
                    thead { tr {
                        @for title in ["Game", "X", "O", "Result", "By", "Moves"] { th { (title) } }
                    } }
                    tbody #list {}
                } button #more { "More" } }
            }
        }
    }
}
