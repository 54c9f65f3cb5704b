//! Every format, through the one function that opens them all.

use std::io::Cursor;
use std::path::Path;
use std::sync::mpsc;

use inarow_protocol::{Cell, Game, Outcome, Reason, Record, Rules, Side, Variant, format_moves};
use inarow_records::{
    Error, Eval, Reading, Rows, SavedGame, Score, Swap2, open_source, to_psq, to_sgf,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The games, and the warnings.
fn opened(
    bytes: impl Into<Vec<u8>>,
    rows: Option<Rows>,
) -> (Result<Vec<SavedGame>, Error>, Vec<String>) {
    let (sender, warnings) = mpsc::channel();
    let warn = move |warning| sender.send(warning).unwrap();
    let games = open_source(
        Path::new("file"),
        Cursor::new(bytes.into()),
        Reading { rows, ..Reading::default() },
        warn,
    );
    (games.and_then(Iterator::collect), warnings.try_iter().collect())
}

/// Random legal moves, until the game ends or a side forfeits after `plies`.
fn random_game(rules: Rules, seed: u64, plies: usize) -> SavedGame {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut cells: Vec<Cell> = rules.cells().collect();
    random.shuffle(&mut cells);
    let mut game = Game::new(rules);
    for cell in cells.into_iter().take(plies) {
        let fallen = game.position().landing(cell.column()).filter(|_| rules.has_gravity());
        let cell = fallen.unwrap_or(cell);
        if game.turn().is_some() && game.position().foul(cell).is_none() {
            game.play(cell).unwrap();
        }
    }
    let side = Side::after(seed as usize);
    let reason =
        random.choice([Reason::Resign, Reason::Time, Reason::Crash, Reason::Illegal]).unwrap();
    let (result, reason) =
        game.ending().map_or((Outcome::win_for(side), reason), |end| (end.result, end.reason));
    let (x, o, moves) = ("a];B[aa]\\".into(), "1 好 (;.exe".into(), game.moves().to_vec());
    let eval = |index: usize| Eval {
        ms: index as f64,
        value: Some(if index.is_multiple_of(2) { Score::Points(-0.5) } else { Score::Win(7) }),
        depth: Some(3),
        nodes: index.is_multiple_of(3).then_some(u64::MAX),
    };
    SavedGame {
        opening: Some(1),
        swap2: random.bool().then_some(Swap2 { opener: side }),
        adjudicated: random.bool(),
        fault: reason.is_forfeit().then(|| "said 7,7]; reason: time; renju".into()),
        evals: (0..moves.len()).map(|index| (index > 0).then(|| eval(index))).collect(),
        ..Record { game: 1, rules, x, o, moves, result, reason }.into()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn what_is_exported_opens_as_it_was(
        width in 6..=20u8, height in 3..=20u8, run in prop::sample::select(&[4u8, 5, 5, 5, 6]),
        variant in prop::sample::select(Variant::ALL), seed: u64, plies in 2..400usize,
        rows in prop::sample::select(&[None, Some(Rows::Up), Some(Rows::Down)]),
    ) {
        let board = Rules::new(width, height, run).unwrap();
        let mut saved = random_game(board.with_variant(variant).unwrap_or(board), seed, plies);
        for text in [serde_json::to_string(&saved).unwrap(), to_sgf(&saved, rows)] {
            let games = opened(text, rows).0.unwrap().into_iter();
            let games = Vec::from_iter(games.map(|game| SavedGame { source: None, ..game }));
            prop_assert_eq!(games, [saved.clone()]);
        }
        prop_assert_eq!(to_psq(&saved).is_ok(), run == 5 && variant != Variant::Gravity);
        if let Ok(text) = to_psq(&saved) {
            saved.evals.iter_mut().flatten().for_each(|eval| *eval = Eval { ms: eval.ms, ..Eval::default() });
            prop_assert_eq!(opened(text, rows).0.unwrap(), [saved]);
        }
    }
}

#[test]
fn an_unfinished_game_gains_no_result_by_export() {
    let saved = opened("renju\nh8 i9", None).0.unwrap().remove(0);
    for text in [to_sgf(&saved, None), to_psq(&saved).unwrap()] {
        let again = opened(text, None).0.unwrap().remove(0);
        assert_eq!((again.result(), again.record), (None, saved.record.clone()));
    }
}

#[test]
fn a_file_cut_anywhere_gives_an_error_or_the_start_of_its_game() {
    let saved = random_game(Rules::GOMOKU, 1, 8);
    for text in [to_sgf(&saved, None), to_psq(&saved).unwrap(), format_moves(&saved.record.moves)] {
        for cut in 0..text.len() {
            for start in opened(&text.as_bytes()[..cut], None).0.unwrap_or_default() {
                let moves = start.record.moves;
                assert!(saved.record.moves.starts_with(&moves[..moves.len().saturating_sub(1)]));
            }
        }
    }
}

#[test]
fn one_bad_game_of_several_costs_only_itself() {
    for (good, bad) in [
        ("(;B[aa])", "(;B[aa];W[aa];B[bb])"),
        ("Piskvorky 9x9\n1,1,0\n", "Piskvorky 9x9\n0,0,0\n2,2,0\n"),
        (
            "[Site \"PlayOK\"]\n[White \"b\"]\n1. h8\n",
            "[GameType \"20\"]\n[White \"b\"]\n1. 32-28\n",
        ),
    ] {
        let (games, warnings) = opened([good, bad, good].concat(), None);
        assert_eq!(
            games.unwrap().iter().map(|saved| saved.record.game).collect::<Vec<_>>(),
            [1, 3]
        );
        assert!(matches!(&warnings[..], [only] if only.starts_with("file, game 2 is skipped")));
    }
}

#[test]
fn every_format_opens_however_it_was_saved() {
    let record = r#"{"game":1,"rules":"gomoku","x":"a","o":"b","moves":["h8","i9"],"result":"x","reason":"time"}"#;
    for text in [
        record,
        "(;SZ[15]\n;B[hh]\n;W[ii])",
        "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,9,0",
        "[GameType \"61,15\"]\n1. h8\ni9",
        "h8\ni9",
    ] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let others = [
            format!("\u{feff}\n{}\x1a", text.replace('\n', "\r\n\r\n")),
            text.replace('\n', "\r").to_uppercase(),
            format!("# From the club\n{text}"),
        ];
        for bytes in others.map(String::into_bytes).into_iter().chain([utf16]) {
            let games = opened(bytes, None).0.unwrap();
            assert!(
                matches!(&games[..], [only] if format_moves(&only.record.moves) == "h8 i9"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_file_without_a_game_gets_one_line_and_no_warnings() {
    let unknown = "file is in no format that inarow reads: its own records, SGF, PSQ, RenLib's, RenjuNet's, PlayOK's text, or a list of moves";
    for (bytes, error) in [
        (
            &b"<?xml version=\"1.0\"?>\n<database>\n<move>h8 i9</move>"[..],
            "file: the file ends before its database does",
        ),
        (b"<html><body>h8 i9</body></html>", unknown),
        (b"{\n  \"size\": 15\n}", unknown),
        (b"[White \"a\"]\n[Black \"b\"]\n[Result \"1-0\"]\n\n1. d4 d5 1-0", unknown),
        (b"(print 1)", unknown),
        (b"for(;;) a[0]++;", unknown),
        (&[0; 2 << 20], unknown),
        (b" \n", "there are no games in file: it is empty"),
        (b"{\"game\":1,\"ru", "file: line 1: it is cut short"),
        (b"(;B[aa];B[bb])", "file: move 2: one side moves twice in a row"),
        (b"1. h8 i9\n3. g7", "file: the move numbered 3 stands where 2 should"),
    ] {
        let (games, warnings) = opened(bytes, None);
        assert!(matches!(&games, Err(Error::NoGame(message)) if message == error), "{games:?}");
        assert_eq!(warnings, [""; 0]);
    }
}

#[test]
fn a_game_that_the_limit_on_a_line_cuts_short_is_not_given_out() {
    let text = format!("Piskvorky 9x9\n1,1,0\n{}\n2,2,0", " 0".repeat(1 << 20));
    let mut games =
        open_source(Path::new("file"), Cursor::new(text), Reading::default(), drop).unwrap();
    assert!(games.next().unwrap().unwrap_err().to_string().ends_with("over the limit of 1 MiB"));
    assert!(games.next().is_none());
}

#[test]
fn every_format_takes_the_readers_encoding_and_without_it_keeps_names_apart() {
    let record =
        r#"{"game":1,"rules":"3,3,3","x":"NAME","o":"b","moves":[],"result":"x","reason":"time"}"#;
    for text in [
        "(;RU[0]PB[NAME];B[aa];W[bb])",
        "Piskvorky 15x15, 11:11, 0\n8,8,0\nNAME\nb\n-1\n1,Renju",
        "[Black \"NAME\"]\n[GameType \"61,15\"]\n1. h8",
        record,
    ] {
        let read = |bytes: Vec<u8>, encoding| {
            let reading = Reading { encoding, ..Reading::default() };
            let games = open_source(Path::new("file"), Cursor::new(bytes), reading, drop);
            let saved = games.unwrap().next().unwrap().unwrap();
            (saved.record.x, saved.notes.iter().any(|note| note.contains("--encoding")))
        };
        let mut unread = std::collections::HashSet::new();
        for name in ["张三", "李四", "王五", "赵六", "孙七", "周八"] {
            let text = text.replace("NAME", name);
            let gbk = encoding_rs::GBK.encode(&text).0.to_vec();
            let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let marked = format!("\u{feff}{text}").into_bytes();
            for (bytes, encoding) in [
                (gbk.clone(), encoding_rs::GBK),
                (wide, encoding_rs::UTF_16LE),
                (marked, encoding_rs::GBK),
            ] {
                assert_eq!(read(bytes, Some(encoding)), (name.into(), false), "{text}");
            }
            let (name, is_noted) = read(gbk, None);
            assert!(is_noted && unread.insert(name), "{text}");
        }
    }
}

#[test]
fn piskvorks_own_save_is_read_under_the_rules_that_are_given() {
    let six = "1,1 1,3 2,1 3,3 3,1 5,3 5,1 7,3 6,1 9,3 4,1".replace(' ', ",0\n");
    let text = format!("Piskvorky 15x15, 0:0, 0\n{six},0\n-1\n");
    for (rules, winner, is_noted) in [(None, "x", true), ("renju".parse().ok(), "o", false)] {
        let reading = Reading { rules, ..Reading::default() };
        let games = open_source(Path::new("file"), Cursor::new(text.clone()), reading, drop);
        let saved = games.unwrap().next().unwrap().unwrap();
        assert_eq!(saved.record.result.winner(), winner.parse().ok());
        assert_eq!(saved.notes.iter().any(|note| note.contains("--rules")), is_noted);
    }
}
