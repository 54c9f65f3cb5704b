//! Whose name is whose: the first key to use one owns it.

use inarow_protocol::v2::{ErrorCode, Hello, Kind};

use super::connection::Guest;
use super::refusal::{Handled, Refusal};
use super::{Change, Hub, KeyHash, Looks, Member, MemberId, names};
use crate::limits::MAX_DEVICES;

/// Whom a `hello` turns out to come from.
pub(super) enum Identity {
    Keyless(String),
    Member(Member),
    /// The first key to use a name, or the first since it was freed.
    Newcomer(Member),
}

impl Hub {
    pub(super) fn identify(&mut self, hello: &Hello, organiser: bool) -> Handled<Identity> {
        let name = names::player(&hello.name)?;
        let looks = Looks::of(&name);
        let found = self.context.store_and_read()?.member(&looks)?;
        let Some(key) = hello.key.as_ref().map(KeyHash::of) else {
            let is_owned = found.is_some_and(|member| member.key.is_some());
            return Ok(Identity::Keyless(if is_owned { self.unowned(&name)? } else { name }));
        };
        let (key, kind) = (Some(key), kind_of(hello));
        match found {
            Some(member) if member.key == key => Ok(Identity::Member(member)),
            // A host who opens the organiser's link is one person, whose browser has another key.
            Some(member) if organiser && self.is_organising(&member) => {
                Ok(Identity::Member(member))
            }
            Some(Member { key: Some(_), name, .. }) => {
                let message = format!("the name {name} belongs to someone else: choose another");
                Err(Refusal::new(ErrorCode::NameTaken, message))
            }
            Some(freed) => Ok(Identity::Newcomer(Member { key, kind, ..freed })),
            None => {
                let id = MemberId(self.last.member + 1);
                Ok(Identity::Newcomer(Member { id, name, looks, key, kind, sanction: None }))
            }
        }
    }

    fn is_organising(&self, member: &Member) -> bool {
        let mut named = self.guests.named(&member.looks.plain).take(MAX_DEVICES);
        named.any(|(_, guest)| guest.organiser && guest.member == Some(member.id))
    }

    /// The name with a number that makes it nobody's.
    fn unowned(&mut self, name: &str) -> Handled<String> {
        let mut number = 2;
        while self.is_owned(&names::numbered(name, number))? {
            // Whoever has taken the small numbers cannot make the search long.
            number = if number < 9 { number + 1 } else { self.rng.u32(10..1_000_000) };
        }
        Ok(names::numbered(name, number))
    }

    pub(super) fn is_owned(&self, name: &str) -> Handled<bool> {
        let member = self.context.last_stored().member(&Looks::of(name))?;
        Ok(member.is_some_and(|member| member.key.is_some()))
    }

    /// Gives a name its owner. Whoever is using it without the key plays on under another.
    pub(super) fn enrol(&mut self, member: Member) {
        self.last.member = self.last.member.max(member.id.0);
        let others: Vec<_> = self.guests.named(&member.looks.plain).map(|(conn, _)| conn).collect();
        for conn in others {
            self.drop_challenges(conn);
            if let Ok(name) = self.unowned(&member.name)
                && let Some(guest) = self.guests.remove(conn)
            {
                let look = names::look(&name);
                self.guests.insert(conn, Guest { name, look, member: None, ..guest });
            }
        }
        self.context.keep(Change::Member(Box::new(member)));
    }
}

pub(super) fn kind_of(hello: &Hello) -> Kind {
    match hello.kind {
        Some(Kind::Program | Kind::Bot) => Kind::Program,
        Some(Kind::Screen) if hello.key.is_none() => Kind::Screen,
        _ => Kind::Person,
    }
}
