//! Holds one connection's requests to the limits on size and rate.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use inarow_protocol::v2::{Envelope, ErrorCode, Request};
use inarow_protocol::wire::{Decoded, MAX_REQUEST};
use tokio::time::Instant;

use crate::hub::{ConnId, Input};
use crate::limits::{
    ADDRESS_REQUEST_RATE, CROSS_TABLE_COST, LISTING_COST, MAX_UNANSWERED, REQUEST_RATE,
};
use crate::rate::Bucket;

/// The shortest rest for a connection that is over its rate.
const REST: Duration = Duration::from_millis(10);

/// While an address is over its rate, each of its connections rests this long for each unit of
/// cost. That holds a flood down, and still lets the others at the address play.
const CROWDED_REST: Duration = Duration::from_millis(100);
const LONGEST_CROWDED_REST: Duration = Duration::from_secs(2);

/// The rate that all the connections of one address share, with the instant that it counts from.
pub(super) type AddressRate = Arc<(Instant, Mutex<Bucket>)>;

#[derive(Debug, Default)]
pub(crate) struct AddressRates {
    all: HashMap<IpAddr, AddressRate>,
    /// The size at which those with no connection are next forgotten.
    sweep_at: usize,
}

impl AddressRates {
    pub(super) fn of(&mut self, address: IpAddr) -> AddressRate {
        if self.all.len() > self.sweep_at {
            self.all.retain(|_, rate| Arc::strong_count(rate) > 1);
            self.sweep_at = 2 * self.all.len();
        }
        let fresh = || Arc::new((Instant::now(), Mutex::default()));
        Arc::clone(self.all.entry(address).or_insert_with(fresh))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Gate {
    conn: ConnId,
    opened: Instant,
    bucket: Bucket,
    shared: Option<AddressRate>,
    /// Requests since the connection was last found to have nothing more to say.
    unanswered: u32,
    rest: Option<Duration>,
}

impl Gate {
    pub(super) fn new(conn: ConnId, shared: Option<AddressRate>) -> Self {
        let (opened, bucket) = (Instant::now(), Bucket::default());
        Self { conn, opened, bucket, shared, unanswered: 0, rest: None }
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
        let own = self.bucket.take(REQUEST_RATE, cost, self.opened.elapsed());
        let Err(wait) = own.and_then(|()| self.charge_address(cost)) else { return true };
        self.rest = Some((self.rest.unwrap_or_default() + wait).max(REST));
        false
    }

    fn charge_address(&self, cost: u32) -> Result<(), Duration> {
        let Some((since, bucket)) = self.shared.as_deref() else { return Ok(()) };
        let mut bucket = bucket.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = bucket.take(ADDRESS_REQUEST_RATE, cost, since.elapsed());
        taken.map_err(|_| (CROWDED_REST * cost).min(LONGEST_CROWDED_REST))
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

/// Requests that take work, or have long answers, count for more.
fn cost(request: &Request) -> u32 {
    use Request::*;
    match request {
        Tournament(_) | Follow(_) | History(_) | Puzzle(_) | Progress(_) => CROSS_TABLE_COST,
        Hint | Review(_) | ReviewMoves(_) | Analyze(_) | Attempt(_) | Code(_) => CROSS_TABLE_COST,
        Export(_) | SetResult(_) | SetEntry(_) => LISTING_COST,
        Study(_) | Download(_) | Think(_) | Referee(_) => LISTING_COST,
        List | Top | Who | Ratings(_) | Sgf(_) | Tournaments | Enter(_) | Withdraw(_) => {
            LISTING_COST
        }
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_that_replays_a_game_counts_for_more_than_a_move() {
        let game = inarow_protocol::v2::Analyze::new(inarow_protocol::Rules::RENJU, []);
        let costs = [Request::Analyze, Request::ReviewMoves, Request::Referee]
            .map(|ask| cost(&ask(game.clone())));
        assert_eq!(costs, [CROSS_TABLE_COST, CROSS_TABLE_COST, LISTING_COST]);
    }

    #[tokio::test(start_paused = true)]
    async fn many_connections_of_one_address_share_a_rate_that_no_other_pays_for() {
        let mut rates = AddressRates::default();
        let mut gate = |last: u8| Gate::new(ConnId(1), Some(rates.of([192, 0, 2, last].into())));
        let (mut classmate, mut stranger) = (gate(1), gate(2));
        let allowed = (0..3000).filter(|_| gate(1).charge(CROSS_TABLE_COST)).count();
        assert_eq!(allowed as u32, ADDRESS_REQUEST_RATE.burst / CROSS_TABLE_COST);
        assert!(!classmate.charge(1) && stranger.charge(1));
        assert_eq!((classmate.take_rest(), stranger.take_rest()), (Some(CROWDED_REST), None));
    }
}
