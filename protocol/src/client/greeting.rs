//! From a fresh link to a `welcome`.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::error::{Cause, LinkError};
use super::link::Link;
use super::tcp::ANSWER_WITHIN;
use crate::text::MAX_NAME;
use crate::v2::{Envelope, ErrorCode, Event, Hello, Knows, Welcome};

/// The highest number that is tried after a name that is taken.
const LAST_NAMESAKE: u32 = 200;
const TOO_FAST_PAUSE: Duration = Duration::from_millis(250);

/// A link on which the server has let us in.
pub(super) struct Greeted {
    pub(super) link: Link,
    /// With the name that was taken, which may have a number.
    pub(super) hello: Hello,
    pub(super) welcome: Welcome,
}

/// Says hello. With `may_rename`, a name that is taken is tried with a number after it.
pub(super) async fn greet(
    mut link: Link,
    hello: &Hello,
    may_rename: bool,
) -> Result<Greeted, LinkError> {
    let (mut attempt, mut number) = (hello.clone(), 1);
    attempt.knows.get_or_insert_with(|| Knows::ALL.words());
    for _ in 0..2 * LAST_NAMESAKE {
        let error = match exchange(&mut link, &attempt).await {
            Ok(welcome) => {
                // A code works once, and has given the key its name.
                attempt.name = welcome.owns.clone().unwrap_or(attempt.name);
                return Ok(Greeted { link, hello: attempt.code(None), welcome });
            }
            Err(error) => error,
        };
        match error.code() {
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
    link.send(Envelope::plain(hello.clone())).await;
    let answer = timeout(ANSWER_WITHIN, link.recv()).await;
    match answer.map_err(|_| link.error(Cause::Silent))??.message {
        Event::Welcome(welcome) => Ok(welcome),
        Event::Error(refusal) => Err(link.error(Cause::Refused(refusal))),
        _ => Err(link.error(Cause::Garbled("it did not answer hello".into()))),
    }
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
