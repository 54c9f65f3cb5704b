//! Arriving: room for a connection, its `hello`, and the way back to a seat.

use inarow_protocol::GameId;
use inarow_protocol::v2::{self, ErrorCode, Hello, Key, Knows, Request, Welcome};

use super::connection::{Doing, Guest, Holder, Stranger};
use super::identity::{Identity, kind_of};
use super::ids::Seat;
use super::refusal::{Handled, Refusal};
use super::timers::Timer;
use super::{ConnId, Hub, KeyHash, Member, Origin, Person, Sanction, Secret, names};
use crate::limits::{HELLO_TIME, MAX_CONNECTIONS_PER_ADDRESS};
use crate::rate::Bucket;

const HELLO_EXAMPLE: &str = r#"{"type":"hello","version":2,"name":"ada"}"#;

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
        // A few over the limit may be players who come back. Many are not worth a wait.
        if self.context.addresses.of(origin.address()).connections > 2 * MAX_CONNECTIONS_PER_ADDRESS
            && let Some(refusal) = self.lack_of_room(origin)
        {
            self.refuse(conn, refusal);
        }
    }

    fn lack_of_room(&self, origin: Origin) -> Option<Refusal> {
        let held = self.context.addresses.of(origin.address());
        let message = if held.connections > MAX_CONNECTIONS_PER_ADDRESS {
            format!("your machine has {MAX_CONNECTIONS_PER_ADDRESS} connections here: close one")
        } else if origin != Origin::Local
            && self.context.tally.sockets > self.context.settings.max_connections
        {
            "the server is full: try again later".into()
        } else {
            return None;
        };
        Some(Refusal::closing(ErrorCode::Busy, message))
    }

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
        let organiser = [&hello.key, &hello.organiser]
            .into_iter()
            .flatten()
            .any(|key| KeyHash::of(key) == self.context.settings.organiser);
        let identity = self.identify(&hello, organiser).map_err(closing)?;
        let (name, member) = match &identity {
            Identity::Keyless(name) => (name.clone(), None),
            Identity::Member(member) | Identity::Newcomer(member) => {
                (member.name.clone(), Some(member.id))
            }
        };
        let look = names::look(&name);
        let sanction = match &identity {
            _ if organiser => None,
            Identity::Member(member) => member.sanction,
            _ => self.sanctions.against(&look, stranger.origin),
        };
        if sanction == Some(Sanction::KeptOut) {
            return Err(Refusal::closing(ErrorCode::Kicked, "the organiser keeps you out"));
        }

        let shown = hello.token.as_ref().and_then(Secret::of);
        let knows = Knows::of(hello.knows.as_deref());
        let known = shown.filter(|&secret| self.honours(secret, knows));
        // One who comes back is no newcomer: a full server must not cost them their game.
        let returns =
            known.is_some() || member.is_some_and(|id| self.held_seat(id, knows).is_some());
        if let Some(refusal) = self.lack_of_room(stranger.origin).filter(|_| stranger.surplus)
            && !returns
        {
            return Err(refusal);
        }
        if let Identity::Newcomer(member) = identity {
            self.context.addresses.take_name(stranger.origin.address(), self.context.now)?;
            self.enrol(Member { sanction, ..member });
        }
        self.strangers.remove(&conn);
        self.context.readers.add(conn, &hello);
        self.context.timers.cancel(Timer::Hello(conn));
        let guest = Guest {
            name,
            look,
            member,
            kind: kind_of(&hello),
            organiser,
            muted: sanction.is_some(),
            origin: stranger.origin,
            secret: known.unwrap_or(stranger.secret),
            doing: Doing::Nothing,
            talk: Bucket::default(),
        };
        self.welcome(conn, guest, shown);
        Ok(())
    }

    /// Whether a token is known, and leads to no game that the client cannot read.
    fn honours(&self, secret: Secret, knows: Knows) -> bool {
        let game = match self.holders.get(&secret) {
            None => return false,
            Some(&Holder::Seat(game, _)) => game,
            Some(&Holder::Guest(conn)) => match self.guests[conn].doing {
                Doing::Seated(game, _) => game,
                _ => return true,
            },
        };
        self.tables.get(&game).is_none_or(|table| table.can_be_read_with(knows))
    }

    /// A secret outlives its connection, so a welcome that is lost on the way loses nothing.
    fn welcome(&mut self, conn: ConnId, guest: Guest, shown: Option<Secret>) {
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
                .ids(true);
        self.context.send(conn, welcome);
        self.holders.insert(guest.secret, Holder::Guest(conn));
        self.guests.insert(conn, guest);
        missed.into_iter().flatten().for_each(|event| self.context.send(conn, event));
        if let Some((game, seat)) = seat {
            self.take_seat(conn, game, seat);
        }
        // A finished game must not keep a player from the next round.
        self.call_to_tournament_game(conn);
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
        self.refuse(old, Refusal::closing(ErrorCode::Replaced, message));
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
    Ok(hello)
}
