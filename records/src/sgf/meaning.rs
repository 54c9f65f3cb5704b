//! What the properties of a tree's nodes mean: stones, comments, labels and the game's title.

use std::collections::{BTreeMap, BTreeSet};

use inarow_protocol::text::printable;
use inarow_protocol::{Cell, Side};

use super::spelling::colour;
use super::syntax::{escaped, label, unescaped};
use super::tree::{NodeId, Tree};

/// SGF's marks, each with the sign that shows it as a label.
const MARKS: [(&str, &str); 4] = [("TR", "△"), ("SQ", "□"), ("CR", "○"), ("MA", "×")];
/// The most characters that a title takes from one property.
const MAX_FACT: usize = 60;

/// One thing that a node does to the board. Black is X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A move, or with no cell a pass.
    Move(Side, Option<Cell>),
    /// A stone is put down, or with no side a cell is emptied.
    SetUp(Cell, Option<Side>),
    /// A side is given the move.
    Turn(Side),
    /// A move that names no cell of the board.
    Unreadable(Side),
}

impl Tree {
    /// Shows `visit` what a node does to the board, in order.
    pub fn changes(&self, node: NodeId, mut visit: impl FnMut(Change)) {
        for (name, value) in self.properties(node) {
            let mut set_up =
                |side| self.cells(value).for_each(|cell| visit(Change::SetUp(cell, side)));
            match name {
                "AB" => set_up(Some(Side::X)),
                "AW" => set_up(Some(Side::O)),
                "AE" => set_up(None),
                "B" => visit(self.move_at(Side::X, value)),
                "W" | "QSLW" => visit(self.move_at(Side::O, value)),
                // Gomoku Quest's first three moves.
                "QPR" => (value.split(',').enumerate())
                    .for_each(|(index, point)| visit(self.move_at(Side::after(index), point))),
                "PL" if value.trim().eq_ignore_ascii_case("w") => visit(Change::Turn(Side::O)),
                "PL" => visit(Change::Turn(Side::X)),
                _ => {}
            }
        }
    }

    /// A node's move, which has no cell if it is a pass.
    pub fn played(&self, node: NodeId) -> Option<(Side, Option<Cell>)> {
        let (name, value) = self.properties(node).find(|it| matches!(it.0, "B" | "W" | "QSLW"))?;
        match self.move_at(if name == "B" { Side::X } else { Side::O }, value) {
            Change::Move(side, cell) => Some((side, cell)),
            _ => None,
        }
    }

    /// The child that has this move. It is added if there is none.
    pub fn play(&mut self, parent: NodeId, side: Side, cell: Option<Cell>) -> NodeId {
        let known = self.children(parent).find(|&child| self.played(child) == Some((side, cell)));
        known.unwrap_or_else(|| {
            let child = self.add_child(parent);
            let point = cell.map(|cell| self.board.point(cell));
            self.set(child, colour(side), [point.unwrap_or_default()]);
            child
        })
    }

    /// Makes a node set up these cells and no others, and give a side the move.
    pub fn set_up(&mut self, node: NodeId, cells: &[(Cell, Option<Side>)], turn: Side) {
        for (name, side) in [("AB", Some(Side::X)), ("AW", Some(Side::O)), ("AE", None)] {
            let own = cells.iter().filter(|it| it.1 == side);
            self.set(node, name, Vec::from_iter(own.map(|it| self.board.point(it.0))));
        }
        self.set(node, "PL", [colour(turn)]);
    }

    /// A node's comment, with no control characters but its line breaks.
    pub fn comment(&self, node: NodeId) -> String {
        let mut text = String::new();
        for value in self.values(node, "C") {
            for line in unescaped(value).replace("\r\n", "\n").split(['\n', '\r']) {
                text += &printable(line);
                text.push('\n');
            }
        }
        text.pop();
        text
    }

    /// Replaces a node's comment. An empty one takes it away.
    pub fn set_comment(&mut self, node: NodeId, text: &str) {
        self.set(node, "C", Some(escaped(text.trim())).filter(|text| !text.is_empty()));
    }

    /// What a node writes on its cells, marks included.
    pub fn labels(&self, node: NodeId) -> BTreeMap<Cell, String> {
        let mut labels = BTreeMap::new();
        for (name, sign) in MARKS {
            let cells = self.values(node, name).flat_map(|value| self.cells(value));
            cells.for_each(|cell| _ = labels.entry(cell).or_insert_with(|| sign.to_owned()));
        }
        for (point, text) in self.values(node, "LB").filter_map(|value| value.split_once(':')) {
            labels.extend(self.cells(point).map(|cell| (cell, printable(&unescaped(text)))));
        }
        labels
    }

    /// Replaces a cell's label or mark. An empty label takes it away.
    pub fn set_label(&mut self, node: NodeId, cell: Cell, text: &str) {
        for (name, _) in MARKS {
            let marked = self.values(node, name).flat_map(|value| self.cells(value));
            let mut marked = BTreeSet::from_iter(marked);
            if marked.remove(&cell) {
                self.set(node, name, Vec::from_iter(marked.iter().map(|&it| self.board.point(it))));
            }
        }
        let board = self.board;
        let is_elsewhere = |value: &str| {
            value.split_once(':').is_none_or(|(point, _)| board.cell(point) != Ok(Some(cell)))
        };
        let text = printable(text);
        let label = (!text.trim().is_empty()).then(|| label(&board.point(cell), text.trim()));
        self.set_keeping(node, "LB", &is_elsewhere, label);
    }

    /// How bad a node's move is said to be: 0 if it is not, 1 for a mistake, 2 for a blunder.
    pub fn badness(&self, node: NodeId) -> u8 {
        self.value(node, "BM").map_or(0, |value| if value.trim() == "2" { 2 } else { 1 })
    }

    /// Marks how bad a node's move is, on the scale of [`badness`](Self::badness).
    pub fn set_badness(&mut self, node: NodeId, badness: u8) {
        self.set(node, "BM", (badness > 0).then(|| badness.min(2).to_string()));
    }

    /// Whether it is an empty board that says nothing but its rules.
    pub fn is_blank(&self) -> bool {
        let is_usual = |(name, _)| matches!(name, "FF" | "GM" | "CA" | "AP" | "SZ" | "RU");
        self.children(NodeId::ROOT).next().is_none() && self.properties(NodeId::ROOT).all(is_usual)
    }

    /// The players, the result, the event and the date, as far as the root has them, or else its name.
    pub fn title(&self) -> String {
        let fact = |name| {
            let text = printable(&unescaped(self.value(NodeId::ROOT, name)?));
            Some(String::from_iter(text.chars().take(MAX_FACT)))
                .filter(|it| !matches!(&**it, "" | "?"))
        };
        let players = fact("PB").zip(fact("PW")).map(|(black, white)| format!("{black} v {white}"));
        let result = fact("RE").map(|result| if result == "0" { "draw".into() } else { result });
        let facts = [players.or_else(|| fact("GN")), result, fact("EV"), fact("DT")];
        Vec::from_iter(facts.into_iter().flatten()).join(", ")
    }

    fn move_at(&self, side: Side, value: &str) -> Change {
        match self.board.cell(value) {
            Ok(cell) if cell.is_none_or(|cell| self.rules().contains(cell)) => {
                Change::Move(side, cell)
            }
            _ => Change::Unreadable(side),
        }
    }

    /// The cells of the board that a point or a rectangle covers.
    fn cells(&self, value: &str) -> impl Iterator<Item = Cell> {
        let (columns, rows) = self.board.rectangle(value).ok().flatten().unwrap_or((0, 0..0));
        let span = columns.trailing_zeros() as u8..(u32::BITS - columns.leading_zeros()) as u8;
        let cells = rows.flat_map(move |row| span.clone().filter_map(move |it| Cell::new(it, row)));
        cells.filter(|&cell| self.rules().contains(cell))
    }
}
