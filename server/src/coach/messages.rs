//! The coach's findings as the wire tells them.

use inarow_coach::{Candidate, Step, Verdict, words};
use inarow_protocol::{Cell, Game, v2};

pub(super) fn candidate(candidate: &Candidate) -> v2::Candidate {
    v2::Candidate::new(candidate.cell, words::outlook(candidate.value), &candidate.text)
}

pub(super) fn verdict(verdict: &Verdict) -> v2::Verdict {
    let Verdict { ply, side, cell, grade, .. } = *verdict;
    v2::Verdict::new(ply as u16, side, cell, grade.name(), &verdict.text, verdict.score_of_x())
        .error(grade.is_error())
        .advice(&verdict.advice)
        .better(verdict.better.clone())
        .reply(verdict.reply)
        .mistake(verdict.mistake.map(|mistake| mistake.name().to_owned()))
        .mistake_key(verdict.mistake.map(|mistake| mistake.to_string()))
}

pub(super) fn cells(steps: &[Step]) -> Vec<Cell> {
    steps.iter().map(|step| step.cell).collect()
}

pub(super) fn winning_line(game: &Game) -> Option<Vec<Cell>> {
    game.ending()?.line.clone()
}
