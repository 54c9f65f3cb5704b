//! `.pos` files: a byte for the number of moves, and then one for each, on 15×15.

use std::fmt::Write;

use crate::sgf::point;

const SIDE: u8 = 15;
/// What RenLib writes for a pass.
const PASS: u8 = 0xf0;

/// Whether it has as many moves as it says, or else is no text either.
pub(crate) fn is_meant(bytes: &[u8]) -> bool {
    let is_text = |text: &str| !text.contains(|it: char| it.is_control() && !it.is_whitespace());
    bytes.first().is_some_and(|&count| usize::from(count) + 1 == bytes.len())
        || !str::from_utf8(bytes).is_ok_and(is_text)
}

pub(crate) fn to_sgf(bytes: &[u8]) -> Result<String, String> {
    let (&count, moves) = bytes.split_first().ok_or("it is empty")?;
    if usize::from(count) != moves.len() {
        return Err(format!("its first byte promises {count} moves, and {} follow", moves.len()));
    }
    let mut sgf = format!("(;SZ[{SIDE}]");
    for (index, &byte) in moves.iter().enumerate() {
        let point = match byte {
            PASS => String::new(),
            _ if byte / SIDE < SIDE => point(byte % SIDE, byte / SIDE),
            _ => return Err(format!("move {} is off the board", index + 1)),
        };
        let _ = write!(sgf, ";{}[{point}]", ["B", "W"][index % 2]);
    }
    Ok(sgf + ")")
}
