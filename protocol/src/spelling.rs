//! Values that are spelled out in JSON (`"b2"`) and packed in bincode (two bytes).

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::{Serialize, Serializer};

use crate::text::folded;

pub(crate) fn serialize<S: Serializer>(
    spelled: &impl Display,
    packed: impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        serializer.collect_str(spelled)
    } else {
        packed.serialize(serializer)
    }
}

/// Reads either form. `unpack` checks the packed one as strictly as parsing checks the other.
pub(crate) fn deserialize<'de, D, T, Packed>(
    deserializer: D,
    expected: &'static str,
    unpack: impl FnOnce(Packed) -> Result<T, T::Err>,
) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
    Packed: DeserializeOwned,
{
    if deserializer.is_human_readable() {
        deserializer.deserialize_str(Spelled(expected, PhantomData))
    } else {
        unpack(Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// Reads a variant's name from a file that a person or a spreadsheet may have recased.
pub(crate) fn any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<T, D::Error> {
    if !deserializer.is_human_readable() {
        return T::deserialize(deserializer);
    }
    T::deserialize(folded(&String::deserialize(deserializer)?).into_deserializer())
}

struct Spelled<T>(&'static str, PhantomData<T>);

impl<T: FromStr<Err: Display>> Visitor<'_> for Spelled<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}
