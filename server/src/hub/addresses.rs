//! What each address on the network holds, so that no one of them can use the server up.

use std::collections::HashMap;
use std::net::IpAddr;

use inarow_protocol::v2::ErrorCode;

use super::refusal::{Handled, Refusal};
use crate::limits::NEW_NAME_RATE;
use crate::rate::{Bucket, Moment};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Holdings {
    pub(super) connections: usize,
    /// The connections that have said hello with no key.
    pub(super) keyless: usize,
    new_names: Bucket,
}

/// Each method takes `None` for the server's own machine, which has no limits.
#[derive(Debug, Default)]
pub(super) struct Addresses {
    all: HashMap<IpAddr, Holdings>,
    /// The size at which those who hold nothing are next forgotten.
    sweep_at: usize,
}

impl Addresses {
    pub(super) fn of(&self, address: Option<IpAddr>) -> Holdings {
        address.and_then(|address| self.all.get(&address)).copied().unwrap_or_default()
    }

    pub(super) fn update(&mut self, address: Option<IpAddr>, change: impl FnOnce(&mut Holdings)) {
        if let Some(address) = address {
            change(self.all.entry(address).or_default());
        }
    }

    pub(super) fn sweep(&mut self, now: Moment) {
        if self.all.len() > self.sweep_at {
            self.all.retain(|_, held| held.connections > 0 || !held.new_names.is_full(now));
            self.sweep_at = 2 * self.all.len();
        }
    }

    pub(super) fn take_name(&mut self, address: Option<IpAddr>, now: Moment) -> Handled {
        let mut allowed = true;
        self.update(address, |held| allowed = held.new_names.take(NEW_NAME_RATE, 1, now).is_ok());
        let message = "too many new names have come from your address: try again in a minute";
        allowed.then_some(()).ok_or_else(|| Refusal::closing(ErrorCode::Busy, message))
    }
}
