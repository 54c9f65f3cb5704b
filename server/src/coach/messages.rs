//! The coach's findings as the wire tells them.

use inarow_coach::{Analysis, Candidate, Goal, Step, Variation, Verdict, words};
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

pub(crate) fn thoughts(analysis: &Analysis) -> v2::Thoughts {
    let variation = |(rank, Variation { moves, value, depth, text }): (usize, &Variation)| {
        // A hundred defences with their lines would make a long message.
        let moves = if rank < Goal::MAX_LINES { &moves[..] } else { &moves[..1] };
        v2::Variation::new(moves, words::outlook(*value), text)
            .proven(value.is_proven())
            .depth(*depth)
    };
    let lines = Vec::from_iter(analysis.lines().iter().enumerate().map(variation));
    v2::Thoughts::new(analysis.heading(), lines)
        .threat(analysis.threat())
        .verdict(analysis.verdict().map(verdict))
        .done(analysis.is_done())
}
