//! An SGF file's text, in the encoding that its `CA` names.

use encoding_rs::{Encoding, UTF_8};

/// The longest name of an encoding that is looked for.
const MAX_LABEL: usize = 32;

/// A byte order mark outranks `CA`: an editor that saves the file again leaves the property as it was.
pub(super) fn decoded(bytes: &[u8]) -> String {
    if Encoding::for_bom(bytes).is_some() {
        return UTF_8.decode(bytes).0.into_owned();
    }
    // A collection may join files of several encodings. Each holds from the start of its game.
    let (mut text, mut encoding, mut done, mut searched) = (String::new(), UTF_8, 0, 0);
    for at in memchr::memmem::find_iter(bytes, b"CA[") {
        if let Some(named) = named(&bytes[at + 3..]).filter(|&named| named != encoding) {
            let start = memchr::memmem::rfind(&bytes[searched..at], b"(;")
                .map_or(searched, |start| searched + start);
            text += &encoding.decode(&bytes[done..start]).0;
            (encoding, done, searched) = (named, start, at);
        }
    }
    text + &encoding.decode(&bytes[done..]).0
}

fn named(value: &[u8]) -> Option<&'static Encoding> {
    let length = value.iter().take(MAX_LABEL).position(|&byte| byte == b']')?;
    // A name that could be read as ASCII is not written in UTF-16, whatever it says.
    Encoding::for_label(&value[..length]).map(Encoding::output_encoding)
}
