//! A search on several threads, which share nothing but the table.

use std::thread;

use inarow_protocol::Position;

use crate::Stop;
use crate::search::{Budget, ScoredMove, Search, Transpositions, Worker};

/// The main search's move, and the nodes that the helpers added to its own.
///
/// Helpers only fill the table. A thread puts off the moves that another has claimed there, which
/// shares the work out. A helper whose thread cannot start is done without.
pub(super) fn best_move<'a>(
    main: &mut Search<'a>,
    helpers: &mut [Box<Worker>],
    position: &Position,
    table: &Transpositions,
    seed: u64,
    hear: &mut dyn FnMut(&mut Search<'a>, ScoredMove),
) -> (ScoredMove, u64) {
    let done = Stop::default();
    thread::scope(|scope| {
        let _ends_helpers = RaiseOnDrop(&done);
        let helpers = helpers.iter_mut().zip(1..).flat_map(|(helper, number)| {
            let budget = Budget::until(done.clone());
            thread::Builder::new().spawn_scoped(scope, move || {
                let mut search = helper.search(position, table, budget, seed ^ number);
                search.best_move();
                search.nodes()
            })
        });
        let helpers: Vec<_> = helpers.collect();
        let best = main.best_move_with(hear);
        done.raise();
        (best, helpers.into_iter().flat_map(|helper| helper.join()).sum())
    })
}

/// A panic in the main search must not leave the scope waiting for its helpers for ever.
struct RaiseOnDrop<'a>(&'a Stop);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}
