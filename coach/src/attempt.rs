//! One learner's attempt at one puzzle.

use inarow_protocol::v2::Start;
use inarow_protocol::{Action, Cell, Referee};

use crate::{Coach, Note, Progress, Puzzle, Response, Step, hint, line};

/// A puzzle, with the right moves that have been played in it so far.
///
/// A wrong move is shown its refutation and taken back, and the learner tries again. Only the
/// first try is rated.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// What was posed.
    pub puzzle: Puzzle,
    /// Whether the learner has failed it before.
    pub is_repeat: bool,
    referee: Referee,
    is_solved: Option<bool>,
    is_over: bool,
}

impl Attempt {
    /// `None` if the puzzle's moves are impossible or end the game, or it has no solution.
    pub fn new(puzzle: Puzzle, is_repeat: bool) -> Option<Self> {
        let referee = Referee::new(puzzle.game()?, Start::Plain);
        puzzle.solutions.first()?;
        Some(Self { puzzle, is_repeat, referee, is_solved: None, is_over: false })
    }

    /// The position that waits for a move, and what is legal in it.
    pub fn referee(&self) -> &Referee {
        &self.referee
    }

    /// Whether it counts as solved. That is settled by the first wrong move or the last right one.
    pub fn is_solved(&self) -> Option<bool> {
        self.is_solved
    }

    /// Whether it takes no more moves.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Judges a move, and plays it with the defence's reply if it is right. `None` if the referee
    /// refuses it. The note comes once, with the move that settles the rating; `now` is in seconds
    /// since 1970.
    pub fn play(
        &mut self,
        coach: &mut Coach,
        cell: Cell,
        now: u64,
    ) -> Option<(Response, Option<Note>)> {
        let mut after = self.referee.clone();
        after.take(Action::Place(cell)).ok()?;
        let response = self.puzzle.answer(coach, self.referee.game.position(), cell)?;
        let note = match response.progress {
            Progress::Unproven => None,
            Progress::Refuted(_) => self.settle(false, now),
            Progress::GoOn(reply) => {
                after.take(Action::Place(reply)).ok()?;
                self.referee = after;
                None
            }
            Progress::Solved => {
                (self.referee, self.is_over) = (after, true);
                self.settle(true, now)
            }
        };
        Some((response, note))
    }

    /// Ends the attempt, and gives the line that solves the position as it stands.
    pub fn give_up(&mut self, coach: &mut Coach, now: u64) -> (Vec<Step>, Option<Note>) {
        let position = self.referee.game.position();
        let first = if self.referee.game.moves() == self.puzzle.moves {
            self.puzzle.solutions.first().copied()
        } else {
            hint(coach, position).map(|hint| hint.cell)
        };
        let line = first.map(|cell| line(coach, position, cell)).unwrap_or_default();
        self.is_over = true;
        (line, self.settle(false, now))
    }

    fn settle(&mut self, is_solved: bool, at: u64) -> Option<Note> {
        if self.is_solved.is_some() {
            return None;
        }
        self.is_solved = Some(is_solved);
        Some(Note::Tried { puzzle: self.puzzle.clone(), is_solved, at })
    }
}
