//! A program as an outsider may have written it. It has no `_` arm, and a `..` only where the
//! release asked for one, so a new variant or field stops it from compiling.

use std::time::Duration;

use inarow_engine::solver::{BestMoves, Solution, Solver};
use inarow_engine::textbook::{
    Algorithm, Bound, Exit, Node, Report, Score, Textbook, Tree, Window,
};
use inarow_engine::{Analysis, Choice, Limits, Options, Stop, Threat, TimeLeft, Value};
use inarow_protocol::v2::{Ended, Event, Hello, Move, Moved, Seek, VERSION};
use inarow_protocol::wire::{Encoding, WireError};
use inarow_protocol::{
    BySide, ClockError, Ending, Game, GameId, MoveError, MovesError, Offer, Opponent, Outcome,
    Reason, Record, Rules, RulesError, Side, parse_moves,
};
use inarow_server::{Config, Server, StartError, Storage};

/// Compiles only if the patterns cover the type.
macro_rules! covers {
    ($type:ty: $($pattern:pat),+ $(,)?) => {
        #[allow(unused_variables, clippy::match_single_binding)]
        const _: fn($type) = |value| match value {
            $($pattern => {})+
        };
    };
}

covers!(Side: Side::X, Side::O);
covers!(Outcome: Outcome::X, Outcome::O, Outcome::Draw);
covers!(Reason: Reason::Line, Reason::Full, Reason::Resign, Reason::Agreement, Reason::Time,
    Reason::Abandoned, Reason::Crash, Reason::Illegal);
covers!(MoveError: MoveError::OffBoard { cell, corner }, MoveError::Occupied(cell),
    MoveError::GameOver(cell));
covers!(Opponent: Opponent::Any, Opponent::Human, Opponent::Bot);
covers!(Offer: Offer::Draw, Offer::Undo, Offer::Rematch);
covers!(Encoding: Encoding::Bincode, Encoding::Json);
covers!(WireError: WireError::TooLarge(limit), WireError::Io(cause));
covers!(BySide<u64>: BySide { x, o });
covers!(Ending: Ending { result, reason, line });
covers!(MovesError: MovesError { ply, cause });
covers!(Record: Record { game, rules, x, o, moves, result, reason });

covers!(Value: Value::Win { plies }, Value::Draw, Value::Loss { plies }, Value::Estimate(score));
covers!(Threat: Threat::None, Threat::OpenThree, Threat::DoubleThree, Threat::Four,
    Threat::FourThree, Threat::Fork, Threat::Win);
covers!(Score: Score::Loss, Score::Draw, Score::Win);
covers!(Bound: Bound::Exactly(score), Bound::AtLeast(score), Bound::AtMost(score));
covers!(Exit: Exit::GameOver, Exit::WinInOne(cell), Exit::Exhausted, Exit::CutOff(cell));
covers!(Algorithm: Algorithm::Minimax, Algorithm::AlphaBeta);
covers!(Options: Options { memory, threads });
covers!(Limits: Limits { move_time, clock, nodes, stop });
covers!(TimeLeft: TimeLeft { left, increment });
covers!(Window: Window { alpha, beta });
covers!(Textbook: Textbook { algorithm, looks_for_wins });

covers!(Storage: Storage::Memory, Storage::File(path));
covers!(Config: Config {
    listen, lan, bot_after, bot_time, bot_threads, grace, storage, max_connections, metrics
});

// These were released as `#[non_exhaustive]`: they may grow, and must lose nothing.
covers!(Choice: Choice { cell, value, line, depth, nodes, .. });
covers!(Analysis: Analysis { cells, line, depth, nodes, .. });
covers!(Solution: Solution { outcome, best, nodes, .. });
covers!(BestMoves: BestMoves { value, cells, nodes, .. });
covers!(Report: Report { outcome, best, nodes, .. });
covers!(Node: Node { cell, window, result, skipped, children, below, .. });
covers!(Tree: Tree { root, depth, size, report, .. });
covers!(ClockError: ClockError::Unreadable(text), ClockError::OutOfRange, _);
covers!(RulesError: RulesError::Unreadable(text), RulesError::Size, RulesError::Run,
    RulesError::RunDoesNotFit, _);
covers!(StartError: StartError::Listen { address, flag, cause }, StartError::Store(error), _);

#[tokio::test]
async fn a_program_of_the_release_solves_a_position_and_wins_it_at_its_own_server() {
    let opening = parse_moves("a1 a2 b1 b2").unwrap();
    let game = Game::from_moves(Rules::TICTACTOE, &opening).unwrap();
    let limits = Limits { move_time: None, clock: None, nodes: None, stop: Stop::default() };
    let win = Solver::new(1 << 20, 1).best_moves(game.position(), &limits).unwrap();
    assert_eq!(win.value, Value::Win { plies: 1 });

    let config = Config {
        listen: None,
        lan: false,
        bot_after: Duration::ZERO,
        bot_time: Duration::from_millis(10),
        bot_threads: 1,
        grace: Duration::from_secs(60),
        storage: Storage::Memory,
        max_connections: 2,
        metrics: None,
    };
    let server = Server::start(config).await.unwrap();
    let mut link = server.link();
    link.send(Hello::new(VERSION, "ada").into());
    assert!(matches!(link.recv().await, Some(Event::Welcome(_))));
    let seek = Seek::new().rules(game.rules()).opponent(Opponent::Bot);
    link.send(seek.side(Side::X).opening(opening).into());
    assert!(matches!(link.recv().await, Some(Event::Started(_))));
    link.send(Move::new(win.cells[0]).ply(5).into());
    assert!(matches!(link.recv().await, Some(Event::Moved(Moved { turn: None, .. }))));
    let ended = Ended::new(GameId(1), Outcome::X, Reason::Line).line(parse_moves("a1 b1 c1").ok());
    assert_eq!(link.recv().await, Some(ended.into()));
    server.stop().await;
}
