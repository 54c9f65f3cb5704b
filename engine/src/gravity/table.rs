//! The bounds that have been proven, shared by all threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::bits::Bits;
use super::board::{Board, Score};
use super::frame::Frame;
use crate::simd::{ask_for_large_pages, prefetch};

/// A short search never pays for more than this.
const FIRST_BYTES: usize = 512 << 10;
/// Growing forgets everything, so it is done in few steps.
const GROWTH: usize = 128;
/// With more stones than this, a position's mirror image hardly ever comes up in the same search.
const MIRRORED_STONES: i32 = 14;
const WORK_BITS: u32 = 5;

/// Any odd numbers with well-mixed bits will do.
const SALTS: [u64; 2 * 5] = {
    let (mut salts, mut at) = ([0; _], 0);
    while at < salts.len() {
        salts[at] = crate::mix(at as u64) | 1;
        at += 1;
    }
    salts
};

/// A hash of the filled cells and of the lines that each side can still make. Positions that differ
/// only in stones which no longer matter have the same.
#[derive(Clone, Copy, Default)]
pub(super) struct Key {
    pub(super) check: u64,
    place: u32,
}

impl Key {
    /// `open` are the lines that hold no stone of the other side, and those that hold no own one.
    #[inline(always)]
    pub(super) fn of<F: Frame>(board: &Board<F>, mut open: [[F::Bits; 4]; 2]) -> Self {
        let (frame, mut filled) = (board.frame, board.own | board.other);
        if frame.area() as i32 - board.free_count < MIRRORED_STONES {
            let (own, other) = board.folded();
            (filled, open) = (own | other, [other, own].map(|it| frame.lines(frame.cells() & !it)));
        }
        let product = |one: u64, other: u64, salt: usize| {
            u128::from(one ^ SALTS[2 * salt]) * u128::from(other ^ SALTS[2 * salt + 1])
        };
        let mut sum = 0_u128;
        for word in 0..F::Bits::WORDS {
            sum = sum.wrapping_mul(SALTS[0].into()).wrapping_add(product(filled.word(word), 0, 4));
            for (way, (own, other)) in open[0].into_iter().zip(open[1]).enumerate() {
                sum = sum.wrapping_add(product(own.word(word), other.word(word), way));
            }
        }
        let mixed = product(sum as u64, (sum >> 64) as u64, 0);
        Self {
            check: (mixed ^ mixed >> 64) as u64,
            place: (((mixed >> 32) as u64).wrapping_mul(SALTS[1]) >> 32) as u32,
        }
    }
}

/// An entry is one word, so no thread sees half of another's. From the top it has the key's check,
/// the logarithm of the nodes that it took, the lower bound and the upper one.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

pub(super) struct Table {
    buckets: Vec<Bucket>,
    most_bytes: usize,
    /// The nodes that have been searched with it since it last grew.
    pub(super) use_count: u64,
}

/// How one board's bounds are packed.
#[derive(Clone, Copy)]
struct Packing {
    bits: u32,
}

impl Packing {
    #[inline(always)]
    fn of(frame: impl Frame) -> Self {
        Self { bits: if frame.area() <= 60 { 6 } else { 9 } }
    }

    #[inline(always)]
    fn is_for(self, entry: u64, key: Key) -> bool {
        (entry ^ key.check) >> (2 * self.bits + WORK_BITS) == 0
    }

    /// An empty entry has the widest bounds.
    #[inline(always)]
    fn bounds(self, entry: u64) -> (Score, Score) {
        let (field, half) =
            (|shift| (entry >> shift) as Score & ((1 << self.bits) - 1), 1 << (self.bits - 1));
        (field(self.bits) - half, half - field(0))
    }

    #[inline(always)]
    fn work(self, entry: u64) -> u64 {
        entry >> (2 * self.bits) & ((1 << WORK_BITS) - 1)
    }

    #[inline(always)]
    fn entry(self, key: Key, work: u64, (lower, upper): (Score, Score)) -> u64 {
        let (head, half) =
            (key.check >> (2 * self.bits + WORK_BITS) << WORK_BITS | work, 1 << (self.bits - 1));
        (head << self.bits | (lower + half) as u64) << self.bits | (half - upper) as u64
    }
}

impl Table {
    pub(super) fn new(most_bytes: usize) -> Self {
        Self { buckets: Vec::new(), most_bytes, use_count: 0 }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.most_bytes);
    }

    /// Grows it if it is full, and gives the nodes after which to ask again.
    pub(super) fn make_room(&mut self) -> u64 {
        let bytes = size_of_val(&*self.buckets);
        if bytes > 0 && bytes + size_of::<Bucket>() > self.most_bytes {
            return u64::MAX;
        } else if let room @ 1.. = (bytes as u64 / 8).saturating_sub(self.use_count) {
            return room;
        }
        let count = (bytes.saturating_mul(GROWTH).max(FIRST_BYTES).min(self.most_bytes)
            / size_of::<Bucket>())
        .max(1);
        self.clear();
        if self.buckets.try_reserve_exact(count).is_err() {
            // The system has less memory than was allowed.
            self.most_bytes = count / 2 * size_of::<Bucket>();
            return self.make_room();
        }
        ask_for_large_pages(self.buckets.spare_capacity_mut());
        self.buckets.resize_with(count, Bucket::default);
        self.make_room()
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[((u128::from(key.place) * self.buckets.len() as u128) >> 32) as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    /// The least and the most that the position can be worth.
    #[inline(always)]
    pub(super) fn bounds(&self, frame: impl Frame, key: Key) -> (Score, Score) {
        let (packing, entries) =
            (Packing::of(frame), self.bucket(key).0.iter().map(|it| it.load(Relaxed)));
        packing.bounds(
            entries.fold(0, |found, entry| if packing.is_for(entry, key) { entry } else { found }),
        )
    }

    /// Adds to what is known of a position. A new one takes the place of the cheapest.
    #[inline(always)]
    pub(super) fn store(
        &self,
        frame: impl Frame,
        key: Key,
        (lower, upper): (Score, Score),
        nodes: u64,
    ) {
        let (packing, bucket) = (Packing::of(frame), &self.bucket(key).0);
        let (mut place, mut least_work, mut old) = (&bucket[0], u64::MAX, 0);
        for slot in bucket {
            let entry = slot.load(Relaxed);
            if packing.is_for(entry, key) {
                (place, old) = (slot, entry);
                break;
            } else if packing.work(entry) < least_work {
                (place, least_work) = (slot, packing.work(entry));
            }
        }
        let work = u64::from(u64::BITS - nodes.leading_zeros())
            .clamp(packing.work(old), (1 << WORK_BITS) - 1);
        let known = packing.bounds(old);
        place.store(packing.entry(key, work, (lower.max(known.0), upper.min(known.1))), Relaxed);
    }
}
