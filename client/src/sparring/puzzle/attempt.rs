//! One puzzle at the prompt, with no I/O: a line goes in, and a screen comes out.

use inarow_coach::{Progress, Puzzle, Response, hint, line};
use inarow_engine::{Engine, Limits};
use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Cell, Game};
use inarow_records::Rows;

use crate::drawing::{BOLD, GOOD};
use crate::sparring::screen::{Diagram, paragraph};

pub(super) const ORDERS: &str = "Type a cell. Or: hint, answer (gives up), skip, board, quit.";

pub(super) struct Attempt {
    pub(super) puzzle: Puzzle,
    game: Game,
    rows: Rows,
    /// Whether it was solved, from the first wrong move or the last right one on.
    pub(super) is_solved: Option<bool>,
    pub(super) is_over: bool,
}

impl Attempt {
    pub(super) fn new(puzzle: Puzzle, rows: Rows) -> Option<Self> {
        Some(Self { game: puzzle.game()?, puzzle, rows, is_solved: None, is_over: false })
    }

    pub(super) fn board(&self) -> String {
        Diagram::new(&self.game, self.rows, &[]).beside(&[])
    }

    pub(super) fn take(&mut self, line: &str, engine: &mut Engine, limits: &Limits) -> String {
        match folded(line).trim_start_matches('/') {
            "" | "board" => self.board() + &paragraph(&self.puzzle.task()),
            "help" | "?" => ORDERS.into(),
            "hint" => self.puzzle.theme.clue().into(),
            "answer" | "solution" | "resign" => self.give_up(engine, limits),
            "skip" | "next" => {
                self.is_over = true;
                "Skipped.".into()
            }
            _ => match self.game.rules().parse_cell(line) {
                Ok(cell) => self.play(cell, engine, limits).unwrap_or_else(|refusal| refusal),
                Err(_) => format!("{} is not a cell or an order. {ORDERS}", quoted(line)),
            },
        }
    }

    fn play(&mut self, cell: Cell, engine: &mut Engine, limits: &Limits) -> Result<String, String> {
        let (position, mut after) = (self.game.position(), self.game.clone());
        after.play(cell).map_err(|refusal| format!("{refusal}."))?;
        if let Some(foul) = position.foul(cell) {
            return Err(format!("{cell} is forbidden: it makes {foul}."));
        }
        let Response { progress, text } = self
            .puzzle
            .answer(engine, position, cell, limits)
            .ok_or("There is no move to play.")?;
        match progress {
            Progress::Unproven => return Ok(paragraph(&format!("{text} Try another."))),
            Progress::Refuted(line) => {
                self.is_solved.get_or_insert(false);
                let diagram = Diagram::of_line(&after, self.rows, &line, None);
                let board = diagram.beside(&diagram.narration(&format!("After {cell}:"), &line));
                let next = "It is taken back: try again, or type answer.";
                return Ok(board + &paragraph(&format!("{BOLD}No:{BOLD:#} {text} {next}")));
            }
            Progress::GoOn(reply) => after.play(reply).map_err(|refusal| format!("{refusal}."))?,
            Progress::Solved => {
                self.is_over = true;
                self.is_solved.get_or_insert(true);
            }
        }
        self.game = after;
        let praise = if self.is_over { format!("{GOOD}Solved:{GOOD:#} ") } else { String::new() };
        Ok(self.board() + &paragraph(&(praise + &text)))
    }

    fn give_up(&mut self, engine: &mut Engine, limits: &Limits) -> String {
        let position = self.game.position();
        let first = match self.game.moves() == self.puzzle.moves {
            true => self.puzzle.solutions.first().copied(),
            false => hint(engine, position, limits).map(|hint| hint.cell),
        };
        let line = first.map(|cell| line(engine, position, cell, limits)).unwrap_or_default();
        self.is_over = true;
        self.is_solved.get_or_insert(false);
        let diagram = Diagram::of_line(&self.game, self.rows, &line, None);
        diagram.beside(&diagram.narration("The answer:", &line))
    }
}
