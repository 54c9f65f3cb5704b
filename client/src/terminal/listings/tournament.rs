//! A tournament in words and tables: its terms, standings, pairings and cross table.

use inarow_protocol::v2::{Entrant, Format, Pairing, Stage, Start, Tournament};
use inarow_protocol::{Outcome, Side};

use super::{mark, marks};
use crate::drawing::{FAINT, columns};
use crate::terminal::wording;
use crate::words;

/// The cross table of an arena or a long round robin shows each player's latest games.
const MOST_RESULTS: usize = 40;

pub(in crate::terminal) fn format(format: Format) -> &'static str {
    match format {
        Format::Swiss => "Swiss",
        Format::RoundRobin => "round robin",
        Format::Arena => "arena",
        _ => "tournament",
    }
}

/// `Swiss, 15,15,5,renju 5m+3, 5 rounds`.
pub(in crate::terminal) fn terms(it: &Tournament) -> String {
    let game = wording::terms(Some(it.rules), Some(it.clock), it.start);
    let rounds = it.rounds.map(|rounds| format!(", {}", words::count(rounds.into(), "round")));
    format!("{}, {game}{}", format(it.format), rounds.unwrap_or_default())
}

pub(in crate::terminal) fn progress(it: &Tournament) -> String {
    match (it.state, it.rounds, it.ends_in_ms) {
        (Stage::Open, ..) => "open".into(),
        (Stage::Finished, ..) => "finished".into(),
        _ if it.stopping => "last games".into(),
        (_, _, Some(ms)) => format!("{} left", words::count(ms.div_ceil(60_000), "minute")),
        _ if it.round == 0 => "running".into(),
        (_, Some(rounds), _) => format!("round {} of {rounds}", it.round),
        _ => format!("round {}", it.round),
    }
}

/// `2½`.
pub(in crate::terminal) fn points(points: f64) -> String {
    let quarters = (points * 4.0).round() as u64;
    match (quarters / 4, ["", "¼", "½", "¾"][(quarters % 4) as usize]) {
        (0, fraction) if !fraction.is_empty() => fraction.into(),
        (whole, fraction) => format!("{whole}{fraction}"),
    }
}

/// From 1. Those whom no tie-break parts share a place.
pub(in crate::terminal) fn place(it: &Tournament, player: &Entrant) -> usize {
    let key = |player: &Entrant| {
        let buchholz = (it.format == Format::Swiss).then_some(player.buchholz);
        (player.points, buchholz, player.sonneborn_berger, player.wins, player.losses)
    };
    it.players.iter().take_while(|other| key(other) != key(player)).count() + 1
}

pub(in crate::terminal) fn list(tournaments: &[Tournament]) -> String {
    if tournaments.is_empty() {
        return "There has been no tournament yet. The organiser can create one.".into();
    }
    let row = |it: &Tournament| {
        [it.tournament.to_string(), terms(it), it.entrants.to_string(), progress(it)]
    };
    let rows: Vec<_> = tournaments.iter().map(row).collect();
    columns(["#", "Tournament", "Players", ""], &rows).trim_end().into()
}

/// A pairing's X is then the player who opens, whatever side they end up with.
fn is_swap2(it: &Tournament) -> bool {
    it.start == Some(Start::Swap2)
}

fn heading(it: &Tournament) -> String {
    let heading = format!("Tournament {} ({}): {}.\n", it.tournament, terms(it), progress(it));
    heading + if it.players.is_empty() { "Nobody has entered." } else { "" }
}

pub(in crate::terminal) fn standings(it: &Tournament) -> String {
    if it.players.is_empty() {
        return heading(it);
    }
    let is_arena = it.format == Format::Arena;
    let row = |player: &Entrant| {
        let Entrant { name, wins, draws, losses, .. } = player;
        [
            place(it, player).to_string(),
            name.clone(),
            points(player.points),
            format!("{wins}-{draws}-{losses}"),
            if it.format == Format::Swiss { points(player.buchholz) } else { String::new() },
            if is_arena { String::new() } else { points(player.sonneborn_berger) },
            marks([(true, mark(player.kind)), (player.withdrawn, "withdrawn")]),
        ]
    };
    let (buchholz, sb, key) = match it.format {
        Format::Swiss => {
            ("Buchholz", "SB", "Ties: the opponents' points, then those of the beaten.")
        }
        Format::RoundRobin => ("", "SB", "Ties: the points of the beaten, and half of the drawn."),
        _ => ("", "", ""),
    };
    let rows: Vec<_> = it.players.iter().map(row).collect();
    let mut text =
        heading(it) + &columns(["#", "Player", "Points", "W-D-L", buchholz, sb, ""], &rows);
    let unnamed = (it.entrants as usize).saturating_sub(rows.len());
    text.extend((unnamed > 0).then(|| format!("  and {unnamed} more\n")));
    text.extend((!key.is_empty()).then(|| format!("  {FAINT}{key}{FAINT:#}\n")));
    text.trim_end().into()
}

/// The latest round's games, unless the tournament is over.
pub(in crate::terminal) fn pairings(it: &Tournament) -> Option<String> {
    let name = |place: u32| it.players.get(place as usize).map_or("?", |it| &it.name).to_owned();
    let is_current = |pairing: &&Pairing| match it.format {
        Format::Arena => !pairing.over,
        _ => pairing.round == it.round,
    };
    let row = |pairing: &Pairing| {
        let result = match pairing.result {
            _ if pairing.o.is_none() => "bye",
            Some(Outcome::X) => "1-0",
            Some(Outcome::O) => "0-1",
            Some(Outcome::Draw) => "½-½",
            None if pairing.over => "no result",
            None if pairing.deserted => "both are away",
            None => "playing",
        };
        let game = pairing.game.map(|game| game.to_string()).unwrap_or_default();
        [game, name(pairing.x), pairing.o.map(name).unwrap_or_default(), result.into()]
    };
    let rows: Vec<_> = it.pairings.iter().filter(is_current).map(row).collect();
    let (x, o) = if is_swap2(it) { ("Opens", "Chooses") } else { ("X", "O") };
    (it.state == Stage::Running && !rows.is_empty())
        .then(|| columns(["Game", x, o, ""], &rows).trim_end().into())
}

/// A row for each player, with their games in order: `+3x` is a win as X against number 3.
pub(in crate::terminal) fn cross(it: &Tournament) -> String {
    if it.players.is_empty() {
        return heading(it);
    }
    let mut pairings: Vec<&Pairing> = it.pairings.iter().collect();
    pairings.sort_by_key(|pairing| (pairing.round, pairing.game.map(|game| game.0)));
    let width = it.players.len().to_string().len() + 3;
    let row = |(index, player): (u32, &Entrant)| {
        let own = pairings.iter().filter(|pairing| pairing.x == index || pairing.o == Some(index));
        let mut results = Vec::new();
        for pairing in own {
            // A round that was missed leaves its column empty.
            let missed = (pairing.round.min(it.round) as usize).saturating_sub(results.len() + 1);
            results.extend(vec![".".to_owned(); missed.min(MOST_RESULTS)]);
            results.push(result(pairing, index));
        }
        let shown = &results[results.len().saturating_sub(MOST_RESULTS)..];
        let results = shown.iter().map(|result| format!("{result:width$}")).collect();
        [(index + 1).to_string(), player.name.clone(), points(player.points), results]
    };
    let rows: Vec<_> = (0..).zip(&it.players).map(row).collect();
    let table = columns(["#", "Player", "Points", "Games"], &rows);
    let x = if is_swap2(it) { "opener" } else { "X" };
    let key = format!("+3x won as {x} against number 3; - lost, = drew, ? playing, 0 no result");
    format!("{}{table}  {FAINT}{key}{FAINT:#}", heading(it))
}

fn result(pairing: &Pairing, player: u32) -> String {
    let Some(o) = pairing.o else { return "bye".into() };
    let (side, opponent, letter) =
        if pairing.x == player { (Side::X, o, 'x') } else { (Side::O, pairing.x, 'o') };
    let sign = match pairing.result.map(Outcome::winner) {
        Some(Some(winner)) if winner == side => '+',
        Some(Some(_)) => '-',
        Some(None) => '=',
        None if pairing.over => '0',
        None => '?',
    };
    format!("{sign}{}{letter}", u64::from(opponent) + 1)
}
