//! A program and its children, which end together, and at the latest when the runner does.

#[cfg(unix)]
pub(super) use self::unix::Group;
#[cfg(windows)]
pub(super) use self::windows::Group;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::process::{ExitStatus, Stdio};

    use rustix::process::{Pid, Signal, kill_process_group};
    use tokio::process::{Child, ChildStdin, ChildStdout, Command};

    /// A process group. Dropping it kills its members.
    pub(in crate::player) struct Group {
        program: Child,
        id: Option<Pid>,
        _watchdog: Option<Child>,
    }

    impl Group {
        pub(in crate::player) fn spawn(mut command: Command) -> io::Result<Self> {
            let program = command.process_group(0).spawn()?;
            let id = program.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
            Ok(Self { program, id, _watchdog: id.and_then(watchdog) })
        }

        pub(in crate::player) fn id(&self) -> Option<u32> {
            self.program.id()
        }

        pub(in crate::player) fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
            self.program.stdin.take().zip(self.program.stdout.take())
        }

        /// Waits for the program, and not for its children.
        pub(in crate::player) async fn wait(&mut self) -> io::Result<ExitStatus> {
            self.program.wait().await
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // It fails only when the group has gone already.
            let _ = self.id.map(|id| kill_process_group(id, Signal::KILL));
        }
    }

    /// A shell in the group that kills it when its input closes, which happens however the runner
    /// dies, `kill -9` included.
    fn watchdog(group: Pid) -> Option<Child> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.process_group(group.as_raw_nonzero().get()).spawn().ok()
    }
}

#[cfg(windows)]
mod windows {
    use std::io;
    use std::process::ExitStatus;

    use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
    use tokio::process::{ChildStdin, ChildStdout, Command};

    /// A job, which Windows also ends when the last handle to it closes.
    pub(in crate::player) struct Group(Box<dyn ChildWrapper>);

    impl Group {
        pub(in crate::player) fn spawn(command: Command) -> io::Result<Self> {
            CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn().map(Self)
        }

        pub(in crate::player) fn id(&self) -> Option<u32> {
            self.0.id()
        }

        pub(in crate::player) fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
            self.0.stdin().take().zip(self.0.stdout().take())
        }

        /// Waits for the program, and not for its children.
        pub(in crate::player) async fn wait(&mut self) -> io::Result<ExitStatus> {
            self.0.inner_mut().wait().await
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // It fails only when the job has gone already.
            let _ = self.0.start_kill();
        }
    }
}
