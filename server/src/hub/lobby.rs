//! Looking on: who is here, what is being played, and telling those who follow it.

use std::collections::BTreeMap;

use inarow_protocol::GameId;
use inarow_protocol::v2::{
    Activity, ErrorCode, Event, Follow, Games, PlayerListing, Players, SeekListing,
};

use super::boards::JustEnded;
use super::connection::{Doing, Guest};
use super::ids::Ticket;
use super::past::retold;
use super::refusal::{Handled, Refusal};
use super::seeks::OpenSeek;
use super::timers::Timer;
use super::{ConnId, Hub};
use crate::limits::{LOBBY_REFRESH, MAX_FOLLOWERS, MAX_LISTED, MAX_PLAYERS_LISTED};
use crate::rate::Bucket;

/// Those who hear the lobby.
#[derive(Debug, Default)]
pub(super) struct Followers {
    all: BTreeMap<ConnId, Follow>,
    /// What they were sent last. Comparing with it spares every other part of the hub from saying
    /// when it has changed something.
    lists: Vec<Event>,
    boards: Vec<Event>,
    pub(super) just_ended: JustEnded,
    pub(super) chat: Bucket,
}

impl Followers {
    pub(super) fn conns(&self) -> impl ExactSizeIterator<Item = ConnId> {
        self.all.keys().copied()
    }

    pub(super) fn remove(&mut self, conn: ConnId) {
        self.all.remove(&conn);
    }

    pub(super) fn has_screen(&self) -> bool {
        self.all.values().any(|follow| follow.boards)
    }

    pub(super) fn with_lists(&self) -> Vec<ConnId> {
        self.wanting(|follow| follow.lists)
    }

    pub(super) fn without_lists(&self) -> Vec<ConnId> {
        self.wanting(|follow| !follow.lists)
    }

    fn wanting(&self, wants: fn(&Follow) -> bool) -> Vec<ConnId> {
        self.all.iter().filter(|(_, follow)| wants(follow)).map(|(&conn, _)| conn).collect()
    }
}

impl Hub {
    /// The newest games, in the order in which they began, and the seeks that have waited longest.
    pub(super) fn games(&self) -> Games {
        let newest = self.context.listed.iter().rev().take(MAX_LISTED);
        let mut games: Vec<_> = newest.map(|game| self.tables[game].listing()).collect();
        games.reverse();
        let house = self.context.settings.house;
        let listing = |(ticket, seek): (Ticket, &OpenSeek)| {
            SeekListing::new(&self.guests[seek.conn].name)
                .rules(seek.asked.rules.or(house.rules))
                .clock(seek.asked.clock.or(house.clock))
                .start(seek.alone.1.unless_plain())
                .seek(ticket.0)
                .opening(seek.queue.opening.len() as u16)
        };
        Games::new(games, self.seeks.public().take(MAX_LISTED).map(listing).collect::<Vec<_>>())
    }

    /// A member on several devices is listed once, with the most that they are doing.
    pub(super) fn players(&self) -> Players {
        let everyone = self.guests.in_order();
        let unlisted = everyone.len().saturating_sub(MAX_PLAYERS_LISTED);
        let (mut players, mut last_member) = (Vec::<PlayerListing>::new(), None);
        for (_, guest) in everyone.take(MAX_PLAYERS_LISTED) {
            let listing = self.player_listing(guest);
            match players
                .last_mut()
                .filter(|_| guest.member.is_some() && guest.member == last_member)
            {
                Some(last)
                    if last.state == Activity::Idle || listing.state == Activity::Playing =>
                {
                    *last = listing;
                }
                Some(_) => {}
                None => players.push(listing),
            }
            last_member = guest.member;
        }
        let count = players.len() + unlisted;
        Players::new(players)
            .count(count as u32)
            .closed(self.closed)
            .wanted(self.wanted.names(self.context.now))
    }

    fn player_listing(&self, guest: &Guest) -> PlayerListing {
        let (state, game) = match guest.doing {
            Doing::Seated(game, _) if self.is_playing(guest) => (Activity::Playing, Some(game)),
            Doing::Watching(game) => (Activity::Watching, Some(game)),
            Doing::Seeking(_) => (Activity::Seeking, None),
            Doing::Nothing | Doing::Seated(..) => (Activity::Idle, None),
        };
        PlayerListing::new(&guest.name, state)
            .kind(guest.kind)
            .game(game.filter(|game| self.context.listed.contains(game)))
            .organiser(guest.organiser)
            .muted(guest.muted)
    }

    fn lists(&self) -> Vec<Event> {
        let lists = [self.players().into(), self.games().into(), self.tournament_list().into()];
        lists.into_iter().chain(self.featured_tournament().map(Event::from)).collect()
    }

    pub(super) fn follow(&mut self, conn: ConnId, follow: Follow) -> Handled {
        let is_new = !self.followers.all.contains_key(&conn);
        if is_new && !self.has_share(conn, MAX_FOLLOWERS, self.followers.conns()) {
            let message = "the lobby has no room for another listener: ask for lists instead";
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        let mut news = if follow.lists { self.lists() } else { Vec::new() };
        news.extend(follow.boards.then(|| self.boards().into()));
        if !news.is_empty() {
            self.context.timers.set_by(Timer::Lobby, self.context.now + LOBBY_REFRESH);
        }
        news.into_iter().for_each(|event| self.context.send(conn, event));
        // This follower has been sent newer lists than the others. Those may change back before the
        // next refresh, so that must send everything.
        self.followers.lists.clear();
        self.followers.boards.clear();
        self.followers.all.insert(conn, follow);
        if is_new {
            self.repeat_chat(conn, None);
        }
        self.answer(conn, Event::Done)
    }

    pub(super) fn refresh_lobby(&mut self) {
        let readers = self.followers.with_lists();
        let screens = self.followers.wanting(|follow| follow.boards);
        if readers.is_empty() && screens.is_empty() {
            return;
        }
        let lists = if readers.is_empty() { Vec::new() } else { self.lists() };
        let boards = Vec::from_iter((!screens.is_empty()).then(|| self.boards().into()));
        for (conns, now, before) in [
            (readers, lists, &mut self.followers.lists),
            (screens, boards, &mut self.followers.boards),
        ] {
            for event in now.iter().filter(|event| !before.contains(event)) {
                self.context.broadcast(conns.clone(), event.clone());
            }
            *before = now;
        }
        self.context.timers.set(Timer::Lobby, self.context.now + LOBBY_REFRESH);
    }

    pub(super) fn watch(&mut self, conn: ConnId, game: GameId) -> Handled {
        self.check_free(conn)?;
        let table = self.tables.get(&game).filter(|_| self.context.listed.contains(&game));
        let Some(table) = table else {
            // One whose link was down as it ended still gets the result.
            let past = self.finished_game(conn, game).map_err(|refusal| match refusal.code {
                // A private game is refused in the same words as one that never was.
                ErrorCode::NoSuchGame => {
                    let message =
                        format!("game {game} is not being played in public: list the games");
                    Refusal { message, ..refusal }
                }
                _ => refusal,
            })?;
            self.leave(conn);
            retold(past, None).into_iter().for_each(|event| self.context.send(conn, event));
            return Ok(());
        };
        self.context.readers.check(conn, table.rules(), table.start())?;
        table.check_room_for(conn)?;
        self.leave(conn);
        if let Some(table) = self.tables.get_mut(&game) {
            table.add_spectator(conn, &self.guests[conn].name, &mut self.context);
            self.guests.set_doing(conn, Doing::Watching(game));
            self.repeat_chat(conn, Some(game));
        }
        Ok(())
    }
}
