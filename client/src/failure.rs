//! How a command's failure is shown, and the exit status that it gets.

use std::io::{self, Write};

use inarow_protocol::text::printable;

pub(crate) use inarow_arena::bad_input;

/// Prints a warning that does not end the command.
pub(crate) fn warn(message: impl ToString) {
    complain("warning", &message.to_string());
}

pub(crate) fn exit_status(outcome: anyhow::Result<()>) -> u8 {
    let Err(error) = outcome else { return 0 };
    // `inarow tree | head` has done its job when the reader leaves.
    if error.chain().count() == 1
        && error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
    {
        return 0;
    }
    complain("error", &format!("{error:#}"));
    if error.chain().any(is_bad_input) { 2 } else { 1 }
}

fn is_bad_input(cause: &(dyn std::error::Error + 'static)) -> bool {
    cause.downcast_ref().is_some_and(inarow_records::Error::is_bad_input)
}

/// A message may repeat a file's or a server's text, so only its own line breaks are kept.
fn complain(kind: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n"));
}
