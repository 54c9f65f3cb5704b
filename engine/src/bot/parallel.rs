//! A search on several threads, which share nothing but the table.

use std::thread;

use inarow_protocol::Position;

use crate::Stop;
use crate::board::Spot;
use crate::search::{Budget, ScoredMove, Search, Transpositions, Worker};

/// The move of the thread that got furthest, and the nodes that the helpers added to the main one's.
///
/// A thread puts off the moves that another has claimed in the table, which shares the work out.
/// Only the main one runs the prover. A helper whose thread cannot start is done without.
pub(super) fn best_move<'a>(
    main: &mut Search<'a>,
    helpers: &mut [Box<Worker>],
    position: &Position,
    table: &Transpositions,
    seed: u64,
    hear: &mut dyn FnMut(&mut Search<'a>, ScoredMove),
) -> (ScoredMove, u64) {
    let (done, most_plies) = (Stop::default(), main.most_plies());
    thread::scope(|scope| {
        let _ends_helpers = RaiseOnDrop(&done);
        let helpers = helpers.iter_mut().zip(1..).flat_map(|(helper, number)| {
            let budget = Budget::until(done.clone());
            thread::Builder::new().spawn_scoped(scope, move || {
                let mut search = helper.search(position, table, budget, seed ^ number);
                search.limit_depth(most_plies);
                (search.best_move(), search.nodes())
            })
        });
        let helpers: Vec<_> = helpers.collect();
        let best = main.best_move_with(hear);
        done.raise();
        // The main thread's proof stands, since the next search goes on from it.
        let is_open = !main.is_final(best.score);
        let reach = |found: ScoredMove| (found.score.is_proven_win(), found.depth);
        let results = helpers.into_iter().flat_map(|helper| helper.join());
        let (best, nodes) = results.fold((best, 0), |(best, nodes), (found, more)| {
            let is_better = is_open && reach(found) > reach(best) && !main.is_refuted(found.spot);
            (if is_better { found } else { best }, nodes + more)
        });
        main.remember_win(best);
        (best, nodes)
    })
}

/// Runs the main thread's search for the best `count` of these moves, while the helpers fill the
/// table with the same search. It gives the nodes that they added too.
pub(super) fn best_moves<T>(
    helpers: &mut [Box<Worker>],
    position: &Position,
    table: &Transpositions,
    (spots, count): (&[Spot], usize),
    main: impl FnOnce() -> T,
) -> (T, u64) {
    let done = Stop::default();
    thread::scope(|scope| {
        let _ends_helpers = RaiseOnDrop(&done);
        let helpers = helpers.iter_mut().zip(1..).flat_map(|(helper, seed)| {
            let budget = Budget::until(done.clone());
            thread::Builder::new().spawn_scoped(scope, move || {
                let mut search = helper.search(position, table, budget, seed);
                search.score_best_moves(spots, count, &mut |_, _, _| {});
                search.nodes()
            })
        });
        let helpers: Vec<_> = helpers.collect();
        let found = main();
        done.raise();
        (found, helpers.into_iter().flat_map(|helper| helper.join()).sum())
    })
}

/// A panic in the main search must not leave the scope waiting for its helpers for ever.
struct RaiseOnDrop<'a>(&'a Stop);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}
