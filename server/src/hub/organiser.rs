//! Keeping order: what the organiser alone may do.

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{EndGame, ErrorCode, Event, Request};

use super::refusal::{Handled, Refusal};
use super::{Change, ConnId, Hub, KeyHash, Member, Sanction};

/// Whom a name stands for.
struct Target {
    name: String,
    member: Option<Member>,
    /// The member's, or that of a guest whose name has been freed.
    key: Option<KeyHash>,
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
                self.sanction(&target, Sanction::Muted);
            }
            Request::Pardon(about) => self.pardon(&about.name)?,
            Request::Doors(doors) => {
                tracing::info!(closed = doors.closed, "doors");
                self.closed = doors.closed;
                self.context.keep(Change::Closed(doors.closed));
            }
            Request::Kick(kick) => self.kick(&kick.name, kick.keep_out)?,
            Request::FreeName(about) => self.free_name(&about.name)?,
            Request::EndGame(end) => self.end_game(&end)?,
            _ => return Err(Refusal::bad("this server does not know that request")),
        }
        self.answer(conn, Event::Done)
    }

    fn target(&mut self, name: &str) -> Handled<Target> {
        let member = self.context.store_and_read()?.members_called(name)?.into_iter().next();
        let name = member.as_ref().map_or(name, |member| &member.name).to_owned();
        let conns: Vec<_> = self.guests.called(&name).map(|(conn, _)| conn).collect();
        if conns.iter().any(|&conn| self.guests[conn].organiser) {
            return Err(Refusal::not_allowed(format!("{} is an organiser", quoted(&name))));
        }
        if member.is_none() && conns.is_empty() && self.sanctions.against(None, &name).is_none() {
            return Err(nobody_called(&name));
        }
        let shown = conns.iter().find_map(|&conn| self.guests[conn].key);
        let key = member.as_ref().and_then(|member| member.key).or(shown);
        Ok(Target { name, member, key, conns })
    }

    /// Returns the connections that it falls on: the name's, and the key's under other names.
    fn sanction(&mut self, target: &Target, sanction: Sanction) -> Vec<ConnId> {
        tracing::info!(name = target.name, ?sanction, "sanction");
        let sanctioned = self.sanctions.impose(target.key, &target.name, sanction);
        if let Some(key) = target.key {
            self.context.keep(Change::Sanction(key, Some(Box::new(sanctioned))));
        }
        self.apply_sanctions();
        let has_key = |key| target.key.is_some() && key == target.key;
        let others = self.guests.in_order().filter(|(_, it)| it.muted && has_key(it.key));
        others.map(|(conn, _)| conn).chain(target.conns.iter().copied()).collect()
    }

    fn pardon(&mut self, name: &str) -> Handled {
        let member = self.context.store_and_read()?.members_called(name)?.into_iter().next();
        let pardoned = self.sanctions.pardon(member.as_ref().and_then(|it| it.key), name);
        if pardoned.is_empty() && member.is_none() && self.guests.called(name).next().is_none() {
            return Err(nobody_called(name));
        }
        tracing::info!(name, "pardon");
        for key in pardoned.into_iter().flatten() {
            self.context.keep(Change::Sanction(key, None));
        }
        self.apply_sanctions();
        Ok(())
    }

    fn apply_sanctions(&mut self) {
        for guest in self.guests.iter_mut() {
            guest.muted =
                !guest.organiser && self.sanctions.against(guest.key, &guest.name).is_some();
        }
    }

    fn kick(&mut self, name: &str, keep_out: bool) -> Handled {
        let target = self.target(name)?;
        let conns =
            if keep_out { self.sanction(&target, Sanction::KeptOut) } else { target.conns.clone() };
        let mut members = Vec::from_iter(target.member.map(|member| member.id));
        for conn in conns {
            members.extend(self.guests.get(conn).and_then(|guest| guest.member));
            self.leave(conn);
            let message = "the organiser has sent you away";
            self.refuse(conn, Refusal::closing(ErrorCode::Kicked, message));
        }
        members.dedup();
        for member in members {
            self.withdraw_everywhere(member);
            for (game, seat) in self.held_seats(member).collect::<Vec<_>>() {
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

fn nobody_called(name: &str) -> Refusal {
    let message = format!("nobody called {} is known here: ask who is", quoted(name));
    Refusal::new(ErrorCode::NoSuchPlayer, message)
}
