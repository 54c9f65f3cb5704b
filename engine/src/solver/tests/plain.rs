//! Searches with no shortcuts but a memo, and random positions to compare the solver with them on.

use std::collections::HashMap;

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Position};

use crate::Value;

/// Minimax over the referee's own positions.
#[derive(Default)]
pub(super) struct Plain(HashMap<Position, Value>);

impl Plain {
    pub(super) fn value_of_move(&mut self, position: &Position, cell: Cell) -> Value {
        if position.line_through(cell, position.turn()).is_some() {
            return Value::Win { plies: 1 };
        }
        match self.value(&position.after(cell).unwrap()) {
            Value::Win { plies } => Value::Loss { plies: plies + 1 },
            Value::Loss { plies } => Value::Win { plies: plies + 1 },
            draw => draw,
        }
    }

    pub(super) fn value(&mut self, position: &Position) -> Value {
        if let Some(&value) = self.0.get(position) {
            return value;
        }
        let values = position.free_cells().map(|cell| self.value_of_move(position, cell));
        let value = values.max().unwrap_or(Value::Draw);
        self.0.insert(*position, value);
        value
    }
}

/// Whether the maker, to move or not, can take every cell of one of `lines`.
pub(super) fn maker_wins(lines: &[u64], maker_moves: bool) -> bool {
    fn search(
        lines: Vec<u64>,
        maker_moves: bool,
        memo: &mut HashMap<(Vec<u64>, bool), bool>,
    ) -> bool {
        if lines.contains(&0) || lines.is_empty() {
            return !lines.is_empty();
        }
        if let Some(&wins) = memo.get(&(lines.clone(), maker_moves)) {
            return wins;
        }
        let free = lines.iter().fold(0, |all, line| all | line);
        let mut cells = (0..64).map(|cell| 1 << cell).filter(|cell| free & cell != 0);
        let mover_wins = cells.any(|cell| {
            let kept = lines.iter().filter(|&line| maker_moves || line & cell == 0);
            search(kept.map(|line| line & !cell).collect(), !maker_moves, memo) == maker_moves
        });
        memo.insert((lines, maker_moves), mover_wins == maker_moves);
        mover_wins == maker_moves
    }
    search(lines.to_vec(), maker_moves, &mut HashMap::new())
}

/// A live position with `free` free cells, in which nobody can win at once.
pub(super) fn quiet_position(rules: &str, free: usize, rng: &mut Rng) -> Position {
    let rules = rules.parse().unwrap();
    let mut game = Game::new(rules);
    while game.position().free_count() > free {
        let position = *game.position();
        let mut cells: Vec<Cell> = position.free_cells().collect();
        rng.shuffle(&mut cells);
        let is_quiet = |&cell: &Cell| {
            let next = position.after(cell).unwrap();
            next.free_cells().all(|other| next.line_through(other, position.turn()).is_none())
        };
        match cells.into_iter().find(is_quiet) {
            Some(cell) => game.play(cell).unwrap(),
            None => game = Game::new(rules),
        }
    }
    *game.position()
}
