//! Whose name is whose: the first key to use one owns it.

use inarow_protocol::v2::{ErrorCode, Hello, Kind};

use super::challenges::Leaving;
use super::connection::Guest;
use super::refusal::{Handled, Refusal};
use super::{Change, Hub, KeyHash, Member, MemberId, names};
use crate::limits::MAX_DEVICES;

/// Whom a `hello` turns out to come from.
pub(super) enum Identity {
    Keyless(String),
    Member(Member),
    /// The first key to use a name.
    Newcomer(Member),
    /// The first key to use a name since it was freed, which only an earlier release did.
    Heir(Member),
}

impl Identity {
    pub(super) fn into_member(self) -> Option<Member> {
        match self {
            Self::Keyless(_) => None,
            Self::Member(it) | Self::Newcomer(it) | Self::Heir(it) => Some(it),
        }
    }
}

impl Hub {
    pub(super) fn identify(&mut self, hello: &Hello, organiser: bool) -> Handled<Identity> {
        let name = names::player(&hello.name)?;
        let register = self.context.store_and_read()?;
        let (called, twin) = (register.members_called(&name)?, self.twin_of(&name)?);
        let Some(key) = hello.key.as_ref().map(KeyHash::of) else {
            let is_owned = called.iter().any(|member| !member.keys.is_empty()) || twin.is_some();
            return Ok(Identity::Keyless(if is_owned { self.unowned(&name)? } else { name }));
        };
        let (keys, kind) = (vec![key], kind_of(hello));
        let taken = |message| Err(Refusal::new(ErrorCode::NameTaken, message));
        match called.iter().find(|member| member.keys.contains(&key)).or(called.first()).cloned() {
            Some(member) if member.keys.contains(&key) => Ok(Identity::Member(member)),
            // A host who organises from a browser too is one person, whose browser has another key.
            Some(member) if organiser && self.is_organising(&member) => {
                Ok(Identity::Member(member))
            }
            Some(Member { keys, name, .. }) if !keys.is_empty() => {
                if kind == Kind::Person {
                    self.wanted.add(&name, self.context.now);
                }
                taken(format!("the name {name} belongs to someone else: choose another"))
            }
            Some(freed) => Ok(Identity::Heir(Member { keys, kind, ..freed })),
            None => match twin {
                Some(Member { name, .. }) => {
                    taken(format!("that name is too like {name}, who has theirs: choose another"))
                }
                None => {
                    let id = MemberId(self.last.member + 1);
                    Ok(Identity::Newcomer(Member { id, name, keys, kind }))
                }
            },
        }
    }

    /// The member whom a name may have been made to pass for.
    fn twin_of(&self, name: &str) -> Handled<Option<Member>> {
        if !names::may_be_disguised(name) {
            return Ok(None);
        }
        Ok(self.context.last_stored().member_like(name)?)
    }

    fn is_organising(&self, member: &Member) -> bool {
        let mut named = self.guests.called(&member.name).take(MAX_DEVICES);
        named.any(|(_, guest)| guest.organiser && !guest.deputy && guest.member == Some(member.id))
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
        let called = self.context.last_stored().members_called(name)?;
        Ok(called.iter().any(|member| !member.keys.is_empty()))
    }

    /// Gives a name its owner. Whoever is using it without the key plays on under another.
    pub(super) fn enrol(&mut self, member: Member) {
        self.last.member = self.last.member.max(member.id.0);
        let named = self.guests.named(&names::fold(&member.name));
        let others: Vec<_> = named.filter(|(_, it)| it.member.is_none()).map(|it| it.0).collect();
        for conn in others {
            self.drop_challenges(conn, Leaving::ForGood);
            if let Ok(name) = self.unowned(&member.name)
                && let Some(guest) = self.guests.remove(conn)
            {
                let fold = names::fold(&name);
                self.guests.insert(conn, Guest { name, fold, ..guest });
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
