//! The JSON encoding: one object a line, its variant named by `type`.
//!
//! bincode cannot read serde's internally tagged enums, so the messages are externally tagged,
//! `{"move":{"cell":"b2"}}`, and this module turns that into `{"type":"move","cell":"b2"}`.

use std::io;

use bytes::{Buf, BufMut, BytesMut};
use serde::Serialize;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer,
    VariantAccess, Visitor,
};
use serde_json::{Error, Map, Value};

use super::{BadMessage, WireError};

const TAG: &str = "type";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(super) fn encode(message: &impl Serialize, buffer: &mut BytesMut) -> io::Result<()> {
    let mut object = Map::new();
    match serde_json::to_value(message)? {
        Value::Object(variant) => {
            for (kind, fields) in variant {
                object.insert(TAG.into(), kind.into());
                if let Value::Object(fields) = fields {
                    object.extend(fields);
                }
            }
        }
        kind => drop(object.insert(TAG.into(), kind)),
    }
    let mut object = Value::Object(object);
    drop_nulls(&mut object);
    serde_json::to_writer(buffer.writer(), &object)?;
    buffer.put_u8(b'\n');
    Ok(())
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

pub(super) fn decode<T: DeserializeOwned>(
    buffer: &mut BytesMut,
    limit: usize,
) -> Result<Option<Result<T, BadMessage>>, WireError> {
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

fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, BadMessage> {
    let mut fields: Map<String, Value> = serde_json::from_slice(line)
        .map_err(|cause| BadMessage::new(format!("the line is not a JSON object: {cause}")))?;
    let Some(Value::String(kind)) = fields.swap_remove(TAG) else {
        return Err(BadMessage::new(r#"a message needs a "type", as in {"type":"ping"}"#));
    };
    T::deserialize(Tagged { kind: &kind, fields: Value::Object(fields) }).map_err(BadMessage::new)
}

/// Presents an object and its `type` to serde as an externally tagged variant.
struct Tagged<'a> {
    kind: &'a str,
    fields: Value,
}

impl<'de> Deserializer<'de> for Tagged<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> EnumAccess<'de> for Tagged<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        let kind: de::value::StrDeserializer<'_, Error> = self.kind.into_deserializer();
        Ok((seed.deserialize(kind)?, self))
    }
}

impl<'de> VariantAccess<'de> for Tagged<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.fields)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.fields.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.fields.deserialize_map(visitor)
    }
}
