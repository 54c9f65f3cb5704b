//! An SGF file's text, each game in the encoding that its `CA` names.

use encoding_rs::Encoding;
use memchr::memmem::find_iter;

use crate::decoding;

/// The longest name of an encoding that is looked for.
const MAX_LABEL: usize = 32;
/// What stands at the start of a game, and not of a variation.
const AT_THE_ROOT: [&[u8]; 7] = [b"GM[", b"FF[", b"SZ[", b"RU[", b"GN[", b"PB[", b"PW["];

/// `usual` is for games that name none. A byte order mark outranks both: an editor that saves the
/// file again leaves `CA` as it was.
pub(crate) fn decoded(bytes: &[u8], usual: &'static Encoding) -> String {
    let mut text = String::with_capacity(bytes.len());
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        decoding::push(&bytes[mark..], encoding, &mut text);
        return text;
    }
    // A collection may join files of several encodings, in none of which `(` is part of a letter.
    let opens_tree = |&at: &usize| bytes[at + 1..].trim_ascii_start().starts_with(b";");
    let ends = memchr::memchr_iter(b'(', bytes).filter(opens_tree).chain([bytes.len()]);
    let (mut encoding, mut start) = (usual, 0);
    for end in ends {
        let part = &bytes[std::mem::replace(&mut start, end)..end];
        // The letters may also end another property's name, or stand in a comment.
        let is_property =
            |&at: &usize| matches!(part[..at].trim_ascii_end().last(), Some(b']' | b';'));
        let mut properties = find_iter(part, b"CA[").filter(is_property);
        if let Some(named) = properties.find_map(|at| named(&part[at + 3..])) {
            encoding = named;
        } else if encoding != usual && part.windows(3).any(|it| AT_THE_ROOT.contains(&it)) {
            encoding = usual;
        }
        decoding::push(part, encoding, &mut text);
    }
    text
}

fn named(value: &[u8]) -> Option<&'static Encoding> {
    let length = value.iter().take(MAX_LABEL).position(|&byte| byte == b']')?;
    // A name that could be read as ASCII is not written in UTF-16, whatever it says.
    Encoding::for_label(&value[..length]).map(Encoding::output_encoding)
}
