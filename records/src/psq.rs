//! Piskvork's PSQ files, in which the Gomocup's games are published.
//!
//! A header, `Piskvorky 20x20, 11:11, 0`, is followed by `column,row,milliseconds` for each move,
//! counted from 1. Then may come the players' names, an error code, and `winner,rule set`.

use std::fmt::Write;

use inarow_protocol::text::quoted;
use inarow_protocol::{Cell, Outcome, Rules, Side};

use crate::eval::Eval;
use crate::import::{short_name, side_length};
use crate::saved_game::SavedGame;
use crate::splitter::Line;
use crate::{remarks, rule_names};

const MAGIC: &str = "piskvorky";
const RUN: u8 = 5;
/// By the number that the last line gives, in our own files.
const RESULTS: [Outcome; 3] = [Outcome::Draw, Outcome::X, Outcome::O];
/// The header's seats when both hold people. The Gomocup's judge writes `11:11`.
const TWO_PEOPLE: &str = "0:0";
/// Piskvork takes a name without this start for an engine, and tries to load it.
const PERSON: &str = "homo-";
/// The names, the error code and the result.
const FOOTER_LINES: usize = 4;
const NO_ERROR: &str = "-1";
/// A spreadsheet may have changed the commas.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub(crate) fn is_header(line: &str) -> bool {
    after(line, MAGIC).is_some()
}

/// Reads one game, from its header to the line before the next.
pub(crate) fn read(
    header: Line,
    lines: &mut dyn Iterator<Item = Line>,
    given: Option<Rules>,
) -> Result<SavedGame, String> {
    let Header { rules, seats_people, second_starts } =
        read_header(&header.text).map_err(|cause| at(&header, &cause))?;
    let (mut saved, mut footer) = (SavedGame::imported(rules), Vec::new());
    for line in lines {
        // A result whose rule set is a number, as in `1,4`, looks like a move.
        let is_result = matches!(&footer[..], [_, _, Line { text, .. }] if text == NO_ERROR);
        match (read_move(&line.text).filter(|_| !is_result), footer.first()) {
            (Some((Some(cell), eval)), None) => saved.add_move(cell, eval),
            (Some(_), None) => {
                return Err(at(&line, &format!("{} is off the board", quoted(&line.text))));
            }
            // Otherwise a damaged line would pass for a name, and the game would end unnoticed.
            (Some(_), Some(damaged)) => {
                return Err(at(damaged, &format!("{} is not a move", quoted(&damaged.text))));
            }
            (None, _) if footer.len() < FOOTER_LINES => footer.push(line),
            (None, _) => {}
        }
    }
    let last = footer.iter().find_map(|line| read_result(&line.text));
    let is_name =
        |line: &&Line| line.text.parse::<i64>().is_err() && read_result(&line.text).is_none();
    let mut names = footer.iter().take(2).take_while(is_name);
    let mut names =
        Side::BOTH.map(|_| names.next().map_or("", |line| player(&line.text, last.is_some())));
    if second_starts {
        names.reverse();
    }
    [saved.record.x, saved.record.o] = names.map(String::from);

    let (result, rest) = last.unwrap_or_default();
    let (rule_set, remarks) = rest.split_once(';').unwrap_or((rest, ""));
    let named = rule_names::in_field(rule_set);
    saved.record.rules = rule_names::rules_of(rules, named, given)?;
    saved.rules_are_guessed = named.is_none() && given.is_none();
    if seats_people || result.is_none_or(|result| result == Outcome::Draw) {
        if let Some(result) = result {
            saved.set_end(result, None);
        }
        remarks::read(remarks, &mut saved);
        return saved.refereed();
    }
    // The judge counts its winner from the end of the opening, which the file does not mark. But
    // whatever went wrong, it went wrong for the side to move.
    let mut saved = saved.refereed()?;
    if saved.result().is_none() {
        saved.set_end(Outcome::win_for(!Side::after(saved.record.moves.len())), None);
    }
    Ok(saved)
}

fn at(line: &Line, cause: &str) -> String {
    format!("line {}: {cause}", line.number)
}

/// What follows a start in any letter case.
fn after<'a>(line: &'a str, start: &str) -> Option<&'a str> {
    line.split_at_checked(start.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(start))
        .map(|(_, rest)| rest)
}

struct Header {
    rules: Rules,
    seats_people: bool,
    /// Whether the player who is named second moved first.
    second_starts: bool,
}

fn read_header(line: &str) -> Result<Header, String> {
    let mut fields = after(line, MAGIC).unwrap_or("").trim_start().split(SEPARATORS).map(str::trim);
    let size = fields.next().and_then(|size| size.split_once(['x', 'X']));
    let (width, height) = size
        .and_then(|(width, height)| side_length(width).zip(side_length(height)))
        .ok_or("a PSQ file starts like this: Piskvorky 15x15, 0:0, 0")?;
    Ok(Header {
        rules: Rules::new(width, height, RUN).map_err(|cause| cause.to_string())?,
        seats_people: fields.next().is_none_or(|seats| seats == TWO_PEOPLE),
        second_starts: fields.next() == Some("1"),
    })
}

/// A line that is a move: its cell, if there can be one, and its time, unless that is 0.
fn read_move(line: &str) -> Option<(Option<Cell>, Option<Eval>)> {
    let mut fields = line.split(SEPARATORS).map(|field| field.trim().parse::<i64>().ok());
    let from_one = |number: i64| u8::try_from(number.checked_sub(1)?).ok();
    let (column, row) = fields.next()?.zip(fields.next()?)?;
    let cell = from_one(column).zip(from_one(row)).and_then(|(column, row)| Cell::new(column, row));
    let ms = fields.next().flatten().filter(|&ms| ms > 0);
    Some((cell, ms.map(|ms| Eval { ms: ms as f64, ..Eval::default() })))
}

/// A line that gives the result, which is `?` in an unfinished game of ours, and the rest of it.
fn read_result(line: &str) -> Option<(Option<Outcome>, &str)> {
    match line.split_once(SEPARATORS)? {
        ("?", rest) => Some((None, rest)),
        (number, rest) => Some((RESULTS.get(number.trim().parse::<usize>().ok()?).copied(), rest)),
    }
}

/// An engine is named by its file. Piskvork, which writes no result, only numbers its people.
fn player(line: &str, has_result: bool) -> &str {
    if let Some(name) = after(line, PERSON) {
        return if has_result { name } else { "" };
    }
    let is_suffix =
        |ending: &str| ["zip", "exe"].iter().any(|kind| ending.eq_ignore_ascii_case(kind));
    let stem = line.rsplit_once('.').filter(|(_, ending)| is_suffix(ending));
    let stem = stem.map_or(line, |(stem, _)| stem);
    stem.strip_prefix("pbrain-").unwrap_or(stem)
}

/// The game as a PSQ file, which has no way to say that the run is not five.
pub fn write(saved: &SavedGame) -> Result<String, String> {
    let rules = saved.record.rules;
    if rules.run() != RUN || rules.has_gravity() {
        return Err(format!("PSQ holds only five in a row without gravity, not {rules}"));
    }
    let mut text = format!("Piskvorky {}x{}, {TWO_PEOPLE}, 0\r\n", rules.width(), rules.height());
    for (index, cell) in saved.record.moves.iter().enumerate() {
        // 0 stands for a move that was not timed. Piskvork reads the time as a C `int`.
        let ms = saved.eval(index).map_or(0, |eval| (eval.ms.round() as i32).max(1));
        let _ = write!(text, "{},{},{ms}\r\n", cell.column() + 1, cell.row() + 1);
    }
    let [x, o] = Side::BOTH.map(|side| short_name(saved.name(side)));
    let winner = RESULTS.iter().position(|&result| Some(result) == saved.result());
    let winner = winner.map_or("?".into(), |index| index.to_string());
    let _ = write!(
        text,
        "{PERSON}{x}\r\n{PERSON}{o}\r\n{NO_ERROR}\r\n{winner},{}",
        rule_names::written(rules.variant())
    );
    Ok(match remarks::write(saved) {
        remarks if remarks.is_empty() => text + "\r\n",
        remarks => format!("{text}; {remarks}\r\n"),
    })
}

#[cfg(test)]
mod tests {
    use inarow_protocol::{Variant, format_moves};

    use super::*;

    fn game(text: &str) -> Result<SavedGame, String> {
        let line =
            |(text, number): (&str, usize)| Line { number, text: text.into(), is_cut: false };
        let mut lines = text.split('|').zip(1..).map(line);
        read(lines.next().unwrap(), &mut lines, None)
    }

    #[test]
    fn every_footer_is_understood() {
        let start = "Piskvorky 20x12, 11:11, 0|20,1,0|1,12,4500";
        for (footer, names, result, variant) in [
            ("", ["X", "O"], None, Variant::Freestyle),
            ("|-1", ["X", "O"], None, Variant::Freestyle),
            ("|pbrain-a.exe|B7.ZIP|15", ["a", "B7"], None, Variant::Freestyle),
            ("|homo-1|b|0", ["X", "b"], None, Variant::Freestyle),
            ("|2,Renju", ["X", "O"], Some(Outcome::O), Variant::Renju),
            ("|a|b|-1|2,Renju", ["a", "b"], Some(Outcome::O), Variant::Renju),
            ("|a|b|-1|2,4", ["a", "b"], Some(Outcome::O), Variant::Renju),
            ("|a|b|-1|0,Standard1", ["a", "b"], Some(Outcome::Draw), Variant::Exact),
        ] {
            let saved = game(&format!("{start}{footer}")).unwrap();
            assert_eq!(
                saved.record.rules,
                Rules::new(20, 12, 5).unwrap().with_variant(variant).unwrap()
            );
            assert_eq!(format_moves(&saved.record.moves), "t1 a12");
            assert_eq!(
                [saved.eval(0), saved.eval(1)].map(|eval| Some(eval?.ms)),
                [None, Some(4500.0)]
            );
            assert_eq!(Side::BOTH.map(|side| saved.name(side)), names);
            assert_eq!((saved.result(), saved.notes.len()), (result, 0));
        }
        assert_eq!(game("PISKVORKY 15x15, 0:7, 1|8,8|a|b|-1").unwrap().record.x, "b");
    }

    #[test]
    fn the_judges_winner_does_not_depend_on_the_opening() {
        let five = "1,1,0|1,2,0|2,1,0|2,2,9|3,1,9|3,2,9|4,1,9|4,2,9|5,1,9";
        for (seats, moves, number, winner, notes) in [
            // After an odd opening, 1 is White.
            ("11:11", "3,3,0|4,3,0|2,2,0|4,4,2100", 1, Outcome::O, 0),
            ("11:11", "3,3,0|4,3,0|2,2,0|4,4,0|5,5,7", 2, Outcome::X, 0),
            ("11:11", "3,3,0|4,3,0|2,2,7", 1, Outcome::X, 0),
            ("11:11", five, 2, Outcome::X, 0),
            // The judge keeps a move to a taken cell.
            ("11:11", "3,3,0|4,3,5|3,3,5", 1, Outcome::O, 1),
            ("0:0", "3,3,0|4,3,0|2,2,0|4,4,0", 1, Outcome::X, 0),
        ] {
            let text = format!("Piskvorky 6x6, {seats}, 0|{moves}|a|b|-1|{number},Freestyle1");
            let saved = game(&text).unwrap();
            assert_eq!((saved.result(), saved.notes.len()), (Some(winner), notes), "{text}");
        }
    }

    #[test]
    fn piskvork_is_told_that_the_players_are_people() {
        let saved = game("Piskvorky 6x6, 11:11, 0|3,3,12|rapfi.zip|7 up|-1|0,Caro").unwrap();
        let text = "Piskvorky 6x6, 0:0, 0|3,3,12|homo-rapfi|homo-7 up|-1|0,Caro|";
        assert_eq!(write(&saved).unwrap(), text.replace('|', "\r\n"));
    }

    #[test]
    fn damage_is_named_by_its_line() {
        for (text, error) in [
            ("Piskvorky 40x40, 0:0, 0", "line 1: a board's sides are 3 to 20 cells long"),
            ("Piskvorky 15x15|0,3,0", "line 2: '0,3,0' is off the board"),
            ("Piskvorky 15x15|1,1,0|2:2|3,3,0", "line 3: '2:2' is not a move"),
        ] {
            assert_eq!(game(text).err().unwrap(), error);
        }
    }
}
