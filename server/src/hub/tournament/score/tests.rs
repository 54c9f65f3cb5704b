use inarow_protocol::Outcome;

use super::*;

/// Rounds are parted by `/`. `0>1` is a win for X, `<` one for O and `=` a draw; `!` after it is a
/// forfeit; `0+` is a bye.
fn played(format: Format, players: usize, rounds: &str) -> SavedTournament {
    let mut saved = SavedTournament::sample(format, players);
    for round in rounds.split('/') {
        saved.head.round += 1;
        for game in round.split_whitespace().map(str::as_bytes) {
            let player = |at: usize| game.get(at).map(|digit| usize::from(digit - b'0'));
            let result = match game[1] {
                b'>' => Outcome::X,
                b'<' => Outcome::O,
                _ => Outcome::Draw,
            };
            saved.add(player(0).unwrap(), player(2), Some(result)).no_show = game.len() == 4;
        }
    }
    saved
}

fn places(saved: &SavedTournament) -> Vec<(usize, u32)> {
    saved.table().iter().map(|line| (line.entrant, line.place)).collect()
}

/// Player 4 has a bye, 3 forfeits and then leaves, and 1 sits the last round out.
const ROUGH_SWISS: &str = "0>2 3<1 4+ / 1=0 4>3! 2+ / 0>4 2+ / 2<4 0+";

#[test]
fn unplayed_rounds_count_as_fide_says() {
    let figures: Vec<_> = played(Format::Swiss, 5, ROUGH_SWISS)
        .table()
        .iter()
        .map(|it| (it.entrant, it.figures()))
        .collect();
    let expected = [
        (0, [3.5, 9.5, 8.25]),
        (4, [3.0, 8.5, 5.0]),
        (2, [2.0, 10.5, 4.0]),
        (1, [1.5, 7.5, 2.75]),
        (3, [0.0, 2.5, 0.0]),
    ];
    assert_eq!(figures, expected);
}

#[test]
fn a_tournament_of_the_first_tie_breaks_keeps_them_and_shares_no_place() {
    let mut saved = played(Format::Swiss, 3, "0>1 2+");
    assert_eq!(places(&saved), [(2, 1), (0, 2), (1, 3)]);
    saved.head.plain_tie_breaks = true;
    assert_eq!(places(&saved), [(0, 1), (2, 2), (1, 3)]);

    let mut saved = played(Format::RoundRobin, 2, "1=0");
    assert_eq!(places(&saved), [(0, 1), (1, 1)]);
    saved.head.plain_tie_breaks = true;
    assert_eq!(places(&saved), [(0, 1), (1, 2)]);
}

#[test]
fn the_direct_encounter_comes_first_in_a_round_robin() {
    let saved = played(Format::RoundRobin, 4, "0>3 1<2 / 3<2 0<1 / 1>3 2=0");
    assert_eq!(places(&saved), [(2, 1), (1, 2), (0, 3), (3, 4)]);
    let saved = played(Format::RoundRobin, 4, "0>3 1>2 / 3>2 0<1 / 1<3 2<0");
    assert_eq!(places(&saved), [(0, 1), (1, 1), (3, 1), (2, 4)]);
    let saved = played(Format::RoundRobin, 4, "0>3 1>2 / 3<2 0<1 / 1<3 2<0");
    assert_eq!(places(&saved), [(1, 1), (0, 2), (2, 3), (3, 4)]);
}

#[test]
fn the_best_seeds_have_the_byes_and_meet_last() {
    let bracket = SavedTournament::sample(Format::Knockout, 6).bracket();
    let players: Vec<_> =
        bracket.iter().map(|tie| tie.players.map(|it| it.map_or(0, |at| at + 1))).collect();
    assert_eq!(players, [[1, 0], [4, 5], [2, 0], [3, 6], [1, 0], [2, 0], [0, 0]]);
}

#[test]
fn a_name_in_the_table_is_no_formula() {
    let mut saved = played(Format::RoundRobin, 2, "0=1");
    saved.entries[0].name = "=SUM(1,2)".into();
    let csv = saved.table_as_csv();
    assert_eq!(csv.lines().nth(1), Some("1,\"'=SUM(1,2)\",0.5,0.5,0.25,,0,1,0,0,false"));
}
