//! The files of weights, and those that are built in.
//!
//! A file starts with a line of text such as `inarow weights 2 renju`: the format's version, and
//! what the weights are for, which is `patterns` or a variant of five in a row. Then come the
//! numbers, little-endian. Renju has two networks, for X to move and for O.

use std::sync::{LazyLock, OnceLock};

use inarow_protocol::{Rules, Side, Variant};

use super::network::Network;
use super::patterns::PatternWeights;
use super::rows::RUN;

const MAGIC: &str = "inarow weights";
/// Changes with the network's shape, and with the order of a variant's rows.
const VERSION: u32 = 2;
const PATTERNS: &str = "patterns";

/// A set of fitted weights.
#[derive(Clone, Copy)]
pub(crate) enum Model {
    Patterns(&'static PatternWeights),
    Networks(Networks),
}

/// The weights for [`RUN`] in a row under one variant.
#[derive(Clone, Copy)]
pub(crate) struct Networks {
    pub(crate) variant: Variant,
    /// By the side to move. They differ only in renju.
    pub(crate) by_mover: [&'static Network; 2],
}

impl Model {
    /// The best of the shipped weights for these rules.
    pub(crate) fn shipped(rules: Rules) -> Self {
        static PATTERN_WEIGHTS: LazyLock<Model> =
            LazyLock::new(|| built_in(include_bytes!("../../weights/patterns.bin")));
        static NETWORKS: [OnceLock<Model>; Variant::ALL.len()] = [const { OnceLock::new() }; _];
        if rules.run() != RUN {
            return *PATTERN_WEIGHTS;
        }
        let variant = Networks::serving(rules.variant());
        *NETWORKS[variant as usize].get_or_init(|| {
            built_in(match variant {
                Variant::Exact => include_bytes!("../../weights/exact.bin"),
                Variant::Renju => include_bytes!("../../weights/renju.bin"),
                Variant::Caro => include_bytes!("../../weights/caro.bin"),
                _ => include_bytes!("../../weights/freestyle.bin"),
            })
        })
    }

    /// Reads a file of weights, which are then kept for as long as the program runs.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let header = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let numbers = bytes.get(header.len() + 1..).unwrap_or_default();
        let words = str::from_utf8(header).ok().and_then(|header| header.strip_prefix(MAGIC));
        let words = words.and_then(|words| words.trim().split_once(' '));
        let (version, name) = words.ok_or("this is not a file of inarow's weights")?;
        if version.parse() != Ok(VERSION) {
            return Err(format!("the weights have version {version:?}, and not {VERSION}"));
        }
        let cut_short = || format!("the file has not the length of {name} weights");
        if name == PATTERNS {
            let weights = bytemuck::try_pod_read_unaligned(numbers).map_err(|_| cut_short())?;
            return Ok(Self::Patterns(Box::leak(Box::new(weights))));
        }
        let variant = Variant::ALL.iter().copied().find(|variant| variant.name() == name);
        let variant = variant.ok_or_else(|| format!("the weights are for {name:?}"))?;
        if numbers.len() != Networks::movers(variant).len() * size_of::<Network>() {
            return Err(cut_short());
        }
        let mut parts = numbers.chunks(size_of::<Network>());
        Ok(Self::Networks(Networks::made(variant, |_| {
            let mut network = bytemuck::zeroed_box::<Network>();
            bytemuck::bytes_of_mut(&mut *network).copy_from_slice(parts.next().unwrap_or_default());
            network
        })))
    }

    #[cfg(any(test, feature = "training"))]
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        let (name, numbers) = match self {
            Self::Patterns(weights) => (PATTERNS, bytemuck::bytes_of(weights).to_vec()),
            Self::Networks(Networks { variant, by_mover }) => {
                let networks = by_mover.iter().take(Networks::movers(variant).len());
                let parts: Vec<_> = networks.map(|&network| bytemuck::bytes_of(network)).collect();
                (variant.name(), parts.concat())
            }
        };
        [format!("{MAGIC} {VERSION} {name}\n").into_bytes(), numbers].concat()
    }
}

impl Networks {
    /// The variant whose weights play this one. Overlines are too rare in caro to need their own.
    pub(crate) fn serving(variant: Variant) -> Variant {
        if variant == Variant::CaroOverline { Variant::Caro } else { variant }
    }

    /// The sides that have a network of their own.
    pub(crate) fn movers(variant: Variant) -> &'static [Side] {
        if variant == Variant::Renju { &Side::BOTH } else { &[Side::X] }
    }

    /// Asks for the network of each of the [`movers`](Self::movers), in their order.
    pub(crate) fn made(variant: Variant, mut make: impl FnMut(Side) -> Box<Network>) -> Self {
        let x: &Network = Box::leak(make(Side::X));
        let o = Self::movers(variant).get(1).map_or(x, |&side| Box::leak(make(side)));
        Self { variant, by_mover: [x, o] }
    }
}

fn built_in(bytes: &[u8]) -> Model {
    Model::from_bytes(bytes).expect("the shipped weights are whole")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_read_back_and_refused_where_they_do_not_belong() {
        for rules in [Rules::TICTACTOE, Rules::GOMOKU, Rules::RENJU] {
            let bytes = Model::shipped(rules).to_bytes();
            assert!(Model::from_bytes(&bytes).unwrap().to_bytes() == bytes);
            assert!(Model::from_bytes(&bytes[..bytes.len() - 1]).is_err());
        }
        for (bytes, cause) in [
            (&b""[..], "not a file of inarow's weights"),
            (b"inarow weights 1 renju\n", "version \"1\""),
            (b"inarow weights 2 pente\n", "for \"pente\""),
        ] {
            assert!(Model::from_bytes(bytes).is_err_and(|error| error.contains(cause)), "{cause}");
        }
        assert!(Model::shipped(Rules::RENJU).for_rules(Rules::CARO).is_err());
        assert!(Model::shipped(Rules::GOMOKU).for_rules(Rules::TICTACTOE).is_err());
    }

    #[test]
    fn each_variant_has_weights_that_were_fitted_for_it() {
        for &variant in Variant::ALL.iter().filter(|&&it| it != Variant::Gravity) {
            let shipped = Model::shipped(Rules::GOMOKU.with_variant(variant).unwrap());
            let wanted = Networks::serving(variant);
            assert!(matches!(shipped, Model::Networks(it) if it.variant == wanted), "{variant}");
        }
    }
}
