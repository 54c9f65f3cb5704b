//! Another program on two pipes: lines in, lines out by a deadline, and a sure end.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use inarow_protocol::Reason;
use inarow_protocol::wire::MAX_REQUEST;
use inarow_records::Splitter;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio::time::{Instant, Sleep, sleep, timeout};

use super::confine::{self, Scratch};
use super::group::Group;
use super::last_words::{LastWords, with_last_words};
use super::log::{Log, Source};
use super::memory::MemoryLimit;
use super::spin::Spin;
use super::watch::{Excess, Watch};
use super::{Fault, Forfeit, Spec};
use crate::{awake, bad_input};

/// How long a program has to exit once it is asked to, or has closed its output.
const EXIT_WITHIN: Duration = Duration::from_secs(1);
/// Once a deadline has passed, what is already in the pipe is still read for this long.
const LAST_LOOK: Duration = Duration::from_millis(2);

/// The system's number for a file that it cannot run.
const NOT_A_PROGRAM: i32 = if cfg!(windows) { 193 } else { 8 };

/// Why no line came.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Silence {
    Late,
    Closed,
}

/// A running program, in a process group of its own. Dropping it kills the group.
pub(super) struct Process {
    watch: Option<Watch>,
    group: Group,
    /// A confined program's. It stands after `group`, so that it is removed once nothing writes there.
    scratch: Option<Scratch>,
    is_paused: bool,
    input: Option<ChildStdin>,
    output: ChildStdout,
    chunk: Box<[u8]>,
    lines: Splitter,
    /// When the present wait began, by the clock that stands still in a pause.
    asked_at: Duration,
    /// When it ends, by that clock.
    deadline: Duration,
    /// One timer for every wait. It is moved only when it would ring too late, or has rung.
    timer: Pin<Box<Sleep>>,
    spin: Spin,
    is_overdue: bool,
    last_words: Arc<Mutex<LastWords>>,
    log: Log,
}

impl Process {
    pub(super) fn start(spec: &Spec, log: &Log) -> Result<Self, Fault> {
        log.note(|| format!("starting {}", spec.executable().display()));
        Self::spawn(spec, log.clone()).map_err(|cause| {
            if let Some(story) = spec.confinement.as_ref().and_then(|it| it.refusal(&cause)) {
                return Fault::forfeit(Reason::Crash, story);
            }
            // An error with no number comes of our own preparations.
            let is_its_own =
                matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied);
            if spec.entry.is_some()
                && cause.raw_os_error().is_some_and(|code| is_its_own || code == NOT_A_PROGRAM)
            {
                return Fault::forfeit(Reason::Crash, format!("it cannot start: {cause}"));
            }
            let message = format!("cannot start {}: {cause}", spec.executable().display());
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
            for line in Splitter::new(MAX_REQUEST).read(errors).map_while(Result::ok) {
                errors_log.write(Source::Errors, &line.text);
                last.lock().unwrap_or_else(PoisonError::into_inner).hear(line.text);
            }
        })?;
        let (mut command, scratch) = match &spec.confinement {
            Some(confinement) => {
                let (command, scratch) = confinement.command(spec.memory_limit_mb)?;
                (command, Some(scratch))
            }
            None => {
                let mut command = Command::new(spec.executable());
                if let Some((_, flags)) = &spec.python {
                    command.args(flags).arg(&spec.program);
                }
                command.args(&spec.arguments);
                (command, None)
            }
        };
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors_end);
        // Python holds back what it prints to a pipe, and a script that forgets to flush would hang.
        command.env("PYTHONUNBUFFERED", "1");
        // On Windows it would read a pipe in the system's code page, and fail on an opponent's name.
        command.env("PYTHONIOENCODING", "utf-8").envs(spec.environment.iter().cloned());
        if let Some(folder) = &spec.folder {
            command.current_dir(folder);
        }
        let mut group = Group::spawn(command)?;
        let (input, output) = group.take_pipes().ok_or(ErrorKind::BrokenPipe)?;
        let watch = match (group.id(), &scratch, spec.memory_limit_mb) {
            (Some(id), Some(scratch), limit_mb) => Some(confine::watch(id, scratch, limit_mb)?),
            (Some(id), None, Some(limit_mb)) => {
                Some(Watch::start(MemoryLimit::new(id, limit_mb)?)?)
            }
            _ => None,
        };
        Ok(Self {
            watch,
            scratch,
            is_paused: false,
            input: Some(input),
            output,
            group,
            chunk: vec![0; Splitter::CHUNK].into(),
            lines: Splitter::new(MAX_REQUEST),
            asked_at: Duration::ZERO,
            deadline: Duration::ZERO,
            timer: Box::pin(sleep(Duration::ZERO)),
            spin: Spin::default(),
            is_overdue: false,
            last_words,
            log,
        })
    }

    /// Stops a confined program until it is next sent something or waited for.
    pub(super) fn pause(&mut self) {
        self.set_paused(self.scratch.is_some());
    }

    fn set_paused(&mut self, is_paused: bool) {
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            confine::set_paused(&self.group, is_paused);
        }
    }

    /// Sets the deadline for the calls to `send` and `line` that follow, and returns the time.
    pub(super) fn allow(&mut self, time: Duration) -> Duration {
        self.asked_at = awake::now();
        self.set_deadline(self.asked_at, time);
        self.is_overdue = false;
        self.asked_at
    }

    /// Brings the deadline forward, if it is further off than this.
    pub(super) fn allow_at_most(&mut self, time: Duration) {
        let now = awake::now();
        self.set_deadline(now, time.min(self.deadline.saturating_sub(now)));
    }

    fn set_deadline(&mut self, now: Duration, after: Duration) {
        if std::mem::replace(&mut self.deadline, now + after) > now + after {
            self.timer.as_mut().reset(Instant::now() + after);
        }
    }

    /// Sets a timer that has rung for what is left of the wait, and says whether anything is.
    fn wind_timer(timer: Pin<&mut Sleep>, deadline: Duration) -> bool {
        let left = deadline.saturating_sub(awake::now());
        timer.reset(Instant::now() + left);
        !left.is_zero()
    }

    /// Writes to the program. One that does not read is found out by the next `line`.
    pub(super) async fn send(&mut self, text: &str) {
        self.set_paused(false);
        self.log.write(Source::Runner, text);
        let Some(input) = &mut self.input else { return };
        let mut write = std::pin::pin!(input.write_all(text.as_bytes()));
        loop {
            tokio::select! {
                biased;
                _ = &mut write => return,
                () = &mut self.timer => if !Self::wind_timer(self.timer.as_mut(), self.deadline) {
                    return;
                },
            }
        }
    }

    /// The program's next line.
    pub(super) async fn line(&mut self) -> Result<String, Silence> {
        self.set_paused(false);
        loop {
            // The clock is read here and not left to the timer, which a flood would starve.
            let now = awake::now();
            let waited = now - self.asked_at;
            if let Some(line) = self.lines.pop() {
                self.spin.note_answer(waited);
                self.log.write(Source::Output, &line.text);
                return Ok(line.text);
            }
            if now >= self.deadline {
                if std::mem::replace(&mut self.is_overdue, true) {
                    return Err(Silence::Late);
                }
                self.set_deadline(now, LAST_LOOK);
            }
            let spins = self.spin.is_worth_it(now, waited);
            tokio::select! {
                biased;
                read = self.output.read(&mut self.chunk) => match read {
                    Ok(length @ 1..) => self.lines.push(&self.chunk[..length]),
                    Ok(0) | Err(_) => return Err(Silence::Closed),
                },
                () = &mut self.timer => {
                    Self::wind_timer(self.timer.as_mut(), self.deadline);
                }
                () = self.spin.once(now), if spins => {},
            }
        }
    }

    /// The forfeit that a silence amounts to. `late` is the story if the program still runs.
    pub(super) async fn forfeit(&mut self, silence: Silence, late: String) -> Fault {
        if let Some(Excess { story, over_memory }) = self.watch.as_ref().and_then(Watch::excess) {
            return Fault::Forfeit(Forfeit { reason: Reason::Crash, story, over_memory });
        }
        // A child of a dead program may hold the pipe open, so a late one may be dead too.
        let wait = if silence == Silence::Closed { EXIT_WITHIN } else { Duration::ZERO };
        let why = match (self.exit_status(wait).await, silence) {
            (None, Silence::Late) => return Fault::forfeit(Reason::Time, late),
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
        Fault::forfeit(Reason::Crash, with_last_words(why, &last.to_string()))
    }

    pub(super) async fn has_ended_cleanly(&mut self) -> bool {
        self.exit_status(Duration::ZERO).await.is_some_and(|status| status.success())
    }

    async fn exit_status(&mut self, wait: Duration) -> Option<ExitStatus> {
        timeout(wait, self.group.wait()).await.ok()?.ok()
    }

    /// Says `farewell`, or else closes the program's input, and gives it a moment to exit.
    pub(super) async fn close(mut self, farewell: Option<&str>) {
        self.allow(EXIT_WITHIN);
        match farewell {
            Some(farewell) => self.send(farewell).await,
            None => self.input = None,
        }
        while self.line().await.is_ok() {}
        self.exit_status(self.deadline.saturating_sub(awake::now())).await;
    }
}
