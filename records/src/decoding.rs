//! Bytes as text. One that is not valid in its encoding is shown in hex, as in `M‹FC›ller`: if all
//! such bytes became one sign, two players could become one.

use std::fmt::Write;

use encoding_rs::{DecoderResult, Encoding};

/// The note on a game in whose names or facts such a byte stands.
pub(crate) const NOTE: &str = "some text is not valid in its encoding, and is shown in hex. If \
    the file names no encoding, --encoding does, as latin1 or gbk";

pub(crate) fn push(bytes: &[u8], encoding: &'static Encoding, text: &mut String) {
    let (mut decoder, mut done) = (encoding.new_decoder_without_bom_handling(), 0);
    let mut space = [0; 1024];
    let space = str::from_utf8_mut(&mut space).expect("zeros are text");
    loop {
        let (outcome, read, written) =
            decoder.decode_to_str_without_replacement(&bytes[done..], space, true);
        text.push_str(&space[..written]);
        done += read;
        match outcome {
            DecoderResult::InputEmpty => return,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(length, read_beyond) => {
                let end = done - usize::from(read_beyond);
                for byte in &bytes[end - usize::from(length)..end] {
                    let _ = write!(text, "‹{byte:02X}›");
                }
            }
        }
    }
}

/// Whether the last byte of the text's source was not valid.
pub(crate) fn ends_in_hex(text: &[u8]) -> bool {
    let Some([before @ .., high, low]) = text.strip_suffix("›".as_bytes()) else { return false };
    high.is_ascii_hexdigit() && low.is_ascii_hexdigit() && before.ends_with("‹".as_bytes())
}

pub(crate) fn has_hex(text: &str) -> bool {
    text.split_inclusive('›').any(|part| ends_in_hex(part.as_bytes()))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, UTF_8, WINDOWS_1252};

    use super::*;

    #[test]
    fn only_bytes_that_are_not_valid_become_hex() {
        let long = "好".repeat(1000);
        for (bytes, encoding, expected) in [
            (&b"M\xfcller"[..], UTF_8, "M‹FC›ller"),
            (b"M\xfcller", WINDOWS_1252, "Müller"),
            (b"\xe5\xa5", UTF_8, "‹E5›‹A5›"),
            (b"\xd5\xc5\x81\x30]", GBK, "张‹81›0]"),
            (long.as_bytes(), UTF_8, &long),
        ] {
            let mut text = String::new();
            push(bytes, encoding, &mut text);
            assert_eq!((&*text, has_hex(&text)), (expected, expected.contains('‹')));
        }
        assert!(!has_hex("‹quoted›"));
    }
}
