//! How a caller hears from a long job, and how it ends one.

use std::sync::Arc;

use inarow_engine::Stop;
use tokio_util::sync::CancellationToken;

/// Hears what a job has to say while it runs.
pub trait Listener: Send + Sync {
    /// Something is amiss, and the job goes on.
    fn warn(&self, message: &str);

    /// So many steps are done, of a total if that is known. `status` makes a line to show.
    fn progress(&self, done: u64, total: Option<u64>, status: &dyn Fn() -> String);
}

/// A job's listener, and the switch that ends the job. Clones share both.
#[derive(Clone)]
pub struct Control {
    listener: Arc<dyn Listener>,
    halted: CancellationToken,
    stop: Stop,
}

impl Control {
    /// The control of a job that has not been halted.
    pub fn new(listener: Arc<dyn Listener>) -> Self {
        Self { listener, halted: CancellationToken::new(), stop: Stop::default() }
    }

    /// Ends the job, from any thread. Games in progress are dropped.
    pub fn halt(&self) {
        // In this order, since a search that is cut short still gives a move, which must not count.
        self.halted.cancel();
        self.stop.raise();
    }

    pub(crate) fn is_halted(&self) -> bool {
        self.halted.is_cancelled()
    }

    /// The work's outcome, unless the job is halted first. That drops the work.
    pub(crate) async fn unless_halted<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.halted.run_until_cancelled(work).await.filter(|_| !self.is_halted())
    }

    /// What ends a search once the job is halted.
    pub(crate) fn stop(&self) -> Stop {
        self.stop.clone()
    }

    pub(crate) fn warn(&self, message: impl AsRef<str>) {
        self.listener.warn(message.as_ref());
    }

    pub(crate) fn progress(&self, done: u64, total: Option<u64>, status: &dyn Fn() -> String) {
        self.listener.progress(done, total, status);
    }
}

#[cfg(test)]
impl Control {
    /// The control of a job that nobody listens to.
    pub(crate) fn unheard() -> Self {
        struct Nobody;
        impl Listener for Nobody {
            fn warn(&self, _: &str) {}
            fn progress(&self, _: u64, _: Option<u64>, _: &dyn Fn() -> String) {}
        }
        Self::new(Arc::new(Nobody))
    }
}
