//! A program and its children, which end together, and at the latest when the runner does.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

/// A process group, or on Windows a job. Dropping it kills its members.
pub(super) struct Group {
    program: Box<dyn ChildWrapper>,
    watchdog: Option<Child>,
}

impl Group {
    pub(super) fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
        let program = command.spawn()?;
        Ok(Self { watchdog: program.id().and_then(watchdog), program })
    }

    pub(super) fn id(&self) -> Option<u32> {
        self.program.id()
    }

    /// The one member that is not the program's own.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only confinement asks"))]
    pub(super) fn watchdog_id(&self) -> Option<u32> {
        self.watchdog.as_ref()?.id()
    }

    pub(super) fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.program.stdin().take().zip(self.program.stdout().take())
    }

    /// Waits for the program, and not for its children.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.program.inner_mut().wait().await
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // It fails only when the group has gone already.
        let _ = self.program.start_kill();
    }
}

/// A shell in the group that kills it when its input closes, which happens however the runner
/// dies, `kill -9` included.
#[cfg(unix)]
fn watchdog(group: u32) -> Option<Child> {
    use std::process::Stdio;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.process_group(group.try_into().ok()?).spawn().ok()
}

/// Windows ends a job when the last handle to it closes.
#[cfg(windows)]
fn watchdog(_: u32) -> Option<Child> {
    None
}
