//! What a script's line asks for. Scripts print for debugging too, so most lines ask for nothing.

use inarow_protocol::v2::{Envelope, RequestId};
use inarow_protocol::{Cell, Swap2Choice};
use inarow_records::{Eval, Score};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

/// The wire's requests that mean something on pipes.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Request {
    Hello {
        version: u32,
        name: String,
        legal: Option<bool>,
    },
    Seek,
    Rematch,
    Move {
        cell: Cell,
        ply: Option<u16>,
    },
    Choose {
        choice: Swap2Choice,
    },
    Resign,
    Ping,
    #[serde(other)]
    Other,
}

#[derive(Debug, PartialEq)]
pub(super) enum Line {
    /// With what the script added about its search.
    Request(Request, Eval),
    /// A request of this type whose fields are wrong, and why.
    Unreadable(String, String),
    /// It looks like a move, and is not JSON.
    NotJson,
    Print,
}

/// What the line asks for, with its `id`.
pub(super) fn parse(line: &str) -> Envelope<Line> {
    if !line.starts_with('{') || !line.contains("type") {
        return Envelope::plain(Line::Print);
    }
    let Ok(fields) = serde_json::from_str::<Value>(line) else {
        let is_move = line.contains("move") && line.contains("cell");
        return Envelope::plain(if is_move { Line::NotJson } else { Line::Print });
    };
    Envelope::new(fields["id"].as_u64().map(RequestId), request_in(&fields))
}

/// The request that ends a line of other text, as after `print("thinking", end=" ")`.
pub(super) fn at_end(line: &str) -> Option<&str> {
    let end = &line[line.strip_suffix('}')?.rfind('{').filter(|&at| at > 0)?..];
    match parse(end).message {
        Line::Request(Request::Other, _) => None,
        Line::Request(..) if serde_json::from_str::<IgnoredAny>(line).is_err() => Some(end),
        _ => None,
    }
}

fn request_in(fields: &Value) -> Line {
    let Some(kind) = fields["type"].as_str() else { return Line::Print };
    let number = |name: &str| fields[name].as_f64();
    let eval = Eval {
        value: number("value").map(Score::from),
        depth: number("depth").map(|depth| depth as u32),
        nodes: number("nodes").map(|nodes| nodes as u64),
        ..Eval::default()
    };
    match Request::deserialize(fields) {
        Ok(request) => Line::Request(request, eval),
        Err(cause) => Line::Unreadable(kind.into(), cause.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Line {
        super::parse(line).message
    }

    #[test]
    fn a_print_is_no_request_and_a_slip_is_no_print() {
        for line in ["{'alpha': 3}", r#"{"alpha":3}"#, "{'type': 'max'}", r#"{"type":3}"#, "hi"] {
            assert_eq!(parse(line), Line::Print, "{line}");
        }
        assert_eq!(parse("{'type': 'move', 'cell': 'a1'}"), Line::NotJson);
        assert!(matches!(parse(r#"{"type":"move","cell":null}"#), Line::Unreadable(..)));
        let seek = parse(r#"{"type":"seek","opponent":"human"}"#);
        assert_eq!(seek, Line::Request(Request::Seek, Eval::default()));
    }

    #[test]
    fn a_request_is_found_after_a_print_and_an_echoed_event_is_not() {
        let request = r#"{"cell": "a1", "type": "move"}"#;
        assert_eq!(at_end(&format!("thinking {{'a': 1}} {request}")), Some(request));
        for line in [request, r#"got {"type":"moved","cell":"a1"}"#, "a {", "}"] {
            assert_eq!(at_end(line), None, "{line}");
        }
    }

    #[test]
    fn a_move_stands_whatever_is_added_to_it() {
        let line = parse(r#"{"type":"move","cell":"a1","value":-2.6,"depth":"deep","nodes":9}"#);
        let eval = Eval { value: Some(Score::Points(-2.6)), nodes: Some(9), ..Eval::default() };
        let cell = "a1".parse().unwrap();
        assert_eq!(line, Line::Request(Request::Move { cell, ply: None }, eval));
    }
}
