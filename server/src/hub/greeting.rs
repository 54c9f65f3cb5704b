//! Arriving: a connection's `hello`, and the way back to all that was kept for it.

use inarow_protocol::GameId;
use inarow_protocol::v2::{self, ErrorCode, Hello, Key, Kind, Knows, Request, Welcome};

use super::codes::Grant;
use super::connection::{Doing, Guest, Holder};
use super::identity::{Identity, kind_of};
use super::ids::Seat;
use super::refusal::{Handled, Refusal};
use super::timers::Timer;
use super::{ConnId, Departure, Hub, KeyHash, Person, Sanction, Secret, names};
use crate::limits::HELLO_TIME;
use crate::rate::Bucket;

const HELLO_EXAMPLE: &str = r#"{"type":"hello","version":2,"name":"ada"}"#;

impl Hub {
    pub(super) fn refuse_silence(&mut self, conn: ConnId) {
        let seconds = HELLO_TIME.as_secs();
        let message = format!("say hello within {seconds} seconds, as in {HELLO_EXAMPLE}");
        self.refuse(conn, Refusal::closing(ErrorCode::BadMessage, message));
    }

    /// Serves the request of a connection that has not been welcomed.
    pub(super) fn greet(&mut self, conn: ConnId, request: Request) -> Handled {
        let Some(&stranger) = self.strangers.get(&conn) else { return Ok(()) };
        let hello = checked(request)?;
        let closing = |refusal: Refusal| Refusal {
            closes: refusal.closes || refusal.code == ErrorCode::Storage,
            ..refusal
        };
        let (key, kind) = (hello.key.as_ref().map(KeyHash::of), kind_of(&hello));
        let (address, now) = (stranger.origin.address(), self.context.now);
        let code = hello.code.as_ref().zip(key);
        let code = code.map(|(code, key)| self.codes.find(code, key, address, now)).transpose()?;
        let has_organisers_key = [&hello.key, &hello.organiser]
            .into_iter()
            .flatten()
            .any(|key| KeyHash::of(key) == self.context.settings.organiser);
        let organiser = has_organisers_key
            || key.is_some_and(|key| self.deputies.contains(&key))
            || code.is_some_and(|code| code.grant == Grant::Organiser);
        let identity = match self.granted_identity(code).map_err(closing)? {
            Some(identity) => identity,
            None => self.identify(&hello, organiser).map_err(closing)?,
        };
        let (name, member, keys) = match &identity {
            Identity::Keyless(name) => (name.clone(), None, &[][..]),
            Identity::Member(it) | Identity::Newcomer(it) | Identity::Heir(it) => {
                (it.name.clone(), Some(it.id), &it.keys[..])
            }
        };
        let sanction = self.sanctions.against(key, &name).max(self.sanctions.against_any(keys));
        let sanction = sanction.filter(|_| !organiser);
        if sanction == Some(Sanction::KeptOut) {
            return Err(Refusal::closing(ErrorCode::Kicked, "the organiser keeps you out"));
        }

        let shown = hello.token.as_ref().and_then(Secret::of);
        let knows = Knows::of(hello.knows.as_deref());
        let known = shown.filter(|&secret| self.honours(secret, knows));
        // One who comes back is no newcomer: a full server must not cost them their game.
        if known.is_none() && member.is_none_or(|id| self.held_seat(id, knows).is_none()) {
            self.check_room_for(stranger, &identity)?;
        }
        let is_new = match identity {
            Identity::Newcomer(_) => true,
            Identity::Keyless(_) => known.is_none() && kind != Kind::Screen,
            Identity::Member(_) | Identity::Heir(_) => false,
        };
        if is_new && !organiser {
            self.check_doors()?;
        }
        if let Identity::Newcomer(member) | Identity::Heir(member) = &identity {
            self.context.addresses.take_name(address, now)?;
            self.enrol(member.clone());
        }
        if let Some(((code, key), member)) = code.zip(key).zip(identity.into_member()) {
            self.redeem(code, key, member);
        }
        let keyless = usize::from(key.is_none());
        self.context.addresses.update(address, |held| held.keyless += keyless);
        self.strangers.remove(&conn);
        self.context.readers.add(conn, &hello);
        self.context.timers.cancel(Timer::Hello(conn));
        let guest = Guest {
            fold: names::fold(&name),
            name,
            member,
            key,
            kind,
            organiser,
            deputy: organiser && !has_organisers_key,
            muted: sanction.is_some(),
            origin: stranger.origin,
            secret: known.unwrap_or(stranger.secret),
            doing: Doing::Nothing,
            talk: Bucket::default(),
            reloads: hello.reloads,
            heard: hello.heard,
        };
        self.welcome(conn, guest, shown, code.is_some());
        Ok(())
    }

    /// Whether a token is known, and leads to no game that the client cannot read.
    fn honours(&self, secret: Secret, knows: Knows) -> bool {
        let game = match self.holders.get(&secret) {
            None => return self.rooms.is_kept_for(secret) || self.puzzles.contains_key(&secret),
            Some(&Holder::Seat(game, _)) => game,
            Some(&Holder::Guest(conn)) => match self.guests[conn].doing {
                Doing::Seated(game, _) => game,
                _ => return true,
            },
        };
        self.tables.get(&game).is_none_or(|table| table.can_be_read_with(knows))
    }

    /// Lets a guest in, and gives them back all that was kept for them. A known token stays the
    /// same, so a welcome that is lost on the way loses nothing.
    fn welcome(&mut self, conn: ConnId, guest: Guest, shown: Option<Secret>, had_code: bool) {
        tracing::debug!(%conn, name = guest.name, "welcomed");
        let by_token = match self.holders.get(&guest.secret) {
            Some(&Holder::Seat(game, seat)) => Some((game, seat)),
            Some(&Holder::Guest(old)) => self.replace(old),
            None => None,
        };
        let knows = self.context.readers.knows(conn);
        let by_key = guest.member.and_then(|member| self.held_seat(member, knows));
        let seat = by_token.or(by_key);
        let person = Person { secret: shown, member: guest.member };
        let missed = self.missed_game(person, knows, seat.map(|(game, _)| game));

        let at_table = seat.and_then(|(game, seat)| Some(self.tables.get(&game)?.name_at(seat)));
        let house = self.context.settings.house;
        let welcome =
            Welcome::new(v2::VERSION, at_table.unwrap_or(&guest.name), guest.secret.token())
                .organiser(guest.organiser)
                .rules(house.rules)
                .clock(house.clock)
                .start(house.start.unless_plain())
                .seated(seat.is_some() || missed.is_some())
                .ids(true)
                .said(self.chat_log.latest())
                .closed(self.closed)
                .owns(had_code.then(|| guest.name.clone()));
        self.context.send(conn, welcome);
        self.holders.insert(guest.secret, Holder::Guest(conn));
        self.guests.insert(conn, guest);
        for event in missed.into_iter().flatten() {
            self.context.send(conn, event);
        }
        if let Some((game, seat)) = seat {
            self.take_seat(conn, game, seat);
        }
        // A finished game must not keep a player from the next round.
        self.call_to_tournament_game(conn);
        self.take_puzzle_back(conn);
        self.reopen_room(conn);
        self.repeat_challenges(conn);
        self.repeat_tournament_news(conn);
        self.repeat_corrections(conn);
    }

    /// Closes a connection whose token another has shown, and returns the seat that it had.
    fn replace(&mut self, old: ConnId) -> Option<(GameId, Seat)> {
        let guest = self.guests.get_mut(old)?;
        let mut place = None;
        if let Doing::Seated(game, seat) = guest.doing {
            guest.doing = Doing::Nothing;
            place = Some((game, seat));
        }
        let message = "another connection came back with your token, and has taken your place";
        self.refuse(old, Refusal::new(ErrorCode::Replaced, message));
        self.part(old, Departure::Lost);
        place
    }
}

fn checked(request: Request) -> Handled<Hello> {
    let Request::Hello(hello) = request else {
        let message = format!("say hello first, as in {HELLO_EXAMPLE}");
        return Err(Refusal::closing(ErrorCode::BadMessage, message));
    };
    if let Some(refusal) = v2::Refusal::of_version(hello.version) {
        return Err(Refusal::closing(refusal.code, refusal.message));
    }
    if let Some(Err(fault)) = hello.key.as_ref().map(Key::check) {
        return Err(Refusal::closing(ErrorCode::BadMessage, fault.to_string()));
    }
    if hello.code.is_some() && hello.key.is_none() {
        return Err(Refusal::closing(ErrorCode::BadMessage, "a code is for a key: bring one"));
    }
    Ok(hello)
}
