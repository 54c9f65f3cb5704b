//! From the stones that an SGF game sets up and plays to a list of moves.

use std::collections::HashSet;

use inarow_protocol::{BySide, Cell, Side};

use crate::eval::Eval;
use crate::sgf::points::{Coordinates, MAX_VALUE};

/// The most moves and values of `AB`, `AW` and `AE` in one game.
const MAX_VALUES: usize = 10_000;

/// The values that place stones. They are kept as text until the board is known, since its size
/// may come after them.
#[derive(Default)]
pub(super) struct Stones<'a> {
    /// `AE` has no colour.
    edits: Vec<(Option<Side>, &'a str)>,
    played: Vec<Played<'a>>,
    to_play: Option<Side>,
    /// How many moves came before the last edit. In a game, all of them must be passes.
    played_before_last_edit: usize,
    is_over_limit: bool,
    pub(super) is_from_quest: bool,
}

struct Played<'a> {
    colour: Side,
    point: &'a str,
    comment: &'a str,
}

/// Every move, those that were set up coming first, and the colour that starts.
pub(super) struct Moves {
    pub(super) first: Side,
    pub(super) set_up: usize,
    pub(super) moves: Vec<(Cell, Option<Eval>)>,
    /// Whether play went on after a pass, at which `moves` end.
    pub(super) goes_on_after_pass: bool,
}

impl<'a> Stones<'a> {
    pub(super) fn add(&mut self, name: &str, value: &'a str) {
        let colour = match name {
            "B" | "AB" => Some(Side::X),
            "W" | "AW" => Some(Side::O),
            "AE" => None,
            // Gomoku Quest's first three moves, and then the move of the one who chose White.
            "QPR" => {
                self.is_from_quest = true;
                let colours = ["B", "W"].into_iter().cycle();
                return colours
                    .zip(value.split(','))
                    .for_each(|(name, point)| self.add(name, point));
            }
            "QSLW" => return self.add("W", value),
            "PL" => {
                let is_white = value.trim().eq_ignore_ascii_case("w");
                return self.to_play = Some(if is_white { Side::O } else { Side::X });
            }
            "C" if (1..MAX_VALUE).contains(&value.len()) => {
                if let Some(last) = self.played.last_mut() {
                    last.comment = value;
                }
                return;
            }
            _ => return,
        };
        match colour {
            _ if self.edits.len() + self.played.len() == MAX_VALUES => self.is_over_limit = true,
            Some(colour) if name.len() == 1 => {
                self.played.push(Played { colour, point: value, comment: "" })
            }
            _ => {
                self.edits.push((colour, value));
                self.played_before_last_edit = self.played.len();
            }
        }
    }

    pub(super) fn moves(&self, board: Coordinates) -> Result<Moves, String> {
        if self.is_over_limit {
            return Err("the game is over the limit of 10,000 moves and edits".into());
        }
        let (mut played, mut passes) = (Vec::new(), HashSet::new());
        for (index, &Played { colour, point, comment }) in self.played.iter().enumerate() {
            match board.cell(point)? {
                Some(cell) => played.push((colour, cell, eval(comment))),
                None => _ = passes.insert(played.len()),
            }
            if index + 1 == self.played_before_last_edit && !played.is_empty() {
                return Err(format!("the board is edited after move {}", played.len()));
            }
        }
        let stones = self.set_up(board)?;
        let next = played.first().map(|&(colour, ..)| colour).or(self.to_play);
        let first = match stones.x.len() as isize - stones.o.len() as isize {
            0 => next.unwrap_or(Side::X),
            1 if next != Some(Side::X) => Side::X,
            -1 if next != Some(Side::O) => Side::O,
            _ => return Err("the stones that are set up could not have been played in turn".into()),
        };
        let set_up = stones.x.len() + stones.o.len();
        let colour_at = |index: usize| if index.is_multiple_of(2) { first } else { !first };
        let mut moves: Vec<_> =
            (0..set_up).map(|index| (stones[colour_at(index)][index / 2], None)).collect();
        for (colour, cell, eval) in played {
            if colour != colour_at(moves.len()) {
                if passes.contains(&(moves.len() - set_up)) {
                    return Ok(Moves { first, set_up, moves, goes_on_after_pass: true });
                }
                return Err(format!("move {}: one side moves twice in a row", moves.len() + 1));
            }
            moves.push((cell, eval));
        }
        Ok(Moves { first, set_up, moves, goes_on_after_pass: false })
    }

    /// Each colour's stones, in the order of the edits that placed them.
    fn set_up(&self, board: Coordinates) -> Result<BySide<Vec<Cell>>, String> {
        let mut stones = BySide::<Vec<Cell>>::default();
        // Read from the last edit back, the first to touch a cell decides it. A bit for each cell
        // makes a rectangle cost its rows, and not its area.
        let mut decided = [0_u32; u8::MAX as usize];
        for &(colour, value) in self.edits.iter().rev() {
            let Some((columns, rows)) = board.rectangle(value)? else { continue };
            for row in rows.rev() {
                let mut fresh = columns & !decided[usize::from(row)];
                decided[usize::from(row)] |= columns;
                while let Some((column, colour)) = fresh.checked_ilog2().zip(colour) {
                    stones[colour].extend(Cell::new(column as u8, row));
                    fresh ^= 1 << column;
                }
            }
        }
        Side::BOTH.into_iter().for_each(|colour| stones[colour].reverse());
        Ok(stones)
    }
}

/// A comment of ours, or c-gomoku-cli's `97ms`.
fn eval(comment: &str) -> Option<Eval> {
    let time_alone = comment.strip_suffix("ms").and_then(|ms| ms.parse::<u32>().ok());
    time_alone.map(|ms| Eval { ms: ms.into(), ..Eval::default() }).or_else(|| comment.parse().ok())
}
