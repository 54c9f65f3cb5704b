//! Puzzles as jobs, and as the wire tells them.

use inarow_coach::{Attempt, Coach, Notebook, Progress, Supplied, Supply};
use inarow_protocol::Cell;
use inarow_protocol::v2::{self, ErrorCode, PuzzleState, Refusal};

use super::{Job, Output, messages};

/// One connection's puzzles.
#[derive(Clone, Debug)]
pub(crate) struct Sitting {
    pub(crate) supply: Supply,
    /// The puzzle that was posed last.
    pub(crate) attempt: Attempt,
}

/// The notebook is a copy, which takes the same notes as the stored one.
pub(super) fn find(
    mut supply: Supply,
    mut notebook: Notebook,
    coach: &mut Coach,
    now: u64,
) -> Output {
    match supply.step(&notebook, coach, now) {
        Supplied::Puzzle(attempt) => {
            let shown = shown(&attempt, PuzzleState::Open, attempt.puzzle.task());
            let sitting = Some(Sitting { supply, attempt: *attempt });
            Output { sitting, ..Output::of(shown) }
        }
        Supplied::NotYet(note) => {
            if let Some(note) = &note {
                notebook.add(note.clone());
            }
            let rest = Some(Box::new(Job::FindPuzzle(supply, notebook)));
            Output { note, rest, ..Output::default() }
        }
        Supplied::Exhausted => {
            let message =
                format!("no further such puzzle was found for {}: try other rules", supply.rules());
            Output::of(Refusal::new(ErrorCode::NoSuchGame, message))
        }
    }
}

impl Sitting {
    /// Without a cell, the player gives up.
    pub(super) fn attempt(
        mut self,
        cell: Option<Cell>,
        coach: &mut Coach,
        now: u64,
    ) -> Option<Output> {
        let attempt = &mut self.attempt;
        let (shown, note) = if let Some(cell) = cell {
            let (response, note) = attempt.play(coach, cell, now)?;
            let shown = match response.progress {
                Progress::Unproven | Progress::GoOn(_) => {
                    shown(attempt, PuzzleState::Open, response.text)
                }
                Progress::Solved => shown(attempt, PuzzleState::Solved, response.text),
                Progress::Refuted(steps) => {
                    let mut failed = shown(attempt, PuzzleState::Failed, response.text);
                    failed.moves.push(cell);
                    failed.refutation(messages::cells(&steps)).retry(true)
                }
            };
            (shown, note)
        } else {
            let (line, note) = attempt.give_up(coach, now);
            let text = format!("The move was {}.", line.first()?.cell);
            (shown(attempt, PuzzleState::Failed, text).solution(messages::cells(&line)), note)
        };
        Some(Output { note, sitting: Some(self), ..Output::of(shown) })
    }
}

fn shown(attempt: &Attempt, state: PuzzleState, text: String) -> v2::Puzzle {
    let (puzzle, referee) = (&attempt.puzzle, attempt.referee());
    let shown = v2::Puzzle::new(puzzle.rules, referee.game.moves(), state, text)
        .forbidden(referee.forbidden())
        .line(messages::winning_line(&referee.game))
        .difficulty(puzzle.rating)
        .again(attempt.is_repeat);
    if attempt.is_over() {
        shown.theme(puzzle.theme.name().to_owned())
    } else {
        shown.legal(referee.legal()).clue(puzzle.theme.clue().to_owned())
    }
}
