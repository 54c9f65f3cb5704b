//! The seeks that wait, indexed so that finding a partner takes a few look-ups however many there
//! are.

use std::collections::{BTreeSet, HashMap};

use inarow_protocol::{Cell, Clock, Level, Rules, Side};

use super::ConnId;

/// A place in the queue. Earlier seeks have smaller ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Ticket(u64);

/// What two seeks must have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Venue {
    pub(super) room: Option<String>,
    pub(super) opening: Vec<Cell>,
}

/// A checked seek.
#[derive(Clone, Debug)]
pub(super) struct Wish {
    pub(super) conn: ConnId,
    pub(super) venue: Venue,
    pub(super) rules: Option<Rules>,
    pub(super) clock: Option<Clock>,
    pub(super) side: Option<Side>,
    pub(super) level: Level,
    pub(super) seed: Option<u64>,
}

/// How a seek is filed by one of its wishes. Each is filed both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Filed<T> {
    /// Under what it asks for, where a seek with a wish of its own looks.
    Asking(Option<T>),
    /// With all others, where a seek with no wish looks.
    Regardless,
}

impl<T: Copy> Filed<T> {
    fn places(wish: Option<T>) -> [Self; 2] {
        [Self::Asking(wish), Self::Regardless]
    }

    fn partners(wish: Option<T>) -> impl Iterator<Item = Self> + Clone {
        let places = match wish {
            Some(_) => [Some(Self::Asking(wish)), Some(Self::Asking(None))],
            None => [Some(Self::Regardless), None],
        };
        places.into_iter().flatten()
    }
}

type Shelf = (Filed<Rules>, Filed<Clock>, Option<Side>);

impl Wish {
    fn shelves(&self) -> impl Iterator<Item = Shelf> {
        let shelves = |rules| Filed::places(self.clock).map(|clock| (rules, clock, self.side));
        Filed::places(self.rules).map(shelves).into_iter().flatten()
    }

    fn partners_shelves(&self) -> impl Iterator<Item = Shelf> {
        let sides = [None, Some(Side::X), Some(Side::O)].into_iter();
        let sides = sides.filter(|side| side.is_none() || *side != self.side);
        sides.flat_map(move |side| {
            Filed::partners(self.rules).flat_map(move |rules| {
                Filed::partners(self.clock).map(move |clock| (rules, clock, side))
            })
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Lobby {
    wishes: HashMap<Ticket, Wish>,
    venues: HashMap<Venue, HashMap<Shelf, BTreeSet<Ticket>>>,
    public: BTreeSet<Ticket>,
    issued: u64,
}

impl Lobby {
    pub(super) fn add(&mut self, wish: Wish) -> Ticket {
        self.issued += 1;
        let ticket = Ticket(self.issued);
        let shelves = self.venues.entry(wish.venue.clone()).or_default();
        for shelf in wish.shelves() {
            shelves.entry(shelf).or_default().insert(ticket);
        }
        if wish.venue.room.is_none() {
            self.public.insert(ticket);
        }
        self.wishes.insert(ticket, wish);
        ticket
    }

    pub(super) fn remove(&mut self, ticket: Ticket) {
        let Some(wish) = self.wishes.remove(&ticket) else { return };
        self.public.remove(&ticket);
        let Some(shelves) = self.venues.get_mut(&wish.venue) else { return };
        for shelf in wish.shelves() {
            if shelves.get_mut(&shelf).is_some_and(|held| held.remove(&ticket) && held.is_empty()) {
                shelves.remove(&shelf);
            }
        }
        if shelves.is_empty() {
            self.venues.remove(&wish.venue);
        }
    }

    pub(super) fn get(&self, ticket: Ticket) -> Option<&Wish> {
        self.wishes.get(&ticket)
    }

    /// The longest waiting seek that fits, other than an earlier one from the same connection.
    pub(super) fn partner(&self, wish: &Wish) -> Option<&Wish> {
        let shelves = self.venues.get(&wish.venue)?;
        let first = |shelf| {
            let tickets = shelves.get(&shelf)?.iter();
            let mut waiting = tickets.filter_map(|&ticket| Some((ticket, self.get(ticket)?)));
            waiting.find(|(_, other)| other.conn != wish.conn)
        };
        let firsts = wish.partners_shelves().filter_map(first);
        firsts.min_by_key(|&(ticket, _)| ticket).map(|(_, other)| other)
    }

    /// The seeks outside rooms, longest waiting first.
    pub(super) fn public(&self) -> impl Iterator<Item = &Wish> {
        self.public.iter().filter_map(|&ticket| self.get(ticket))
    }

    pub(super) fn len(&self) -> usize {
        self.wishes.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(one: &Wish, other: &Wish) -> bool {
        one.conn != other.conn
            && one.venue == other.venue
            && one.rules.zip(other.rules).is_none_or(|(one, other)| one == other)
            && one.clock.zip(other.clock).is_none_or(|(one, other)| one == other)
            && one.side.zip(other.side).is_none_or(|(one, other)| one != other)
    }

    #[test]
    fn the_index_finds_what_a_scan_finds_and_keeps_nothing() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut lobby, mut queue) = (Lobby::default(), Vec::<(Ticket, Wish)>::new());
        for serial in 0..5000 {
            let room = rng.bool().then(|| "attic".to_owned());
            let wish = Wish {
                conn: ConnId(rng.u64(0..6)),
                venue: Venue { room, opening: Cell::new(rng.u8(25..30), 0).into_iter().collect() },
                rules: Rules::new(rng.u8(2..6), 3, 3).ok(),
                clock: Clock::from_millis(rng.u32(0..4), 0).ok(),
                side: Side::BOTH.get(rng.usize(0..3)).copied(),
                level: Level::MAX,
                seed: Some(serial),
            };
            let scanned = queue.iter().find(|(_, other)| fits(&wish, other));
            assert_eq!(lobby.partner(&wish).map(|w| w.seed), scanned.map(|(_, w)| w.seed));
            queue.push((lobby.add(wish.clone()), wish));
            if queue.len() > 40 {
                lobby.remove(queue.remove(rng.usize(0..40)).0);
            }
        }
        queue.into_iter().for_each(|(ticket, _)| lobby.remove(ticket));
        assert!(lobby.wishes.is_empty() && lobby.venues.is_empty() && lobby.public.is_empty());
    }
}
