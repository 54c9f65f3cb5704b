//! Bytes as letters that a person can read out and type: Crockford's base 32, in groups of four.

use std::sync::LazyLock;

use data_encoding::{Encoding, Specification};

use crate::text::folded;

static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = Specification::new();
    specification.symbols = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".into();
    (specification.translate.from, specification.translate.to) = ("ILO".into(), "110".into());
    specification.encoding().expect("it has 32 symbols")
});

pub(crate) fn write(bytes: &[u8]) -> String {
    let letters: Vec<char> = BASE32.encode(bytes).chars().collect();
    letters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-")
}

/// Takes any letter case, and any spaces or dashes.
pub(crate) fn read<const LENGTH: usize>(text: &str) -> Option<[u8; LENGTH]> {
    let letters: String = folded(text).chars().filter(|letter| letter.is_alphanumeric()).collect();
    BASE32.decode(letters.to_uppercase().as_bytes()).ok()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_read_however_it_is_typed() {
        let bytes = [0x00, 0x55, 0xf0, 0x86, 0x1f];
        assert_eq!(write(&bytes), "01AZ-11GZ");
        for typed in ["01AZ-11GZ", " 01az11gz\n", "OlAz Ii gz", "０１ａｚ–１１ｇｚ"] {
            assert_eq!(read(typed), Some(bytes), "{typed:?}");
        }
        for typed in ["", "01AZ-11G", "01AZ-11GZ-0000", "01AZ-11GU", "01AZ-11Gé"] {
            assert_eq!(read::<5>(typed), None, "{typed:?}");
        }
    }
}
