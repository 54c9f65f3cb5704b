//! What is held for clients, within a bound on its memory. What was used longest ago goes first.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::time::Instant;

/// What each item costs besides its own bytes.
const OVERHEAD: usize = 2048;

#[derive(Debug)]
pub(super) struct Held<Key, Item> {
    room: usize,
    bytes: usize,
    last_serial: u64,
    items: HashMap<Key, (u64, usize, Item)>,
    by_age: BTreeMap<u64, (Instant, Key)>,
}

impl<Key: Clone + Eq + Hash, Item> Held<Key, Item> {
    pub(super) fn new(room: usize) -> Self {
        Self { room, bytes: 0, last_serial: 0, items: HashMap::new(), by_age: BTreeMap::new() }
    }

    /// An item is taken out while it is used, so one whose use panics is gone.
    pub(super) fn take(&mut self, key: &Key) -> Option<Item> {
        let (serial, bytes, item) = self.items.remove(key)?;
        self.by_age.remove(&serial);
        self.bytes -= bytes;
        Some(item)
    }

    pub(super) fn put(&mut self, key: Key, item: Item, bytes: usize, now: Instant) {
        self.take(&key);
        let bytes = bytes + OVERHEAD;
        self.drop_while(|held, _| held.bytes + bytes > held.room);
        (self.last_serial, self.bytes) = (self.last_serial + 1, self.bytes + bytes);
        self.by_age.insert(self.last_serial, (now, key.clone()));
        self.items.insert(key, (self.last_serial, bytes, item));
    }

    pub(super) fn drop_older_than(&mut self, then: Instant) {
        self.drop_while(|_, used| used < then);
    }

    fn drop_while(&mut self, must_go: impl Fn(&Self, Instant) -> bool) {
        while let Some((_, (used, key))) = self.by_age.first_key_value()
            && must_go(self, *used)
        {
            self.take(&key.clone());
        }
    }
}
