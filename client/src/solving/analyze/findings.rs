//! What an analysis has found, as text and as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use inarow_coach::words::prospect;
use inarow_engine::Value;
use inarow_protocol::{Cell, Outcome, Rules, Side, Variant, format_moves, parse_moves, v2};
use serde::Serialize;

use crate::drawing::Drawing;
use crate::screen::variations;
use crate::solving::wording;

#[derive(Default)]
pub(super) struct Findings {
    /// Best first.
    cells: Vec<(Cell, Value)>,
    line: Vec<Cell>,
    depth: u16,
    nodes: u64,
    /// Where lines or defences were asked for.
    lines: Option<inarow_coach::Analysis>,
}

impl From<inarow_engine::Analysis> for Findings {
    fn from(
        inarow_engine::Analysis { cells, line, depth, nodes, .. }: inarow_engine::Analysis,
    ) -> Self {
        Self { cells, line, depth, nodes, lines: None }
    }
}

impl From<inarow_coach::Analysis> for Findings {
    fn from(analysis: inarow_coach::Analysis) -> Self {
        Self {
            cells: analysis.lines().iter().map(|it| (it.moves[0], it.value)).collect(),
            line: analysis.lines().first().map(|it| it.moves.clone()).unwrap_or_default(),
            depth: analysis.depth().unwrap_or(0),
            nodes: analysis.nodes(),
            lines: Some(analysis),
        }
    }
}

impl Findings {
    pub(super) fn is_settled(&self) -> bool {
        self.cells.first().is_none_or(|(_, value)| value.is_proven())
    }

    pub(super) fn describe(&self, out: &mut impl Write, view: &v2::Study) -> io::Result<()> {
        let (board, mover) = (Drawing::of_study(view), view.turn);
        write!(out, "{}", wording::situation_in(view.rules, view.result, mover))?;
        if view.result.is_some() {
            return write!(out, "\n{board}");
        }
        if let Some(moves) = view.moves.as_ref().filter(|moves| !moves.is_empty()) {
            write!(out, " after {moves}")?;
        }
        writeln!(out, "\n{}{}\n", board.with_values(&self.cells), Drawing::VALUE_KEY)?;
        if let Some(analysis) = &self.lines {
            return write!(out, "{}", variations(analysis, None));
        }
        if let Some(&(best, value)) = self.cells.first() {
            let worth = match value {
                Value::Win { plies } => format!("{mover} wins in {}", wording::plies(plies.into())),
                Value::Draw => "draw".into(),
                Value::Loss { plies } => {
                    format!("{} wins in {}", !mover, wording::plies(plies.into()))
                }
                Value::Estimate(points) => {
                    format!("{} for {mover} (score {points:+})", prospect(value))
                }
            };
            writeln!(out, "Best move  {best}: {worth}")?;
        }
        writeln!(out, "Line       {}", format_moves(&self.line))?;
        writeln!(
            out,
            "Searched   {}, {} deep",
            wording::nodes(self.nodes),
            wording::plies(self.depth.into())
        )
    }

    pub(super) fn to_json(&self, view: &v2::Study) -> serde_json::Result<String> {
        let moves = view.moves.as_deref().and_then(|moves| parse_moves(moves).ok());
        let stones =
            |side| view.stones.iter().filter(|it| it.side == side).map(|it| it.cell).collect();
        let lines = self.lines.as_ref().map(|analysis| {
            let lines = analysis.lines().iter();
            lines
                .map(|it| Line { moves: &it.moves, depth: it.depth, worth: it.value.into() })
                .collect()
        });
        serde_json::to_string(&JsonLine {
            rules: view.rules,
            set_up: moves.is_none().then(|| SetUp {
                x: stones(Side::X),
                o: stones(Side::O),
                turn: view.turn,
            }),
            moves,
            result: view.result,
            best: self.cells.first().map(|&(cell, _)| cell),
            nodes: self.nodes,
            depth: self.depth,
            line: &self.line,
            cells: self.cells.iter().map(|&(cell, value)| (cell, value.into())).collect(),
            lines,
            threat: self.lines.as_ref().map(|it| it.threat()).filter(|it| !it.is_empty()),
            forbidden: (view.rules.variant() == Variant::Renju).then_some(&view.forbidden),
        })
    }
}

/// A line of `--json`. A finished game has a result in place of a best move.
#[derive(Serialize)]
struct JsonLine<'a> {
    rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Cell>>,
    #[serde(flatten)]
    set_up: Option<SetUp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<Cell>,
    nodes: u64,
    depth: u16,
    line: &'a [Cell],
    cells: BTreeMap<Cell, Worth>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<Line<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threat: Option<&'a [Cell]>,
    /// In renju, the cells that the side to move may not take.
    #[serde(skip_serializing_if = "Option::is_none")]
    forbidden: Option<&'a Vec<Cell>>,
}

/// What stands in place of the moves, where no list of moves leads to the position.
#[derive(Serialize)]
struct SetUp {
    x: Vec<Cell>,
    o: Vec<Cell>,
    turn: Side,
}

#[derive(Serialize)]
struct Line<'a> {
    moves: &'a [Cell],
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u16>,
    #[serde(flatten)]
    worth: Worth,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
enum Worth {
    Win {
        plies: u16,
    },
    Draw,
    Loss {
        plies: u16,
    },
    #[serde(untagged)]
    Estimate {
        score: i32,
    },
}

impl From<Value> for Worth {
    fn from(value: Value) -> Self {
        match value {
            Value::Win { plies } => Self::Win { plies },
            Value::Draw => Self::Draw,
            Value::Loss { plies } => Self::Loss { plies },
            Value::Estimate(score) => Self::Estimate { score },
        }
    }
}
