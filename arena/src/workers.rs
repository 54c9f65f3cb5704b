//! Threads that each play with programs of their own.

use std::sync::OnceLock;
use std::thread;

use anyhow::Context;

use crate::Control;

/// The built-in bot searches on a worker's stack.
const STACK: usize = 8 << 20;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// A runtime with no threads of its own, on which a move never waits for another thread.
pub(crate) fn runtime() -> anyhow::Result<tokio::runtime::Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.context("cannot start a worker")
}

/// Runs `work` on `count` threads, numbered from 1. The first failure halts the job.
pub(crate) fn run(
    count: usize,
    control: &Control,
    work: impl AsyncFn(usize) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<()> {
    let failure = OnceLock::new();
    let fail = |error: anyhow::Error| {
        failure.get_or_init(|| error);
        control.halt();
    };
    thread::scope(|scope| {
        for number in 1..=count {
            let (work, fail) = (&work, &fail);
            let worker = move || {
                runtime().and_then(|runtime| runtime.block_on(work(number))).unwrap_or_else(fail);
            };
            let started = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker);
            started.context("cannot start a worker").map_or_else(fail, drop);
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}
