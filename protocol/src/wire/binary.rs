//! The bincode encoding: a big-endian `u32` length, then the message.

use std::io;

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use bytes::{Buf, BufMut, BytesMut};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{BadMessage, MAX_EVENT, MAX_REQUEST, WireError};

const HEADER: usize = size_of::<u32>();

/// bincode charges a one-byte integer at its full width, so its limit must exceed the frame's.
const WIDEST_INTEGER: usize = size_of::<u64>();

pub(super) fn encode(message: &impl Serialize, buffer: &mut BytesMut) -> io::Result<()> {
    let start = buffer.len();
    buffer.put_u32(0);
    let length =
        bincode::serde::encode_into_std_write(message, &mut buffer.writer(), config::standard())
            .map_err(io::Error::other)?;
    buffer[start..start + HEADER].copy_from_slice(&(length as u32).to_be_bytes());
    Ok(())
}

pub(super) fn decode<T: DeserializeOwned>(
    buffer: &mut BytesMut,
    limit: usize,
) -> Result<Option<Result<T, BadMessage>>, WireError> {
    let Some(&header) = buffer.first_chunk::<HEADER>() else { return Ok(None) };
    let length = u32::from_be_bytes(header) as usize;
    if length > limit {
        return Err(WireError::TooLarge(limit));
    }
    let Some(body) = buffer.get(HEADER..HEADER + length) else { return Ok(None) };
    // Without a limit, a ten-byte message can ask for an allocation of any size.
    let message = if length <= MAX_REQUEST {
        parse(body, config::standard().with_limit::<{ WIDEST_INTEGER * MAX_REQUEST }>())
    } else {
        parse(body, config::standard().with_limit::<{ WIDEST_INTEGER * MAX_EVENT }>())
    };
    buffer.advance(HEADER + length);
    Ok(Some(message))
}

fn parse<T: DeserializeOwned>(body: &[u8], config: impl Config) -> Result<T, BadMessage> {
    match bincode::serde::decode_from_slice(body, config) {
        Ok((message, used)) if used == body.len() => Ok(message),
        Ok(_) => Err(BadMessage::new("the frame goes on after its message")),
        Err(DecodeError::UnexpectedEnd { .. } | DecodeError::LimitExceeded) => {
            Err(BadMessage::new("the frame ends before its message does"))
        }
        Err(DecodeError::OtherString(cause)) => Err(BadMessage::new(cause)),
        Err(cause) => Err(BadMessage::new(format!("the frame is not a message: {cause}"))),
    }
}
