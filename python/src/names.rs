//! Cells as Python's strings. Each is made once, since a search asks for millions.

use foldhash::HashMap;
use inarow_protocol::{Cell, Rules};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

const SIDE: u8 = Rules::MAX_SIDE;

struct Names {
    by_cell: Vec<Py<PyString>>,
    by_address: HashMap<usize, Cell>,
}

fn names(py: Python<'_>) -> &'static Names {
    static NAMES: PyOnceLock<Names> = PyOnceLock::new();
    NAMES.get_or_init(py, || {
        let cells =
            (0..SIDE).flat_map(|row| (0..SIDE).filter_map(move |column| Cell::new(column, row)));
        let name = |cell: Cell| PyString::intern(py, &cell.to_string()).unbind();
        let by_cell = Vec::from_iter(cells.clone().map(name));
        let by_address = by_cell.iter().map(|it| it.as_ptr().addr()).zip(cells).collect();
        Names { by_cell, by_address }
    })
}

pub(crate) fn of<'py>(py: Python<'py>, cell: Cell) -> &'py Bound<'py, PyString> {
    names(py).by_cell[usize::from(cell.row()) * usize::from(SIDE) + usize::from(cell.column())]
        .bind(py)
}

/// The cell, if this is the very string that [`of`] gives for one.
pub(crate) fn known(name: &Bound<'_, PyAny>) -> Option<Cell> {
    names(name.py()).by_address.get(&name.as_ptr().addr()).copied()
}
