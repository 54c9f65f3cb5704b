//! Moves that name only their columns, as people write them where there is gravity.

use crate::cell::is_separator;
use crate::text::{folded, quoted};
use crate::{Cell, CellError, Position, Rules};

/// The columns, from 0, if the rules have gravity and the text is all letters or all digits.
pub(crate) fn parse(rules: Rules, text: &str) -> Option<Result<Vec<u8>, CellError>> {
    let text = folded(text);
    let words = || text.split(is_separator).filter(|word| !word.is_empty());
    let is_all = |test: fn(&u8) -> bool| {
        rules.has_gravity() && words().flat_map(str::bytes).all(|it| test(&it))
    };
    let (has_letters, has_digits) = (is_all(u8::is_ascii_lowercase), is_all(u8::is_ascii_digit));
    let column = |name: &str| {
        let number =
            if has_letters { Some(name.as_bytes()[0] - b'a' + 1) } else { name.parse().ok() };
        let (width, last) = (rules.width(), char::from(b'a' + rules.width() - 1));
        let fault =
            || format!("{} is not a column: write 1 to {width}, or a to {last}", quoted(name));
        number
            .filter(|it| (1..=width).contains(it))
            .map(|it| it - 1)
            .ok_or_else(|| CellError(fault()))
    };
    // With ten columns or more, numbers cannot be run together.
    let ends_a_name = |_| has_letters || rules.width() < 10;
    (has_letters || has_digits)
        .then(|| words().flat_map(|word| word.split_inclusive(ends_a_name)).map(column).collect())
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
        for typed in ["4453", "4 4, 5 3", "ddec", "D D E C", "４４５３", "d1 d2 e1 c1", "d1d2e1c1"]
        {
            assert_eq!(format_moves(&Rules::CONNECT4.parse_moves(typed).unwrap()), "d1 d2 e1 c1");
        }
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
