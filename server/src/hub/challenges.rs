//! Asking one player for a game by name.

use std::collections::{BTreeMap, HashMap};

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{
    Challenge, ChallengeDeclined, ChallengeSent, Challenged, Challenger, ErrorCode, Event, Start,
};
use inarow_protocol::{Clock, Rules, Side};

use super::house::opened;
use super::pairing::by_lot;
use super::refusal::{Handled, Refusal};
use super::table::{GamePlan, Participant};
use super::timers::Timer;
use super::{ConnId, Hub, Terms, names};
use crate::limits::{MAX_CHALLENGES, MAX_DEVICES};

#[derive(Clone, Debug)]
struct OpenChallenge {
    /// The receiver's name, as they spell it.
    to: String,
    rules: Rules,
    clock: Option<Clock>,
    start: Start,
    /// The challenger's side.
    side: Option<Side>,
}

impl OpenChallenge {
    fn news(&self, from: &str) -> Challenged {
        let news = Challenged::new(from, self.rules).clock(self.clock);
        news.you(self.side.map(|side| !side)).start(self.start.unless_plain())
    }
}

/// Why someone can no longer answer a challenge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leaving {
    ToPlay,
    ForGood,
    /// Their link is lost, or their page is being loaded again.
    ForNow,
}

/// A connection has at most one challenge open. It goes to a name, on all its connections.
#[derive(Debug, Default)]
pub(super) struct Challenges {
    /// By the fold of the receiver's name, and the challenger.
    open: BTreeMap<(String, ConnId), OpenChallenge>,
    receivers: HashMap<ConnId, String>,
}

impl Challenges {
    /// The challenges to a name, each with its challenger.
    fn to(&self, fold: &str) -> impl Iterator<Item = (ConnId, &OpenChallenge)> {
        let range = (fold.to_owned(), ConnId(0))..=(fold.to_owned(), ConnId(u64::MAX));
        self.open.range(range).map(|(&(_, conn), open)| (conn, open))
    }

    fn take(&mut self, challenger: ConnId) -> Option<OpenChallenge> {
        let key = (self.receivers.remove(&challenger)?, challenger);
        self.open.remove(&key)
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty() && self.receivers.is_empty()
    }
}

impl Hub {
    pub(super) fn challenge(&mut self, conn: ConnId, challenge: Challenge) -> Handled {
        self.check_free(conn)?;
        self.check_pace(conn)?;
        let house = self.context.settings.house;
        let (rules, start) = house.game_for(challenge.rules, challenge.start)?;
        self.context.readers.check(conn, rules, Some(start))?;
        let fold = names::fold(&challenge.to);
        let (clock, side) = (challenge.clock.or(house.clock), challenge.side);
        let mut open = OpenChallenge { to: challenge.to, rules, clock, start, side };
        let receivers = self.receivers(conn, &open);
        match receivers.first() {
            Some(&receiver) => open.to = self.guests[receiver].name.clone(),
            None if challenge.again && self.guests.named(&fold).next().is_none() => {
                open.to = names::player(&open.to)?;
            }
            None => return Err(self.why_nobody(&open.to, conn)),
        }
        let to = open.to.clone();
        if self.challenges.to(&fold).filter(|&(c, _)| c != conn).count() >= MAX_CHALLENGES {
            let message = format!("{to} has too many challenges to answer: try again later");
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        self.let_talk(conn)?;

        self.withdraw_challenge(conn);
        if receivers.is_empty() {
            self.await_receiver(conn);
        }
        self.context.broadcast(receivers, open.news(&self.guests[conn].name));
        self.challenges.open.insert((fold.clone(), conn), open);
        self.challenges.receivers.insert(conn, fold);
        self.answer(conn, ChallengeSent::new(to))
    }

    /// The connections that could take a challenge up. One who is only passing the time against
    /// the bot can resign and accept.
    fn receivers(&self, challenger: ConnId, challenge: &OpenChallenge) -> Vec<ConnId> {
        let called = self.guests.called(&challenge.to).filter(|&(conn, _)| conn != challenger);
        let able = called.take(MAX_DEVICES).filter(|&(conn, guest)| {
            let knows = self.context.readers.knows(conn);
            knows.can_read(challenge.rules, Some(challenge.start)) && !self.faces_person(guest)
        });
        able.map(|(conn, _)| conn).collect()
    }

    fn why_nobody(&self, name: &str, asker: ConnId) -> Refusal {
        match self.guests.called(name).find(|&(conn, _)| conn != asker) {
            Some((_, guest)) if !self.faces_person(guest) => Refusal::not_allowed(format!(
                "{}'s program does not know that game: choose another",
                guest.name
            )),
            Some((_, guest)) => {
                let message = format!("{} is in a game: ask when it is over", guest.name);
                Refusal::new(ErrorCode::AlreadyPlaying, message)
            }
            None => {
                let message = format!("nobody else called {} is here: ask who is", quoted(name));
                Refusal::new(ErrorCode::NoSuchPlayer, message)
            }
        }
    }

    pub(super) fn accept(&mut self, conn: ConnId, from: &str) -> Handled {
        self.check_free(conn)?;
        self.check_pace(conn)?;
        let (challenger, challenge) = self.take_challenge(conn, from)?;
        let OpenChallenge { rules, clock, start, side, .. } = challenge;
        let seed = self.rng.u64(..);
        let referee = opened(rules, start, &[], seed)?;
        let terms = Terms { clock, seed, ..Terms::default() };
        let players = [challenger, conn].map(Participant::Guest);
        let side = side.unwrap_or_else(|| by_lot(seed));
        self.start_game(GamePlan::new(referee, terms, players, side));
        Ok(())
    }

    pub(super) fn decline(&mut self, conn: ConnId, from: &str) -> Handled {
        let (challenger, challenge) = self.take_challenge(conn, from)?;
        self.context.send(challenger, ChallengeDeclined::new(challenge.to));
        self.answer(conn, Event::Done)
    }

    /// Closes a challenge that this connection answers, and tells the name's other connections.
    fn take_challenge(&mut self, conn: ConnId, from: &str) -> Handled<(ConnId, OpenChallenge)> {
        let from_fold = names::fold(from);
        let meant = self.challenges.to(&self.guests[conn].fold).filter(|&(other, open)| {
            self.guests[other].fold == from_fold && self.receivers(other, open).contains(&conn)
        });
        let challenger =
            meant.map(|(other, _)| other).min_by_key(|&it| self.guests[it].name != from);
        let taken = challenger.and_then(|other| Some((other, self.close_challenge(other)?)));
        let Some((challenger, challenge)) = taken else {
            let message = format!("you have no challenge from {}", quoted(from));
            return Err(Refusal::new(ErrorCode::NoSuchPlayer, message));
        };
        self.tell_withdrawn(challenger, &challenge, conn);
        Ok((challenger, challenge))
    }

    fn close_challenge(&mut self, challenger: ConnId) -> Option<OpenChallenge> {
        let challenge = self.challenges.take(challenger)?;
        self.context.timers.cancel(Timer::Challenge(challenger));
        Some(challenge)
    }

    pub(super) fn withdraw_challenge(&mut self, conn: ConnId) {
        if let Some(challenge) = self.close_challenge(conn) {
            self.tell_withdrawn(conn, &challenge, conn);
        }
    }

    fn tell_withdrawn(&mut self, challenger: ConnId, open: &OpenChallenge, except: ConnId) {
        let mut receivers = self.receivers(challenger, open);
        receivers.retain(|&conn| conn != except);
        let from = Challenger::new(&self.guests[challenger].name);
        self.context.broadcast(receivers, Event::ChallengeWithdrawn(from));
    }

    /// Ends the challenges from and to one who is leaving. Those to one who may be back wait.
    pub(super) fn drop_challenges(&mut self, conn: ConnId, leaving: Leaving) {
        if self.challenges.open.is_empty() {
            return;
        }
        self.withdraw_challenge(conn);
        let unanswerable = (self.challenges.to(&self.guests[conn].fold))
            .filter(|&(challenger, open)| self.receivers(challenger, open) == [conn]);
        for challenger in unanswerable.map(|(challenger, _)| challenger).collect::<Vec<_>>() {
            if leaving == Leaving::ForNow {
                self.await_receiver(challenger);
            } else {
                self.end_unanswered_challenge(challenger, leaving);
                let from = Challenger::new(&self.guests[challenger].name);
                self.context.send(conn, Event::ChallengeWithdrawn(from));
            }
        }
    }

    fn await_receiver(&mut self, challenger: ConnId) {
        let until = self.context.now.saturating_add(self.context.settings.grace);
        self.context.timers.set(Timer::Challenge(challenger), until);
    }

    pub(super) fn end_unanswered_challenge(&mut self, challenger: ConnId, leaving: Leaving) {
        if let Some(challenge) = self.close_challenge(challenger) {
            let declined = ChallengeDeclined::new(challenge.to).gone(leaving != Leaving::ToPlay);
            self.context.send(challenger, declined);
        }
    }

    /// Tells one who has just come of the challenges that wait for their name.
    pub(super) fn repeat_challenges(&mut self, conn: ConnId) {
        let waiting = (self.challenges.to(&self.guests[conn].fold))
            .filter(|&(challenger, open)| self.receivers(challenger, open).contains(&conn))
            .map(|(challenger, open)| (challenger, open.news(&self.guests[challenger].name)));
        for (challenger, news) in waiting.collect::<Vec<_>>() {
            self.context.timers.cancel(Timer::Challenge(challenger));
            self.context.send(conn, news);
        }
    }
}
