//! The board's size, the length of a winning line, and the variant.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::cell::is_separator;
use crate::text::{folded, quoted};
use crate::{Cell, Variant, spelling};

/// Columns, rows, and the stones in a row that win. Written `WIDTH,HEIGHT,RUN`, or with a
/// [`Variant`] other than freestyle `WIDTH,HEIGHT,RUN,VARIANT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rules {
    width: u8,
    height: u8,
    run: u8,
    variant: Variant,
}

/// Why there is no such game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// Neither a known name nor three numbers.
    #[error(
        "{0} names no rules: write tictactoe, connect4, gomoku, standard, renju, caro, or \
         WIDTH,HEIGHT,RUN like 7,6,4"
    )]
    Unreadable(String),
    /// The board is too small or too large.
    #[error("a board's sides are 3 to 20 cells long")]
    Size,
    /// The run is too short or too long.
    #[error("the run that wins is 3 to 8 stones long")]
    Run,
    /// No line of the board can hold the run.
    #[error("the run that wins must be no longer than the board's longer side")]
    RunDoesNotFit,
    /// The word after the three numbers is unknown.
    #[error("{0} is not a variant: write gravity, exact, renju, caro or caro-overline")]
    UnknownVariant(String),
    /// Only freestyle and gravity have runs other than five.
    #[error("{0} is played with five in a row, like 15,15,5,{0}")]
    VariantRun(Variant),
}

impl Rules {
    /// `3,3,3`, the default.
    pub const TICTACTOE: Self = Self { width: 3, height: 3, run: 3, variant: Variant::Freestyle };
    /// `15,15,5`: freestyle gomoku.
    pub const GOMOKU: Self = Self { width: 15, height: 15, run: 5, variant: Variant::Freestyle };
    /// `15,15,5,exact`: standard gomoku.
    pub const STANDARD: Self = Self { variant: Variant::Exact, ..Self::GOMOKU };
    /// `15,15,5,renju`.
    pub const RENJU: Self = Self { variant: Variant::Renju, ..Self::GOMOKU };
    /// `15,15,5,caro`.
    pub const CARO: Self = Self { variant: Variant::Caro, ..Self::GOMOKU };
    /// `7,6,4,gravity`: Connect Four.
    pub const CONNECT4: Self = Self { width: 7, height: 6, run: 4, variant: Variant::Gravity };
    /// The longest side that a board can have.
    pub const MAX_SIDE: u8 = 20;
    /// The longest run that rules can ask for.
    pub const MAX_RUN: u8 = 8;
    /// The most cells that a board can have.
    pub const MAX_CELLS: usize = (Self::MAX_SIDE as usize).pow(2);
    /// The four ways a line can run, as steps in columns and rows.
    pub const DIRECTIONS: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

    const SIDES: RangeInclusive<u8> = 3..=Self::MAX_SIDE;
    const RUNS: RangeInclusive<u8> = 3..=Self::MAX_RUN;

    /// In bincode the variant lies above the run, in the same byte.
    const RUN_BITS: u32 = 4;

    /// Checks that the three numbers make a game, which is freestyle.
    pub fn new(width: u8, height: u8, run: u8) -> Result<Self, RulesError> {
        if !Self::SIDES.contains(&width) || !Self::SIDES.contains(&height) {
            Err(RulesError::Size)
        } else if !Self::RUNS.contains(&run) {
            Err(RulesError::Run)
        } else if run > width.max(height) {
            Err(RulesError::RunDoesNotFit)
        } else {
            Ok(Self { width, height, run, variant: Variant::Freestyle })
        }
    }

    /// The same board under a variant. Any but freestyle and gravity needs a run of five.
    pub fn with_variant(self, variant: Variant) -> Result<Self, RulesError> {
        if matches!(variant, Variant::Freestyle | Variant::Gravity) || self.run == Self::GOMOKU.run
        {
            Ok(Self { variant, ..self })
        } else {
            Err(RulesError::VariantRun(variant))
        }
    }

    /// The name by which people know the rules, such as `connect4`, or else their numbers.
    pub fn name(self) -> String {
        match self {
            Self::TICTACTOE => "tictactoe".into(),
            Self::CONNECT4 => "connect4".into(),
            Self::GOMOKU => "gomoku".into(),
            Self::STANDARD => "standard".into(),
            Self { width: 15, height: 15, run: 5, variant } if !self.has_gravity() => {
                variant.to_string()
            }
            _ => self.to_string(),
        }
    }

    /// Which lines win, and which moves are forbidden.
    #[inline]
    pub const fn variant(self) -> Variant {
        self.variant
    }

    /// Whether every line of the run or longer wins, and every free cell may be taken.
    #[inline]
    pub const fn is_freestyle(self) -> bool {
        matches!(self.variant, Variant::Freestyle)
    }

    /// Whether a stone falls to the lowest free cell of its column.
    #[inline]
    pub const fn has_gravity(self) -> bool {
        matches!(self.variant, Variant::Gravity)
    }

    /// Why a game cannot open by swap2, if it cannot.
    pub const fn swap2_fault(self) -> Option<&'static str> {
        if self.has_gravity() {
            Some("swap2 lays its stones anywhere, so it cannot be played with gravity")
        } else if self.run < Self::GOMOKU.run {
            // Its five stones could end the game.
            Some("swap2 needs five in a row or more")
        } else {
            None
        }
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> u8 {
        self.height
    }

    /// The stones in a row that win. Whether a longer line does is up to the variant.
    #[inline]
    pub const fn run(self) -> u8 {
        self.run
    }

    /// The number of cells.
    #[inline]
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether the cell is on the board.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        cell.column() < self.width && cell.row() < self.height
    }

    /// The place in reading order, from 0, of a cell on the board.
    #[inline]
    pub const fn index_of(self, cell: Cell) -> usize {
        cell.row() as usize * self.width as usize + cell.column() as usize
    }

    /// The cell at this place in reading order, unless the board is smaller.
    #[inline]
    pub fn cell_at(self, index: usize) -> Option<Cell> {
        let width = usize::from(self.width);
        if index < self.area() {
            Cell::new((index % width) as u8, (index / width) as u8)
        } else {
            None
        }
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.area()).filter_map(move |index| self.cell_at(index))
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::TICTACTOE
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, run, variant } = self;
        formatter.pad(&match variant {
            Variant::Freestyle => format!("{width},{height},{run}"),
            _ => format!("{width},{height},{run},{variant}"),
        })
    }
}

impl FromStr for Rules {
    type Err = RulesError;

    /// Reads `tictactoe`, `gomoku`, `7,6,4`, `7, 6, 4`, `7x6x4`, `renju` and `20,20,5,exact`.
    fn from_str(text: &str) -> Result<Self, RulesError> {
        let spelling = folded(text);
        match spelling.replace(['-', ' '], "").as_str() {
            "tictactoe" => return Ok(Self::TICTACTOE),
            "connect4" | "connectfour" => return Ok(Self::CONNECT4),
            "gomoku" => return Ok(Self::GOMOKU),
            _ => {}
        }
        if let Some(variant) = variant_named(&spelling) {
            let usual = if variant == Variant::Gravity { Self::CONNECT4 } else { Self::GOMOKU };
            return usual.with_variant(variant);
        }
        let name = spelling.rsplit(|character: char| character.is_ascii_digit()).next();
        let (numbers, name) = spelling.split_at(spelling.len() - name.map_or(0, str::len));
        let numbers: Option<Vec<u8>> = numbers
            .split(is_number_separator)
            .filter(|word| !word.is_empty())
            .map(|word| word.parse::<u64>().ok().map(|n| u8::try_from(n).unwrap_or(u8::MAX)))
            .collect();
        let Some(&[width, height, run]) = numbers.as_deref() else {
            return Err(RulesError::Unreadable(quoted(text)));
        };
        let variant = match name.trim_matches(is_number_separator) {
            "" => Variant::Freestyle,
            name => variant_named(name).ok_or_else(|| RulesError::UnknownVariant(quoted(name)))?,
        };
        Self::new(width, height, run)?.with_variant(variant)
    }
}

fn is_number_separator(character: char) -> bool {
    is_separator(character) || matches!(character, 'x' | '×')
}

fn variant_named(name: &str) -> Option<Variant> {
    match name.replace([' ', '_'], "-").as_str() {
        "standard" => Some(Variant::Exact),
        name => Variant::ALL.iter().copied().find(|variant| variant.name() == name),
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let run = self.run | (self.variant as u8) << Self::RUN_BITS;
        spelling::serialize(self, (self.width, self.height, run), serializer)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        spelling::deserialize(deserializer, "rules such as \"7,6,4\"", |(width, height, run)| {
            let number = u8::wrapping_shr(run, Self::RUN_BITS);
            let variant = Variant::ALL.get(usize::from(number));
            let variant = variant.ok_or_else(|| RulesError::UnknownVariant(number.to_string()))?;
            Self::new(width, height, run % (1 << Self::RUN_BITS))?.with_variant(*variant)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_read_generously_and_written_one_way() {
        for (typed, written) in [
            ("Tic-Tac-Toe", "3,3,3"),
            (" GOMOKU ", "15,15,5"),
            ("7x6x4", "7,6,4"),
            ("7, 6, 4", "7,6,4"),
            ("７×６×４", "7,6,4"),
            ("20,3,8", "20,3,8"),
            ("Standard", "15,15,5,exact"),
            ("renju", "15,15,5,renju"),
            ("caro", "15,15,5,caro"),
            ("20x20x5 Exact", "20,20,5,exact"),
            ("9, 9, 5, caro-overline,", "9,9,5,caro-overline"),
            ("Connect 4", "7,6,4,gravity"),
            ("connect-four", "7,6,4,gravity"),
            ("4x4x3 Gravity", "4,4,3,gravity"),
            ("7,6,4,freestyle", "7,6,4"),
        ] {
            assert_eq!(typed.parse::<Rules>().unwrap().to_string(), written);
        }
    }

    #[test]
    fn rules_have_the_name_that_reads_as_them() {
        let known = ["tictactoe", "connect4", "gomoku", "standard", "renju", "caro-overline"];
        for name in known.into_iter().chain(["7,6,4", "9,9,5,renju", "15,15,5,gravity"]) {
            assert_eq!(name.parse::<Rules>().unwrap().name(), name);
        }
    }

    #[test]
    fn impossible_rules_get_their_reason() {
        for (typed, error) in [
            ("2,3,3", RulesError::Size),
            ("3,259,3", RulesError::Size),
            ("20,20,9", RulesError::Run),
            ("3,3,4", RulesError::RunDoesNotFit),
            ("15x15", RulesError::Unreadable("'15x15'".into())),
            ("7,6,4,renju", RulesError::VariantRun(Variant::Renju)),
            ("15,15,5,pente", RulesError::UnknownVariant("'pente'".into())),
        ] {
            assert_eq!(typed.parse::<Rules>(), Err(error));
        }
    }
}
