//! Everything that the server decides, as plain synchronous code.
//!
//! The hub is handed each [`Input`] with the time, and answers with [`Effects`]. It holds no
//! socket, lock or clock, so pairing, clocks and grace periods are tested in virtual time.

mod clocks;
mod door;
mod gallery;
mod guest;
mod io;
mod lobby;
mod names;
mod pairing;
mod saved;
mod standings;
mod table;
#[cfg(test)]
mod tests;
mod timers;

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use inarow_protocol::{ErrorCode, Event, GameId, Offer, Request, Side};

pub(crate) use self::guest::{ConnId, Secret};
use self::guest::{Doing, Guest, Holder, Stranger};
pub(crate) use self::io::{Action, Answer, Departure, Effects, Input, Origin, Question, Thought};
use self::io::{Refusal, Verdict};
use self::lobby::Lobby;
pub(crate) use self::saved::{Change, Finished, Kept, Player, Progress, SavedGame, Terms};
use self::standings::Standings;
use self::table::Table;
use self::timers::{Timer, Timers};
use crate::rate::Moment;

/// What the hub needs of the server's configuration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) bot_after: Duration,
    pub(crate) grace: Duration,
    pub(crate) max_connections: usize,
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

pub(crate) struct Hub {
    strangers: HashMap<ConnId, Stranger>,
    guests: HashMap<ConnId, Guest>,
    holders: HashMap<Secret, Holder>,
    lobby: Lobby,
    tables: HashMap<GameId, Box<Table>>,
    next_game: u64,
    rng: fastrand::Rng,
    house: House,
}

/// The part of the hub that every table shares.
struct House {
    settings: Settings,
    now: Moment,
    timers: Timers,
    effects: Effects,
    /// Public games in progress.
    listed: BTreeSet<GameId>,
    standings: Standings,
    tally: Tally,
}

impl Hub {
    /// A hub at moment zero, with the seats of every kept game held for their players.
    pub(crate) fn new(settings: Settings, seed: u64, kept: Kept) -> Self {
        let mut hub = Self {
            strangers: HashMap::new(),
            guests: HashMap::new(),
            holders: HashMap::new(),
            lobby: Lobby::default(),
            tables: HashMap::new(),
            next_game: kept.last_game + 1,
            rng: fastrand::Rng::with_seed(seed),
            house: House {
                settings,
                now: Moment::ZERO,
                timers: Timers::default(),
                effects: Effects::default(),
                listed: BTreeSet::new(),
                standings: kept.standings.into_iter().collect(),
                tally: Tally::default(),
            },
        };
        kept.games.into_iter().for_each(|game| hub.restore(game));
        hub
    }

    /// Acts on every deadline up to `now`, in order.
    pub(crate) fn advance(&mut self, now: Moment) {
        while let Some((due, timer)) = self.house.timers.pop_due(now) {
            self.house.now = due;
            match timer {
                Timer::Hello(conn) => self.tire_of(conn),
                Timer::Bot(conn) => self.fall_back_to_bot(conn),
                Timer::Grace(game, side) => self.give_up_on(game, side),
                Timer::Flag(game) => {
                    if let Some(table) = self.tables.get_mut(&game) {
                        table.flag(&mut self.house);
                    }
                }
            }
        }
        self.house.now = now;
    }

    pub(crate) fn handle(&mut self, now: Moment, input: Input) {
        self.advance(now);
        match input {
            Input::Opened(conn, origin, secret) => self.admit(conn, origin, secret),
            Input::Request(conn, request) => {
                if let Err(refusal) = self.serve(conn, request) {
                    self.refuse(conn, refusal);
                }
            }
            Input::Unusable(conn, code, message) => {
                let closes = self.strangers.contains_key(&conn) || code == ErrorCode::TooLarge;
                self.refuse(conn, Refusal { code, message, closes });
            }
            Input::Closed(conn, departure) => self.part(conn, departure),
            Input::Answered(answer) => {
                if let Some(table) = self.tables.get_mut(&answer.game) {
                    table.hear_bot(answer, &mut self.house);
                }
            }
        }
    }

    /// Stores the clocks as they stand, for a server that is about to stop.
    pub(crate) fn keep_clocks(&mut self, now: Moment) {
        self.advance(now);
        self.tables.values().for_each(|table| table.keep_clocks(&mut self.house));
    }

    pub(crate) fn next_deadline(&self) -> Option<Moment> {
        self.house.timers.next()
    }

    /// What is yet to be done. The caller empties it.
    pub(crate) fn effects(&mut self) -> &mut Effects {
        &mut self.house.effects
    }

    pub(crate) fn tally(&self) -> Tally {
        self.house.tally
    }

    /// The number of seeks that wait.
    pub(crate) fn waiting(&self) -> usize {
        self.lobby.len()
    }

    fn serve(&mut self, conn: ConnId, request: Request) -> Verdict {
        let Some(guest) = self.guests.get(&conn) else { return self.greet(conn, request) };
        let doing = guest.doing;
        match request {
            Request::Hello { .. } => {
                Err(Refusal::new(ErrorCode::BadMessage, "say hello only once on a connection"))
            }
            Request::Move { cell, ply } => {
                self.at_seat(doing, |table, side, house| table.play(side, cell, ply, house))
            }
            Request::Resign => self.at_seat(doing, Table::resign),
            Request::Draw => {
                self.at_seat(doing, |table, side, house| table.offer(Offer::Draw, side, house))
            }
            Request::Undo => {
                self.at_seat(doing, |table, side, house| table.offer(Offer::Undo, side, house))
            }
            Request::Rematch => self.rematch(doing),
            Request::Seek(seek) => self.seek(conn, seek),
            Request::Cancel => {
                self.check_free(conn)?;
                self.leave(conn);
                self.answer(conn, Event::Cancelled)
            }
            Request::Chat { text } => self.chat(conn, &text),
            Request::Watch { game } => self.watch(conn, game),
            Request::List => self.answer(conn, self.listing()),
            Request::Ping => self.answer(conn, Event::Pong),
            Request::Top => {
                let players = self.house.standings.top();
                self.answer(conn, Event::Standings { players })
            }
        }
    }

    fn at_seat<T>(
        &mut self,
        doing: Doing,
        act: impl FnOnce(&mut Table, Side, &mut House) -> Verdict<T>,
    ) -> Verdict<T> {
        if let Doing::Seated(game, side) = doing
            && let Some(table) = self.tables.get_mut(&game)
        {
            return act(table, side, &mut self.house);
        }
        Err(Refusal::new(ErrorCode::NotPlaying, "you have no seat in a game: seek one first"))
    }

    fn answer(&mut self, conn: ConnId, event: Event) -> Verdict {
        self.house.effects.send(conn, event);
        Ok(())
    }

    fn refuse(&mut self, conn: ConnId, Refusal { code, message, closes }: Refusal) {
        if !self.guests.contains_key(&conn) && !self.strangers.contains_key(&conn) {
            return;
        }
        tracing::debug!(%conn, ?code, "refused");
        self.house.tally.refusals += 1;
        self.house.effects.send(conn, Event::Error { code, message });
        if closes {
            self.part(conn, Departure::Left);
        }
    }
}
