//! Whole games, between people and against the bot.

use inarow_protocol::v2::{Away, Back, Ended, Event, Move, Moved, Request, Seek};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Cell, Game, Level, Opponent, Outcome, Reason, Rules, Side, parse_moves};
use inarow_tests::{Home, Peer, ServerProcess, play};

use crate::ENCODINGS;

#[test]
fn people_play_whole_games_in_any_two_encodings() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    for encodings in ENCODINGS.into_iter().flat_map(|x| ENCODINGS.map(|o| [x, o])) {
        for (moves, result, reason, line) in [
            ("a1 b2 c1 b1 b3 a2 c2 a3 c3", Outcome::X, Reason::Line, parse_moves("c1 c2 c3").ok()),
            ("b2 a1 c1 a3 a2 c2 b1 b3 c3", Outcome::Draw, Reason::Full, None),
        ] {
            let (mut x, mut o) = server.table(encodings, Seek::new());
            play(&mut x, &mut o, moves);
            let ended = x.recv();
            let Event::Ended(Ended { game, .. }) = ended else { panic!("{ended:?}") };
            assert_eq!(
                [ended, o.recv()],
                [(); 2].map(|()| Event::from(Ended::new(game, result, reason).line(line.clone())))
            );
        }
    }
}

#[test]
fn a_player_comes_back_in_either_encoding_or_loses() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--memory"]);
    let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
    play(&mut x, &mut o, "b2 a1");
    let token = x.token();
    drop(x);
    assert!(matches!(o.recv(), Event::Away(Away { side: Side::X, .. })));
    let mut x = Peer::connect(server.address(), Encoding::Json);
    x.hello_as("ada", token);
    assert_eq!((x.started().moves.len(), o.recv()), (2, Back::new(Side::X).into()));
    play(&mut x, &mut o, "c1");

    let strict = ServerProcess::start(&home, &["--memory", "--grace", "0.01"]);
    let (_, mut o) = strict.table(ENCODINGS, Seek::new());
    assert!(matches!(o.recv(), Event::Away(_)));
    assert!(matches!(
        o.recv(),
        Event::Ended(Ended { result: Outcome::O, reason: Reason::Abandoned, .. })
    ));
}

/// Always takes the first free cell, and returns the game's moves and result.
fn play_the_bot(player: &mut Peer, seek: Seek) -> (Vec<Cell>, Outcome) {
    player.send(Request::Seek(seek));
    let started = player.started();
    let mut game = Game::new(started.rules);
    loop {
        if game.turn() == started.you {
            let cell = game.position().free_cells().next().unwrap();
            player.send(Move::new(cell));
        }
        match player.recv() {
            Event::Moved(Moved { cell, .. }) => game.play(cell).unwrap(),
            Event::Ended(Ended { result, .. }) => return (game.moves().to_vec(), result),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_lone_player_gets_the_bot_and_loses_to_it() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--bot-after", "0.01", "--bot-time", "50"]);
    for (encoding, rules) in ENCODINGS.into_iter().zip([Rules::TICTACTOE, Rules::GOMOKU]) {
        let seek = Seek::new().rules(rules).side(Side::O);
        assert_eq!(play_the_bot(&mut server.player(encoding, "ada"), seek).1, Outcome::X);
    }
}

#[test]
fn a_seed_repeats_a_game_against_the_bot() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--memory", "--bot-time", "20000"]);
    let mut player = server.player(Encoding::Bincode, "ada");
    for (rules, level) in [(Rules::TICTACTOE, Level::MAX), (Rules::GOMOKU, Level::MIN)] {
        let mut games = || {
            let (rules, level, opponent) = (Some(rules), Some(level), Some(Opponent::Bot));
            let seek = |seed| Seek::new().rules(rules).level(level).opponent(opponent).seed(seed);
            [1, 2, 3, 4, 5].map(|seed| play_the_bot(&mut player, seek(seed)).0)
        };
        let first = games();
        assert_eq!(first, games());
        assert!(first.iter().any(|game| *game != first[0]));
    }
}
