//! SGF's grammar: a file of game trees.

use std::ops::Range;

use inarow_protocol::text::{is_control, printable};

use crate::decoding::ends_in_hex;
use crate::splitter::is_padding;

/// Whether a game surely starts in this line.
pub(crate) fn has_start(line: &str) -> bool {
    line.split("(;")
        .skip(1)
        .any(|rest| rest.contains('[') && goes_on(rest) && !rest.starts_with([';', ')']))
}

/// An encoding is looked for before a file is parsed, so no text that we write may seem to name one.
const CHARSET: &str = "CA";

/// A part of a game tree.
#[derive(Clone, Copy)]
pub(crate) enum Token<'n, 'a> {
    /// A variation begins.
    Open,
    /// A variation ends.
    Close,
    /// A node begins, at this byte.
    Node(usize),
    /// A property's name in capitals, and one of its values, still escaped.
    Value(&'n str, &'a str),
}

/// Moves `at` past the next tree, shows `visit` all that is inside it, and says where it stands.
/// Text around the trees is ignored.
pub(crate) fn next_tree<'a>(
    text: &'a str,
    at: &mut usize,
    mut visit: impl FnMut(Token<'_, 'a>),
) -> Option<Result<Range<usize>, String>> {
    let rest = &text[*at..];
    let opens_tree = |&(start, _): &(usize, &str)| rest[start + 1..].trim_start().starts_with(';');
    let start = *at + rest.match_indices('(').find(opens_tree)?.0;
    *at = start + 1;
    let (bytes, mut depth) = (text.as_bytes(), 0_usize);
    let (mut name, mut name_start) = (String::new(), *at);
    while *at < bytes.len() {
        *at += 1;
        match bytes[*at - 1] {
            b'(' => {
                depth += 1;
                visit(Token::Open);
            }
            b')' if depth == 0 => return Some(Ok(start..*at)),
            b')' => {
                depth -= 1;
                visit(Token::Close);
            }
            b';' => {
                name.clear();
                name_start = *at;
                visit(Token::Node(*at - 1));
            }
            b'[' => {
                if name_start + 1 < *at {
                    take_name(&bytes[name_start..*at], &mut name);
                }
                let end = value_end(text, *at);
                visit(Token::Value(&name, &text[*at..end]));
                *at = bytes.len().min(end + 1);
                name_start = *at;
            }
            _ => {}
        }
    }
    Some(Err("the file ends in the middle of a game".into()))
}

/// Whether something other than a game tree, such as a mail's text, comes first.
pub(crate) fn starts_with_prose(text: &str) -> bool {
    let text = text.trim_start_matches(is_padding);
    !text.is_empty()
        && text.strip_prefix('(').is_none_or(|rest| !rest.trim_start().starts_with(';'))
}

/// Whether the text has begun a game tree, and has yet to close it.
pub fn is_unfinished(text: &str) -> bool {
    let mut at = 0;
    text.trim() == "("
        || std::iter::from_fn(|| next_tree(text, &mut at, |_| ())).any(|it| it.is_err())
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
            b']' if matches!(bytes.get(at + 1), Some(b'[' | b';' | b'(' | b')'))
                || goes_on(&text[at + 1..]) =>
            {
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
pub(crate) fn unescaped(value: &str) -> String {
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

/// One line of text as a value, brackets included.
pub(crate) fn bracketed(text: &str) -> String {
    format!("[{}]", escaped(&printable(text)))
}

/// Text of any number of lines, as it stands between a value's brackets.
pub(crate) fn escaped(text: &str) -> String {
    let mut value = String::new();
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\\' | ']' => push_escaped(character, &mut value),
            '[' if value.ends_with(CHARSET) => push_escaped(character, &mut value),
            '\n' | '\r' => value.push('\n'),
            '\t' => value.push(' '),
            _ if is_control(character) => {}
            _ => value.push(character),
        }
    }
    value
}

/// A value of `LB`. A colon parts its point from its text, so any in the text is escaped.
pub(crate) fn label(point: &str, text: &str) -> String {
    let mut value = format!("{point}:");
    for character in escaped(text).chars() {
        if character == ':' {
            push_escaped(character, &mut value);
        } else {
            value.push(character);
        }
    }
    value
}

/// Appends a value as it was read, with the escapes that its writer left out.
pub(super) fn push_mended(value: &str, text: &mut String) {
    if !value.contains(['\\', '[', ']']) {
        return text.push_str(value);
    }
    let mut characters = value.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if !ends_in_hex(&value.as_bytes()[..at]) => {
                push_escaped(characters.next().map_or('\\', |(_, escaped)| escaped), text);
            }
            '\\' | ']' => push_escaped(character, text),
            '[' if text.ends_with(CHARSET) => push_escaped(character, text),
            _ => text.push(character),
        }
    }
}

fn push_escaped(character: char, text: &mut String) {
    // After a byte in hex, a backslash would not be read as an escape.
    if ends_in_hex(text.as_bytes()) {
        text.push(' ');
    }
    text.extend(['\\', character]);
}
