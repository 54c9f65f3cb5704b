//! A game as a list of moves, numbered or not: as people type it, or under tags as PlayOK saves it.

use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{
    Cell, CellError, Outcome, Rules, Side, Swap2Choice, Swap2Step, Variant, parse_moves,
};

use crate::import::side_length;
use crate::saved_game::{SavedGame, Swap2};
use crate::splitter::Line;

/// PlayOK's number for gomoku, which it plays with exactly five.
const GOMOKU: &str = "61";
/// The most bytes in one game's moves.
const MAX_TEXT: usize = 64 * 1024;

/// The name and value in a line such as `[Black "ann"]`.
pub(crate) fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix('[')?.strip_suffix(']')?.split_once('"')?;
    let name = name.trim();
    let is_word = !name.is_empty() && name.chars().all(char::is_alphanumeric);
    is_word.then_some((name, value.trim_end().strip_suffix('"')?))
}

/// Whether a line marks the file as PlayOK's. In other PGN, such as a table of results for a rating
/// program, `1-0` is a win for White, and the moves may be a stand-in.
pub(crate) fn is_from_playok(line: &str) -> bool {
    tag(line).is_some_and(|(name, value)| {
        name.eq_ignore_ascii_case("GameType") || value.eq_ignore_ascii_case("PlayOK")
    })
}

/// Whether a list can open with this line, even if a later word in it is mistyped.
pub(crate) fn is_start(line: &str, given: Option<Rules>) -> bool {
    let line = without_comment(line);
    let words = line.char_indices().filter(|(_, c)| c.is_whitespace() || matches!(c, ',' | ';'));
    let mut ends = words.map(|(at, _)| at).chain([line.len()]).take(4);
    line.parse::<Rules>().is_ok()
        || are_numbered_columns(line)
        || ends.any(|end| moves_of(&line[..end], given).is_ok_and(|moves| !moves.is_empty()))
}

fn moves_of(text: &str, rules: Option<Rules>) -> Result<Vec<Cell>, CellError> {
    let with_gravity = rules.filter(|rules| rules.has_gravity());
    with_gravity.map_or_else(|| parse_moves(text), |rules| rules.parse_moves(text))
}

/// Whether it looks like Connect Four, as its players write it.
fn are_numbered_columns(text: &str) -> bool {
    !text.contains(char::is_alphabetic)
        && Rules::CONNECT4.parse_moves(text).is_ok_and(|it| it.len() > 1)
}

pub(crate) fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim()
}

/// What stands above the moves. PlayOK's tags name seats: `Black` is whoever placed the first
/// stone, whichever side swap2 then gave them, and `1-0` is a win for that seat.
#[derive(Default)]
struct Heading {
    rules: Option<Rules>,
    seats: [String; 2],
    result: String,
}

/// Reads one game: its tags or its rules, if it has any, and its moves.
pub(crate) fn read(
    lines: &mut dyn Iterator<Item = Line>,
    given: Option<Rules>,
) -> Result<SavedGame, String> {
    let (mut heading, mut text) = (Heading { rules: given, ..Heading::default() }, String::new());
    for line in lines {
        let words = without_comment(&line.text);
        if let Some((name, value)) = tag(&line.text) {
            heading
                .add_tag(name, value)
                .map_err(|cause| format!("line {}: {cause}", line.number))?;
        } else if text.is_empty()
            && let Ok(rules) = words.parse()
        {
            heading.rules = Some(rules);
        } else if text.len() + words.len() > MAX_TEXT {
            return Err("the game's moves are over the limit of 64 KiB".into());
        } else if !words.is_empty() {
            text.extend([&folded(words), " "]);
        }
    }
    if heading.rules.is_none() && are_numbered_columns(&text) {
        return Err("moves that are numbers need their rules: for columns add --rules connect4, or that word as a first line".into());
    }
    let moves = moves_of(&text, heading.rules).map_err(|cause| cause.to_string())?;
    if moves.is_empty() {
        return Err("the game has no moves".into());
    }
    let mut saved = SavedGame::imported(heading.rules.unwrap_or_else(|| likely_rules(&moves)));
    if heading.rules.is_none() {
        let rules = saved.record.rules;
        saved.notes.push(format!(
            "the file names no rules, so they are taken to be {rules}; --rules names others, as does a first line such as renju"
        ));
    }
    moves.into_iter().for_each(|cell| saved.add_move(cell, None));
    let first_seat = swap2(&text).map_or(Side::X, |(stones, opener)| {
        (saved.opening, saved.swap2) = (Some(stones), Some(Swap2 { opener }));
        opener
    });
    if first_seat == Side::O {
        heading.seats.reverse();
    }
    [saved.record.x, saved.record.o] = heading.seats;
    let result = |word: &str| match word {
        "1-0" => Some(Outcome::win_for(first_seat)),
        "0-1" => Some(Outcome::win_for(!first_seat)),
        "1/2-1/2" | "½-½" => Some(Outcome::Draw),
        _ => None,
    };
    if let Some(result) =
        result(&heading.result).or(text.split_whitespace().last().and_then(result))
    {
        saved.set_end(result, None);
    }
    saved.refereed()
}

impl Heading {
    fn add_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        match folded(name).as_str() {
            "black" => self.seats[0] = value.into(),
            "white" => self.seats[1] = value.into(),
            "result" => self.result = value.trim().into(),
            "gametype" => self.rules = Some(game_type(value)?),
            _ => {}
        }
        Ok(())
    }
}

/// The rules of a type such as `61,15`.
fn game_type(text: &str) -> Result<Rules, String> {
    let mut fields = text.split(',').map(str::trim);
    if fields.next() != Some(GOMOKU) {
        return Err(format!("the game's type is {}, and gomoku's is {GOMOKU}", quoted(text)));
    }
    let side = fields.next().and_then(side_length).unwrap_or(Rules::STANDARD.width());
    let board = Rules::new(side, side, Rules::STANDARD.run());
    board.and_then(|board| board.with_variant(Variant::Exact)).map_err(|cause| cause.to_string())
}

/// The smallest of the usual boards that holds the moves.
fn likely_rules(moves: &[Cell]) -> Rules {
    let largest = Rules::new(Rules::MAX_SIDE, Rules::MAX_SIDE, Rules::GOMOKU.run());
    let mut usual = [Rules::TICTACTOE, Rules::GOMOKU].into_iter().chain(largest);
    usual.find(|rules| moves.iter().all(|&cell| rules.contains(cell))).unwrap_or(Rules::GOMOKU)
}

/// If a colour is chosen among the moves: the stones before it, and the side left to the opener.
fn swap2(text: &str) -> Option<(usize, Side)> {
    let choices = [("black", Swap2Choice::X), ("white", Swap2Choice::O)].into_iter();
    let (end, choice) = choices
        .filter_map(|(word, choice)| Some((text.rfind(word)? + word.len(), choice)))
        .max_by_key(|&(end, _)| end)?;
    let stones = parse_moves(&text[..end]).ok()?.len();
    let step = if stones < 5 { Swap2Step::Choose } else { Swap2Step::ChooseAgain };
    Some((stones, if step.after_choice(choice)?.swaps { Side::O } else { Side::X }))
}

#[cfg(test)]
mod tests {
    use inarow_protocol::format_moves;

    use super::*;

    fn game(text: &str) -> Result<SavedGame, String> {
        let line =
            |(text, number): (&str, usize)| Line { number, text: text.into(), is_cut: false };
        read(&mut text.split('|').zip(1..).map(line), None)
    }

    #[test]
    fn playoks_names_and_result_follow_the_swap() {
        let tags =
            r#"[Site "PlayOK"]|[Black "ann"]|[White "bo"]|[Result "1-0"]|[GameType "61,15"]"#;
        for (moves, stones, ann) in [
            ("1. h8 i9 2. j8 white 3. -- i7 1-0", 3, Side::X),
            ("1. h8 i9 2. j8 black|3. i7 1-0", 3, Side::O),
            ("1. h8 i9 2. j8 i7 3. a1 -- 4. white -- 5. a2 1-0", 5, Side::O),
            ("1. h8 i9 2. j8 i7 3. a1 black 4. -- a2", 5, Side::X),
        ] {
            let saved = game(&format!("{tags}|{moves}")).unwrap();
            assert_eq!(format_moves(&saved.record.moves[..4]), "h8 i9 j8 i7");
            assert_eq!((saved.record.rules, saved.notes.len()), (Rules::STANDARD, 0));
            assert_eq!((saved.name(ann), saved.name(!ann)), ("ann", "bo"), "{moves}");
            assert_eq!(saved.result(), Some(Outcome::win_for(ann)));
            assert_eq!((saved.opening, saved.swap2), (Some(stones), Some(Swap2 { opener: ann })));
        }
    }

    #[test]
    fn a_bare_list_says_which_rules_it_was_given() {
        for (text, rules, notes) in [
            ("b2 a1 c3", "3,3,3", 1),
            ("# club night|1. h8 i9 # usual|2. g7", "15,15,5", 1),
            ("j10|k11|t20", "20,20,5", 1),
            ("Renju|h8i9g7", "15,15,5,renju", 0),
            ("7,6,4|a1, b2, c3", "7,6,4", 0),
        ] {
            let saved = game(text).unwrap();
            assert_eq!((saved.record.rules.to_string(), saved.notes.len()), (rules.into(), notes));
            assert_eq!((saved.record.moves.len(), saved.result()), (3, None));
        }
    }

    #[test]
    fn columns_open_a_list_where_the_rules_have_gravity() {
        for line in ["4453", "4 4 5 3", "d d e c", "1. d d 2. e c"] {
            assert!(is_start(line, Some(Rules::CONNECT4)), "{line}");
            assert_eq!(
                format_moves(&game(&format!("connect4|{line}")).unwrap().record.moves),
                "d1 d2 e1 c1"
            );
        }
        assert!(!is_start("1987", None) && !is_start("bad egg", None));
    }

    #[test]
    fn what_is_no_game_of_ours_gets_its_reason() {
        for (text, error) in [
            (
                r#"[GameType "21,W"]|1. c3-d4"#,
                "line 1: the game's type is '21,W', and gomoku's is 61",
            ),
            (r#"[White "a"]|[Result "1-0"]|1-0"#, "the game has no moves"),
            (
                "4 4 5 3",
                "moves that are numbers need their rules: for columns add --rules connect4, or that word as a first line",
            ),
            ("h8 h8 i9", "move 2: h8 is already taken"),
        ] {
            assert_eq!(game(text).unwrap_err(), error);
        }
    }
}
