//! The choice in swap2, at which the players may change sides and keep their seats.

use inarow_protocol::v2::Chosen;
use inarow_protocol::{BySide, Side, Swap2Choice};

use super::{Phase, Table};
use crate::hub::context::Context;
use crate::hub::refusal::{Handled, Refusal};

impl Table {
    pub(in crate::hub) fn choose(
        &mut self,
        player: Side,
        choice: Swap2Choice,
        context: &mut Context,
    ) -> Handled {
        self.check_live()?;
        let step = self.swap2().ok_or_else(|| Refusal::not_allowed("the sides are settled"))?;
        self.check_turn(player)?;
        let next = step.after_choice(choice).ok_or_else(|| match step.takes_stones() {
            true => Refusal::not_allowed("place your stones first"),
            false => Refusal::not_allowed("no more stones can be added: choose x or o"),
        })?;

        self.end_turn(context);
        self.lapse_offers(Some(player), context);
        let by = self.occupants[player].name.clone();
        self.phase = next.step.map_or(Phase::Playing, Phase::Swap2);
        if next.swaps {
            self.swap_sides();
        }
        self.keep_all(context);
        let BySide { x, o } = self.names();
        let chosen = Chosen::new(self.id, by, choice, x, o, self.game.position().turn())
            .left_ms(self.left_ms(context.now))
            .swap2(next.step)
            .swapped(next.swaps);
        for (conn, seat) in self.audience() {
            context.send(conn, chosen.clone().you(seat.map(|seat| self.side_of(seat))));
        }
        self.begin_turn(context);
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
}
