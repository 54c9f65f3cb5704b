//! The brain's searches, and the `MESSAGE` lines that show them.

use std::time::Instant;

use inarow_engine::{Choice, Engine, Limits, Value};
use inarow_protocol::{Cell, Level, Position, Swap2Choice, Swap2Step, format_moves};

use super::Refusal;
use super::stones::Stones;
use crate::gomocup::place;
use crate::player::score_of;

/// One request for a move.
pub(super) struct Search<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) position: Position,
    pub(super) level: Level,
    pub(super) seed: u64,
    pub(super) limits: Limits,
    pub(super) started: Instant,
    pub(super) say: &'a mut dyn FnMut(String),
}

const NO_MOVE: &str = "there is no move left to play";

impl Search<'_> {
    /// The best move, having shown the `lines` best.
    pub(super) fn best_move(&mut self, board: &Stones, lines: usize) -> Result<Cell, Refusal> {
        let Self { engine, position, level, seed, limits, started, say } = self;
        if lines > 1 {
            let best = engine.best_lines(position, lines, limits);
            for (rank, choice) in (1..).zip(&best) {
                say(progress(choice, Some(rank), board, *started));
            }
            return best.first().map(|choice| choice.cell).ok_or_else(|| NO_MOVE.into());
        }
        let mut show = |choice: &Choice| say(progress(choice, None, board, *started));
        let choice =
            engine.choose_with(position, *level, *seed, limits, &mut show).ok_or(NO_MOVE)?;
        say(outcome(&choice, *started));
        say(progress(&choice, None, board, *started));
        Ok(choice.cell)
    }

    /// The answer to `SWAP2BOARD`.
    pub(super) fn swap2(&mut self, board: &Stones) -> Result<String, Refusal> {
        let step = match board.stone_count() {
            0 => return Ok(self.stones()),
            3 => Swap2Step::Choose,
            5 => Swap2Step::ChooseAgain,
            _ => return Err("SWAP2BOARD takes 0, 3 or 5 stones".into()),
        };
        // A choice and what follows it share one move's time.
        self.limits.move_time = self.limits.move_time.map(|time| time / 2);
        match self.engine.swap2_choice(&self.position, step, self.level, self.seed, &self.limits) {
            Swap2Choice::X => Ok("SWAP".into()),
            Swap2Choice::Add => Ok(self.stones()),
            _ => self.best_move(board, 1).map(place),
        }
    }

    fn stones(&mut self) -> String {
        let stones = self.engine.swap2_stones(&self.position, self.seed, &self.limits);
        stones.into_iter().map(place).collect::<Vec<_>>().join(" ")
    }
}

/// In the form that Yixin-Board and pygomo show.
fn progress(choice: &Choice, rank: Option<usize>, board: &Stones, started: Instant) -> String {
    let Choice { value, line, depth, nodes, .. } = choice;
    let (value, ms) = (score_of(*value), started.elapsed().as_millis() as u64);
    let (longest, speed) = (line.len().max(usize::from(*depth)), nodes / ms.max(1));
    let rank = rank.map(|rank| format!(" multipv {rank}")).unwrap_or_default();
    let line = format_moves(&line.iter().map(|&cell| board.name(cell)).collect::<Vec<_>>());
    format!(
        "MESSAGE depth {depth}-{longest}{rank} ev {value} n {nodes} n/ms {speed} tm {ms} pv {line}"
    )
}

/// In the form that the manual promises to scripts, once for each move.
fn outcome(Choice { value, line, depth, nodes, .. }: &Choice, started: Instant) -> String {
    let value = if *value == Value::Draw { "draw".into() } else { score_of(*value).to_string() };
    let (line, ms) = (format_moves(line), started.elapsed().as_millis());
    format!("MESSAGE depth {depth} value {value} nodes {nodes} ms {ms} line {line}")
}
