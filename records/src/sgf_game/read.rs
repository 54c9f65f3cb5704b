//! Reads the games of an SGF file.
//!
//! The game's type, `GM`, is not checked: it should be 4, but real programs write 1 and 5 too.

use encoding_rs::UTF_8;
use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Outcome, Reason, Rules, Side, Variant};

use super::stones::{Moves, Stones};
use super::write;
use crate::import::side_length;
use crate::reader::Entry;
use crate::reading::Reading;
use crate::rows::Rows;
use crate::saved_game::SavedGame;
use crate::sgf::points::Coordinates;
use crate::sgf::spelling::{self, IN_A_ROW, USUAL_RUN, WITH_GRAVITY};
use crate::sgf::syntax::{self, Token};
use crate::sgf::{MAX_NODES, Source, TOO_MANY_NODES, charset};
use crate::{remarks, rule_names};

/// The most bytes that are read of a name, a result or any other fact about a game.
const MAX_FACT: usize = 8 * 1024;
/// In `RU`, what stands between the rules that a reader named and the file's own unknown ones.
const FORMERLY: &str = "; was ";

pub(crate) fn read(
    bytes: &[u8],
    reading: Reading,
) -> impl Iterator<Item = Result<Entry, String>> + use<> {
    read_text(charset::decoded(bytes, reading.encoding.unwrap_or(UTF_8)), reading)
}

pub(crate) fn read_text(
    text: String,
    reading: Reading,
) -> impl Iterator<Item = Result<Entry, String>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (mut facts, mut stones) = (Facts::default(), Stones::default());
        let (mut nodes, mut root_end, mut depth, mut node_depth) = (0, None, 0, 0);
        let before = at;
        let place = syntax::next_tree(&text, &mut at, |token| match token {
            Token::Open => depth += 1,
            // The main line takes every first branch, so it ends with the first that has a node.
            Token::Close => {
                facts.has_variations |= node_depth == depth;
                depth -= 1;
            }
            Token::Node(at) => {
                (nodes, node_depth) = (nodes + 1, depth);
                root_end = root_end.or(Some(at).filter(|_| nodes > 1));
            }
            Token::Value(name, value) if !facts.has_variations => match facts.slot(name) {
                Some(slot) => _ = slot.get_or_insert(value),
                None => stones.add(name, value),
            },
            Token::Value(..) => {}
        })?;
        Some(place.and_then(|place| {
            if nodes > MAX_NODES {
                return Err(TOO_MANY_NODES.into());
            }
            let root = root_end.unwrap_or(place.end) - place.start;
            let has_text_beside =
                [&text[before..], &text[place.end..]].into_iter().any(syntax::starts_with_prose);
            entry(&text[place], root, has_text_beside, &facts, &stones, reading)
        }))
    })
}

/// `root` is the length of the first node, with all that stands before it.
fn entry(
    sgf: &str,
    root: usize,
    has_text_beside: bool,
    facts: &Facts,
    stones: &Stones,
    reading: Reading,
) -> Result<Entry, String> {
    let (rules, is_named) = rules(facts, stones, reading.rules)?;
    let board = Coordinates { rules, rows: Rows::chosen_or_usual(reading.rows, rules) };
    let mut source = Source::new(sgf, root, board);
    source.has_text_beside = has_text_beside;
    source.rules_are_guessed = !is_named && reading.rules.is_none();
    if !is_named && reading.rules.is_some() {
        let former = facts.rule_set.map(|_| format!("{FORMERLY}{}", text(facts.rule_set)));
        source.learned.push(("RU", spelling::rule_set(rules) + &former.unwrap_or_default()));
    }
    Ok(match game(facts, stones, board, source.rules_are_guessed) {
        Ok((saved, first)) => {
            // A tree with variations is a study, so the end of its first line is not its result.
            if facts.result.is_none() && !facts.has_variations && saved.result().is_some() {
                source.learned.push(("RE", write::result(&saved, first)));
            }
            Entry::Game(Box::new(SavedGame { source: Some(Box::new(source)), ..saved }))
        }
        Err(cause) => Entry::Study { source, cause },
    })
}

/// The first value of each property that tells of the whole game.
#[derive(Default)]
struct Facts<'a> {
    kind: Option<&'a str>,
    size: Option<&'a str>,
    rule_set: Option<&'a str>,
    title: Option<&'a str>,
    event: Option<&'a str>,
    komi: Option<&'a str>,
    black: Option<&'a str>,
    white: Option<&'a str>,
    result: Option<&'a str>,
    remarks: Option<&'a str>,
    has_variations: bool,
}

impl<'a> Facts<'a> {
    fn slot(&mut self, name: &str) -> Option<&mut Option<&'a str>> {
        Some(match name {
            "GM" => &mut self.kind,
            "SZ" => &mut self.size,
            "RU" => &mut self.rule_set,
            "GN" => &mut self.title,
            "EV" => &mut self.event,
            "KM" => &mut self.komi,
            "PB" => &mut self.black,
            "PW" => &mut self.white,
            "RE" => &mut self.result,
            "GC" => &mut self.remarks,
            _ => return None,
        })
    }
}

fn text(fact: Option<&str>) -> String {
    fact.map(|value| syntax::unescaped(&value[..value.floor_char_boundary(MAX_FACT)]))
        .unwrap_or_default()
}

/// The main line as a game, and the colour that moves first in it.
fn game(
    facts: &Facts,
    stones: &Stones,
    board: Coordinates,
    rules_are_guessed: bool,
) -> Result<(SavedGame, Side), String> {
    let Moves { first, set_up, moves, goes_on_after_pass } = stones.moves(board)?;
    let (result, reason) = result(&text(facts.result));
    // A game can be forfeited before its first move.
    if moves.is_empty() && result.is_none() {
        return Err("the game has no moves".into());
    }
    let mut saved = SavedGame { rules_are_guessed, ..SavedGame::imported(board.rules) };
    if goes_on_after_pass {
        let pass = moves.len() + 1;
        saved
            .notes
            .push(format!("move {pass} is a pass, and only `explore` shows the moves after it"));
    }
    saved.check_text([facts.rule_set, facts.title, facts.result].into_iter().flatten());
    moves.into_iter().for_each(|(cell, eval)| saved.add_move(cell, eval));
    saved.opening = (set_up > 0).then_some(set_up);
    // X is whoever moved first, which is not always Black.
    let names =
        if first == Side::X { [facts.black, facts.white] } else { [facts.white, facts.black] };
    [saved.record.x, saved.record.o] = names.map(text);
    if let Some(result) = result {
        let side_of = |colour: Side| if first == Side::X { colour } else { !colour };
        saved.set_end(result.winner().map_or(result, |won| Outcome::win_for(side_of(won))), reason);
    } else if !matches!(&*folded(&text(facts.result)), "" | "?" | "*" | "void" | "unknown") {
        saved.notes.push(format!("the result {} is not understood", quoted(&text(facts.result))));
    }
    remarks::read(&text(facts.remarks), &mut saved);
    if text(facts.kind) != "4" && text(facts.komi).parse::<f64>().is_ok_and(|komi| komi != 0.0) {
        saved.notes.push("the file gives a komi, so it may be a game of Go".into());
    }
    Ok((saved.refereed()?, first))
}

/// The rules, and whether the file names them.
fn rules(facts: &Facts, stones: &Stones, given: Option<Rules>) -> Result<(Rules, bool), String> {
    let (size, rule_set, usual) =
        (text(facts.size), text(facts.rule_set), given.unwrap_or(Rules::GOMOKU));
    let (width, height) = match size.split_once(':').unwrap_or((&size, &size)) {
        ("", "") => (usual.width(), usual.height()),
        (width, height) => side_length(width)
            .zip(side_length(height))
            .ok_or_else(|| format!("{} is not the size of a board", quoted(&size)))?,
    };
    let rule_set = rule_set.split(FORMERLY).next().unwrap_or_default();
    let words = rule_set.to_lowercase();
    let (words, variant) = match words.strip_suffix(WITH_GRAVITY) {
        Some(words) => (words, Variant::Gravity),
        None => (words.as_str(), Variant::Freestyle),
    };
    let run = words.strip_suffix(IN_A_ROW).and_then(side_length);
    let board = Rules::new(width, height, run.unwrap_or(USUAL_RUN.min(width.max(height))));
    let board = board.map_err(|cause| cause.to_string())?;
    // A title may name the players, and a name such as Yamaguchi is also a rule of renju.
    let players = [facts.black, facts.white].map(text);
    let in_title = |title| {
        let players = players.iter().filter(|name| !name.is_empty());
        rule_names::in_title(&players.fold(text(title), |title, name| title.replace(name, "")))
    };
    let named = (run.map(|_| variant))
        .or_else(|| rule_names::in_field(rule_set))
        .or_else(|| in_title(facts.title).or(in_title(facts.event)))
        .or(stones.is_from_quest.then_some(Variant::Renju));
    Ok((rule_names::rules_of(board, named, given)?, named.is_some()))
}

/// The result with Black as X.
fn result(text: &str) -> (Option<Outcome>, Option<Reason>) {
    let text = folded(text).replace(' ', "");
    let (winner, how) = text.split_once('+').unwrap_or((&text, ""));
    let is_draw = |word| {
        matches!(
            word,
            "draw" | "drawn" | "d" | "jigo" | "tie" | "1/2-1/2" | "½-½" | "0.5:0.5" | "0.5-0.5"
        )
    };
    let winner = match winner {
        _ if winner == "0" || is_draw(winner) || is_draw(how) => {
            return (Some(Outcome::Draw), None);
        }
        "b" | "black" | "1:0" | "1-0" => Outcome::X,
        "w" | "white" | "0:1" | "0-1" => Outcome::O,
        _ => return (None, None),
    };
    let reason = match how {
        "r" | "res" | "resign" | "resigned" | "resignation" => Some(Reason::Resign),
        "t" | "time" | "timeout" => Some(Reason::Time),
        // SGF does not say what was done. A foul or an illegal move shows on the board.
        "f" | "forfeit" | "disconnect" => Some(Reason::Abandoned),
        _ => None,
    };
    (Some(winner), reason)
}

#[cfg(test)]
mod tests {
    use inarow_protocol::format_moves;

    use super::*;

    fn read(bytes: &[u8], reading: Reading) -> impl Iterator<Item = Result<SavedGame, String>> {
        super::read(bytes, reading).map(|entry| entry?.into_game())
    }

    fn game(text: &str) -> Result<SavedGame, String> {
        read(text.as_bytes(), Reading::default()).next().unwrap()
    }

    #[test]
    fn every_programs_spelling_gives_the_same_moves() {
        for text in [
            "(;FF[4]GM[4]SZ[15];B[hh];W[ig];B[ah])",
            "From a mail (see below)\n(\n ;GM[1]SZ[15]LB[hh:A]\n ;B[hh] C[a :) [b] c]\n ;W [ig]\n;B[ah];W[tt])",
            "(;GM[5]B[hh](;W[ig](;B[ah];)(;B[aa]))(;W[bb];B[cc]))",
            "(;B[hh]();W[ig];B[ah])",
            "(;GaMe[4]SiZe[15]AddBlack[hh]AW[ig][aa]AE[aa];Black[ah];W[resign])",
            "(;b[HH]C[\\] \\\\];w[i7]C[‹95›\\];b[a8]C[‹95›]‹95›])",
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
    fn a_result_keeps_its_reason_and_a_draw_is_nobodys_win() {
        use Outcome::*;
        for (written, last, result, reason) in [
            ("B+Draw", "cc", Some(Draw), None),
            ("W+ draw", "cc", Some(Draw), None),
            ("Jigo", "cc", Some(Draw), None),
            ("W+F", "cc", Some(O), Some(Reason::Abandoned)),
            ("B+Forfeit", "cc", Some(X), Some(Reason::Abandoned)),
            ("W+F", "aa", Some(O), Some(Reason::Illegal)),
            ("Black+Resign", "cc", Some(X), Some(Reason::Resign)),
            ("B+0.5", "cc", Some(X), None),
            ("Void", "cc", None, None),
        ] {
            let saved = game(&format!("(;RU[0]RE[{written}];B[aa];W[bb];B[{last}])")).unwrap();
            assert_eq!((saved.result(), saved.reason()), (result, reason), "{written}");
        }
        assert_eq!(
            game("(;RE[ann won];B[aa])").unwrap().notes,
            ["the result 'ann won' is not understood"]
        );
    }

    #[test]
    fn the_rules_are_the_files_or_else_the_readers_or_else_a_guess() {
        for (root, given, rules, is_guess) in [
            ("GN[a-b(B) : RIF rule]", "caro", "renju", false),
            ("EV[Renju cup]", "", "renju", false),
            ("GN[Yamaguchi-bo]PB[Yamaguchi]", "", "gomoku", true),
            ("RU[Freestyle]GN[Renju club]", "renju", "gomoku", false),
            ("RU[House rules]", "", "gomoku", true),
            ("RU[House rules]SZ[19]", "standard", "19,19,5,exact", false),
            ("", "7,6,4", "7,6,4", false),
        ] {
            let reading = Reading { rules: given.parse().ok(), ..Reading::default() };
            let saved =
                read(format!("(;{root};B[aa])").as_bytes(), reading).next().unwrap().unwrap();
            assert_eq!(
                (saved.record.rules, saved.rules_are_guessed),
                (rules.parse().unwrap(), is_guess),
                "{root}"
            );
        }
    }

    #[test]
    fn gomoku_quests_opening_is_four_moves_of_renju() {
        let saved = game("(;GM[4]SZ[15];QPR[hh,hg,ig];QSLW[gi];B[ih])").unwrap().record;
        assert_eq!(
            (saved.rules, format_moves(&saved.moves)),
            (Rules::RENJU, "h8 h9 i9 g7 i8".into())
        );
    }

    #[test]
    fn an_encoding_is_never_guessed_nor_taken_from_the_game_before() {
        let bytes = b"(;CA[gbk]PB[\xd5\xc5];B[aa](;W[bb]C[\xd5\x5c])(;W[cc]))\
            (;PB[M\xfcller];B[aa])(\n;PB[M\xf6ller];B[aa])";
        let names = |encoding| {
            let games = read(bytes, Reading { encoding, ..Reading::default() }).flatten();
            Vec::from_iter(games.map(|it| format!("{} {}", it.record.x, it.notes.len())))
        };
        assert_eq!(names(None), ["张 0", "M‹FC›ller 1", "M‹F6›ller 1"]);
        assert_eq!(names(Some(encoding_rs::WINDOWS_1252)), ["张 0", "Müller 0", "Möller 0"]);
    }

    #[test]
    fn a_game_that_goes_on_after_a_pass_keeps_its_result() {
        let saved = game("(;RU[Renju]RE[B+R];B[aa];W[];B[bb];W[cc])").unwrap();
        assert_eq!((saved.record.moves.len(), saved.result()), (1, Some(Outcome::X)));
        assert_eq!(saved.notes, ["move 2 is a pass, and only `explore` shows the moves after it"]);
    }

    #[test]
    fn a_forfeit_before_the_first_move_is_a_game() {
        assert_eq!(game("(;SZ[15]RE[W+F])").unwrap().result(), Some(Outcome::O));
    }

    #[test]
    fn what_is_no_game_of_ours_gets_its_reason() {
        for (text, error) in [
            ("(;SZ[21];B[aa])", "a board's sides are 3 to 20 cells long"),
            ("(;B[aa];B[bb])", "move 2: one side moves twice in a row"),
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
            let saved = read(text.as_bytes(), Reading { rows, ..Reading::default() })
                .next()
                .unwrap()
                .unwrap();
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
        let records: Vec<_> =
            read(&bytes, Reading::default()).map(|saved| saved.unwrap().record).collect();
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
            "(;XCA[gbk]C[not CA[gbk]PB[张三];B[aa])",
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
