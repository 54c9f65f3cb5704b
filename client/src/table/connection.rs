//! A link that is made again when it breaks.

use std::future::pending;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use inarow_protocol::{ErrorCode, Event, Request, Token};
use tokio::time::{Instant, sleep};

use super::seat::Seat;
use crate::link::{Address, Link, LinkError, Welcome};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// A link that breaks within this time has not held...
const HOLDS_AFTER: Duration = Duration::from_secs(1);
/// ...and a server that drops so many in a row is faulty, and is left alone.
const MAX_RELAPSES: u32 = 5;

pub(super) enum News {
    Event(Event),
    /// The link broke. [`Connection::retry`] mends it; until then there is no more news.
    Lost(LinkError),
    /// The link is mended, and the server calls us by this name.
    Back(String),
    GaveUp(LinkError),
}

enum State {
    Up(Link),
    Down,
    Retrying(BoxFuture<'static, Result<(Link, Welcome), LinkError>>),
}

pub(super) struct Connection {
    state: State,
    /// Every address of the server, the one that answered first; none inside the process.
    addresses: Vec<Address>,
    pub(super) place: String,
    pub(super) seat: Seat,
    made_at: Instant,
    relapses: u32,
}

impl Connection {
    /// Says hello on a fresh link. `others` are further addresses of the same server.
    pub(super) async fn open(
        mut link: Link,
        others: Vec<Address>,
        name: &str,
        token: Option<Token>,
    ) -> Result<Self, LinkError> {
        let Welcome { name, token } = link.hello(name, token).await?;
        Ok(Self {
            addresses: link.address().cloned().into_iter().chain(others).collect(),
            place: link.place(),
            seat: Seat { server: link.peer(), name, token },
            state: State::Up(link),
            made_at: Instant::now(),
            relapses: 0,
        })
    }

    /// A failure is left for [`Connection::next`] to find, after the server's last words.
    pub(super) async fn send(&mut self, request: Request) {
        if let State::Up(link) = &mut self.state {
            let _ = link.send(request).await;
        }
    }

    /// Cancel-safe.
    pub(super) async fn next(&mut self) -> News {
        let (state, news) = match &mut self.state {
            State::Down => pending().await,
            State::Up(link) => match link.recv().await {
                Ok(Event::Error {
                    code: code @ (ErrorCode::Stopping | ErrorCode::Replaced),
                    message,
                }) => {
                    let place = self.place.clone();
                    (State::Down, News::Lost(LinkError::Refused { place, code, message }))
                }
                Ok(event) => return News::Event(event),
                Err(error) => (State::Down, News::Lost(error)),
            },
            State::Retrying(attempts) => match attempts.await {
                Ok((link, Welcome { name, token })) => {
                    (self.seat.token, self.made_at) = (token, Instant::now());
                    (State::Up(link), News::Back(name))
                }
                Err(error) => (State::Down, News::GaveUp(error)),
            },
        };
        self.state = state;
        news
    }

    /// Starts connecting again, for so long or for ever, unless that is of no use.
    pub(super) fn retry(&mut self, patience: Option<Duration>) -> bool {
        self.relapses = if self.made_at.elapsed() < HOLDS_AFTER { self.relapses + 1 } else { 0 };
        if self.relapses == MAX_RELAPSES {
            return false;
        }
        let Some((best, others)) = self.addresses.split_first() else { return false };
        let (best, others, seat) = (best.clone(), others.to_vec(), self.seat.clone());
        let deadline = patience.map(|patience| Instant::now() + patience);
        let attempts = async move {
            let mut pause = FIRST_PAUSE;
            loop {
                sleep(pause).await;
                pause = (pause * 2).min(LONGEST_PAUSE);
                let attempt = async {
                    let mut link = Link::connect_any(&best, &others).await?;
                    let welcome = link.hello(&seat.name, Some(seat.token.clone())).await?;
                    Ok::<_, LinkError>((link, welcome))
                };
                match attempt.await {
                    Err(error)
                        if error.may_pass() && deadline.is_none_or(|d| Instant::now() < d) => {}
                    outcome => return outcome,
                }
            }
        };
        self.state = State::Retrying(attempts.boxed());
        true
    }
}
