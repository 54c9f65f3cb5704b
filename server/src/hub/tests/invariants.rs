//! What the simulations share: their seeds, and what must hold after every step.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::*;
use crate::hub::ids::Seat;

pub(super) fn for_each_seed(mut run: impl FnMut(u64)) {
    let seeds = std::env::var("INAROW_SEEDS").unwrap_or("0..12".into());
    let (first, end) = seeds.split_once("..").expect("FIRST..END");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let outcome = catch_unwind(AssertUnwindSafe(|| run(seed)));
        assert!(outcome.is_ok(), "to repeat this failure: INAROW_SEEDS={seed}..{}", seed + 1);
    }
}

pub(super) fn check_seats(hub: &Hub) {
    let (mut seated, mut present) = (HashSet::new(), HashSet::new());
    for (&game, table) in &hub.tables {
        assert!(!table.is_empty());
        for secret in [Seat::First, Seat::Second].map(|seat| table.secret_at(seat)) {
            if let (Some(secret), true) = (secret, table.is_live()) {
                assert!(seated.insert(secret), "one person holds two seats");
                assert!(hub.holders.contains_key(&secret), "a seat cannot be taken back");
            }
        }
        for (conn, side) in table.audience() {
            assert!(present.insert(conn), "one connection is at two tables");
            let doing = side.map_or(Doing::Watching(game), |side| Doing::Seated(game, side));
            assert_eq!(hub.guests[conn].doing, doing);
        }
    }
    let doing =
        |test: fn(Doing) -> bool| hub.guests.in_order().filter(|(_, g)| test(g.doing)).count();
    assert_eq!(doing(|doing| matches!(doing, Doing::Seeking(_))), hub.waiting());
    assert_eq!(doing(|d| matches!(d, Doing::Seated(..) | Doing::Watching(_))), present.len());
}
