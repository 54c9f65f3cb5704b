//! Asking for a code, and what the key that brings one is given.

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{AskCode, CodeUse, CodeUsed, ErrorCode, Event, NewCode};

use super::codes::{Grant, OpenCode};
use super::connection::Holder;
use super::identity::Identity;
use super::refusal::{Handled, Refusal};
use super::timers::Timer;
use super::{Change, ConnId, Departure, Hub, KeyHash, Member};
use crate::limits::{CODE_LIFE, MAX_KEYS, MAX_PAGE_ADDRESS};
use crate::qr;

impl Hub {
    pub(super) fn give_code(&mut self, conn: ConnId, asked: AskCode) -> Handled {
        if asked.page.as_ref().is_some_and(|page| page.len() > MAX_PAGE_ADDRESS) {
            return Err(Refusal::bad(format!(
                "a page's address has at most {MAX_PAGE_ADDRESS} bytes"
            )));
        }
        let (grant, name) = self.grant_for(conn, &asked)?;
        let code =
            self.codes.make(grant, self.guests[conn].secret, self.context.settings.code_seed);
        self.context.timers.set(Timer::Code(grant), self.context.now + CODE_LIFE);
        let link = asked.page.or(self.page.clone()).map(|page| format!("{page}#code={code}"));
        let modules = link.as_deref().map(qr::modules).unwrap_or_default();
        let answer = NewCode::new(asked.what, code, CODE_LIFE.as_millis() as u64);
        self.answer(conn, Event::Code(answer.name(name).link(link).modules(modules)))
    }

    fn grant_for(&mut self, conn: ConnId, asked: &AskCode) -> Handled<(Grant, Option<String>)> {
        match (asked.what, &asked.name) {
            (CodeUse::Device, _) => {
                let keyless = || Refusal::not_allowed("you have no key, and so no name to share");
                let id = self.guests[conn].member.ok_or_else(keyless)?;
                let member = self.context.store_and_read()?.member(id)?;
                if member.keys.len() >= MAX_KEYS {
                    return Err(Refusal::not_allowed(format!(
                        "your name is on {MAX_KEYS} devices: ask the organiser to give it back to one"
                    )));
                }
                Ok((Grant::Device(id), Some(member.name)))
            }
            (CodeUse::Organiser, _) => {
                self.check_organiser(conn).map(|()| (Grant::Organiser, None))
            }
            (CodeUse::Recovery, Some(name)) => {
                self.check_organiser(conn)?;
                let message = format!("no key owns the name {}", quoted(name));
                let member = self.target(name)?.member;
                let member = member.ok_or(Refusal::new(ErrorCode::NoSuchPlayer, message))?;
                Ok((Grant::Recovery(member.id), Some(member.name)))
            }
            _ => {
                Err(Refusal::bad("a code is for a device, an organiser, or the recovery of a name"))
            }
        }
    }

    /// The member whose name a code gives, if it gives one.
    pub(super) fn granted_identity(&mut self, code: Option<OpenCode>) -> Handled<Option<Identity>> {
        let Some(id) = code.and_then(|code| code.grant.member()) else { return Ok(None) };
        Ok(Some(Identity::Member(self.context.store_and_read()?.member(id)?)))
    }

    /// Carries a code out, once nothing else can refuse the `hello` that brought it.
    pub(super) fn redeem(&mut self, code: OpenCode, key: KeyHash, mut member: Member) {
        if code.used_by.is_some() {
            return;
        }
        let what = code.grant.what();
        tracing::info!(name = member.name, ?what, "code used");
        self.codes.spend(code.grant, key);
        if let Some(&Holder::Guest(asker)) = self.holders.get(&code.asker) {
            self.context.send(asker, CodeUsed::new(what, &member.name));
        }
        if code.grant == Grant::Organiser {
            return self.appoint(key, true);
        }
        // A new device is no way out of a mute.
        if let Some(sanction) = self.sanctions.against_any(&member.keys) {
            self.impose(key, &member.name, sanction);
        }
        if let Grant::Recovery(_) = code.grant {
            self.shut_out(&mut member);
        }
        if !member.keys.contains(&key) {
            member.keys.push(key);
        }
        self.context.keep(Change::Member(Box::new(member)));
    }

    /// Takes a name from all its devices, with whatever they hold by it. Its seats stay held.
    fn shut_out(&mut self, member: &mut Member) {
        self.codes.remove(Grant::Device(member.id));
        self.wanted.remove(&member.name);
        member.keys.drain(..).for_each(|key| self.appoint(key, false));
        let devices =
            self.guests.called(&member.name).filter(|(_, it)| it.member == Some(member.id));
        for conn in devices.map(|(conn, _)| conn).collect::<Vec<_>>() {
            let message = "the organiser has given your name to another device";
            self.refuse(conn, Refusal::new(ErrorCode::Kicked, message));
            self.part(conn, Departure::Left);
        }
        for (game, seat) in self.all_held_seats(member.id).collect::<Vec<_>>() {
            let table = self.tables.get_mut(&game);
            if let Some(secret) = table.and_then(|it| it.void_token(seat, &mut self.context)) {
                self.holders.remove(&secret);
            }
        }
    }

    /// Makes a key an organiser's, or ends that.
    pub(super) fn appoint(&mut self, key: KeyHash, is_deputy: bool) {
        let is_news =
            if is_deputy { self.deputies.insert(key) } else { self.deputies.remove(&key) };
        if is_news {
            let under = is_deputy.then_some(self.context.settings.organiser);
            self.context.keep(Change::Deputy(key, under.map(Box::new)));
        }
        if is_news && !is_deputy {
            // A dismissed deputy must not come back by a code that they made.
            self.codes.remove(Grant::Organiser);
            for guest in self.guests.iter_mut().filter(|it| it.deputy && it.key == Some(key)) {
                (guest.organiser, guest.deputy) = (false, false);
            }
        }
    }
}
