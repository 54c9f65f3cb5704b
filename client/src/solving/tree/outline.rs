//! The game tree as text, a line for each node.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use inarow_engine::textbook::Scale;
use inarow_protocol::Game;

use super::spot::Spot;
use crate::drawing::{BOLD, Drawing, FAINT, side_style};
use crate::solving::wording;

const CUT: Style = AnsiColor::Yellow.on_default();

pub(super) fn write(
    out: &mut impl Write,
    game: &Game,
    root: Spot<impl Scale>,
    summary: &[String],
) -> io::Result<()> {
    let board = Drawing::of(game).with_rows(root.setting.rows);
    writeln!(out, "{}\n{board}\n{}\n", wording::situation(game), root.key().join("\n"))?;
    write_node(out, root, "")?;
    writeln!(out, "\n{}", summary.join("\n"))
}

/// Finishes the node's own line, and starts each line below it with `margin`.
fn write_node(out: &mut impl Write, spot: Spot<impl Scale>, margin: &str) -> io::Result<()> {
    if let Some(cell) = spot.node.cell {
        let mover = !spot.position.turn();
        let style = side_style(mover);
        write!(out, "{style}{mover} {cell}{style:#}  ")?;
    }
    let window = spot.window().map(|window| window + " ").unwrap_or_default();
    write!(out, "{} {window}{BOLD}{}{BOLD:#}", spot.title(), spot.value())?;
    let cut_off =
        spot.cut_off().map(|[reason, skipped]| format!("{CUT}{reason}: {skipped}{CUT:#}"));
    if let Some(remark) = spot.remark() {
        write!(out, "  {FAINT}({remark}){FAINT:#}")?;
        return writeln!(out, "{}", cut_off.map(|text| format!("  {text}")).unwrap_or_default());
    }
    writeln!(out)?;
    let mut children = spot.children().peekable();
    while let Some(child) = children.next() {
        let is_last = children.peek().is_none() && cut_off.is_none();
        let (branch, trunk) = if is_last { ("└─", "  ") } else { ("├─", "│ ") };
        write!(out, "{FAINT}{margin}{branch}{FAINT:#} ")?;
        write_node(out, child, &format!("{margin}{trunk} "))?;
    }
    cut_off.map_or(Ok(()), |text| writeln!(out, "{FAINT}{margin}└─{FAINT:#} {text}"))
}
