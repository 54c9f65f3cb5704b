//! Keeping order: what the organiser alone may do.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{EndGame, ErrorCode, Event, Request};

use super::refusal::{Handled, Refusal};
use super::{Change, ConnId, Hub, Looks, Member, Origin, Sanction};

/// What keeps someone from shaking a sanction off by coming back without their key, or under a new
/// name. It lasts until a restart; a member's own sanction is stored.
#[derive(Debug, Default)]
pub(super) struct Sanctions(HashMap<String, (Sanction, HashSet<IpAddr>)>);

impl Sanctions {
    pub(super) fn against(&self, look: &str, origin: Origin) -> Option<Sanction> {
        let applies = |name: &str, addresses: &HashSet<IpAddr>| {
            name == look || origin.address().is_some_and(|address| addresses.contains(&address))
        };
        let found = self.0.iter().filter(|(name, (_, addresses))| applies(name, addresses));
        found.map(|(_, &(sanction, _))| sanction).max()
    }
}

/// Whom a name stands for.
struct Target {
    look: String,
    member: Option<Member>,
    conns: Vec<ConnId>,
}

impl Hub {
    pub(super) fn organise(&mut self, conn: ConnId, request: Request) -> Handled {
        if !self.guests[conn].organiser {
            return Err(Refusal::not_allowed("only the organiser can do that"));
        }
        match request {
            Request::CreateTournament(terms) => return self.create_tournament(conn, &terms),
            Request::StartTournament(about) => {
                return self.start_tournament(conn, about.tournament);
            }
            Request::StopTournament(about) => return self.stop_tournament(conn, about.tournament),
            Request::Mute(about) => {
                let target = self.target(&about.name)?;
                self.sanction(&target, Some(Sanction::Muted));
            }
            Request::Pardon(about) => {
                let target = self.target(&about.name)?;
                self.sanction(&target, None);
            }
            Request::Kick(kick) => self.kick(&kick.name, kick.keep_out)?,
            Request::FreeName(about) => self.free_name(&about.name)?,
            Request::EndGame(end) => self.end_game(&end)?,
            _ => return Err(Refusal::bad("this server does not know that request")),
        }
        self.answer(conn, Event::Done)
    }

    fn target(&mut self, name: &str) -> Handled<Target> {
        let looks = Looks::of(name);
        let member = self.context.store_and_read()?.member(&looks)?;
        let look = member.as_ref().map_or(looks.plain, |member| member.looks.plain.clone());
        let conns: Vec<_> = self.guests.named(&look).map(|(conn, _)| conn).collect();
        if conns.iter().any(|&conn| self.guests[conn].organiser) {
            return Err(Refusal::not_allowed(format!("{} is an organiser", quoted(name))));
        }
        if member.is_none() && conns.is_empty() && !self.sanctions.0.contains_key(&look) {
            let message = format!("nobody called {} is known here: ask who is", quoted(name));
            return Err(Refusal::new(ErrorCode::NoSuchPlayer, message));
        }
        Ok(Target { look, member, conns })
    }

    fn sanction(&mut self, target: &Target, sanction: Option<Sanction>) {
        tracing::info!(name = target.look, ?sanction, "sanction");
        let earlier = self.sanctions.0.remove(&target.look);
        let mut addresses = earlier.map(|(_, addresses)| addresses).unwrap_or_default();
        for &conn in &target.conns {
            if let Some(guest) = self.guests.get_mut(conn) {
                guest.muted = sanction.is_some();
                addresses.extend(guest.origin.address());
            }
        }
        self.sanctions.0.extend(sanction.map(|it| (target.look.clone(), (it, addresses))));
        if let Some(member) = target.member.clone() {
            self.context.keep(Change::Member(Box::new(Member { sanction, ..member })));
        }
    }

    fn kick(&mut self, name: &str, keep_out: bool) -> Handled {
        let target = self.target(name)?;
        if keep_out {
            self.sanction(&target, Some(Sanction::KeptOut));
        }
        for &conn in &target.conns {
            self.leave(conn);
            let message = "the organiser has sent you away";
            self.refuse(conn, Refusal::closing(ErrorCode::Kicked, message));
        }
        if let Some(member) = target.member {
            self.withdraw_everywhere(member.id);
            for (game, seat) in self.held_seats(member.id).collect::<Vec<_>>() {
                self.end_grace(game, seat);
            }
        }
        Ok(())
    }

    /// The name keeps its ratings and its games, for one who has lost their key.
    fn free_name(&mut self, name: &str) -> Handled {
        let Target { member: Some(member), conns, .. } = self.target(name)? else {
            let message = format!("no key owns the name {}", quoted(name));
            return Err(Refusal::new(ErrorCode::NoSuchPlayer, message));
        };
        for conn in conns {
            if let Some(guest) = self.guests.get_mut(conn) {
                guest.member = None;
            }
        }
        self.context.keep(Change::Member(Box::new(Member { key: None, ..member })));
        Ok(())
    }

    fn end_game(&mut self, &EndGame { game, result, .. }: &EndGame) -> Handled {
        let Some(table) = self.tables.get_mut(&game).filter(|table| table.is_live()) else {
            let message = format!("game {game} is not being played: list the games");
            return Err(Refusal::new(ErrorCode::NoSuchGame, message));
        };
        table.end_by_ruling(result, &mut self.context);
        Ok(())
    }
}
