//! The short ways to type a move that some rules allow: a digit on 3×3, and a column with gravity.

use crate::cell::is_separator;
use crate::move_list::parse_list;
use crate::text::{folded, quoted};
use crate::{Cell, CellError, Position, Rules, parse_moves};

impl Rules {
    /// Reads a typed cell; on 3×3 also a digit, 1 to 9 in reading order. The cell may be off the
    /// board, which is for the referee to say.
    pub fn parse_cell(self, text: &str) -> Result<Cell, CellError> {
        match self.parse_digits(text).as_deref() {
            Some(&[cell]) => Ok(cell),
            _ => text.parse(),
        }
    }

    /// Reads a typed list of moves, as [`parse_moves`] does; on 3×3 also a list of digits, and with
    /// gravity one of columns, such as `4453` or `d d e c`.
    pub fn parse_moves(self, text: &str) -> Result<Vec<Cell>, CellError> {
        if let Some(columns) = parse_columns(self, text) {
            return dropped(Position::new(self), &columns?);
        }
        self.parse_digits(text).map_or_else(|| parse_moves(text), Ok)
    }

    fn parse_digits(self, text: &str) -> Option<Vec<Cell>> {
        if self != Self::TICTACTOE {
            return None;
        }
        folded(text)
            .chars()
            .filter(|&character| !is_separator(character))
            .map(|digit| self.cell_at(digit.to_digit(10)?.checked_sub(1)? as usize))
            .collect()
    }
}

impl Position {
    /// Reads a typed move, as [`Rules::parse_cell`] does; with gravity also a column, as `d` or `4`.
    pub fn parse_cell(&self, text: &str) -> Result<Cell, CellError> {
        match parse_columns(self.rules(), text).transpose()?.as_deref() {
            Some(column @ [_]) => Ok(dropped(*self, column)?[0]),
            _ => self.rules().parse_cell(text),
        }
    }
}

/// The columns, from 0, if the rules have gravity and the moves are all letters or all numbers.
fn parse_columns(rules: Rules, text: &str) -> Option<Result<Vec<u8>, CellError>> {
    if !rules.has_gravity() {
        return None;
    }
    let (text, width) = (folded(text), rules.width());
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
fn dropped(mut position: Position, columns: &[u8]) -> Result<Vec<Cell>, CellError> {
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
    fn digits_are_cells_on_three_by_three_alone() {
        assert_eq!(Rules::TICTACTOE.parse_cell("６").unwrap().to_string(), "c2");
        assert_eq!(format_moves(&Rules::TICTACTOE.parse_moves("5, 19").unwrap()), "b2 a1 c3");
        assert!(Rules::TICTACTOE.parse_cell("0").is_err());
        assert!(Rules::TICTACTOE.parse_cell("12").is_err());
        assert!(Rules::GOMOKU.parse_cell("6").is_err());
    }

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
