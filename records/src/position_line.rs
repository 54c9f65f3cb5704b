//! One line of a file of positions: a JSON object with `rules` and `moves`.

use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Game, Rules};
use serde_json::Value;

const EXAMPLE: &str = r#"{"rules":"3,3,3","moves":["b2","a1"]}"#;

/// The position on a line, or what is wrong with it. A line that names no rules has `default_rules`.
pub fn parse(line: &str, default_rules: Rules) -> Result<Game, Box<dyn std::error::Error>> {
    let Ok(Value::Object(fields)) = serde_json::from_str(line) else {
        return Err(format!("{} is not one JSON object like {EXAMPLE}", quoted(line)).into());
    };
    let field = |name: &str| {
        let in_any_case =
            || fields.iter().find(|(key, _)| folded(key) == name).map(|(_, value)| value);
        fields.get(name).or_else(in_any_case).filter(|value| !value.is_null())
    };
    let rules = match field("rules") {
        Some(Value::String(text)) => text.parse()?,
        Some(_) => return Err(r#""rules" must be text, like "7,6,4""#.into()),
        None => default_rules,
    };
    let moves = match field("moves") {
        Some(Value::Array(cells)) => {
            let cells: Option<Vec<&str>> = cells.iter().map(Value::as_str).collect();
            let cells = cells.ok_or(r#"each of "moves" must be text, like "b2""#)?;
            cells.into_iter().map(|cell| rules.parse_cell(cell)).collect::<Result<_, _>>()?
        }
        Some(Value::String(text)) => rules.parse_moves(text)?,
        _ => return Err(format!(r#"there is no list of "moves", as in {EXAMPLE}"#).into()),
    };
    Ok(Game::from_moves(rules, &moves)?)
}
