//! The one task that owns the hub. It hands it all that has arrived, stores the changes in one
//! transaction, and only then lets the events out.

mod outlets;
#[cfg(test)]
mod tests;
mod timeline;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use inarow_protocol::{ErrorCode, Event, Request};
use tokio::sync::mpsc::{Receiver, UnboundedReceiver};
use tokio::time::{Instant, sleep_until};

use self::outlets::Outlets;
use self::timeline::Timeline;
use crate::bots::Bots;
use crate::hub::{Action, ConnId, Departure, Hub, Input, Origin, Secret};
use crate::message::{Inbox, Message, next_conn};
use crate::metrics::Figures;
use crate::store::{Store, StoreError};

/// The most messages from each channel between two transactions.
const MAX_BATCH: usize = 512;

/// How often a database that cannot be written is tried again.
const RETRY: Duration = Duration::from_millis(500);

/// The longest sleep; a deadline may be further off than an `Instant` can say.
const NAP: Duration = Duration::from_secs(3600);

const STALLED: &str = "the server cannot write to its disk, so games and clocks stand still: wait, \
                       and tell whoever runs it";

pub(crate) struct Driver {
    hub: Hub,
    store: Option<Store>,
    bots: Bots,
    outlets: Outlets,
    /// Time stands still while changes wait for a database that cannot be written.
    timeline: Timeline,
    next_retry: Instant,
    faults: u64,
    stopping: bool,
}

impl Driver {
    pub(crate) fn new(hub: Hub, store: Option<Store>, bots: Bots, inbox: Inbox) -> Self {
        let (outlets, timeline, next_retry) =
            (Outlets::new(inbox), Timeline::new(), Instant::now());
        Self { hub, store, bots, outlets, timeline, next_retry, faults: 0, stopping: false }
    }

    pub(crate) async fn run(
        mut self,
        mut from_sockets: Receiver<Message>,
        mut from_within: UnboundedReceiver<Message>,
    ) {
        let (mut remote, mut local) = (Vec::new(), Vec::new());
        let mut alarm = Box::pin(sleep_until(Instant::now()));
        while !self.stopping {
            tokio::select! {
                _ = from_sockets.recv_many(&mut remote, MAX_BATCH) => {}
                _ = from_within.recv_many(&mut local, MAX_BATCH) => {}
                () = &mut alarm => {}
            }
            self.timeline.tick(Instant::now());
            self.guarded(None, Hub::advance);
            remote.drain(..).chain(local.drain(..)).for_each(|message| self.take(message));
            self.settle();
            // An alarm that rings early costs less than moving it at every move.
            let wake = self.next_wake();
            if alarm.is_elapsed() || wake < alarm.deadline() {
                alarm.as_mut().reset(wake);
            }
        }
        drop((from_sockets, from_within));
        self.stop().await;
    }

    fn next_wake(&self) -> Instant {
        if self.timeline.is_frozen() {
            return self.next_retry;
        }
        let wait = self.hub.next_deadline().map(|due| due.saturating_sub(self.timeline.now()));
        self.timeline.instant() + wait.unwrap_or(NAP).min(NAP)
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Input(input) if self.timeline.is_frozen() => self.take_stalled(input),
            Message::Input(input) => self.handle(input),
            Message::Accepted(stream) => {
                let conn = next_conn();
                self.outlets.add_socket(conn, stream);
                self.admit(conn, Origin::Socket);
            }
            Message::Linked(conn, events) => {
                self.outlets.add_local(conn, events);
                self.admit(conn, Origin::Local);
            }
            Message::Speaks(conn, encoding) => self.outlets.set_encoding(conn, encoding),
            Message::Writable(conn) => self.outlets.unblock(conn),
            Message::Report(reply) => drop(reply.send(self.figures())),
            Message::Stop => self.stopping = true,
        }
    }

    fn admit(&mut self, conn: ConnId, origin: Origin) {
        match Secret::random() {
            Ok(secret) => self.handle(Input::Opened(conn, origin, secret)),
            Err(cause) => {
                tracing::error!(%cause, "no random bits for a token");
                self.outlets.close(conn);
            }
        }
    }

    fn handle(&mut self, input: Input) {
        let conn = if let Input::Request(conn, _) = input { Some(conn) } else { None };
        self.guarded(conn, |hub, now| hub.handle(now, input));
    }

    /// A panic in the hub costs the connection that brought it about, and not the server.
    fn guarded(&mut self, conn: Option<ConnId>, act: impl FnOnce(&mut Hub, Duration)) {
        let now = self.timeline.now();
        if catch_unwind(AssertUnwindSafe(|| act(&mut self.hub, now))).is_err() {
            tracing::error!(?conn, "the hub panicked");
            self.faults += 1;
            if let Some(conn) = conn {
                self.handle(Input::Closed(conn, Departure::Left));
            }
        }
    }

    /// Requests are refused without the hub, so that what waits for the disk cannot pile up.
    fn take_stalled(&mut self, input: Input) {
        match input {
            Input::Request(conn, Request::Ping) => self.outlets.send(conn, Event::Pong),
            Input::Request(conn, request) => {
                self.outlets.send(conn, stalled());
                if matches!(request, Request::Hello { .. }) {
                    self.take_stalled(Input::Closed(conn, Departure::Left));
                }
            }
            Input::Unusable(conn, code, message) => {
                self.outlets.send(conn, Event::Error { code, message });
            }
            Input::Closed(conn, _) => {
                self.outlets.close(conn);
                self.handle(input);
            }
            Input::Opened(..) | Input::Answered(_) => self.handle(input),
        }
    }

    /// Carries out the hub's effects, and those of the connections that break meanwhile.
    fn settle(&mut self) {
        loop {
            if self.keep_changes() {
                for action in self.hub.effects().actions.drain(..) {
                    match action {
                        Action::Send(conn, event) => self.outlets.send(conn, event),
                        Action::Close(conn) => self.outlets.close(conn),
                        Action::Ask(question) => self.bots.ask(*question),
                        Action::Withdraw(game) => self.bots.withdraw(game),
                    }
                }
            }
            let broken = self.outlets.flush();
            if broken.is_empty() {
                return;
            }
            broken.into_iter().for_each(|(conn, how)| self.handle(Input::Closed(conn, how)));
        }
    }

    /// Says whether everything is stored, so that its events may go out.
    fn keep_changes(&mut self) -> bool {
        if self.timeline.is_frozen() && self.timeline.instant() < self.next_retry {
            return false;
        }
        let changes = &mut self.hub.effects().changes;
        if let Some(store) = &mut self.store
            && !changes.is_empty()
            && let Err(cause) = store.write(changes)
        {
            self.stall(&cause);
            return false;
        }
        changes.clear();
        if self.timeline.thaw() {
            tracing::info!("the database can be written again, and the games go on");
        }
        true
    }

    fn stall(&mut self, cause: &StoreError) {
        self.next_retry = Instant::now() + RETRY;
        if !self.timeline.freeze() {
            return;
        }
        tracing::error!("{cause}. Games and clocks stand still until it can be written");
        let mut waiting: Vec<ConnId> = (self.hub.effects().actions.iter())
            .filter_map(
                |action| if let Action::Send(conn, _) = action { Some(*conn) } else { None },
            )
            .collect();
        waiting.sort_unstable();
        waiting.dedup();
        waiting.into_iter().for_each(|conn| self.outlets.send(conn, stalled()));
    }

    async fn stop(mut self) {
        self.guarded(None, Hub::keep_clocks);
        self.next_retry = self.timeline.instant();
        self.settle();
        let message = match self.store.take() {
            Some(_) => "the server is stopping, and keeps its games: come back when it runs again",
            None => "the server is stopping, and its games end with it",
        };
        let last = Event::Error { code: ErrorCode::Stopping, message: message.into() };
        self.outlets.close_all(&last).await;
    }

    fn figures(&self) -> Figures {
        Figures {
            tally: self.hub.tally(),
            waiting: self.hub.waiting(),
            bots: self.bots.load(),
            stalled: self.timeline.is_frozen(),
            slow_readers: self.outlets.slow_readers(),
            faults: self.faults,
        }
    }
}

fn stalled() -> Event {
    Event::Error { code: ErrorCode::Storage, message: STALLED.into() }
}
