//! Reading the trainer's files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use inarow_engine::training::{self, PlayedGame};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_games(path: &Path) -> Result<Vec<PlayedGame>> {
    let games = training::read_games(&read(path)?);
    games.with_context(|| format!("{} is not a file of whole games", path.display()))
}
