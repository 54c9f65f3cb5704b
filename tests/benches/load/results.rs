//! The lines that the benchmark prints.

use std::fmt;

use crate::gauges::median;

/// The words and the target of a line that compares us with the last release.
pub const OVER_RELEASE: (&str, Option<f64>) = ("    over the release's", Some(1.05));

pub struct Line {
    pub measure: &'static str,
    pub value: f64,
    pub unit: &'static str,
    /// The most that the value should be.
    pub target: Option<f64>,
    pub detail: String,
}

impl Line {
    /// The median ratio of two costs that were measured in turn.
    pub fn ratio(measure: &'static str, target: Option<f64>, pairs: &[[f64; 2]]) -> Self {
        let [ours, base] = [0, 1].map(|which| median(pairs.iter().map(|pair| pair[which])));
        let ratios = pairs.iter().map(|[ours, base]| ours / base);
        let least = ratios.clone().fold(f64::INFINITY, f64::min);
        let most = ratios.clone().fold(0.0, f64::max);
        let detail = format!("{ours:.1} µs against {base:.1}; rounds {least:.2} to {most:.2}");
        Self { measure, value: median(ratios), unit: "×", target, detail }
    }

    /// Compares it with the same line of the release, unless either may be next to nothing.
    pub fn over(&self, release: Self) -> Self {
        if self.target.is_none() || !matches!(self.unit, "×" | " KiB") {
            return Self { measure: "    beside the release", target: None, ..release };
        }
        let (measure, target) = OVER_RELEASE;
        let detail = format!("it has {:.2}{}: {}", release.value, release.unit, release.detail);
        Self { measure, value: self.value / release.value, unit: "×", target, detail }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { measure, value, unit, target, detail } = self;
        let (target, verdict) = target.map_or_else(Default::default, |most| {
            (format!("≤ {most}{unit}"), if *value <= most { "met" } else { "MISSED" })
        });
        write!(formatter, "{measure:44} {value:6.2}{unit:4} {target:8} {verdict:6} {detail}")
    }
}
