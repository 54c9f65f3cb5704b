//! The trainer's files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result};
use inarow_engine::training::{self, PlayedGame, Weights};

/// The whole games of a file, and the bytes that they take.
pub fn read_games(path: &Path) -> Result<(Vec<PlayedGame>, usize)> {
    let games = training::read_games(&read(path)?);
    games.with_context(|| format!("{} is not a file of games", path.display()))
}

pub fn read_weights(path: &Path) -> Result<Weights> {
    let weights = Weights::from_bytes(&read(path)?).map_err(Error::msg);
    weights.with_context(|| format!("cannot use {}", path.display()))
}

/// The file is whole or absent, however the run ends.
pub fn write_weights(path: &Path, weights: Weights) -> Result<()> {
    let draft = path.with_added_extension("part");
    let written = fs::write(&draft, weights.to_bytes()).and_then(|()| fs::rename(&draft, path));
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
