//! SGF's grammar: a file of game trees, of which only the main lines are kept.

/// A property's name in capitals, and one of its values.
pub(super) type Property = (String, String);

/// The properties along each tree's main line, in order. Text around the trees is ignored.
pub(super) fn main_lines(mut text: &str) -> impl Iterator<Item = Result<Vec<Property>, String>> {
    std::iter::from_fn(move || {
        let opens_tree = |&(at, _): &(usize, &str)| text[at + 1..].trim_start().starts_with(';');
        text = &text[text.match_indices('(').find(opens_tree)?.0..];
        Some(tree(&mut text))
    })
}

/// Reads past one tree. Its main line takes every first branch, so it ends at the first `)`.
fn tree(text: &mut &str) -> Result<Vec<Property>, String> {
    let (mut properties, mut name) = (Vec::new(), String::new());
    let (mut depth, mut is_main, mut has_value) = (0_usize, true, false);
    while let Some(character) = take(text) {
        match character {
            '(' => depth += 1,
            ')' if depth == 1 => return Ok(properties),
            ')' => (depth, is_main) = (depth - 1, false),
            ';' => name.clear(),
            '[' => {
                let value = value(text);
                properties.extend(is_main.then(|| (short_name(&name), value)));
                has_value = true;
            }
            _ if character.is_ascii_alphabetic() => {
                if std::mem::take(&mut has_value) {
                    name.clear();
                }
                name.extend((name.len() < MAX_NAME).then_some(character));
            }
            _ => {}
        }
    }
    Err("the file ends in the middle of a game".into())
}

/// The most letters of a property's name that are kept.
const MAX_NAME: usize = 32;

/// Old files spell names out, as in `AddBlack`, and only the capitals count.
fn short_name(name: &str) -> String {
    let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
    if capitals.is_empty() { name.to_ascii_uppercase() } else { capitals }
}

fn take(text: &mut &str) -> Option<char> {
    let character = text.chars().next()?;
    *text = &text[character.len_utf8()..];
    Some(character)
}

/// Reads past a value's closing bracket.
///
/// Many programs do not escape `]`, and in GBK and Shift JIS both it and `\` can be the second
/// byte of a character. So a bracket closes only where SGF can go on, and a backslash that
/// follows an undecodable byte escapes nothing.
fn value(text: &mut &str) -> String {
    let mut value = String::new();
    while let Some(character) = take(text) {
        match character {
            ']' if goes_on(text) => break,
            '\\' if !value.ends_with(char::REPLACEMENT_CHARACTER) => {
                value.extend(take(text).filter(|&escaped| escaped != '\n'));
            }
            _ => value.push(character),
        }
    }
    value
}

fn goes_on(text: &str) -> bool {
    let text = text.trim_start();
    let after_name = text.trim_start_matches(|character: char| character.is_ascii_alphanumeric());
    text.is_empty() || text.starts_with([';', '(', ')']) || after_name.trim_start().starts_with('[')
}

/// The text as a value, brackets included.
pub(super) fn bracketed(text: &str) -> String {
    let plain = inarow_protocol::text::printable(text).replace(char::REPLACEMENT_CHARACTER, "?");
    format!("[{}]", plain.replace('\\', "\\\\").replace(']', "\\]"))
}
