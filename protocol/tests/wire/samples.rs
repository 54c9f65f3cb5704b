//! Every variant of every message, in the order of their numbers.

use std::fmt::Debug;
use std::str::FromStr;

use inarow_protocol::*;

fn read<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

fn cells(text: &str) -> Vec<Cell> {
    parse_moves(text).unwrap()
}

pub fn requests() -> Vec<Request> {
    vec![
        Request::Hello { version: 1, name: "ada".into(), token: None },
        Request::Hello { version: 1, name: "李雷".into(), token: Some(Token("0f".into())) },
        Request::Seek(Seek::default()),
        Request::Seek(Seek { opponent: Some(Opponent::Any), ..Seek::default() }),
        Request::Seek(Seek { opponent: Some(Opponent::Bot), ..Seek::default() }),
        Request::Seek(Seek {
            rules: Some(read("7,6,4")),
            opponent: Some(Opponent::Human),
            level: Some(read("2")),
            side: Some(Side::O),
            room: Some("attic".into()),
            clock: Some(read("60+0.5")),
            opening: Some(cells("d3 e4")),
            seed: Some(u64::MAX),
        }),
        Request::Cancel,
        Request::Move { cell: read("b2"), ply: None },
        Request::Move { cell: read("t19"), ply: Some(300) },
        Request::Resign,
        Request::Draw,
        Request::Undo,
        Request::Rematch,
        Request::Chat { text: "\"{null}\"\n👍".into() },
        Request::List,
        Request::Watch { game: GameId(70_000) },
        Request::Ping,
        Request::Top,
    ]
}

pub fn events() -> Vec<Event> {
    use ErrorCode::*;
    use Reason::*;

    let (game, rules, side) = (GameId(1), Rules::TICTACTOE, Side::X);
    let left_ms = Some(BySide { x: 60_000, o: 250 });
    let watched = Started {
        game,
        rules,
        x: "ada".into(),
        o: "bot".into(),
        you: None,
        moves: Vec::new(),
        turn: side,
        clock: None,
        left_ms: None,
        level: None,
    };
    let played = Started {
        you: Some(side),
        moves: cells("b2 a1"),
        clock: Some(read("60+1")),
        left_ms,
        level: Some(Level::MAX),
        ..watched.clone()
    };
    let codes = [
        BadMessage,
        BadVersion,
        TooLarge,
        Busy,
        NotPlaying,
        NotYourTurn,
        Occupied,
        OffBoard,
        StaleMove,
        AlreadyPlaying,
        NoSuchGame,
        BadOffer,
        TooFast,
        Storage,
        Replaced,
        Stopping,
        Crowded,
    ];
    let ended = |result, reason| Event::Ended { game, result, reason, line: None };

    let mut events =
        vec![Event::Welcome { version: 1, name: "ada".into(), token: Token("0f".into()) }];
    events.extend(codes.map(|code| Event::Error { code, message: "no".into() }));
    events.extend([
        Event::Waiting { bot_after_ms: None },
        Event::Waiting { bot_after_ms: Some(10_000) },
        Event::Cancelled,
        Event::Started(watched),
        Event::Started(played),
        Event::Moved { game, ply: 1, side, cell: read("b2"), turn: Some(!side), left_ms: None },
        Event::Moved { game, ply: 5, side, cell: read("c1"), turn: None, left_ms },
        Event::Ended { game, result: Outcome::X, reason: Line, line: Some(cells("a1 b1 c1")) },
    ]);
    events.extend([Full, Agreement].map(|reason| ended(Outcome::Draw, reason)));
    events
        .extend([Resign, Time, Abandoned, Crash, Illegal].map(|reason| ended(Outcome::O, reason)));
    events.extend([
        Event::Offered { what: Offer::Draw, by: side },
        Event::Offered { what: Offer::Undo, by: !side },
        Event::Declined { what: Offer::Rematch },
        Event::Undone { game, moves: cells("b2"), turn: !side, left_ms },
        Event::Away { side, grace_ms: 60_000 },
        Event::Back { side },
        Event::Chat { from: "ada".into(), text: "好棋".into() },
        Event::Games {
            games: vec![GameListing { game, rules, x: "ada".into(), o: "bob".into(), plies: 2 }],
            waiting: vec![
                SeekListing { name: "cy".into(), rules: None, clock: Some(read("5+0")) },
                SeekListing { name: "di".into(), rules: Some(Rules::GOMOKU), clock: None },
            ],
        },
        Event::Pong,
        Event::Standings {
            players: vec![Standing { name: "ada".into(), wins: 3, draws: 2, losses: 1 }],
        },
    ]);
    events
}
