//! The transposition table, which threads share without a lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::board::Spot;
use crate::eval::Unrest;
use crate::simd;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// The entry has no score, only an evaluation.
    None,
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) score: i16,
    pub(super) bound: Bound,
    pub(super) depth: i32,
    pub(super) best: Option<Spot>,
    /// The static evaluation, in points.
    pub(super) evaluation: i16,
    pub(super) unrest: Unrest,
    /// The depth that the position's best move costs; 0 until its moves have been ranked.
    pub(super) cost: i32,
    /// Whether a win by fours has been looked for.
    pub(super) fours_searched: bool,
}

const NO_SPOT: usize = Spot::COUNT - 1;
const AGES: u64 = 8;
pub(super) const MAX_DEPTH: i32 = 2047;
pub(super) const MAX_COST: i32 = 63;

impl Bound {
    pub(super) fn is_at_least(self) -> bool {
        matches!(self, Self::Lower | Self::Exact)
    }

    pub(super) fn is_at_most(self) -> bool {
        matches!(self, Self::Upper | Self::Exact)
    }
}

impl Entry {
    /// Records a proven win, which may have a quicker one, or a proven loss.
    pub(super) fn prove(&mut self, best: Spot, score: i16) {
        (self.best, self.bound) = (Some(best), if score > 0 { Bound::Lower } else { Bound::Upper });
        (self.score, self.depth) = (score, MAX_DEPTH - 1);
    }

    fn pack(self, age: u64) -> u64 {
        u64::from(self.score as u16)
            | u64::from((self.evaluation << 3) as u16 | u16::from(self.unrest.0)) << 16
            | (self.best.map_or(NO_SPOT, Spot::index) as u64) << 32
            | (self.depth.clamp(0, MAX_DEPTH) as u64) << 41
            | (self.cost as u64) << 52
            | (self.bound as u64) << 58
            | u64::from(self.fours_searched) << 60
            | age << 61
    }

    fn unpack(data: u64) -> Self {
        let best = (data >> 32) as usize & NO_SPOT;
        Self {
            score: data as i16,
            evaluation: (data >> 16) as i16 >> 3,
            unrest: Unrest((data >> 16) as u8 % 8),
            best: (best != NO_SPOT).then_some(Spot::new(best)),
            depth: (data >> 41) as i32 & MAX_DEPTH,
            cost: (data >> 52) as i32 & MAX_COST,
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact]
                [(data >> 58) as usize % 4],
            fours_searched: data >> 60 & 1 == 1,
        }
    }
}

/// `check` is the key XOR the data, so a slot that two threads tore matches no position.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

impl Slot {
    #[inline]
    fn data_for(&self, key: u64) -> Option<u64> {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data == key && data != 0).then_some(data)
    }
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

/// The default table has no room, and remembers nothing.
#[derive(Default)]
pub(crate) struct Transpositions {
    buckets: Vec<Bucket>,
    age: u64,
    /// The keys of some positions that are being searched, for other threads to do something else.
    claims: [[AtomicU64; 32]; 8],
}

/// Says that a position is being searched, until it is dropped.
pub(super) struct Claim<'a>(&'a AtomicU64);

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// Which of so many places a key belongs in.
#[inline]
pub(super) fn place(key: u64, count: usize) -> usize {
    ((u128::from(key) * count as u128) >> 64) as usize
}

impl Transpositions {
    /// The bytes that one position takes.
    pub(crate) const ENTRY_BYTES: usize = size_of::<Slot>();

    pub(crate) fn bytes(&self) -> usize {
        self.buckets.len() * size_of::<Bucket>()
    }

    /// Forgets everything, and takes this size.
    pub(crate) fn reset(&mut self, bytes: usize) {
        let count = bytes / size_of::<Bucket>();
        self.buckets.clear();
        if count > self.buckets.capacity() {
            // Free the old table first, and play on without one if memory has run out.
            self.buckets = Vec::new();
            if self.buckets.try_reserve_exact(count).is_err() {
                return;
            }
        }
        self.buckets.resize_with(count, Bucket::default);
    }

    /// Starts a new search, whose entries replace those of older ones first.
    pub(crate) fn grow_older(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline]
    fn bucket(&self, key: u64) -> Option<&Bucket> {
        self.buckets.get(place(key, self.buckets.len()))
    }

    #[inline]
    fn claim_for(&self, key: u64) -> &AtomicU64 {
        let claims = self.claims.as_flattened();
        &claims[key as usize % claims.len()]
    }

    /// Claims may overwrite each other, which costs only work.
    #[inline]
    pub(super) fn claim(&self, key: u64) -> Claim<'_> {
        let claim = self.claim_for(key);
        claim.store(key, Relaxed);
        Claim(claim)
    }

    #[inline]
    pub(super) fn is_claimed(&self, key: u64) -> bool {
        self.claim_for(key).load(Relaxed) == key
    }

    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        self.bucket(key).map(simd::prefetch);
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        self.bucket(key)?.0.iter().find_map(|slot| slot.data_for(key)).map(Entry::unpack)
    }

    #[inline]
    pub(super) fn put(&self, key: u64, entry: Entry) {
        let Some(Bucket(slots)) = self.bucket(key) else { return };
        let worth = |slot: &&Slot| match slot.data.load(Relaxed) {
            _ if slot.data_for(key).is_some() => i32::MIN,
            0 => i32::MIN + 1,
            data => {
                Entry::unpack(data).depth - 48 * ((self.age + AGES - (data >> 61)) % AGES) as i32
            }
        };
        if let Some(slot) = slots.iter().min_by_key(worth) {
            let data = entry.pack(self.age);
            slot.check.store(key ^ data, Relaxed);
            slot.data.store(data, Relaxed);
        }
    }
}
