//! A finished game as its line in the history.

use inarow_protocol::v2::Start;
use inarow_protocol::{Outcome, Reason, Record, Side};
use inarow_records::{SavedGame, Swap2};

use super::table::Table;

pub(super) fn played(table: &Table, result: Outcome, reason: Reason) -> SavedGame {
    let (names, moves) = (table.names.clone(), table.game.moves().to_vec());
    let (game, rules, is_practice) = (table.id.0, table.game.rules(), table.level.is_some());
    // The opener sits down as X.
    let opener = if table.you == table.sat_as { Side::X } else { Side::O };
    SavedGame {
        opening: Some(table.given()).filter(|&moves| moves > 0),
        swap2: (table.start == Start::Swap2 && table.sat_as.is_some()).then_some(Swap2 { opener }),
        you: table.you,
        level: table.level,
        auto: is_practice && table.practice.auto,
        helped: is_practice && table.practice.helped,
        ..Record { game, rules, x: names.x, o: names.o, moves, result, reason }.into()
    }
}
