//! Puts one question to the search: within a budget, on every thread, with a table that fits.

use std::thread;

use inarow_protocol::Side;

use super::duel::Duel;
use super::goal::Goal;
use super::numbering::{Numbering, State};
use super::proofs::ProofTable;
use super::worker::{Crew, Halt, Scratch, Worker};
use crate::watch::Watch;

/// A question gets this many nodes on one thread before others are started for it.
const SOLO_NODES: u64 = 2000;

/// The stack of a helping thread: a search is up to 400 plies deep.
const STACK_BYTES: usize = 4 << 20;

/// What outlasts a call to the solver.
pub(super) struct Memory {
    pub(super) table: ProofTable,
    /// The nodes searched since the table was cleared.
    pub(super) nodes: u64,
}

pub(super) struct Prover<'a, const N: usize> {
    pub(super) numbering: &'a Numbering,
    /// The nodes searched in this call.
    pub(super) nodes: u64,
    memory: &'a mut Memory,
    watch: &'a Watch<'a>,
    threads: usize,
    scratch: Box<Scratch<N>>,
}

impl<'a, const N: usize> Prover<'a, N> {
    pub(super) fn new(
        numbering: &'a Numbering,
        memory: &'a mut Memory,
        watch: &'a Watch<'a>,
        threads: usize,
    ) -> Self {
        Self { numbering, nodes: 0, memory, watch, threads, scratch: Box::new(Scratch::new()) }
    }

    /// Whether `side` can force `goal`, or `None` if `budget` nodes do not tell. What was proven
    /// on the way stays in the table, so asking again takes up the search where it ended.
    pub(super) fn ask(
        &mut self,
        state: &State<N>,
        side: Side,
        goal: Goal,
        budget: u64,
    ) -> Result<Option<bool>, Halt> {
        if state.is_over() {
            return Ok(Some(state.has_won(side)));
        }
        let goal = if goal == Goal::within(state.stones_left(side)) { Goal::EVER } else { goal };
        let (attack, defence) = (&state.lines[side], &state.lines[!side]);
        let duel = Duel { attack, defence, attacker_moves: state.turn == side, goal, ply: 0 };
        let start = self.nodes;
        loop {
            if self.nodes >= self.watch.most_nodes || self.watch.is_up() {
                return Err(Halt);
            }
            let spent = self.nodes - start;
            if spent >= budget {
                return Ok(None);
            }
            let room = self.memory.table.room().saturating_sub(self.memory.nodes);
            if room == 0 {
                self.memory.table.grow(|| self.watch.is_up());
                continue;
            }
            let most = room.min(budget - spent).min(self.watch.most_nodes - self.nodes);
            let (answer, nodes) = match self.threads {
                1 => self.search(duel, 1, most),
                _ if spent < SOLO_NODES => self.search(duel, 1, most.min(SOLO_NODES - spent)),
                threads => self.search(duel, threads.min(most.div_ceil(256) as usize).max(1), most),
            };
            self.nodes += nodes;
            self.memory.nodes += nodes;
            self.watch.progress.set_nodes(self.nodes);
            if answer.is_some() {
                return Ok(answer);
            }
        }
    }

    /// Every thread searches the whole question, and the first to end ends the others.
    fn search(&mut self, duel: Duel<'_, N>, threads: usize, budget: u64) -> (Option<bool>, u64) {
        let (table, watch, symmetries) =
            (&self.memory.table, self.watch, &self.numbering.symmetries);
        let most_nodes = budget / threads as u64;
        let work = |scratch: &mut Scratch<N>, crew: Option<&Crew>| {
            let mut worker =
                Worker { table, watch, symmetries, crew, scratch, nodes: 0, most_nodes };
            let answer = worker.wins_with_goal(duel, duel.goal).ok();
            crew.inspect(|crew| crew.finish());
            (answer, worker.nodes)
        };
        if threads == 1 {
            return work(&mut self.scratch, None);
        }
        let crew = Crew::new();
        thread::scope(|scope| {
            // If the system has no more threads to give, those that it gave are enough.
            let helpers: Vec<_> = (1..threads)
                .map_while(|_| {
                    let help = || work(&mut Scratch::new(), Some(&crew));
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help).ok()
                })
                .collect();
            let own = work(&mut self.scratch, Some(&crew));
            helpers.into_iter().fold(own, |(answer, nodes), helper| {
                let theirs = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                (answer.or(theirs.0), nodes + theirs.1)
            })
        })
    }
}
