//! What a stone does on the board, seen without a search.

use inarow_engine::{Threat, threat, threats};
use inarow_protocol::{Cell, Position, Side};

use crate::board::{is_forbidden, winning_cells};
use crate::discs;
use crate::words::listed;

/// The strongest double threat that `side` could make with one stone.
pub(crate) fn strongest_fork(position: &Position, side: Side) -> Option<Threat> {
    let weakest = if position.rules().run() == 3 { Threat::Fork } else { Threat::DoubleThree };
    (threats(position, side).into_iter().map(|(_, made)| made))
        .filter(|&made| made >= weakest && made != Threat::Four)
        .max()
}

/// Whether the move threatens to win on a cell that the other side may not take.
pub(crate) fn is_trap(position: &Position, cell: Cell) -> bool {
    position.after(cell).is_ok_and(|after| {
        matches!(winning_cells(&after, position.turn())[..], [only] if is_forbidden(&after, only))
    })
}

/// X's moves that would forbid X the cell on which it must block a four that O can make.
pub(crate) fn steps_into_a_trap(position: &Position) -> Vec<Cell> {
    let with = |position: &Position, stone| {
        Position::set_up(position.rules(), position.stones().chain([stone]), Side::X).ok()
    };
    let steps = |(four, _): (Cell, Threat)| {
        let threatened = with(position, (four, Side::O))?;
        let &block = winning_cells(&threatened, Side::O).first()?;
        let is_near = |cell: &Cell| {
            cell.column().abs_diff(block.column()).max(cell.row().abs_diff(block.row())) <= 2
        };
        let forbids = |&cell: &Cell| {
            !is_forbidden(position, cell)
                && with(&threatened, (cell, Side::X)).is_some_and(|it| is_forbidden(&it, block))
        };
        Some(threatened.free_cells().filter(is_near).filter(forbids).collect::<Vec<_>>())
    };
    let fours = threats(position, Side::O).into_iter().filter(|&(_, made)| made == Threat::Four);
    fours.filter(|_| position.turn() == Side::X).filter_map(steps).flatten().collect()
}

/// Whether `side` has an open three, and not only a cell where two fours cross.
pub(crate) fn has_open_three(position: &Position, side: Side) -> bool {
    let is_straight = |fork: Cell| {
        let stones = position.stones().chain([(fork, side)]);
        Position::set_up(position.rules(), stones, side).is_ok_and(|after| {
            let offset = |cell: Cell| {
                let columns = i32::from(cell.column()) - i32::from(fork.column());
                (columns, i32::from(cell.row()) - i32::from(fork.row()))
            };
            let ends: Vec<_> = winning_cells(&after, side).into_iter().map(offset).collect();
            (ends.iter().enumerate())
                .any(|(index, a)| ends[..index].iter().any(|b| a.0 * b.1 == a.1 * b.0))
        })
    };
    position.rules().run() == 5
        && !position.rules().has_gravity()
        && (threats(position, side).into_iter())
            .any(|(cell, made)| made == Threat::Fork && is_straight(cell))
}

/// What a move does, as a phrase that follows its name: `blocks O's win`.
pub(crate) fn purpose(position: &Position, cell: Cell) -> Option<String> {
    let (side, other) = (position.turn(), !position.turn());
    if position.would_win(cell, side) {
        return Some("wins".into());
    } else if is_forbidden(position, cell) {
        return Some("is forbidden, and loses".into());
    } else if let Some(above) = discs::win_on_top(position, cell) {
        let blocks = if position.would_win(cell, other) { "blocks, but " } else { "" };
        return Some(format!("{blocks}lets {other} win on top of it, at {above}"));
    }
    let after = position.after(cell).ok()?;
    let (blocks, open) = (position.would_win(cell, other), winning_cells(&after, other));
    if let Some(&open) = open.first() {
        let unblocked =
            if is_forbidden(position, open) { "may not block:" } else { "does not block:" };
        let failure = if blocks { "blocks, but" } else { unblocked };
        return Some(format!("{failure} {other} still wins at {open}"));
    }
    let weakens = |before| strongest_fork(&after, other).is_none_or(|now| now < before);
    let defence = match strongest_fork(position, other) {
        _ if blocks => Some(format!("blocks {other}'s win")),
        // A threat to win must be answered first, whatever else the move does.
        _ if !winning_cells(&after, side).is_empty() && position.rules().run() > 3 => None,
        Some(before) if !weakens(before) => None,
        Some(_) if has_open_three(position, other) => Some(format!("blocks {other}'s open three")),
        Some(_) if position.rules().has_gravity() => {
            Some(format!("keeps {other} from two threats at once"))
        }
        Some(_) => Some(format!("stops a fork by {other}")),
        None => None,
    };
    match (defence, attack(position, cell)) {
        (Some(defence), Some(attack)) => Some(format!("{defence}, and {attack}")),
        (defence, attack) => defence.or(attack),
    }
}

/// The threat that a move makes, as a phrase that follows its name.
pub(crate) fn attack(position: &Position, cell: Cell) -> Option<String> {
    if position.rules().has_gravity() {
        return discs::attack(position, cell);
    }
    let (side, run) = (position.turn(), position.rules().run());
    let after = position.after(cell).ok()?;
    Some(match (&winning_cells(&after, side)[..], threat(position, cell, side)) {
        (&[at], _) if is_forbidden(&after, at) => {
            format!("threatens to win at {at}, which is forbidden to {}", !side)
        }
        ([at], Threat::FourThree) => format!("threatens to win at {at}, with a fork to follow"),
        ([at], _) => format!("threatens to win at {at}"),
        // With three in a row, almost any stone threatens a fork, which is not worth saying.
        ([], _) if run == 3 => return None,
        ([], Threat::DoubleThree) if run == 5 => "makes two open threes at once".into(),
        ([], Threat::DoubleThree) => "threatens two forks at once".into(),
        ([], Threat::OpenThree) if run == 5 => "makes an open three".into(),
        ([], Threat::OpenThree) => "threatens a fork".into(),
        ([], _) => return None,
        (cells, _) => format!("makes a fork: it threatens to win at {}", listed(cells, "and")),
    })
}

/// What a quiet move prepares, as a phrase that follows its name.
pub(crate) fn build_up(position: &Position, cell: Cell) -> Option<String> {
    let (side, after) = (position.turn(), position.after(cell).ok()?);
    let before = threats(position, side);
    let is_new = |made: &(Cell, Threat)| !before.contains(made);
    let new = threats(&after, side).into_iter().filter(is_new);
    match new.max_by_key(|&(_, made)| (made != Threat::Four, made))? {
        _ if position.rules().run() != 5 => None,
        (at, Threat::DoubleThree | Threat::FourThree) => Some(format!("prepares a fork at {at}")),
        (_, Threat::OpenThree) => Some("prepares an open three".into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::game;

    #[test]
    fn a_move_is_named_for_what_it_does() {
        for (rules, moves, said) in [
            ("3,3,3", "a1 a2 b1 b2 c1", Some("wins")),
            ("3,3,3", "a1 a3 b1 c1", Some("blocks X's win, and threatens to win at b2")),
            ("3,3,3", "a1 a3 b1 c3", Some("does not block: X still wins at c1")),
            ("3,3,3", "b2 b1 a1 c3 a3", Some("makes a fork: it threatens to win at c1 and a2")),
            ("3,3,3", "b2 b1 a1 c3 a3 a2", Some("blocks, but X still wins at c1")),
            ("3,3,3", "b2", None),
            ("gomoku", "h8 a1 i8 a15 j8", Some("makes an open three")),
            ("gomoku", "h8 a1 i8 a15 j8 k8", Some("blocks X's open three")),
            ("gomoku", "h8 a1 i8 a15 j9 o1 j10 j8", Some("stops a fork by X")),
            ("gomoku", "b4 a4 c4 e8 d4 o1 e5 o3 e6 o15 e7 e4", Some("stops a fork by X")),
        ] {
            let mut game = game(rules, moves);
            let last = game.undo().unwrap();
            assert_eq!(purpose(game.position(), last).as_deref(), said, "{moves}");
        }
    }

    #[test]
    fn a_stone_that_forbids_the_block_of_a_four_steps_into_a_trap() {
        // O's h5 would make a four that only h8 blocks, where X has two stones on the row.
        let game = game("renju", "f8 h4 g8 h6 h3 h7 i9 a1");
        let steps = steps_into_a_trap(game.position());
        assert!(steps.contains(&"j10".parse().unwrap()), "{steps:?}");
        for cell in steps {
            assert!(
                is_trap(&game.position().after(cell).unwrap(), "h5".parse().unwrap()),
                "{cell}"
            );
        }
    }
}
