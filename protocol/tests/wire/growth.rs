//! What either end makes of another release's messages.

use inarow_protocol::v2::{self, Activity, PlayerListing, Players};

use serde_json::Value;

use super::*;

fn event(encoding: Encoding, bytes: &[u8]) -> v2::Event {
    Codec::v2_client(encoding).decode(&mut bytes.into()).unwrap().unwrap().unwrap()
}

#[test]
fn a_hello_of_version_1_can_be_read_to_be_refused() {
    let hello = Ok(v2::Hello::new(1_u32, "a").into());
    assert_eq!(request(Encoding::Bincode, &frame(&[0, 1, 1, b'a', 0])), hello);
}

#[test]
fn unknown_events_fields_and_values_are_skipped() {
    let unknown = [br#"{"type":"confetti","colours":[1,2]}"#, &b"\n"[..]].concat();
    assert_eq!(event(Encoding::Json, &unknown), v2::Event::Unknown);
    assert_eq!(event(Encoding::Bincode, &frame(&[200, 1, 2])), v2::Event::Unknown);

    let players = Players::new([PlayerListing::new("a", Activity::Unknown)]).count(9_u32).into();
    let json =
        r#"{"type":"players","players":[{"name":"a","state":"dancing","hat":1}],"count":9,"x":{}}"#;
    assert_eq!(event(Encoding::Json, format!("{json}\n").as_bytes()), players);
    let row = [1, b'a', 99, 0, 0, 0, 0, 7, 7];
    let body = [&[18, 1, row.len() as u8], &row[..], &[9, 0, 0, 7, 7]].concat();
    assert_eq!(event(Encoding::Bincode, &frame(&body)), players);
}

#[test]
fn a_request_may_stop_short_only_of_optional_fields() {
    let read = |body: &[u8]| request(Encoding::Bincode, &frame(body));
    assert_eq!(read(&[3, 1, 1]), Ok(v2::Move::new("b2".parse::<Cell>().unwrap()).into()));
    for body in [&[3][..], &[3, 1], &[3, 1, 1, 1], &[200]] {
        assert!(read(body).is_err(), "{body:?}");
    }
}

#[test]
fn a_field_that_comes_twice_is_refused() {
    for line in [r#"{"type":"move","cell":"a1","cell":"b2"}"#, r#"{"type":"ping","type":"top"}"#] {
        assert!(request(Encoding::Json, format!("{line}\n").as_bytes()).is_err(), "{line}");
    }
}

#[test]
fn every_text_of_an_event_can_be_made_printable() {
    let listing = |name: &str| Players::new([PlayerListing::new(name, Activity::Idle)]);
    let hostile = v2::Event::from(listing(&format!("\x1b{}", "a".repeat(99))));
    assert_eq!(hostile.printable(), listing(&"a".repeat(48)).into());
}

/// Each sample sets every field. A change to the snapshots may only append.
#[test]
fn every_message_keeps_its_bytes() {
    fn check<T>(codec: fn(Encoding) -> Codec<T>, lines: &str) -> (Vec<T>, Result<T, BadMessage>)
    where
        T: Serialize + DeserializeOwned + PartialEq + Debug,
    {
        let read =
            |encoding, bytes: &[u8]| codec(encoding).decode(&mut bytes.into()).unwrap().unwrap();
        let mut messages = Vec::new();
        for line in lines.split_inclusive('\n') {
            let message = read(Encoding::Json, line.as_bytes()).unwrap();
            assert_eq!(encoded(Encoding::Json, &message), line.as_bytes());
            let packed = encoded(Encoding::Bincode, &message);
            assert_eq!(usize::from(packed[4]), messages.len(), "{line}");
            assert_eq!(read(Encoding::Bincode, &packed).as_ref(), Ok(&message));
            messages.push(message);
        }
        let after_the_last = read(Encoding::Bincode, &frame(&[messages.len() as u8]));
        (messages, after_the_last)
    }
    let (requests, next) = check(Codec::v2_server, include_str!("requests.jsonl"));
    assert!(next.unwrap_err().to_string().contains("variant index"));
    insta::assert_snapshot!("requests", both_ways(&requests));
    let (events, next) = check(Codec::v2_client, include_str!("events.jsonl"));
    assert_eq!(next, Ok(v2::Event::Unknown));
    insta::assert_snapshot!("events", both_ways(&events));
}

/// The page's types are checked against this snapshot, for the fields that are always there.
#[test]
fn every_event_is_also_shown_without_its_optional_fields() {
    fn paths(value: &Value, path: &str) -> Vec<(String, String)> {
        let below = |name: String, value| paths(value, &format!("{path}/{name}"));
        match value {
            Value::Array(rows) => {
                (0..).zip(rows).flat_map(|(at, row)| below(format!("{at}"), row)).collect()
            }
            Value::Object(fields) => (fields.iter())
                .flat_map(|(name, value)| {
                    [vec![(path.into(), name.clone())], below(name.clone(), value)].concat()
                })
                .collect(),
            _ => Vec::new(),
        }
    }
    let read = |value: &Value| {
        Codec::v2_client(Encoding::Json).decode(&mut format!("{value}\n").as_str().into())
    };
    let written = |value: &Value| Some(encoded(Encoding::Json, &read(value).ok()??.ok()?));
    let mut least = BytesMut::new();
    for line in include_str!("events.jsonl").lines() {
        let mut event: Value = line.parse().unwrap();
        for (path, field) in paths(&event, "") {
            let mut without = event.clone();
            let Some(Value::Object(fields)) = without.pointer_mut(&path) else { continue };
            // A list is always sent, and its rows have fields of their own to try.
            let is_rows = fields.shift_remove(&field).is_some_and(|it| it[0].is_object());
            if !is_rows && written(&without).is_some() {
                event = without;
            }
        }
        least.unsplit(written(&event).unwrap());
    }
    insta::assert_snapshot!("least_events", str::from_utf8(&least).unwrap());
}
