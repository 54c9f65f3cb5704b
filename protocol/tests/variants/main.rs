//! The referee under each rule set.

use inarow_protocol::{Foul, Game, Level, Outcome, Position, Reason, Rules, Side, parse_moves};

fn game(rules: &str, moves: &str) -> Game {
    Game::from_moves(rules.parse().unwrap(), &parse_moves(moves).unwrap()).unwrap()
}

fn foul(x: &str, o: &str, cell: &str) -> Option<Foul> {
    let stones = |cells, side| parse_moves(cells).unwrap().into_iter().map(move |at| (at, side));
    let stones = stones(x, Side::X).chain(stones(o, Side::O));
    Position::set_up(Rules::RENJU, stones, Side::X).unwrap().foul(cell.parse().unwrap())
}

#[test]
fn each_variant_has_its_own_winning_lines() {
    let variants = ["gomoku", "standard", "renju", "caro", "caro-overline"];
    for (line, moves, wins) in [
        ("six of X", "b2 a9 c2 c9 d2 e9 f2 g9 g2 i9 e2", [true, false, false, false, true]),
        ("six of O", "a9 b2 c9 c2 e9 d2 g9 f2 i9 g2 k9 e2", [true, false, true, false, true]),
        ("five shut in", "b2 a2 c2 g2 d2 a9 e2 c9 f2", [true, true, true, false, false]),
        ("six shut in", "b2 a2 c2 h2 d2 a9 f2 c9 g2 e9 e2", [true, false, false, false, true]),
        ("five from the edge", "a2 f2 b2 a9 c2 c9 d2 e9 e2", [true; 5]),
    ] {
        let won = |rules| game(rules, moves).ending().is_some_and(|end| end.line.is_some());
        assert_eq!(variants.map(won), wins, "{line}");
    }
}

#[test]
fn fouls_are_named() {
    for (x, o, expected) in [
        ("f8 g8 h6 h7", "", Some(Foul::DoubleThree)),
        ("f8 g8 h6 h7", "e8", None),
        ("e8 f8 g8 h6 h7", "", None),
        ("e8 f8 g8 h5 h6 h7", "d8 h4", Some(Foul::DoubleFour)),
        ("e8 g8 i8 k8", "", Some(Foul::DoubleFour)),
        ("d8 e8 g8 j8 k8", "", Some(Foul::DoubleFour)),
        ("e8 f8 g8 i8 j8", "", Some(Foul::Overline)),
        ("e8 f8 g8 i8 j8 h4 h5 h6 h7", "", None),
        // The row could only become a four whose ends make six.
        ("c8 f8 g8 k8 h6 h7", "", None),
        // The row's one way to a straight four, i8, would make two fours.
        ("g8 j8 h6 h7 i9 i10 i11", "", None),
    ] {
        assert_eq!(foul(x, o, "h8"), expected, "X on {x}, O on {o}");
    }
}

/// Each line has a game's moves, and the cells that Rapfi and the Gomocup's judge both forbid.
#[test]
fn crowded_positions_have_their_known_forbidden_cells() {
    for line in include_str!("forbidden.txt").lines() {
        let (moves, forbidden) = line.split_once(':').unwrap();
        let (position, mut forbidden) =
            (*game("renju", moves).position(), parse_moves(forbidden).unwrap());
        forbidden.sort();
        assert_eq!(position.forbidden(), forbidden, "{moves}");
        let fouls = position.free_cells().filter(|&cell| position.foul(cell).is_some());
        assert_eq!(Vec::from_iter(fouls), forbidden, "{moves}");
        assert_eq!(position.legal_cells().count() + forbidden.len(), position.free_count());
    }
}

#[test]
fn a_foul_loses_and_can_be_taken_back() {
    let mut game = game("renju", "f8 a1 g8 c1 h6 e1 h7 g1 h8");
    let ending = game.ending().unwrap();
    assert_eq!((ending.result, ending.reason), (Outcome::O, Reason::Illegal));
    game.undo();
    assert_eq!(game.turn(), Some(Side::X));
}

#[test]
fn a_side_whose_last_cell_is_forbidden_draws() {
    let game = game("7,3,5,renju", "a1 g1 b1 a2 c1 b2 e1 c2 f1 e2 d2 f2 g2 a3 b3 c3 d3 e3 f3 g3");
    let ending = game.ending().unwrap();
    assert_eq!((ending.result, ending.reason), (Outcome::Draw, Reason::Full));
    assert_eq!(game.position().free_count(), 1);
}

#[test]
fn bincode_holds_a_variant_and_a_level_between_in_the_bytes_that_it_had() {
    let config = bincode::config::standard();
    for (rules, level, bytes) in [
        ("gomoku", "3", [15, 15, 0x05, 3]),
        ("standard", "1.2", [15, 15, 0x15, 12]),
        ("renju", "2.4", [15, 15, 0x25, 24]),
        ("caro", "4.8", [15, 15, 0x35, 48]),
        ("20,9,5,caro-overline", "5", [20, 9, 0x45, 5]),
        ("connect4", "5", [7, 6, 0x54, 5]),
    ] {
        let pair: (Rules, Level) = (rules.parse().unwrap(), level.parse().unwrap());
        assert_eq!(bincode::serde::encode_to_vec(pair, config).unwrap(), bytes);
        assert_eq!(bincode::serde::decode_from_slice(&bytes, config).ok(), Some((pair, 4)));
    }
    for bytes in [[15, 15, 0x65, 3], [15, 15, 0x24, 3], [15, 15, 5, 20], [15, 15, 5, 25]] {
        assert!(bincode::serde::decode_from_slice::<(Rules, Level), _>(&bytes, config).is_err());
    }
}
