//! Actions, turns and takebacks.

use inarow_protocol::v2::{Ended, ErrorCode};
use inarow_protocol::{Action, BySide, Cell, Side, Swap2Choice};

use super::{Phase, Table};
use crate::hub::context::Context;
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::timers::Timer;
use crate::rate::Moment;

impl Table {
    pub(in crate::hub) fn play(
        &mut self,
        player: Side,
        cell: Cell,
        claimed_ply: Option<u16>,
        context: &mut Context,
    ) -> Handled {
        self.check_live()?;
        let ply = self.moves().len() as u16 + 1;
        if let Some(claimed) = claimed_ply.filter(|&claimed| claimed != ply) {
            let message =
                format!("the next move is number {ply}, not {claimed}: look at the board");
            return Err(Refusal::new(ErrorCode::StaleMove, message));
        }
        self.check_turn(player)?;
        let opening = self.referee.opening;
        self.referee.take(Action::Place(cell))?;

        context.tally.moves += 1;
        self.end_turn(context);
        // Stones that one player places in a row are one turn.
        if self.actor() != player
            && let Some(clocks) = &mut self.clocks
        {
            clocks.add_increment(player);
        }
        self.lapse_offers_by_turn_of(player, context);
        self.tell_all(
            self.referee.moved(self.id, cell).left_ms(self.left_ms(context.now)),
            context,
        );
        if let Some(ending) = self.referee.game.ending() {
            let ended = Ended::new(self.id, ending.result, ending.reason).line(ending.line.clone());
            self.close(ended, context);
            return Ok(());
        }
        self.begin_turn(context);
        if self.referee.opening == opening {
            self.keep_progress(context);
        } else {
            self.keep_all(context);
        }
        Ok(())
    }

    /// A choice may exchange the players' sides. They keep their seats.
    pub(in crate::hub) fn choose(
        &mut self,
        player: Side,
        choice: Swap2Choice,
        context: &mut Context,
    ) -> Handled {
        self.check_live()?;
        self.check_turn(player)?;
        let swaps = self.referee.take(Action::Choose(choice))?.swaps;

        self.end_turn(context);
        self.lapse_offers_by_turn_of(player, context);
        let by = self.occupants[player].name.clone();
        if swaps {
            self.swap_sides();
        }
        let chosen = self.referee.chosen(self.id, &by, choice, self.names());
        let chosen = chosen.left_ms(self.left_ms(context.now)).swapped(swaps);
        for (conn, seat) in self.audience() {
            self.show(conn, chosen.clone().you(seat.map(|seat| self.side_of(seat))), context);
        }
        self.begin_turn(context);
        self.keep_all(context);
        Ok(())
    }

    fn swap_sides(&mut self) {
        std::mem::swap(&mut self.occupants.x, &mut self.occupants.o);
        (self.first, self.opener) = (!self.first, !self.opener);
        self.ratings = self.ratings.map(BySide::swapped);
        self.offers.swap_sides();
        if let Some(clocks) = &mut self.clocks {
            clocks.swap();
        }
    }

    pub(super) fn check_live(&self) -> Handled {
        let over = || Refusal::new(ErrorCode::NotPlaying, "the game is over: seek another");
        self.is_live().then_some(()).ok_or_else(over)
    }

    pub(super) fn check_turn(&self, player: Side) -> Handled {
        if self.actor() == player {
            return Ok(());
        }
        let message = format!("it is {}'s turn: wait for it", self.names()[!player]);
        Err(Refusal::new(ErrorCode::NotYourTurn, message))
    }

    fn begin_turn(&mut self, context: &mut Context) {
        self.ask_if_bots_turn(context);
        self.start_clock(context);
        if self.time_grace(context) {
            self.tell_of_absences(context);
        }
    }

    pub(super) fn ask_if_bots_turn(&mut self, context: &mut Context) {
        if let Some(level) = self.occupants[self.actor()].player.level() {
            self.ask_bot(level, context);
        }
    }

    pub(super) fn end_turn(&mut self, context: &mut Context) {
        self.stop_clock(context.now, context);
        self.withdraw_question(context);
    }

    pub(super) fn is_clock_running(&self) -> bool {
        self.clocks.is_some_and(|clocks| clocks.is_running())
    }

    /// Starts the clock of the person to act, unless it runs or waits for them.
    pub(super) fn start_clock(&mut self, context: &mut Context) {
        let side = self.actor();
        let is_due = self.occupants[side].player.person().is_some() && !self.is_awaited(side);
        if let Some(clocks) = self.clocks.as_mut().filter(|it| is_due && !it.is_running()) {
            context.timers.set(Timer::Flag(self.id), clocks.start(side, context.now));
            context.clock_started();
        }
    }

    /// Stops the clock that runs, as it stood at a moment.
    pub(super) fn stop_clock(&mut self, at: Moment, context: &mut Context) {
        if let Some(clocks) = self.clocks.as_mut().filter(|clocks| clocks.is_running()) {
            clocks.stop(at);
            context.timers.cancel(Timer::Flag(self.id));
            context.clock_stopped();
        }
    }

    /// Goes back until `moves` stand. A finished game is in progress again, and its result is void.
    pub(super) fn take_back(&mut self, moves: usize, context: &mut Context) {
        self.end_turn(context);
        self.lapse_offers(None, context);
        if let Some(clocks) = &mut self.clocks {
            let taken = moves..self.referee.game.moves().len();
            taken.for_each(|before| clocks.remove_increment(Side::after(before)));
        }
        self.referee.take_back(moves);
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
        self.tell_all(self.referee.undone(self.id).left_ms(self.left_ms(context.now)), context);
        self.begin_turn(context);
        self.keep_all(context);
    }
}
