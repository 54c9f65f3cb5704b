//! The words after a command that describe a game or a tournament, in any order.

use std::fmt::Display;
use std::str::FromStr;

use inarow_protocol::text::{folded, quoted};
use inarow_protocol::v2::{CreateTournament, EndGame, Format, Start};
use inarow_protocol::{Clock, GameId, Outcome, Rules, Side};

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
fn words(text: &str) -> Vec<String> {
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

pub(super) fn tournament(text: &str) -> Result<CreateTournament, String> {
    let mut words = words(&folded(text).replace("round robin", "round-robin"));
    let format = match words.first().map(String::as_str) {
        Some("swiss") => Format::Swiss,
        Some("round-robin" | "round_robin" | "roundrobin") => Format::RoundRobin,
        Some("arena") => Format::Arena,
        _ => return Err("Name the format first: create swiss, round-robin or arena.".into()),
    };
    words.remove(0);
    let (rounds, minutes) = (take(&mut words, "rounds")?, take(&mut words, "minutes")?);
    let pause = take(&mut words, "pause")?;
    let GameTerms { rules, clock, start, .. } = game(&words.join(" "))?;
    let tournament = CreateTournament::new(format).rules(rules).clock(clock).start(start);
    Ok(tournament.rounds(rounds).minutes(minutes).pause(pause))
}

/// Takes `rounds 5` or `5 rounds` out of the words.
fn take<T: FromStr>(words: &mut Vec<String>, name: &str) -> Result<Option<T>, String> {
    let Some(at) = words.iter().position(|word| word == name) else { return Ok(None) };
    words.remove(at);
    for at in [Some(at), at.checked_sub(1)].into_iter().flatten() {
        if let Some(Ok(value)) = words.get(at).map(|word| word.parse()) {
            words.remove(at);
            return Ok(Some(value));
        }
    }
    Err(format!("Put a number after {name}, as in {name} 5."))
}

pub(super) fn end_game(text: &str) -> Result<EndGame, String> {
    let spelling = folded(text);
    let (game, result) = spelling.split_once(' ').unwrap_or((&spelling, ""));
    let result = match result.trim() {
        "" => None,
        "x" => Some(Outcome::X),
        "o" => Some(Outcome::O),
        "draw" => Some(Outcome::Draw),
        other => return Err(format!("{} is not a result: write x, o or draw.", quoted(other))),
    };
    Ok(EndGame::new(GameId(super::number(game, "end 7, or end 7 draw")?)).result(result))
}
