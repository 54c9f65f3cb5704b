//! The end of a game: the result, the running score, the history, and the next level.

use inarow_protocol::{Ending, GameId, Level, Outcome, Reason, Record};

use super::table::{Rematch, Table};
use super::{Effect, Fault, Input, Session, Thinking};
use crate::drawing::BOLD;
use crate::records::can_end;
use crate::sparring::history::{Fate, Played, Tally};
use crate::sparring::words;

/// The results against one opponent, in a row.
#[derive(Default)]
pub(super) struct Score {
    opponent: Option<(String, Option<Level>)>,
    tally: Tally,
}

impl Score {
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
    pub(super) fn on_ended(
        &mut self,
        game: GameId,
        result: Outcome,
        reason: Reason,
    ) -> Result<(), Fault> {
        let Some(table) = self.table_of(game)? else { return Ok(()) };
        // A record that contradicts itself could not be read back.
        if !can_end(&table.game, result, reason) {
            return Err(Fault::impossible("a result that the board denies"));
        }
        // A server may repeat the end to a player who connects again.
        if table.ending.replace(Ending { result, reason, line: None }).is_some() {
            return Ok(());
        }
        (table.sent, table.offer, table.offering) = (None, None, None);
        (table.away, table.is_found_again) = Default::default();
        if reason == Reason::Abandoned && table.level.is_none() {
            table.rematch = Rematch::Off;
        }
        let verdict = match (result.winner(), reason) {
            (None, _) => format!("A draw {}.", words::how(reason)),
            (Some(winner), Reason::Line) => {
                format!("{} with {} in a row!", table.does(winner, "win"), table.game.rules().run())
            }
            (Some(winner), Reason::Resign) => {
                format!("{}. {}.", table.does(!winner, "resign"), table.does(winner, "win"))
            }
            (Some(winner), Reason::Abandoned) => {
                format!("{}: {} left.", table.does(winner, "win"), table.names[!winner])
            }
            (Some(winner), _) => format!("{} {}.", table.does(winner, "win"), words::how(reason)),
        };
        let played = played(table, result, reason);
        if self.draw_at.is_some() {
            self.draw();
        }
        self.thinking.take_if(|thinking| matches!(thinking, Thinking::Hint { .. }));
        self.print(format!("{BOLD}{verdict}{BOLD:#}"));
        match played.fate() {
            Some(fate) => self.after_our_game(played, fate),
            None if self.input == Input::Pipe => self.effects.push(Effect::Exit),
            None => {}
        }
        Ok(())
    }

    fn after_our_game(&mut self, played: Played, fate: Fate) {
        let Some(table) = self.table().filter(|_| !self.is_leaving()) else {
            return self.effects.push(Effect::Keep(played));
        };
        let has_left = table.rematch == Rematch::Off;
        let (name, is_scored) = (table.opponent().to_owned(), table.terms.scored);
        let score = if is_scored { None } else { self.score.add(&name, played.level, fate) };
        self.ladder.note(&played);
        let next = self.ladder.level(played.record.rules);
        let ladder = played.level.filter(|_| played.auto).and_then(|level| match fate {
            _ if next > level => Some(format!("You move up to level {next}.")),
            _ if next < level => Some(format!("The next game is at level {next}, one down.")),
            Fate::Won if played.helped => Some(format!("A win with help keeps level {next}.")),
            _ => None,
        });
        let choices = match (played.level, fate) {
            (Some(_), Fate::Lost) => "review (where it turned), undo, level N, new RULES, quit",
            (Some(_), _) => "review, level N, new RULES, quit",
            (None, _) if has_left => "new (another opponent), review, quit",
            (None, _) => "rematch, new (another opponent), review, say TEXT, quit",
        };
        self.effects.extend([score, ladder].into_iter().flatten().map(Effect::Print));
        self.effects.push(Effect::Keep(played));
        self.print(format!("Next: {choices}."));
        self.pass_on_remark();
    }
}

fn played(table: &Table, result: Outcome, reason: Reason) -> Played {
    let (names, moves) = (table.names.clone(), table.game.moves().to_vec());
    let rules = table.game.rules();
    let is_practice = table.level.is_some();
    Played {
        record: Record { game: table.id.0, rules, x: names.x, o: names.o, moves, result, reason },
        you: table.you,
        level: table.level,
        auto: is_practice && table.terms.auto,
        helped: is_practice && table.terms.helped,
        finished: None,
    }
}
