//! Makes sure that a program and its children end when the runner does.

#[cfg(unix)]
use std::process::Stdio;

use process_wrap::tokio::CommandWrap;
use tokio::process::{Child, Command};

#[cfg(unix)]
pub(super) fn in_a_group(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    command
}

#[cfg(windows)]
pub(super) fn in_a_group(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
    command
}

/// A shell in the program's group that kills the group when its input closes, which happens
/// however the runner dies, `kill -9` included.
#[cfg(unix)]
pub(super) fn watchdog(group: u32) -> Option<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.process_group(group.try_into().ok().filter(|&group| group > 0)?).spawn().ok()
}

/// Windows ends a job when the last handle to it closes.
#[cfg(windows)]
pub(super) fn watchdog(_: u32) -> Option<Child> {
    None
}
