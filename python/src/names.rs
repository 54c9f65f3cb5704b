//! Cells as Python's strings. Each is made once, since a search asks for millions.

use inarow_protocol::{Cell, Rules};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

const SIDE: u8 = Rules::MAX_SIDE;

struct Names {
    by_cell: Vec<Py<PyString>>,
    /// In the order of the strings' addresses.
    by_address: Vec<(usize, Cell)>,
}

fn names(py: Python<'_>) -> &'static Names {
    static NAMES: PyOnceLock<Names> = PyOnceLock::new();
    NAMES.get_or_init(py, || {
        let cells =
            (0..SIDE).flat_map(|row| (0..SIDE).filter_map(move |column| Cell::new(column, row)));
        let name = |cell: Cell| PyString::intern(py, &cell.to_string()).unbind();
        let by_cell = Vec::from_iter(cells.clone().map(name));
        let mut by_address = Vec::from_iter(by_cell.iter().map(|it| it.as_ptr().addr()).zip(cells));
        by_address.sort();
        Names { by_cell, by_address }
    })
}

pub(crate) fn of<'py>(py: Python<'py>, cell: Cell) -> &'py Bound<'py, PyString> {
    names(py).by_cell[usize::from(cell.row()) * usize::from(SIDE) + usize::from(cell.column())]
        .bind(py)
}

/// The cell, if this is the very string that [`of`] gives for one.
pub(crate) fn known(name: &Bound<'_, PyAny>) -> Option<Cell> {
    let all = &names(name.py()).by_address;
    all.binary_search_by_key(&name.as_ptr().addr(), |it| it.0).ok().map(|at| all[at].1)
}
