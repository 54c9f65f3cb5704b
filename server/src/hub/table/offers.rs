//! Draws, undos and rematches, which take two.

use inarow_protocol::v2::{Declined, ErrorCode, Offered};
use inarow_protocol::{BySide, GameId, Offer, Outcome, Reason, Side};

use super::Table;
use crate::hub::context::Context;
use crate::hub::refusal::{Handled, Refusal};
use crate::limits::OFFER_PAUSE_PLIES;

const KINDS: [Offer; 3] = [Offer::Draw, Offer::Undo, Offer::Rematch];

/// Where each kind of offer stands.
#[derive(Debug, Default)]
pub(super) struct Offers([OfferState; KINDS.len()]);

#[derive(Clone, Copy, Debug, Default)]
struct OfferState {
    open: Option<Side>,
    /// The number of moves at which each side may offer again.
    barred_until: BySide<u16>,
}

impl Offers {
    fn of(&mut self, what: Offer) -> &mut OfferState {
        &mut self.0[what as usize]
    }

    pub(super) fn is_open(&self, what: Offer) -> bool {
        self.0[what as usize].open.is_some()
    }

    pub(super) fn made_by(&self, side: Side) -> Vec<Offer> {
        KINDS.into_iter().filter(|&what| self.0[what as usize].open == Some(side)).collect()
    }

    pub(super) fn swap_sides(&mut self) {
        for OfferState { open, barred_until } in &mut self.0 {
            (*open, *barred_until) = (open.map(|by| !by), barred_until.swapped());
        }
    }
}

impl Table {
    /// Offers or accepts a draw or an undo.
    pub(in crate::hub) fn offer(
        &mut self,
        what: Offer,
        side: Side,
        context: &mut Context,
    ) -> Handled {
        let facing_bot = self.has_bot();
        if what == Offer::Draw || !facing_bot {
            self.check_live()?;
        }
        let accepts = self.offers.of(what).open == Some(!side);
        if what == Offer::Undo {
            if self.terms.tournament.is_some() {
                return Err(Refusal::not_allowed("there are no takebacks in a tournament"));
            }
            let asker = if accepts { !side } else { side };
            let moves = self.referee.last_turn_of(asker).ok_or_else(|| {
                Refusal::new(ErrorCode::BadOffer, "you have made no move that can be taken back")
            })?;
            if accepts || facing_bot {
                self.take_back(moves, context);
                return Ok(());
            }
        } else if accepts {
            self.finish(Outcome::Draw, Reason::Agreement, context);
            return Ok(());
        }
        self.open_offer(what, side, context)?;
        if facing_bot {
            self.weigh_draw(!side, context);
        }
        Ok(())
    }

    /// Offers or accepts a rematch, and names this game once both want another.
    pub(in crate::hub) fn offer_rematch(
        &mut self,
        side: Side,
        context: &mut Context,
    ) -> Handled<Option<GameId>> {
        if self.is_live() {
            return Err(Refusal::new(ErrorCode::BadOffer, "finish this game before a rematch"));
        }
        if self.terms.tournament.is_some() {
            return Err(Refusal::not_allowed("the tournament finds your next opponent"));
        }
        if self.has_bot() {
            return Ok(Some(self.id));
        }
        let is_here = self.occupants[!side].conn().is_some();
        if !is_here && !self.is_held(!side) {
            let message = format!("{} has left the table: seek another game", self.names()[!side]);
            return Err(Refusal::new(ErrorCode::BadOffer, message));
        }
        if self.offers.of(Offer::Rematch).open == Some(!side) {
            if is_here {
                return Ok(Some(self.id));
            }
            // No clock starts for one who is away: they are asked when they are back.
            *self.offers.of(Offer::Rematch) = OfferState::default();
        }
        self.open_offer(Offer::Rematch, side, context).map(|()| None)
    }

    fn open_offer(&mut self, what: Offer, by: Side, context: &mut Context) -> Handled {
        // Repeated offers do not annoy the bot, so they need no pause.
        let patient = self.has_bot();
        let state = self.offers.of(what);
        if state.open.is_some() {
            let message = "you have made that offer already: wait for the answer";
            return Err(Refusal::new(ErrorCode::BadOffer, message));
        }
        let wait =
            usize::from(state.barred_until[by]).saturating_sub(self.referee.game.moves().len());
        if wait > 0 && !patient {
            let moves = if wait == 1 { "move" } else { "moves" };
            let message = match what {
                Offer::Rematch => "the rematch was declined: seek another game".into(),
                _ => format!("that offer was not taken: ask again after {wait} more {moves}"),
            };
            return Err(Refusal::new(ErrorCode::BadOffer, message));
        }
        state.open = Some(by);
        self.tell(!by, Offered::new(what, by), context);
        Ok(())
    }

    pub(in crate::hub) fn decline(
        &mut self,
        what: Offer,
        side: Side,
        context: &mut Context,
    ) -> Handled {
        if self.offers.of(what).open != Some(!side) {
            return Err(Refusal::new(ErrorCode::BadOffer, "no such offer stands"));
        }
        self.refuse_offer(what, side, context);
        Ok(())
    }

    /// Ends an offer because of what a player did. If it was made to them, it is declined.
    pub(super) fn refuse_offer(&mut self, what: Offer, side: Side, context: &mut Context) {
        let (moves, state) = (self.moves().len(), self.offers.of(what));
        let Some(by) = state.open.take() else { return };
        state.barred_until[by] = (moves + OFFER_PAUSE_PLIES) as u16;
        if by != side {
            self.tell(by, Declined::new(what), context);
        }
    }

    /// A move ends every offer but the mover's own of a draw, which stands as over the board.
    pub(super) fn lapse_offers_by_turn_of(&mut self, mover: Side, context: &mut Context) {
        self.refuse_offer(Offer::Undo, mover, context);
        if self.offers.of(Offer::Draw).open != Some(mover) {
            self.refuse_offer(Offer::Draw, mover, context);
        }
    }

    /// Ends every offer. Those that were made to one who leaves are declined.
    pub(super) fn lapse_offers(&mut self, leaver: Option<Side>, context: &mut Context) {
        for what in KINDS {
            match leaver {
                Some(side) => self.refuse_offer(what, side, context),
                None => self.offers.of(what).open = None,
            }
        }
    }

    /// Tells a player who is back what they were offered meanwhile.
    pub(super) fn repeat_offers(&mut self, side: Side, context: &mut Context) {
        for what in KINDS {
            if self.offers.of(what).open == Some(!side) {
                self.tell(side, Offered::new(what, !side), context);
            }
        }
    }
}
