//! Reads the games of an SGF file.
//!
//! The game's type, `GM`, is not checked: it should be 4, but real programs write 1 and 5 too.

use inarow_protocol::text::quoted;
use inarow_protocol::{Outcome, Reason, Rules, Side};

use super::stones::{Coordinates, Moves, Stones};
use super::syntax::{self, Name};
use super::{IN_A_ROW, USUAL_RUN, charset};
use crate::import::{side_length, under_rule_set};
use crate::remarks;
use crate::rows::Rows;
use crate::saved_game::SavedGame;

/// The most bytes that are read of a name, a result or any other fact about a game.
const MAX_FACT: usize = 8 * 1024;

pub(crate) fn read(
    bytes: &[u8],
    rows: Option<Rows>,
) -> impl Iterator<Item = Result<SavedGame, String>> + use<> {
    let (text, mut at) = (charset::decoded(bytes), 0);
    std::iter::from_fn(move || {
        let (mut facts, mut stones) = (Facts::default(), Stones::default());
        let tree = syntax::main_line(&text, &mut at, |name, value| match facts.slot(name) {
            Some(slot) => _ = slot.get_or_insert(value),
            None => stones.add(name, value),
        })?;
        Some(tree.and_then(|()| game(&facts, &stones, rows)))
    })
}

/// The first value of each property that tells of the whole game.
#[derive(Default)]
struct Facts<'a> {
    kind: Option<&'a str>,
    size: Option<&'a str>,
    rule_set: Option<&'a str>,
    komi: Option<&'a str>,
    black: Option<&'a str>,
    white: Option<&'a str>,
    result: Option<&'a str>,
    remarks: Option<&'a str>,
}

impl<'a> Facts<'a> {
    fn slot(&mut self, name: Name) -> Option<&mut Option<&'a str>> {
        Some(match &name {
            b"GM" => &mut self.kind,
            b"SZ" => &mut self.size,
            b"RU" => &mut self.rule_set,
            b"KM" => &mut self.komi,
            b"PB" => &mut self.black,
            b"PW" => &mut self.white,
            b"RE" => &mut self.result,
            b"GC" => &mut self.remarks,
            _ => return None,
        })
    }
}

fn text(fact: Option<&str>) -> String {
    fact.map(|value| syntax::unescaped(&value[..value.floor_char_boundary(MAX_FACT)]))
        .unwrap_or_default()
}

fn game(facts: &Facts, stones: &Stones, rows: Option<Rows>) -> Result<SavedGame, String> {
    let rules = rules(&text(facts.size), &text(facts.rule_set))?;
    let Moves { first, set_up, moves } =
        stones.moves(Coordinates { rules, rows: Rows::chosen_or_usual(rows, rules) })?;
    let (result, reason) = result(&text(facts.result));
    // A game can be forfeited before its first move.
    if moves.is_empty() && result.is_none() {
        return Err("the game has no moves".into());
    }
    let mut saved = SavedGame::imported(rules);
    moves.into_iter().for_each(|(cell, eval)| saved.add_move(cell, eval));
    saved.opening = (set_up > 0).then_some(set_up);
    // X is whoever moved first, which is not always Black.
    let names =
        if first == Side::X { [facts.black, facts.white] } else { [facts.white, facts.black] };
    [saved.record.x, saved.record.o] = names.map(text);
    if let Some(result) = result {
        let side_of = |colour: Side| if first == Side::X { colour } else { !colour };
        saved.set_end(result.winner().map_or(result, |won| Outcome::win_for(side_of(won))), reason);
    }
    remarks::read(&text(facts.remarks), &mut saved);
    if text(facts.kind) != "4" && text(facts.komi).parse::<f64>().is_ok_and(|komi| komi != 0.0) {
        saved.notes.push("the file gives a komi, so it may be a game of Go".into());
    }
    saved.refereed()
}

fn rules(size: &str, rule_set: &str) -> Result<Rules, String> {
    let (width, height) = match size.split_once(':').unwrap_or((size, size)) {
        ("", "") => (Rules::GOMOKU.width(), Rules::GOMOKU.height()),
        (width, height) => side_length(width)
            .zip(side_length(height))
            .ok_or_else(|| format!("{} is not the size of a board", quoted(size)))?,
    };
    let run = rule_set.to_lowercase().strip_suffix(IN_A_ROW).and_then(side_length);
    let board = Rules::new(width, height, run.unwrap_or(USUAL_RUN.min(width.max(height))));
    Ok(under_rule_set(board.map_err(|cause| cause.to_string())?, rule_set))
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

#[cfg(test)]
mod tests {
    use inarow_protocol::format_moves;

    use super::*;

    fn game(text: &str) -> Result<SavedGame, String> {
        read(text.as_bytes(), None).next().unwrap()
    }

    #[test]
    fn every_programs_spelling_gives_the_same_moves() {
        for text in [
            "(;FF[4]GM[4]SZ[15];B[hh];W[ig];B[ah])",
            "From a mail (see below)\n(\n ;GM[1]SZ[15]LB[hh:A]\n ;B[hh] C[a :) [b] c]\n ;W [ig]\n;B[ah];W[tt])",
            "(;GM[5]B[hh](;W[ig](;B[ah];)(;B[aa]))(;W[bb];B[cc]))",
            "(;GaMe[4]SiZe[15]AddBlack[hh]AW[ig][aa]AE[aa];Black[ah];W[resign])",
            "(;b[HH]C[\\] \\\\];w[i7]C[\u{fffd}\\];b[a8]C[\u{fffd}]\u{fffd}])",
            "(;B[hh]\u{a0};W[ig]\u{3000}\r\n;B[ah]\n\u{feff})",
            "(;AW[hh:hh]PL[B];B[ig];W[ah])",
        ] {
            let saved = game(text).unwrap();
            assert_eq!(
                (saved.record.rules, format_moves(&saved.record.moves)),
                (Rules::GOMOKU, "h8 i7 a8".into()),
                "{text}"
            );
        }
    }

    #[test]
    fn whoever_moves_first_is_x() {
        let saved = game("(;PB[ada]PW[bob]RU[Renju]RE[W+Time];W[aa];B[bb])").unwrap();
        assert_eq!((saved.name(Side::X), saved.record.rules), ("bob", Rules::RENJU));
        assert_eq!((saved.result(), saved.reason()), (Some(Outcome::X), Some(Reason::Time)));
    }

    #[test]
    fn a_forfeit_before_the_first_move_is_a_game() {
        assert_eq!(game("(;SZ[15]RE[W+F])").unwrap().result(), Some(Outcome::O));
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
    fn rows_count_from_the_bottom_in_the_new_rule_sets_unless_told() {
        for (rule_set, rows, moves) in [
            ("Freestyle", None, "a1 b1 i7 h8"),
            ("Freestyle", Some(Rows::Up), "a15 b15 i9 h8"),
            ("Renju", None, "a15 b15 i9 h8"),
            ("Renju", Some(Rows::Down), "a1 b1 i7 h8"),
        ] {
            let text = format!("(;AB[aa]AW[ba:ba]RU[{rule_set}];B[ig];W[h8])");
            let saved = read(text.as_bytes(), rows).next().unwrap().unwrap();
            assert_eq!((format_moves(&saved.record.moves), saved.opening), (moves.into(), Some(2)));
        }
    }

    #[test]
    fn each_game_is_read_in_the_encoding_that_it_names() {
        // In Shift JIS the second byte of 表 is a backslash.
        let games = [
            ("gb2312", "张三"),
            ("Shift_JIS", "の表"),
            ("UTF-8", "Žofie"),
            ("windows-1251", "Иван"),
        ];
        let mut bytes = Vec::new();
        for (label, name) in games {
            let text = format!("(;PB[{name}]CA[{label}];B[aa]C[{name}];W[bb])\n");
            bytes.extend(
                &*encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text).0,
            );
        }
        let records: Vec<_> = read(&bytes, None).map(|saved| saved.unwrap().record).collect();
        assert!(
            records
                .iter()
                .map(|record| (&*record.x, record.moves.len()))
                .eq(games.map(|(_, name)| (name, 2)))
        );
        for text in [
            "\u{feff}(;CA[gbk]PB[张三];B[aa])",
            "(;CA[UTF-16]PB[张三];B[aa])",
            "(;CA[?]PB[张三];B[aa])",
        ] {
            assert_eq!(game(text).unwrap().record.x, "张三");
        }
    }

    #[test]
    fn another_runners_times_are_read() {
        let saved = game("(;RU[1]RE[B+1];B[hh]C[opening move];W[aa]C[97ms])").unwrap();
        assert_eq!((saved.record.rules, saved.eval(0)), (Rules::STANDARD, None));
        assert_eq!(saved.eval(1).unwrap().ms, 97.0);
    }

    #[test]
    fn endless_edits_are_refused() {
        let error = game(&format!("(;SZ[20]AB{})", "[aa:tt]".repeat(10_001))).unwrap_err();
        assert_eq!(error, "the game is over the limit of 10,000 moves and edits");
        let wiped = format!("(;SZ[20]{};B[aa])", "AB[aa:tt]AE[aa:tt]".repeat(4_000));
        assert_eq!(game(&wiped).unwrap().record.moves.len(), 1);
    }

    #[test]
    fn depth_costs_no_stack() {
        let text = format!("(;B[aa]{}{})", "(;C[]".repeat(100_000), ")".repeat(100_000));
        assert_eq!(game(&text).unwrap().record.moves.len(), 1);
    }
}
