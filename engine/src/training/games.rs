//! Self-play games, and their bytes.
//!
//! A game is its width, height, run and variant (a byte each), a `u16` count, and three bytes for each move. Those are,
//! from the low bit: the cell's index (9 bits), the kind (2) and the points plus 4096 (13).

use inarow_protocol::{Rules, Variant};

use crate::board::Spot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Played without a search: part of the opening, or a step off the best line.
    Unsearched,
    /// The search's choice, played.
    Played,
    /// The search's choice, not played; an unsearched move follows in its place.
    Declined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Note {
    pub(super) spot: Spot,
    pub(super) kind: Kind,
    /// The search's score for the mover.
    pub(super) points: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    pub(super) rules: Rules,
    pub(super) notes: Vec<Note>,
}

const POINTS_OFFSET: i32 = 4096;

impl PlayedGame {
    pub fn to_bytes(&self) -> Vec<u8> {
        let rules = self.rules;
        let mut bytes = vec![rules.width(), rules.height(), rules.run(), rules.variant() as u8];
        bytes.extend((self.notes.len() as u16).to_le_bytes());
        for note in &self.notes {
            let packed = note.spot.index() as i32
                | (note.kind as i32) << 9
                | (note.points + POINTS_OFFSET) << 11;
            bytes.extend(&packed.to_le_bytes()[..3]);
        }
        bytes
    }
}

/// The whole games and the bytes that they take, which leaves out one whose writing was cut short.
/// `None` when the bytes are not games.
pub fn read_games(file: &[u8]) -> Option<(Vec<PlayedGame>, usize)> {
    let (mut games, mut bytes) = (Vec::new(), file);
    while let Some((&[width, height, run, variant, low, high], rest)) = bytes.split_first_chunk() {
        let variant = *Variant::ALL.get(usize::from(variant))?;
        let rules =
            Rules::new(width, height, run).and_then(|rules| rules.with_variant(variant)).ok()?;
        let length = 3 * usize::from(u16::from_le_bytes([low, high]));
        let Some((notes, rest)) = rest.split_at_checked(length) else { break };
        let notes = notes.as_chunks().0.iter().map(|&[a, b, c]| {
            let packed = i32::from_le_bytes([a, b, c, 0]);
            let spot = Spot::new(packed as usize % Spot::COUNT);
            let kind = *[Kind::Unsearched, Kind::Played, Kind::Declined]
                .get((packed >> 9) as usize % 4)?;
            (spot.index() < rules.area()).then_some(Note {
                spot,
                kind,
                points: (packed >> 11) - POINTS_OFFSET,
            })
        });
        games.push(PlayedGame { rules, notes: notes.collect::<Option<_>>()? });
        bytes = rest;
    }
    Some((games, file.len() - bytes.len()))
}
