//! What both sides of the Gomocup protocol share: its words, numbers and cells.

pub(crate) mod message;

use inarow_protocol::{Cell, Variant};

/// The `time_left` that means no limit.
pub(crate) const ENDLESS: i64 = i32::MAX as i64;

/// The values of `INFO rule`. Yixin-Board has a second number for renju.
const RULES: [(u8, Variant); 6] = [
    (0, Variant::Freestyle),
    (1, Variant::Exact),
    (4, Variant::Renju),
    (8, Variant::CaroOverline),
    (9, Variant::Caro),
    (2, Variant::Renju),
];

pub(crate) fn rule_of(variant: Variant) -> Option<u8> {
    RULES.iter().find(|(_, known)| *known == variant).map(|&(rule, _)| rule)
}

pub(crate) fn variant_of(rule: &str) -> Option<Variant> {
    RULES.iter().find(|(known, _)| rule.trim().parse() == Ok(*known)).map(|&(_, variant)| variant)
}

/// A line's first word in capitals, and the rest of it.
pub(crate) fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest.trim_start())
}

/// Exactly `N` whole numbers with commas between them, as in `7,7`.
pub(crate) fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let mut parts = text.split(',');
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = parts.next()?.trim().parse().ok()?;
    }
    parts.next().is_none().then_some(numbers)
}

/// The cell in a column and a row, both from 0, if there can be one.
pub(crate) fn cell([column, row]: [i64; 2]) -> Option<Cell> {
    Cell::new(column.try_into().ok()?, row.try_into().ok()?)
}

/// A cell as the protocol writes it.
pub(crate) fn place(cell: Cell) -> String {
    format!("{},{}", cell.column(), cell.row())
}

/// Several cells on one line.
pub(crate) fn places(cells: &[Cell]) -> String {
    Vec::from_iter(cells.iter().copied().map(place)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_counted() {
        assert_eq!(numbers("7 , -1"), Some([7, -1]));
        for text in ["7", "7,7,1", "7,", "a,b"] {
            assert_eq!(numbers::<2>(text), None, "{text}");
        }
    }

    #[test]
    fn every_variant_but_gravity_has_a_rule() {
        for &variant in Variant::ALL.iter().filter(|&&it| it != Variant::Gravity) {
            assert_eq!(variant_of(&rule_of(variant).unwrap().to_string()), Some(variant));
        }
    }
}
