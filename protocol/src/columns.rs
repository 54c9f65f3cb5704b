//! Moves that name only their columns, as people write them where there is gravity.

use crate::move_list::parse_list;
use crate::text::{folded, quoted};
use crate::{Cell, CellError, Position, Rules};

/// The columns, from 0, if the rules have gravity and the moves are all letters or all numbers.
pub(crate) fn parse(rules: Rules, text: &str) -> Option<Result<Vec<u8>, CellError>> {
    let (text, width) = (folded(Some(text).filter(|_| rules.has_gravity())?), rules.width());
    let names = |is_part: fn(&u8) -> bool, longest: usize| {
        let length = |rest: &str| rest.bytes().take(longest).take_while(is_part).count();
        parse_list(&text, |rest| Some(rest.split_at(length(rest))).filter(|it| !it.0.is_empty()))
    };
    // With ten columns or more, numbers cannot be run together.
    let most_digits = if width < 10 { 1 } else { usize::MAX };
    let names =
        names(u8::is_ascii_lowercase, 1).or_else(|_| names(u8::is_ascii_digit, most_digits));
    let column = |name: &str| {
        let number = match name.as_bytes() {
            &[letter @ b'a'..=b'z'] => Some(letter - b'a' + 1),
            _ => name.parse().ok(),
        };
        let last = char::from(b'a' + width - 1);
        let fault =
            || format!("{} is not a column: write 1 to {width}, or a to {last}", quoted(name));
        number
            .filter(|it| (1..=width).contains(it))
            .map(|it| it - 1)
            .ok_or_else(|| CellError(fault()))
    };
    Some(names.ok()?.into_iter().map(column).collect())
}

/// The cells on which stones land, one after another.
pub(crate) fn dropped(mut position: Position, columns: &[u8]) -> Result<Vec<Cell>, CellError> {
    let drop = |&column: &u8| {
        let full = || CellError(format!("column {} is full", char::from(b'a' + column)));
        let cell = position.landing(column).ok_or_else(full)?;
        position = position.after(cell).map_err(|_| full())?;
        Ok(cell)
    };
    columns.iter().map(drop).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, format_moves};

    #[test]
    fn a_list_names_columns_or_cells() {
        for typed in [
            "4453",
            "4 4, 5 3",
            "ddec",
            "D D E C",
            "４４５３",
            "d1 d2 e1 c1",
            "d1d2e1c1",
            "1. 4 4 2. 5 3 *",
            "1.d 2.d 3.e 4.c",
            "1. d1 d2 2. e1 c1",
        ] {
            assert_eq!(format_moves(&Rules::CONNECT4.parse_moves(typed).unwrap()), "d1 d2 e1 c1");
        }
        assert!(
            ["4. 4. 5.", "1. 4 4 3. 5", "d 4 e"]
                .iter()
                .all(|it| Rules::CONNECT4.parse_moves(it).is_err())
        );
        let wide: Rules = "12,4,4,gravity".parse().unwrap();
        assert_eq!(format_moves(&wide.parse_moves("12 1 12").unwrap()), "l1 a1 l2");
        assert!(wide.parse_moves("4453").is_err() && Rules::GOMOKU.parse_moves("4453").is_err());
    }

    #[test]
    fn a_column_that_is_full_or_missing_is_named() {
        for (typed, error) in
            [("4444444", "column d is full"), ("408", "'0' is not a column"), ("h", "'h' is not")]
        {
            assert!(Rules::CONNECT4.parse_moves(typed).unwrap_err().to_string().starts_with(error));
        }
    }

    #[test]
    fn one_move_lands_on_the_stones_and_none_floats() {
        let game =
            Game::from_moves(Rules::CONNECT4, &Rules::CONNECT4.parse_moves("44").unwrap()).unwrap();
        let position = game.position();
        for typed in ["4", "d", "D3"] {
            assert_eq!(position.parse_cell(typed).unwrap().to_string(), "d3");
        }
        assert!(position.parse_cell("44").is_err() && position.parse_cell("").is_err());
        assert_eq!(format_moves(&Vec::from_iter(position.legal_cells())), "a1 b1 c1 e1 f1 g1 d3");
        let floats = position.after("d4".parse().unwrap()).unwrap_err();
        assert!(floats.is_floating() && floats.to_string().starts_with("d4 would float"));
    }
}
