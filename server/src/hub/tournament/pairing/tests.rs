use std::collections::HashSet;

use fastrand::Rng;
use inarow_protocol::Outcome;

use super::*;

const RESULTS: [Outcome; 3] = [Outcome::X, Outcome::O, Outcome::Draw];

fn sample(format: Format, players: usize, rounds: Option<u32>) -> SavedTournament {
    let mut saved = SavedTournament::sample(format, players);
    saved.head.rounds = rounds;
    saved
}

/// Plays the next round, if there is one, and gives its pairs.
fn play_round(
    saved: &mut SavedTournament,
    mut result: impl FnMut() -> Outcome,
) -> Option<Vec<Pair>> {
    let pairs = saved.next_round()?;
    let seated = pairs.iter().flat_map(|&(x, o)| [Some(x), o]).flatten();
    assert_eq!(seated.clone().collect::<HashSet<_>>().len(), seated.count());
    saved.head.round += 1;
    pairs.iter().for_each(|&(x, o)| _ = saved.add(x, o, Some(result())));
    Some(pairs)
}

fn play_out(saved: &mut SavedTournament, mut result: impl FnMut() -> Outcome) {
    while play_round(saved, &mut result).is_some() {}
}

/// A player's sides in the games that were played, as in `xoox`.
fn sides_of(saved: &SavedTournament, player: usize) -> String {
    let played = saved.pairings.iter().filter(|it| !it.is_unplayed()).flat_map(Pairing::players);
    played.filter(|it| it.1 == player).map(|it| it.0.to_string().to_lowercase()).collect()
}

#[track_caller]
fn check_sides(saved: &SavedTournament, furthest_from_even: usize) {
    for sides in (0..saved.entries.len()).map(|player| sides_of(saved, player)) {
        assert!(!sides.contains("xxx") && !sides.contains("ooo"), "{sides}");
        assert!(
            (2 * sides.matches('x').count()).abs_diff(sides.len()) <= furthest_from_even,
            "{sides}"
        );
    }
}

fn distinct_meetings(saved: &SavedTournament) -> usize {
    let unordered = |it: &Pairing| (Some(it.x).min(it.o), Some(it.x).max(it.o));
    saved.pairings.iter().map(unordered).collect::<HashSet<_>>().len()
}

#[test]
fn a_swiss_keeps_the_absolute_rules_to_its_last_round() {
    let sizes = [
        (2, 1),
        (3, 3),
        (4, 3),
        (5, 5),
        (6, 5),
        (7, 7),
        (8, 4),
        (8, 7),
        (10, 7),
        (16, 6),
        (33, 9),
        (256, 15),
    ];
    for (players, rounds) in sizes {
        for seed in 0..if players > 50 { 2 } else { 20 } {
            let (mut saved, mut rng) =
                (sample(Format::Swiss, players, Some(rounds)), Rng::with_seed(seed));
            // Where X always wins, the players of one score are all due the same side.
            play_out(&mut saved, || RESULTS[if seed == 0 { 0 } else { rng.usize(..3) }]);
            assert_eq!(saved.head.round, rounds, "{players} players, seed {seed}");
            assert_eq!(distinct_meetings(&saved), rounds as usize * players.div_ceil(2));
            check_sides(&saved, 2);
        }
    }
}

#[test]
fn a_swiss_keeps_them_through_forfeits_and_absences() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut saved = sample(Format::Swiss, rng.usize(8..24), Some(5));
        let mut has_free_point = HashSet::new();
        while let Some(pairs) = play_round(&mut saved, || RESULTS[rng.usize(..3)]) {
            for pairing in saved.pairings.iter_mut().rev().take(pairs.len()) {
                pairing.no_show = pairing.result != Some(Outcome::Draw) && rng.u32(..6) == 0;
                let winner = pairing.scores().find(|it| it.1 == 2 && pairing.no_show);
                has_free_point.extend(winner.map(|it| it.0));
                assert!(pairing.o.is_some() || has_free_point.insert(pairing.x), "seed {seed}");
            }
            saved.entries.iter_mut().for_each(|entry| entry.left_out = rng.u32(..12) == 0);
        }
        assert_eq!(
            (saved.head.round, distinct_meetings(&saved)),
            (5, saved.pairings.len()),
            "seed {seed}"
        );
        check_sides(&saved, 2);
    }
}

#[test]
fn the_top_half_meets_the_bottom_half_and_the_last_has_the_bye() {
    let pairs = sample(Format::Swiss, 7, Some(1)).next_round().unwrap();
    assert_eq!(pairs, [(0, Some(3)), (4, Some(1)), (2, Some(5)), (6, None)]);
}

#[test]
fn a_late_entrant_is_paired() {
    let mut saved = sample(Format::Swiss, 5, Some(3));
    saved.entries[4].withdrawn = true;
    play_round(&mut saved, || Outcome::Draw);
    saved.entries[4].withdrawn = false;
    assert!(!saved.next_round().unwrap().contains(&(4, None)));
}

#[test]
fn a_field_that_has_all_met_gets_no_round() {
    let mut saved = sample(Format::Swiss, 4, Some(9));
    play_out(&mut saved, || Outcome::X);
    assert_eq!(saved.head.round, 3);
}

#[test]
fn six_play_by_bergers_table() {
    let mut saved = sample(Format::RoundRobin, 6, None);
    for round in ["16 25 34", "12 53 64", "26 31 45", "14 23 65", "36 42 51"] {
        let pairs = play_round(&mut saved, || Outcome::X).unwrap();
        let mut pairs =
            Vec::from_iter(pairs.iter().map(|&(x, o)| format!("{}{}", x + 1, o.unwrap() + 1)));
        pairs.sort();
        assert_eq!(pairs.join(" "), round);
    }
}

#[test]
fn all_meet_once_or_twice_in_the_fewest_rounds_with_the_sides_shared() {
    for (players, times) in (2..=32_usize).flat_map(|players| [(players, 1), (players, 2)]) {
        let mut saved = sample(Format::RoundRobin, players, None);
        saved.head.double = times == 2;
        let rounds = (times * (players.next_multiple_of(2) - 1)) as u32;
        assert_eq!(saved.rounds_left(), rounds);
        play_out(&mut saved, || Outcome::X);
        let meetings = players * (players - 1) / 2;
        let games: HashSet<_> = saved.pairings.iter().map(|it| (it.x, it.o)).collect();
        assert_eq!((saved.head.round, distinct_meetings(&saved)), (rounds, meetings));
        assert_eq!((games.len(), saved.pairings.len()), (times * meetings, times * meetings));
        check_sides(&saved, 2 - times);
    }
}

#[test]
fn in_a_round_robin_one_who_is_late_or_left_out_meets_everyone_who_stays() {
    let mut saved = sample(Format::RoundRobin, 5, None);
    saved.entries[4].withdrawn = true;
    play_round(&mut saved, || Outcome::X);
    (saved.entries[1].withdrawn, saved.entries[4].withdrawn, saved.entries[0].left_out) =
        (true, false, true);
    play_round(&mut saved, || Outcome::X);
    saved.entries[0].left_out = false;
    play_out(&mut saved, || Outcome::X);
    assert_eq!((saved.rounds_left(), distinct_meetings(&saved), saved.pairings.len()), (0, 7, 7));
}

fn waiters(entrants: impl IntoIterator<Item = usize>, takes_anyone: bool) -> Vec<arena::Waiter> {
    entrants.into_iter().map(|entrant| arena::Waiter { entrant, takes_anyone }).collect()
}

#[test]
fn an_arena_shares_the_sides_and_lets_all_meet() {
    for (players, seed) in (2..10).flat_map(|players| (0..10).map(move |seed| (players, seed))) {
        let (mut saved, mut rng) = (sample(Format::Arena, players, None), Rng::with_seed(seed));
        let (mut free, mut boards) = (Vec::from_iter(0..players), Vec::new());
        while saved.pairings.len() < 150 {
            for (x, o) in arena::pair(&saved, waiters(free.clone(), boards.is_empty())) {
                saved.add(x, o, Some(Outcome::X));
                free.retain(|&it| it != x && Some(it) != o);
                boards.push([x, o.unwrap()]);
            }
            free.extend(boards.swap_remove(rng.usize(..boards.len())));
        }
        check_sides(&saved, 3);
        assert!(distinct_meetings(&saved) >= players * (players - 1) / 2 * 9 / 10);
    }
}

#[test]
fn two_who_have_just_met_play_again_only_for_want_of_others() {
    let mut saved = sample(Format::Arena, 2, None);
    saved.add(0, Some(1), Some(Outcome::X));
    assert_eq!(arena::pair(&saved, waiters(0..2, false)), []);
    assert_eq!(arena::pair(&saved, waiters(0..2, true)), [(1, Some(0))]);
}
