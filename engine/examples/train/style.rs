//! A player's settings, as they are typed.

use anyhow::{Context, Error, Result};
use inarow_engine::training::{Style, Weights};
use inarow_protocol::Rules;

use crate::files::read_weights;

/// Reads `nodes=N,weights=FILE,NAME=N`. With no file named, the style has `weights`.
pub fn style(text: &str, rules: Rules, weights: Weights) -> Result<Style> {
    let settings = text.split(',').filter(|setting| !setting.is_empty());
    let settings =
        settings.map(|setting| setting.split_once('=').context("a setting is NAME=VALUE"));
    let settings = settings.collect::<Result<Vec<_>>>()?;
    let (files, numbers): (Vec<_>, Vec<_>) =
        settings.into_iter().partition(|(name, _)| *name == "weights");
    let weights = files.last().map_or(Ok(weights), |(_, path)| read_weights(path.as_ref()))?;
    let mut style = Style::new(rules, weights).map_err(Error::msg)?;
    for (name, value) in numbers {
        let value = value.parse().with_context(|| format!("{name} needs a whole number"))?;
        style.set(name, value).map_err(Error::msg)?;
    }
    Ok(style)
}
