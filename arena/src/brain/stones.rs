//! The stones that a manager has told of, and whose they are.

use inarow_protocol::text::quoted;
use inarow_protocol::{Cell, Position, Rules, Side};

use super::Refusal;
use crate::gomocup::{self, numbers};

/// The command that a list of stones follows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    /// `BOARD`, whose stones are the brain's or the opponent's.
    Board,
    /// `YXBOARD`, which asks for no move.
    Quiet,
    /// `SWAP2BOARD`, whose stones take turns.
    Swap2,
}

#[derive(Clone)]
pub(super) struct Stones {
    /// Its size. The variant may change at any time, and is a setting.
    size: Rules,
    /// Yixin-Board gives the row first, and counts rows from the bottom when it shows them.
    is_yixins: bool,
    stones: Vec<(Cell, Side)>,
    /// The brain's side, once that is known.
    own: Option<Side>,
}

impl Stones {
    pub(super) fn new(size: Rules, is_yixins: bool) -> Self {
        Self { size, is_yixins, stones: Vec::new(), own: None }
    }

    pub(super) fn cleared(&self) -> Self {
        Self::new(self.size, self.is_yixins)
    }

    pub(super) fn size(&self) -> Rules {
        self.size
    }

    pub(super) fn stone_count(&self) -> usize {
        self.stones.len()
    }

    fn count(&self, side: Side) -> usize {
        self.stones.iter().filter(|(_, owner)| *owner == side).count()
    }

    /// The side whose turn it would be in a game.
    pub(super) fn turn(&self) -> Side {
        if self.count(Side::X) > self.count(Side::O) { Side::O } else { Side::X }
    }

    /// The side that the brain is to move for.
    pub(super) fn own(&self) -> Side {
        self.own.unwrap_or_else(|| self.turn())
    }

    /// Leaves the brain's side to the next request, which comes for whichever is to move.
    pub(super) fn forget_side(&mut self) {
        self.own = None;
    }

    pub(super) fn position(&self, rules: Rules, turn: Side) -> Result<Position, Refusal> {
        Position::set_up(rules, self.stones.iter().copied(), turn)
            .map_err(|cause| cause.to_string())
    }

    /// A cell as the manager shows it to people.
    pub(super) fn name(&self, cell: Cell) -> Cell {
        let turned = || Cell::new(cell.row(), self.size.width() - 1 - cell.column());
        self.is_yixins.then(turned).flatten().unwrap_or(cell)
    }

    pub(super) fn play_own(&mut self, cell: Cell) {
        let side = self.own();
        self.stones.push((cell, side));
        self.own = Some(side);
    }

    pub(super) fn play_opponent(&mut self, place: &str) -> Result<(), Refusal> {
        let side = self.own.map_or_else(|| self.turn(), |own| !own);
        self.add(place, side)?;
        self.own = Some(!side);
        Ok(())
    }

    pub(super) fn take_back(&mut self, place: &str) -> Result<(), Refusal> {
        let cell = self.cell(place)?;
        let index = self.stones.iter().position(|&(taken, _)| taken == cell);
        self.stones.remove(index.ok_or_else(|| format!("{} holds no stone", quoted(place)))?);
        self.own.take_if(|_| self.stones.is_empty());
        Ok(())
    }

    /// Takes one line of a list. Until the list ends, the brain's stones count as X's.
    pub(super) fn add_listed(&mut self, list: List, line: &str) -> Result<(), Refusal> {
        match (list, line.rsplit_once(',').map(|(place, owner)| (place, owner.trim()))) {
            (List::Swap2, _) => self.add(line, Side::after(self.stones.len())),
            (_, Some((place, "1"))) => self.add(place, Side::X),
            (_, Some((place, "2"))) => self.add(place, Side::O),
            _ => Err(format!("{} is neither x,y,1 nor x,y,2 nor DONE", quoted(line))),
        }
    }

    /// Gives the listed stones their colours: whoever has more moved first.
    pub(super) fn end_list(&mut self, list: List) {
        let (own, others) = (self.count(Side::X), self.count(Side::O));
        let opponent_leads = self.stones.first().is_some_and(|&(_, side)| side == Side::O);
        if own < others || list == List::Quiet && own == others && opponent_leads {
            self.stones.iter_mut().for_each(|(_, side)| *side = !*side);
        }
        // pygomo calls Black's stones the brain's, so after YXBOARD only the turn can be trusted.
        self.own = (list == List::Board).then_some(if own < others { Side::O } else { Side::X });
    }

    fn add(&mut self, place: &str, side: Side) -> Result<(), Refusal> {
        let cell = self.cell(place)?;
        if self.stones.iter().any(|&(taken, _)| taken == cell) {
            return Err(format!("{} is already taken", quoted(place)));
        }
        self.stones.push((cell, side));
        Ok(())
    }

    fn cell(&self, text: &str) -> Result<Cell, Refusal> {
        let cell = numbers(text).and_then(gomocup::cell).filter(|&cell| self.size.contains(cell));
        cell.ok_or_else(|| format!("{} is not a column and a row of this board", quoted(text)))
    }
}
