//! What the prompt's parser needs to read a level.

#[path = "../../../client/src/sparring/history.rs"]
mod history;
#[path = "../../../client/src/sparring/ladder.rs"]
mod ladder;

pub(crate) use self::ladder::LevelChoice;
