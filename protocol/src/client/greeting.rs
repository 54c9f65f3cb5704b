//! From a fresh link to a `welcome`, in whichever version the server speaks.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::error::{Cause, LinkError};
use super::link::{Link, Transport};
use super::tcp::{ANSWER_WITHIN, Tcp};
use crate::WIRE_VERSION;
use crate::text::MAX_NAME;
use crate::v2::{ErrorCode, Event, Hello, Key, Refusal, Request, Welcome};

/// The highest number that is tried after a name that is taken.
const LAST_NAMESAKE: u32 = 200;
const TOO_FAST_PAUSE: Duration = Duration::from_millis(250);

/// A link on which the server has let us in.
pub(super) struct Greeted {
    pub(super) link: Link,
    /// With the name that was taken, which may have a number.
    pub(super) hello: Hello,
    pub(super) welcome: Welcome,
    /// Events that were read to learn whether a seat was held.
    pub(super) early: VecDeque<Event>,
}

/// Says hello. With `may_rename`, a name that is taken is tried with a number after it.
pub(super) async fn greet(
    mut link: Link,
    hello: &Hello,
    may_rename: bool,
) -> Result<Greeted, LinkError> {
    // The server would refuse it as an old server refuses version 2, and we would fall back.
    if let Err(fault) = hello.key.iter().chain(&hello.organiser).try_for_each(Key::check) {
        let refusal = Refusal::new(ErrorCode::BadMessage, fault.to_string());
        return Err(link.error(Cause::Refused(refusal)));
    }
    let (mut attempt, mut number) = (hello.clone(), 1);
    for _ in 0..2 * LAST_NAMESAKE {
        let error = match exchange(&mut link, &attempt).await {
            Ok(welcome) => {
                return Ok(Greeted { link, hello: attempt, welcome, early: VecDeque::new() });
            }
            Err(error) => error,
        };
        match error.code() {
            Some(ErrorCode::BadVersion | ErrorCode::BadMessage) if link.tcp().is_some() => {
                return greet_in_version_1(link, hello).await;
            }
            Some(ErrorCode::NameTaken) if may_rename && number < LAST_NAMESAKE => {
                number += 1;
                attempt.name = numbered(&hello.name, number);
            }
            Some(ErrorCode::TooFast) => sleep(TOO_FAST_PAUSE).await,
            _ => return Err(error),
        }
    }
    Err(link.error(Cause::Silent))
}

fn numbered(name: &str, number: u32) -> String {
    let number = number.to_string();
    let stem: String = name.chars().take(MAX_NAME - number.len() - 1).collect();
    let gap = if stem.ends_with(|last: char| last.is_ascii_digit()) { "-" } else { "" };
    format!("{stem}{gap}{number}")
}

async fn exchange(link: &mut Link, hello: &Hello) -> Result<Welcome, LinkError> {
    link.send(hello.clone().into()).await;
    match answer(link).await? {
        Event::Welcome(welcome) => Ok(welcome),
        Event::Error(refusal) => Err(link.error(Cause::Refused(refusal))),
        _ => Err(link.error(Cause::Garbled("it did not answer hello".into()))),
    }
}

async fn answer(link: &mut Link) -> Result<Event, LinkError> {
    timeout(ANSWER_WITHIN, link.recv()).await.unwrap_or_else(|_| Err(link.error(Cause::Silent)))
}

/// An old server has hung up on version 2, so this takes a new socket.
async fn greet_in_version_1(mut link: Link, hello: &Hello) -> Result<Greeted, LinkError> {
    if let Transport::Tcp(tcp) = &mut link.transport {
        let encoding = tcp.encoding;
        **tcp = Tcp::connect(&tcp.address, &[]).await?;
        tcp.speak(WIRE_VERSION, encoding);
    }
    let (mut welcome, mut early) = (exchange(&mut link, hello).await?, VecDeque::new());
    // Its `welcome` does not say whether a seat was held, but `started` comes before a `pong`.
    if hello.token.is_some() {
        link.send(Request::Ping).await;
        loop {
            match answer(&mut link).await? {
                Event::Pong => break,
                event if early.len() < 100 => early.push_back(event),
                _ => return Err(link.error(Cause::Garbled("it did not answer ping".into()))),
            }
        }
        welcome.seated = early.iter().any(|event| matches!(event, Event::Started(_)));
    }
    Ok(Greeted { link, hello: hello.clone(), welcome, early })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_name_fits_and_keeps_its_own_digits_apart() {
        assert_eq!(numbered("student", 2), "student2");
        assert_eq!(numbered("pc1", 2), "pc1-2");
        assert_eq!(numbered(&"1".repeat(MAX_NAME), 10).chars().count(), MAX_NAME);
    }
}
