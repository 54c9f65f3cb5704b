//! Lists of moves, as people type them and as other programs print them.

use crate::cell::{Cell, CellError, is_separator, take_cell};
use crate::text::{folded, quoted};

/// Swap2's choice, as PlayOK writes it among the moves.
const COLOURS: [&str; 2] = ["black", "white"];
/// A turn without a stone, as PlayOK writes it beside swap2's choice. Anywhere else it would be a
/// pass, which no game here has.
const EMPTY_TURN: &str = "--";
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// Reads a list of cells, separated by spaces or commas or run together (`h8i9g7`).
///
/// The moves may be numbered (`1. h8 i9 2. g7`). The rest of a game as PlayOK saves it is passed
/// over: tags before the moves, swap2's choice of colour, and a result at the end.
pub fn parse_moves(text: &str) -> Result<Vec<Cell>, CellError> {
    parse_list(&folded(text), take_cell)
}

/// Reads a list as [`parse_moves`] does, from folded text. `take` splits one move off its start.
pub(crate) fn parse_list<'a, T>(
    text: &'a str,
    take: impl Fn(&'a str) -> Option<(T, &'a str)>,
) -> Result<Vec<T>, CellError> {
    let mut rest = text.trim_matches(is_separator);
    while let Some((_, after)) = rest.strip_prefix('[').and_then(|tag| tag.split_once("\"]")) {
        rest = after.trim_start();
    }
    let has_choice = COLOURS.iter().any(|colour| rest.contains(colour));
    let (mut cells, mut last_number) = (Vec::new(), 0);
    while !rest.is_empty() && !RESULTS.contains(&rest) {
        let is_choosing = has_choice && (3..=5).contains(&cells.len());
        let choice = COLOURS.iter().chain([&EMPTY_TURN]).find_map(|word| rest.strip_prefix(word));
        let after = if let Some((number, after)) = take_number(rest) {
            // A number may repeat, as in `2... g7`, but a gap means that moves are lost.
            if !(last_number.max(1)..=last_number + 1).contains(&number) {
                let next = last_number + 1;
                return Err(CellError(format!(
                    "the move numbered {number} stands where {next} should"
                )));
            }
            last_number = number;
            after
        } else if let Some(after) = choice.filter(|_| is_choosing) {
            after
        } else {
            let word = || quoted(rest.split(is_separator).next().unwrap_or(rest));
            let (cell, after) = take(rest).ok_or_else(|| CellError::not_a_cell(word()))?;
            cells.push(cell);
            after
        };
        rest = after.trim_start_matches(is_separator);
    }
    Ok(cells)
}

/// Writes a list of cells as [`parse_moves`] reads it, separated by spaces.
pub fn format_moves(moves: &[Cell]) -> String {
    moves.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

/// A move's number, as in `12.`, `12...`, `12)` or `12:`.
fn take_number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let after = rest.strip_prefix(['.', ')', ':'])?.trim_start_matches('.');
    Some((digits.parse::<u32>().ok()?.into(), after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_separated_numbered_or_run_together() {
        for typed in [
            "h8 i9 g10 a1",
            "H8, I9,G10,a1,",
            "h8i9g10a1",
            "\u{feff}h8\ti9; 10g 1a\r\n",
            "1. h8 i9 2. g10 a1",
            "1.h8 2.i9 3.g10 4.a1 *",
            "1) h8\n1... i9\n２．g10 a1 1/2-1/2",
            "[Black \"a]\"]\n[Result \"1-0\"]\n\n1. h8 i9 2. g10 white 3. -- a1 1-0",
        ] {
            assert_eq!(format_moves(&parse_moves(typed).unwrap()), "h8 i9 g10 a1", "{typed:?}");
        }
    }

    #[test]
    fn what_would_change_the_game_is_not_passed_over() {
        for (typed, error) in [
            ("h8 oops g7", "'oops' is not a cell"),
            ("1. h8 i9 3. g7", "the move numbered 3 stands where 2 should"),
            ("2. g7", "the move numbered 2 stands where 1 should"),
            ("h8 i9 g7 -- a1", "'--' is not a cell"),
            ("white h8", "'white' is not a cell"),
            ("h8 1-0 i9", "'1-0' is not a cell"),
        ] {
            let message = parse_moves(typed).unwrap_err().to_string();
            assert!(message.starts_with(error), "{message}");
        }
    }
}
