//! What a brain can be asked to think about, and its answers.

use std::time::{Duration, Instant};

use inarow_engine::{Engine, Limits};
use inarow_protocol::{Cell, Level, Position, Swap2Choice, Swap2Step};

use super::Refusal;
use super::balance::balance;
use super::display::Display;
use crate::gomocup::{place, places};

/// The first depths come by the dozen, each with many lines, and a board is slow to draw them.
const REST: Duration = Duration::from_millis(200);
const NO_MOVE: &str = "there is no move left to play";

#[derive(Clone, Copy)]
pub(super) enum Question {
    /// A move, having shown so many of the best.
    Move(usize),
    /// So many moves that leave the side to move this value.
    Balance(usize, i32),
    /// The next step of swap2, in the Gomocup's words.
    Swap2,
    /// The same in Yixin-Board's.
    YixinsSwap2,
}

/// The last lines of a search, and the move that the brain has made with them.
pub(super) type Answer = (Vec<String>, Option<Cell>);

/// One request to think.
pub(super) struct Search<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) position: Position,
    pub(super) level: Level,
    pub(super) seed: u64,
    pub(super) limits: Limits,
    pub(super) display: Display<'a>,
}

impl Search<'_> {
    /// After any answer but a move, play goes on with a whole board.
    pub(super) fn answer(&mut self, question: Question) -> Result<Answer, Refusal> {
        let line = match question {
            Question::Move(lines) => {
                return self.best_move(lines).map(|cell| (vec![place(cell)], Some(cell)));
            }
            Question::Balance(moves, wanted) => {
                let cells =
                    balance(self.engine, &self.position, (moves, wanted), self.seed, &self.limits);
                places(&Some(cells).filter(|cells| !cells.is_empty()).ok_or(NO_MOVE)?)
            }
            Question::Swap2 => match self.swap2_choice()? {
                Swap2Choice::X => "SWAP".into(),
                Swap2Choice::Add => places(&self.stones()),
                _ => place(self.best_move(1)?),
            },
            Question::YixinsSwap2 => return Ok((self.yixins_swap2()?, None)),
        };
        Ok((vec![line], None))
    }

    fn best_move(&mut self, lines: usize) -> Result<Cell, Refusal> {
        let Self { engine, position, level, seed, limits, display } = self;
        let best = if lines > 1 {
            let mut shown = None::<Instant>;
            engine.best_lines_with(position, lines, limits, &mut |best| {
                if shown.is_none_or(|shown| shown.elapsed() >= REST) {
                    display.show(best);
                    shown = Some(Instant::now());
                }
            })
        } else {
            let hear = &mut |best: &_| display.show(std::slice::from_ref(best));
            Vec::from_iter(engine.choose_with(position, *level, *seed, limits, hear))
        };
        display.show(&best);
        Ok(best.first().ok_or(NO_MOVE)?.cell)
    }

    /// On the empty board there is nothing to do but add stones.
    fn swap2_choice(&mut self) -> Result<Swap2Choice, Refusal> {
        let step = match self.display.board.stone_count() {
            0 => return Ok(Swap2Choice::Add),
            3 => Swap2Step::Choose,
            5 => Swap2Step::ChooseAgain,
            _ => return Err("swap2 takes 0, 3 or 5 stones".into()),
        };
        // A choice and what follows it share one move's time.
        self.limits.move_time = self.limits.move_time.map(|time| time / 2);
        Ok(self.engine.swap2_choice(&self.position, step, self.level, self.seed, &self.limits))
    }

    fn yixins_swap2(&mut self) -> Result<Vec<String>, Refusal> {
        let placed = self.display.board.stone_count();
        let swap = if placed == 3 { "SWAP1" } else { "SWAP2" };
        let said = match self.swap2_choice()? {
            Swap2Choice::X => vec![format!("{swap} YES")],
            Swap2Choice::Add => (placed + 1..)
                .zip(self.stones())
                .map(|(number, cell)| format!("MOVE{number} {} {}", cell.column(), cell.row()))
                .collect(),
            _ => vec![format!("{swap} NO")],
        };
        Ok(said.iter().map(|words| format!("MESSAGE SWAP2 {words}")).collect())
    }

    fn stones(&mut self) -> Vec<Cell> {
        self.engine.swap2_stones(&self.position, self.seed, &self.limits)
    }
}
