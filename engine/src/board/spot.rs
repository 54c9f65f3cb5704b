//! Cells as the search counts them, and sets of them.

use inarow_protocol::{Cell, Rules};

/// A cell's place in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot(u16);

impl Spot {
    pub(crate) const BITS: u32 = 9;
    /// A power of two above the largest board, so that a masked index needs no bounds check.
    pub(crate) const COUNT: usize = 1 << Self::BITS;

    #[inline]
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    pub(crate) fn of(rules: Rules, cell: Cell) -> Self {
        Self::new(rules.index_of(cell))
    }

    pub(crate) fn cell(self, rules: Rules) -> Cell {
        rules.cell_at(self.index()).expect("a spot is on its board")
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    #[inline]
    pub(super) const fn offset(self, by: i16) -> Self {
        Self(self.0.wrapping_add_signed(by))
    }
}

/// A set of spots. Iterating takes them out, in reading order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spots {
    words: [u64; Spot::COUNT / 64],
    /// One bit for each word that is not empty.
    filled: u8,
}

impl Spots {
    /// Every spot, on the board or off it.
    pub(crate) const ALL: Self = Self { words: [u64::MAX; _], filled: u8::MAX };

    #[inline]
    pub(crate) fn of(spot: Spot) -> Self {
        std::iter::once(spot).collect()
    }

    #[inline]
    pub(crate) fn is_all(&self) -> bool {
        self.words == Self::ALL.words
    }

    #[inline]
    pub(super) fn add_word(&mut self, word: usize, bits: u64) {
        self.words[word % 8] |= bits;
        self.filled |= u8::from(bits != 0) << (word % 8);
    }

    #[inline]
    pub(crate) fn insert(&mut self, spot: Spot) {
        self.add_word(spot.index() / 64, 1 << (spot.index() % 64));
    }

    #[inline]
    pub(crate) fn remove(&mut self, spot: Spot) {
        let word = spot.index() / 64;
        self.words[word] &= !(1 << (spot.index() % 64));
        self.filled &= !(u8::from(self.words[word] == 0) << word);
    }

    #[inline]
    pub(crate) fn contains(&self, spot: Spot) -> bool {
        self.words[spot.index() / 64] >> (spot.index() % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.filled == 0
    }

    /// The spots in runs, which two loops go through more quickly than one.
    #[inline(always)]
    pub(crate) fn words(&self) -> impl Iterator<Item = impl Iterator<Item = Spot>> {
        let places = |mut bits: u64| {
            std::iter::from_fn(move || {
                let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
                bits &= bits.wrapping_sub(1);
                place
            })
        };
        places(self.filled.into()).map(move |word| {
            places(self.words[word % 8]).map(move |bit| Spot::new(word * 64 + bit))
        })
    }

    #[inline]
    pub(crate) fn union(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(other.words).for_each(|(word, more)| *word |= more);
        self.filled |= other.filled;
        self
    }

    #[inline]
    pub(crate) fn without(self, other: &Self) -> Self {
        self.intersection(&Self { words: other.words.map(|word| !word), filled: u8::MAX })
    }

    #[inline]
    pub(crate) fn intersection(self, other: &Self) -> Self {
        let mut common = Self::default();
        for (word, (mine, theirs)) in self.words.into_iter().zip(other.words).enumerate() {
            common.add_word(word, mine & theirs);
        }
        common
    }
}

impl FromIterator<Spot> for Spots {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Spot>>(spots: I) -> Self {
        let mut set = Self::default();
        spots.into_iter().for_each(|spot| set.insert(spot));
        set
    }
}

impl Iterator for Spots {
    type Item = Spot;

    #[inline]
    fn next(&mut self) -> Option<Spot> {
        if self.is_empty() {
            return None;
        }
        let word = self.filled.trailing_zeros() as usize;
        let bits = self.words[word];
        self.words[word] = bits & (bits - 1);
        self.filled &= self.filled - u8::from(self.words[word] == 0);
        Some(Spot::new(word * 64 + bits.trailing_zeros() as usize))
    }
}
