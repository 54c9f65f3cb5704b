//! Every way in which a game ends.

use inarow_protocol::v2::{Aborted, Ended, ErrorCode};
use inarow_protocol::{BySide, Outcome, Reason, Record, Side};

use super::{Phase, Table};
use crate::hub::context::Context;
use crate::hub::io::GameEnd;
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::{Change, Finished, Stakes};

impl Table {
    pub(in crate::hub) fn resign(&mut self, side: Side, context: &mut Context) -> Handled {
        self.check_live()?;
        self.finish(Outcome::win_for(!side), Reason::Resign, context);
        Ok(())
    }

    /// The player whom the game waits for is out of time.
    pub(in crate::hub) fn flag(&mut self, context: &mut Context) {
        self.finish(Outcome::win_for(!self.actor()), Reason::Time, context);
    }

    /// Whether both sides have moved.
    pub(in crate::hub) fn has_begun(&self) -> bool {
        Side::BOTH.iter().all(|&side| self.referee.has_acted(side))
    }

    pub(in crate::hub) fn abort(&mut self, side: Side, context: &mut Context) -> Handled {
        self.check_live()?;
        if self.terms.tournament.is_some() {
            return Err(Refusal::not_allowed("a tournament's game cannot be aborted"));
        }
        if self.has_begun() {
            let message = "both sides have moved: offer a draw, or resign";
            return Err(Refusal::new(ErrorCode::BadOffer, message));
        }
        self.call_off(format!("{} aborted the game.", self.names()[side]), context);
        Ok(())
    }

    pub(in crate::hub) fn end_by_ruling(&mut self, result: Option<Outcome>, context: &mut Context) {
        let Some(result) = result else {
            return self.call_off("The organiser called the game off.".into(), context);
        };
        let reason = if result == Outcome::Draw { Reason::Agreement } else { Reason::Resign };
        let note = "The organiser gave this result.".to_owned();
        self.stop_play(context);
        self.close(Ended::new(self.id, result, reason).note(note), context);
    }

    /// Ends the game off the board.
    pub(super) fn finish(&mut self, result: Outcome, reason: Reason, context: &mut Context) {
        self.stop_play(context);
        self.close(Ended::new(self.id, result, reason), context);
    }

    fn stop_play(&mut self, context: &mut Context) {
        self.end_turn(context);
        self.lapse_offers(None, context);
    }

    pub(super) fn close(&mut self, mut ended: Ended, context: &mut Context) {
        let Ended { result, reason, .. } = ended;
        tracing::info!(game = self.id.0, ?result, %reason, "game ended");
        let no_shows = BySide::from_fn(|side| {
            self.terms.tournament.is_some()
                && reason.is_forfeit()
                && result != Outcome::win_for(side)
                && !self.referee.has_acted(side)
        });
        let no_show = Side::BOTH.into_iter().find(|&side| no_shows[side]);
        if let Some(side) = no_show {
            ended.note = Some(format!("{} did not show up.", self.names()[side]));
        }
        if no_show.is_some() || self.terms.tournament.is_none() && !self.has_begun() {
            ended.unrated = std::mem::take(&mut self.stakes.rated);
        }
        self.count_out(context);
        let BySide { x, o } = self.names().map(String::from);
        let (rules, moves) = (self.rules(), self.moves().to_vec());
        context.keep(Change::Finished(Box::new(Finished {
            record: Record { game: self.id.0, rules, x, o, moves, result, reason },
            start: self.referee.start,
            opening: self.referee.opening,
            terms: self.terms,
            opener: self.opener,
            players: BySide::from_fn(|side| self.occupants[side].player),
            stakes: self.stakes,
        })));
        for side in Side::BOTH.into_iter().filter(|&side| self.occupants[side].conn().is_none()) {
            self.keep_unheard(side, context);
        }
        self.tell_all(ended.clone(), context);
        self.phase = Phase::Ended(Box::new(ended));
        for side in Side::BOTH.into_iter().filter(|&side| self.is_held(side)) {
            self.hold_finished_seat(side, context);
        }
        context.ended.push(GameEnd { no_shows, ..self.game_end(Some(result)) });
    }

    fn call_off(&mut self, note: String, context: &mut Context) {
        tracing::info!(game = self.id.0, "game aborted");
        self.stop_play(context);
        self.count_out(context);
        (self.phase, self.stakes) = (Phase::Aborted, Stakes::default());
        context.keep(Change::Aborted(self.id));
        self.tell_all(Aborted::new(self.id).note(note), context);
        context.ended.push(self.game_end(None));
    }

    fn game_end(&self, result: Option<Outcome>) -> GameEnd {
        GameEnd {
            game: self.id,
            result,
            aborted: matches!(self.phase, Phase::Aborted),
            rated: self.stakes.rated,
            tournament: self.terms.tournament,
            members: BySide::from_fn(|side| self.occupants[side].player.member()),
            no_shows: BySide::default(),
            conns: BySide::from_fn(|side| self.occupants[side].conn()),
        }
    }
}
