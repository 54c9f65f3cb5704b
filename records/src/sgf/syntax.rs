//! SGF's grammar: a file of game trees, of which only the main lines are read.

use inarow_protocol::text::printable;

use crate::decoding::ends_in_hex;
use crate::splitter::is_padding;

/// Whether a game surely starts in this line.
pub(crate) fn has_start(line: &str) -> bool {
    line.split("(;")
        .skip(1)
        .any(|rest| rest.contains('[') && goes_on(rest) && !rest.starts_with([';', ')']))
}

/// Moves `at` past the next tree, and shows `visit` each value on its main line, still escaped,
/// with its property's name in capitals. Text around the trees is ignored.
pub(super) fn main_line<'a>(
    text: &'a str,
    at: &mut usize,
    mut visit: impl FnMut(&str, &'a str),
) -> Option<Result<(), String>> {
    let rest = &text[*at..];
    let opens_tree = |&(start, _): &(usize, &str)| rest[start + 1..].trim_start().starts_with(';');
    *at += rest.match_indices('(').find(opens_tree)?.0;
    let bytes = text.as_bytes();
    // The main line takes every first branch, so it ends at the first `)`.
    let (mut depth, mut is_main) = (0_usize, true);
    let (mut name, mut name_start) = (String::new(), *at);
    while *at < bytes.len() {
        *at += 1;
        match bytes[*at - 1] {
            b'(' => depth += 1,
            b')' if depth == 1 => return Some(Ok(())),
            b')' => (depth, is_main) = (depth - 1, false),
            b';' => {
                name.clear();
                name_start = *at;
            }
            b'[' => {
                if name_start + 1 < *at {
                    take_name(&bytes[name_start..*at], &mut name);
                }
                let end = value_end(text, *at);
                if is_main {
                    visit(&name, &text[*at..end]);
                }
                *at = bytes.len().min(end + 1);
                name_start = *at;
            }
            _ => {}
        }
    }
    Some(Err("the file ends in the middle of a game".into()))
}

/// Old files spell names out, as in `AddBlack`, and only the capitals count. With no letters, the
/// last property has another value.
fn take_name(text: &[u8], name: &mut String) {
    let has_capitals = text.iter().any(u8::is_ascii_uppercase);
    let counts = if has_capitals { u8::is_ascii_uppercase } else { u8::is_ascii_lowercase };
    if text.iter().any(counts) {
        name.clear();
        name.extend(
            text.iter().copied().filter(counts).map(|it| char::from(it.to_ascii_uppercase())),
        );
    }
}

/// Where a value's closing bracket is, or the file's end.
///
/// Many programs do not escape `]`, and in GBK or Shift JIS without a `CA` both it and `\` can be
/// the second byte of a character. So a bracket closes only where SGF can go on, and a backslash
/// that follows an undecodable byte escapes nothing.
fn value_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    while at < bytes.len() {
        match bytes[at] {
            b']' if matches!(bytes.get(at + 1), Some(b'[' | b';')) || goes_on(&text[at + 1..]) => {
                return at;
            }
            b'\\' if !ends_in_hex(&bytes[..at]) => at += 2,
            _ => at += 1,
        }
    }
    bytes.len()
}

fn goes_on(text: &str) -> bool {
    let text = text.trim_start_matches(is_padding);
    let after_name = text.trim_start_matches(|character: char| character.is_ascii_alphanumeric());
    text.is_empty() || text.starts_with([';', '(', ')']) || after_name.trim_start().starts_with('[')
}

/// A value's text, without its escapes or the space around it.
pub(super) fn unescaped(value: &str) -> String {
    let (mut text, mut characters) = (String::new(), value.trim().chars().peekable());
    while let Some(character) = characters.next() {
        if character != '\\' || ends_in_hex(text.as_bytes()) {
            text.push(character);
        } else if characters.next_if_eq(&'\r').is_some() {
            characters.next_if_eq(&'\n');
        } else {
            text.extend(characters.next().filter(|&escaped| escaped != '\n'));
        }
    }
    text
}

/// The text as a value, brackets included.
pub(super) fn bracketed(text: &str) -> String {
    let plain = printable(text).replace('\\', "\\\\").replace(']', "\\]");
    // After a byte in hex, a backslash would not be read as an escape.
    format!("[{}]", plain.replace("›\\", "› \\"))
}
