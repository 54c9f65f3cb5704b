//! Many games that take a move each at once. `inarow.Batch` turns their bytes into arrays.

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Rules};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::{IllegalMove, value_error};

/// An action is a column where there is gravity, and else a cell's index, row by row.
#[pyclass(module = "inarow._native")]
pub(crate) struct Games {
    rules: Rules,
    games: Vec<Game>,
    /// For each game, a byte for each cell that is 1 under an X, and then the same for O.
    stones: Vec<u8>,
    /// For each game, a byte for each action that is 1 if it is legal.
    masks: Vec<u8>,
    rng: Rng,
}

impl Games {
    fn action_count(&self) -> usize {
        if self.rules.has_gravity() { self.rules.width().into() } else { self.rules.area() }
    }

    fn restart(&mut self, index: usize) {
        self.games[index] = Game::new(self.rules);
        let (planes, actions) = (2 * self.rules.area(), self.action_count());
        self.stones[index * planes..][..planes].fill(0);
        self.masks[index * actions..][..actions].fill(1);
    }

    /// Plays a legal action, and gives the mover's reward if that ends the game.
    fn play(&mut self, index: usize, action: usize) -> PyResult<Option<f32>> {
        let (rules, area, actions) = (self.rules, self.rules.area(), self.action_count());
        let game = &mut self.games[index];
        let (side, plane) = (game.position().turn(), game.moves().len() % 2);
        let cell = if rules.has_gravity() {
            game.position().landing(action as u8)
        } else {
            rules.cell_at(action)
        };
        let cell: Cell = cell.ok_or_else(|| value_error("the mask is out of step"))?;
        game.play(cell).map_err(value_error)?;
        if let Some(ending) = game.ending() {
            let reward =
                ending.result.winner().map_or(0.0, |won| if won == side { 1.0 } else { -1.0 });
            self.restart(index);
            return Ok(Some(reward));
        }
        let stones = &mut self.stones[index * 2 * area..][..2 * area];
        stones[plane * area + rules.index_of(cell)] = 1;
        let mask = &mut self.masks[index * actions..][..actions];
        if rules.has_gravity() {
            mask[action] = (cell.row() + 1 < rules.height()).into();
        } else {
            let (x, o) = stones.split_at(area);
            mask.iter_mut()
                .zip(x.iter().zip(o))
                .for_each(|(is_legal, (x, o))| *is_legal = (x | o) ^ 1);
            game.forbidden().into_iter().for_each(|cell| mask[rules.index_of(cell)] = 0);
        }
        Ok(None)
    }
}

#[pymethods]
impl Games {
    #[new]
    fn new(rules: &str, size: usize, seed: Option<u64>) -> PyResult<Self> {
        const MAX_SIZE: usize = 1 << 22;
        let rules: Rules = rules.parse().map_err(value_error)?;
        if !(1..=MAX_SIZE).contains(&size) {
            return Err(value_error(format!("a batch has 1 to {MAX_SIZE} games")));
        }
        let (games, stones) = (vec![Game::new(rules); size], vec![0; 2 * rules.area() * size]);
        let rng = seed.map_or_else(Rng::new, Rng::with_seed);
        let mut batch = Self { rules, games, stones, masks: Vec::new(), rng };
        batch.masks = vec![1; batch.action_count() * size];
        Ok(batch)
    }

    fn reset(&mut self) {
        (0..self.games.len()).for_each(|index| self.restart(index));
    }

    /// Takes an `int64` for each game, and gives a `float32` reward and a byte that says if it ended.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: &[u8],
    ) -> PyResult<[Bound<'py, PyByteArray>; 2]> {
        let actions = actions.as_chunks().0.iter().map(|&bytes| i64::from_ne_bytes(bytes));
        let masks = self.masks.chunks(self.action_count());
        if actions.len() != self.games.len() {
            return Err(value_error(format!("{} games need as many actions", self.games.len())));
        }
        for (index, (action, mask)) in actions.clone().zip(masks).enumerate() {
            if usize::try_from(action).ok().and_then(|action| mask.get(action)) != Some(&1) {
                return Err(IllegalMove::new_err(format!(
                    "action {action} is not legal in game {index}"
                )));
            }
        }
        let (mut rewards, mut ended) = (vec![[0; 4]; self.games.len()], vec![0; self.games.len()]);
        py.detach(|| {
            for (index, action) in actions.enumerate() {
                if let Some(reward) = self.play(index, action as usize)? {
                    (rewards[index], ended[index]) = (reward.to_ne_bytes(), 1);
                }
            }
            PyResult::Ok(())
        })?;
        Ok([rewards.as_flattened(), &ended].map(|bytes| PyByteArray::new(py, bytes)))
    }

    /// For each game, the stones of the side to move, and then the other side's.
    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let area = self.rules.area();
        PyByteArray::new_with(py, self.stones.len(), |bytes| {
            let pairs = bytes.chunks_mut(2 * area).zip(self.stones.chunks(2 * area));
            for ((seen, stones), game) in pairs.zip(&self.games) {
                let own = game.moves().len() % 2 * area;
                seen[..area].copy_from_slice(&stones[own..][..area]);
                seen[area..].copy_from_slice(&stones[area - own..][..area]);
            }
            Ok(())
        })
    }

    fn masks<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        PyByteArray::new(py, &self.masks)
    }

    /// A legal `int64` for each game, each as likely as any other.
    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        let count = self.action_count();
        // A game that is not over has a legal action.
        let pick = |mask: &[u8]| loop {
            let action = self.rng.usize(..count);
            if mask[action] == 1 {
                return (action as i64).to_ne_bytes();
            }
        };
        PyByteArray::new(py, Vec::from_iter(self.masks.chunks(count).map(pick)).as_flattened())
    }

    fn game(&self, index: usize) -> PyResult<crate::game::Game> {
        let game = self.games.get(index).cloned().map(crate::game::Game::of);
        game.ok_or_else(|| pyo3::exceptions::PyIndexError::new_err("the batch has no such game"))
    }
}
