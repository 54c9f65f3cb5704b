//! Every limit that the server sets. `docs/server.md` states each of them.

use std::time::Duration;

use crate::rate::Rate;

/// How long a new connection has to say hello.
pub(crate) const HELLO_TIME: Duration = Duration::from_secs(10);

/// Requests on one socket.
pub(crate) const REQUEST_RATE: Rate = Rate { per_second: 10_000, burst: 10_000 };

/// What `list` or `top` counts for against [`REQUEST_RATE`], since their answers are long.
pub(crate) const LISTING_COST: u32 = 100;

/// A socket over its rate is only slowed, unless it sends more requests than this in one breath.
pub(crate) const MAX_UNANSWERED: u32 = 32;

/// The most bytes kept for a socket that does not read, beyond what the system buffers.
pub(crate) const MAX_OUTBOX: usize = 256 * 1024;

/// Chat lines from one connection.
pub(crate) const CHAT_RATE: Rate = Rate { per_second: 2, burst: 20 };

/// Chat lines from all the spectators of one game.
pub(crate) const GALLERY_CHAT_RATE: Rate = Rate { per_second: 10, burst: 50 };

/// Spectators of one game.
pub(crate) const MAX_SPECTATORS: usize = 500;

/// Games, and waiting players, in an answer to `list`.
pub(crate) const MAX_LISTED: usize = 200;

/// Players in an answer to `top`.
pub(crate) const MAX_TOP: usize = 20;

/// Names whose results are held in memory.
pub(crate) const MAX_STANDINGS: usize = 10_000;

/// Moves that must be played before an offer that lapsed is made again.
pub(crate) const OFFER_PAUSE_PLIES: usize = 10;
