//! What the coach has found in a learner's moves of one game.

use inarow_protocol::{Cell, Game, GameId, Rules, Side};
use serde::{Deserialize, Serialize};

use crate::weigher::scaled;
use crate::{Coach, Finish, Mistake, Review, Summary, Verdict};

/// The most moves of one game that may become puzzles.
const MOST_LEADS: usize = 3;
/// The share of a review's search that finds the short forced lines.
const SKIM: f64 = 0.03;

/// A finished game that the learner played.
#[derive(Clone, Debug)]
pub struct OwnGame {
    /// Its rules and moves.
    pub game: Game,
    /// The number of moves that were given, and are not judged.
    pub opening: usize,
    /// The learner's side.
    pub you: Side,
    /// How it ended.
    pub finish: Finish,
}

/// The mistakes in one game, and the moves that may make puzzles. It is stored as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Findings {
    /// Its number on a server, which it keeps when a takeback gives it another end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) game: Option<GameId>,
    pub(crate) rules: Rules,
    pub(crate) moves: Vec<Cell>,
    pub(crate) you: Side,
    /// Whether a whole review found it, and not a quick look.
    pub(crate) reviewed: bool,
    pub(crate) mistakes: Vec<Mistake>,
    /// The numbers of the moves that have yet to be made puzzles, the weightiest first.
    pub(crate) leads: Vec<usize>,
}

impl Findings {
    /// What the verdicts of a whole review show.
    pub fn of_review(own: &OwnGame, verdicts: &[Verdict]) -> Self {
        Self::new(own, verdicts, true)
    }

    /// A quick look, for the mistakes that short proofs show. `None` if it was stopped.
    pub fn skim(coach: &mut Coach, own: &OwnGame) -> Option<Self> {
        let (mut review, usual) = (Review::new(&own.game, own.opening), coach.limits.clone());
        coach.limits = scaled(&usual, SKIM);
        while review.step(coach).is_some() {}
        coach.limits = usual;
        review.is_done().then(|| Self::new(own, review.verdicts(), false))
    }

    fn new(own: &OwnGame, verdicts: &[Verdict], reviewed: bool) -> Self {
        let summary = Summary::of(verdicts, Some(own.you), own.finish);
        let has_proof = |error: &&Verdict| error.value.is_proven() || error.best.is_proven();
        let errors = summary.errors.iter().map(|ply| &verdicts[ply - 1]);
        let mut leads: Vec<usize> =
            errors.clone().filter(|it| it.may_make_a_puzzle()).map(|it| it.ply).collect();
        leads.sort_by_key(|&ply| (Some(ply) != summary.turning_ply, Some(ply) != summary.lost_ply));
        leads.truncate(MOST_LEADS);
        let sure = errors.filter(|error| reviewed || has_proof(error));
        let given_up = own.finish.gives_up_a_win(verdicts, own.you).then_some(Mistake::MissedWin);
        Self {
            game: None,
            rules: own.game.rules(),
            moves: own.game.moves().to_vec(),
            you: own.you,
            reviewed,
            mistakes: sure.filter_map(|error| error.mistake).chain(given_up).collect(),
            leads,
        }
    }

    pub(crate) fn is_of(&self, rules: Rules, moves: &[Cell], you: Side) -> bool {
        (self.rules, &self.moves[..], self.you) == (rules, moves, you)
    }
}
