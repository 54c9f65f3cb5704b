//! What the player does at a table: moves, choices and offers.

use inarow_protocol::v2::{AboutOffer, Choose, ErrorCode, Request};
use inarow_protocol::{Action, Cell, Offer, Swap2Choice};

use super::{Rematch, Table, noun};
use crate::terminal::session::output::{Output, Purpose};

impl Table {
    pub(in crate::terminal::session) fn play(&mut self, cell: Cell, out: &mut Output) {
        self.is_found_again = false;
        if let Some(sent) = self.sent {
            return out.print(format!("Your move {sent} is still on its way to the server."));
        }
        if self.awaits_our_choice() {
            return self.guide(out);
        }
        if !self.awaits_our_move() {
            return out.print(format!("It is not your turn: wait for {}.", self.opponent()));
        }
        if let Err(illegal) = self.check(Action::Place(cell)) {
            return out.print(format!("{illegal}."));
        }
        self.sent = Some(cell);
        self.stop_coaching();
        out.send(self.move_to(cell), Purpose::Move);
    }

    pub(in crate::terminal::session) fn choose(&mut self, choice: Swap2Choice, out: &mut Output) {
        if self.check(Action::Choose(choice)).is_err() {
            return out.print("Stones are added only once. Type x or o to take that side.");
        }
        self.is_found_again = false;
        out.send(Choose::new(choice), Purpose::Command);
    }

    /// Makes an offer, or accepts the one that stands.
    pub(in crate::terminal::session) fn make_offer(&mut self, what: Offer, out: &mut Output) {
        let faces_person = self.level.is_none();
        let made = (faces_person && !self.offers.contains(&what))
            .then(|| format!("You ask {} for {}.", self.opponent(), noun(what)));
        if faces_person && what == Offer::Rematch {
            // If the other player is away, the server makes the offer ours.
            (self.rematch, self.offers) = (Rematch::Asked, Vec::new());
        }
        let request = match what {
            Offer::Draw => Request::Draw,
            Offer::Undo => Request::Undo,
            Offer::Rematch => Request::Rematch,
        };
        out.send(request, Purpose::Offer(what, made));
    }

    /// Accepts or declines the latest offer.
    pub(in crate::terminal::session) fn answer_offer(&mut self, accepts: bool, out: &mut Output) {
        let Some(what) = self.offer() else { return };
        if accepts {
            return self.make_offer(what, out);
        }
        self.offers.pop();
        if what == Offer::Rematch {
            self.rematch = Rematch::Off;
        }
        let done = Purpose::Say(format!("You decline {}.", noun(what)));
        out.send(Request::DeclineOffer(AboutOffer::new(what)), done);
    }

    pub(in crate::terminal::session) fn give_time(&self, out: &mut Output) {
        let done = Purpose::Say(format!("You give {} more time.", self.opponent()));
        out.send(Request::GiveTime, done);
    }

    /// Forgets what a lost link has left in doubt at a finished table. If the server still holds
    /// our seat, it says what we have `asked`, and then repeats the other player's offer.
    pub(in crate::terminal::session) fn recall_rematch(&mut self, asked: Option<&[Offer]>) {
        self.offers.clear();
        self.rematch = match asked {
            Some(asked) if asked.contains(&Offer::Rematch) => Rematch::Asked,
            Some(_) if self.rematch != Rematch::Off => Rematch::Possible,
            _ => Rematch::Off,
        };
    }

    /// Asks a person for a rematch, or says why that cannot be.
    pub(in crate::terminal::session) fn ask_for_rematch(&mut self, out: &mut Output) {
        if self.tournament.is_some() {
            out.print(format!("A tournament has no rematches. Try challenge {}", self.opponent()));
        } else if self.rematch == Rematch::Asked {
            out.print("You have asked already. Type new for another opponent.");
        } else {
            self.make_offer(Offer::Rematch, out);
        }
    }

    pub(in crate::terminal::session) fn on_refusal(&mut self, purpose: &Purpose, code: ErrorCode) {
        match (purpose, code) {
            (Purpose::Move, _) => self.sent = None,
            (
                Purpose::Offer(Offer::Rematch, _),
                ErrorCode::BadOffer | ErrorCode::NotAllowed | ErrorCode::NotPlaying,
            ) => {
                (self.rematch, self.offers) = (Rematch::Off, Vec::new());
            }
            (Purpose::Offer(Offer::Rematch, _), _) => self.rematch = Rematch::Possible,
            _ => {}
        }
    }
}
