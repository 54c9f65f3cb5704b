//! Events from the open model to version 1, for a server, and back, for a client.

use super::{ErrorCode, Event, GameListing, SeekListing, Standing, Started, version_1_can_show};
use crate::{Outcome, Reason, v2};

/// The codes that both versions have.
const CODES: [(ErrorCode, v2::ErrorCode); 17] = [
    (ErrorCode::BadMessage, v2::ErrorCode::BadMessage),
    (ErrorCode::BadVersion, v2::ErrorCode::BadVersion),
    (ErrorCode::TooLarge, v2::ErrorCode::TooLarge),
    (ErrorCode::Busy, v2::ErrorCode::Busy),
    (ErrorCode::NotPlaying, v2::ErrorCode::NotPlaying),
    (ErrorCode::NotYourTurn, v2::ErrorCode::NotYourTurn),
    (ErrorCode::Occupied, v2::ErrorCode::Occupied),
    (ErrorCode::OffBoard, v2::ErrorCode::OffBoard),
    (ErrorCode::StaleMove, v2::ErrorCode::StaleMove),
    (ErrorCode::AlreadyPlaying, v2::ErrorCode::AlreadyPlaying),
    (ErrorCode::NoSuchGame, v2::ErrorCode::NoSuchGame),
    (ErrorCode::BadOffer, v2::ErrorCode::BadOffer),
    (ErrorCode::TooFast, v2::ErrorCode::TooFast),
    (ErrorCode::Storage, v2::ErrorCode::Storage),
    (ErrorCode::Replaced, v2::ErrorCode::Replaced),
    (ErrorCode::Stopping, v2::ErrorCode::Stopping),
    (ErrorCode::Crowded, v2::ErrorCode::Crowded),
];

fn old_code(code: v2::ErrorCode) -> ErrorCode {
    match CODES.iter().find(|&&(_, new)| new == code) {
        Some(&(old, _)) => old,
        // After this one alone an old client does not try to come back.
        None if code == v2::ErrorCode::Kicked => ErrorCode::Replaced,
        None => ErrorCode::BadMessage,
    }
}

impl v2::Event {
    /// The event as version 1 says it, unless it has no word for it.
    pub fn into_v1(self) -> Option<Event> {
        Some(match self {
            Self::Welcome(v2::Welcome { version, name, token, .. }) => {
                Event::Welcome { version, name, token }
            }
            Self::Error(v2::Refusal { code, message, .. }) => {
                Event::Error { code: old_code(code), message }
            }
            Self::Waiting(v2::Waiting { bot_after_ms, .. }) => Event::Waiting { bot_after_ms },
            Self::Cancelled => Event::Cancelled,
            Self::Started(started) => {
                let level = started.level.map(|level| level.nearest_whole());
                let v2::Started { game, rules, x, o, you, moves, turn, clock, left_ms, .. } =
                    started;
                Event::Started(Started {
                    game,
                    rules,
                    x,
                    o,
                    you,
                    moves,
                    turn,
                    clock,
                    left_ms,
                    level,
                })
            }
            Self::Moved(v2::Moved { game, ply, side, cell, turn, left_ms, .. }) => {
                Event::Moved { game, ply, side, cell, turn, left_ms }
            }
            Self::Ended(v2::Ended { game, result, reason, line, .. }) => {
                Event::Ended { game, result, reason, line }
            }
            Self::Aborted(v2::Aborted { game, .. }) => {
                Event::Ended { game, result: Outcome::Draw, reason: Reason::Abandoned, line: None }
            }
            Self::Offered(v2::Offered { what, by, .. }) => Event::Offered { what, by },
            Self::Declined(v2::Declined { what, .. }) => Event::Declined { what },
            Self::Undone(v2::Undone { game, moves, turn, left_ms, .. }) => {
                Event::Undone { game, moves, turn, left_ms }
            }
            Self::Away(v2::Away { side, grace_ms, .. }) => Event::Away { side, grace_ms },
            Self::Back(v2::Back { side, .. }) => Event::Back { side },
            Self::Chat(v2::Chat { from, text, lobby: false, .. }) => Event::Chat { from, text },
            Self::Games(v2::Games { games, waiting, .. }) => Event::Games {
                games: games.into_iter().filter_map(old_game).collect(),
                waiting: waiting.into_iter().filter_map(old_seek).collect(),
            },
            Self::Pong => Event::Pong,
            Self::Standings(v2::Standings { players, .. }) => {
                let old = |v2::Standing { name, wins, draws, losses, .. }| Standing {
                    name,
                    wins,
                    draws,
                    losses,
                };
                Event::Standings { players: players.into_iter().map(old).collect() }
            }
            _ => return None,
        })
    }
}

fn old_game(listing: v2::GameListing) -> Option<GameListing> {
    let v2::GameListing { game, rules, x, o, plies, start, .. } = listing;
    version_1_can_show(Some(rules), start).then_some(GameListing { game, rules, x, o, plies })
}

fn old_seek(listing: v2::SeekListing) -> Option<SeekListing> {
    let v2::SeekListing { name, rules, clock, start, .. } = listing;
    version_1_can_show(rules, start).then_some(SeekListing { name, rules, clock })
}

impl From<Event> for v2::Event {
    fn from(event: Event) -> Self {
        match event {
            Event::Welcome { version, name, token } => {
                v2::Welcome::new(version, name, token).into()
            }
            Event::Error { code, message } => {
                v2::Refusal::new(CODES[code as usize].1, message).into()
            }
            Event::Waiting { bot_after_ms } => v2::Waiting::new().bot_after_ms(bot_after_ms).into(),
            Event::Cancelled => Self::Cancelled,
            Event::Started(started) => {
                let Started { game, rules, x, o, you, moves, turn, clock, left_ms, level } =
                    started;
                let started = v2::Started::new(game, rules, x, o, turn).you(you).moves(moves);
                started.clock(clock).left_ms(left_ms).level(level).into()
            }
            Event::Moved { game, ply, side, cell, turn, left_ms } => {
                v2::Moved::new(game, ply, side, cell).turn(turn).left_ms(left_ms).into()
            }
            Event::Ended { game, result, reason, line } => {
                v2::Ended::new(game, result, reason).line(line).into()
            }
            Event::Offered { what, by } => v2::Offered::new(what, by).into(),
            Event::Declined { what } => v2::Declined::new(what).into(),
            Event::Undone { game, moves, turn, left_ms } => {
                v2::Undone::new(game, moves, turn).left_ms(left_ms).into()
            }
            Event::Away { side, grace_ms } => v2::Away::new(side, grace_ms).into(),
            Event::Back { side } => v2::Back::new(side).into(),
            Event::Chat { from, text } => v2::Chat::new(from, text).into(),
            Event::Games { games, waiting } => {
                let game = |GameListing { game, rules, x, o, plies }| {
                    v2::GameListing::new(game, rules, x, o, plies)
                };
                let seek = |SeekListing { name, rules, clock }| {
                    v2::SeekListing::new(name).rules(rules).clock(clock)
                };
                let games = Vec::from_iter(games.into_iter().map(game));
                v2::Games::new(games, Vec::from_iter(waiting.into_iter().map(seek))).into()
            }
            Event::Pong => Self::Pong,
            Event::Standings { players } => {
                let new = |Standing { name, wins, draws, losses }| {
                    v2::Standing::new(name, wins, draws, losses)
                };
                v2::Standings::new(Vec::from_iter(players.into_iter().map(new))).into()
            }
        }
    }
}
