//! The table of proven results, which threads share without locks and which grows with its use.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::key::Key;

const WAYS: usize = 4;
/// Most nodes are settled at once and never stored.
const NODES_PER_SLOT: u64 = 2;
const FIRST_BUCKETS: usize = 64;
/// How many buckets are split between two looks at the clock.
const GROWTH_STEP: usize = 512;

/// What the table keeps for a key. The search that stored it gives the bits their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fact {
    pub(super) flag: bool,
    pub(super) bits: u64,
}

/// The three words are written one by one, so `seal` is the key's check mixed with the other two:
/// a slot that two threads wrote at once matches no key.
#[derive(Default)]
struct Slot {
    seal: AtomicU64,
    /// The key's place in the high half; below it the effort, and the flag in the lowest bit.
    label: AtomicU64,
    bits: AtomicU64,
}

impl Slot {
    #[inline]
    fn read(&self, key: Key) -> Option<Fact> {
        let (label, bits) = (self.label.load(Relaxed), self.bits.load(Relaxed));
        let matches = label >> 32 == u64::from(key.place)
            && self.seal.load(Relaxed) == key.check ^ label ^ bits;
        matches.then_some(Fact { flag: label & 1 == 1, bits })
    }

    /// Zero only in an empty slot.
    #[inline]
    fn effort(&self) -> u32 {
        self.label.load(Relaxed) as u32 >> 1
    }

    fn place(&self) -> usize {
        (self.label.load(Relaxed) >> 32) as usize
    }
}

type Bucket = [Slot; WAYS];

pub(super) struct ProofTable {
    /// Empty, or a power of two of them.
    buckets: Vec<Bucket>,
    most_buckets: usize,
}

impl ProofTable {
    /// A table that never takes more than `memory` bytes, or one bucket if that is more.
    pub(super) fn new(memory: usize) -> Self {
        let buckets = (memory / size_of::<Bucket>()).clamp(1, 1 << 31);
        Self { buckets: Vec::new(), most_buckets: 1 << buckets.ilog2() }
    }

    pub(super) fn clear(&mut self) {
        self.buckets.clear();
    }

    /// Clears it, and gives its memory back.
    pub(super) fn release(&mut self) {
        self.buckets = Vec::new();
    }

    /// How many nodes, counted since the last clearing, may be searched before it should grow.
    pub(super) fn room(&self) -> u64 {
        let buckets = self.buckets.len();
        if buckets == self.most_buckets {
            u64::MAX
        } else {
            (buckets * WAYS) as u64 * NODES_PER_SLOT
        }
    }

    /// Doubles the table and keeps its contents. If interrupted, it keeps its size and loses some.
    pub(super) fn grow(&mut self, is_interrupted: impl Fn() -> bool) {
        let half = self.buckets.len();
        if half == 0 {
            return self.buckets.resize_with(FIRST_BUCKETS.min(self.most_buckets), Bucket::default);
        }
        if self.buckets.try_reserve_exact(half).is_err() {
            self.most_buckets = half;
            return;
        }
        for index in 0..half {
            if index % GROWTH_STEP == 0 && is_interrupted() {
                return self.buckets.truncate(half);
            }
            let moved = self.buckets[index].each_mut().map(|slot| {
                if slot.place() & half == 0 { Slot::default() } else { std::mem::take(slot) }
            });
            self.buckets.push(moved);
        }
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[key.place as usize & (self.buckets.len() - 1)]
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<Fact> {
        self.bucket(key).iter().find_map(|slot| slot.read(key))
    }

    /// Keeps a fact that took `nodes` to prove, in place of the cheapest in its bucket.
    #[inline]
    pub(super) fn put(&self, key: Key, fact: Fact, nodes: u64) {
        let bucket = self.bucket(key);
        let mut effort = nodes.clamp(1, (u32::MAX >> 1).into());
        let slot = match bucket.iter().find(|slot| slot.read(key).is_some()) {
            Some(own) => {
                effort = effort.max(own.effort().into());
                own
            }
            None => bucket.iter().min_by_key(|slot| slot.effort()).unwrap_or(&bucket[0]),
        };
        let label = u64::from(key.place) << 32 | effort << 1 | u64::from(fact.flag);
        slot.seal.store(key.check ^ label ^ fact.bits, Relaxed);
        slot.label.store(label, Relaxed);
        slot.bits.store(fact.bits, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_every_fact_and_stays_within_the_memory() {
        const MEMORY: usize = 100_000;
        let entry = |n: u32| {
            let key = Key { check: u64::from(n) + 1, place: n * 37 };
            (key, Fact { flag: n.is_multiple_of(3), bits: u64::from(n) << 20 })
        };
        let mut table = ProofTable::new(MEMORY);
        table.grow(|| false);
        (0..200).map(entry).for_each(|(key, fact)| table.put(key, fact, 1));
        while table.room() < u64::MAX {
            table.grow(|| false);
        }
        assert!((0..200).map(entry).all(|(key, fact)| table.get(key) == Some(fact)));
        assert_eq!(table.get(entry(200).0), None);
        assert!((MEMORY / 2..=MEMORY).contains(&(table.buckets.capacity() * size_of::<Bucket>())));
    }
}
