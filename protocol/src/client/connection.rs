//! A link that is made again when it breaks, and the game that is played over it.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::time::{Instant, sleep};

use super::error::{Cause, LinkError};
use super::greeting::{Greeted, greet};
use super::{Address, Fingerprint, Link, Mirror};
use crate::v2::{Envelope, ErrorCode, Event, Hello, Request, RequestId, Welcome};

/// A server's grace period by default.
const PATIENCE: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// A link that breaks within this time has not held.
const HOLDS_AFTER: Duration = Duration::from_secs(1);
/// A server is taken to be faulty, and left alone, once so many links in a row have not held.
const MAX_RELAPSES: u32 = 5;

/// What a connection has to tell.
#[derive(Debug)]
#[non_exhaustive]
pub enum Update {
    /// The server said this. Its texts are printable, and [`Connection::game`] has taken it in.
    Event(Event),
    /// An event like any other, which answers the request that [`Connection::ask`] sent with this
    /// id.
    Answer(RequestId, Event),
    /// The link broke, and is being made again. Requests are dropped until it is.
    Lost(LinkError),
    /// The link is mended. If [`Welcome::seated`], `started` follows; a seek, a challenge or a
    /// place among the spectators has to be asked for again. The chat that was missed is told.
    Back,
}

enum State {
    Up(Link),
    Retrying(BoxFuture<'static, Result<Greeted, LinkError>>),
    Closed,
}

/// A client at a server.
pub struct Connection {
    state: State,
    hello: Hello,
    welcome: Welcome,
    game: Option<Mirror>,
    place: String,
    peer: Option<SocketAddr>,
    fingerprint: Option<Fingerprint>,
    patience: Option<Duration>,
    made_at: Instant,
    relapses: u32,
}

impl Connection {
    /// Says hello. It fails if another key owns the name.
    pub async fn open(link: Link, hello: Hello) -> Result<Self, LinkError> {
        Ok(Self::of(greet(link, &hello, false).await?))
    }

    /// Says hello, and if another key owns the name takes the first of `name2`, `name3`… that is
    /// free or ours.
    pub async fn open_renaming(link: Link, hello: Hello) -> Result<Self, LinkError> {
        Ok(Self::of(greet(link, &hello, true).await?))
    }

    fn of(Greeted { link, hello, welcome }: Greeted) -> Self {
        Self {
            place: link.place(),
            peer: link.peer(),
            fingerprint: link.address().and_then(Address::fingerprint),
            state: State::Up(link),
            hello: hello.heard(welcome.said),
            welcome,
            game: None,
            patience: Some(PATIENCE),
            made_at: Instant::now(),
            relapses: 0,
        }
    }

    /// Sets how long a lost link is tried again: 60 seconds at first, and with `None` for ever.
    pub fn set_patience(&mut self, patience: Option<Duration>) {
        self.patience = patience;
    }

    /// The name that we ask for, with the number that [`Connection::open_renaming`] gave it. Others
    /// see the one in [`Connection::welcome`].
    pub fn name(&self) -> &str {
        &self.hello.name
    }

    /// The server's latest answer to `hello`: our name and the house's game.
    pub fn welcome(&self) -> &Welcome {
        &self.welcome
    }

    /// The game that we play or watch, or that has just ended.
    pub fn game(&self) -> Option<&Mirror> {
        self.game.as_ref()
    }

    /// The server, as a message names it.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// The IP address and port that first answered; none inside the process.
    pub fn peer(&self) -> Option<SocketAddr> {
        self.peer
    }

    /// The server's fingerprint; none inside the process, or without TLS.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.fingerprint
    }

    /// Sends a request. It fails only once [`Connection::next`] has: that is where a link that has
    /// just broken shows.
    pub async fn send(&mut self, request: impl Into<Request>) -> Result<(), LinkError> {
        self.post(Envelope::plain(request)).await
    }

    /// Sends a request whose answer or refusal comes as an [`Update::Answer`] with this id, unless
    /// the link is lost first. It fails at a server of inarow 0.1, which knows no ids.
    pub async fn ask(
        &mut self,
        id: RequestId,
        request: impl Into<Request>,
    ) -> Result<(), LinkError> {
        if !self.welcome.ids {
            return Err(self.error(Cause::NoIds));
        }
        self.post(Envelope::new(id, request)).await
    }

    async fn post(&mut self, request: Envelope<Request>) -> Result<(), LinkError> {
        match &mut self.state {
            State::Up(link) => link.send(request).await,
            State::Retrying(_) => {}
            State::Closed => return Err(self.error(Cause::Closed)),
        }
        Ok(())
    }

    /// Waits for the next thing to happen; cancel-safe. Meanwhile it pings a quiet server, and
    /// calls the link lost after 25 seconds of silence. An error is final.
    pub async fn next(&mut self) -> Result<Update, LinkError> {
        let event = match &mut self.state {
            State::Closed => return Err(self.error(Cause::Closed)),
            State::Retrying(attempts) => {
                let outcome = attempts.await;
                self.state = State::Closed;
                let Greeted { link, welcome, .. } = outcome?;
                (self.state, self.welcome) = (State::Up(link), welcome);
                (self.game, self.made_at) = (None, Instant::now());
                return Ok(Update::Back);
            }
            State::Up(link) => link.recv().await,
        };
        match event.and_then(|Envelope { id, message }| Ok((id, self.take_in(message)?))) {
            Ok((Some(id), event)) => Ok(Update::Answer(id, event)),
            Ok((None, event)) => Ok(Update::Event(event)),
            Err(error) if self.retry(&error) => Ok(Update::Lost(error)),
            Err(error) => Err(error),
        }
    }

    fn take_in(&mut self, event: Event) -> Result<Event, LinkError> {
        use ErrorCode::{Kicked, Replaced, Stopping};
        let impossible =
            |what| LinkError { place: self.place.clone(), cause: Cause::Impossible(what) };
        match (&event, &mut self.game) {
            (Event::Error(refusal), _) if matches!(refusal.code, Stopping | Replaced | Kicked) => {
                return Err(self.error(Cause::Refused(refusal.clone())));
            }
            (Event::Chat(chat), _) => self.hello.heard = Some(chat.number),
            (Event::Started(started), game) => {
                *game = Some(Mirror::new(started).map_err(impossible)?)
            }
            (Event::Aborted(aborted), Some(game)) if game.id == aborted.game => self.game = None,
            (Event::Cancelled | Event::Waiting(_), Some(game)) if !game.is_playing() => {
                self.game = None
            }
            (_, Some(game)) => game.apply(&event).map_err(impossible)?,
            (_, None) => {}
        }
        Ok(event)
    }

    fn error(&self, cause: Cause) -> LinkError {
        LinkError { place: self.place.clone(), cause }
    }

    /// Drops the link, and starts connecting again unless that is of no use.
    fn retry(&mut self, error: &LinkError) -> bool {
        let State::Up(link) = std::mem::replace(&mut self.state, State::Closed) else {
            return false;
        };
        self.relapses = if self.made_at.elapsed() < HOLDS_AFTER { self.relapses + 1 } else { 0 };
        let is_worth_it = error.may_pass() && self.relapses < MAX_RELAPSES;
        let Some(tcp) = link.tcp().filter(|_| is_worth_it) else { return false };
        let (best, encoding, others) = (tcp.address.clone(), tcp.encoding, link.others.clone());
        let hello = self.hello.clone().token(self.welcome.token.clone());

        let deadline = self.patience.and_then(|patience| Instant::now().checked_add(patience));
        let attempts = async move {
            let mut pause = FIRST_PAUSE;
            loop {
                sleep(pause).await;
                pause = (pause * 2).min(LONGEST_PAUSE);
                let attempt = async {
                    let link = Link::connect_any(&best, &others).await?;
                    greet(link.with_encoding(encoding), &hello, false).await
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
