//! How rules and sides are spelled in the SGF that we write.

use inarow_protocol::{Rules, Side};

use crate::rule_names;

pub(crate) const USUAL_RUN: u8 = 5;
/// How `RU` says that the run is not five, after the number.
pub(crate) const IN_A_ROW: &str = " in a row";
pub(crate) const WITH_GRAVITY: &str = " with gravity";

/// The first properties of a root.
pub(crate) fn preamble(rules: Rules) -> String {
    let (version, size, rule_set) = (env!("CARGO_PKG_VERSION"), size(rules), rule_set(rules));
    format!("FF[4]GM[4]CA[UTF-8]AP[inarow:{version}]SZ[{size}]RU[{rule_set}]")
}

/// The value of `SZ`.
pub(super) fn size(rules: Rules) -> String {
    match (rules.width(), rules.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    }
}

/// The value of `RU`.
pub(crate) fn rule_set(rules: Rules) -> String {
    match rules.run() {
        run if rules.has_gravity() => format!("{run}{IN_A_ROW}{WITH_GRAVITY}"),
        USUAL_RUN => rule_names::written(rules.variant()).into(),
        run => format!("{run}{IN_A_ROW}"),
    }
}

pub(crate) fn colour(side: Side) -> &'static str {
    if side == Side::X { "B" } else { "W" }
}
