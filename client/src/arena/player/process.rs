//! Another program on two pipes: lines in, lines out by a deadline, and a sure end.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use inarow_protocol::Reason;
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::{Instant, Sleep, sleep, timeout, timeout_at};

use super::last_words::{LastWords, with_last_words};
use super::log::{Log, Source};
use super::{Fault, Spec};
use crate::arena::lines::{self, CHUNK, Splitter};
use crate::failure::bad_input;

/// How long a program has to exit once it is asked to, or has closed its output.
const EXIT_WITHIN: Duration = Duration::from_secs(1);
/// Once a deadline has passed, what is already in the pipe is still read for this long.
const LAST_LOOK: Duration = Duration::from_millis(2);
/// A runner that wakes this long after a deadline was held up, and perhaps the program was too.
const STALL: Duration = Duration::from_millis(50);
/// What a program then gets, to show that it was not at fault.
const AFTER_STALL: Duration = Duration::from_millis(250);

/// Why no line came.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Silence {
    Late,
    Closed,
}

/// A running program, in a process group of its own. Dropping it kills the group.
pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    _watchdog: Option<Child>,
    input: Option<ChildStdin>,
    output: ChildStdout,
    chunk: Box<[u8]>,
    lines: Splitter,
    /// One timer for every wait, since moving a timer later costs no system call.
    deadline: Pin<Box<Sleep>>,
    is_overdue: bool,
    last_words: Arc<Mutex<LastWords>>,
    log: Log,
}

impl Process {
    pub(super) fn start(spec: &Spec, log: &Log) -> Result<Self, Fault> {
        log.note(|| format!("starting {}", spec.program.display()));
        Self::spawn(spec, log.clone()).map_err(|cause| {
            let message = format!("cannot start {}: {cause}", spec.program.display());
            let is_ours = matches!(cause.kind(), ErrorKind::OutOfMemory | ErrorKind::WouldBlock);
            Fault::Fatal(if is_ours { anyhow::anyhow!(message) } else { bad_input(message) })
        })
    }

    fn spawn(spec: &Spec, log: Log) -> io::Result<Self> {
        let (errors, errors_end) = io::pipe()?;
        let last_words = Arc::new(Mutex::new(LastWords::default()));
        let (last, errors_log) = (last_words.clone(), log.clone());
        // Its own thread drains standard error, so a flood there delays no move.
        std::thread::Builder::new().spawn(move || {
            for line in lines::of(errors) {
                errors_log.write(Source::Errors, &line);
                last.lock().unwrap_or_else(PoisonError::into_inner).hear(line);
            }
        })?;
        let mut command = Command::new(&spec.program);
        command
            .args(&spec.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(errors_end);
        // Python holds back what it prints to a pipe, and a script that forgets to flush would hang.
        command.env("PYTHONUNBUFFERED", "1");
        if let Some(folder) = &spec.folder {
            command.current_dir(folder);
        }
        let mut child = in_a_group(command).spawn()?;
        Ok(Self {
            _watchdog: child.id().and_then(watchdog),
            input: child.stdin().take(),
            output: child.stdout().take().ok_or(ErrorKind::BrokenPipe)?,
            child,
            chunk: vec![0; CHUNK].into(),
            lines: Splitter::default(),
            deadline: Box::pin(sleep(Duration::ZERO)),
            is_overdue: false,
            last_words,
            log,
        })
    }

    /// Sets the deadline for the calls to `send` and `line` that follow.
    pub(super) fn allow(&mut self, time: Duration) {
        self.deadline.as_mut().reset(Instant::now() + time);
        self.is_overdue = false;
    }

    /// Writes to the program. One that does not read is found out by the next `line`.
    pub(super) async fn send(&mut self, text: &str) {
        self.log.write(Source::Runner, text);
        if let Some(input) = &mut self.input {
            let _ = timeout_at(self.deadline.deadline(), input.write_all(text.as_bytes())).await;
        }
    }

    /// The program's next line.
    pub(super) async fn line(&mut self) -> Result<String, Silence> {
        loop {
            if let Some(line) = self.lines.pop() {
                self.log.write(Source::Output, &line);
                return Ok(line);
            }
            // The clock is read here and not left to the timer, which a flood would starve.
            let now = Instant::now();
            if let Some(overdue) = now.checked_duration_since(self.deadline.deadline()) {
                if std::mem::replace(&mut self.is_overdue, true) {
                    return Err(Silence::Late);
                }
                let more = if overdue > STALL { AFTER_STALL } else { LAST_LOOK };
                self.deadline.as_mut().reset(now + more);
            }
            tokio::select! {
                biased;
                read = self.output.read(&mut self.chunk) => match read {
                    Ok(length @ 1..) => self.lines.push(&self.chunk[..length]),
                    Ok(0) | Err(_) => return Err(Silence::Closed),
                },
                () = &mut self.deadline => {}
            }
        }
    }

    /// The forfeit that a silence amounts to. `late` is the story if the program still runs.
    pub(super) async fn forfeit(&mut self, silence: Silence, late: String) -> Fault {
        // A child of a dead program may hold the pipe open, so a late one may be dead too.
        let wait = if silence == Silence::Closed { EXIT_WITHIN } else { Duration::ZERO };
        let why = match (self.exit_status(wait).await, silence) {
            (None, Silence::Late) => return Fault::Forfeit(Reason::Time, late),
            (None, Silence::Closed) => "it closed its output".into(),
            (Some(status), _) => format!("it ended with {status}"),
        };
        // Its last words may still be on their way through the other thread.
        for _ in 0..20 {
            if Arc::strong_count(&self.last_words) > 1 {
                sleep(Duration::from_millis(5)).await;
            }
        }
        let last = self.last_words.lock().unwrap_or_else(PoisonError::into_inner);
        Fault::Forfeit(Reason::Crash, with_last_words(why, &last.to_string()))
    }

    /// Waits for the program itself: to wait for its group would be to wait for the watchdog.
    async fn exit_status(&mut self, wait: Duration) -> Option<ExitStatus> {
        timeout(wait, self.child.inner_mut().wait()).await.ok()?.ok()
    }

    /// Says `farewell`, or else closes the program's input, and gives it a moment to exit.
    pub(super) async fn close(mut self, farewell: Option<&str>) {
        self.allow(EXIT_WITHIN);
        match farewell {
            Some(farewell) => self.send(farewell).await,
            None => self.input = None,
        }
        while self.line().await.is_ok() {}
        self.exit_status(self.deadline.deadline().saturating_duration_since(Instant::now())).await;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It fails only when the group has gone already.
        let _ = self.child.start_kill();
    }
}

#[cfg(unix)]
fn in_a_group(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    command
}

#[cfg(windows)]
fn in_a_group(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
    command
}

/// A shell in the program's group that kills the group when its input closes, which happens
/// however the runner dies, `kill -9` included.
#[cfg(unix)]
fn watchdog(group: u32) -> Option<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.process_group(group.try_into().ok().filter(|&group| group > 0)?).spawn().ok()
}

/// Windows ends a job when the last handle to it closes.
#[cfg(windows)]
fn watchdog(_: u32) -> Option<Child> {
    None
}
