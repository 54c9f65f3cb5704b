//! Keeping order: what the organiser alone may do.

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{EndGame, ErrorCode, Event, Request};

use super::connection::Guest;
use super::refusal::{Handled, Refusal};
use super::{Change, ConnId, Hub, KeyHash, Member, Sanction};

/// Whom a name stands for.
pub(super) struct Target {
    name: String,
    pub(super) member: Option<Member>,
    conns: Vec<ConnId>,
}

impl Target {
    fn keys(&self) -> &[KeyHash] {
        self.member.as_ref().map_or(&[], |member| &member.keys)
    }
}

impl Hub {
    pub(super) fn check_organiser(&self, conn: ConnId) -> Handled {
        if !self.guests[conn].organiser {
            return Err(Refusal::not_allowed("only the organiser can do that"));
        }
        Ok(())
    }

    pub(super) fn organise(&mut self, conn: ConnId, request: Request) -> Handled {
        self.check_organiser(conn)?;
        match request {
            Request::CreateTournament(terms) => return self.create_tournament(conn, &terms),
            Request::StartTournament(about) => {
                return self.start_tournament(conn, about.tournament);
            }
            Request::StopTournament(about) => return self.stop_tournament(conn, about.tournament),
            Request::HoldTournament(hold) => return self.hold_tournament(conn, &hold),
            Request::SetEntry(entry) => return self.set_entry(conn, &entry),
            Request::Export(asked) => return self.export(conn, &asked),
            Request::SetResult(asked) => self.set_result(&asked)?,
            Request::ReplayGame(about) => self.replay_game(about.game)?,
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
            Request::FreeName(_) => {
                let message = "anyone could take a freed name: ask for a recovery code instead";
                return Err(Refusal::not_allowed(message));
            }
            Request::EndGame(end) => self.end_game(&end)?,
            _ => return Err(Refusal::bad("this server does not know that request")),
        }
        self.answer(conn, Event::Done)
    }

    /// Anyone but an organiser.
    pub(super) fn target(&mut self, name: &str) -> Handled<Target> {
        let member = self.context.store_and_read()?.members_called(name)?.into_iter().next();
        let name = member.as_ref().map_or(name, |member| &member.name).to_owned();
        let conns: Vec<_> = self.guests.called(&name).map(|(conn, _)| conn).collect();
        if conns.iter().any(|&conn| self.guests[conn].organiser) {
            return Err(Refusal::not_allowed(format!("{} is an organiser", quoted(&name))));
        }
        if member.is_none() && conns.is_empty() && self.sanctions.against(None, &name).is_none() {
            return Err(nobody_called(&name));
        }
        Ok(Target { name, member, conns })
    }

    /// Returns the connections that it falls on: the name's, and its keys' under other names.
    fn sanction(&mut self, target: &Target, sanction: Sanction) -> Vec<ConnId> {
        tracing::info!(name = target.name, ?sanction, "sanction");
        if target.keys().is_empty() {
            self.sanctions.impose(None, &target.name, sanction);
        }
        target.keys().iter().for_each(|&key| self.impose(key, &target.name, sanction));
        self.apply_sanctions();
        let has_key = |guest: &Guest| guest.key.is_some_and(|key| target.keys().contains(&key));
        let others = self.guests.in_order().filter(|(_, it)| it.muted && has_key(it));
        others.map(|(conn, _)| conn).chain(target.conns.iter().copied()).collect()
    }

    pub(super) fn impose(&mut self, key: KeyHash, name: &str, sanction: Sanction) {
        let sanctioned = self.sanctions.impose(Some(key), name, sanction);
        self.context.keep(Change::Sanction(key, Some(Box::new(sanctioned))));
    }

    fn pardon(&mut self, name: &str) -> Handled {
        let member = self.context.store_and_read()?.members_called(name)?.into_iter().next();
        let pardoned = self.sanctions.pardon(member.as_ref().map_or(&[], |it| &it.keys), name);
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
        // The wrong person may have read a code off a screen, and even come under the host's name.
        let deputies = self.guests.called(name).filter(|(_, guest)| guest.deputy);
        let deputies: Vec<_> = deputies.filter_map(|(conn, it)| Some((conn, it.key?))).collect();
        deputies.iter().for_each(|&(_, key)| self.appoint(key, false));
        let target = match self.target(name) {
            Err(_) if !deputies.is_empty() => {
                deputies.into_iter().for_each(|(conn, _)| self.send_away(conn));
                return Ok(());
            }
            target => target?,
        };
        target.keys().iter().for_each(|&key| self.appoint(key, false));
        let conns =
            if keep_out { self.sanction(&target, Sanction::KeptOut) } else { target.conns.clone() };
        let mut members = Vec::from_iter(target.member.map(|member| member.id));
        for conn in conns {
            members.extend(self.guests.get(conn).and_then(|guest| guest.member));
            self.send_away(conn);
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

    fn send_away(&mut self, conn: ConnId) {
        self.leave(conn);
        self.refuse(conn, Refusal::closing(ErrorCode::Kicked, "the organiser has sent you away"));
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

pub(super) fn nobody_called(name: &str) -> Refusal {
    let message = format!("nobody called {} is known here: ask who is", quoted(name));
    Refusal::new(ErrorCode::NoSuchPlayer, message)
}
