//! A game as a notebook draws it.

use inarow_protocol::{Cell, Game, Side};

const CELL: u16 = 28;

/// Row 1 lies as it does in a terminal: at the top in freestyle, and else at the bottom.
pub(crate) fn of(game: &Game) -> String {
    let rules = game.rules();
    let (width, height) = (u16::from(rules.width()), u16::from(rules.height()));
    let middle = |cell: Cell| {
        let row = u16::from(cell.row());
        let down = if rules.is_freestyle() { row } else { height - 1 - row };
        (CELL * (u16::from(cell.column()) + 1) + CELL / 2, CELL * down + CELL / 2 + 1)
    };
    let line = game.ending().and_then(|ending| ending.line.as_deref()).unwrap_or_default();
    let label = |x: u16, y: u16, text: String| {
        format!(r##"<text x="{x}" y="{}" fill="#888">{text}</text>"##, y + 4)
    };
    let square = |cell: Cell| {
        let (x, y) = middle(cell);
        let fill = match () {
            _ if line.contains(&cell) => "#b9f0c8",
            _ if game.moves().last() == Some(&cell) => "#f6e7b4",
            _ => "#fffdf8",
        };
        let sign = match game.position().at(cell) {
            Some(Side::X) => {
                r##"<path d="M-7-7L7 7M7-7L-7 7" stroke="#1c5fb8" stroke-width="3"/>"##
            }
            Some(Side::O) => r##"<circle r="7.5" fill="none" stroke="#c2410c" stroke-width="3"/>"##,
            None => "",
        };
        let letter =
            (cell.row() == 0).then(|| label(x, CELL * height + CELL / 2, cell.letter().into()));
        let number = (cell.column() == 0).then(|| label(CELL / 2, y, (cell.row() + 1).to_string()));
        format!(
            r##"<g transform="translate({x} {y})"><rect x="-14" y="-14" width="28" height="28" fill="{fill}" stroke="#a39c8f"/>{sign}</g>{}"##,
            String::from_iter(letter.into_iter().chain(number))
        )
    };
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="12" text-anchor="middle">{}</svg>"#,
        CELL * (width + 1) + 1,
        CELL * (height + 1),
        rules.cells().map(square).collect::<String>()
    )
}
