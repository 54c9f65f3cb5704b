//! The native part of the Python package. `package/inarow/_native.pyi` has its types.

mod batch;
mod game;
mod names;
mod search;
mod seat;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(inarow, IllegalMove, PyValueError, "The rules do not allow this move.");

fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Runs the `inarow` command, and gives its exit status.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    let status = py.detach(|| inarow::main_with(arguments));
    // A program of Rust's own would do this as it ends.
    let _ = std::io::Write::flush(&mut std::io::stdout());
    status
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        IllegalMove, batch::Games, command, game::Game, search::Bot, search::Solver, seat::Seat,
    };
}
