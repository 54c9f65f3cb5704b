//! The bound on what is kept for players who are away.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::net::IpAddr;

use super::ids::MemberId;

/// Whom something is kept for. Those with no key go by their address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Owner {
    Member(MemberId),
    Address(Option<IpAddr>),
}

/// Past its size it gives up the oldest item of the owner who has most, so one who floods it loses
/// only their own.
#[derive(Debug)]
pub(super) struct Quota<Item> {
    size: usize,
    added: u64,
    places: HashMap<Item, (Owner, u64)>,
    owned: HashMap<Owner, BTreeMap<u64, Item>>,
    /// Each owner by their number of items and the age of the oldest. The last is next to lose one.
    ranks: BTreeSet<(usize, Reverse<u64>, Owner)>,
}

impl<Item: Copy + Eq + Hash> Quota<Item> {
    pub(super) fn new(size: usize) -> Self {
        let (places, owned, ranks) = Default::default();
        Self { size, added: 0, places, owned, ranks }
    }

    /// Returns the item that has had to go.
    pub(super) fn add(&mut self, item: Item, owner: Owner) -> Option<Item> {
        self.remove(item);
        self.added += 1;
        let serial = self.added;
        self.places.insert(item, (owner, serial));
        self.change(owner, |items| _ = items.insert(serial, item));
        let &(_, Reverse(oldest), greediest) =
            self.ranks.last().filter(|_| self.places.len() > self.size)?;
        let surplus = self.owned[&greediest][&oldest];
        self.remove(surplus);
        Some(surplus)
    }

    pub(super) fn remove(&mut self, item: Item) {
        if let Some((owner, serial)) = self.places.remove(&item) {
            self.change(owner, |items| _ = items.remove(&serial));
        }
    }

    fn change(&mut self, owner: Owner, change: impl FnOnce(&mut BTreeMap<u64, Item>)) {
        let rank = |items: &BTreeMap<u64, Item>| {
            items.first_key_value().map(|(&oldest, _)| (items.len(), Reverse(oldest), owner))
        };
        let mut items = self.owned.remove(&owner).unwrap_or_default();
        if let Some(before) = rank(&items) {
            self.ranks.remove(&before);
        }
        change(&mut items);
        if let Some(after) = rank(&items) {
            self.ranks.insert(after);
            self.owned.insert(owner, items);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_who_floods_it_loses_only_their_own_and_among_equals_the_oldest_goes() {
        let (mut quota, member) = (Quota::new(3), |id| Owner::Member(MemberId(id)));
        assert_eq!([1, 2, 3].map(|item| quota.add(item, member(item))), [None; 3]);
        assert_eq!([4, 5, 6].map(|item| quota.add(item, member(3))), [3, 4, 5].map(Some));
        assert_eq!(quota.add(7, member(7)), Some(1));
        [2, 6, 7].into_iter().for_each(|item| quota.remove(item));
        assert!(quota.places.is_empty() && quota.owned.is_empty() && quota.ranks.is_empty());
    }
}
