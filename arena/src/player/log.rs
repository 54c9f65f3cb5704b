//! A program's conversation, kept in a file for `--log`.

use std::fmt::Write as _;
use std::fs::File;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::Context;
use inarow_protocol::text::printable;

use crate::Control;
use crate::names::file_stem;

/// How much of a program's output is kept between two requests, so that a flood fills no disk.
const MAX_BURST: usize = 256 * 1024;

/// Where a line came from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Runner,
    Output,
    Errors,
    /// A remark of the runner's that the program never saw.
    Note,
}

/// A log, or by default none. Clones share the file.
#[derive(Clone, Default)]
pub(crate) struct Log(Option<Arc<Mutex<Open>>>);

struct Open {
    path: PathBuf,
    /// None after a write has failed.
    file: Option<File>,
    opened: Instant,
    burst: usize,
    control: Control,
}

impl Log {
    /// Adds to the file in `folder` that `title` names.
    pub(crate) fn open(folder: &Path, title: &str, control: &Control) -> anyhow::Result<Self> {
        let path = folder.join(file_stem(title) + ".log");
        let file = std::fs::create_dir_all(folder)
            .and_then(|()| File::options().append(true).create(true).open(&path))
            .with_context(|| format!("cannot write to {}", path.display()))?;
        let (file, control) = (Some(file), control.clone());
        let open = Open { path, file, opened: Instant::now(), burst: 0, control };
        Ok(Self(Some(Arc::new(Mutex::new(open)))))
    }

    pub(crate) fn note(&self, text: impl FnOnce() -> String) {
        if self.0.is_some() {
            self.write(Source::Note, &text());
        }
    }

    pub(super) fn write(&self, source: Source, text: &str) {
        if let Some(open) = &self.0 {
            open.lock().unwrap_or_else(PoisonError::into_inner).write(source, text);
        }
    }
}

impl Open {
    fn write(&mut self, source: Source, text: &str) {
        let (mark, text) = match source {
            Source::Runner => ('>', text),
            Source::Note => ('#', text),
            _ if self.burst > MAX_BURST => return,
            _ if self.burst + text.len() > MAX_BURST => ('#', "the rest of this flood is left out"),
            Source::Output => ('<', text),
            Source::Errors => ('!', text),
        };
        let seconds = self.opened.elapsed().as_secs_f64();
        let mut entry = String::new();
        for line in text.lines() {
            let _ = writeln!(entry, "{seconds:9.3} {mark} {}", printable(line));
        }
        self.burst = match (source, mark) {
            (Source::Runner | Source::Note, _) => 0,
            (_, '#') => usize::MAX,
            _ => MAX_BURST.min(self.burst + entry.len()),
        };
        if let Some(Err(cause)) = self.file.as_mut().map(|file| file.write_all(entry.as_bytes())) {
            self.control.warn(format!("the log {} ends here: {cause}", self.path.display()));
            self.file = None;
        }
    }
}
