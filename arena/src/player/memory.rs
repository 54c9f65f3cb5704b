//! Holds a program and its children to a limit on resident memory.
//!
//! It watches, since a limit on address space would stop Node and Java from starting, and would
//! leave a crash with no cause.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{io, thread};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

const LOOK_EVERY: Duration = Duration::from_millis(10);
/// Finding children means reading every process, so only one look in so many does it.
const LOOKS_FOR_CHILDREN: usize = 20;

/// The watch on one program. Dropping it ends the watch.
pub(super) struct MemoryWatch {
    limit_mb: u64,
    /// What the program held when it was killed, or 0.
    excess_mb: Arc<AtomicU64>,
}

impl MemoryWatch {
    pub(super) fn start(program: u32, limit_mb: u64) -> io::Result<Self> {
        let excess_mb = Arc::default();
        let shared = Arc::downgrade(&excess_mb);
        let system = System::new().map_err(|cause| io::Error::other(format!("{cause:?}")))?;
        let program = Pid::from_u32(program);
        thread::Builder::new().spawn(move || watch(system, program, limit_mb, &shared))?;
        Ok(Self { limit_mb, excess_mb })
    }

    /// The story of the forfeit, if the program was killed for its memory.
    pub(super) fn excess(&self) -> Option<String> {
        let (used, limit) = (self.excess_mb.load(Ordering::SeqCst), self.limit_mb);
        (used > 0).then(|| format!("it held {used} MB of memory, over its limit of {limit} MB"))
    }
}

fn watch(mut system: System, program: Pid, limit_mb: u64, excess_mb: &Weak<AtomicU64>) {
    let mut family = vec![program];
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    for look in 0.. {
        thread::sleep(LOOK_EVERY);
        let Some(excess_mb) = excess_mb.upgrade() else { return };
        if look % LOOKS_FOR_CHILDREN == 0 {
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, memory);
            family = descendants(&system, program);
        } else {
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&family), true, memory);
        }
        let members = || family.iter().filter_map(|&pid| system.process(pid));
        let used_mb = members().map(Process::memory).sum::<u64>().div_ceil(1 << 20);
        if used_mb > limit_mb {
            excess_mb.store(used_mb, Ordering::SeqCst);
            members().for_each(|member| _ = member.kill());
            return;
        }
    }
}

/// The program, its children, and theirs.
fn descendants(system: &System, program: Pid) -> Vec<Pid> {
    let (mut family, mut next) = (vec![program], 0);
    while let Some(&parent) = family.get(next) {
        // On Windows an orphan keeps its parent's id, which a later process may have been given.
        let born = system.process(parent).map_or(u64::MAX, Process::start_time);
        let is_child =
            |process: &&Process| process.parent() == Some(parent) && process.start_time() >= born;
        let children = system.processes().values().filter(is_child).map(Process::pid);
        family.extend(children.filter(|&child| child != program));
        next += 1;
    }
    family
}
