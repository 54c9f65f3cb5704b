//! Holds a program and its children to a limit on resident memory.
//!
//! It watches, since a limit on address space would stop Node and Java from starting, and would
//! leave a crash with no cause.

use std::io;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::watch::{Excess, Limit};

pub(super) struct MemoryLimit {
    system: System,
    program: Pid,
    family: Vec<Pid>,
    limit_mb: u64,
}

impl MemoryLimit {
    pub(super) fn new(program: u32, limit_mb: u64) -> io::Result<Self> {
        let system = System::new().map_err(|cause| io::Error::other(format!("{cause:?}")))?;
        let program = Pid::from_u32(program);
        Ok(Self { system, program, family: vec![program], limit_mb })
    }
}

impl Limit for MemoryLimit {
    fn enforce(&mut self, is_thorough: bool) -> Option<Excess> {
        let Self { system, family, .. } = self;
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        if is_thorough {
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, memory);
            *family = descendants(system, self.program);
        } else {
            system.refresh_processes_specifics(ProcessesToUpdate::Some(family), true, memory);
        }
        let members = || family.iter().filter_map(|&pid| system.process(pid));
        let excess = Excess::of_memory(members().map(Process::memory).sum(), self.limit_mb)?;
        members().for_each(|member| _ = member.kill());
        Some(excess)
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
