//! Which games a client can read, so that new ones need no new version of the wire.

use super::Start;
use crate::{Rules, Variant};

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Variant(Variant),
    Start(Start),
}

/// Each word of `knows`. Its place here is its bit in a [`Knows`], so a new one goes last.
const WORDS: [(&str, Feature); 7] = [
    ("exact", Feature::Variant(Variant::Exact)),
    ("renju", Feature::Variant(Variant::Renju)),
    ("caro", Feature::Variant(Variant::Caro)),
    ("caro-overline", Feature::Variant(Variant::CaroOverline)),
    ("swap2", Feature::Start(Start::Swap2)),
    ("balanced", Feature::Start(Start::Balanced)),
    ("gravity", Feature::Variant(Variant::Gravity)),
];

/// Some variants and starts. Everyone knows freestyle from the empty board, so that is never one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", self.words().join(" and "))]
pub struct Knows(u16);

impl Knows {
    /// All that this release has.
    pub const ALL: Self = Self((1 << WORDS.len()) - 1);

    /// What a `hello` with no `knows` means: the first six words, whatever is added later.
    const UNSAID: Self = Self(0b11_1111);

    /// What the `knows` of a `hello` says. Words of a later release are skipped.
    pub fn of(words: Option<&[String]>) -> Self {
        let is_said = |words: &[String], word: &str| words.iter().any(|it| it == word);
        words.map_or(Self::UNSAID, |words| Self::those(|word, _| is_said(words, word)))
    }

    /// What it takes to read such a game.
    pub fn needed_for(rules: Rules, start: Option<Start>) -> Self {
        Self::those(|_, feature| match feature {
            Feature::Variant(variant) => variant == rules.variant(),
            Feature::Start(way) => Some(way) == start,
        })
    }

    /// The part of `needed` that is not known, if there is any.
    pub fn lacks(self, needed: Self) -> Option<Self> {
        Some(Self(needed.0 & !self.0)).filter(|lacking| lacking.0 != 0)
    }

    /// Whether such a game can be read.
    pub fn can_read(self, rules: Rules, start: Option<Start>) -> bool {
        self.lacks(Self::needed_for(rules, start)).is_none()
    }

    /// The words to put in a `hello`.
    pub fn words(self) -> Vec<String> {
        let known = (0..).zip(WORDS).filter(|(bit, _)| self.0 >> bit & 1 == 1);
        known.map(|(_, (word, _))| word.into()).collect()
    }

    fn those(is_in: impl Fn(&str, Feature) -> bool) -> Self {
        let bits = (0..).zip(WORDS).map(|(bit, (word, it))| u16::from(is_in(word, it)) << bit);
        Self(bits.sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variant_has_its_word_and_unknown_words_are_skipped() {
        for &variant in &Variant::ALL[1..] {
            let rules = Rules::GOMOKU.with_variant(variant).unwrap();
            let knows = Knows::of(Some(&["hexagons".into(), variant.name().into()]));
            assert_eq!(knows, Knows::needed_for(rules, None));
            assert!(knows.can_read(rules, None) && !knows.can_read(rules, Some(Start::Swap2)));
        }
        assert!(Knows::of(Some(&[])).can_read(Rules::GOMOKU, Some(Start::Plain)));
        let unsaid = ["exact", "renju", "caro", "caro-overline", "swap2", "balanced"];
        assert_eq!(Knows::of(None).words(), unsaid);
    }
}
