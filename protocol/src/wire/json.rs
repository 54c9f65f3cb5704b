//! The JSON encoding: one object a line, its variant named by `type`.
//!
//! bincode cannot read serde's internally tagged enums, so the messages are externally tagged,
//! `{"move":{"cell":"b2"}}`, and this module turns that into `{"type":"move","cell":"b2"}`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::io::{self, Write};

use bytes::{Buf, BufMut, BytesMut};
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess,
    VariantAccess, Visitor,
};
use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;
use serde_json::{Error, Serializer, Value};

use super::{BadMessage, Decoded, WireError};
use crate::v2::{Envelope, RequestId};

const OPENING: &[u8] = br#"{"type":"#;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(super) fn encode(
    id: Option<RequestId>,
    message: &impl Serialize,
    buffer: &mut BytesMut,
) -> io::Result<()> {
    buffer.put_slice(OPENING);
    let shared = RefCell::new(&mut *buffer);
    let formatter = Flattener { output: Output(&shared), depth: 0, field_start: 0 };
    message.serialize(&mut Serializer::with_formatter(Output(&shared), formatter))?;
    if let Some(RequestId(id)) = id {
        write!(buffer.writer(), r#","id":{id}"#)?;
    }
    buffer.put_slice(b"}\n");
    Ok(())
}

/// The buffer, shared with the formatter so that it can take back a field's name.
struct Output<'a, 'b>(&'a RefCell<&'b mut BytesMut>);

impl Write for Output<'_, '_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    /// Inlined, a quote or a comma is one store and no call.
    #[inline(always)]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes `{"move":{"cell":"b2","ply":null}}` as `"move","cell":"b2"`, and `"ping"` as it is.
struct Flattener<'a, 'b> {
    output: Output<'a, 'b>,
    /// 1 in the object that names the variant, and 2 among the variant's fields.
    depth: u8,
    field_start: usize,
}

impl Formatter for Flattener<'_, '_> {
    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        if self.depth > 2 { writer.write_all(b"{") } else { Ok(()) }
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        if self.depth >= 2 { writer.write_all(b"}") } else { Ok(()) }
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, _: &mut W, _: bool) -> io::Result<()> {
        let mut buffer = self.output.0.borrow_mut();
        self.field_start = buffer.len();
        if self.depth > 1 && buffer.last() != Some(&b'{') {
            buffer.put_u8(b',');
        }
        Ok(())
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        if self.depth > 1 { writer.write_all(b":") } else { Ok(()) }
    }

    /// Only fields are ever absent: no message has a list with holes in it.
    fn write_null<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.output.0.borrow_mut().truncate(self.field_start);
        Ok(())
    }
}

pub(super) fn decode<T: DeserializeOwned>(
    buffer: &mut BytesMut,
    limit: usize,
) -> Result<Option<Decoded<T>>, WireError> {
    loop {
        let end = buffer.iter().position(|&byte| byte == b'\n');
        let line = &buffer[..end.unwrap_or(buffer.len())];
        if line.strip_suffix(b"\r").unwrap_or(line).len() > limit {
            return Err(WireError::TooLarge(limit));
        }
        let Some(end) = end else { return Ok(None) };
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii();
        let message = (!line.is_empty()).then(|| parse(line));
        buffer.advance(end + 1);
        if message.is_some() {
            return Ok(message);
        }
    }
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Decoded<T> {
    let (mut reader, mut id) = (serde_json::Deserializer::from_slice(line), None);
    let tagged = reader.deserialize_map(Splitter { id: &mut id });
    let message = match tagged.and_then(|tagged| reader.end().map(|()| tagged)) {
        Ok(tagged) => T::deserialize(tagged).map_err(BadMessage::new),
        Err(cause) if cause.is_data() => {
            Err(BadMessage::new(r#"a message is an object with one "type", as in {"type":"ping"}"#))
        }
        Err(cause) => Err(BadMessage::new(format!("the line is not a JSON object: {cause}"))),
    };
    match id.map_or(Ok(None), Option::<RequestId>::deserialize) {
        Ok(id) => Envelope::new(id, message),
        Err(_) => Envelope::plain(Err(BadMessage::new("give one id, a whole number from 0"))),
    }
}

/// An object and its `type`, which serde is shown as an externally tagged variant.
struct Tagged<'de> {
    kind: Cow<'de, str>,
    /// A list, so that a field that comes twice is refused and not misread.
    fields: Vec<(Cow<'de, str>, Value)>,
}

/// A name, which is copied out of its line only if it has escapes.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Tagged<'de> {
    fn into_fields(self) -> impl MapAccess<'de, Error = Error> {
        MapDeserializer::new(self.fields.into_iter())
    }
}

/// Parts an object's `type` and `id` from its other fields.
struct Splitter<'a> {
    /// Kept even if the object is no message, for the refusal to repeat.
    id: &'a mut Option<Value>,
}

impl<'de> Visitor<'de> for Splitter<'_> {
    type Value = Tagged<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Tagged<'de>, A::Error> {
        use serde::de::Error;
        let (mut kind, mut fields) = (None, Vec::new());
        while let Some(Name(name)) = object.next_key()? {
            if name == "id" {
                let value = object.next_value()?;
                // Two ids make a list, which is refused like any other that is no number.
                *self.id = Some(match self.id.take() {
                    Some(first) => vec![first, value].into(),
                    None => value,
                });
            } else if name != "type" {
                fields.push((name, object.next_value()?));
            } else if kind.replace(object.next_value::<Name<'de>>()?.0).is_some() {
                return Err(Error::duplicate_field("type"));
            }
        }
        Ok(Tagged { kind: kind.ok_or_else(|| Error::missing_field("type"))?, fields })
    }
}

impl<'de> Deserializer<'de> for Tagged<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> EnumAccess<'de> for Tagged<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        let kind = IntoDeserializer::<Error>::into_deserializer(&*self.kind);
        Ok((seed.deserialize(kind)?, self))
    }
}

impl<'de> VariantAccess<'de> for Tagged<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(MapAccessDeserializer::new(self.into_fields()))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.into_fields())
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(self.into_fields())
    }
}
