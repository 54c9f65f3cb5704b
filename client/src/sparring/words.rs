//! Plain words for rules, results, and what a move does.

use inarow_engine::{Threat, Value, threat};
use inarow_protocol::text::printable;
use inarow_protocol::{Cell, Position, Reason, Rules, Side};

/// `1 move`, `2 moves`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The text as one word of a command that is shown for copying.
pub(crate) fn for_shell(text: &str) -> String {
    let text = printable(text);
    match text.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)) {
        true => text,
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

pub(crate) fn rules(rules: Rules) -> String {
    let (width, height, run) = (rules.width(), rules.height(), rules.run());
    format!("Rules {rules}: on {width}x{height}, {run} in a row wins, across, down or diagonally.")
}

/// What follows "X wins" or "A draw".
pub(crate) fn how(reason: Reason) -> &'static str {
    match reason {
        Reason::Line => "with a line",
        Reason::Full => "on a full board",
        Reason::Resign => "by resignation",
        Reason::Agreement => "by agreement",
        Reason::Time => "on time",
        Reason::Abandoned => "by forfeit: the other player left",
        Reason::Crash => "by forfeit: the other program crashed",
        Reason::Illegal => "by forfeit: the other program made an illegal move",
    }
}

/// `a1, b2 and c3`, with the given word before the last.
pub(super) fn listed(cells: &[Cell], word: &str) -> String {
    let names: Vec<String> = cells.iter().map(Cell::to_string).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {word} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A value as a noun: `a win`, `about 55%`.
pub(super) fn prospect(value: Value) -> String {
    match value {
        Value::Win { .. } => "a forced win".into(),
        Value::Draw => "a draw".into(),
        Value::Loss { .. } => "a forced loss".into(),
        Value::Estimate(_) => {
            format!("about {:.0}%", (value.expected_score() * 100.0).clamp(1.0, 99.0))
        }
    }
}

/// What a move does on the board, as a phrase that follows its name: `blocks O's win`.
pub(super) fn purpose(position: &Position, cell: Cell) -> Option<String> {
    let (side, other) = (position.turn(), !position.turn());
    if position.line_through(cell, side).is_some() {
        return Some("wins".into());
    }
    let after = position.after(cell).ok()?;
    let blocks = position.line_through(cell, other).is_some();
    if let Some(open) = winning_cells(&after, other).first() {
        let failure = if blocks { "blocks, but" } else { "does not block:" };
        return Some(format!("{failure} {other} still wins at {open}"));
    }
    let attack = attack(position, &after, cell);
    let weakens = |before| strongest_fork(&after, other).is_none_or(|now| now < before);
    let defence = match strongest_fork(position, other) {
        _ if blocks => Some(format!("blocks {other}'s win")),
        // A threat to win must be answered first, whatever else the move does.
        _ if !winning_cells(&after, side).is_empty() && position.rules().run() > 3 => None,
        Some(before) if !weakens(before) => None,
        Some(Threat::Fork) if position.rules().run() == 5 => {
            Some(format!("blocks {other}'s open three"))
        }
        Some(_) => Some(format!("stops a fork by {other}")),
        None => None,
    };
    match (defence, attack) {
        (Some(defence), Some(attack)) => Some(format!("{defence}, and {attack}")),
        (defence, attack) => defence.or(attack),
    }
}

fn attack(position: &Position, after: &Position, cell: Cell) -> Option<String> {
    let side = position.turn();
    let run = position.rules().run();
    let made = threat(position, cell, side);
    Some(match (&winning_cells(after, side)[..], made) {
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

fn winning_cells(position: &Position, side: Side) -> Vec<Cell> {
    position.free_cells().filter(|&cell| position.line_through(cell, side).is_some()).collect()
}

/// The strongest double threat that `side` could make with one stone.
fn strongest_fork(position: &Position, side: Side) -> Option<Threat> {
    let weakest = if position.rules().run() == 3 { Threat::Fork } else { Threat::DoubleThree };
    (position.free_cells().map(|cell| threat(position, cell, side)))
        .filter(|&made| made >= weakest && made != Threat::Four)
        .max()
}

#[cfg(test)]
mod tests {
    use inarow_protocol::{Game, parse_moves};

    use super::*;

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
        ] {
            let moves = parse_moves(moves).unwrap();
            let (&last, before) = moves.split_last().unwrap();
            let game = Game::from_moves(rules.parse().unwrap(), before).unwrap();
            assert_eq!(purpose(game.position(), last).as_deref(), said, "{moves:?}");
        }
    }
}
