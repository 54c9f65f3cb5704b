//! A position as an SVG file, which needs no style sheet.

use std::fmt::Write;

use inarow_protocol::v2::{Stone, Study};
use inarow_protocol::{Cell, Side};
use inarow_records::markup::escaped;

/// The side of a cell. Each is drawn around its own origin.
const CELL: u16 = 28;

/// Stones on a grid where five or more win, and else signs in squares.
pub fn svg(view: &Study) -> String {
    let rules = view.rules;
    let (width, height) = (u16::from(rules.width()), u16::from(rules.height()));
    let has_stones = rules.run() >= 5 && !rules.has_gravity();
    let (across, down) = (CELL * (width + 1) + 4, CELL * (height + 1) + 2);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" viewBox="0 0 {across} {down}" font-family="sans-serif" font-size="12" text-anchor="middle">"#
    );
    if has_stones {
        svg += r##"<rect width="100%" height="100%" fill="#e6c07c"/>"##;
        let (left, top, right, bottom) =
            (CELL * 3 / 2, CELL / 2 + 2, CELL * width + CELL / 2, CELL * height - CELL / 2 + 2);
        let columns = (0..width).map(|at| format!("M{} {top}V{bottom}", left + CELL * at));
        let rows = (0..height).map(|at| format!("M{left} {}H{right}", top + CELL * at));
        let _ = write!(
            svg,
            r##"<path d="{}" stroke="#6b5329"/>"##,
            String::from_iter(columns.chain(rows))
        );
    }
    for cell in rules.cells() {
        let row = u16::from(cell.row());
        let x = CELL * (u16::from(cell.column()) + 1) + CELL / 2;
        let y = CELL * if view.rows_up { height - 1 - row } else { row } + CELL / 2 + 2;
        let content = if has_stones { point(view, cell) } else { square(view, cell) };
        let _ =
            write!(svg, r#"<g transform="translate({x} {y})">{content}{}</g>"#, label(view, cell));
        if cell.row() == 0 {
            svg += &coordinate(x, CELL * height + CELL / 2, cell.letter());
        }
        if cell.column() == 0 {
            svg += &coordinate(CELL / 2, y, cell.row() + 1);
        }
    }
    svg + "</svg>\n"
}

fn coordinate(x: u16, y: u16, text: impl std::fmt::Display) -> String {
    format!(r##"<text x="{x}" y="{}" fill="#76674a">{text}</text>"##, y + 4)
}

fn stone(view: &Study, cell: Cell) -> Option<&Stone> {
    view.stones.iter().find(|stone| stone.cell == cell)
}

fn is_in_line(view: &Study, cell: Cell) -> bool {
    view.line.as_ref().is_some_and(|line| line.contains(&cell))
}

fn point(view: &Study, cell: Cell) -> String {
    let Some(stone) = stone(view, cell) else { return String::new() };
    let (fill, ink) = if stone.side == Side::X { ("#17181a", "#fff") } else { ("#fff", "#17181a") };
    let (rim, thickness) = match () {
        _ if is_in_line(view, cell) => ("#0aa344", 3),
        _ if view.last == Some(cell) => ("#e5372b", 3),
        _ => ("#555", 1),
    };
    let number = stone.number.map(|it| format!(r#"<text y="4" fill="{ink}">{it}</text>"#));
    format!(
        r#"<circle r="12.5" fill="{fill}" stroke="{rim}" stroke-width="{thickness}"/>{}"#,
        number.unwrap_or_default()
    )
}

fn square(view: &Study, cell: Cell) -> String {
    let fill = match () {
        _ if is_in_line(view, cell) => "#b9f0c8",
        _ if view.last == Some(cell) => "#f6e7b4",
        _ => "#fffdf8",
    };
    let sign = match stone(view, cell).map(|stone| stone.side) {
        Some(Side::X) => r##"<path d="M-7-7L7 7M7-7L-7 7" stroke="#1c5fb8" stroke-width="3"/>"##,
        Some(Side::O) => r##"<circle r="7.5" fill="none" stroke="#c2410c" stroke-width="3"/>"##,
        None => "",
    };
    format!(
        r##"<rect x="-14" y="-14" width="28" height="28" fill="{fill}" stroke="#a39c8f"/>{sign}"##
    )
}

fn label(view: &Study, cell: Cell) -> String {
    let Some(label) = view.labels.iter().find(|label| label.cell == cell) else {
        return String::new();
    };
    // XML has no way to write these two.
    let text = escaped(&label.text.replace(['\u{fffe}', '\u{ffff}'], ""));
    format!(
        r##"<circle r="9" fill="#fff7d6"/><text y="4" font-weight="bold" fill="#8a1c12">{text}</text>"##
    )
}
