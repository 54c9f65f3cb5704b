//! A thread that looks at what a program uses, and keeps the cause if it is killed for that.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

const LOOK_EVERY: Duration = Duration::from_millis(10);
/// Finding children means reading every process, so only one look in so many is thorough.
const LOOKS_FOR_CHILDREN: usize = 20;

/// What a program is held to.
pub(super) trait Limit: Send + 'static {
    /// Kills the program if it is over the limit, and says by what.
    fn enforce(&mut self, is_thorough: bool) -> Option<Excess>;
}

/// Why a program was killed.
#[derive(Clone)]
pub(super) struct Excess {
    pub(super) story: String,
    pub(super) over_memory: bool,
}

impl Excess {
    pub(super) fn of_memory(bytes: u64, limit_mb: u64) -> Option<Self> {
        let used_mb = bytes.div_ceil(1 << 20);
        (used_mb > limit_mb).then(|| Self {
            story: format!("it held {used_mb} MB of memory, over its limit of {limit_mb} MB"),
            over_memory: true,
        })
    }
}

/// The watch on one program. Dropping it ends the watch.
pub(super) struct Watch(Arc<Mutex<Watched>>);

struct Watched {
    limit: Box<dyn Limit>,
    excess: Option<Excess>,
}

impl Watch {
    pub(super) fn start(limit: impl Limit) -> io::Result<Self> {
        let watched = Arc::new(Mutex::new(Watched { limit: Box::new(limit), excess: None }));
        let shared = Arc::downgrade(&watched);
        thread::Builder::new().spawn(move || {
            for is_thorough in (0..LOOKS_FOR_CHILDREN).cycle().map(|look| look == 0) {
                thread::sleep(LOOK_EVERY);
                if shared.upgrade().is_none_or(|watched| look(&watched, is_thorough).is_some()) {
                    return;
                }
            }
        })?;
        Ok(Self(watched))
    }

    /// Takes a last look, since a program may have died of a limit between two.
    pub(super) fn excess(&self) -> Option<Excess> {
        look(&self.0, true)
    }
}

fn look(watched: &Mutex<Watched>, is_thorough: bool) -> Option<Excess> {
    let mut watched = watched.lock().unwrap_or_else(PoisonError::into_inner);
    if watched.excess.is_none() {
        watched.excess = watched.limit.enforce(is_thorough);
    }
    watched.excess.clone()
}
