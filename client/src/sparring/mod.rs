//! Getting better at the game: hints, a coach, the history of one's games, and their review.

mod advice;
mod games;
pub(crate) mod history;
mod judge;
mod ladder;
mod report;
mod review;
mod subject;
mod verdict;
pub(crate) mod words;

pub(crate) use self::advice::{Answer, Hint, Question};
pub(crate) use self::games::GamesFlags;
pub(crate) use self::ladder::{Ladder, LevelChoice};
pub(crate) use self::review::{ReviewFlags, position_to_replay};
pub(crate) use self::subject::{Subject, Which};
