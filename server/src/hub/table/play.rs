//! Moves, turns and takebacks.

use inarow_protocol::v2::{Ended, ErrorCode, Moved, Undone};
use inarow_protocol::{Cell, Game, MoveError, Reason, Side};

use super::{Phase, Table};
use crate::coach::forbidden;
use crate::hub::context::Context;
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::timers::Timer;

/// The referee would let a foul lose the game. Here it is refused, like a taken cell.
pub(in crate::hub) fn play_legal(game: &mut Game, cell: Cell) -> Handled {
    let (code, fault) = match game.play(cell) {
        Ok(()) if game.ending().is_none_or(|end| end.reason != Reason::Illegal) => return Ok(()),
        Ok(()) => {
            game.undo();
            let foul = game.position().foul(cell).map_or("a foul".into(), |it| it.to_string());
            (ErrorCode::Forbidden, format!("{cell} makes {foul}, which X may not"))
        }
        Err(cause @ MoveError::Occupied(_)) => (ErrorCode::Occupied, cause.to_string()),
        Err(cause @ MoveError::OffBoard { .. }) => (ErrorCode::OffBoard, cause.to_string()),
        Err(cause @ MoveError::GameOver(_)) => return Err(Refusal::bad(cause.to_string())),
    };
    Err(Refusal::new(code, format!("{fault}: choose another cell")))
}

impl Table {
    pub(in crate::hub) fn play(
        &mut self,
        player: Side,
        cell: Cell,
        claimed_ply: Option<u16>,
        context: &mut Context,
    ) -> Handled {
        self.check_live()?;
        let ply = self.game.moves().len() as u16 + 1;
        if let Some(claimed) = claimed_ply.filter(|&claimed| claimed != ply) {
            let message =
                format!("the next move is number {ply}, not {claimed}: look at the board");
            return Err(Refusal::new(ErrorCode::StaleMove, message));
        }
        self.check_turn(player)?;
        let swap2 = self.swap2();
        if swap2.is_some_and(|step| !step.takes_stones()) {
            return Err(Refusal::not_allowed("choose your side before you move"));
        }
        let colour = self.game.position().turn();
        play_legal(&mut self.game, cell)?;

        context.tally.moves += 1;
        if let Some(step) = swap2 {
            self.phase = Phase::Swap2(step.after_stones(ply.into()));
            self.terms.opening = ply.into();
        }
        self.end_turn(context);
        // The stones of one step of swap2 are one turn.
        if let (true, Some(clocks)) = (self.actor() != player, &mut self.clocks) {
            clocks.add_increment(player);
        }
        self.lapse_offers(Some(player), context);
        let moved = Moved::new(self.id, ply, colour, cell)
            .turn(self.game.turn())
            .left_ms(self.left_ms(context.now))
            .forbidden(forbidden(&self.game))
            .swap2(self.swap2());
        self.tell_all(moved, context);
        if let Some(ending) = self.game.ending() {
            let ended = Ended::new(self.id, ending.result, ending.reason).line(ending.line.clone());
            self.close(ended, context);
            return Ok(());
        }
        if swap2.is_some() {
            self.keep_all(context)
        } else {
            self.keep_progress(context)
        }
        self.begin_turn(context);
        Ok(())
    }

    pub(super) fn check_live(&self) -> Handled {
        let over = || Refusal::new(ErrorCode::NotPlaying, "the game is over: seek another");
        self.is_live().then_some(()).ok_or_else(over)
    }

    pub(super) fn check_turn(&self, player: Side) -> Handled {
        let message = match self.swap2() {
            _ if self.actor() == player => return Ok(()),
            Some(_) => format!("it is {}'s turn in the opening: wait", self.names()[!player]),
            None => format!("it is {}'s turn: wait for that move", !player),
        };
        Err(Refusal::new(ErrorCode::NotYourTurn, message))
    }

    pub(super) fn begin_turn(&mut self, context: &mut Context) {
        let side = self.actor();
        if let Some(level) = self.occupants[side].player.level() {
            self.ask_bot(level, context);
        } else if !self.is_awaited(side)
            && let Some(clocks) = &mut self.clocks
        {
            context.timers.set(Timer::Flag(self.id), clocks.start(side, context.now));
        }
    }

    pub(super) fn end_turn(&mut self, context: &mut Context) {
        if let Some(clocks) = &mut self.clocks {
            clocks.stop(context.now);
            context.timers.cancel(Timer::Flag(self.id));
        }
        self.withdraw_question(context);
    }

    /// The number of moves that stood before a side's last, unless that was part of the opening.
    pub(super) fn last_turn_of(&self, side: Side) -> Option<usize> {
        (self.terms.opening..self.game.moves().len()).rfind(|&moves| Side::after(moves) == side)
    }

    /// Goes back until `moves` stand. A finished game is in progress again, and its result is void.
    pub(super) fn take_back(&mut self, moves: usize, context: &mut Context) {
        self.end_turn(context);
        self.lapse_offers(None, context);
        while self.game.moves().len() > moves {
            self.game.undo();
            if let Some(clocks) = &mut self.clocks {
                clocks.remove_increment(self.game.position().turn());
            }
        }
        if !self.is_live() {
            if let Some(clocks) = &mut self.clocks {
                clocks.wind_up();
            }
            self.phase = Phase::Playing;
            self.count_in(context);
        }
        // The bot cannot refuse, so a result against it would now say nothing.
        self.stakes.ranked &= !self.has_bot();
        (self.stakes.rated, self.ratings) = (false, None);
        self.bot.forget();
        self.keep_all(context);
        let undone = Undone::new(self.id, self.game.moves(), self.actor())
            .left_ms(self.left_ms(context.now))
            .forbidden(forbidden(&self.game));
        self.tell_all(undone, context);
        self.begin_turn(context);
    }
}
