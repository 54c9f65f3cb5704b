//! The bincode encoding: a big-endian `u32` length, then the message.

use std::io;
use std::marker::PhantomData;

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use bytes::{Buf, BufMut, BytesMut};
use serde::Serialize;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, SeqAccess,
    VariantAccess, Visitor,
};

use super::{BadMessage, Decoded, MAX_EVENT, MAX_REQUEST, WireError};
use crate::v2::{Envelope, RequestId};

const HEADER: usize = size_of::<u32>();

/// bincode charges a one-byte integer at its full width, so its limit must exceed the frame's.
const WIDEST_INTEGER: usize = size_of::<u64>();

/// What bincode may allocate for a request. Without a limit, ten bytes can ask for any amount.
pub(super) const REQUEST_ROOM: usize = WIDEST_INTEGER * MAX_REQUEST;
/// What bincode may allocate for an event.
pub(super) const EVENT_ROOM: usize = WIDEST_INTEGER * MAX_EVENT;

/// Stands where a variant's number would, and says that an id and then the message follow.
const WITH_ID: u8 = 250;

pub(super) fn encode(
    id: Option<RequestId>,
    message: &impl Serialize,
    buffer: &mut BytesMut,
) -> io::Result<()> {
    let start = buffer.len();
    buffer.put_u32(0);
    let length = match id {
        Some(id) => write(&(WITH_ID, id, message), buffer)?,
        None => write(message, buffer)?,
    };
    buffer[start..start + HEADER].copy_from_slice(&(length as u32).to_be_bytes());
    Ok(())
}

fn write(value: &impl Serialize, buffer: &mut BytesMut) -> io::Result<usize> {
    bincode::serde::encode_into_std_write(value, &mut buffer.writer(), config::standard())
        .map_err(io::Error::other)
}

pub(super) fn decode<T: DeserializeOwned, const ROOM: usize>(
    buffer: &mut BytesMut,
    limit: usize,
) -> Result<Option<Decoded<T>>, WireError> {
    let Some(&header) = buffer.first_chunk::<HEADER>() else { return Ok(None) };
    let length = u32::from_be_bytes(header) as usize;
    if length > limit {
        return Err(WireError::TooLarge(limit));
    }
    let Some(body) = buffer.get(HEADER..HEADER + length) else { return Ok(None) };
    let message = open(body, config::standard().with_limit::<ROOM>());
    buffer.advance(HEADER + length);
    Ok(Some(message))
}

fn open<T: DeserializeOwned>(body: &[u8], config: impl Config) -> Decoded<T> {
    let [WITH_ID, rest @ ..] = body else { return Envelope::plain(parse(body, config)) };
    let mut fields = Fields { rest, config };
    match fields.take(PhantomData::<RequestId>) {
        Ok(id) => Envelope::new(id, parse(fields.rest, config)),
        Err(cause) => Envelope::plain(Err(explain(cause))),
    }
}

/// The bytes may end before the optional fields do, or go on after the last that is known.
fn parse<T: DeserializeOwned>(body: &[u8], config: impl Config) -> Result<T, BadMessage> {
    T::deserialize(&mut Fields { rest: body, config }).map_err(explain)
}

fn explain(cause: DecodeError) -> BadMessage {
    match cause {
        DecodeError::UnexpectedEnd { .. } | DecodeError::LimitExceeded => {
            BadMessage::new("the frame ends before its message does")
        }
        DecodeError::OtherString(cause) => BadMessage::new(cause),
        cause => BadMessage::new(format!("the frame is not a message: {cause}")),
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
        let config = config::standard().with_limit::<EVENT_ROOM>();
        let rows = Vec::<&[u8]>::deserialize(deserializer)?.into_iter();
        rows.map(|row| parse(row, config).map_err(de::Error::custom)).collect()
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
