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
    fn challengers_of(&self, look: &str) -> impl Iterator<Item = ConnId> {
        let range = (look.to_owned(), ConnId(0))..=(look.to_owned(), ConnId(u64::MAX));
        self.open.range(range).map(|(&(_, conn), _)| conn)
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
        let look = names::look(&challenge.to);
        let receivers = self.receivers(&look, conn);
        let Some(&receiver) = receivers.first() else {
            return Err(self.why_nobody(&challenge.to, &look, conn));
        };
        let to = self.guests[receiver].name.clone();
        if self.challenges.challengers_of(&look).filter(|&c| c != conn).count() >= MAX_CHALLENGES {
            let message = format!("{to} has too many challenges to answer: try again later");
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        self.let_talk(conn)?;

        self.withdraw_challenge(conn);
        let (clock, side) = (challenge.clock.or(house.clock), challenge.side);
        let news = Challenged::new(&self.guests[conn].name, rules)
            .clock(clock)
            .you(side.map(|side| !side))
            .start(start.unless_plain());
        self.context.broadcast(receivers, news);
        let open = OpenChallenge { to: to.clone(), rules, clock, start, side };
        self.challenges.open.insert((look.clone(), conn), open);
        self.challenges.receivers.insert(conn, look);
        self.answer(conn, ChallengeSent::new(to))
    }

    /// The connections under a name that could take a challenge up. One who is only passing the
    /// time against the bot can resign and accept.
    fn receivers(&self, look: &str, except: ConnId) -> Vec<ConnId> {
        let named = self.guests.named(look).filter(|&(conn, _)| conn != except).take(MAX_DEVICES);
        let able = named.filter(|(_, guest)| !self.faces_person(guest));
        able.map(|(conn, _)| conn).collect()
    }

    fn why_nobody(&self, name: &str, look: &str, asker: ConnId) -> Refusal {
        match self.guests.named(look).find(|&(conn, _)| conn != asker) {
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
        let game = opened(rules, start, &[], seed)?;
        let terms = Terms { clock, start, seed, ..Terms::default() };
        let players = [challenger, conn].map(Participant::Guest);
        self.start_game(GamePlan::new(game, terms, players, side.unwrap_or_else(|| by_lot(seed))));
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
        let challenger = (self.challenges.challengers_of(&self.guests[conn].look))
            .find(|&other| other != conn && self.guests[other].look == from_look);
        let taken = challenger.and_then(|other| Some((other, self.challenges.take(other)?)));
        let Some((challenger, (look, challenge))) = taken else {
            let message = format!("you have no challenge from {}", quoted(from));
            return Err(Refusal::new(ErrorCode::NoSuchPlayer, message));
        };
        self.tell_withdrawn(challenger, &look, conn);
        Ok((challenger, challenge))
    }

    pub(super) fn withdraw_challenge(&mut self, conn: ConnId) {
        if let Some((look, _)) = self.challenges.take(conn) {
            self.tell_withdrawn(conn, &look, conn);
        }
    }

    fn tell_withdrawn(&mut self, challenger: ConnId, look: &str, except: ConnId) {
        let mut receivers = self.receivers(look, challenger);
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
        for challenger in self.challenges.challengers_of(&look).collect::<Vec<_>>() {
            if self.receivers(&look, challenger).iter().all(|&other| other == conn)
                && let Some((_, challenge)) = self.challenges.take(challenger)
            {
                self.context.send(challenger, ChallengeDeclined::new(challenge.to));
                let from = Challenger::new(&self.guests[challenger].name);
                self.context.send(conn, Event::ChallengeWithdrawn(from));
            }
        }
    }
}
