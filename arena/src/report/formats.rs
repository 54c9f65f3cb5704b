//! Games as rating programs and trainers read them.

use inarow_protocol::text::printable;
use inarow_protocol::{Outcome, Record, Side};
use inarow_records::{SavedGame, csv};

pub(super) const SAMPLE_TITLES: &str = "position,move,result,rules,game,ms,value,depth,nodes\n";

/// X is White, since rating programs give White the advantage of moving first.
pub(super) fn to_pgn(Record { game, x, o, result, .. }: &Record) -> String {
    let result = match result {
        Outcome::X => "1-0",
        Outcome::O => "0-1",
        Outcome::Draw => "1/2-1/2",
    };
    let [x, o] = [x, o].map(|name| printable(name).replace('\\', "\\\\").replace('"', "\\\""));
    format!(
        "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"{game}\"]\n\
         [White \"{x}\"]\n[Black \"{o}\"]\n[Result \"{result}\"]\n\n{result}\n\n"
    )
}

/// A row for each move after the opening. A forfeit or a corrected result says nothing of its
/// positions, and gives none.
pub(super) fn to_samples(saved: &SavedGame) -> String {
    fn text(number: Option<impl ToString>) -> String {
        number.map(|number| number.to_string()).unwrap_or_default()
    }
    let Record { game, rules, moves, result, reason, .. } = &saved.record;
    let row = |index: usize| {
        let half_points = result.winner().map_or(1, |won| 2 * u8::from(won == Side::after(index)));
        let eval = saved.eval(index);
        csv::row(&[
            moves[..index].iter().map(ToString::to_string).collect(),
            moves[index].to_string(),
            half_points.to_string(),
            rules.to_string(),
            game.to_string(),
            text(eval.map(|eval| eval.ms)),
            text(eval.and_then(|eval| Some(eval.value?.number()))),
            text(eval.and_then(|eval| eval.depth)),
            text(eval.and_then(|eval| eval.nodes)),
        ])
    };
    let was_earned = !reason.is_forfeit() && !saved.corrected;
    (saved.opening.unwrap_or(0)..moves.len()).filter(|_| was_earned).map(row).collect()
}
