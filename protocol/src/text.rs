//! Text that people type, and text that reaches other people's terminals.

/// The most characters in a player's or a room's name.
pub const MAX_NAME: usize = 24;

/// The most characters in a tournament's name.
pub const MAX_TITLE: usize = MAX_QUOTED;

/// The most characters in a chat line.
pub const MAX_CHAT: usize = 500;

/// The most characters of bad input that an error message repeats.
const MAX_QUOTED: usize = 40;

/// Whether a character could steer a terminal, break a log line or reorder the text around it.
pub fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// The text made safe to print: line breaks and tabs become spaces, other controls are dropped.
pub fn printable(text: &str) -> String {
    text.chars()
        .filter_map(|character| match character {
            _ if !is_control(character) => Some(character),
            _ if character.is_whitespace() => Some(' '),
            _ => None,
        })
        .collect()
}

/// Bad input as an error message repeats it: printable, short and in quotes.
pub fn quoted(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(MAX_QUOTED) {
        Some((cut, _)) => format!("'{}…'", printable(&text[..cut])),
        None => format!("'{}'", printable(text)),
    }
}

/// Typed text in one spelling: lower case, trimmed, with full-width forms made ASCII.
pub fn folded(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let narrow = |character: char| match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8),
        '\u{3001}' => ',',
        '\u{feff}' => ' ',
        _ => character,
    };
    let folded: String = text.chars().map(narrow).collect();
    folded.trim().to_ascii_lowercase()
}

/// A line's first word, and the rest without the space around it.
pub fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(first, rest)| (first, rest.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_dropped_and_every_script_is_kept() {
        assert_eq!(printable("\x1b[2J\u{9b}a\x07\r\nb\u{202e}"), "[2Ja  b");
        assert_eq!(printable("好棋 👨‍👩‍👧 é"), "好棋 👨‍👩‍👧 é");
    }

    #[test]
    fn quoted_input_is_short() {
        assert_eq!(quoted(&"é".repeat(99)), format!("'{}…'", "é".repeat(40)));
        assert_eq!(quoted(" a\x1b "), "'a'");
    }

    #[test]
    fn full_width_forms_fold_to_ascii() {
        assert_eq!(folded("\u{feff}\u{3000}Ｂ２，c3\r"), "b2,c3");
    }
}
