//! The seeks that wait, indexed so that finding a partner takes a few look-ups however many there
//! are.

use std::collections::{BTreeSet, HashMap};

use inarow_protocol::v2::{Knows, Seek, Start};
use inarow_protocol::{Cell, Clock, Rules, Side};

use super::house::opened;
use super::ids::{ConnId, Ticket};

/// The most seeks on one shelf that are looked at, so that a search stays short.
const MAX_LOOKED_AT: usize = 64;

/// What two seeks must have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Queue {
    pub(super) room: Option<String>,
    pub(super) opening: Vec<Cell>,
}

/// The rarer things that two seeks must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Needs {
    start: Option<Start>,
    knows: Knows,
    /// What it takes to read the seek's own game. A game of two seeks takes no more than theirs.
    needed: Knows,
}

impl Needs {
    fn meet(self, other: Self) -> bool {
        self.start.zip(other.start).is_none_or(|(one, other)| one == other)
            && self.knows.lacks(other.needed).is_none()
            && other.knows.lacks(self.needed).is_none()
    }
}

/// A checked seek.
#[derive(Clone, Debug)]
pub(super) struct OpenSeek {
    pub(super) conn: ConnId,
    pub(super) queue: Queue,
    /// Its room and its opening have moved to `queue`.
    pub(super) asked: Seek,
    /// The game that it gets from a partner who asks for nothing.
    pub(super) alone: (Rules, Start),
    pub(super) knows: Knows,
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

impl OpenSeek {
    fn needs(&self) -> Needs {
        let needed = Knows::needed_for(self.alone.0, Some(self.alone.1));
        Needs { start: self.asked.start, knows: self.knows, needed }
    }

    /// Whether the two leave a game that can be played. One may name a start, such as swap2, that
    /// the other's rules do not allow.
    fn can_open_with(&self, other: &Self) -> bool {
        match (self.asked.rules.or(other.asked.rules), self.asked.start.or(other.asked.start)) {
            (Some(rules), Some(start)) if start != Start::Plain => {
                opened(rules, start, &[], 0).is_ok()
            }
            _ => true,
        }
    }

    fn shelves(&self) -> impl Iterator<Item = Shelf> {
        let Seek { rules, clock, side, .. } = self.asked;
        let shelves = |rules| Filed::places(clock).map(|clock| (rules, clock, side));
        Filed::places(rules).map(shelves).into_iter().flatten()
    }

    fn partners_shelves(&self) -> impl Iterator<Item = Shelf> {
        let sides = [None, Some(Side::X), Some(Side::O)].into_iter();
        let sides = sides.filter(|side| side.is_none() || *side != self.asked.side);
        sides.flat_map(move |side| {
            Filed::partners(self.asked.rules).flat_map(move |rules| {
                Filed::partners(self.asked.clock).map(move |clock| (rules, clock, side))
            })
        })
    }
}

/// The seeks of one queue that have the same needs. A queue has only a few of these.
type Rack = (Needs, HashMap<Shelf, BTreeSet<Ticket>>);

#[derive(Debug, Default)]
pub(super) struct Seeks {
    all: HashMap<Ticket, OpenSeek>,
    queues: HashMap<Queue, Vec<Rack>>,
    public: BTreeSet<Ticket>,
    by_room: BTreeSet<(String, Ticket)>,
    issued: u64,
}

impl Seeks {
    /// Tickets begin at random, so that a list from before a restart names none of these.
    pub(super) fn new(issued: u64) -> Self {
        Self { issued, ..Self::default() }
    }

    pub(super) fn add(&mut self, seek: OpenSeek) -> Ticket {
        self.issued += 1;
        let ticket = Ticket(self.issued);
        let racks = self.queues.entry(seek.queue.clone()).or_default();
        let place = racks.iter().position(|rack| rack.0 == seek.needs()).unwrap_or_else(|| {
            racks.push((seek.needs(), HashMap::new()));
            racks.len() - 1
        });
        for shelf in seek.shelves() {
            racks[place].1.entry(shelf).or_default().insert(ticket);
        }
        match &seek.queue.room {
            Some(room) => self.by_room.insert((room.clone(), ticket)),
            None => self.public.insert(ticket),
        };
        self.all.insert(ticket, seek);
        ticket
    }

    pub(super) fn remove(&mut self, ticket: Ticket) {
        let Some(seek) = self.all.remove(&ticket) else { return };
        match &seek.queue.room {
            Some(room) => self.by_room.remove(&(room.clone(), ticket)),
            None => self.public.remove(&ticket),
        };
        let Some(racks) = self.queues.get_mut(&seek.queue) else { return };
        let Some((_, shelves)) = racks.iter_mut().find(|rack| rack.0 == seek.needs()) else {
            return;
        };
        for shelf in seek.shelves() {
            if shelves.get_mut(&shelf).is_some_and(|held| held.remove(&ticket) && held.is_empty()) {
                shelves.remove(&shelf);
            }
        }
        racks.retain(|(_, shelves)| !shelves.is_empty());
        if racks.is_empty() {
            self.queues.remove(&seek.queue);
        }
    }

    pub(super) fn get(&self, ticket: Ticket) -> Option<&OpenSeek> {
        self.all.get(&ticket)
    }

    /// The longest waiting seek that fits, other than an earlier one from the same connection.
    pub(super) fn partner(&self, seek: &OpenSeek) -> Option<&OpenSeek> {
        let racks = self.queues.get(&seek.queue)?.iter().filter(|rack| rack.0.meet(seek.needs()));
        let shelves = racks.flat_map(|(_, shelves)| {
            seek.partners_shelves().filter_map(|shelf| shelves.get(&shelf))
        });
        let firsts = shelves.filter_map(|tickets| {
            let tickets = tickets.iter().take(MAX_LOOKED_AT);
            let mut waiting = tickets.filter_map(|&ticket| Some((ticket, self.get(ticket)?)));
            waiting.find(|(_, other)| other.conn != seek.conn && seek.can_open_with(other))
        });
        firsts.min_by_key(|&(ticket, _)| ticket).map(|(_, other)| other)
    }

    /// The seeks outside rooms, longest waiting first.
    pub(super) fn public(&self) -> impl Iterator<Item = (Ticket, &OpenSeek)> {
        self.public.iter().filter_map(|&ticket| Some((ticket, self.get(ticket)?)))
    }

    /// The seeks in a room, longest waiting first.
    pub(super) fn in_room(&self, room: &str) -> impl Iterator<Item = &OpenSeek> {
        let range = (room.to_owned(), Ticket(0))..=(room.to_owned(), Ticket(u64::MAX));
        self.by_room.range(range).filter_map(|&(_, ticket)| self.get(ticket))
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(one: &OpenSeek, other: &OpenSeek) -> bool {
        one.conn != other.conn
            && one.queue == other.queue
            && one.needs().meet(other.needs())
            && one.can_open_with(other)
            && one.asked.rules.zip(other.asked.rules).is_none_or(|(one, other)| one == other)
            && one.asked.clock.zip(other.asked.clock).is_none_or(|(one, other)| one == other)
            && one.asked.side.zip(other.asked.side).is_none_or(|(one, other)| one != other)
    }

    #[test]
    fn the_index_finds_what_a_scan_finds_and_keeps_nothing() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut seeks, mut line) = (Seeks::default(), Vec::<(Ticket, OpenSeek)>::new());
        for serial in 0..5000 {
            let room = rng.bool().then(|| "attic".to_owned());
            let seek = OpenSeek {
                conn: ConnId(rng.u64(0..6)),
                queue: Queue { room, opening: Cell::new(rng.u8(25..30), 0).into_iter().collect() },
                asked: Seek::new()
                    .rules(Rules::new(rng.u8(2..7), 5, rng.u8(4..6)).ok())
                    .clock(Clock::from_millis(rng.u32(0..4), 0).ok())
                    .side(Side::BOTH.get(rng.usize(0..3)).copied())
                    .start([Start::Plain, Start::Swap2].get(rng.usize(0..4)).copied())
                    .seed(serial),
                alone: (*rng.choice(&[Rules::GOMOKU, Rules::RENJU]).unwrap(), Start::Plain),
                knows: *rng.choice(&[Knows::ALL, Knows::of(Some(&[]))]).unwrap(),
            };
            let scanned = line.iter().find(|(_, other)| fits(&seek, other));
            assert_eq!(
                seeks.partner(&seek).map(|w| w.asked.seed),
                scanned.map(|(_, w)| w.asked.seed)
            );
            line.push((seeks.add(seek.clone()), seek));
            if line.len() > 40 {
                seeks.remove(line.remove(rng.usize(0..40)).0);
            }
        }
        line.into_iter().for_each(|(ticket, _)| seeks.remove(ticket));
        assert!(seeks.all.is_empty() && seeks.queues.is_empty() && seeks.public.is_empty());
        assert!(seeks.by_room.is_empty());
    }
}
