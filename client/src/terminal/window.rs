//! The terminal's window: its size, and text wrapped to its width.

use anstream::adapter::strip_str;
use terminal_size::terminal_size;
use textwrap::WordSplitter;

/// The size of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Window {
    /// For a window of no size, or one that does not say.
    pub(super) const USUAL: Self = Self { columns: 80, rows: 24 };
}

pub(crate) fn window() -> Window {
    terminal_size().map_or(Window::USUAL, |(width, height)| Window {
        columns: width.0.into(),
        rows: height.0.into(),
    })
}

/// Breaks sentences between words. Boards and tables are indented, and are left as they are.
pub(super) fn wrapped(text: &str, width: usize) -> String {
    // The indent shows that a line goes on, so that chat cannot pass for the game's own words.
    let options = textwrap::Options::new(width)
        .subsequent_indent("  ")
        .word_splitter(WordSplitter::NoHyphenation);
    let wrap = |line: &str| {
        if strip_str(line).to_string().starts_with(' ') {
            line.to_owned()
        } else {
            textwrap::fill(line, &options)
        }
    };
    text.split('\n').map(wrap).collect::<Vec<_>>().join("\n")
}
