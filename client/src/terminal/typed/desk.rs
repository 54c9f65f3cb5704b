//! The words after an organiser's command.

use std::str::FromStr;

use inarow_protocol::text::{first_word, folded, printable, quoted};
use inarow_protocol::v2::{CreateTournament, EndGame, Format, TournamentId};
use inarow_protocol::{GameId, Outcome};

use super::terms::{GameTerms, game, words};
use super::{Typed, number};

const QUOTES: [char; 9] = ['"', '\'', '“', '”', '„', '‘', '’', '«', '»'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::terminal) enum Entry {
    Enter,
    Withdraw,
    /// For the next round only.
    Skip,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::terminal) enum Ruling {
    /// None annuls the game.
    Result(Option<Outcome>),
    Winner(String),
}

/// `FORMAT [TERMS] ["NAME"]`, in any order after the format.
pub(super) fn tournament(text: &str) -> Result<CreateTournament, String> {
    let (before, rest) = text.split_once(QUOTES).unwrap_or((text, ""));
    let (name, after) = rest.rsplit_once(QUOTES).unwrap_or((rest, ""));
    let terms = folded(&format!("{before} {after}"));
    let mut words =
        words(&terms.replace("round robin", "round-robin").replace("by hand", "manual"));
    let (manual, double) = (take_word(&mut words, "manual"), take_word(&mut words, "double"));
    let format = match words.first().map(String::as_str) {
        Some("swiss") => Format::Swiss,
        Some("round-robin" | "round_robin" | "roundrobin") => Format::RoundRobin,
        Some("knockout" | "knock-out") => Format::Knockout,
        Some("arena") => Format::Arena,
        _ => {
            return Err(
                "Name the format first: create swiss, round-robin, knockout or arena.".into()
            );
        }
    };
    words.remove(0);
    take_word(&mut words, "name");
    let (best, from) = (take::<u32>(&mut words, "best")?, take(&mut words, "of")?);
    if best.is_some() != from.is_some() {
        return Err("Say how many, and of which tournament: create knockout best 8 of 3.".into());
    }
    let (rounds, minutes) = (take(&mut words, "rounds")?, take(&mut words, "minutes")?);
    let pause = take(&mut words, "pause")?;
    let GameTerms { rules, clock, start, .. } = game(&words.join(" "))
        .map_err(|fault| format!("{fault} A tournament's name goes in quotes."))?;
    let tournament = CreateTournament::new(format).rules(rules).clock(clock).start(start);
    Ok((tournament.rounds(rounds).minutes(minutes).pause(pause))
        .name(Some(printable(name)).filter(|name| !name.is_empty()))
        .manual(manual)
        .double(double)
        .best(best)
        .from(from.map(TournamentId)))
}

fn take_word(words: &mut Vec<String>, word: &str) -> bool {
    words.extract_if(.., |it| it == word).count() > 0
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

/// `[N] NAME`, if there is a name.
pub(super) fn entry(entry: Entry, text: &str) -> Option<Typed> {
    let (first, rest) = first_word(text);
    let id = folded(first).parse().ok().map(TournamentId);
    let name = printable(if id.is_some() { rest } else { text });
    (!name.is_empty()).then_some(Typed::Entry(entry, id, name))
}

fn outcome(word: &str) -> Option<Outcome> {
    match folded(word).as_str() {
        "x" | "1-0" => Some(Outcome::X),
        "o" | "0-1" => Some(Outcome::O),
        "draw" => Some(Outcome::Draw),
        _ => None,
    }
}

pub(super) fn end_game(text: &str) -> Result<EndGame, String> {
    let (game, word) = first_word(text);
    let result = outcome(word);
    if result.is_none() && !word.is_empty() {
        return Err(format!("{} is not a result: write x, o or draw.", quoted(word)));
    }
    Ok(EndGame::new(GameId(number(game, "end 7, or end 7 draw")?)).result(result))
}

pub(super) fn result(text: &str) -> Result<Typed, String> {
    let (game, word) = first_word(text);
    let ruling = match (outcome(word), folded(word).as_str()) {
        (_, "") => return Err("Name the game and its winner, draw or none: result 7 ada.".into()),
        (None, "none") => Ruling::Result(None),
        (None, _) => Ruling::Winner(printable(word)),
        (result, _) => Ruling::Result(result),
    };
    Ok(Typed::Result(GameId(number(game, "result 7 draw")?), ruling))
}
