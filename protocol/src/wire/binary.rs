//! The bincode encoding: a big-endian `u32` length, then the message.

use std::io;

use bytes::{Buf, BufMut, BytesMut};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{BadMessage, Decoded, WireError};
use crate::packing;
use crate::v2::{Envelope, RequestId};

const HEADER: usize = size_of::<u32>();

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
        Some(id) => packing::write(&(WITH_ID, id, message), &mut buffer.writer())?,
        None => packing::write(message, &mut buffer.writer())?,
    };
    buffer[start..start + HEADER].copy_from_slice(&(length as u32).to_be_bytes());
    Ok(())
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
    let message = open::<T, ROOM>(body);
    buffer.advance(HEADER + length);
    Ok(Some(message))
}

fn open<T: DeserializeOwned, const ROOM: usize>(body: &[u8]) -> Decoded<T> {
    let parse = |bytes| packing::parse::<T, ROOM>(bytes).map_err(BadMessage::new);
    let [WITH_ID, rest @ ..] = body else { return Envelope::plain(parse(body)) };
    match packing::split_first::<RequestId>(rest) {
        Ok((id, message)) => Envelope::new(id, parse(message)),
        Err(cause) => Envelope::plain(Err(BadMessage::new(cause))),
    }
}
