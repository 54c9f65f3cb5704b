//! Room for a search. Windows gives a program's first thread only 1 MiB of stack.

use std::thread;

const STACK: usize = 8 << 20;

/// Does the work on a thread with as much stack as Linux gives, and waits for it.
pub(crate) fn run(
    work: impl FnOnce() -> anyhow::Result<()> + Send + 'static,
) -> anyhow::Result<()> {
    let worker = thread::Builder::new().stack_size(STACK).spawn(work)?;
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
