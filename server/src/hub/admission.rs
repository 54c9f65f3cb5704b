//! Whether there is room for a connection, and whether the organiser lets it in.

use inarow_protocol::v2::{ErrorCode, Kind};

use super::connection::{Guest, Stranger};
use super::identity::Identity;
use super::refusal::{Handled, Refusal};
use super::timers::Timer;
use super::{ConnId, Hub, Origin, Secret};
use crate::limits::{
    HELLO_TIME, MAX_CONNECTIONS_PER_ADDRESS, MAX_CONNECTIONS_PER_MEMBER, MAX_KEYLESS_PER_ADDRESS,
    Share,
};

impl Hub {
    pub(super) fn admit(&mut self, conn: ConnId, origin: Origin, secret: Secret) {
        if origin != Origin::Local {
            self.context.tally.sockets += 1;
            self.context.timers.set(Timer::Hello(conn), self.context.now + HELLO_TIME);
            self.context.addresses.sweep(self.context.now);
            self.context.addresses.update(origin.address(), |held| held.connections += 1);
        }
        let surplus = self.lack_of_room(origin).is_some();
        self.strangers.insert(conn, Stranger { origin, secret, surplus });
        // A few over the address's limit may be players who come back, so their hello is awaited.
        // Any more are refused at once.
        let most = self.most_from_one_address();
        if self.context.addresses.of(origin.address()).connections > most + most.div_ceil(8)
            && let Some(refusal) = self.lack_of_room(origin)
        {
            self.refuse(conn, refusal);
        }
    }

    /// However small the server, one address leaves a fifth of it to the others.
    fn most_from_one_address(&self) -> usize {
        let all = self.context.settings.max_connections;
        MAX_CONNECTIONS_PER_ADDRESS.min(all - all / 5)
    }

    fn lack_of_room(&self, origin: Origin) -> Option<Refusal> {
        let most = self.most_from_one_address();
        let message = if self.context.addresses.of(origin.address()).connections > most {
            format!("your address has {most} connections here: try again later")
        } else if origin != Origin::Local
            && self.context.tally.sockets > self.context.settings.max_connections
        {
            "the server is full: try again later".into()
        } else {
            return None;
        };
        Some(Refusal::closing(ErrorCode::Busy, message))
    }

    /// Holds a `hello` to the limits on connections. One who comes back to a place is not asked.
    pub(super) fn check_room_for(&self, stranger: Stranger, identity: &Identity) -> Handled {
        if let Some(refusal) = self.lack_of_room(stranger.origin).filter(|_| stranger.surplus) {
            return Err(refusal);
        }
        let Some(address) = stranger.origin.address() else { return Ok(()) };
        let message = match identity {
            Identity::Keyless(_)
                if self.context.addresses.of(Some(address)).keyless >= MAX_KEYLESS_PER_ADDRESS =>
            {
                format!("your address has {MAX_KEYLESS_PER_ADDRESS} guests with no key: bring one")
            }
            Identity::Member(member)
                if self.guests.called(&member.name).count() >= MAX_CONNECTIONS_PER_MEMBER =>
            {
                format!("your name has {MAX_CONNECTIONS_PER_MEMBER} connections here: close one")
            }
            _ => return Ok(()),
        };
        Err(Refusal::closing(ErrorCode::Busy, message))
    }

    /// Refuses a newcomer while the server is closed to new names.
    pub(super) fn check_doors(&self) -> Handled {
        if !self.closed {
            return Ok(());
        }
        let message = "the organiser has closed this server to new names: use yours, or ask them";
        Err(Refusal::new(ErrorCode::Closed, message))
    }

    /// A screen gets in while the server is closed, and so must not act under its name.
    pub(super) fn check_may_take_part(&self, guest: &Guest) -> Handled {
        if guest.kind == Kind::Screen && !guest.organiser { self.check_doors() } else { Ok(()) }
    }

    /// Whether a connection may have one of something, beside those who hold the others.
    pub(super) fn has_share(
        &self,
        conn: ConnId,
        share: Share,
        holders: impl ExactSizeIterator<Item = ConnId>,
    ) -> bool {
        let address_of = |conn: ConnId| self.guests[conn].origin.address();
        let address = address_of(conn);
        holders.len() < share.all
            && (holders.len() < share.one_address
                || address.is_none()
                || holders.filter(|&it| address_of(it) == address).count() < share.one_address)
    }
}
