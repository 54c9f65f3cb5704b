//! Requests from version 1 to the open model, for a server, and back, for a client.

use super::{Request, Seek, version_1_can_show};
use crate::v2::{self, AboutGame, Hello, Move, Say, Start};

impl From<Request> for v2::Request {
    fn from(request: Request) -> Self {
        match request {
            Request::Hello { version, name, token } => {
                Hello::new(version, name).token(token).into()
            }
            Request::Seek(Seek { rules, opponent, level, side, room, clock, opening, seed }) => {
                let rest = v2::Seek::new();
                v2::Seek { rules, opponent, level, side, room, clock, opening, seed, ..rest }.into()
            }
            Request::Cancel => Self::Cancel,
            Request::Move { cell, ply } => Move::new(cell).ply(ply).into(),
            Request::Resign => Self::Resign,
            Request::Draw => Self::Draw,
            Request::Undo => Self::Undo,
            Request::Rematch => Self::Rematch,
            Request::Chat { text } => Self::Chat(Say::new(text)),
            Request::List => Self::List,
            Request::Watch { game } => Self::Watch(AboutGame::new(game)),
            Request::Ping => Self::Ping,
            Request::Top => Self::Top,
        }
    }
}

impl v2::Request {
    /// The request as version 1 says it, unless it asks for something that version 1 lacks. A
    /// `hello` loses its key.
    pub fn into_v1(self) -> Option<Request> {
        Some(match self {
            Self::Hello(Hello { name, token, .. }) => {
                Request::Hello { version: crate::WIRE_VERSION, name, token }
            }
            Self::Seek(seek)
                if version_1_can_show(seek.rules, None)
                    && matches!(seek.start, None | Some(Start::Plain))
                    && !(seek.coach || seek.auto_level)
                    && seek.level.is_none_or(|level| level.is_whole()) =>
            {
                let v2::Seek { rules, opponent, level, side, room, clock, opening, seed, .. } =
                    seek;
                Request::Seek(Seek { rules, opponent, level, side, room, clock, opening, seed })
            }
            Self::Cancel => Request::Cancel,
            Self::Move(Move { cell, ply, .. }) => Request::Move { cell, ply },
            Self::Resign => Request::Resign,
            Self::Draw => Request::Draw,
            Self::Undo => Request::Undo,
            Self::Rematch => Request::Rematch,
            Self::Chat(Say { text, lobby: false, .. }) => Request::Chat { text },
            Self::List => Request::List,
            Self::Watch(AboutGame { game, .. }) => Request::Watch { game },
            Self::Ping => Request::Ping,
            Self::Top => Request::Top,
            _ => return None,
        })
    }
}
