//! How fast one member or address may start games, so that nobody can fill the disk with them.

use std::collections::HashMap;

use inarow_protocol::v2::ErrorCode;

use super::connection::Guest;
use super::quota::Owner;
use super::refusal::{Handled, Refusal};
use crate::limits::{ADDRESS_GAME_RATE, MEMBER_GAME_RATE};
use crate::rate::{Buckets, Moment, Rate};

#[derive(Debug, Default)]
pub(super) struct Pace(Buckets<Owner>);

impl Pace {
    pub(super) fn check(&self, guest: &Guest, now: Moment) -> Handled {
        for (owner, rate) in payers(guest) {
            if let Err(wait) = self.0.check(&owner, rate, now) {
                let who =
                    if let Owner::Member(_) = owner { "you have" } else { "your address has" };
                let message = format!(
                    "{who} started more games than this server keeps: wait {} ms for the next",
                    wait.as_millis() + 1
                );
                return Err(Refusal::new(ErrorCode::TooFast, message));
            }
        }
        Ok(())
    }

    /// Counts a game, once for each of its members and addresses.
    pub(super) fn charge<'a>(&mut self, players: impl Iterator<Item = &'a Guest>, now: Moment) {
        for (owner, rate) in players.flat_map(payers).collect::<HashMap<_, _>>() {
            self.0.charge(owner, rate, now);
        }
    }
}

/// Who is charged for a guest's game, and at what rate. On the server's own machine nobody is.
fn payers(guest: &Guest) -> impl Iterator<Item = (Owner, Rate)> + use<> {
    let address = guest.origin.address().map(|it| (Owner::Address(Some(it)), ADDRESS_GAME_RATE));
    let member = guest.member.map(|it| (Owner::Member(it), MEMBER_GAME_RATE));
    address.into_iter().chain(member.filter(|_| address.is_some()))
}
