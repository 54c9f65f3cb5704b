//! The end of a game: the result, the running score, the history, and the next level.

use std::time::Instant;

use inarow_protocol::v2::{Aborted, Ended, Rated};
use inarow_protocol::{Level, Outcome, Reason, Side};
use inarow_records::{SavedGame, can_end};

use super::record::played;
use super::table::{Rematch, Table};
use super::{Effect, Fault, Goal, Input, Phase, Session};
use crate::drawing::BOLD;
use crate::sparring::history::{self, Fate, Tally};
use crate::words;

/// The results against one opponent, in a row.
#[derive(Default)]
pub(super) struct RunningScore {
    opponent: Option<(String, Option<Level>)>,
    tally: Tally,
}

impl RunningScore {
    pub(super) fn has_begun(&self) -> bool {
        self.opponent.is_some()
    }

    /// Counts a game, and words the score once there is more than that game in it.
    fn add(&mut self, name: &str, level: Option<Level>, fate: Fate) -> Option<String> {
        let opponent = Some((name.into(), level));
        if self.opponent != opponent {
            *self = Self { opponent, tally: Tally::default() };
        }
        self.tally.add(fate);
        let Tally { won, drawn, lost } = self.tally;
        let draws =
            if drawn > 0 { format!(", {}", words::count(drawn, "draw")) } else { "".into() };
        (self.tally.games() > 1).then(|| format!("Score: you {won}, {name} {lost}{draws}."))
    }
}

impl Session {
    pub(super) fn on_ended(&mut self, ended: Ended) -> Result<(), Fault> {
        let (now, game) = (self.now, ended.game);
        let Some(table) = self.table_of(game)? else { return Ok(()) };
        // A server may repeat the end to a player who connects again.
        if table.ending.is_some() {
            return Ok(());
        }
        let (text, played) = end(table, ended, now)?;
        self.last_ended = Some(game);
        if self.draw_at.is_some() {
            self.draw();
        }
        self.print(text);
        match history::fate(&played) {
            Some(fate) => self.after_our_game(played, fate),
            None => self.stop_watching_on_a_pipe(),
        }
        Ok(())
    }

    fn stop_watching_on_a_pipe(&mut self) {
        if self.input == Input::Pipe && self.settings.goal != Goal::Lobby {
            self.effects.push_back(Effect::Exit);
        }
    }

    fn after_our_game(&mut self, played: SavedGame, fate: Fate) {
        let Some(table) = self.table().filter(|_| !self.is_leaving()) else {
            return self.effects.push_back(Effect::Keep(played.into()));
        };
        let choices = match (table.level, fate) {
            _ if table.tournament.is_some() => "standings, lobby (the games to watch), review",
            (Some(_), Fate::Lost) => "review (where it turned), undo, level N, new RULES, quit",
            (Some(_), _) => "review, level N, new RULES, quit",
            _ if table.rematch == Rematch::Off => "new (another opponent), review, quit",
            _ => "rematch, new (another opponent), review, say TEXT, quit",
        };
        let (name, level, is_scored) =
            (table.opponent().to_owned(), table.level, table.practice.scored);
        let score = if is_scored { None } else { self.score.add(&name, level, fate) };
        let ladder = self.ladder.note(&played);
        [score, ladder].into_iter().flatten().for_each(|text| self.print(text));
        self.effects.push_back(Effect::Keep(played.into()));
        self.print(format!("Next: {choices}."));
        self.coaching.forget();
    }

    pub(super) fn on_aborted(&mut self, Aborted { game, note, .. }: Aborted) {
        let Some(table) = self.table().filter(|table| table.id == game) else { return };
        if table.you.is_none() {
            self.stop_watching_on_a_pipe();
        }
        (self.phase, self.draw_at) = (Phase::Lobby, None);
        self.coaching.forget();
        let note = note.unwrap_or("The game is called off.".into());
        self.print(format!("{BOLD}{note}{BOLD:#} It counts for nobody."));
    }

    pub(super) fn on_rated(&mut self, Rated { game, ratings, change, .. }: &Rated) {
        if let Some(table) = self.table().filter(|table| table.id == *game) {
            let now = |side| format!("{} {} ({:+})", table.name(side), ratings[side], change[side]);
            let [x, o] = Side::BOTH.map(now);
            self.print(format!("Ratings: {x}, {o}."));
        }
    }
}

/// Ends the table's game, and gives the result in words and as a record.
pub(super) fn end(
    table: &mut Table,
    ended: Ended,
    now: Instant,
) -> Result<(String, SavedGame), Fault> {
    let Ended { result, reason, .. } = ended;
    // A record that contradicts itself could not be read back.
    if !can_end(&table.game, result, reason) {
        return Err(Fault::impossible("a result that the board denies"));
    }
    let text = match &ended.note {
        Some(note) => match result.winner() {
            Some(side) => format!("{note} {BOLD}{}.{BOLD:#}", table.does(side, "win")),
            None if reason == Reason::Abandoned => format!("{BOLD}{note}{BOLD:#}"),
            None => format!("{note} {BOLD}A draw.{BOLD:#}"),
        },
        None => format!("{BOLD}{}{BOLD:#}", in_words(table, result, reason)),
    };
    table.apply(ended, now)?;
    (table.away, table.is_found_again) = Default::default();
    if reason == Reason::Abandoned && table.level.is_none() || table.tournament.is_some() {
        table.rematch = Rematch::Off;
    }
    Ok((text, played(table, result, reason)))
}

fn in_words(table: &Table, result: Outcome, reason: Reason) -> String {
    let Some(winner) = result.winner() else { return format!("A draw {}.", words::how(reason)) };
    let wins = table.does(winner, "win");
    match reason {
        Reason::Line => format!("{wins} with {} in a row!", table.game.rules().run()),
        Reason::Resign => format!("{}. {wins}.", table.does(!winner, "resign")),
        Reason::Abandoned => format!("{wins}: {} left.", table.name(!winner)),
        _ => format!("{wins} {}.", words::how(reason)),
    }
}
