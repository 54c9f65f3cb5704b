//! The page for browsers, whose files in `server/web` are built into the program.

/// The page's board, as an ES module with no imports.
#[doc(hidden)]
pub const BOARD_SCRIPT: &str = include_str!("../../web/board.js");

/// The style sheet of [`BOARD_SCRIPT`].
#[doc(hidden)]
pub const BOARD_STYLE: &str = include_str!("../../web/board.css");
