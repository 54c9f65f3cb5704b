//! Values in bincode, packed so that they can gain fields. No other file uses that crate.

use std::io;
use std::marker::PhantomData;

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, SeqAccess,
    VariantAccess, Visitor,
};

/// The most bytes in a request, without its length or line end.
pub const MAX_REQUEST: usize = 4 * 1024;

/// The most bytes in an event that a client accepts.
pub const MAX_EVENT: usize = 256 * 1024;

/// bincode charges a one-byte integer at its full width, so its limit must exceed the frame's.
const WIDEST_INTEGER: usize = size_of::<u64>();

/// What bincode may allocate for a request. Without a limit, ten bytes can ask for any amount.
pub(crate) const REQUEST_ROOM: usize = WIDEST_INTEGER * MAX_REQUEST;
/// What bincode may allocate for an event.
pub(crate) const EVENT_ROOM: usize = WIDEST_INTEGER * MAX_EVENT;

pub(crate) fn write(value: &impl Serialize, out: &mut impl io::Write) -> io::Result<usize> {
    bincode::serde::encode_into_std_write(value, out, config::standard()).map_err(io::Error::other)
}

/// The bytes may end before the optional fields do, or go on after the last that is known.
pub(crate) fn parse<T: DeserializeOwned, const ROOM: usize>(bytes: &[u8]) -> Result<T, String> {
    let config = config::standard().with_limit::<ROOM>();
    T::deserialize(&mut Fields { rest: bytes, config }).map_err(explain)
}

/// The value with which the bytes begin, and the bytes after it.
pub(crate) fn split_first<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), String> {
    let mut fields =
        Fields { rest: bytes, config: config::standard().with_limit::<REQUEST_ROOM>() };
    Ok((fields.take(PhantomData).map_err(explain)?, fields.rest))
}

fn explain(cause: DecodeError) -> String {
    match cause {
        DecodeError::UnexpectedEnd { .. } | DecodeError::LimitExceeded => {
            "the frame ends before its message does".into()
        }
        DecodeError::OtherString(cause) => cause,
        cause => format!("the frame is not a message: {cause}"),
    }
}

/// A list whose items can gain fields, for `#[serde(with)]`: in bincode each has its own length.
pub(crate) mod rows {
    use serde::{Deserialize, Serializer, ser};

    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        rows: &[impl Serialize],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return rows.serialize(serializer);
        }
        let packed = rows.iter().map(|row| bincode::serde::encode_to_vec(row, config::standard()));
        packed.collect::<Result<Vec<_>, _>>().map_err(ser::Error::custom)?.serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        deserializer: D,
    ) -> Result<Vec<T>, D::Error> {
        if deserializer.is_human_readable() {
            return Vec::deserialize(deserializer);
        }
        let rows = Vec::<&[u8]>::deserialize(deserializer)?.into_iter();
        rows.map(|row| parse::<_, EVENT_ROOM>(row).map_err(de::Error::custom)).collect()
    }
}

/// An optional value that can gain fields, for `#[serde(with)]`: in bincode it is one row or none.
pub(crate) mod optional_row {
    use serde::{Deserialize, Serializer};

    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        row: &Option<impl Serialize>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return row.serialize(serializer);
        }
        rows::serialize(row.as_slice(), serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        deserializer: D,
    ) -> Result<Option<T>, D::Error> {
        if deserializer.is_human_readable() {
            return Option::deserialize(deserializer);
        }
        Ok(rows::deserialize(deserializer)?.pop())
    }
}

/// Hands serde a variant and its fields one by one, and stops where either the bytes or the
/// fields run out. bincode's own reader insists on every field.
struct Fields<'de, C> {
    rest: &'de [u8],
    config: C,
}

impl<'de, C: Config> Fields<'de, C> {
    fn take<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, DecodeError> {
        let (value, used) = bincode::serde::seed_decode_from_slice(seed, self.rest, self.config)?;
        self.rest = &self.rest[used..];
        Ok(value)
    }
}

impl<'de, C: Config> Deserializer<'de> for &mut Fields<'de, C> {
    type Error = DecodeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        visitor.visit_seq(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DecodeError> {
        visitor.visit_enum(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de, C: Config> SeqAccess<'de> for Fields<'de, C> {
    type Error = DecodeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, DecodeError> {
        (!self.rest.is_empty()).then(|| self.take(seed)).transpose()
    }
}

impl<'de, C: Config> EnumAccess<'de> for &mut Fields<'de, C> {
    type Error = DecodeError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self), DecodeError> {
        let number = self.take(PhantomData::<u32>)?;
        Ok((seed.deserialize(IntoDeserializer::<DecodeError>::into_deserializer(number))?, self))
    }
}

impl<'de, C: Config> VariantAccess<'de> for &mut Fields<'de, C> {
    type Error = DecodeError;

    fn unit_variant(self) -> Result<(), DecodeError> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, DecodeError> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, DecodeError> {
        visitor.visit_seq(self)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DecodeError> {
        visitor.visit_seq(self)
    }
}
