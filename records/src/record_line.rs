//! One line of a record file.

use inarow_protocol::text::{folded, printable};
use inarow_protocol::{Game, Outcome, Reason, Record};
use serde::Deserialize;
use serde_json::error::Category;
use serde_json::{Map, Value};

use crate::saved_game::SavedGame;

/// The game on a line, replayed under its rules, or what is wrong with it.
pub(crate) fn parse(line: &str) -> Result<SavedGame, String> {
    let fields = fields(line)?;
    let mut saved = match SavedGame::deserialize(&fields) {
        Ok(saved) => saved,
        // Another program may use the name of one of our added fields for something else.
        Err(cause) => SavedGame {
            notes: vec![format!(
                "only the fields that every game has are read: {}",
                explained(cause)
            )],
            ..Record::deserialize(&fields).map_err(explained)?.into()
        },
    };
    let Record { game: number, result, reason, .. } = saved.record;
    let game = saved.replay().map_err(|cause| cause.to_string())?;
    if number == 0 {
        return Err("games count from 1".into());
    } else if !saved.corrected && !can_end(&game, result, reason) {
        return Err("its result and reason do not fit its moves".into());
    }
    saved.opening = saved.opening.map(|opening| opening.min(game.moves().len()));
    saved.check_text([]);
    Ok(saved)
}

/// The number of the game on a line, whether or not the rest of it is sound.
pub(crate) fn number(line: &str) -> Option<u64> {
    fields(line).ok()?["game"].as_u64()
}

fn fields(line: &str) -> Result<Value, String> {
    let fields: Map<String, Value> =
        serde_json::from_str(without_zeros(line)).map_err(explained)?;
    Ok(fields.into_iter().filter_map(respelled).collect())
}

/// Whether a line was meant as a game, however damaged it is.
pub(crate) fn is_meant(line: &str) -> bool {
    let line = without_zeros(line);
    line.starts_with('{') && ["\"game\"", "\"moves\""].iter().any(|key| folded(line).contains(key))
}

/// A power cut can leave zeros where the line before this one should be.
fn without_zeros(line: &str) -> &str {
    line.trim_matches('\0')
}

/// A field as an editor or a data frame leaves it: words in any case, `null` for what is absent,
/// and `5.0` for 5.
fn respelled((key, value): (String, Value)) -> Option<(String, Value)> {
    let key = folded(&key);
    let value = match (key.as_str(), value) {
        (_, Value::Null) => return None,
        ("you", Value::String(side)) => folded(&side).into(),
        (_, value) => with_whole_numbers(value),
    };
    Some((key, value))
}

fn with_whole_numbers(value: Value) -> Value {
    let whole = value.as_f64().filter(|&n| value.is_f64() && n == n as u64 as f64);
    match value {
        Value::Array(items) => items.into_iter().map(with_whole_numbers).collect(),
        Value::Object(fields) => fields.into_iter().filter_map(respelled).collect(),
        _ => whole.map_or(value, |number| (number as u64).into()),
    }
}

fn explained(error: serde_json::Error) -> String {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    let cause: String = printable(cause).chars().take(200).collect();
    match error.classify() {
        Category::Eof => "it is cut short".into(),
        Category::Data => cause,
        _ => format!("it is not JSON ({cause} at column {})", error.column()),
    }
}

/// Whether a game can have ended so, as its board stands.
pub fn can_end(game: &Game, result: Outcome, reason: Reason) -> bool {
    match (game.ending(), reason) {
        (Some(ending), _) => (ending.result, ending.reason) == (result, reason),
        (None, Reason::Line | Reason::Full) => false,
        (None, Reason::Agreement) => result == Outcome::Draw,
        (None, Reason::Resign) => result != Outcome::Draw,
        (None, _) => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample;

    fn changed(from: &str, to: &str) -> Result<SavedGame, String> {
        parse(&serde_json::to_string(&sample(1)).unwrap().replace(from, to))
    }

    #[test]
    fn the_first_releases_lines_are_written_back_as_they_were() {
        let game = r#"{"game":2,"rules":"3,3,3","x":"a","o":"b","moves":["b2"],"result":"x","reason":"crash""#;
        let time = r#"{"moves":1,"total_ms":0.5,"longest_ms":0.5}"#;
        for added in [
            format!(
                r#","match":"0a","seed":18446744073709551615,"opening":0,"time":{{"x":{time},"o":{time}}},"fault":"exited""#
            ),
            r#","you":"x","level":3,"auto":true,"helped":true,"finished":1700000000"#.into(),
        ] {
            let line = format!("{game}{added}}}");
            assert_eq!(serde_json::to_string(&parse(&line).unwrap()).unwrap(), line);
        }
    }

    #[test]
    fn other_spellings_read_alike() {
        for (from, to) in [
            (r#""result":"x""#, r#""Result":" X ""#),
            (r#""line""#, r#""LINE""#),
            (r#""game":1"#, r#""game":1.0,"level":null,"auto":null,"unknown":[]"#),
        ] {
            assert_eq!(changed(from, to), Ok(sample(1)));
        }
    }

    #[test]
    fn so_do_those_inside_a_field() {
        let saved =
            changed(r#""game":1"#, r#""game":1,"evals":[{"ms":null,"depth":9.0}]"#).unwrap();
        assert_eq!(saved.eval(0).unwrap().depth, Some(9));
    }

    #[test]
    fn another_programs_field_does_not_cost_the_game() {
        let saved = changed(r#""game":1"#, r#""game":1,"round":"final""#).unwrap();
        assert_eq!((saved.record, saved.notes.len()), (sample(1).record, 1));
    }

    #[test]
    fn a_corrected_result_need_not_fit_and_outlives_other_formats() {
        for (marks, result) in [("", Some(Outcome::O)), (r#","annulled":true"#, None)] {
            let five_for_x =
                r#""rules":"15,15,5","moves":["a1","a2","b1","b2","c1","c2","d1","d2","e1"]"#;
            let end = format!(r#""result":"o","reason":"line","corrected":true{marks}"#);
            let saved =
                parse(&format!(r#"{{"game":1,"x":"a","o":"b",{five_for_x},{end}}}"#)).unwrap();
            assert_eq!((saved.result(), saved.reason()), (result, None));
            let (sgf, psq) = (crate::to_sgf(&saved, None), crate::to_psq(&saved).unwrap());
            for (ending, text) in [("sgf", sgf), ("psq", psq)] {
                let folder = tempfile::tempdir().unwrap();
                let path = folder.path().join("game").with_extension(ending);
                std::fs::write(&path, text).unwrap();
                let read = crate::open(&path, Default::default(), |_| ()).unwrap().next();
                let read = read.unwrap().unwrap();
                assert_eq!((read.result(), read.corrected, read.notes.len()), (result, true, 0));
            }
        }
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        for (from, to, cause) in [
            (r#""line"}"#, r#""li"#, "it is cut short"),
            (r#""c3""#, r#""b2""#, "move 5: b2 is already taken"),
            (r#""result":"x""#, r#""result":"o""#, "its result and reason do not fit its moves"),
            (r#","c3""#, "", "its result and reason do not fit its moves"),
            (r#""x":"ada","#, "", "missing field `x`"),
            (r#""game":1"#, r#""game":0"#, "games count from 1"),
        ] {
            assert_eq!(changed(from, to).unwrap_err(), cause);
        }
    }
}
