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

/// A connection has at most one challenge open. It goes to a name, on all its connections.
#[derive(Debug, Default)]
pub(super) struct Challenges {
    /// By the look of the receiver's name, and the challenger.
    open: BTreeMap<(String, ConnId), OpenChallenge>,
    receivers: HashMap<ConnId, String>,
}

impl Challenges {
    /// The challenges to a name, each with its challenger.
    fn to(&self, look: &str) -> impl Iterator<Item = (ConnId, &OpenChallenge)> {
        let range = (look.to_owned(), ConnId(0))..=(look.to_owned(), ConnId(u64::MAX));
        self.open.range(range).map(|(&(_, conn), open)| (conn, open))
    }

    fn take(&mut self, challenger: ConnId) -> Option<(String, OpenChallenge)> {
        let key = (self.receivers.remove(&challenger)?, challenger);
        self.open.remove(&key).map(|challenge| (key.0, challenge))
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty() && self.receivers.is_empty()
    }
}

impl Hub {
    pub(super) fn challenge(&mut self, conn: ConnId, challenge: Challenge) -> Handled {
        self.check_free(conn)?;
        let house = self.context.settings.house;
        let (rules, start) = house.game_for(challenge.rules, challenge.start)?;
        self.context.readers.check(conn, rules, Some(start))?;
        let look = names::look(&challenge.to);
        let (clock, side) = (challenge.clock.or(house.clock), challenge.side);
        let mut open = OpenChallenge { to: challenge.to, rules, clock, start, side };
        let receivers = self.receivers(&look, conn, &open);
        let Some(&receiver) = receivers.first() else {
            return Err(self.why_nobody(&open.to, &look, conn));
        };
        let to = self.guests[receiver].name.clone();
        if self.challenges.to(&look).filter(|&(c, _)| c != conn).count() >= MAX_CHALLENGES {
            let message = format!("{to} has too many challenges to answer: try again later");
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        self.let_talk(conn)?;

        self.withdraw_challenge(conn);
        let news = Challenged::new(&self.guests[conn].name, rules)
            .clock(clock)
            .you(side.map(|side| !side))
            .start(start.unless_plain());
        self.context.broadcast(receivers, news);
        open.to = to.clone();
        self.challenges.open.insert((look.clone(), conn), open);
        self.challenges.receivers.insert(conn, look);
        self.answer(conn, ChallengeSent::new(to))
    }

    /// The connections under a name that could take a challenge up. One who is only passing the
    /// time against the bot can resign and accept.
    fn receivers(&self, look: &str, except: ConnId, challenge: &OpenChallenge) -> Vec<ConnId> {
        let named = self.guests.named(look).filter(|&(conn, _)| conn != except).take(MAX_DEVICES);
        let able = named.filter(|&(conn, guest)| {
            let knows = self.context.readers.knows(conn);
            knows.can_read(challenge.rules, Some(challenge.start)) && !self.faces_person(guest)
        });
        able.map(|(conn, _)| conn).collect()
    }

    fn why_nobody(&self, name: &str, look: &str, asker: ConnId) -> Refusal {
        match self.guests.named(look).find(|&(conn, _)| conn != asker) {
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
        let from_look = names::look(from);
        let (look, knows) = (&self.guests[conn].look, self.context.readers.knows(conn));
        let challenger = self.challenges.to(look).find_map(|(other, open)| {
            let is_meant = other != conn && self.guests[other].look == from_look;
            (is_meant && knows.can_read(open.rules, Some(open.start))).then_some(other)
        });
        let taken = challenger.and_then(|other| Some((other, self.challenges.take(other)?)));
        let Some((challenger, (look, challenge))) = taken else {
            let message = format!("you have no challenge from {}", quoted(from));
            return Err(Refusal::new(ErrorCode::NoSuchPlayer, message));
        };
        self.tell_withdrawn(challenger, &look, &challenge, conn);
        Ok((challenger, challenge))
    }

    pub(super) fn withdraw_challenge(&mut self, conn: ConnId) {
        if let Some((look, challenge)) = self.challenges.take(conn) {
            self.tell_withdrawn(conn, &look, &challenge, conn);
        }
    }

    fn tell_withdrawn(
        &mut self,
        challenger: ConnId,
        look: &str,
        open: &OpenChallenge,
        except: ConnId,
    ) {
        let mut receivers = self.receivers(look, challenger, open);
        receivers.retain(|&conn| conn != except);
        let from = Challenger::new(&self.guests[challenger].name);
        self.context.broadcast(receivers, Event::ChallengeWithdrawn(from));
    }

    /// Ends the challenges from and to one who is about to play or to go.
    pub(super) fn drop_challenges(&mut self, conn: ConnId) {
        if self.challenges.open.is_empty() {
            return;
        }
        self.withdraw_challenge(conn);
        let look = self.guests[conn].look.clone();
        let unanswerable = self.challenges.to(&look).filter(|&(challenger, open)| {
            self.receivers(&look, challenger, open).iter().all(|&other| other == conn)
        });
        for challenger in unanswerable.map(|(challenger, _)| challenger).collect::<Vec<_>>() {
            if let Some((_, challenge)) = self.challenges.take(challenger) {
                self.context.send(challenger, ChallengeDeclined::new(challenge.to));
                let from = Challenger::new(&self.guests[challenger].name);
                self.context.send(conn, Event::ChallengeWithdrawn(from));
            }
        }
    }
}
