//! What a new process gives up between `fork` and `exec`.
//!
//! Spawning from a restricted thread would need no `unsafe`, but that thread would share the
//! program's Landlock domain, and a signal to it would kill the whole runner.

use std::io::{self, ErrorKind};

use landlock::{AccessFs, PathBeneath, RulesetCreated, RulesetCreatedAttr, RulesetStatus};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};
use tokio::process::Command;

use super::filter::Filter;
use super::usage::MAX_WRITTEN;

const LIMITS: [(Resource, u64); 3] = [
    // One byte more, so that the watch finds a file that was cut short to be over the limit.
    (Resource::Fsize, MAX_WRITTEN + 1),
    // The system may keep a core dump outside the scratch folder.
    (Resource::Core, 0),
    (Resource::Nofile, 1024),
];

#[allow(unsafe_code)]
pub(super) fn before_exec(command: &mut Command, ruleset: RulesetCreated, mut filter: Filter) {
    let mut ruleset = Some(ruleset);
    // SAFETY: the closure runs in the child of a process with threads, where it must not allocate
    // or take a lock. It only makes system calls, with what was built beforehand, and its errors
    // are plain codes. `close_range` takes no pointer, and with this flag closes nothing before
    // `exec`.
    unsafe {
        command.pre_exec(move || {
            // The runner's own files close on exec, but not those that its caller left open.
            if libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) != 0 {
                return Err(io::Error::last_os_error());
            }
            lower_limits()?;
            drop_capabilities()?;
            restrict(ruleset.take().ok_or(ErrorKind::InvalidInput)?)?;
            filter.apply()
        });
    }
}

fn lower_limits() -> io::Result<()> {
    for (resource, most) in LIMITS {
        let most = Some(getrlimit(resource).maximum.map_or(most, |given| given.min(most)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}

/// Root keeps only the right to read entries that others own, within what Landlock allows.
fn drop_capabilities() -> io::Result<()> {
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let inheritable = CapabilitySet::empty();
    Ok(set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable })?)
}

fn restrict(mut ruleset: RulesetCreated) -> io::Result<()> {
    // Runtimes read their own folder in /proc, which did not exist before the fork.
    if let Ok(own) = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
    {
        let rule = PathBeneath::new(own, AccessFs::ReadFile | AccessFs::ReadDir);
        ruleset = ruleset.add_rule(rule).map_err(|_| io::Error::last_os_error())?;
    }
    let status = ruleset.restrict_self().map_err(|_| io::Error::last_os_error())?;
    if status.ruleset == RulesetStatus::NotEnforced || !status.no_new_privs {
        return Err(ErrorKind::Unsupported.into());
    }
    Ok(())
}
