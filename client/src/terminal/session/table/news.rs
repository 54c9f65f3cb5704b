//! What the server says of a game in progress, checked against our own copy and put into words.

use std::time::Duration;

use inarow_protocol::v2::{Away, Back, Event, Moved, Rated, Undone};
use inarow_protocol::{GameId, Offer, Side};

use super::{Absence, Rematch, Table, noun, taken_back};
use crate::drawing::{BOLD, side_style, stone};
use crate::terminal::session::fault::Fault;
use crate::terminal::session::output::{LONGEST_COUNTDOWN, Output};

impl Table {
    /// Takes in an event, if it is news of a game that is not its end. With `is_coached`, the coach
    /// looks at each of our moves against the bot.
    pub(in crate::terminal::session) fn hear(
        &mut self,
        event: &Event,
        is_coached: bool,
        out: &mut Output,
    ) -> Result<(), Fault> {
        match event {
            Event::Moved(moved) => self.on_moved(moved, is_coached, out)?,
            Event::Chosen(chosen) => self.on_chosen(chosen, out)?,
            Event::Undone(undone) => self.on_undone(undone, out)?,
            Event::Offered(offered) => self.on_offered(offered.what, offered.by, out),
            Event::Declined(declined) => self.on_declined(declined.what, out),
            Event::Away(away) => self.on_away(away, out)?,
            Event::Back(back) => self.on_back(back, out)?,
            Event::Rated(rated) if rated.game == self.id => self.on_rated(rated, out),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn check_is_about(&self, game: GameId) -> Result<(), Fault> {
        if game != self.id {
            return Err(Fault::impossible(format!("news of game {game} during game {}", self.id)));
        }
        Ok(())
    }

    fn on_moved(&mut self, moved: &Moved, is_coached: bool, out: &mut Output) -> Result<(), Fault> {
        let &Moved { game, side, cell, .. } = moved;
        self.check_is_about(game)?;
        let (shown, actor) =
            (format!("{0}{cell}{0:#}", side_style(side)), self.actor().unwrap_or(side));
        let is_opening = self.swap2.is_some();
        let text = if is_opening {
            format!("{} {} at {shown}.", self.does(actor, "place"), stone(side))
        } else {
            format!("{} {shown}.", self.does(actor, "play"))
        };
        self.apply(moved.clone(), out.now)?;
        out.print(text);
        self.show(out);
        self.guide(out);
        if self.is_against_the_bot() && !is_opening && self.you == Some(side) {
            self.judge_our_move(is_coached, out);
        }
        Ok(())
    }

    fn on_undone(&mut self, undone: &Undone, out: &mut Output) -> Result<(), Fault> {
        self.check_is_about(undone.game)?;
        let mut text = taken_back(self.game.moves().get(undone.moves.len()..).unwrap_or_default());
        text.extend(self.rated.then_some(" The game is no longer rated."));
        self.practice.scored |= self.ending.is_some();
        self.practice.helped |= self.level.is_some();
        self.apply(undone.clone(), out.now)?;
        self.stop_coaching();
        out.print(text);
        out.set_board(&self.game, true);
        out.draw();
        Ok(())
    }

    fn on_offered(&mut self, what: Offer, by: Side, out: &mut Output) {
        if self.you == Some(by) {
            return;
        }
        let asks = format!("{} asks for {}.", self.names[by], noun(what));
        let text = match what {
            _ if self.you.is_none() => asks,
            Offer::Draw => format!("{asks} Type {BOLD}draw{BOLD:#} to accept, or decline."),
            Offer::Undo => format!("{asks} Type {BOLD}undo{BOLD:#} to allow it, or decline."),
            Offer::Rematch => format!("{asks} Type {BOLD}rematch{BOLD:#} to accept, or decline."),
        };
        self.offers.retain(|&other| other != what);
        self.offers.extend(self.you.map(|_| what));
        if what == Offer::Rematch {
            self.rematch = Rematch::Possible;
        }
        out.notify(text);
    }

    fn on_declined(&mut self, what: Offer, out: &mut Output) {
        if what == Offer::Rematch {
            self.rematch = Rematch::Off;
        }
        out.notify(format!("{} does not agree to {}.", self.opponent(), noun(what)));
    }

    fn on_away(&mut self, away: &Away, out: &mut Output) -> Result<(), Fault> {
        let &Away { side, grace_ms, awaited, paused, .. } = away;
        self.set_clocks(away.clone().into(), out)?;
        let grace = Duration::from_millis(grace_ms).min(LONGEST_COUNTDOWN);
        let forfeits_at = (!paused).then(|| out.now + grace);
        let before = self.away[side].replace(Absence { forfeits_at, stops_the_clock: awaited });
        let (name, seconds) = (&self.names[side], grace.as_secs_f64().ceil());
        let state = if awaited { "is not at the board" } else { "has lost the connection" };
        if self.ending.is_some() {
            out.notify(format!("{name} is away from the table."));
        } else if !paused {
            let more = self.you.map(|_| format!(" For more: {BOLD}wait{BOLD:#}"));
            let more = more.unwrap_or_default();
            out.notify(format!("{name} {state}, and has {seconds} s to come back.{more}"));
        } else if before.is_none() {
            out.notify(format!("{name} {state}."));
        }
        Ok(())
    }

    fn on_back(&mut self, back: &Back, out: &mut Output) -> Result<(), Fault> {
        self.set_clocks(back.clone().into(), out)?;
        if self.away[back.side].take().is_some() {
            out.notify(format!("{} is back.", self.names[back.side]));
        }
        Ok(())
    }

    fn set_clocks(&mut self, event: Event, out: &Output) -> Result<(), Fault> {
        self.timed_at = out.now;
        self.mirror.apply(&event).map_err(Fault::impossible)
    }

    fn on_rated(&self, Rated { ratings, change, .. }: &Rated, out: &mut Output) {
        let now = |side| format!("{} {} ({:+})", self.name(side), ratings[side], change[side]);
        let [x, o] = Side::BOTH.map(now);
        out.print(format!("Ratings: {x}, {o}."));
    }
}
