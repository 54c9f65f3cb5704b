//! What people call themselves and their rooms, and how equal names are told apart.

use caseless::Caseless;
use inarow_protocol::text::{MAX_NAME, printable};
use unicode_normalization::UnicodeNormalization;
use unicode_security::general_security_profile::IdentifierType;
use unicode_security::{GeneralSecurityProfile, MixedScript, skeleton};

use super::refusal::{Handled, Refusal};

/// The name that the server's bot alone has.
pub(crate) const BOT: &str = "bot";

/// The name under which a player is welcomed.
pub(super) fn player(typed: &str) -> Handled<String> {
    let name = checked(typed, "a name")?;
    let letters: String = shape(&name).chars().filter(|letter| letter.is_alphanumeric()).collect();
    Ok(if letters == BOT { suffixed(&name, " (guest)") } else { name })
}

/// A room's name, in the one spelling under which seeks meet.
pub(super) fn room(typed: &str) -> Handled<String> {
    checked(typed, "a room's name").map(|name| fold(&name))
}

/// The name, numbered if it is one of those that are taken.
pub(super) fn apart_from<'a>(name: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: Vec<String> = taken.map(fold).collect();
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while taken.contains(&fold(&candidate)) {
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
    if fold(&name).is_empty() || name.chars().count() > MAX_NAME {
        let message = format!("give {what} of 1 to {MAX_NAME} characters");
        return Err(Refusal::bad(message));
    }
    Ok(name)
}

fn suffixed(name: &str, suffix: &str) -> String {
    name.chars().take(MAX_NAME - suffix.len()).chain(suffix.chars()).collect()
}

/// The one spelling of a name, in any letter case, width and spacing, and without what cannot be
/// seen. Members are stored by it and by [`shape`], so a change to either needs a migration.
pub(crate) fn fold(name: &str) -> String {
    let seen = name.chars().filter(|&letter| !is_invisible(letter));
    let folded: String = seen.nfkd().default_case_fold().nfkc().collect();
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A name with one letter for all that look alike. Many ordinary names share one, such as Ian and
/// Lan, so it is held only against a name that [`may_be_disguised`].
pub(crate) fn shape(name: &str) -> String {
    let plain: String = name.nfkc().collect();
    let folded = fold(&skeleton(&plain).collect::<String>());
    let letters = skeleton(&folded).filter(|letter| !letter.is_whitespace());
    // Unicode's table takes a capital I for an l, which folding cannot undo.
    letters.map(|letter| if letter == 'i' { 'l' } else { letter }).collect()
}

/// Whether a name mixes scripts, or has characters that are hidden or that no language writes with.
pub(super) fn may_be_disguised(name: &str) -> bool {
    let name: String = name.nfkc().collect();
    let is_usual = |letter: char| letter.is_ascii() || letter.identifier_allowed();
    !name.as_str().is_single_script() || !name.chars().all(is_usual)
}

fn is_invisible(letter: char) -> bool {
    const BLANK_BRAILLE: char = '\u{2800}';
    // Unicode's table has no type for the parts of these blocks that are unassigned or deprecated.
    matches!(letter, '\u{2060}'..='\u{206f}' | '\u{fff0}'..='\u{fff8}' | '\u{e0000}'..='\u{e0fff}')
        || letter == BLANK_BRAILLE
        || letter.identifier_type() == Some(IdentifierType::Default_Ignorable)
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
    fn case_width_spacing_and_hidden_characters_make_no_new_name() {
        for (one, other) in [
            ("Strauß", "STRAUSS"),
            ("Νίκος", "ΝΊΚΟΣ"),
            ("Zo\u{eb}", "ZOE\u{308}"),
            ("Ann Lee", "ａｎｎ\u{3000} lee"),
            ("Alice", "A\u{ad}li\u{200d}ce\u{fe0f}\u{e0041}\u{3164}"),
        ] {
            assert_eq!(fold(one), fold(other));
            assert_eq!(room(one).unwrap(), room(other).unwrap());
        }
    }

    #[test]
    fn only_a_disguised_name_is_held_to_its_shape() {
        let is_refused = |owned, name| {
            fold(owned) == fold(name) || may_be_disguised(name) && shape(owned) == shape(name)
        };
        for twin in ["\u{410}lice", "\u{391}LICE", "A\u{2223}ice", "AI\u{200b}ice", "\u{251}lice"] {
            assert!(is_refused("Alice", twin), "{twin:?}");
        }
        assert!(is_refused("Tom", "\u{422}om") && is_refused("BOB", "\u{412}OB"));
        for (one, other) in [
            ("Ian", "Lan"),
            ("Marnie", "Mamie"),
            ("Jo Ann", "Joann"),
            ("Toma", "Тома"),
            ("ANNA", "ΑΝΝΑ"),
            ("Zoe", "Zoë"),
            ("李", "季"),
            ("力", "カ"),
        ] {
            assert!(!is_refused(one, other) && !is_refused(other, one), "{one} and {other}");
        }
        assert!(!may_be_disguised("山田はな") && !may_be_disguised("Nguyễn O'Neil-2"));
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
