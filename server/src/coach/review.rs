//! A review, a move at a time.

use inarow_coach::{Coach, Findings, Finish, Note, OwnGame, Review, Summary};
use inarow_protocol::v2::{self, PastGame};
use inarow_protocol::{Game, GameId, MovesError, Record};
use inarow_records::{SavedGame, Tree};
use inarow_study::{annotated, tree_of};

use super::{Job, Output, messages};

#[derive(Clone, Debug)]
pub(crate) struct ReviewJob {
    /// What every part repeats.
    pub(crate) head: v2::Review,
    own: Option<OwnGame>,
    finish: Finish,
    review: Review,
    /// The game, to which the verdicts are added in the end.
    tree: Tree,
}

/// The game as the coach takes it, if the one who is shown it played in it.
pub(crate) fn own_game(past: &PastGame) -> Option<OwnGame> {
    let (game, you) = (Game::from_moves(past.rules, &past.moves).ok()?, past.you?);
    Some(OwnGame {
        game,
        opening: past.opening.into(),
        you,
        finish: Finish::new(past.played(), past.reason),
    })
}

/// A finished game as a file has it.
pub(crate) fn saved_game(past: PastGame) -> SavedGame {
    let PastGame { game, rules, x, o, moves, result, reason, clock, annulled, .. } = past;
    SavedGame {
        clock,
        opening: Some(past.opening.into()),
        ended_at: Some(past.ended_at),
        tournament_name: past.tournament_name,
        corrected: past.corrected_from.is_some(),
        annulled,
        ..Record { game: game.0, rules, x, o, moves, result, reason }.into()
    }
}

impl ReviewJob {
    pub(crate) fn new(past: PastGame) -> Result<Self, MovesError> {
        let review = Review::new(&Game::from_moves(past.rules, &past.moves)?, past.opening.into());
        let (own, finish) = (own_game(&past), Finish::new(past.played(), past.reason));
        let tree = saved_game(past.clone()).to_source(None).tree();
        let head = v2::Review::new(past.game, past.rules, past.x, past.o, past.moves);
        Ok(Self { head: head.you(past.you).line(past.line), own, finish, review, tree })
    }

    /// Of a game that is nobody's here, and may be unfinished.
    pub(crate) fn of_moves(game: &Game) -> Self {
        let head = v2::Review::new(GameId(0), game.rules(), "X", "O", game.moves());
        let finish = game.ending().map(|ending| Finish::new(ending.result, ending.reason));
        Self {
            head: head.line(messages::winning_line(game)),
            own: None,
            finish: finish.unwrap_or_default(),
            review: Review::new(game, 0),
            tree: tree_of(game, None),
        }
    }

    pub(super) fn step(mut self, coach: &mut Coach) -> Option<Output> {
        let mut part = self.head.clone();
        if !self.review.is_done() {
            part.verdicts.push(messages::verdict(self.review.step(coach)?));
        }
        if !self.review.is_done() {
            let rest = Some(Box::new(Job::Review(Box::new(self))));
            return Some(Output { rest, ..Output::of(part) });
        }
        let verdicts = self.review.verdicts();
        let findings = self.own.map(|own| Findings::of_review(&own, verdicts));
        let note = findings.map(|findings| Note::Findings(findings, Some(part.game)));
        let summary = Summary::of(verdicts, part.you, self.finish);
        let turning_ply =
            summary.turning_ply.filter(|_| !summary.has_other_cause).map(|ply| ply as u16);
        let sgf = annotated(self.tree, verdicts, &summary.text).to_sgf();
        let last = part.done(true).summary(summary.text).turning_ply(turning_ply).content(sgf);
        Some(Output { note, ..Output::of(last) })
    }
}
