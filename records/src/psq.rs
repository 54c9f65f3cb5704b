//! Piskvork's PSQ files, in which the Gomocup's games are published.
//!
//! A header, `Piskvorky 20x20, 11:11, 0`, is followed by `column,row,milliseconds` for each move,
//! counted from 1. Then may come the players' names, an error code, and `winner,rule set`.

use std::fmt::Write;

use inarow_protocol::text::{printable, quoted};
use inarow_protocol::{BySide, Cell, Outcome, Rules};

use crate::import::Account;
use crate::{Line, SavedGame};

const MAGIC: &str = "piskvorky";
const RUN: u8 = 5;
/// By the number that the last line gives.
const RESULTS: [Outcome; 3] = [Outcome::Draw, Outcome::X, Outcome::O];

pub(super) fn is_header(line: &str) -> bool {
    line.get(..MAGIC.len()).is_some_and(|start| start.eq_ignore_ascii_case(MAGIC))
}

/// The game in a file, or the games in several that were joined.
pub(super) fn read(lines: &[Line]) -> impl Iterator<Item = Result<Account, String>> {
    lines.chunk_by(|_, next| !is_header(&next.text)).map(|game| read_game(&game[0], &game[1..]))
}

fn read_game(header: &Line, lines: &[Line]) -> Result<Account, String> {
    let (rules, second_starts) = read_header(&header.text).map_err(|cause| at(header, &cause))?;
    let move_count = lines.iter().take_while(|line| coordinates(&line.text).is_some()).count();
    let (moves, footer) = lines.split_at(move_count);
    let cell = |line: &Line| {
        let from_one = |number: i64| u8::try_from(number.checked_sub(1)?).ok();
        let cell = coordinates(&line.text).and_then(|(x, y)| Cell::new(from_one(x)?, from_one(y)?));
        cell.ok_or_else(|| at(line, &format!("{} is off the board", quoted(&line.text))))
    };
    // Otherwise a damaged line would pass for a name, and the game would end there unnoticed.
    if footer.iter().any(|line| coordinates(&line.text).is_some()) {
        return Err(at(&footer[0], &format!("{} is not a move", quoted(&footer[0].text))));
    }
    let mut names = footer.iter().take(2).take_while(|line| line.text.parse::<i64>().is_err());
    let names =
        BySide::from_fn(|_| names.next().map(|line| player(&line.text)).unwrap_or_default());
    let mut account = Account {
        rules,
        names: if second_starts { names.swapped() } else { names },
        moves: moves.iter().map(cell).collect::<Result<_, _>>()?,
        result: None,
        reason: None,
        notes: Vec::new(),
    };
    if let Some((winner, rule_set)) = footer.get(3).and_then(|line| line.text.split_once(',')) {
        account.result = winner.parse().ok().and_then(|index: usize| RESULTS.get(index).copied());
        account.note_rule_set(rule_set);
    }
    Ok(account)
}

fn at(line: &Line, cause: &str) -> String {
    format!("line {}: {cause}", line.number)
}

/// The rules, and whether the player who is named second moved first.
fn read_header(line: &str) -> Result<(Rules, bool), String> {
    let fields: Vec<&str> =
        line.get(MAGIC.len()..).unwrap_or("").split(',').map(str::trim).collect();
    let side =
        |text: &str| text.trim().parse::<u64>().ok().map(|n| n.try_into().unwrap_or(u8::MAX));
    let size =
        fields[0].split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    let (width, height) = size
        .filter(|_| is_header(line))
        .ok_or("a PSQ file starts like this: Piskvorky 15x15, 0:0, 0")?;
    let rules = Rules::new(width, height, RUN).map_err(|cause| cause.to_string())?;
    Ok((rules, fields.get(2) == Some(&"1")))
}

fn coordinates(line: &str) -> Option<(i64, i64)> {
    let mut fields = line.split(',').map(|field| field.trim().parse().ok());
    fields.next()?.zip(fields.next()?)
}

/// An engine is named by its file.
fn player(line: &str) -> String {
    let is_suffix =
        |ending: &str| ["zip", "exe"].iter().any(|kind| ending.eq_ignore_ascii_case(kind));
    let stem = line
        .rsplit_once('.')
        .filter(|(_, ending)| is_suffix(ending))
        .map_or(line, |(stem, _)| stem);
    stem.strip_prefix("pbrain-").unwrap_or(stem).into()
}

/// The game as a PSQ file, which has no way to say that the run is not five.
pub fn write(SavedGame { record, .. }: &SavedGame) -> Result<String, String> {
    let rules = record.rules;
    if rules.run() != RUN {
        return Err(format!("PSQ holds only five in a row, not {rules}"));
    }
    // 0:0 seats two people, so that Piskvork does not look for engines to go on with.
    let mut text = format!("Piskvorky {}x{}, 0:0, 0\r\n", rules.width(), rules.height());
    for cell in &record.moves {
        let _ = write!(text, "{},{},0\r\n", cell.column() + 1, cell.row() + 1);
    }
    for name in [&record.x, &record.o].map(|name| printable(name)) {
        // A name must not read as a move, a code or a header.
        let is_plain = name.starts_with(char::is_alphabetic) && !is_header(&name);
        let _ = write!(text, "{}{name}\r\n", if is_plain { "" } else { "_" });
    }
    let winner = RESULTS.iter().position(|&result| result == record.result).unwrap_or_default();
    Ok(format!("{text}-1\r\n{winner},Freestyle\r\n"))
}

#[cfg(test)]
mod tests {
    use inarow_protocol::format_moves;

    use super::*;

    fn game(text: &str) -> Result<Account, String> {
        let line =
            |(text, number): (&str, usize)| Line { number, text: text.into(), is_cut: false };
        read(&text.split('|').zip(1..).map(line).collect::<Vec<_>>()).next().unwrap()
    }

    #[test]
    fn every_footer_is_understood() {
        let start = "Piskvorky 20x12, 11:11, 0|20,1,0|1,12,4500";
        for (footer, names, result, notes) in [
            ("", ["", ""], None, 0),
            ("|-1", ["", ""], None, 0),
            ("|pbrain-a.exe|B7.ZIP|15", ["a", "B7"], None, 0),
            ("|a|b|-1|2,Renju", ["a", "b"], Some(Outcome::O), 1),
        ] {
            let account = game(&format!("{start}{footer}")).unwrap();
            assert_eq!(
                (account.rules.to_string(), format_moves(&account.moves)),
                ("20,12,5".into(), "t1 a12".into())
            );
            assert_eq!([account.names.x, account.names.o], names);
            assert_eq!((account.result, account.notes.len()), (result, notes));
        }
        assert_eq!(game("PISKVORKY 15x15, 0:7, 1|8,8|a|b|-1").unwrap().names.x, "b");
    }

    #[test]
    fn damage_is_named_by_its_line() {
        for (text, error) in [
            ("Piskvorky 40x40, 0:0, 0", "line 1: a board's sides are 3 to 20 cells long"),
            ("Piskvorky 15x15|0,3,0", "line 2: '0,3,0' is off the board"),
            ("Piskvorky 15x15|1,1,0|2;2|3,3,0", "line 3: '2;2' is not a move"),
        ] {
            assert_eq!(game(text).err().unwrap(), error);
        }
    }
}
