//! Stops a program while it is not its turn, so that it takes no processor time from its rival.

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::player::group::Group;

/// Stops the group's program and its children, or lets them go on.
pub(in crate::player) fn set_paused(group: &Group, is_paused: bool) {
    let pid = |id: Option<u32>| Pid::from_raw(id?.try_into().ok()?);
    // A signal fails only if its processes have ended, which the next wait finds out.
    if let Some(leader) = pid(group.id()) {
        let _ = kill_process_group(leader, if is_paused { Signal::STOP } else { Signal::CONT });
    }
    // The watchdog must stay awake, to end the group if the runner is killed.
    if let Some(watchdog) = pid(group.watchdog_id()).filter(|_| is_paused) {
        let _ = kill_process(watchdog, Signal::CONT);
    }
}
