//! `inarow.Bot` and `inarow.Solver`.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use inarow_engine::{Engine, Limits, Options, Value, solver};
use inarow_protocol::{Level, Position};
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::game::Game;
use crate::{names, value_error};

/// Python hears of Ctrl-C only when it is asked.
pub(crate) const SIGNALS_EVERY: Duration = Duration::from_millis(30);
const STACK: usize = 8 << 20;
const SOLVER_MEMORY: usize = 256 << 20;

/// Searches on a thread of its own, while other threads run and a signal can stop it.
fn search<Searcher: Send, T: Send>(
    py: Python<'_>,
    searcher: &Mutex<Searcher>,
    limits: &Limits,
    work: impl FnOnce(&mut Searcher) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (sender, answer) = mpsc::channel();
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                let _ =
                    sender.send(work(&mut searcher.lock().unwrap_or_else(PoisonError::into_inner)));
            })?;
            loop {
                match answer.recv_timeout(SIGNALS_EVERY) {
                    Ok(answer) => return Ok(answer),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| limits.stop.raise())?;
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("the search has failed"));
                    }
                }
            }
        })
    })
}

/// The position is copied, so that the game stays free for other threads.
fn unfinished(game: &Bound<'_, Game>) -> PyResult<Position> {
    let game = game.borrow();
    game.inner()
        .turn()
        .map(|_| *game.inner().position())
        .ok_or_else(|| value_error("the game is over"))
}

fn duration(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    const YEAR: f64 = 365.0 * 86_400.0;
    match seconds {
        Some(seconds) if seconds.is_nan() || seconds <= 0.0 => {
            Err(value_error("seconds must be above 0"))
        }
        seconds => Ok(seconds.map(|seconds| Duration::from_secs_f64(seconds.min(YEAR)))),
    }
}

/// The built-in bot, at a level from 1 to 5 in steps of 0.2.
///
/// Level 5 thinks for a second, unless `nodes` or `seconds` limit it. With a `seed`, and no limit on
/// time, it always answers a position in the same way.
#[pyclass(module = "inarow", frozen)]
pub(crate) struct Bot {
    engine: Mutex<Engine>,
    level: Level,
    nodes: Option<u64>,
    move_time: Option<Duration>,
    seed: Option<u64>,
}

#[pymethods]
impl Bot {
    #[new]
    #[pyo3(signature = (level = 3.0, nodes = None, seed = None, seconds = None))]
    fn new(
        level: f64,
        nodes: Option<u64>,
        seed: Option<u64>,
        seconds: Option<f64>,
    ) -> PyResult<Self> {
        let level: Level =
            ((level * 1e6).round() / 1e6).to_string().parse().map_err(value_error)?;
        let is_bounded = level < Level::MAX || nodes.is_some();
        let move_time = duration(seconds.or((!is_bounded).then_some(1.0)))?;
        Ok(Self { engine: Engine::new(Options::default()).into(), level, nodes, move_time, seed })
    }

    /// Its move in a game that is not over.
    fn choose<'py>(&self, game: &Bound<'py, Game>) -> PyResult<&'py Bound<'py, PyString>> {
        let (py, position) = (game.py(), unfinished(game)?);
        let limits = Limits { nodes: self.nodes, move_time: self.move_time, ..Limits::default() };
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let choice = search(py, &self.engine, &limits, |it| {
            it.choose(&position, self.level, seed, &limits)
        })?;
        Ok(names::of(py, choice.ok_or_else(|| value_error("there is no move"))?.cell))
    }
}

/// Exact values, for the side to move: n wins in n moves of both sides, -n loses in n, and 0 draws.
///
/// It keeps what it has proven. A search that takes more than `seconds` raises TimeoutError.
#[pyclass(module = "inarow", frozen)]
pub(crate) struct Solver {
    solver: Mutex<solver::Solver>,
    move_time: Option<Duration>,
}

impl Solver {
    fn ask<T: Send>(
        &self,
        game: &Bound<'_, Game>,
        question: fn(&mut solver::Solver, &Position, &Limits) -> Option<T>,
    ) -> PyResult<T> {
        let position = unfinished(game)?;
        if !solver::Solver::knows(position.rules()) {
            let rules = position.rules();
            return Err(value_error(format!(
                "the solver knows freestyle and gravity, and not {rules}"
            )));
        }
        let limits = Limits { move_time: self.move_time, ..Limits::default() };
        let answer =
            search(game.py(), &self.solver, &limits, |it| question(it, &position, &limits))?;
        answer.ok_or_else(|| PyTimeoutError::new_err("the position was not solved in time"))
    }
}

fn number(value: Value) -> i32 {
    match value {
        Value::Win { plies } => plies.into(),
        Value::Loss { plies } => -i32::from(plies),
        Value::Draw | Value::Estimate(_) => 0,
    }
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (seconds = None))]
    fn new(seconds: Option<f64>) -> PyResult<Self> {
        let threads = thread::available_parallelism().map_or(1, usize::from);
        Ok(Self {
            solver: solver::Solver::new(SOLVER_MEMORY, threads).into(),
            move_time: duration(seconds)?,
        })
    }

    /// What the position is worth.
    fn value(&self, game: &Bound<'_, Game>) -> PyResult<i32> {
        Ok(number(self.ask(game, solver::Solver::best_moves)?.value))
    }

    /// What each legal move is worth, the best first.
    fn values<'py>(&self, game: &Bound<'py, Game>) -> PyResult<Bound<'py, PyDict>> {
        let (py, values) = (game.py(), PyDict::new(game.py()));
        for (cell, value) in self.ask(game, solver::Solver::analyze)?.cells {
            values.set_item(names::of(py, cell), number(value))?;
        }
        Ok(values)
    }
}
