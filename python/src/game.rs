//! `inarow.Game`.

use inarow_protocol::{Cell, Illegal, Outcome, Rules, Side};
use inarow_study::{Study, picture};
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};

use crate::{IllegalMove, names, value_error};

/// A game under some rules, after some moves. A move is a cell such as "b2".
#[pyclass(module = "inarow")]
pub(crate) struct Game {
    game: inarow_protocol::Game,
    /// Once they have been asked for, the cells on which a stone can stand, and their names. Copying
    /// that list is far quicker than making it anew for each move.
    free: Option<(Vec<Cell>, Py<PyList>)>,
}

impl Game {
    pub(crate) fn of(game: inarow_protocol::Game) -> Self {
        Self { game, free: None }
    }

    pub(crate) fn inner(&self) -> &inarow_protocol::Game {
        &self.game
    }

    /// After a stone has come to this cell, or has left it.
    fn mend_free(&mut self, py: Python<'_>, cell: Cell) -> PyResult<()> {
        let Some((cells, list)) = &mut self.free else { return Ok(()) };
        let (position, list) = (self.game.position(), list.bind(py));
        let (place, free) = if position.rules().has_gravity() {
            (
                cells.binary_search_by_key(&cell.column(), |it| it.column()),
                position.landing(cell.column()),
            )
        } else {
            (cells.binary_search(&cell), position.at(cell).is_none().then_some(cell))
        };
        match (place, free) {
            (Ok(at), Some(free)) => {
                cells[at] = free;
                list.set_item(at, names::of(py, free))
            }
            (Ok(at), None) => {
                cells.remove(at);
                list.del_item(at)
            }
            (Err(at), Some(free)) => {
                cells.insert(at, free);
                list.insert(at, names::of(py, free))
            }
            (Err(_), None) => Ok(()),
        }
    }

    fn cell(&self, name: &Bound<'_, PyAny>) -> PyResult<Cell> {
        if let Some(cell) = names::known(name) {
            return Ok(cell);
        }
        let Ok(text) = name.cast::<PyString>() else {
            return Err(PyTypeError::new_err(format!(
                "a move is a string such as 'b2', not {}",
                name.repr()?
            )));
        };
        let cell = self.inner().position().parse_cell(&text.to_cow()?);
        cell.map_err(|cause| IllegalMove::new_err(cause.to_string()))
    }
}

fn list(py: Python<'_>, cells: impl IntoIterator<Item = Cell>) -> PyResult<Bound<'_, PyList>> {
    PyList::new(py, Vec::from_iter(cells.into_iter().map(|cell| names::of(py, cell))))
}

fn side_name(py: Python<'_>, side: Side) -> &Bound<'_, PyString> {
    if side == Side::X { intern!(py, "x") } else { intern!(py, "o") }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (rules = "tictactoe", moves = None))]
    fn new(rules: &str, moves: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let rules: Rules = rules.parse().map_err(value_error)?;
        let mut game = Self::of(inarow_protocol::Game::new(rules));
        let Some(mut moves) = moves.cloned() else { return Ok(game) };
        if let Ok(text) = moves.cast::<PyString>() {
            let cells = rules.parse_moves(&text.to_cow()?);
            moves =
                list(moves.py(), cells.map_err(|cause| IllegalMove::new_err(cause.to_string()))?)?
                    .into_any();
        }
        moves.try_iter()?.try_for_each(|name| game.play(&name?))?;
        Ok(game)
    }

    /// The rules in full, such as "7,6,4,gravity".
    #[getter]
    fn rules(&self) -> String {
        self.inner().rules().to_string()
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> u8 {
        self.inner().rules().width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> u8 {
        self.inner().rules().height()
    }

    /// The length of a line that wins.
    #[getter]
    fn run(&self) -> u8 {
        self.inner().rules().run()
    }

    /// A new list of the moves so far.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list(py, self.inner().moves().iter().copied())
    }

    /// "x" or "o", or None once the game is over.
    #[getter]
    fn turn<'py>(&self, py: Python<'py>) -> Option<&'py Bound<'py, PyString>> {
        self.inner().turn().map(|side| side_name(py, side))
    }

    /// None until the game is over, and then "x", "o" or "draw".
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> Option<&'py Bound<'py, PyString>> {
        let name = |result: Outcome| {
            result.winner().map_or(intern!(py, "draw"), |side| side_name(py, side))
        };
        self.inner().ending().map(|ending| name(ending.result))
    }

    /// A string for each row from row 1 on, with "x", "o" or "." for each column.
    #[getter]
    fn board(&self) -> Vec<String> {
        let (position, width) = (self.inner().position(), usize::from(self.width()));
        let sign =
            |cell| position.at(cell).map_or('.', |side| if side == Side::X { 'x' } else { 'o' });
        let signs = Vec::from_iter(position.rules().cells().map(sign));
        signs.chunks(width).map(String::from_iter).collect()
    }

    /// Equal for two games if, and only if, they have the same rules and stones.
    #[getter]
    fn key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let rules = self.inner().rules();
        let mut bytes = vec![0; rules.area().div_ceil(4)];
        for (ply, &cell) in self.inner().moves().iter().enumerate() {
            let index = rules.index_of(cell);
            bytes[index / 4] |= 1 << (2 * (index % 4) + ply % 2);
        }
        bytes.extend([rules.width(), rules.height(), rules.run(), rules.variant() as u8]);
        PyBytes::new(py, &bytes)
    }

    /// A new list of the cells that may be played: row by row, or with gravity column by column.
    fn legal_moves<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let (game, position) = (&self.game, self.game.position());
        if game.ending().is_some() {
            return Ok(PyList::empty(py));
        } else if !game.forbidden().is_empty() {
            return list(py, position.legal_cells());
        }
        let (cells, names) = match &mut self.free {
            Some(free) => free,
            none => {
                let cells: Vec<_> = if game.rules().has_gravity() {
                    (0..game.rules().width()).filter_map(|it| position.landing(it)).collect()
                } else {
                    position.free_cells().collect()
                };
                none.insert((cells.clone(), list(py, cells)?.unbind()))
            }
        };
        Ok(names.bind(py).get_slice(0, cells.len()))
    }

    /// Makes a move, which with gravity may be just its column. An illegal one raises IllegalMove,
    /// and changes nothing.
    #[pyo3(signature = (cell, /))]
    pub(crate) fn play(&mut self, cell: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, cell) = (cell.py(), self.cell(cell)?);
        let played = match self.game.position().foul(cell).filter(|_| self.game.turn().is_some()) {
            Some(foul) => Err(Illegal::Foul(cell, foul)),
            None => self.game.play(cell).map_err(Illegal::from),
        };
        played.map_err(|cause| IllegalMove::new_err(cause.to_string()))?;
        self.mend_free(py, cell)
    }

    /// Takes the last move back, and returns it.
    fn undo<'py>(&mut self, py: Python<'py>) -> PyResult<&'py Bound<'py, PyString>> {
        let cell = self
            .game
            .undo()
            .ok_or_else(|| PyIndexError::new_err("there is no move to take back"))?;
        self.mend_free(py, cell)?;
        Ok(names::of(py, cell))
    }

    /// The same game, to be played on apart from this one.
    fn copy(&self) -> Self {
        Self::of(self.inner().clone())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.inner() == other.inner()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<Self>(), (self.rules(), self.moves(py)?)).into_pyobject(py)
    }

    fn __str__(&self) -> String {
        inarow::draw(self.inner()).trim_end().into()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Game('{}', {})", self.rules(), self.moves(py)?))
    }

    fn _repr_svg_(&self) -> String {
        picture::svg(&Study::at_end_of(self.inner(), None).view())
    }
}
