//! What people call themselves and their rooms, and how equal names are told apart.

use inarow_protocol::text::{MAX_NAME, folded, printable};
use unicode_security::skeleton;

use super::refusal::{Handled, Refusal};

/// The name that the server's bot alone has.
pub(crate) const BOT: &str = "bot";

/// Two names count as one if they agree in either of these. One will not do: `I` is `i` in another
/// case and looks like `l`, yet `i` and `l` differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Looks {
    /// Letter case is dropped first.
    pub(crate) plain: String,
    /// Letters that look alike are made one first.
    pub(crate) shape: String,
}

impl Looks {
    pub(crate) fn of(name: &str) -> Self {
        Self { plain: look(name), shape: look(&skeleton(name).collect::<String>()) }
    }
}

/// The name under which a player is welcomed.
pub(super) fn player(typed: &str) -> Handled<String> {
    let name = checked(typed, "a name")?;
    let letters: String = look(&name).chars().filter(|letter| letter.is_alphanumeric()).collect();
    Ok(if letters == BOT { suffixed(&name, " (guest)") } else { name })
}

/// A room's name, in the one spelling under which seeks meet.
pub(super) fn room(typed: &str) -> Handled<String> {
    checked(typed, "a room's name").map(|name| folded(&name).to_lowercase())
}

/// The name, numbered if it looks like one of those that are taken.
pub(super) fn apart_from<'a>(name: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: Vec<String> = taken.map(look).collect();
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while taken.contains(&look(&candidate)) {
        number += 1;
        candidate = numbered(name, number);
    }
    candidate
}

pub(super) fn numbered(name: &str, number: u32) -> String {
    suffixed(name, &format!(" ({number})"))
}

fn checked(typed: &str, what: &str) -> Handled<String> {
    let name = printable(typed).trim().to_owned();
    if look(&name).is_empty() || name.chars().count() > MAX_NAME {
        let message = format!("give {what} of 1 to {MAX_NAME} characters");
        return Err(Refusal::bad(message));
    }
    Ok(name)
}

fn suffixed(name: &str, suffix: &str) -> String {
    name.chars().take(MAX_NAME - suffix.len()).chain(suffix.chars()).collect()
}

/// What a reader makes of a name: no case, width, spaces or invisible characters, and one letter
/// for all that look alike. Members are stored by it, so a change needs a migration.
pub(super) fn look(name: &str) -> String {
    let letters = folded(name);
    let seen = letters.chars().flat_map(char::to_lowercase).filter_map(|letter| match letter {
        '\u{ad}' | '\u{115f}' | '\u{1160}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' => {
            None
        }
        '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' => None,
        _ if letter.is_whitespace() => None,
        // Their capitals are twins of B and T, which Unicode's table cannot see in lower case.
        '\u{3b2}' | '\u{432}' | '\u{44c}' => Some('b'),
        '\u{3c4}' | '\u{442}' => Some('t'),
        _ => Some(letter),
    });
    skeleton(&seen.collect::<String>()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nobody_passes_for_the_bot() {
        for typed in
            ["bot", " BOT ", "b\u{43e}t", "ｂｏｔ", "b\u{200b}ot", "B0T", "bot.", "b\x07ot"]
        {
            assert!(player(typed).unwrap().ends_with(" (guest)"), "{typed:?}");
        }
        assert_eq!(player("robot").unwrap(), "robot");
    }

    #[test]
    fn names_that_look_alike_are_one() {
        let are_one = |one, other| {
            let (one, other) = (Looks::of(one), Looks::of(other));
            one.plain == other.plain || one.shape == other.shape
        };
        for twin in ["ALICE", "AIice", "A1ice", "\u{410}lice", "al ice", "Ali\u{200d}ce"] {
            assert!(are_one("Alice", twin), "{twin:?}");
        }
        assert!(are_one("Zo\u{eb}", "Zoe\u{308}") && are_one("Tom", "T0rn"));
        assert!(!are_one("i", "l") && !are_one("Alice", "Alicia") && !are_one("李", "季"));
    }

    #[test]
    fn a_name_is_short_and_can_be_seen() {
        for typed in ["", "  ", "\x1b\x07", "\u{200b}", "\u{3164}", &"李".repeat(25)] {
            assert!(player(typed).is_err(), "{typed:?}");
        }
        assert_eq!(player(&"李".repeat(24)).unwrap(), "李".repeat(24));
        assert_eq!(player("a\x1b[2J\nb").unwrap(), "a[2J b");
    }

    #[test]
    fn equal_names_are_numbered_within_the_length_limit() {
        assert_eq!(apart_from("Ada", ["bob"].into_iter()), "Ada");
        assert_eq!(apart_from("Ada", ["ada", "ADA (2)"].into_iter()), "Ada (3)");
        let long = "é".repeat(24);
        assert_eq!(apart_from(&long, [long.as_str()].into_iter()), "é".repeat(20) + " (2)");
    }
}
