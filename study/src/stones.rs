//! The stones at a node: whatever the nodes on the way there play and set up, legal or not.

use inarow_coach::{position_before, winning_line};
use inarow_protocol::{Cell, Ending, Outcome, Position, Reason, Rules, Side, Symmetry};
use inarow_records::{Change, NodeId, Tree};

#[derive(Clone, Debug)]
pub(crate) struct Stones {
    rules: Rules,
    /// Each cell's stone, with the number of its move if it was played.
    cells: Vec<Option<(Side, Option<u32>)>>,
    pub(crate) turn: Side,
    pub(crate) last: Option<Cell>,
    /// The moves and passes so far, while they are all that there is, and the sides take turns.
    pub(crate) moves: Option<Vec<Option<Cell>>>,
    /// What is wrong with the last node.
    pub(crate) flaw: Option<String>,
    played: u32,
}

impl Stones {
    /// As they are shown under `symmetry`, after the nodes of a path from the root.
    pub(crate) fn after(tree: &Tree, path: &[NodeId], symmetry: Symmetry) -> Self {
        let rules = tree.rules();
        let (cells, moves) = (vec![None; rules.area()], Some(Vec::new()));
        let mut stones =
            Self { rules, cells, turn: Side::X, last: None, moves, flaw: None, played: 0 };
        let mut is_turn_known = false;
        for &node in path {
            stones.flaw = None;
            tree.changes(node, |change| {
                is_turn_known |= !matches!(change, Change::SetUp(..));
                stones.change(change, symmetry);
            });
        }
        // A problem that does not say who starts is started by its solution, or by whoever has fewer.
        if !is_turn_known {
            let next =
                path.last().and_then(|&node| tree.line_after(node).find_map(|it| tree.played(it)));
            let count = |side| stones.all().filter(|stone| stone.1 == side).count();
            let fewer = if count(Side::X) > count(Side::O) { Side::O } else { Side::X };
            stones.turn = next.map_or(fewer, |(side, _)| side);
        }
        stones.moves.take_if(|moves| Side::after(moves.len()) != stones.turn);
        stones
    }

    pub(crate) fn change(&mut self, change: Change, symmetry: Symmetry) {
        match change {
            Change::Move(side, cell) => {
                let cell = cell.map(|cell| symmetry.apply(cell));
                self.played += 1;
                if let Some(cell) = cell
                    && self.cells[self.rules.index_of(cell)]
                        .replace((side, Some(self.played)))
                        .is_some()
                {
                    (self.flaw, self.moves) = (Some(format!("{cell} was taken already")), None);
                }
                self.moves.take_if(|moves| Side::after(moves.len()) != side);
                self.moves.iter_mut().for_each(|moves| moves.push(cell));
                (self.turn, self.last) = (!side, cell);
            }
            Change::SetUp(cell, side) => {
                self.cells[self.rules.index_of(symmetry.apply(cell))] =
                    side.map(|side| (side, None));
                (self.moves, self.last) = (None, None);
            }
            Change::Turn(side) => {
                self.last = self.last.filter(|_| side == self.turn);
                self.turn = side;
            }
            Change::Unreadable(side) => {
                (self.turn, self.last, self.moves) = (!side, None, None);
                self.flaw = Some("this move names no cell of the board".into());
            }
        }
    }

    pub(crate) fn at(&self, cell: Cell) -> Option<Side> {
        self.cells[self.rules.index_of(cell)].map(|(side, _)| side)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (Cell, Side, Option<u32>)> {
        let stones = self.rules.cells().zip(&self.cells);
        stones.filter_map(|(cell, stone)| stone.map(|(side, number)| (cell, side, number)))
    }

    /// It fails where a disc floats.
    pub(crate) fn position(&self) -> Result<Position, String> {
        let stones = self.all().map(|(cell, side, _)| (cell, side));
        Position::set_up(self.rules, stones, self.turn).map_err(|cause| cause.to_string())
    }

    /// How the game has ended, if it has.
    pub(crate) fn ending(&self) -> Option<Ending> {
        let position = self.position().ok()?;
        // The last move's line comes first, if play has gone on past another.
        let through_last = |last| Some((!self.turn, position.line_through(last, !self.turn)?));
        let line = self.last.and_then(through_last).or_else(|| winning_line(&position));
        let is_foul =
            |last| position_before(&position, last).is_some_and(|it| it.foul(last).is_some());
        let (result, reason, line) = match line {
            Some((side, line)) => (Outcome::win_for(side), Reason::Line, Some(line)),
            None if self.last.is_some_and(is_foul) => {
                (Outcome::win_for(self.turn), Reason::Illegal, None)
            }
            None if position.legal_cells().next().is_none() => (Outcome::Draw, Reason::Full, None),
            None => return None,
        };
        Some(Ending { result, reason, line })
    }
}
