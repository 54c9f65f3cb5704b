//! Proving a result under rules that the solver does not know.

use std::time::{Duration, Instant};

use inarow_engine::textbook::{Algorithm, Textbook};
use inarow_engine::{Engine, Limits, Options};
use inarow_protocol::{Cell, Game, Outcome};

use super::running;

const WATCH_EVERY: Duration = Duration::from_millis(5);

/// The result of a live game with a move that keeps it, unless the limits end the search first,
/// and the nodes visited. The bot's search proves wins, and alpha-beta what that leaves open.
pub(super) fn by_the_bot(
    game: &Game,
    options: Options,
    limits: &Limits,
) -> (Option<(Outcome, Cell)>, u64) {
    // Given a time, the bot would keep part of it in reserve.
    let (until_stopped, started) = (Limits::default(), Instant::now());
    let watch = || {
        if limits.stop.is_raised() || limits.move_time.is_some_and(|it| started.elapsed() >= it) {
            until_stopped.stop.raise();
        }
    };
    running::watched(WATCH_EVERY, watch, || {
        let mut nodes = 0;
        let proven =
            inarow_arena::prove(&mut Engine::new(options), game, &until_stopped, &mut nodes);
        if proven.is_some() {
            return (proven, nodes);
        }
        let search = Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins: true };
        let report = search.solve(game.position(), &until_stopped, &mut ());
        (report.outcome.zip(report.best), nodes + report.nodes)
    })
}
