//! Every limit that the server sets. `docs/reference/server.md` states each of them.

use std::time::Duration;

use crate::rate::Rate;

/// How much of something there is, and how much of it one address other than loopback may hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    pub(crate) all: usize,
    pub(crate) one_address: usize,
}

/// How long a link has been silent when the system gives it up.
pub(crate) const SILENCE: Duration = Duration::from_secs(14);

/// What the grace period grows by for an absent player whose opponent gives them time.
pub(crate) const MORE_TIME: Duration = Duration::from_secs(4 * 60);

/// How long a game outside a tournament waits when none of its players is there.
pub(crate) const GAME_KEPT: Duration = Duration::from_secs(14 * 24 * 3600);

/// How long a room, and a seat at a finished table, outlast their player's link.
pub(crate) const PLACE_KEPT: Duration = Duration::from_secs(10 * 60);

/// How long a puzzle outlasts its player's link.
pub(crate) const PUZZLE_KEPT: Duration = Duration::from_secs(24 * 3600);

/// Games, seats, rooms and puzzles that are kept for players who are away, unless the server takes
/// more connections than this.
pub(crate) const MAX_KEPT: usize = 20_000;

/// The latest lines of chat on the whole server, which are kept for those who come back.
pub(crate) const KEPT_CHAT: usize = 1000;

/// Lines of one chat that are told to one who comes back.
pub(crate) const MAX_MISSED_CHAT: usize = 40;

/// How long a new connection has to say hello.
pub(crate) const HELLO_TIME: Duration = Duration::from_secs(10);

/// How long an HTTP connection has for each request's head, the wait before it included.
pub(crate) const HTTP_HEAD_TIME: Duration = Duration::from_secs(4);

/// The bytes in an HTTP request's head. A browser adds the cookies of whatever else runs on the machine.
pub(crate) const MAX_HTTP_HEAD: usize = 16 * 1024;

/// Requests on one HTTP connection.
pub(crate) const MAX_HTTP_REQUESTS: u32 = 100;

/// Requests on one socket.
pub(crate) const REQUEST_RATE: Rate = Rate { each: Duration::from_micros(100), burst: 10_000 };

/// Requests on all the sockets of one address other than loopback.
pub(crate) const ADDRESS_REQUEST_RATE: Rate =
    Rate { each: Duration::from_micros(20), burst: 1_000_000 };

/// What a request for a list counts against [`REQUEST_RATE`], since its answer is long.
pub(crate) const LISTING_COST: u32 = 100;

/// What a cross table, a history or a job for the coach counts against [`REQUEST_RATE`].
pub(crate) const CROSS_TABLE_COST: u32 = 500;

/// A socket over its rate is only slowed, unless it sends more requests than this without waiting.
pub(crate) const MAX_UNANSWERED: u32 = 32;

/// The most bytes kept for a socket that does not read, beyond what the system buffers.
pub(crate) const MAX_OUTBOX: usize = 256 * 1024;

/// Chat lines and challenges from one connection.
pub(crate) const CHAT_RATE: Rate = Rate { each: Duration::from_millis(500), burst: 20 };

/// Chat lines from all the spectators of one game, and from the whole lobby.
pub(crate) const CROWD_CHAT_RATE: Rate = Rate { each: Duration::from_millis(100), burst: 50 };

/// Spectators of one game.
pub(crate) const MAX_SPECTATORS: usize = 500;

/// Games, and waiting players, in an answer to `list`.
pub(crate) const MAX_LISTED: usize = 200;

/// Players in an answer to `top`.
pub(crate) const MAX_TOP: u32 = 20;

/// Players in an answer to `who`.
pub(crate) const MAX_PLAYERS_LISTED: usize = 600;

/// Players in an answer to `ratings`.
pub(crate) const MAX_RATINGS: u32 = 100;

/// Games in an answer to `history`.
pub(crate) const HISTORY_PAGE: u32 = 20;

/// Games that `history` looks through, for a client that cannot read them all.
pub(crate) const HISTORY_SEARCH: u32 = 500;

/// Games in an answer to `export`.
pub(crate) const EXPORT_PAGE: u32 = 50;

/// Corrections that are told to one who comes back.
pub(crate) const MAX_UNTOLD: u32 = 100;

/// Games in `boards`.
pub(crate) const MAX_BOARDS: usize = 12;

/// Connections that follow the lobby.
pub(crate) const MAX_FOLLOWERS: Share = Share { all: 1500, one_address: 1000 };

/// The time between two sendings of the lobby's lists.
pub(crate) const LOBBY_REFRESH: Duration = Duration::from_secs(1);

/// Hints, reviews and puzzles that are being worked out, at most one for each connection.
pub(crate) const MAX_COACH_JOBS: Share = Share { all: 100, one_address: 64 };

/// Reviews that are under way or wait for their turn.
pub(crate) const MAX_REVIEWS: Share = Share { all: 600, one_address: 500 };

/// Analyses that go on, at most one for each connection.
pub(crate) const MAX_ANALYSES: Share = Share { all: 200, one_address: 100 };

/// How long the engine thinks about one position of an analysis board.
pub(crate) const ANALYSIS_TIME: Duration = Duration::from_secs(5 * 60);

/// The bytes in a file that an analysis board opens.
pub(crate) const MAX_STUDY_FILE: usize = 8 << 20;

/// The memory of one analysis board.
pub(crate) const MAX_BOARD_BYTES: usize = 128 << 20;

/// The memory of all analysis boards, with their uploads and downloads. Whichever was used longest
/// ago makes room, and its page sends it again.
pub(crate) const ALL_BOARDS_BYTES: usize = 256 << 20;

/// How long an analysis board that nobody uses is held.
pub(crate) const BOARD_KEPT: Duration = Duration::from_secs(3600);

/// One connection's parts of an upload that may await their answers. Its other requests to an
/// analysis board count for [`STUDY_COST`] parts each.
pub(crate) const MAX_STUDY_BACKLOG: u32 = 64;
pub(crate) const STUDY_COST: u32 = 16;

/// How long the orders of one upload may take.
pub(crate) const REPLAY_TIME: Duration = Duration::from_secs(5);

/// The latest public games, which an analysis board looks through.
pub(crate) const MAX_COLLECTED: usize = 200_000;

/// Rule sets whose levels `progress` gives, beside the one that it is asked about.
pub(crate) const MAX_RULE_SETS_REACHED: usize = 20;

/// Rule sets for which a member's puzzles are kept. One more takes the place of the least used.
pub(crate) const MAX_PUZZLE_RULE_SETS: usize = 8;

/// Puzzles that one connection is not posed again. After so many, they may repeat.
pub(crate) const MAX_PUZZLES_POSED: usize = 200;

/// Open challenges to one player.
pub(crate) const MAX_CHALLENGES: usize = 20;

/// Connections under one name that hear of its challenges and tournaments.
pub(crate) const MAX_DEVICES: usize = 8;

/// Connections from one address other than loopback. A school has one address, and a browser opens
/// up to six connections while it loads the page.
pub(crate) const MAX_CONNECTIONS_PER_ADDRESS: usize = 4000;

/// Connections from one address other than loopback that have said hello with no key.
pub(crate) const MAX_KEYLESS_PER_ADDRESS: usize = 1000;

/// Connections of one member, except from loopback.
pub(crate) const MAX_CONNECTIONS_PER_MEMBER: usize = 64;

/// Names that keys may claim from one address other than loopback.
pub(crate) const NEW_NAME_RATE: Rate = Rate { each: Duration::from_secs(10), burst: 1500 };

/// How long a code works.
pub(crate) const CODE_LIFE: Duration = Duration::from_secs(5 * 60);

/// Wrong codes from one address, loopback included.
pub(crate) const WRONG_CODE_RATE: Rate = Rate { each: Duration::from_secs(3), burst: 20 };

/// Wrong codes from everyone together. While a code works, at most 4,000 of 2⁴⁰ can be guessed.
pub(crate) const ALL_WRONG_CODES_RATE: Rate =
    Rate { each: Duration::from_millis(100), burst: 1000 };

/// The keys of one name.
pub(crate) const MAX_KEYS: usize = 32;

/// The bytes in a page's address that a code's link is made from.
pub(crate) const MAX_PAGE_ADDRESS: usize = 300;

/// Names that the organiser is shown as wanted by another key, and for how long.
pub(crate) const MAX_WANTED: usize = 20;
pub(crate) const WANTED_FOR: Duration = Duration::from_secs(10 * 60);

/// Games that one member starts, except from loopback.
pub(crate) const MEMBER_GAME_RATE: Rate = Rate { each: Duration::from_secs(2), burst: 50_000 };

/// Games that are started from one address other than loopback.
pub(crate) const ADDRESS_GAME_RATE: Rate =
    Rate { each: Duration::from_millis(500), burst: 200_000 };

/// Tournaments that are not finished.
pub(crate) const MAX_TOURNAMENTS: usize = 10;

/// Players who have ever entered one Swiss, knockout or arena.
pub(crate) const MAX_ENTRANTS: usize = 256;

/// Players who have ever entered one round robin.
pub(crate) const MAX_ROUND_ROBIN: usize = 32;

/// Rounds of a Swiss.
pub(crate) const MAX_ROUNDS: u32 = 15;

/// A tournament's pairings in memory, which only an arena can exceed.
pub(crate) const KEPT_PAIRINGS: usize = 2000;

/// Finished games in an arena's cross table.
pub(crate) const MAX_ARENA_GAMES_SHOWN: usize = 1000;

/// The time between two rounds.
pub(crate) const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3600);

/// An arena's length, if it is given one.
pub(crate) const LONGEST_ARENA: Duration = Duration::from_secs(365 * 24 * 3600);

/// Finished games that a server with no file remembers.
pub(crate) const GAMES_IN_MEMORY: u64 = 5000;

/// Names in the standings of a server with no file.
pub(crate) const NAMES_IN_MEMORY: u32 = 10_000;

/// Moves that must be played before an offer that lapsed is made again.
pub(crate) const OFFER_PAUSE_PLIES: usize = 10;
