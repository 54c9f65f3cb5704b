//! Round-robin pairing, which goes on working when players come late or leave.

use std::collections::HashSet;

use super::Pair;

/// The next round among these entrants, unless they have all met. It is the round of the circle
/// method that has most pairs still to play, with any others that fit beside them.
pub(super) fn pair(field: &[usize], played: &[Pair]) -> Option<Vec<Pair>> {
    let open = unplayed(field, played);
    let size = field.len().next_multiple_of(2);
    let circle = |turn: usize| {
        let ranks = (1..size / 2)
            .map(move |step| ((turn + step) % (size - 1), (turn + size - 1 - step) % (size - 1)));
        let pairs = ranks.chain([(turn, size - 1)]);
        let pairs = pairs.filter_map(|(a, b)| Some((*field.get(a.min(b))?, *field.get(a.max(b))?)));
        pairs.filter(|pair| open.contains(pair)).collect::<Vec<_>>()
    };
    let fullest = (0..size.saturating_sub(1)).rev().map(circle).max_by_key(Vec::len)?;
    let mut busy = HashSet::new();
    let pairs = fullest.into_iter().chain(open.iter().copied()).filter(|&(a, b)| {
        !busy.contains(&a) && !busy.contains(&b) && busy.insert(a) && busy.insert(b)
    });
    // Against those who entered after them, a player is X and O by turns.
    let pairs = pairs.map(|(a, b)| if (a + b) % 2 == 1 { (a, Some(b)) } else { (b, Some(a)) });
    Some(pairs.collect::<Vec<_>>()).filter(|pairs| !pairs.is_empty())
}

/// The least number of rounds in which those who have not met can meet.
pub(super) fn rounds_left(field: &[usize], played: &[Pair]) -> u32 {
    let open = unplayed(field, played);
    let games_of = |&one: &usize| open.iter().filter(|&&(a, b)| a == one || b == one).count();
    let busiest = field.iter().map(games_of).max().unwrap_or(0);
    busiest.max(open.len().div_ceil((field.len() / 2).max(1))) as u32
}

fn unplayed(field: &[usize], played: &[Pair]) -> Vec<(usize, usize)> {
    let met: HashSet<_> =
        played.iter().filter_map(|&(x, o)| Some((x.min(o?), x.max(o?)))).collect();
    let all =
        field.iter().flat_map(|&a| field.iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
    all.filter(|pair| !met.contains(pair)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play_out(field: &[usize], played: &mut Vec<Pair>) -> u32 {
        let mut rounds = 0;
        while let Some(pairs) = pair(field, played) {
            let seated: HashSet<_> = pairs.iter().flat_map(|&(x, o)| [Some(x), o]).collect();
            assert_eq!(seated.len(), 2 * pairs.len());
            played.extend(pairs);
            rounds += 1;
        }
        rounds
    }

    #[test]
    fn all_meet_once_in_the_fewest_rounds_with_the_sides_shared() {
        for players in 2..=13_usize {
            let (field, mut played) = (Vec::from_iter(0..players), Vec::new());
            let least = players.next_multiple_of(2) as u32 - 1;
            assert_eq!(
                (rounds_left(&field, &played), play_out(&field, &mut played)),
                (least, least)
            );
            assert_eq!(played.len(), players * (players - 1) / 2);
            for one in field {
                let as_x = played.iter().filter(|pair| pair.0 == one).count();
                assert!((2 * as_x).abs_diff(players - 1) <= 1);
            }
        }
    }

    #[test]
    fn a_late_entrant_meets_everyone_who_stays() {
        let mut played = pair(&[0, 1, 2, 3], &[]).unwrap();
        let field = [0, 2, 3, 4];
        play_out(&field, &mut played);
        assert_eq!((unplayed(&field, &played).len(), played.len()), (0, 7));
    }
}
