//! Small jobs with words: quoting for a shell, and naming results.

pub(crate) use inarow_coach::words::count;
use inarow_protocol::Reason;
use inarow_protocol::text::printable;

/// The text as one word of a command that is shown for copying.
pub(crate) fn for_shell(text: &str) -> String {
    let text = printable(text);
    if text.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)) {
        return text;
    }
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// What follows "X wins" or "A draw".
pub(crate) fn how(reason: Reason) -> &'static str {
    match reason {
        Reason::Line => "with a line",
        Reason::Full => "on a full board",
        Reason::Resign => "by resignation",
        Reason::Agreement => "by agreement",
        Reason::Time => "on time",
        Reason::Abandoned => "by forfeit: the other player left",
        Reason::Crash => "by forfeit: the other program crashed",
        Reason::Illegal => "by forfeit: the other program made an illegal move",
    }
}
