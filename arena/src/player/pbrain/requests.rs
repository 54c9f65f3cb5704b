//! The lines that a manager sends.

use std::fmt::Write;

use inarow_protocol::{Cell, Rules, Side, Swap2Step};

use crate::gomocup::{ENDLESS, place, rule_of};
use crate::player::{Spec, Terms, TimeControl, Turn};

pub(super) fn start(rules: Rules) -> String {
    match (rules.width(), rules.height()) {
        (width, height) if width == height => format!("START {width}"),
        (width, height) => format!("RECTSTART {width},{height}"),
    }
}

/// The settings that an engine may take time over, which it is told once.
pub(super) fn options(spec: &Spec) -> String {
    let (memory, threads) = (u128::from(spec.memory_mb << 20), spec.threads as u128);
    let mut text = settings(spec, [("max_memory", Some(memory)), ("thread_num", Some(threads))]);
    for (key, value) in &spec.info {
        let _ = write!(text, "INFO {key} {value}\r\n");
    }
    text
}

/// The settings of a game.
pub(super) fn terms(spec: &Spec, Terms { rules, time }: Terms) -> String {
    let game_time = time.clock.map(|clock| clock.initial());
    let move_time = time.move_time.or(game_time).unwrap_or(TimeControl::UNTIMED);
    let increment = time.clock.map(|clock| clock.increment().as_millis()).filter(|&ms| ms > 0);
    let values = [
        ("rule", rule_of(rules.variant()).map(u128::from)),
        ("timeout_turn", Some(move_time.as_millis())),
        ("timeout_match", Some(game_time.unwrap_or_default().as_millis())),
        ("time_increment", increment),
        ("max_node", spec.nodes.map(u128::from)),
    ];
    settings(spec, values)
}

/// `INFO` lines for the keys that have a value, and that the user has not set.
fn settings<const N: usize>(spec: &Spec, values: [(&str, Option<u128>); N]) -> String {
    let ours = values.into_iter().filter(|(key, _)| spec.info_value(key).is_none());
    ours.filter_map(|(key, value)| Some(format!("INFO {key} {}\r\n", value?))).collect()
}

/// The step of swap2 to ask about. The protocol cannot ask for the rest of a step that a lost
/// connection cut short, so those stones are asked for as moves.
pub(super) fn swap2_question(turn: &Turn<'_>) -> Option<Swap2Step> {
    let referee = &turn.state.referee;
    referee.swap2.filter(|step| !step.takes_stones() || referee.game.moves().is_empty())
}

/// The shortest request that brings an engine up to date from the moves that it knows, if any.
pub(super) fn write_turn(request: &mut String, turn: &Turn<'_>, known: Option<&[Cell]>) {
    let left = turn.left().map_or(ENDLESS, |left| left.as_millis() as i64);
    let _ = write!(request, "INFO time_left {left}\r\n");
    let moves = turn.state.referee.game.moves();
    let _ = match known.and_then(|known| moves.strip_prefix(known)) {
        _ if swap2_question(turn).is_some() => {
            let stones: String = moves.iter().map(|&cell| place(cell) + "\r\n").collect();
            write!(request, "SWAP2BOARD\r\n{stones}DONE\r\n")
        }
        _ if moves.is_empty() => write!(request, "BEGIN\r\n"),
        Some([last]) => write!(request, "TURN {},{}\r\n", last.column(), last.row()),
        _ => {
            request.push_str("BOARD\r\n");
            // In the order of play, which some engines go by.
            for (ply, &cell) in moves.iter().enumerate() {
                let who = if Side::after(ply) == Side::after(moves.len()) { 1 } else { 2 };
                let _ = write!(request, "{},{who}\r\n", place(cell));
            }
            write!(request, "DONE\r\n")
        }
    };
}
