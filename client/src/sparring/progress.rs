//! What a history shows of a player's progress: their level over time, and their usual mistakes.

use std::collections::BTreeMap;

use inarow_coach::words::count;
use inarow_coach::{COUNTED_GAMES, Coach, Findings, Mistake, Note};
use inarow_protocol::Rules;
use inarow_records::SavedGame;

use super::Ladder;
use super::history::{self, Fate, Tally};
use super::notebook::{NotebookFile, own_game};
use crate::drawing::columns;
use crate::failure::warn;

/// A rule set's games are summed up in at most so many stretches, of at least so many games.
const MOST_STRETCHES: usize = 6;
const SHORTEST_STRETCH: usize = 5;
const MOST_KINDS: usize = 4;

/// `3 days ago`.
pub(super) fn when(game: &SavedGame) -> String {
    let Some(age) = game.finished.and_then(|finished| history::now().checked_sub(finished)) else {
        return String::new();
    };
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|&(seconds, _)| age >= seconds) {
        Some((seconds, unit)) => format!("{} ago", count(age / seconds, unit)),
        None => "just now".into(),
    }
}

/// The levels that the player met and beat, from their first games against the bot to their last.
pub(super) fn levels(games: &[SavedGame]) -> String {
    let mut by_rules: BTreeMap<Rules, Vec<&SavedGame>> = BTreeMap::new();
    for game in games.iter().filter(|game| game.level.is_some() && game.you.is_some()) {
        by_rules.entry(game.record.rules).or_default().push(game);
    }
    let stretches = by_rules.values().flat_map(|games| {
        games.chunks(games.len().div_ceil(MOST_STRETCHES).max(SHORTEST_STRETCH)).filter_map(stretch)
    });
    let rows: Vec<_> = stretches.collect();
    if rows.is_empty() {
        return String::new();
    }
    let header = ["Rules", "Games", "Until", "Mean level", "Score", "Best beaten unaided"];
    let mut ladder = Ladder::stored();
    let standings = by_rules.keys().filter_map(|&rules| Some(ladder.standing(rules)? + "\n"));
    format!("Your level over time:\n{}{}\n", columns(header, &rows), standings.collect::<String>())
}

fn stretch(games: &[&SavedGame]) -> Option<[String; 6]> {
    let (first, last, mut tally) = (games.first()?, games.last()?, Tally::default());
    games.iter().filter_map(|game| history::fate(game)).for_each(|fate| tally.add(fate));
    let tenths: f64 = games.iter().filter_map(|game| Some(f64::from(game.level?.tenths()))).sum();
    let wins = games.iter().filter(|game| history::fate(game) == Some(Fate::Won) && !game.helped);
    Some([
        last.record.rules.name(),
        match games.len() {
            1 => last.record.game.to_string(),
            _ => format!("{}-{}", first.record.game, last.record.game),
        },
        when(last),
        format!("{:.1}", tenths / 10.0 / games.len() as f64),
        tally.score(),
        wins.filter_map(|game| game.level).max().map_or("-".into(), |it| format!("level {it}")),
    ])
}

/// The kinds of mistake in the latest games, the most frequent first, and the puzzle ratings.
pub(super) fn habits(games: &[SavedGame]) -> String {
    let recent: Vec<_> = games.iter().rev().filter_map(own_game).take(COUNTED_GAMES).collect();
    let mut file = NotebookFile::open().unwrap_or_else(|error| {
        warn(format!("{error:#}"));
        NotebookFile::default()
    });
    let mut coach = Coach::default();
    let bar = crate::progress::bar(recent.len() as u64).with_message("looking for mistakes");
    for own in bar.wrap_iter(recent.iter().rev()) {
        if file.notebook().findings_of(own).is_none()
            && let Some(findings) = Findings::skim(&mut coach, own)
        {
            file.add(Note::Findings(findings, None));
        }
    }
    let notebook = file.notebook();
    let kinds = notebook.mistakes(recent.iter().filter_map(|own| notebook.findings_of(own)));
    let mut text = String::new();
    if !kinds.is_empty() {
        let games = count(recent.len() as u64, "game");
        let row = |&(kind, times): &(Mistake, u32)| [times.to_string(), kind.name().into()];
        let rows: Vec<_> = kinds.iter().take(MOST_KINDS).map(row).collect();
        text = format!("Your usual mistakes, over {games}:\n");
        text += &(columns(["Times", "You"], &rows) + "\n");
    }
    for (rules, training) in notebook.puzzles() {
        if training.tried > 0 {
            let (rating, solved, tried) = (training.rating, training.solved, training.tried);
            let rules = rules.name();
            text += &format!("Puzzles on {rules}: rated {rating}, {solved} of {tried} solved.\n");
        }
    }
    text
}
