//! Where a match's openings come from: the seed, or a file.

use std::collections::HashMap;
use std::path::Path;

use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Cell, Game, Reason, Rules, Symmetry, format_moves};

use super::Options;
use crate::hash::{absorb, mix};
use crate::{bad_input, gomocup};

const MAX_OPENINGS: usize = 1_000_000;

pub(super) enum Openings {
    Seeded {
        rules: Rules,
        seed: u64,
        /// By round, those of a resumed file. Another release may pick others for the same seed.
        kept: HashMap<u64, Box<[Cell]>>,
    },
    /// Never empty. Round after round goes through the list, and then through it again.
    Listed { rules: Rules, list: Vec<Vec<Cell>>, symmetries: bool },
}

impl Openings {
    pub(super) fn new(options: &Options, seed: u64) -> anyhow::Result<Self> {
        let Options { rules, shuffle, symmetries, .. } = *options;
        let mut list = match &options.openings {
            Some(path) => read(path, rules)?,
            None if options.swap2 || options.empty_board => vec![Vec::new()],
            None => return Ok(Self::Seeded { rules, seed, kept: HashMap::new() }),
        };
        if shuffle {
            for last in 1..list.len() {
                list.swap(last, (mix(seed, last as u64) % (last as u64 + 1)) as usize);
            }
        }
        Ok(Self::Listed { rules, list, symmetries })
    }

    pub(super) fn get(&self, round: u64) -> Vec<Cell> {
        match self {
            Self::Seeded { rules, seed, kept } => match kept.get(&round) {
                Some(moves) => moves.to_vec(),
                None => inarow_engine::opening(*rules, *seed, round),
            },
            Self::Listed { rules, list, symmetries } => {
                let length = list.len() as u64;
                let pass = if *symmetries { round / length } else { 0 };
                let opening = &list[(round % length) as usize];
                opening.iter().map(|&cell| Symmetry::nth(*rules, pass).apply(cell)).collect()
            }
        }
    }

    /// Notes the opening that a round was played from before.
    pub(super) fn keep(&mut self, round: u64, opening: Box<[Cell]>) {
        if let Self::Seeded { kept, .. } = self {
            kept.insert(round, opening);
        }
    }

    pub(super) fn hash(&self) -> u64 {
        match self {
            Self::Seeded { .. } => 0,
            Self::Listed { list, symmetries, .. } => {
                let add = |hash, opening: &Vec<Cell>| absorb(hash, &format_moves(opening));
                list.iter().fold(u64::from(*symmetries), add)
            }
        }
    }
}

fn read(path: &Path, rules: Rules) -> anyhow::Result<Vec<Vec<Cell>>> {
    let mut list = Vec::new();
    for line in inarow_records::lines(path)? {
        let line = line?;
        let at_line =
            |cause: String| bad_input(format!("{}, line {}: {cause}", path.display(), line.number));
        let moves = parse(&line.text, rules).map_err(at_line)?;
        list.extend((!moves.is_empty()).then_some(moves));
        if list.len() > MAX_OPENINGS {
            return Err(at_line(format!("a file may hold at most {MAX_OPENINGS} openings")));
        }
    }
    if list.is_empty() {
        return Err(bad_input(format!("{} holds no openings", path.display())));
    }
    Ok(list)
}

/// The moves on one line, which a spreadsheet may have put in quotes. `#` starts a comment.
pub fn parse(line: &str, rules: Rules) -> Result<Vec<Cell>, String> {
    let text = folded(line.split('#').next().unwrap_or(line)).replace('"', " ");
    let has_numbered_moves = rules == Rules::TICTACTOE || rules.has_gravity();
    let moves = if !has_numbered_moves && !text.contains(char::is_alphabetic) {
        parse_offsets(&text, rules)?
    } else {
        rules.parse_moves(&text).map_err(|cause| cause.to_string())?
    };
    let game = Game::from_moves(rules, &moves).map_err(|cause| cause.to_string())?;
    match game.ending().map(|ending| ending.reason) {
        None => Ok(moves),
        Some(Reason::Illegal) => Err(format!("move {} is forbidden in renju", moves.len())),
        Some(_) => Err("the game is over before anyone has moved".into()),
    }
}

/// Gomocup's notation, in which each move is two offsets from the centre: `0,0, 1,-1`.
fn parse_offsets(text: &str, rules: Rules) -> Result<Vec<Cell>, String> {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let cell = |pair: &[&str]| {
        let from_centre = |word: &str, length: u8| {
            word.parse::<i32>().ok().map(|offset| i64::from(offset) + i64::from(length / 2))
        };
        let column = from_centre(pair[0], rules.width());
        let row = pair.get(1).and_then(|word| from_centre(word, rules.height()));
        let place =
            column.zip(row).ok_or("is neither a cell nor two offsets from the board's centre")?;
        let cell = gomocup::cell(place.into()).filter(|&cell| rules.contains(cell));
        cell.ok_or("is off the board. Is the file for a larger one, like --rules 20,20,5?")
    };
    let named = |(pair, ply): (&[&str], usize)| {
        cell(pair).map_err(|cause| format!("move {ply}: {} {cause}", quoted(&pair.join(","))))
    };
    words.chunks(2).zip(1..).map(named).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_notation_gives_the_same_opening() {
        for line in ["h8 i7", "H8I7 # a note", "\"h8\",\"i7\",,", "0,0, 1,-1", "0;0;1;-1"] {
            assert_eq!(format_moves(&parse(line, Rules::GOMOKU).unwrap()), "h8 i7", "{line}");
        }
    }

    #[test]
    fn an_opening_that_cannot_be_played_is_refused() {
        for (line, cause) in [
            ("h8 h8", "move 2: h8 is already taken"),
            ("0,0, 8,0", "move 2: '8,0' is off the board"),
            ("-9,-8", "move 1: '-9,-8' is off the board"),
            ("h8 q20", "move 2: q20 is off the board"),
            ("0,0, 1", "move 2: '1' is neither"),
            ("a1 a2 b1 b2 c1 c2 d1 d2 e1", "the game is over"),
        ] {
            assert!(parse(line, Rules::GOMOKU).unwrap_err().starts_with(cause), "{line}");
        }
    }

    #[test]
    fn symmetries_give_new_openings_on_the_board() {
        for (rules, count) in [("15,15,5", 8), ("9,7,5", 4)] {
            let rules: Rules = rules.parse().unwrap();
            let list = vec![parse("b1", rules).unwrap()];
            let openings = Openings::Listed { rules, list, symmetries: true };
            let cells: HashSet<Cell> = (0..16).flat_map(|round| openings.get(round)).collect();
            assert_eq!(cells.len(), count);
            assert!(cells.iter().all(|&cell| rules.contains(cell)));
        }
    }
}
