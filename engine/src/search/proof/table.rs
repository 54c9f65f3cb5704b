//! What the prover remembers, from one turn and one search to the next.

use super::Branch;
use super::zone::Zone;
use crate::board::Spot;
use crate::search::transpositions::place;

/// Whose move it is in a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Attacker,
    Defender,
}

impl Role {
    pub(super) fn other(self) -> Self {
        if self == Self::Attacker { Self::Defender } else { Self::Attacker }
    }
}

/// What is known of the attacker's win in one position.
#[derive(Clone, Copy, Default)]
pub(super) struct Note {
    /// Zero once the win is proven, and infinite once the prover has given it up.
    pub(super) effort: f32,
    /// In a proof, the move that wins or the defence that lasts longest.
    pub(super) best: Option<Spot>,
    /// In a proof, the most plies to the win.
    pub(super) plies: u16,
    /// The evaluation for the attacker, once it has been needed.
    pub(super) points: Option<i16>,
    /// The cost of the unlikeliest move that has been tried.
    pub(super) widest: i16,
    /// Whether the proof is a win by fours, whose positions have no notes.
    pub(super) is_by_fours: bool,
}

impl Note {
    pub(super) const HOPELESS: Self = Self { effort: f32::INFINITY, ..Self::proof(None, 0) };
    pub(super) const NEW: Self = Self { effort: 1.0, ..Self::HOPELESS };

    pub(super) const fn proof(best: Option<Spot>, plies: u16) -> Self {
        Self { effort: 0.0, best, plies, points: None, widest: 0, is_by_fours: false }
    }

    /// The note of the position before this one, whose only move leads here.
    pub(super) fn before(self, spot: Spot) -> Self {
        Self { effort: self.effort, ..Self::proof(Some(spot), self.plies + 1) }
    }

    pub(super) fn is_proven(&self) -> bool {
        self.effort == 0.0
    }

    pub(super) fn is_settled(&self) -> bool {
        self.is_proven() || self.effort == f32::INFINITY
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    note: Note,
    /// The nodes that have gone into the note. The slot with the least is replaced.
    work: u16,
    age: u16,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

/// The default has no room, and then the prover does not run.
#[derive(Default)]
pub(crate) struct Proofs {
    buckets: Vec<Bucket>,
    age: u16,
    /// The zones of some proofs, each with its position's key.
    zones: Vec<(u64, Zone)>,
    /// The moves of every position from the prover's root to the board's, end to end.
    pub(super) branches: Vec<Branch>,
    /// The count of nodes at which the prover's turn ends.
    pub(super) last_node: u64,
    /// How often the defender has passed on the way to the board's position.
    pub(super) passes: usize,
    /// The key of the position after the last search's move, if that was proven to win.
    pub(super) last_win: Option<u64>,
}

impl Proofs {
    /// Forgets everything, and takes this size, for a board of so many cells.
    pub(crate) fn reset(&mut self, bytes: usize, area: usize) {
        let for_zones = bytes / 8;
        (self.age, self.last_win) = (0, None);
        refill(&mut self.buckets, (bytes - for_zones) / size_of::<Bucket>());
        refill(&mut self.zones, for_zones / size_of::<(u64, Zone)>());
        self.branches.reserve(if self.has_room() { area * (area + 1) } else { 0 });
    }

    /// For a search that does not follow the last one's move.
    pub(crate) fn forget_last_win(&mut self) {
        self.last_win = None;
    }

    #[cfg(test)]
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..]) + size_of_val(&self.zones[..])
    }

    pub(super) fn has_room(&self) -> bool {
        !self.buckets.is_empty() && !self.zones.is_empty()
    }

    /// Starts a new search, whose notes replace those of older ones first. A proof that is being
    /// played out stays young.
    pub(in crate::search) fn grow_older(&mut self) {
        self.age = self.age.wrapping_add(self.last_win.is_none().into());
    }

    #[inline]
    pub(super) fn get(&self, key: u64, role: Role) -> Option<Note> {
        let key = with_role(key, role);
        let slots = &self.buckets.get(place(key, self.buckets.len()))?.0;
        slots.iter().find(|slot| slot.key == key).map(|slot| slot.note)
    }

    #[inline]
    pub(super) fn proof(&self, key: u64, role: Role) -> Option<Note> {
        self.get(key, role).filter(Note::is_proven)
    }

    #[inline]
    pub(super) fn put(&mut self, key: u64, role: Role, note: Note, nodes: u64) {
        /// A zone needs every position of its proof, however little work each took.
        const WORTH_OF_A_PROOF: u16 = 16;
        let (key, age) = (with_role(key, role), self.age);
        let at = place(key, self.buckets.len());
        let worth = |slot: &&mut Slot| (slot.key != key, slot.age == age, slot.work);
        let slot = self.buckets[at].0.iter_mut().min_by_key(worth).expect("a bucket has slots");
        let before = if slot.key == key { slot.work } else { 0 };
        let more = u16::try_from(nodes).unwrap_or(u16::MAX);
        let bonus = if note.is_proven() { WORTH_OF_A_PROOF } else { 0 };
        *slot = Slot { key, note, work: before.saturating_add(more).saturating_add(bonus), age };
    }

    pub(super) fn zone(&self, key: u64) -> Option<Zone> {
        let key = with_role(key, Role::Attacker);
        let (known, zone) = &self.zones[place(key, self.zones.len())];
        (*known == key).then_some(*zone)
    }

    pub(super) fn put_zone(&mut self, key: u64, zone: Zone) {
        let key = with_role(key, Role::Attacker);
        let at = place(key, self.zones.len());
        self.zones[at] = (key, zone);
    }
}

/// A position has a note for each role of the side to move.
#[inline]
fn with_role(key: u64, role: Role) -> u64 {
    key ^ [const { crate::mix(u64::MAX - 1) }, const { crate::mix(u64::MAX - 2) }][role as usize]
}

/// If memory has run out, the table stays empty.
fn refill<T: Clone + Default>(table: &mut Vec<T>, count: usize) {
    table.clear();
    if table.try_reserve_exact(count).is_ok() {
        table.resize(count, T::default());
    }
}
