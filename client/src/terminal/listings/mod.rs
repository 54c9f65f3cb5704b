//! The lists that the prompt can show: who and what is here, the standings and the ratings.

pub(super) mod cross;
pub(super) mod tournament;

use inarow_protocol::Outcome;
use inarow_protocol::v2::{
    Activity, GameListing, Games, History, Kind, PastGame, PlayerListing, Players, Rating, Ratings,
    SeekListing, Standing,
};

use super::wording;
use crate::drawing::columns;

pub(super) fn lobby(Games { games, waiting, .. }: &Games) -> String {
    let mut text = String::new();
    if games.is_empty() {
        text += "No public game is being played.\n";
    } else {
        let row = |listed: &GameListing| {
            let GameListing { game, rules, x, o, plies, start, .. } = listed.clone();
            [game.to_string(), wording::terms(Some(rules), None, start), x, o, plies.to_string()]
        };
        let rows: Vec<_> = games.iter().map(row).collect();
        text += &columns(["Game", "Rules", "X", "O", "Moves"], &rows);
    }
    if waiting.is_empty() {
        return text + "Nobody is waiting for an opponent.";
    }
    let or_any = |terms: String| if terms.is_empty() { "any".into() } else { terms };
    let row = |seek: &SeekListing| {
        let rules = or_any(wording::terms(seek.rules, None, seek.start));
        [seek.name.clone(), rules, or_any(wording::terms(None, seek.clock, None))]
    };
    let rows: Vec<_> = waiting.iter().map(row).collect();
    text + columns(["Waiting", "Rules", "Clock"], &rows).trim_end()
}

/// A mark stands in a column of its own, so that no name can pass for it.
fn mark(kind: Kind) -> &'static str {
    match kind {
        Kind::Program => "program",
        Kind::Bot => "the server's bot",
        _ => "",
    }
}

fn marks<const N: usize>(marks: [(bool, &str); N]) -> String {
    let present = marks.into_iter().filter(|(holds, mark)| *holds && !mark.is_empty());
    present.map(|(_, mark)| mark).collect::<Vec<_>>().join(", ")
}

pub(super) fn players(Players { players, count, .. }: &Players) -> String {
    let row = |player: &PlayerListing| {
        let game = player.game.map(|game| format!(" game {game}")).unwrap_or_default();
        let activity = match player.state {
            Activity::Idle => "free".into(),
            Activity::Seeking => "waiting for a game".into(),
            Activity::Playing => format!("playing{game}"),
            Activity::Watching => format!("watching{game}"),
            _ => "busy".into(),
        };
        let kind = (true, mark(player.kind));
        let marks = marks([(player.organiser, "organiser"), kind, (player.muted, "muted")]);
        [player.name.clone(), activity, marks]
    };
    let rows: Vec<_> = players.iter().map(row).collect();
    let mut text = columns(["Here", "Doing", ""], &rows);
    let unnamed = (*count as usize).saturating_sub(players.len());
    text.extend((unnamed > 0).then(|| format!("  and {unnamed} more")));
    text.trim_end().into()
}

pub(super) fn standings(players: &[Standing]) -> String {
    if players.is_empty() {
        return "No game has been finished on this server yet.".into();
    }
    let row = |(rank, player): (usize, &Standing)| {
        let [won, drawn, lost] = [player.wins, player.draws, player.losses].map(|n| n.to_string());
        let rank = if player.kind == Kind::Bot { String::new() } else { rank.to_string() };
        [rank, player.name.clone(), won, drawn, lost, mark(player.kind).into()]
    };
    let rows: Vec<_> = (1..).zip(players).map(row).collect();
    columns(["#", "Player", "Won", "Drawn", "Lost", ""], &rows).trim_end().into()
}

pub(super) fn ratings(Ratings { rules, players, recounting, .. }: &Ratings) -> String {
    let rules = rules.name();
    if players.is_empty() {
        return format!("Nobody has a rating in {rules} yet. A game with a clock is rated.");
    }
    let row = |player: &Rating| {
        let Rating { name, rating, deviation, games, .. } = player;
        let marks = marks([(player.provisional, "provisional"), (true, mark(player.kind))]);
        [name.clone(), rating.to_string(), deviation.to_string(), games.to_string(), marks]
    };
    let rows: Vec<_> = players.iter().map(row).collect();
    let table = columns(["Player", "Rating", "±", "Games", ""], &rows);
    let note = if *recounting { "A correction has yet to reach some of them." } else { "" };
    format!("Ratings in {rules}:\n{table}{note}").trim_end().into()
}

fn score(result: Outcome) -> &'static str {
    match result {
        Outcome::X => "1-0",
        Outcome::O => "0-1",
        Outcome::Draw => "½-½",
    }
}

pub(super) fn results(History { games, more, .. }: &History) -> String {
    let Some(oldest) = games.last() else { return "No game has been finished.".into() };
    let row = |past: &PastGame| {
        let of = past.tournament.map(|id| tournament::called(id, past.tournament_name.as_deref()));
        let marks =
            marks([(true, &of.unwrap_or_default()), (past.corrected_from.is_some(), "corrected")]);
        let result = past.standing().map_or("annulled", score);
        [past.game.to_string(), past.x.clone(), past.o.clone(), result.into(), marks]
    };
    let rows: Vec<_> = games.iter().rev().map(row).collect();
    let older =
        more.then(|| format!("For older ones: results {}", oldest.game.0.saturating_sub(1)));
    (columns(["Game", "X", "O", "", ""], &rows) + &older.unwrap_or_default()).trim_end().into()
}
