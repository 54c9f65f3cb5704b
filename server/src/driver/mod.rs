//! The one task that owns the hub. It hands it all that has arrived, stores the changes in one
//! transaction, and only then lets the events out.

mod outlets;
#[cfg(test)]
mod tests;
mod timeline;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use inarow_protocol::v2::{ErrorCode, Event, Refusal, Request};
use tokio::sync::mpsc::{Receiver, UnboundedReceiver};
use tokio::time::{Instant, sleep_until};

use self::outlets::Outlets;
use self::timeline::Timeline;
use crate::bots::Bots;
use crate::figures::Figures;
use crate::hub::{ConnId, Departure, Effect, Hub, Input, Origin, Secret};
use crate::study::Studies;
use crate::transport::message::Message;

/// The most messages from each channel between two transactions.
const MAX_BATCH: usize = 512;

/// How often a database that cannot be written is tried again.
const RETRY: Duration = Duration::from_millis(500);

/// The sleep of a hub that has no deadline.
const NAP: Duration = Duration::from_secs(3600);

/// The longest sleep of a hub that has a deadline. It can tell that the process was suspended only
/// by waking late, so it must wake often.
const HEARTBEAT: Duration = Duration::from_millis(250);

const STALLED: &str = "the server cannot write to its disk, so games and clocks stand still: wait, \
                       and tell whoever runs it";

pub(crate) struct Driver {
    hub: Hub,
    bots: Bots,
    studies: Studies,
    outlets: Outlets,
    /// Time stands still while changes wait for a database that cannot be written.
    timeline: Timeline,
    next_retry: Instant,
    faults: u64,
    stopping: bool,
}

impl Driver {
    pub(crate) fn new(hub: Hub, bots: Bots, studies: Studies) -> Self {
        let (outlets, timeline, next_retry) = (Outlets::default(), Timeline::new(), Instant::now());
        Self { hub, bots, studies, outlets, timeline, next_retry, faults: 0, stopping: false }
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
            self.timeline.tick(Instant::now(), alarm.deadline());
            self.guarded(None, Hub::advance);
            remote.drain(..).chain(local.drain(..)).for_each(|message| self.take(message));
            self.settle();
            // The alarm is not put off, since one that rings early costs less than a reset each move.
            let wake = self.next_wake();
            if alarm.is_elapsed() || wake < alarm.deadline() {
                alarm.as_mut().reset(wake);
            }
        }
        drop((from_sockets, from_within));
        self.stop().await;
    }

    fn next_wake(&self) -> Instant {
        if self.timeline.frozen {
            return self.next_retry;
        }
        let wait = self.hub.next_deadline().map(|due| due.saturating_sub(self.timeline.now));
        self.timeline.instant + wait.map_or(NAP, |wait| wait.min(HEARTBEAT))
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Input(input) if self.timeline.frozen => self.take_stalled(input),
            Message::Input(input) => self.handle(input),
            Message::Opened(conn, origin, outlet) => {
                self.outlets.add(conn, outlet);
                self.admit(conn, origin);
            }
            Message::Speaks(conn, dialect) => {
                self.outlets.change(conn, |it| it.set_dialect(dialect))
            }
            Message::Sealed(conn, share, seal) => {
                self.outlets.change(conn, |it| it.seal(share, seal))
            }
            Message::Writable(conn) => self.outlets.change(conn, |it| it.unblock()),
            Message::Pinged(conn, payload) => {
                self.outlets.change(conn, |it| it.queue_pong(payload))
            }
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
        let conn = if let Input::Request(conn, ..) = input { Some(conn) } else { None };
        self.guarded(conn, |hub, now| hub.handle(now, input));
    }

    /// A panic in the hub costs the connection that brought it about, and not the server.
    fn guarded(&mut self, conn: Option<ConnId>, act: impl FnOnce(&mut Hub, Duration)) {
        let now = self.timeline.now;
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
            Input::Request(conn, id, Request::Ping) => self.outlets.send(conn, id, Event::Pong),
            Input::Request(conn, id, request) => {
                self.outlets.send(conn, id, stalled());
                if matches!(request, Request::Hello(_)) {
                    self.take_stalled(Input::Closed(conn, Departure::Left));
                }
            }
            Input::Unusable(conn, id, code, message) => {
                self.outlets.send(conn, id, Refusal::new(code, message).into());
            }
            Input::Closed(conn, _) => {
                self.outlets.close(conn);
                self.handle(input);
            }
            Input::Opened(..)
            | Input::Answered(_)
            | Input::JobStepped(..)
            | Input::Thought(..)
            | Input::Studied(..) => self.handle(input),
        }
    }

    /// Carries out the hub's effects, and those of the connections that break meanwhile.
    fn settle(&mut self) {
        loop {
            if self.keep_changes() {
                for effect in self.hub.effects().drain(..) {
                    match effect {
                        Effect::Send(conn, id, event) => self.outlets.send(conn, id, event),
                        Effect::Broadcast(conns, event) => self.outlets.broadcast(&conns, event),
                        Effect::Close(conn) => self.outlets.close(conn),
                        Effect::Ask(question) => self.bots.ask(*question),
                        Effect::Withdraw(game) => self.bots.withdraw(game),
                        Effect::StartJob(job_id, job) => self.bots.start_job(job_id, job),
                        Effect::StopJob(conn) => self.bots.stop_job(conn),
                        Effect::Think(job_id, analysis) => self.bots.think(job_id, analysis),
                        Effect::StopThinking(conn) => self.bots.stop_thinking(conn),
                        Effect::Study(task) => self.studies.add(*task),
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
        if self.timeline.frozen && self.timeline.instant < self.next_retry {
            return false;
        }
        if let Err(cause) = self.hub.store() {
            self.stall(cause.as_ref());
            return false;
        }
        if self.timeline.thaw() {
            tracing::info!("the database can be written again, and the games go on");
        }
        true
    }

    fn stall(&mut self, cause: &dyn Error) {
        self.next_retry = Instant::now() + RETRY;
        if !self.timeline.freeze() {
            return;
        }
        tracing::error!("{cause}. Games and clocks stand still until it can be written");
        let mut waiting: Vec<ConnId> = (self.hub.effects().iter())
            .flat_map(|effect| match effect {
                Effect::Send(conn, ..) => std::slice::from_ref(conn),
                Effect::Broadcast(conns, _) => conns,
                _ => &[],
            })
            .copied()
            .collect();
        waiting.sort_unstable();
        waiting.dedup();
        // It has no id, since it refuses nothing: the answers come when they can be stored.
        waiting.into_iter().for_each(|conn| self.outlets.send(conn, None, stalled()));
    }

    async fn stop(mut self) {
        self.guarded(None, Hub::keep_clocks);
        self.next_retry = self.timeline.instant;
        self.settle();
        let message = if self.hub.is_durable() {
            "the server is stopping, and keeps its games: come back when it runs again"
        } else {
            "the server is stopping, and its games end with it"
        };
        // The database is closed first, so that whoever hears of the stop can start another server.
        drop(self.hub);
        self.outlets.close_all(Refusal::new(ErrorCode::Stopping, message).into()).await;
    }

    fn figures(&self) -> Figures {
        Figures {
            tally: self.hub.tally(),
            waiting: self.hub.waiting(),
            bots: self.bots.load(),
            stalled: self.timeline.frozen,
            slow_readers: self.outlets.slow_readers,
            faults: self.faults,
        }
    }
}

fn stalled() -> Event {
    Refusal::new(ErrorCode::Storage, STALLED).into()
}
