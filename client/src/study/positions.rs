//! Reads a line of a positions file: a JSON object with `rules` and `moves`.

use anyhow::{Context, bail};
use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Game, Rules};
use serde_json::Value;

/// The position on a line. A line that names no rules has `default_rules`.
pub(crate) fn parse(line: &str, default_rules: Rules) -> anyhow::Result<Game> {
    const EXAMPLE: &str = r#"{"rules":"3,3,3","moves":["b2","a1"]}"#;
    let Ok(Value::Object(fields)) = serde_json::from_str(line) else {
        bail!("{} is not one JSON object like {EXAMPLE}", quoted(line));
    };
    let field = |name: &str| {
        let in_any_case =
            || fields.iter().find(|(key, _)| folded(key) == name).map(|(_, value)| value);
        fields.get(name).or_else(in_any_case).filter(|value| !value.is_null())
    };
    let rules = match field("rules") {
        Some(Value::String(text)) => text.parse()?,
        Some(_) => bail!(r#""rules" must be text, like "7,6,4""#),
        None => default_rules,
    };
    let moves = match field("moves") {
        Some(Value::Array(cells)) => {
            let parse = |cell: &Value| {
                let text = cell.as_str().context(r#"each of "moves" must be text, like "b2""#)?;
                anyhow::Ok(rules.parse_cell(text)?)
            };
            cells.iter().map(parse).collect::<Result<_, _>>()?
        }
        Some(Value::String(text)) => rules.parse_moves(text)?,
        _ => bail!(r#"there is no list of "moves", as in {EXAMPLE}"#),
    };
    Ok(Game::from_moves(rules, &moves)?)
}
