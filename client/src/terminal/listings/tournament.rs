//! A tournament in words and tables: its terms, standings and pairings.

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{
    Absence, Entrant, Format, Mark, Pairing, Stage, Start, Tie, TieBreak, Tournament, TournamentId,
    WonBy,
};

use super::{mark, marks, score};
use crate::drawing::{BOLD, FAINT, columns};
use crate::terminal::wording;
use crate::words;

/// Its name in quotes, or `tournament 3`.
pub(in crate::terminal) fn called(id: TournamentId, name: Option<&str>) -> String {
    name.map_or_else(|| format!("tournament {id}"), quoted)
}

pub(in crate::terminal) fn title(it: &Tournament) -> String {
    called(it.tournament, it.name.as_deref())
}

/// The title at the start of a sentence.
pub(in crate::terminal) fn subject(it: &Tournament) -> String {
    it.name.as_deref().map_or_else(|| format!("Tournament {}", it.tournament), quoted)
}

/// `Swiss, renju 5m+3, 5 rounds`.
pub(in crate::terminal) fn terms(it: &Tournament) -> String {
    let format = match it.format {
        Format::Swiss => "Swiss",
        Format::RoundRobin if it.double => "double round robin",
        Format::RoundRobin => "round robin",
        Format::Knockout => "knockout",
        Format::Arena => "arena",
        _ => "tournament",
    };
    let game = wording::terms(Some(it.rules), Some(it.clock), it.start);
    let rounds = it.rounds.map(|rounds| format!(", {}", words::count(rounds.into(), "round")));
    format!("{format}, {game}{}", rounds.unwrap_or_default())
}

pub(in crate::terminal) fn progress(it: &Tournament) -> String {
    match (it.state, it.rounds, it.ends_in_ms) {
        (Stage::Open, ..) => "open".into(),
        (Stage::Finished, ..) => "finished".into(),
        _ if it.stopping => "last games".into(),
        _ if it.held => "on hold".into(),
        _ if it.waiting => format!("round {} is over", it.round),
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

pub(in crate::terminal) fn list(tournaments: &[Tournament]) -> String {
    if tournaments.is_empty() {
        return "There has been no tournament yet. The organiser can create one.".into();
    }
    let row = |it: &Tournament| {
        let name = it.name.clone().unwrap_or_default();
        [it.tournament.to_string(), name, terms(it), it.entrants.to_string(), progress(it)]
    };
    let rows: Vec<_> = tournaments.iter().map(row).collect();
    columns(["#", "", "Tournament", "Players", ""], &rows).trim_end().into()
}

/// A pairing's X is then the player who opens, whatever side they end up with.
pub(super) fn is_swap2(it: &Tournament) -> bool {
    it.start == Some(Start::Swap2)
}

fn name_at(it: &Tournament, row: u32) -> String {
    it.players.get(row as usize).map_or("?", |it| &it.name).to_owned()
}

pub(super) fn heading(it: &Tournament) -> String {
    let heading = format!("{} ({}): {}.\n", subject(it), terms(it), progress(it));
    heading + if it.players.is_empty() { "Nobody has entered." } else { "" }
}

/// The table, or a knockout's bracket once it has begun.
pub(in crate::terminal) fn standings(it: &Tournament) -> String {
    if it.players.is_empty() {
        return heading(it);
    }
    let body = if it.ties.is_empty() || it.round == 0 { table(it) } else { bracket(it) };
    let winners = match &it.winners[..] {
        [] => String::new(),
        [winner] => format!("{BOLD}{winner} wins.{BOLD:#}"),
        winners => format!("{BOLD}First place is shared by {}.{BOLD:#}", winners.join(", ")),
    };
    (heading(it) + &body + &winners).trim_end().into()
}

fn table(it: &Tournament) -> String {
    let if_used = |tie_break, text: String| {
        if it.tie_breaks.contains(&tie_break) { text } else { String::new() }
    };
    let row = |player: &Entrant| {
        let Entrant { name, wins, draws, losses, absence, .. } = player;
        [
            player.place.to_string(),
            name.clone(),
            points(player.points),
            format!("{wins}-{draws}-{losses}"),
            if_used(TieBreak::Buchholz, points(player.buchholz)),
            player.direct_encounter.map(|place| place.to_string()).unwrap_or_default(),
            if_used(TieBreak::SonnebornBerger, points(player.sonneborn_berger)),
            marks([
                (true, mark(player.kind)),
                (player.withdrawn, "withdrawn"),
                (*absence == Some(Absence::Away), "not connected"),
                (*absence == Some(Absence::LeftOut), "sits the next round out"),
            ]),
        ]
    };
    let [buchholz, direct, sb] = [
        (TieBreak::Buchholz, "Buchholz"),
        (TieBreak::DirectEncounter, "Direct"),
        (TieBreak::SonnebornBerger, "SB"),
    ]
    .map(|(tie_break, title)| if_used(tie_break, title.into()));
    let rows: Vec<_> = it.players.iter().map(row).collect();
    let mut text = columns(["#", "Player", "Points", "W-D-L", &buchholz, &direct, &sb, ""], &rows);
    let unnamed = (it.entrants as usize).saturating_sub(rows.len());
    text.extend((unnamed > 0).then(|| format!("  and {unnamed} more\n")));
    let key: Vec<_> = it.tie_breaks.iter().map(|&tie_break| explained(tie_break)).collect();
    text.extend(
        (!key.is_empty()).then(|| format!("  {FAINT}Ties: {}.{FAINT:#}\n", key.join(", then "))),
    );
    text
}

fn explained(tie_break: TieBreak) -> &'static str {
    match tie_break {
        TieBreak::Buchholz => "the opponents' points",
        TieBreak::DirectEncounter => "their own games",
        TieBreak::SonnebornBerger => "the beaten's points",
        TieBreak::Wins => "wins",
        TieBreak::Losses => "fewer losses",
        _ => "another rule",
    }
}

/// The latest round's games, unless the tournament is over.
pub(in crate::terminal) fn pairings(it: &Tournament) -> Option<String> {
    let name = |row| name_at(it, row);
    let is_current = |pairing: &&Pairing| match it.format {
        Format::Arena => !pairing.over,
        _ => pairing.round == it.round,
    };
    let row = |pairing: &Pairing| {
        let result = match pairing.result {
            _ if pairing.o.is_none() => "bye",
            Some(result) => score(result),
            None if pairing.over => "no result",
            None if pairing.deserted => "both are away",
            None => "playing",
        };
        let mark = marks([
            (pairing.mark == Some(Mark::Forfeit), "forfeit"),
            (pairing.mark == Some(Mark::Corrected), "corrected"),
        ]);
        let game = pairing.game.map(|game| game.to_string()).unwrap_or_default();
        [game, name(pairing.x), pairing.o.map(name).unwrap_or_default(), result.into(), mark]
    };
    let rows: Vec<_> = it.pairings.iter().filter(is_current).map(row).collect();
    let (x, o) = if is_swap2(it) { ("Opens", "Chooses") } else { ("X", "O") };
    (it.state == Stage::Running && !rows.is_empty())
        .then(|| columns(["Game", x, o, "", ""], &rows).trim_end().into())
}

/// A row for each tie of which a player is known.
fn bracket(it: &Tournament) -> String {
    let last = it.ties.last().map_or(0, |tie| tie.round);
    let row = |tie: &Tie| {
        let round = match last.saturating_sub(tie.round) {
            0 => "final".into(),
            1 => "semi-final".into(),
            2 => "quarter-final".into(),
            _ => format!("round {}", tie.round),
        };
        let [upper, lower] =
            [tie.upper, tie.lower].map(|at| at.map_or(String::new(), |at| name_at(it, at)));
        let has_begun = tie.round <= it.round && tie.upper.and(tie.lower).is_some();
        let score = format!("{}-{}", points(tie.upper_points), points(tie.lower_points));
        let how = match tie.by {
            Some(WonBy::Bye) => "has a bye",
            Some(WonBy::Walkover) => "wins by walkover",
            Some(WonBy::Seed) => "wins as the higher seed",
            Some(WonBy::EarlierResult) => "went on before a correction",
            _ => "wins",
        };
        let winner = tie.winner.map(|at| format!("{} {how}", name_at(it, at)));
        [
            round,
            upper,
            if has_begun { score } else { String::new() },
            lower,
            winner.unwrap_or_default(),
        ]
    };
    let rows: Vec<_> =
        it.ties.iter().filter(|tie| tie.upper.or(tie.lower).is_some()).map(row).collect();
    columns(["Round", "Tie", "", "", ""], &rows)
}
