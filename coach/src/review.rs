//! A whole game, judged one move at a time, and what the verdicts add up to.

use inarow_protocol::{Cell, Game, Position, Side};

use crate::board::with_positions;
use crate::verdict::{Verdict, weigh};
use crate::weigher::{Known, is_loss};
use crate::words::count;
use crate::{Coach, Finish, Grade};

/// A review under way. Each step gives the verdict that [`judge`](crate::judge) would, for about
/// half of the work, since a move's position is the next move's too.
#[derive(Clone, Debug)]
pub struct Review {
    moves: Vec<(Position, Cell)>,
    opening: usize,
    verdicts: Vec<Verdict>,
    known: Known,
}

impl Review {
    /// A review of a game whose first `opening` moves were given.
    pub fn new(game: &Game, opening: usize) -> Self {
        let moves = with_positions(&Position::new(game.rules()), game.moves()).collect();
        Self { moves, opening, verdicts: Vec::new(), known: Known::new() }
    }

    /// Judges the next move. `None` once all are judged, or if the stop signal was raised, and
    /// then the same move is next.
    pub fn step(&mut self, coach: &mut Coach) -> Option<&Verdict> {
        let (before, cell) = self.moves.get(self.verdicts.len())?;
        let mut weigher = coach.weigher();
        weigher.known = std::mem::take(&mut self.known);
        let verdict = weigh(&mut weigher, before, *cell, self.verdicts.len() < self.opening);
        let known = weigher.known;
        self.verdicts.push(verdict.filter(|_| !coach.limits.stop.is_raised())?);
        self.known = known;
        self.verdicts.last()
    }

    /// The verdicts so far, from the first move on.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Whether every move has its verdict.
    pub fn is_done(&self) -> bool {
        self.verdicts.len() == self.moves.len()
    }
}

/// What a game's verdicts add up to.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The numbers of the player's mistakes and blunders; with no player, of both sides'.
    pub errors: Vec<usize>,
    /// The one of them to learn from first.
    pub turning_ply: Option<usize>,
    /// Where a game that turned on an estimate was lost for certain.
    pub lost_ply: Option<usize>,
    /// Whether a clock, a resignation or the opening decided the game, and no move.
    pub has_other_cause: bool,
    /// The score that X can expect after each move, from 0 to 1.
    pub graph: Vec<f64>,
    /// All of that in a sentence or two.
    pub text: String,
}

impl Summary {
    /// Sums up the verdicts on a game for the player who had the side `you`, if there is one.
    pub fn of(verdicts: &[Verdict], you: Option<Side>, finish: Finish) -> Self {
        let other_cause = finish.other_cause(verdicts, you);
        let winner = finish.winner().filter(|_| other_cause.is_none());
        let is_own = |verdict: &&Verdict| you.is_none_or(|you| you == verdict.side);
        let errors: Vec<&Verdict> =
            verdicts.iter().filter(is_own).filter(|verdict| verdict.grade.is_error()).collect();
        let by_loser = |verdict: &Verdict| Some(!verdict.side) == winner;
        // What the loser gave away before they last stood level was given back.
        let is_level =
            |verdict: &&Verdict| by_loser(verdict) && verdict.best.expected_score() >= 0.5;
        let last_level = verdicts.iter().rfind(is_level).map_or(0, |verdict| verdict.ply);
        let rank = |error: &Verdict| {
            (by_loser(error), by_loser(error) && error.ply >= last_level, error.cost())
        };
        let turn = errors.iter().copied().reduce(|a, b| if rank(b) > rank(a) { b } else { a });
        let decisive = turn.filter(|turn| by_loser(turn));
        let lost = decisive.filter(|turn| !is_loss(turn.value)).and_then(|turn| {
            let is_fatal = |error: &&&Verdict| is_loss(error.value) && !is_loss(error.best);
            errors.iter().filter(|error| by_loser(error) && error.ply > turn.ply).rfind(is_fatal)
        });
        let is_at_fault = other_cause.as_ref().is_some_and(|(side, _)| you != Some(!*side));
        let mut text = tally(verdicts, &errors, you, is_at_fault);
        text.extend(turn.map(|Verdict { ply, .. }| match decisive {
            Some(_) => format!(" The game turned at move {ply}."),
            None => format!(" The costliest was move {ply}."),
        }));
        text.extend(lost.map(|lost| format!(" The loss became forced at move {}.", lost.ply)));
        text.extend(other_cause.as_ref().map(|(_, cause)| format!(" {cause}")));
        Self {
            has_other_cause: other_cause.is_some(),
            errors: errors.iter().map(|error| error.ply).collect(),
            turning_ply: turn.map(|turn| turn.ply),
            lost_ply: lost.map(|lost| lost.ply),
            graph: verdicts.iter().map(Verdict::score_of_x).collect(),
            text,
        }
    }
}

/// The sentence that counts the errors. A player who `is_at_fault` for the result in another way,
/// as by the clock, is told only that their moves were sound.
fn tally(
    verdicts: &[Verdict],
    errors: &[&Verdict],
    you: Option<Side>,
    is_at_fault: bool,
) -> String {
    let is_judged =
        |verdict: &&Verdict| !verdict.is_given && you.is_none_or(|it| it == verdict.side);
    let mut judged = verdicts.iter().filter(is_judged).peekable();
    let who = if you.is_some() { "You" } else { "The players" };
    let counted = [Grade::Blunder, Grade::Mistake].into_iter().filter_map(|grade| {
        let number = errors.iter().filter(|error| error.grade == grade).count();
        (number > 0).then(|| count(number as u64, grade.name()))
    });
    if judged.peek().is_none() {
        "There is no move to review.".into()
    } else if !errors.is_empty() {
        format!("{who} made {}.", counted.collect::<Vec<_>>().join(" and "))
    } else if is_at_fault {
        format!("The engine finds {} moves sound.", if you.is_some() { "your" } else { "the" })
    } else if judged.all(Verdict::is_proven) {
        format!("{who} made no mistake. That is proven.")
    } else {
        format!("{who} made no mistake that the engine finds.")
    }
}

#[cfg(test)]
mod tests {
    use inarow_protocol::{Outcome, Reason};

    use super::*;
    use crate::testing::{game, last_verdict};

    fn verdicts(rules: &str, moves: &str, opening: usize) -> Vec<Verdict> {
        let (mut review, mut coach) = (Review::new(&game(rules, moves), opening), Coach::default());
        while review.step(&mut coach).is_some() {}
        assert!(review.is_done());
        review.verdicts
    }

    #[test]
    fn a_proven_blunder_is_a_move_that_changes_the_outcome() {
        let verdicts = verdicts("3,3,3", "b2 b1 b3 a1 a3 c1", 0);
        assert!(verdicts.iter().all(Verdict::is_proven));
        assert_eq!(verdicts[4].better, ["c1".parse().unwrap()]);
        let summary = Summary::of(&verdicts, None, Finish::new(Outcome::O, Reason::Line));
        assert_eq!((summary.errors, summary.turning_ply), (vec![2, 3, 5], Some(5)));
        assert_eq!(summary.graph, [0.5, 1.0, 0.5, 0.5, 0.0, 0.0]);
    }

    #[test]
    fn a_winners_review_is_about_the_winners_moves() {
        let verdicts = verdicts("3,3,3", "b2 b1 b3 a1 a3 c1", 0);
        let summary = Summary::of(&verdicts, Some(Side::O), Finish::new(Outcome::O, Reason::Line));
        assert_eq!(summary.text, "You made 1 blunder. The costliest was move 2.");
    }

    #[test]
    fn an_opening_that_was_given_is_nobodys_mistake() {
        let verdicts = verdicts("3,3,3", "b2 b1 a1 c3 a3 a2 c1", 2);
        assert_eq!(
            Summary::of(&verdicts, None, Finish::new(Outcome::X, Reason::Line)).turning_ply,
            None
        );
        assert_eq!(Summary::of(&[], None, Finish::default()).text, "There is no move to review.");
    }

    #[test]
    fn a_game_that_no_move_decided_did_not_turn_on_one() {
        use Reason::*;
        let (won, sound) = ("b2 b1 a1 c3 a3 c1", "The engine finds your moves sound.");
        for (moves, result, reason, said) in [
            (
                "b2 b1 b3 a2",
                Outcome::O,
                Time,
                "The costliest was move 3. You lost on time while winning.",
            ),
            (won, Outcome::O, Resign, &format!("{sound} You resigned with a win in one.")),
            (won, Outcome::Draw, Agreement, "You agreed to a draw with a win in one."),
            ("b2 b1 a1 c3 a3", Outcome::O, Abandoned, "You forfeited with a win in 1 move."),
            ("b2 b1", Outcome::O, Resign, "You resigned with a win in 3 moves."),
            ("b2", Outcome::O, Resign, "You resigned in a drawn position."),
            ("b2", Outcome::X, Time, "That is proven. O lost on time in a drawn position."),
            ("b2", Outcome::Draw, Agreement, "You made no mistake. That is proven."),
            ("b2 b1 b3 a1 a3", Outcome::O, Resign, "The game turned at move 5."),
        ] {
            let finish = Finish::new(result, reason);
            let Summary { text, .. } =
                Summary::of(&verdicts("3,3,3", moves, 0), Some(Side::X), finish);
            assert!(text.ends_with(said), "{moves}: {text}");
        }
    }

    #[test]
    fn a_result_may_overrule_a_line() {
        let finish = Finish { result: Some(Outcome::O), reason: None };
        let Summary { text, .. } =
            Summary::of(&verdicts("3,3,3", "b2 b1 a1 c1 c3", 0), None, finish);
        assert!(text.ends_with("X lost after winning on the board."), "{text}");
    }

    #[test]
    fn a_game_that_was_lost_in_its_opening_says_so() {
        let verdicts = verdicts("gomoku", "a1 h8 o15 i9 h9 g7 a15 j10", 3);
        let Summary { text, .. } =
            Summary::of(&verdicts, Some(Side::X), Finish::new(Outcome::O, Reason::Resign));
        assert!(text.contains("The opening left X ") && !text.contains("turned"), "{text}");
    }

    #[test]
    fn a_review_says_what_the_coach_said() {
        let moves = ["i8", "h7", "h9", "j7", "g8", "i7"];
        for verdict in verdicts("gomoku", &moves.join(" "), 0) {
            assert_eq!(verdict, last_verdict("gomoku", &moves[..verdict.ply].join(" ")));
        }
    }

    #[test]
    fn a_step_that_was_stopped_is_taken_again() {
        let (mut review, mut stopped) = (Review::new(&game("gomoku", "h8"), 0), Coach::default());
        stopped.limits.stop.raise();
        assert!(review.step(&mut stopped).is_none() && !review.is_done());
        assert_eq!(review.step(&mut Coach::default()), Some(&last_verdict("gomoku", "h8")));
    }
}
