//! What a player thought of a move.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

/// What a player took for a move, and what it said of it. As text it is
/// `value 35, depth 8, nodes 81920, ms 97.5`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Eval {
    /// Milliseconds, which are written to the microsecond.
    #[serde(default, serialize_with = "short")]
    pub ms: f64,
    /// For the mover.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Score>,
    /// In plies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// The positions searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

/// A move's value for its mover. In JSON it is one number, so that values sort and plot.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "f64")]
pub enum Score {
    /// An estimate, on the player's own scale.
    Points(f64),
    /// A win in this many plies, or 0 if the player does not say.
    Win(u16),
    /// A loss, likewise.
    Loss(u16),
}

impl Score {
    /// The number for a win at once. Each ply takes one off.
    pub const WIN: f64 = 1_000_000.0;
    /// Estimates are kept within this, so that none passes for a win.
    const MAX_POINTS: f64 = 900_000.0;

    /// The value as one number, in which a quicker win is higher.
    pub fn number(self) -> f64 {
        match self {
            Self::Points(points) if points.is_nan() => 0.0,
            Self::Points(points) => points.clamp(-Self::MAX_POINTS, Self::MAX_POINTS),
            Self::Win(plies) => Self::WIN - f64::from(plies),
            Self::Loss(plies) => f64::from(plies) - Self::WIN,
        }
    }
}

impl From<f64> for Score {
    fn from(number: f64) -> Self {
        let plies = (Self::WIN - number.abs()) as u16;
        match number {
            _ if number > Self::MAX_POINTS => Self::Win(plies),
            _ if number < -Self::MAX_POINTS => Self::Loss(plies),
            _ => Self::Points(number),
        }
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        short(&self.number(), serializer)
    }
}

/// As engines write it: `35`, or `+M5` for a win in five plies.
impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match self {
            Self::Points(_) => rounded(self.number()).to_string(),
            Self::Win(plies) => format!("+M{plies}"),
            Self::Loss(plies) => format!("-M{plies}"),
        })
    }
}

impl FromStr for Score {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text.split_once(['M', 'm']) {
            Some(("" | "+", plies)) => plies.parse().map(Self::Win).map_err(drop),
            Some(("-", plies)) => plies.parse().map(Self::Loss).map_err(drop),
            _ => finite(text).map(Self::Points).ok_or(()),
        }
    }
}

impl fmt::Display for Eval {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.map_or(Ok(()), |value| write!(formatter, "value {value}, "))?;
        self.depth.map_or(Ok(()), |depth| write!(formatter, "depth {depth}, "))?;
        self.nodes.map_or(Ok(()), |nodes| write!(formatter, "nodes {nodes}, "))?;
        write!(formatter, "ms {}", rounded(self.ms))
    }
}

impl FromStr for Eval {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (mut eval, mut ms) = (Self::default(), None);
        for part in text.split(',') {
            match part.trim().split_once(' ').ok_or(())? {
                ("value", value) => eval.value = Some(value.parse()?),
                ("depth", depth) => eval.depth = Some(depth.parse().map_err(drop)?),
                ("nodes", nodes) => eval.nodes = Some(nodes.parse().map_err(drop)?),
                ("ms", time) => ms = finite(time),
                _ => return Err(()),
            }
        }
        ms.map(|ms| Self { ms, ..eval }).ok_or(())
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// To three decimals, and with none for a whole number.
fn short<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let number = rounded(*number);
    if number.fract() == 0.0 {
        serializer.serialize_i64(number as i64)
    } else {
        serializer.serialize_f64(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_survives_json_and_text() {
        for (value, number, text) in [
            (Score::Points(-35.0), "-35", "-35"),
            (Score::Points(0.25), "0.25", "0.25"),
            (Score::Win(5), "999995", "+M5"),
            (Score::Loss(0), "-1000000", "-M0"),
        ] {
            let eval = Eval { ms: 97.5, value: Some(value), depth: Some(8), nodes: None };
            let json = format!(r#"{{"ms":97.5,"value":{number},"depth":8}}"#);
            assert_eq!(serde_json::to_string(&eval).unwrap(), json);
            assert_eq!(serde_json::from_str::<Eval>(&json).unwrap(), eval);
            assert_eq!(eval.to_string(), format!("value {text}, depth 8, ms 97.5"));
            assert_eq!(eval.to_string().parse(), Ok(eval));
        }
    }

    #[test]
    fn no_estimate_passes_for_a_win() {
        assert_eq!(Score::from(Score::Points(1e18).number()), Score::Points(Score::MAX_POINTS));
    }
}
