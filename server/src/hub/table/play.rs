//! Moves, turns, the end of a game, and the way back from it.

use inarow_protocol::{
    BySide, Cell, Ending, ErrorCode, Event, MoveError, Outcome, Reason, Record, Side,
};

use super::Table;
use super::seats::Presence;
use crate::hub::io::{Refusal, Verdict};
use crate::hub::timers::Timer;
use crate::hub::{Change, Finished, House, Player};

impl Table {
    pub(in crate::hub) fn play(
        &mut self,
        side: Side,
        cell: Cell,
        claimed_ply: Option<u16>,
        house: &mut House,
    ) -> Verdict {
        self.check_live()?;
        let ply = self.game.moves().len() as u16 + 1;
        if let Some(claimed) = claimed_ply.filter(|&claimed| claimed != ply) {
            let message =
                format!("the next move is number {ply}, not {claimed}: look at the board");
            return Err(Refusal::new(ErrorCode::StaleMove, message));
        }
        if self.turn() != side {
            let message = format!("it is {}'s turn: wait for that move", !side);
            return Err(Refusal::new(ErrorCode::NotYourTurn, message));
        }
        self.game.play(cell).map_err(|cause| {
            let occupied = matches!(cause, MoveError::Occupied(_));
            let code = if occupied { ErrorCode::Occupied } else { ErrorCode::OffBoard };
            Refusal::new(code, format!("{cause}: choose another cell"))
        })?;

        house.tally.moves += 1;
        self.end_turn(house);
        if let Some(clocks) = &mut self.clocks {
            clocks.add_increment(side);
        }
        self.lapse_offers(Some(side), house);
        let (turn, left_ms) = (self.game.turn(), self.left_ms(house));
        self.tell_all(&Event::Moved { game: self.id, ply, side, cell, turn, left_ms }, house);
        if let Some(ending) = self.game.ending().cloned() {
            self.close(ending, house);
        } else {
            self.keep_progress(house);
            self.begin_turn(house);
        }
        Ok(())
    }

    pub(in crate::hub) fn resign(&mut self, side: Side, house: &mut House) -> Verdict {
        self.check_live()?;
        self.finish(Outcome::win_for(!side), Reason::Resign, house);
        Ok(())
    }

    /// The side to move is out of time.
    pub(in crate::hub) fn flag(&mut self, house: &mut House) {
        self.finish(Outcome::win_for(!self.turn()), Reason::Time, house);
    }

    pub(super) fn check_live(&self) -> Verdict {
        let over = || Refusal::new(ErrorCode::NotPlaying, "the game is over: seek another");
        self.is_live().then_some(()).ok_or_else(over)
    }

    pub(super) fn begin_turn(&mut self, house: &mut House) {
        let side = self.turn();
        if let Player::Bot(level) = self.player(side) {
            self.ask_bot(level, house);
        } else if let Some(clocks) = &mut self.clocks
            && self.seats[side].presence != Presence::Awaited
        {
            house.timers.set(Timer::Flag(self.id), clocks.start(side, house.now));
        }
    }

    fn end_turn(&mut self, house: &mut House) {
        if let Some(clocks) = &mut self.clocks {
            clocks.stop(house.now);
            house.timers.cancel(Timer::Flag(self.id));
        }
        self.withdraw_question(house);
    }

    /// Ends the game off the board.
    pub(super) fn finish(&mut self, result: Outcome, reason: Reason, house: &mut House) {
        self.end_turn(house);
        self.lapse_offers(None, house);
        self.close(Ending { result, reason, line: None }, house);
    }

    fn close(&mut self, ending: Ending, house: &mut House) {
        let Ending { result, reason, .. } = ending;
        tracing::info!(game = self.id.0, ?result, %reason, "game ended");
        self.ending = Some(ending);
        house.tally.playing -= 1;
        house.listed.remove(&self.id);
        if self.ranked {
            house.standings.count(self.names(), result);
        }
        let BySide { x, o } = self.names().map(String::from);
        let (rules, moves) = (self.game.rules(), self.game.moves().to_vec());
        let record = Record { game: self.id.0, rules, x, o, moves, result, reason };
        let finished = Finished { record, level: self.level(), ranked: self.ranked };
        house.effects.changes.push(Change::Finished(Box::new(finished)));
        if let Some(ended) = self.ended() {
            self.tell_all(&ended, house);
        }
    }

    pub(super) fn ended(&self) -> Option<Event> {
        let Ending { result, reason, line } = self.ending.clone()?;
        Some(Event::Ended { game: self.id, result, reason, line })
    }

    /// The number of moves that stood before a side's last, unless that was part of the opening.
    pub(super) fn last_turn_of(&self, side: Side) -> Option<usize> {
        (self.terms.opening..self.game.moves().len()).rfind(|&moves| Side::after(moves) == side)
    }

    /// Goes back until `moves` stand. A finished game is in progress again, and its result is void.
    pub(super) fn take_back(&mut self, moves: usize, house: &mut House) {
        self.end_turn(house);
        self.lapse_offers(None, house);
        if let Some(Ending { result, .. }) = self.ending {
            if self.ranked {
                house.standings.discount(self.names(), result);
            }
            if let Some(clocks) = &mut self.clocks {
                clocks.wind_up();
            }
            self.go_live(house);
        }
        // The bot cannot refuse, so a result against it would now say nothing.
        self.ranked &= self.level().is_none();
        self.mind.forget();
        while self.game.moves().len() > moves {
            self.game.undo();
        }
        self.keep_all(house);
        let (moves, left_ms) = (self.game.moves().to_vec(), self.left_ms(house));
        self.tell_all(&Event::Undone { game: self.id, moves, turn: self.turn(), left_ms }, house);
        self.begin_turn(house);
    }
}
