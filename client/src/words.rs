//! Small jobs with words: splitting a typed line, quoting for a shell, and naming rules and results.

pub(crate) use inarow_coach::words::count;
use inarow_protocol::text::printable;
use inarow_protocol::{Reason, Rules};

/// The text as one word of a command that is shown for copying.
pub(crate) fn for_shell(text: &str) -> String {
    let text = printable(text);
    if text.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)) {
        return text;
    }
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// A line's first word, and the rest without the space around it.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(first, rest)| (first, rest.trim()))
}

/// The name by which people know the rules, such as `connect4`, or else their numbers.
pub(crate) fn rules_name(rules: Rules) -> String {
    const NAMES: [&str; 7] =
        ["tictactoe", "connect4", "gomoku", "standard", "renju", "caro", "caro-overline"];
    let name = NAMES.into_iter().find(|name| name.parse() == Ok(rules));
    name.map_or_else(|| rules.to_string(), String::from)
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
