//! The game tree for Graphviz, with a little board in each node.

use std::io::{self, Write};

use inarow_engine::textbook::Scale;
use inarow_protocol::{Cell, Side};
use inarow_records::Rows;

use super::spot::Spot;

const MAX_FILL: &str = "#e3f0fc";
const MIN_FILL: &str = "#fdeedd";
const TERMINAL_FILL: &str = "#e8e8e8";
const LAST_MOVE_FILL: &str = "#fff3a0";
const CUT_INK: &str = "#b3261e";

pub(super) fn write(
    out: &mut impl Write,
    root: Spot<impl Scale>,
    summary: &[String],
) -> io::Result<()> {
    let caption = [&root.key()[..], summary].concat().join(r"\n");
    let name = if root.setting.has_windows { "alpha_beta" } else { "minimax" };
    writeln!(out, "digraph {name} {{")?;
    writeln!(
        out,
        r#"  graph [ordering=out nodesep=0.15 ranksep=0.35 fontname=sans label="\n{caption}"]"#
    )?;
    writeln!(out, "  node [shape=box fontname=sans fontsize=11 margin=0.05]")?;
    writeln!(out, "  edge [fontname=sans fontsize=11 arrowhead=none]")?;
    write_node(out, root, &mut 0)?;
    writeln!(out, "}}")
}

/// Writes the node numbered `*count`, and those below it under the numbers that follow.
fn write_node(out: &mut impl Write, spot: Spot<impl Scale>, count: &mut usize) -> io::Result<()> {
    let id = *count;
    *count += 1;
    let (style, fill) = match (spot.is_terminal(), spot.is_max()) {
        (true, _) => ("filled,bold", TERMINAL_FILL),
        (false, true) => ("filled,rounded", MAX_FILL),
        (false, false) => ("filled,rounded", MIN_FILL),
    };
    writeln!(out, r#"  n{id} [style="{style}" fillcolor="{fill}" label=<{}>]"#, label(spot))?;
    for child in spot.children() {
        let cell = child.node.cell.map(|cell| cell.to_string()).unwrap_or_default();
        writeln!(out, r#"  n{id} -> n{count} [label=" {} {cell}"]"#, spot.position.turn())?;
        write_node(out, child, count)?;
    }
    if let Some([reason, skipped]) = spot.cut_off() {
        let dashed = format!(r#"style=dashed color="{CUT_INK}" fontcolor="{CUT_INK}""#);
        writeln!(
            out,
            r#"  cut{id} [{dashed} label="{}\n{skipped}"]"#,
            reason.replace(", ", r"\n")
        )?;
        writeln!(out, "  n{id} -> cut{id} [{dashed}]")?;
    }
    Ok(())
}

fn label(spot: Spot<impl Scale>) -> String {
    let value = format!("<b>{}</b>", spot.value());
    let rows = [Some(spot.title()), Some(board(spot)), spot.window(), Some(value), spot.remark()];
    let rows: String =
        rows.into_iter().flatten().map(|row| format!("<tr><td>{row}</td></tr>")).collect();
    format!(r#"<table border="0" cellspacing="0" cellpadding="1">{rows}</table>"#)
}

fn board(spot: Spot<impl Scale>) -> String {
    let square = |&cell: &Cell| {
        let fill = if spot.node.cell == Some(cell) { LAST_MOVE_FILL } else { "white" };
        let stone = match spot.position.at(cell) {
            Some(Side::X) => r##"<font color="#b3261e">X</font>"##,
            Some(Side::O) => r##"<font color="#0b57a4">O</font>"##,
            None => "",
        };
        format!(r#"<td width="17" height="17" bgcolor="{fill}">{stone}</td>"#)
    };
    let rules = spot.position.rules();
    let cells: Vec<Cell> = rules.cells().collect();
    let row = |cells: &[Cell]| format!("<tr>{}</tr>", cells.iter().map(square).collect::<String>());
    let rows = cells.chunks(rules.width().into()).map(row);
    let rows: String =
        if spot.setting.rows == Rows::Up { rows.rev().collect() } else { rows.collect() };
    format!(
        r#"<table border="0" cellborder="1" cellspacing="0" cellpadding="0" color="gray">{rows}</table>"#
    )
}
