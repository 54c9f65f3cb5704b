//! SGF, as gomoku programs write it. Black is X, and `aa` is the top left cell.
//!
//! The game's type, `GM`, is not checked: it should be 4, but real programs write 1 and 5 too.

mod syntax;

use inarow_protocol::text::quoted;
use inarow_protocol::{BySide, Cell, Outcome, Reason, Record, Rules, Side};

use self::syntax::{Property, bracketed};
use crate::import::Account;
use crate::{Rows, SavedGame};

const USUAL_RUN: u8 = 5;
/// How `RU` says that the run is not five, after the number.
const IN_A_ROW: &str = " in a row";

pub(super) fn read(text: &str) -> impl Iterator<Item = Result<Account, String>> {
    syntax::main_lines(text).map(|properties| account(&properties?))
}

fn account(properties: &[Property]) -> Result<Account, String> {
    let get = |wanted: &str| {
        properties.iter().find(|(name, _)| name == wanted).map_or("", |(_, value)| value.trim())
    };
    let rules = rules(get("SZ"), get("RU"))?;
    let (moves, first) = moves(properties, rules)?;
    // X is whoever moved first, which is not always Black.
    let side_of = |colour: Side| if first == Side::X { colour } else { !colour };
    let (result, reason) = result(get("RE"));
    // A game can be forfeited before its first move.
    if moves.is_empty() && result.is_none() {
        return Err("the game has no moves".into());
    }
    let names = BySide { x: get("PB"), o: get("PW") };
    let mut account = Account {
        rules,
        names: BySide::from_fn(|side| names[side_of(side)].into()),
        moves,
        result: result
            .map(|result| result.winner().map_or(result, |won| Outcome::win_for(side_of(won)))),
        reason,
        notes: Vec::new(),
    };
    account.note_rule_set(get("RU"));
    if get("GM") != "4" && get("KM").parse::<f64>().is_ok_and(|komi| komi != 0.0) {
        account.notes.push("the file gives a komi, so it may be a game of Go".into());
    }
    Ok(account)
}

fn rules(size: &str, rule_set: &str) -> Result<Rules, String> {
    let side =
        |text: &str| text.trim().parse::<u64>().ok().map(|n| n.try_into().unwrap_or(u8::MAX));
    let (width, height) = match size.split_once(':').unwrap_or((size, size)) {
        ("", "") => (Rules::GOMOKU.width(), Rules::GOMOKU.height()),
        (width, height) => side(width)
            .zip(side(height))
            .ok_or_else(|| format!("{} is not the size of a board", quoted(size)))?,
    };
    let run = rule_set.to_lowercase().strip_suffix(IN_A_ROW).and_then(side);
    Rules::new(width, height, run.unwrap_or(USUAL_RUN.min(width.max(height))))
        .map_err(|cause| cause.to_string())
}

/// The moves, stones that were set up coming first, and the colour that starts.
fn moves(properties: &[Property], rules: Rules) -> Result<(Vec<Cell>, Side), String> {
    let mut set_up = BySide::<Vec<Cell>>::default();
    let (mut played, mut to_play) = (Vec::new(), None);
    for (name, value) in properties {
        let colour = if name.ends_with('B') { Side::X } else { Side::O };
        match name.as_str() {
            "B" | "W" => played.extend(point(value, rules)?.map(|cell| (colour, cell))),
            "AB" | "AW" | "AE" if !played.is_empty() => {
                return Err(format!("the board is edited after move {}", played.len()));
            }
            "AB" | "AW" | "AE" => {
                let cells = points(value, rules)?;
                Side::BOTH
                    .into_iter()
                    .for_each(|side| set_up[side].retain(|cell| !cells.contains(cell)));
                set_up[colour].extend(cells.into_iter().filter(|_| name != "AE"));
            }
            "PL" => {
                to_play =
                    Some(if value.trim().eq_ignore_ascii_case("w") { Side::O } else { Side::X })
            }
            _ => {}
        }
    }
    let next = played.first().map(|&(colour, _)| colour).or(to_play);
    let first = match set_up.x.len() as isize - set_up.o.len() as isize {
        0 => next.unwrap_or(Side::X),
        1 if next != Some(Side::X) => Side::X,
        -1 if next != Some(Side::O) => Side::O,
        _ => return Err("the stones that are set up could not have been played in turn".into()),
    };
    let count = set_up.x.len() + set_up.o.len();
    let colour_at = |index: usize| if index.is_multiple_of(2) { first } else { !first };
    let mut moves: Vec<Cell> =
        (0..count).map(|index| set_up[colour_at(index)][index / 2]).collect();
    for (colour, cell) in played {
        if colour != colour_at(moves.len()) {
            return Err(format!("move {}: one side moves twice in a row", moves.len() + 1));
        }
        moves.push(cell);
    }
    Ok((moves, first))
}

/// A cell, or none for a pass or a word that some servers write in a move's place.
fn point(value: &str, rules: Rules) -> Result<Option<Cell>, String> {
    let text = value.trim().to_ascii_lowercase();
    let cell = match text.as_bytes() {
        b"" | b"pass" | b"resign" | b"swap" | b"draw" => return Ok(None),
        b"tt" if rules.width().max(rules.height()) < 20 => return Ok(None),
        &[column @ b'a'..=b'z', row @ b'a'..=b'z'] => Cell::new(column - b'a', row - b'a'),
        _ => text.parse().ok(),
    };
    cell.map(Some).ok_or_else(|| format!("{} is not a move", quoted(value)))
}

/// One cell, or the rectangle between two.
fn points(value: &str, rules: Rules) -> Result<Vec<Cell>, String> {
    let Some((from, to)) = value.split_once(':') else {
        return Ok(point(value, rules)?.into_iter().collect());
    };
    let corners = point(from, rules)?.zip(point(to, rules)?);
    let is_inside = |cell: &Cell| {
        corners.is_some_and(|(from, to)| {
            (from.column()..=to.column()).contains(&cell.column())
                && (from.row()..=to.row()).contains(&cell.row())
        })
    };
    Ok(rules.cells().filter(is_inside).collect())
}

/// The result with Black as X.
fn result(text: &str) -> (Option<Outcome>, Option<Reason>) {
    let text = text.to_ascii_lowercase();
    let (winner, how) = text.split_once('+').unwrap_or((&text, ""));
    let result = match winner {
        "b" | "1:0" | "1-0" => Some(Outcome::X),
        "w" | "0:1" | "0-1" => Some(Outcome::O),
        "0" | "draw" => Some(Outcome::Draw),
        _ => None,
    };
    let reason = match how {
        "r" | "resign" => Some(Reason::Resign),
        "t" | "time" => Some(Reason::Time),
        _ => None,
    };
    (result, reason)
}

/// The game as one tree on one line. A file of several is a collection.
pub fn write(saved: &SavedGame, rows: Option<Rows>) -> String {
    let Record { game, rules, x, o, moves, result, reason } = &saved.record;
    let rows = Rows::chosen_or_usual(rows, *rules);
    let size = match (rules.width(), rules.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    };
    let rule_set = match rules.run() {
        USUAL_RUN => "Freestyle".into(),
        run => format!("{run}{IN_A_ROW}"),
    };
    let colour = |side: Side| if side == Side::X { 'B' } else { 'W' };
    let how = match reason {
        Reason::Resign => "R",
        Reason::Time => "T",
        _ if reason.is_forfeit() => "F",
        _ => "",
    };
    let result = result.winner().map_or("0".into(), |side| format!("{}+{how}", colour(side)));
    let (version, black, white) = (env!("CARGO_PKG_VERSION"), bracketed(x), bracketed(o));
    let mut text = format!(
        "(;FF[4]GM[4]CA[UTF-8]AP[inarow:{version}]SZ[{size}]RU[{rule_set}]GN[{game}]PB{black}PW{white}RE[{result}]"
    );
    for (index, cell) in moves.iter().enumerate() {
        text.extend([
            ';',
            colour(Side::after(index)),
            '[',
            cell.letter(),
            char::from(b'a' + rows.from_top(cell.row(), *rules)),
            ']',
        ]);
    }
    text + ")\n"
}

#[cfg(test)]
mod tests {
    use inarow_protocol::format_moves;

    use super::*;

    fn game(text: &str) -> Result<Account, String> {
        read(text).next().unwrap()
    }

    #[test]
    fn every_programs_spelling_gives_the_same_moves() {
        for text in [
            "(;FF[4]GM[4]SZ[15];B[hh];W[ig];B[ah])",
            "From a mail (see below)\n(\n ;GM[1]SZ[15]LB[hh:A]\n ;B[hh] C[a :) [b] c]\n ;W [ig]\n;B[ah];W[tt])",
            "(;GM[5]B[hh](;W[ig](;B[ah];)(;B[aa]))(;W[bb];B[cc]))",
            "(;GaMe[4]SiZe[15]AddBlack[hh]AW[ig][aa]AE[aa];Black[ah];W[resign])",
            "(;b[HH]C[\\] \\\\];w[i7]C[\u{fffd}\\];b[a8]C[\u{fffd}]\u{fffd}])",
            "(;AW[hh:hh]PL[B];B[ig];W[ah])",
        ] {
            let account = game(text).unwrap();
            assert_eq!(
                (account.rules, format_moves(&account.moves)),
                (Rules::GOMOKU, "h8 i7 a8".into()),
                "{text}"
            );
        }
    }

    #[test]
    fn whoever_moves_first_is_x() {
        let account = game("(;PB[ada]PW[bob]RU[Renju]RE[W+Time];W[aa];B[bb])").unwrap();
        assert_eq!((account.names.x.as_str(), account.notes.len()), ("bob", 1));
        assert_eq!((account.result, account.reason), (Some(Outcome::X), Some(Reason::Time)));
    }

    #[test]
    fn a_forfeit_before_the_first_move_is_a_game() {
        assert_eq!(game("(;SZ[15]RE[W+F])").unwrap().result, Some(Outcome::O));
    }

    #[test]
    fn what_is_no_game_of_ours_gets_its_reason() {
        for (text, error) in [
            ("(;SZ[21];B[aa])", "a board's sides are 3 to 20 cells long"),
            ("(;B[aa];W[];B[bb])", "move 2: one side moves twice in a row"),
            ("(;AB[aa:cc];W[dd])", "the stones that are set up could not have been played in turn"),
            ("(;B[aa];AW[bb])", "the board is edited after move 1"),
            ("(;B[a?])", "'a?' is not a move"),
            ("(;B[aa];W[b", "the file ends in the middle of a game"),
            ("(;SZ[15])", "the game has no moves"),
        ] {
            assert_eq!(game(text).err().unwrap(), error);
        }
    }

    #[test]
    fn depth_costs_no_stack() {
        let text = format!("(;B[aa]{}{})", "(;C[]".repeat(100_000), ")".repeat(100_000));
        assert_eq!(game(&text).unwrap().moves.len(), 1);
    }
}
