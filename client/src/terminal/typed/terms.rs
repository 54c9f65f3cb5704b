//! The words after a command that describe a game, in any order.

use std::fmt::Display;
use std::str::FromStr;

use inarow_protocol::text::folded;
use inarow_protocol::v2::Start;
use inarow_protocol::{Clock, Rules, Side};

/// What is left out stays as it was, or comes from the house.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::terminal) struct GameTerms {
    pub(in crate::terminal) rules: Option<Rules>,
    pub(in crate::terminal) clock: Option<Clock>,
    pub(in crate::terminal) side: Option<Side>,
    pub(in crate::terminal) start: Option<Start>,
}

pub(super) fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| format!("{error}."))
}

/// The words, without what a person carries over from the command line's flags.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = folded(text).replace('=', " ");
    let words = text.split_whitespace().map(|word| word.trim_start_matches("--"));
    words.filter(|word| !["rules", "clock", "side"].contains(word)).map(String::from).collect()
}

pub(super) fn game(text: &str) -> Result<GameTerms, String> {
    let (mut terms, mut rules) = (GameTerms::default(), Vec::new());
    let is_number = |word: &String| word.parse::<u8>().is_ok();
    let mut words = words(text).into_iter().peekable();
    while let Some(word) = words.next() {
        let has_unit = word.starts_with(|first: char| first.is_ascii_digit())
            && ["m", "min", "s", "sec"].iter().any(|unit| word.ends_with(unit));
        match word.as_str() {
            "swap2" => terms.start = Some(Start::Swap2),
            "balanced" => terms.start = Some(Start::Balanced),
            "plain" => terms.start = Some(Start::Plain),
            "x" if rules.last().is_some_and(is_number) && words.peek().is_some_and(is_number) => {}
            "x" | "o" => terms.side = Some(parsed(&word)?),
            _ if word.contains('+') || has_unit => terms.clock = Some(parsed(&word)?),
            _ => rules.push(word),
        }
    }
    terms.rules = (!rules.is_empty()).then(|| parsed(&rules.join(" "))).transpose()?;
    Ok(terms)
}

/// `NAME [TERMS]`. A name may have spaces, so the terms are as many last words as read as terms.
pub(super) fn challenge(text: &str) -> Result<(String, GameTerms), String> {
    let ends = text.match_indices(' ').map(|(end, _)| end).chain([text.len()]);
    let mut splits = ends.map(|end| game(&text[end..]).map(|terms| (text[..end].into(), terms)));
    splits.find(Result::is_ok).unwrap_or_else(|| Err("Try challenge ada renju 5m+3.".into()))
}
