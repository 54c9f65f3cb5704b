//! Holds a confined program to its limits on memory, threads and what it writes.
//!
//! None of its children can leave its process group, so the group is all that there is to count.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::param::page_size;
use rustix::process::{Pid, Signal, kill_process_group};

use super::Scratch;
use super::readable::children;
use crate::player::watch::{Excess, Limit, Watch};

pub(super) const DEFAULT_MEMORY_MB: u64 = 1024;
pub(super) const MAX_WRITTEN: u64 = 64 << 20;
/// What a file or a folder counts as at the least, so that empty ones have a limit too.
const LEAST_SIZE: u64 = 4096;
const MAX_THREADS: usize = 1024;

struct Usage {
    group: Pid,
    memory_limit_mb: u64,
    scratch: PathBuf,
    /// For each process of the group, the folder in `/proc` of one of its threads.
    members: Vec<PathBuf>,
    /// If the kernel dropped this folder from its cache, the program's rule for it would lapse.
    _own_folder: Option<File>,
}

/// Starts the watch on the program with this id.
pub(in crate::player) fn watch(
    id: u32,
    scratch: &Scratch,
    memory_limit_mb: Option<u64>,
) -> io::Result<Watch> {
    let own_folder = PathBuf::from(format!("/proc/{id}"));
    Watch::start(Usage {
        group: id.try_into().ok().and_then(Pid::from_raw).ok_or(ErrorKind::InvalidInput)?,
        memory_limit_mb: memory_limit_mb.unwrap_or(DEFAULT_MEMORY_MB),
        scratch: scratch.path().into(),
        _own_folder: File::open(&own_folder).ok(),
        members: vec![own_folder],
    })
}

impl Limit for Usage {
    fn enforce(&mut self, is_thorough: bool) -> Option<Excess> {
        let story = if is_thorough { self.find_members().or_else(|| self.writing()) } else { None };
        let excess = story.map(|story| Excess { story, over_memory: false }).or_else(|| {
            let bytes = self.members.iter().map(|member| resident(member)).sum();
            Excess::of_memory(bytes, self.memory_limit_mb)
        })?;
        // It fails only when the group has gone already.
        let _ = kill_process_group(self.group, Signal::KILL);
        Some(excess)
    }
}

impl Usage {
    /// Gives the story of a forfeit if there are too many.
    fn find_members(&mut self) -> Option<String> {
        let group = self.group.as_raw_pid();
        let mut count = 0;
        self.members.clear();
        for process in children(Path::new("/proc")).filter(|it| group_of(it) == Some(group)) {
            let threads = Vec::from_iter(children(&process.join("task")));
            count += threads.len();
            // A process whose first thread has ended shows no memory and no files of its own.
            self.members.extend(threads.into_iter().find(|thread| resident(thread) > 0));
        }
        (count > MAX_THREADS)
            .then(|| format!("it ran more than its limit of {MAX_THREADS} threads and processes"))
    }

    /// Gives the story of a forfeit if it has written too much.
    fn writing(&self) -> Option<String> {
        match size_of_tree(&self.scratch, MAX_WRITTEN) {
            Ok(size) => (size.saturating_add(self.size_of_deleted()) > MAX_WRITTEN)
                .then(|| format!("it wrote more than its limit of {} MB", MAX_WRITTEN >> 20)),
            Err(cause) => Some(format!("what it wrote cannot be measured: {cause}")),
        }
    }

    /// Files that are open and have no name, as temporary ones often do.
    fn size_of_deleted(&self) -> u64 {
        let open = self.members.iter().flat_map(|member| children(&member.join("fd")));
        let deleted = open.flat_map(fs::metadata).filter(|it| it.is_file() && it.nlink() == 0);
        let mut seen = HashSet::new();
        let distinct = deleted.filter(|file| seen.insert((file.dev(), file.ino())));
        distinct.map(|file| size(&file)).fold(0, u64::saturating_add)
    }
}

/// The process group of what this folder in `/proc` stands for, if that is a process.
fn group_of(process: &Path) -> Option<i32> {
    process.file_name()?.to_str()?.parse::<u32>().ok()?;
    // The process's own name comes first, in brackets, and may hold any bytes.
    let stat = fs::read(process.join("stat")).ok()?;
    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    str::from_utf8(after_name).ok()?.split_whitespace().nth(2)?.parse().ok()
}

/// In bytes, and 0 for a thread that has ended.
fn resident(thread: &Path) -> u64 {
    let sizes = fs::read_to_string(thread.join("statm")).unwrap_or_default();
    let pages = sizes.split(' ').nth(1).and_then(|pages| pages.parse::<u64>().ok());
    pages.unwrap_or(0) * page_size() as u64
}

/// Stops counting once past `most`. An error is for a folder that the program has made unreadable.
fn size_of_tree(root: &Path, most: u64) -> io::Result<u64> {
    let (mut total, mut folders) = (0_u64, vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in unless_gone(folder.read_dir())?.into_iter().flatten().flatten() {
            let Some(data) = unless_gone(entry.metadata())? else { continue };
            total = total.saturating_add(size(&data));
            if total > most {
                return Ok(total);
            }
            folders.extend(data.is_dir().then(|| entry.path()));
        }
    }
    Ok(total)
}

/// A program may remove what is being counted, and the runner's lack of files is not its fault.
fn unless_gone<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(cause) => match cause.kind() {
            ErrorKind::PermissionDenied | ErrorKind::InvalidFilename => Err(cause),
            _ => Ok(None),
        },
    }
}

fn size(file: &Metadata) -> u64 {
    file.len().max(LEAST_SIZE)
}
