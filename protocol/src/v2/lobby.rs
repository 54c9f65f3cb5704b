//! Finding a game: seeks, challenges, and the lists of who and what is here.

use serde::{Deserialize, Serialize};

use super::define::{messages, without_text};
use super::{Kind, Start, TournamentId};
use crate::packing::rows;
use crate::{BySide, Cell, Clock, GameId, Level, Outcome, Rules, Side};

/// Whom a seek will play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opponent {
    /// Another connection if one comes in time, else the bot.
    #[default]
    Any,
    /// Another connection, a script too.
    Human,
    /// The server's bot, at once.
    Bot,
}

/// What a player is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activity {
    /// Nothing, or sitting at a finished table.
    Idle,
    /// Waiting for an opponent.
    Seeking,
    /// Playing a game.
    Playing,
    /// Watching a game.
    Watching,
    /// An activity of a later release.
    #[serde(other)]
    Unknown,
}

without_text!(Activity, Opponent);

messages! {
    /// The game that a player wants. What it leaves out it takes from the other player's seek, or
    /// else from the house.
    #[derive(Default)]
    Seek() {
        /// The board, the run and the variant.
        rules: Option<Rules>,
        /// Whom to play; anyone if absent.
        opponent: Option<Opponent>,
        /// The bot's level, should the bot take the other seat.
        level: Option<Level>,
        /// The seeker's own side. In swap2, X opens.
        side: Option<Side>,
        /// A private room: only seeks that name it pair with this one.
        room: Option<String>,
        /// The time for each player.
        clock: Option<Clock>,
        /// Moves already played when the game starts.
        opening: Option<Vec<Cell>>,
        /// Fixes the bot's choices and every lot, so that a game against it repeats.
        seed: Option<u64>,
        /// How the game gets its first stones.
        start: Option<Start>,
        /// Against the bot, asks for a `remark` after each error.
        coach: bool,
        /// Against the bot, lets the player's results choose the level, for each rematch too.
        auto_level: bool,
        /// Opens `room`, which must not be in use. It outlasts a lost link.
        opens: bool,
        /// Joins `room`, which must be open.
        joins: bool,
    }

    /// A request that names a listed seek.
    AboutSeek(
        /// Its number.
        seek: u64,
    ) {}

    /// A seek that waits.
    Waiting() {
        /// Milliseconds until the bot takes the other seat, if it will.
        bot_after_ms: Option<u64>,
        /// The room that it waits in, as the server spells it.
        room: Option<String>,
    }

    /// What to hear of the lobby besides its chat. Each list comes at once, and again when it has
    /// changed, at most once a second.
    Follow() {
        /// `players`, `games` and `tournaments`, and the `tournament` that is the latest.
        lists: bool,
        /// `boards`.
        boards: bool,
    }

    /// The game that a player asks another for. What it leaves out it takes from the house.
    Challenge(
        /// Whom.
        to: String,
    ) {
        /// The board, the run and the variant.
        rules: Option<Rules>,
        /// The time for each player.
        clock: Option<Clock>,
        /// The challenger's side. In swap2, X opens.
        side: Option<Side>,
        /// How the game gets its first stones.
        start: Option<Start>,
        /// Repeats one that a lost link ended, and so waits for a player who is not back yet.
        again: bool,
    }

    /// A challenge, as its receiver hears of it.
    Challenged(
        /// From whom.
        from: String,
        /// The game's rules.
        rules: Rules,
    ) {
        /// Its clock.
        clock: Option<Clock>,
        /// The receiver's side, unless it goes by lot.
        you: Option<Side>,
        /// How it gets its first stones, unless plainly.
        start: Option<Start>,
    }

    /// A message about a challenge that was received.
    Challenger(
        /// Who made it.
        from: String,
    ) {}

    /// A challenge that waits for its answer.
    ChallengeSent(
        /// To whom.
        to: String,
    ) {}

    /// A challenge that came to nothing.
    ChallengeDeclined(
        /// Whom it was made to.
        by: String,
    ) {
        /// Whether they left without an answer.
        gone: bool,
    }

    /// Those who are connected.
    Players(
        /// In the order of their names.
        #[serde(with = "rows")]
        players: Vec<PlayerListing>,
    ) {
        /// The number of players, of whom a long list names only the first.
        count: u32,
        /// Whether the organiser has closed the server to new names.
        closed: bool,
        /// Names that another key has lately asked for, as their owners do once they have lost theirs.
        wanted: Vec<String>,
    }

    /// One who is connected.
    PlayerListing(
        /// Who.
        name: String,
        /// What they are doing.
        state: Activity,
    ) {
        /// A person or a program.
        kind: Kind,
        /// The public game that they play or watch.
        game: Option<GameId>,
        /// Whether they organise.
        organiser: bool,
        /// Whether the organiser has muted them.
        muted: bool,
    }

    /// The public games and seeks.
    Games(
        /// Games in progress.
        #[serde(with = "rows")]
        games: Vec<GameListing>,
        /// Players who wait for an opponent.
        #[serde(with = "rows")]
        waiting: Vec<SeekListing>,
    ) {}

    /// A few public games for a room's screen, a tournament's first.
    Boards(
        /// Each with its `moves` and `left_ms`.
        #[serde(with = "rows")]
        games: Vec<GameListing>,
    ) {}

    /// A game in progress.
    GameListing(
        /// The game's number.
        game: GameId,
        /// Its rules.
        rules: Rules,
        /// X's name.
        x: String,
        /// O's name.
        o: String,
        /// The number of moves played.
        plies: u16,
    ) {
        /// Its clock.
        clock: Option<Clock>,
        /// How it got its first stones, unless plainly.
        start: Option<Start>,
        /// The tournament that it belongs to.
        tournament: Option<TournamentId>,
        /// The moves, in `boards`.
        moves: Option<Vec<Cell>>,
        /// Each side's milliseconds left, in `boards`.
        left_ms: Option<BySide<u64>>,
        /// The player whose clock runs, in `boards`.
        turn: Option<Side>,
        /// Who won, in `boards`, which keeps a game for a moment after its end.
        result: Option<Outcome>,
        /// The winning cells of such a game.
        line: Option<Vec<Cell>>,
    }

    /// A player who waits for an opponent.
    SeekListing(
        /// Who.
        name: String,
    ) {
        /// The rules asked for, or else the house's, if it has any.
        rules: Option<Rules>,
        /// The clock asked for, or else the house's, if it has one.
        clock: Option<Clock>,
        /// The start asked for, if any.
        start: Option<Start>,
        /// Its number, for `take`.
        seek: u64,
        /// The number of moves that it gives as its opening.
        opening: u16,
    }
}
