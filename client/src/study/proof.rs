//! Proving a result under rules that the solver does not know.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use inarow_engine::textbook::{Algorithm, Textbook};
use inarow_engine::{Engine, Limits, Options, Stop, Value};
use inarow_protocol::{Cell, Game, Level, Outcome};

const WATCH_EVERY: Duration = Duration::from_millis(5);

/// The result of a live game with a move that keeps it, unless the limits end the search first,
/// and the nodes visited. The bot's search proves wins, and alpha-beta what that leaves open.
pub(super) fn by_the_bot(
    game: &Game,
    options: Options,
    limits: &Limits,
) -> (Option<(Outcome, Cell)>, u64) {
    // With a time limit of its own, a search that gave up would look like a forced move.
    let (stop, started, (running, ended)) =
        (Stop::default(), Instant::now(), mpsc::channel::<()>());
    let until_stopped = Limits { stop: stop.clone(), ..Limits::default() };
    thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Timeout) {
                if limits.stop.is_raised()
                    || limits.move_time.is_some_and(|it| started.elapsed() >= it)
                {
                    stop.raise();
                }
            }
        });
        let (_running, mut nodes) = (running, 0);
        (prove(&mut Engine::new(options), game, &until_stopped, &mut nodes), nodes)
    })
}

fn prove(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    nodes: &mut u64,
) -> Option<(Outcome, Cell)> {
    let (position, side) = (game.position(), game.turn()?);
    let choice = engine.choose(position, Level::MAX, 0, limits)?;
    *nodes += choice.nodes;
    let outcome = match choice.value {
        Value::Win { .. } => Outcome::win_for(side),
        Value::Draw => Outcome::Draw,
        Value::Loss { .. } => Outcome::win_for(!side),
        Value::Estimate(_) if limits.stop.is_raised() => return None,
        // The bot does not search a forced move, nor the first of a game, which is not forced.
        Value::Estimate(_) if choice.depth <= 1 && !game.moves().is_empty() => {
            let mut after = game.clone();
            after.play(choice.cell).ok()?;
            let result = after.ending().map(|ending| ending.result);
            result.or_else(|| Some(prove(engine, &after, limits, nodes)?.0))?
        }
        Value::Estimate(_) => {
            let search = Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins: true };
            let report = search.solve(position, limits, &mut ());
            *nodes += report.nodes;
            return report.outcome.zip(report.best);
        }
    };
    Some((outcome, choice.cell))
}
