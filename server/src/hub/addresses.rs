//! What each machine on the network holds, so that no one of them can use the server up.

use std::collections::HashMap;
use std::net::IpAddr;

use inarow_protocol::v2::ErrorCode;

use super::refusal::{Handled, Refusal};
use crate::limits::{MAX_BOT_GAMES_PER_ADDRESS, NEW_NAME_RATE};
use crate::rate::{Bucket, Moment};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Holdings {
    pub(super) connections: usize,
    pub(super) bot_games: usize,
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
            self.all.retain(|_, held| {
                held.connections + held.bot_games > 0 || !held.new_names.is_full(now)
            });
            self.sweep_at = 2 * self.all.len();
        }
    }

    pub(super) fn take_name(&mut self, address: Option<IpAddr>, now: Moment) -> Handled {
        let mut allowed = true;
        self.update(address, |held| allowed = held.new_names.take(NEW_NAME_RATE, 1, now).is_ok());
        let message = "your machine has taken too many new names: use one of them, or try later";
        allowed.then_some(()).ok_or_else(|| Refusal::closing(ErrorCode::Busy, message))
    }

    pub(super) fn check_bot_game(&self, address: Option<IpAddr>) -> Handled {
        if self.of(address).bot_games >= MAX_BOT_GAMES_PER_ADDRESS {
            let message = format!(
                "your machine has {MAX_BOT_GAMES_PER_ADDRESS} games against the bot: finish one first"
            );
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        Ok(())
    }
}
