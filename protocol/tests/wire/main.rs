//! The two codecs: their bytes, their limits, and what they make of bad input.

mod growth;

use std::fmt::{Debug, Write};

use bytes::BytesMut;
use inarow_protocol::v2::{self, Chat, Envelope, Event, Request, RequestId, Say, Seek};
use inarow_protocol::wire::{BadMessage, Codec, Encoding, MAX_EVENT, MAX_REQUEST, WireError};
use inarow_protocol::{Cell, text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::codec::{Decoder, Encoder};

const ENCODINGS: [Encoding; 2] = [Encoding::Bincode, Encoding::Json];

fn encoded(encoding: Encoding, message: &impl Serialize) -> BytesMut {
    let mut bytes = BytesMut::new();
    Codec::v2_server(encoding).encode(message, &mut bytes).unwrap();
    bytes
}

fn request(encoding: Encoding, bytes: &[u8]) -> Result<Request, BadMessage> {
    Codec::v2_server(encoding).decode(&mut bytes.into()).unwrap().unwrap()
}

fn frame(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_be_bytes(), body].concat()
}

fn both_ways(messages: &[impl Serialize]) -> String {
    let mut text = String::new();
    for message in messages {
        text += str::from_utf8(&encoded(Encoding::Json, message)).unwrap();
        encoded(Encoding::Bincode, message).iter().for_each(|b| write!(text, " {b:02x}").unwrap());
        text += "\n";
    }
    text
}

/// One of each message, with every field set.
fn samples<T: DeserializeOwned>(codec: fn(Encoding) -> Codec<T>, lines: &str) -> Vec<T> {
    let (mut codec, mut bytes) = (codec(Encoding::Json), BytesMut::from(lines));
    std::iter::from_fn(|| codec.decode(&mut bytes).unwrap()).map(Result::unwrap).collect()
}

fn requests() -> Vec<Request> {
    samples(Codec::v2_server, include_str!("requests.jsonl"))
}

#[test]
fn messages_survive_being_cut_anywhere() {
    fn check<T>(mut codec: Codec<T>, encoding: Encoding, messages: &[T])
    where
        T: Serialize + DeserializeOwned + PartialEq + Debug,
    {
        let stream: Vec<u8> = messages.iter().flat_map(|m| encoded(encoding, m)).collect();
        for size in [1, 2, 3, 7, 64, stream.len()] {
            let (mut buffer, mut read) = (BytesMut::new(), Vec::new());
            for piece in stream.chunks(size) {
                buffer.extend_from_slice(piece);
                while let Some(message) = codec.decode(&mut buffer).unwrap() {
                    read.push(message.unwrap());
                }
            }
            assert_eq!((&read[..], buffer.len()), (messages, 0));
        }
    }
    for encoding in ENCODINGS {
        check(Codec::v2_server(encoding), encoding, &requests());
        check(
            Codec::v2_client(encoding),
            encoding,
            &samples(Codec::v2_client, include_str!("events.jsonl")),
        );
    }
}

#[test]
fn a_request_may_reach_the_limit_and_is_refused_as_soon_as_it_passes_it() {
    for (encoding, framing) in [(Encoding::Bincode, 4), (Encoding::Json, 1)] {
        let chat = |length| Request::Chat(Say::new("a".repeat(length)));
        let longest = MAX_REQUEST + framing + 1000 - encoded(encoding, &chat(1000)).len();
        assert_eq!(request(encoding, &encoded(encoding, &chat(longest))), Ok(chat(longest)));

        let mut over = encoded(encoding, &chat(longest + 1));
        over.truncate(if encoding == Encoding::Json { MAX_REQUEST + 1 } else { 4 });
        let refusal = Codec::v2_server(encoding).decode(&mut over);
        assert!(matches!(refusal, Err(WireError::TooLarge(MAX_REQUEST))));
    }
}

#[test]
fn a_client_has_its_own_limit() {
    for encoding in ENCODINGS {
        let chat = |length| encoded(encoding, &Event::from(Chat::new("a", "a".repeat(length))));
        let mut codec = Codec::v2_client(encoding);
        assert!(matches!(codec.decode(&mut chat(MAX_EVENT - 100)), Ok(Some(Ok(_)))));
        assert!(matches!(codec.decode(&mut chat(MAX_EVENT)), Err(WireError::TooLarge(MAX_EVENT))));
    }
}

#[test]
fn json_is_read_as_people_and_libraries_write_it() {
    let seek = Request::Seek(Seek::new().room("é".to_owned()));
    for line in [
        "{\"room\":\"é\",\"type\":\"seek\"}\r\n",
        "\u{feff}\n \r\n { \"type\" : \"seek\", \"room\" : \"\\u00e9\" } \n",
        "{\"type\":\"s\\u0065ek\",\"room\":\"é\",\"side\":null,\"extra\":{\"type\":[1]}}\n",
    ] {
        assert_eq!(request(Encoding::Json, line.as_bytes()), Ok(seek.clone()), "{line}");
    }
}

#[test]
fn a_fraction_is_read_from_json_as_it_was_written() {
    for seconds in 1..=600 {
        let minutes = f64::from(seconds) / 60.0;
        let line = format!(
            "{{\"type\":\"create_tournament\",\"format\":\"arena\",\"minutes\":{minutes}}}\n"
        );
        let read = Codec::v2_server(Encoding::Json).decode(&mut line.as_str().into()).unwrap();
        let Some(Ok(v2::Request::CreateTournament(create))) = read else { panic!("{read:?}") };
        assert_eq!(create.minutes, Some(minutes));
    }
}

#[test]
fn a_bad_message_is_explained_and_the_next_is_read() {
    let json = |line: &str| (Encoding::Json, format!("{line}\n").into_bytes());
    let bincode = |body: &[u8]| (Encoding::Bincode, frame(body));
    for ((encoding, bytes), cause) in [
        (json("hello?"), "not a JSON object"),
        (json(r#"{"type":"ping"} x"#), "not a JSON object"),
        (json(&format!("{{\"a\":{}", "[".repeat(3000))), "not a JSON object"),
        (json(r#"["ping"]"#), "one \"type\""),
        (json(r#"{"type":7}"#), "one \"type\""),
        (json(r#"{"type":"dance"}"#), "`dance`"),
        (json(r#"{"type":"move"}"#), "`cell`"),
        (json(r#"{"type":"seek","rules":"3,3,4"}"#), "longer side"),
        (bincode(&[]), "ends before"),
        (bincode(&[3, 26, 0, 0]), "is not a cell"),
        (bincode(&[1, 1, 3, 3, 9, 0, 0, 0, 0, 0, 0, 0]), "3 to 8"),
        (bincode(&[8, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]), "ends before"),
        (bincode(&[0xff]), "not a message"),
    ] {
        let mut buffer = BytesMut::from(&bytes[..]);
        buffer.unsplit(encoded(encoding, &Request::Ping));
        let mut next = || Codec::v2_server(encoding).decode(&mut buffer).unwrap().unwrap();
        let refusal = next().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(next(), Ok(Request::Ping));
    }
}

#[test]
fn an_id_travels_with_its_message_and_with_one_that_is_refused() {
    let read = |encoding, bytes: &[u8]| {
        let decoded = Codec::v2_server(encoding).read(&mut bytes.into());
        let Envelope { id, message } = decoded.unwrap().unwrap();
        (id.map(|RequestId(id)| id), message.map_err(|cause| cause.to_string()))
    };
    let forms = [frame(&[250, 0xfb, 44, 1, 11]), b"{\"type\":\"ping\",\"id\":300}\n".into()];
    for (encoding, bytes) in ENCODINGS.into_iter().zip(forms) {
        let (ping, mut written) =
            (Envelope::<Request>::new(RequestId(300), Request::Ping), BytesMut::new());
        Codec::v2_client(encoding).write(ping, &mut written).unwrap();
        assert_eq!(written, bytes);
        assert_eq!(read(encoding, &bytes), (Some(300), Ok(Request::Ping)));
    }
    assert!(matches!(read(Encoding::Bincode, &frame(&[250, 7, 200])), (Some(7), Err(_))));
    assert!(matches!(read(Encoding::Bincode, &frame(&[250])), (None, Err(_))));
    let json = |line: &str| read(Encoding::Json, format!("{line}\n").as_bytes());
    for line in [r#"{"type":"dance","id":7}"#, r#"{"id":7}"#, r#"{"type":"move","id":7}"#] {
        assert!(matches!(json(line), (Some(7), Err(_))), "{line}");
    }
    assert_eq!(json(r#"{"type":"ping","id":null}"#), (None, Ok(Request::Ping)));
    for id in ["-1", "1.5", r#""a""#, r#"1,"id":2"#] {
        let (id, refusal) = json(&format!(r#"{{"type":"ping","id":{id}}}"#));
        assert!(id.is_none() && refusal.unwrap_err().contains("whole number"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_damaged_request_is_read_or_refused_in_plain_words(
        sample in proptest::sample::select(requests()),
        encoding in proptest::sample::select(&ENCODINGS[..]),
        damage in proptest::collection::vec(any::<(proptest::sample::Index, u8)>(), 1..4),
    ) {
        let mut bytes = encoded(encoding, &sample);
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        match Codec::v2_server(encoding).decode(&mut bytes) {
            Ok(Some(Ok(read))) => assert_eq!(request(encoding, &encoded(encoding, &read)), Ok(read)),
            Ok(Some(Err(cause))) => assert!(!cause.to_string().contains(text::is_control)),
            Ok(None) | Err(_) => {}
        }
    }
}
