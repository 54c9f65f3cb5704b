//! What the crate's tests share.

use inarow_protocol::{Game, Rules};

use crate::{Coach, Verdict};

pub(crate) fn game(rules: &str, moves: &str) -> Game {
    let rules: Rules = rules.parse().unwrap();
    Game::from_moves(rules, &rules.parse_moves(moves).unwrap()).unwrap()
}

/// The verdict on the last of the moves.
pub(crate) fn last_verdict(rules: &str, moves: &str) -> Verdict {
    let mut game = game(rules, moves);
    let cell = game.undo().unwrap();
    crate::judge(&mut Coach::default(), game.position(), cell).unwrap()
}
