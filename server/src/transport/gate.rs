//! Holds one connection's requests to the limits on size and rate.

use std::time::Duration;

use inarow_protocol::v2::{Envelope, ErrorCode, Request};
use inarow_protocol::wire::{Decoded, MAX_REQUEST};
use tokio::time::Instant;

use crate::hub::{ConnId, Input};
use crate::limits::{CROSS_TABLE_COST, LISTING_COST, MAX_UNANSWERED, REQUEST_RATE};
use crate::rate::Bucket;

/// The shortest rest for a connection that is over its rate.
const REST: Duration = Duration::from_millis(10);

#[derive(Debug)]
pub(super) struct Gate {
    conn: ConnId,
    opened: Instant,
    bucket: Bucket,
    /// Requests since the connection was last found to have nothing more to say.
    unanswered: u32,
    rest: Option<Duration>,
}

impl Gate {
    pub(super) fn new(conn: ConnId) -> Self {
        Self { conn, opened: Instant::now(), bucket: Bucket::default(), unanswered: 0, rest: None }
    }

    /// A script that waits for its answers is slowed when it is too fast, and never refused.
    pub(super) fn vet(&mut self, decoded: Decoded<Request>) -> Input {
        let Envelope { id, message: request } = decoded;
        self.unanswered = self.unanswered.saturating_add(1);
        if !self.charge(request.as_ref().map_or(1, cost)) && self.unanswered > MAX_UNANSWERED {
            let message = "you are sending too fast: wait for the answers before you send more";
            return Input::Unusable(self.conn, id, ErrorCode::TooFast, message.into());
        }
        match request {
            Ok(request) => Input::Request(self.conn, id, request),
            Err(cause) => {
                let message = format!("{cause}; correct it and send it again");
                Input::Unusable(self.conn, id, ErrorCode::BadMessage, message)
            }
        }
    }

    /// What the hub is told of a request over the size limit. It closes the connection.
    pub(super) fn too_large(&self) -> Input {
        let message = format!("keep each request within {MAX_REQUEST} bytes");
        Input::Unusable(self.conn, None, ErrorCode::TooLarge, message)
    }

    /// Says whether the rate allowed it. What is over the rate is paid for with a rest.
    pub(super) fn charge(&mut self, cost: u32) -> bool {
        let Err(wait) = self.bucket.take(REQUEST_RATE, cost, self.opened.elapsed()) else {
            return true;
        };
        self.rest = Some((self.rest.unwrap_or_default() + wait).max(REST));
        false
    }

    /// Notes that everything which had arrived has been read.
    pub(super) fn note_drained(&mut self) {
        self.unanswered = 0;
    }

    /// How long to wait before the next read.
    pub(super) fn take_rest(&mut self) -> Option<Duration> {
        self.rest.take()
    }
}

/// Requests with long answers count for more.
fn cost(request: &Request) -> u32 {
    use Request::*;
    match request {
        Tournament(_) | Follow(_) | History(_) | Puzzle(_) | Progress(_) => CROSS_TABLE_COST,
        Hint | Review(_) | Analyze(_) | Attempt(_) => CROSS_TABLE_COST,
        List | Top | Who | Ratings(_) | Sgf(_) | Tournaments | Enter(_) | Withdraw(_) => {
            LISTING_COST
        }
        _ => 1,
    }
}
