//! What the engine is asked during a sitting, off the game loop's thread, and how it answers.

use inarow_coach::{Coach, Hint, Verdict, best_moves, hint, judge, remark};
use inarow_engine::Stop;
use inarow_protocol::Game;
use inarow_records::{Rows, SavedGame};

use super::walk::{self, Order, Walk};
use crate::drawing::BOLD;
use crate::screen::{Diagram, ranks};

const RANKED: usize = 5;

#[derive(Debug)]
pub(crate) enum Question {
    /// What should the side to move play?
    Hint(Game),
    /// What are its few best moves?
    Ranking(Game, Rows),
    /// Was the last move a mistake?
    Remark(Game),
    /// What was better than the last move, and how is it punished?
    Why(Game, Rows),
    /// Where did this game turn?
    Review(Box<SavedGame>, Rows),
    /// What does this order in a review show?
    Walk(Box<Walk>, Order),
}

#[derive(Debug)]
pub(crate) enum Answer {
    /// Not the answer yet, but words for the prompt.
    Progress(String),
    Text(String),
    Nothing,
    /// A review, and its next screen.
    Walk(Box<Walk>, String),
}

impl Question {
    /// Searches for up to a few seconds, and reports through `tell`.
    pub(crate) fn answer(self, stop: &Stop, mut tell: impl FnMut(Answer)) {
        let coach = &mut Coach::default();
        coach.limits.stop = stop.clone();
        let answer = match self {
            Self::Hint(game) => {
                let worded =
                    |Hint { cell, text, .. }| format!("Hint: {BOLD}{cell}{BOLD:#}. {text}");
                Answer::Text(hint(coach, game.position()).map(worded).unwrap_or_default())
            }
            Self::Ranking(game, rows) => {
                let moves = best_moves(coach, game.position(), RANKED);
                let diagram = Diagram::new(&game, rows, &ranks(&moves));
                let ranking = diagram.ranking(game.position().turn(), &moves);
                Answer::Text(format!("\n{}", diagram.beside(&ranking)))
            }
            Self::Remark(game) => remark(coach, &game).map_or(Answer::Nothing, |verdict| {
                Answer::Text(format!("{BOLD}Coach:{BOLD:#} {}", verdict.text))
            }),
            Self::Why(game, rows) => {
                let mut before = game.clone();
                let verdict = before.undo().and_then(|cell| judge(coach, before.position(), cell));
                verdict.map_or(Answer::Nothing, |verdict| {
                    Answer::Text(format!("\n{}", walk::explanation(&game, &verdict, rows, coach)))
                })
            }
            Self::Review(game, rows) => {
                let progress = |verdicts: &[Verdict]| {
                    let (done, all) = (verdicts.len(), game.record.moves.len());
                    let found = walk::found_so_far(verdicts, game.you);
                    tell(Answer::Progress(format!("Reviewing, {done}/{all}...{found}")));
                };
                match Walk::review_and_save(&game, None, rows, coach, progress) {
                    Ok(mut walk) => {
                        let screen = walk.obey(Order::Summary, coach);
                        Answer::Walk(Box::new(walk), screen)
                    }
                    Err(error) => Answer::Text(format!("! {error}.")),
                }
            }
            Self::Walk(mut walk, order) => {
                let screen = walk.obey(order, coach);
                Answer::Walk(walk, screen)
            }
        };
        tell(answer);
    }
}
