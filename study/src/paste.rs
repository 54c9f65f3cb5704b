//! Text from elsewhere: SGF, a list of moves, or a gomocalc link.

use std::io::Cursor;
use std::path::Path;
use std::sync::mpsc;

use inarow_protocol::{Cell, Position, Rules};
use inarow_records::{Entry, Reading, Rows, Source};

use crate::edits;

/// The most bytes in a text that is pasted.
pub const MAX_PASTE: usize = 1 << 20;

/// Every tree of an SGF text. One that cannot be read refuses them all, so that none is lost unseen.
pub(crate) fn trees(sgf: &str, reading: Reading) -> Result<Vec<Source>, String> {
    if sgf.len() > MAX_PASTE {
        return Err("at most 1 MiB can be pasted: open it as a file".into());
    }
    // Its mark says that the text is decoded already, whatever its `CA` says.
    let (bytes, (skip, skipped)) = (Cursor::new(format!("\u{feff}{sgf}")), mpsc::channel());
    let warn = move |warning| drop(skip.send(warning));
    let reader = inarow_records::open_source(Path::new("the text"), bytes, reading, warn);
    let mut reader = reader.map_err(|cause| cause.to_string())?;
    let entries = std::iter::from_fn(|| reader.next_entry());
    let sources: Result<Vec<_>, _> =
        entries.map(|it| it.map(|it| source(it, reading.rows))).collect();
    skipped.try_recv().map_or(sources.map_err(|cause| cause.to_string()), Err)
}

fn source(entry: Entry, rows: Option<Rows>) -> Source {
    match entry {
        Entry::Game(saved) => saved.to_source(rows),
        Entry::Study { source, .. } => source,
    }
}

/// Moves from the empty board, and their rules: `usual`, or gomoku if its board is too small.
pub(crate) fn moves(text: &str, usual: Rules) -> Result<(Rules, Vec<Option<Cell>>), String> {
    // gomocalc keeps the moves after `#/`, run together, with row 1 at the bottom.
    let linked = text.split_once("#/").map(|(_, moves)| moves.split('?').next().unwrap_or(moves));
    let moves = edits::moves(linked.unwrap_or(text), Position::new(usual))?;
    let fits = |rules: Rules| moves.iter().flatten().all(|&cell| rules.contains(cell));
    let is_gomoku = !fits(usual) && fits(Rules::GOMOKU);
    Ok((if is_gomoku { Rules::GOMOKU } else { usual }, moves))
}
