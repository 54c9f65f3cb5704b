//! A WebSocket's frames as JSON lines and back, so that all else is shared with plain sockets.

use std::io::{self, ErrorKind, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::{Buf, BufMut, Bytes, BytesMut};
use inarow_protocol::v2::{ErrorCode, Event};
use inarow_protocol::wire::MAX_REQUEST;
use tokio::io::{AsyncRead, ReadBuf};
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tungstenite::protocol::frame::{CloseFrame, Frame, FrameHeader};
use tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Error, Message};

use super::seal::{self, Seal, Share};

/// Room for any usual request. The library's own default would be most of a player's memory.
const BUFFER: usize = 256;

/// What reading fails with when a message is over the limit.
pub(super) const TOO_LARGE: ErrorKind = ErrorKind::FileTooLarge;

/// Turns the line from `start` to the buffer's end, if there is one, into a text frame.
pub(super) fn frame_line(buffer: &mut BytesMut, start: usize) {
    if let Some(length) = (buffer.len() - start).checked_sub(1) {
        frame(buffer, start, length, Data::Text);
    }
}

/// Turns the line from `start` to the buffer's end, if there is one, into a sealed binary frame.
pub(super) fn frame_sealed(buffer: &mut BytesMut, start: usize, seal: &mut Seal) {
    if let Some(length) = (buffer.len() - start).checked_sub(1) {
        buffer.truncate(start + length);
        let tag = seal.close(&mut buffer[start..]);
        buffer.extend_from_slice(tag.as_ref());
        frame(buffer, start, length + seal::TAG, Data::Binary);
    }
}

fn frame(buffer: &mut BytesMut, start: usize, length: usize, kind: Data) {
    let header = FrameHeader { opcode: OpCode::Data(kind), ..FrameHeader::default() };
    let text = start + header.len(length as u64);
    buffer.resize(text + length, 0);
    buffer.copy_within(start..start + length, text);
    header.format(length as u64, &mut &mut buffer[start..text]).expect("room was made for it");
}

pub(super) fn put_share(share: Share, buffer: &mut BytesMut) {
    put(Frame::message(share.to_vec(), OpCode::Data(Data::Binary), true), buffer);
}

pub(super) fn put_pong(payload: Bytes, buffer: &mut BytesMut) {
    put(Frame::pong(payload), buffer);
}

pub(super) fn put_close(code: CloseCode, buffer: &mut BytesMut) {
    put(Frame::close(Some(CloseFrame { code, reason: "".into() })), buffer);
}

/// The status with which a WebSocket is closed if this is its last event.
pub(super) fn status_after(event: &Event) -> CloseCode {
    let Event::Error(refusal) = event else { return CloseCode::Normal };
    match refusal.code {
        ErrorCode::Stopping => CloseCode::Away,
        ErrorCode::TooLarge => CloseCode::Size,
        ErrorCode::Busy | ErrorCode::Storage => CloseCode::Again,
        _ => CloseCode::Policy,
    }
}

fn put(frame: Frame, buffer: &mut BytesMut) {
    frame.format(&mut buffer.writer()).expect("the buffer grows");
}

/// Reads a stream of frames as one line for each message.
pub(super) struct Lines<Stream, OnPing> {
    stream: Stream,
    on_ping: OnPing,
    seal: Option<Box<Seal>>,
    context: WebSocketContext,
    unread: BytesMut,
    /// How the stream ends, once the lines before that are read.
    end: Option<io::Result<()>>,
    /// What to close with, if the other end has closed or broken the protocol.
    pub(super) status: Option<CloseCode>,
}

impl<Stream, OnPing: FnMut(Bytes)> Lines<Stream, OnPing> {
    pub(super) fn new(stream: Stream, seal: Option<Box<Seal>>, on_ping: OnPing) -> Self {
        let longest = MAX_REQUEST + seal.as_ref().map_or(0, |_| seal::TAG);
        let config = WebSocketConfig::default()
            .read_buffer_size(BUFFER)
            .max_frame_size(Some(longest))
            .max_message_size(Some(longest));
        let context = WebSocketContext::new(Role::Server, Some(config));
        Self { stream, on_ping, seal, context, unread: BytesMut::new(), end: None, status: None }
    }

    /// Says whether these bytes completed a message.
    fn take_in(&mut self, bytes: &[u8]) -> bool {
        let (mut arrived, before, mut ping) = (Arrived(bytes), self.unread.len(), None);
        while self.end.is_none() {
            match self.context.read(&mut arrived) {
                Ok(Message::Ping(payload)) => ping = Some(payload),
                Ok(Message::Pong(_)) => {}
                Ok(Message::Close(frame)) => {
                    self.status = Some(frame.map_or(CloseCode::Normal, |frame| frame.code));
                    self.end = Some(Ok(()));
                }
                Ok(message) => self.take_message(message.into_data()),
                Err(Error::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => break,
                Err(Error::Capacity(_)) => self.end = Some(Err(TOO_LARGE.into())),
                Err(Error::Utf8(_)) => self.fail(CloseCode::Invalid),
                Err(_) => self.fail(CloseCode::Protocol),
            }
        }
        // RFC 6455 lets one pong answer several pings.
        if let Some(payload) = ping {
            (self.on_ping)(payload);
        }
        self.unread.len() > before
    }

    fn fail(&mut self, status: CloseCode) {
        (self.status, self.end) = (Some(status), Some(Err(ErrorKind::InvalidData.into())));
    }

    fn take_message(&mut self, message: Bytes) {
        let mut sealed;
        let text = match &mut self.seal {
            Some(seal) => {
                sealed = Vec::from(message);
                seal.open(&mut sealed)
            }
            None => Some(&message[..]),
        };
        let Some(text) = text else { return self.fail(CloseCode::Invalid) };
        // To JSON a line break is white space.
        let flat = |&byte| if byte == b'\n' { b' ' } else { byte };
        self.unread.reserve(text.len() + 1);
        self.unread.extend(text.iter().map(flat).chain([b'\n']));
    }
}

impl<Stream: AsyncRead + Unpin, OnPing: FnMut(Bytes) + Unpin> AsyncRead for Lines<Stream, OnPing> {
    /// Like a socket, it fills `output` if that much has arrived.
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        output: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        while self.unread.len() < output.remaining() && self.end.is_none() {
            let mut space = [0; BUFFER];
            let mut input = ReadBuf::new(&mut space);
            match Pin::new(&mut self.stream).poll_read(context, &mut input) {
                Poll::Pending if self.unread.is_empty() => return Poll::Pending,
                Poll::Pending => break,
                Poll::Ready(Ok(())) if !input.filled().is_empty() => {
                    if !self.take_in(input.filled()) {
                        // Pings and fragments count against the rate, as blank lines do.
                        self.unread.put_u8(b'\n');
                        break;
                    }
                }
                Poll::Ready(end) => self.end = Some(end),
            }
        }
        if self.unread.is_empty() {
            return Poll::Ready(self.end.take().unwrap_or(Ok(())));
        }
        let length = self.unread.len().min(output.remaining());
        output.put_slice(&self.unread[..length]);
        self.unread.advance(length);
        if self.unread.is_empty() {
            self.unread = BytesMut::new();
        }
        Poll::Ready(Ok(()))
    }
}

/// Bytes that have arrived, as the library's stream. What it writes is dropped: only the driver
/// writes to the socket, or a pong could land inside an event.
struct Arrived<'a>(&'a [u8]);

impl Read for Arrived<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.0.read(buffer) }
    }
}

impl Write for Arrived<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    fn masked(frames: impl IntoIterator<Item = Frame>) -> BytesMut {
        let mut bytes = BytesMut::new();
        for mut frame in frames {
            frame.header_mut().mask = Some([1, 2, 3, 4]);
            put(frame, &mut bytes);
        }
        bytes
    }

    fn text(text: &str, is_final: bool) -> Frame {
        Frame::message(text.to_owned(), OpCode::Data(Data::Text), is_final)
    }

    #[tokio::test]
    async fn messages_become_lines_wherever_the_bytes_are_cut() {
        let rest = Frame::message("c", OpCode::Data(Data::Continue), true);
        let frames =
            [text("a\nb", false), Frame::ping("p"), rest, text("é", true), Frame::close(None)];
        let bytes = masked(frames);
        for cut in 0..bytes.len() {
            let (mut pings, mut read) = (Vec::new(), String::new());
            let stream = AsyncReadExt::chain(&bytes[..cut], &bytes[cut..]);
            Lines::new(stream, None, |ping| pings.push(ping))
                .read_to_string(&mut read)
                .await
                .unwrap();
            let lines: Vec<_> = read.lines().filter(|line| !line.is_empty()).collect();
            assert_eq!((lines, pings), (vec!["a bc", "é"], vec![Bytes::from("p")]), "{cut}");
        }
    }

    #[tokio::test]
    async fn the_limit_holds_for_a_message_in_fragments() {
        for (last, outcome) in [("", Ok(())), ("a", Err(TOO_LARGE))] {
            let rest = Frame::message(last, OpCode::Data(Data::Continue), true);
            let bytes = masked([text(&"a".repeat(MAX_REQUEST), false), rest]);
            let read = Lines::new(&bytes[..], None, drop).read_to_end(&mut Vec::new()).await;
            assert_eq!(read.map(drop).map_err(|cause| cause.kind()), outcome);
        }
    }

    #[test]
    fn a_line_is_framed_in_place_at_every_size_of_header() {
        for length in [1, 125, 126, 65_535, 65_536] {
            let line = "abcdefg".repeat(length)[..length].to_owned();
            let mut framed = BytesMut::from(format!("kept{line}\n").as_str());
            frame_line(&mut framed, 4);
            let mut expected = BytesMut::from("kept");
            put(text(&line, true), &mut expected);
            assert_eq!(framed, expected);
        }
    }
}
