//! The part of the hub that every table and tournament shares.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use inarow_protocol::GameId;
use inarow_protocol::v2::{Event, Knows, RequestId, TournamentId};

use super::addresses::Addresses;
use super::asker::Asker;
use super::collecting;
use super::ids::Seat;
use super::io::GameEnd;
use super::readers::{Readers, readable};
use super::refusal::Handled;
use super::timers::{Timer, Timers};
use super::{Change, ConnId, Effect, House, KeyHash, MemberId, Register, Registered, Secret};
use crate::rate::Moment;

/// The most thinking time that a server's death gives back.
const PULSE: Duration = Duration::from_millis(500);

/// What the hub needs of the server's configuration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) bot_after: Duration,
    pub(crate) grace: Duration,
    pub(crate) max_connections: usize,
    /// How much is kept for players who are away.
    pub(crate) max_kept: usize,
    /// The bot's threads, at least one.
    pub(crate) threads: usize,
    pub(crate) house: House,
    pub(crate) organiser: KeyHash,
    /// What codes are drawn from.
    pub(crate) code_seed: Secret,
}

/// Counts for whoever runs the server.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) sockets: usize,
    pub(crate) playing: usize,
    pub(crate) moves: u64,
    pub(crate) games_started: u64,
    pub(crate) refusals: u64,
}

pub(super) struct Context {
    pub(super) settings: Settings,
    pub(super) now: Moment,
    pub(super) timers: Timers,
    pub(super) effects: Vec<Effect>,
    pub(super) asker: Option<Asker>,
    pub(super) readers: Readers,
    /// Public games in progress.
    pub(super) listed: BTreeSet<GameId>,
    /// The seats that are held for members, who can take them with their keys.
    pub(super) held: BTreeSet<(MemberId, GameId, Seat)>,
    /// Games in progress at which no player sits.
    pub(super) deserted: BTreeSet<GameId>,
    /// The highest `news` of any tournament.
    pub(super) tournament_news: u64,
    /// For the tables, which cannot see the tournaments.
    pub(super) tournament_names: HashMap<TournamentId, String>,
    running_clocks: usize,
    /// Games that have just ended, of which the rest of the hub has yet to hear.
    pub(super) ended: Vec<GameEnd>,
    /// Once games are collected for the analysis boards, those that may have changed since.
    pub(super) touched: Option<Vec<GameId>>,
    pub(super) addresses: Addresses,
    pub(super) tally: Tally,
    changes: Vec<Change>,
    register: Box<dyn Register>,
    #[cfg(test)]
    pub(super) stored: Vec<Change>,
}

impl Context {
    pub(super) fn new(settings: Settings, register: Box<dyn Register>) -> Self {
        Self {
            settings,
            now: Moment::ZERO,
            timers: Timers::new(settings.max_kept),
            effects: Vec::new(),
            asker: None,
            readers: Readers::default(),
            listed: BTreeSet::new(),
            held: BTreeSet::new(),
            deserted: BTreeSet::new(),
            tournament_news: 0,
            tournament_names: HashMap::new(),
            running_clocks: 0,
            ended: Vec::new(),
            touched: None,
            addresses: Addresses::default(),
            tally: Tally::default(),
            changes: Vec::new(),
            register,
            #[cfg(test)]
            stored: Vec::new(),
        }
    }

    /// Sends news, which may also be what answers the request that is being served.
    pub(super) fn send(&mut self, conn: ConnId, event: impl Into<Event>) {
        let event = event.into();
        let asker = self.asker.take_if(|asker| asker.is_answered_by(conn, &event));
        self.send_with_id(conn, asker.map(|asker| asker.id), event);
    }

    pub(super) fn send_with_id(&mut self, conn: ConnId, id: Option<RequestId>, event: Event) {
        let event = readable(event, self.readers.knows(conn)).or(id.map(|_| Event::Done));
        self.effects.extend(event.map(|event| Effect::Send(conn, id, event)));
    }

    pub(super) fn broadcast(&mut self, mut conns: Vec<ConnId>, event: impl Into<Event>) {
        let event = event.into();
        if let Some(asker) = self.asker.filter(|asker| asker.is_answered_by(asker.conn, &event))
            && let Some(place) = conns.iter().position(|&conn| conn == asker.conn)
        {
            self.send(conns.remove(place), event.clone());
        }
        // Clients that know the same games share one copy of the event, cut down to those.
        let knows = |&conn: &ConnId| self.readers.knows(conn);
        while let Some(less) = conns.iter().map(knows).find(|&it| it != Knows::ALL) {
            let alike = conns.extract_if(.., |conn| knows(conn) == less).collect();
            self.effects
                .extend(readable(event.clone(), less).map(|it| Effect::Broadcast(alike, it)));
        }
        if !conns.is_empty() {
            self.effects.push(Effect::Broadcast(conns, event));
        }
    }

    /// The id of the connection's request, if that is being served. Whoever takes it must answer.
    pub(super) fn take_id(&mut self, conn: ConnId) -> Option<RequestId> {
        self.asker.take_if(|asker| asker.conn == conn).map(|asker| asker.id)
    }

    /// Counts a clock that has started, and starts the pulse if that has stopped. The time is stored
    /// at once, because the stored one may be from the server's last run, and far too late.
    pub(super) fn clock_started(&mut self) {
        self.running_clocks += 1;
        if self.register.is_durable() && self.timers.due(Timer::Pulse).is_none() {
            self.pulse();
        }
    }

    pub(super) fn clock_stopped(&mut self) {
        self.running_clocks -= 1;
    }

    /// Stores the time while any clock runs. With the moment at which each started, that one row
    /// says what every clock had left when the server died.
    pub(super) fn pulse(&mut self) {
        if self.running_clocks > 0 {
            self.keep(Change::Pulse(self.now));
            self.timers.set(Timer::Pulse, self.now + PULSE);
        }
    }

    pub(super) fn keep(&mut self, change: Change) {
        if let Some((touched, game)) = self.touched.as_mut().zip(collecting::game_in(&change)) {
            touched.push(game);
            self.timers.set_by(Timer::Collect, self.now + collecting::DELAY);
        }
        self.changes.push(change);
    }

    pub(super) fn store(&mut self) -> Registered<()> {
        if !self.changes.is_empty() {
            self.register.write(&self.changes)?;
            #[cfg(test)]
            self.stored.extend_from_slice(&self.changes);
            self.changes.clear();
        }
        Ok(())
    }

    /// The register with every change so far. It may commit them, so do not call it between changes
    /// that must be stored together.
    pub(super) fn store_and_read(&mut self) -> Handled<&dyn Register> {
        if self.register.stage(&self.changes).is_err() {
            self.store()?;
        }
        Ok(self.last_stored())
    }

    /// The register as it was last stored, for what may be a moment out of date.
    pub(super) fn last_stored(&self) -> &dyn Register {
        self.register.as_ref()
    }
}
