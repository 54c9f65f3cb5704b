//! Getting what was written onto the disk, so that a power cut does not take it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path};
use std::sync::mpsc::{Sender, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tempfile::NamedTempFile;

/// The rest between two syncs. With one on a slow disk before it, it stays under a second.
const REST: Duration = Duration::from_millis(400);

/// A thread that syncs soon after each write, so that the writer never waits for the disk.
/// Dropping it waits for the last sync.
#[derive(Debug)]
pub struct Syncer(Option<Running>);

#[derive(Debug)]
struct Running {
    notes: SyncSender<()>,
    /// Dropping it ends the thread's rests.
    rests: Sender<()>,
    thread: JoinHandle<()>,
}

impl Syncer {
    /// One call of `sync` stands for all the writes that were noted before it.
    pub fn start(mut sync: impl FnMut() + Send + 'static) -> io::Result<Self> {
        let ((notes, written), (rests, resting)) = (sync_channel(1), channel());
        let thread = thread::Builder::new().name("sync".into()).spawn(move || {
            for () in written {
                sync();
                let _ = resting.recv_timeout(REST);
            }
        })?;
        Ok(Self(Some(Running { notes, rests, thread })))
    }

    /// Says that something has been written.
    pub fn note_write(&self) {
        if let Some(Running { notes, .. }) = &self.0 {
            // It is full when a sync is due already.
            let _ = notes.try_send(());
        }
    }
}

impl Drop for Syncer {
    fn drop(&mut self) {
        if let Some(Running { notes, rests, thread }) = self.0.take() {
            drop((notes, rests));
            // A panic has been reported where it happened.
            let _ = thread.join();
        }
    }
}

/// Syncs a file's contents. A device, or a file system that cannot do it, is no error.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|cause| match cause.kind() {
        ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
        _ => Err(cause),
    })
}

/// Syncs the folder's entry for a file that is new or renamed. Windows opens no folder for that.
pub fn sync_name(file: &Path) -> io::Result<()> {
    match File::open(path::absolute(file)?.with_file_name("")) {
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => Ok(()),
        folder => sync(&folder?),
    }
}

/// Writes a file that its owner alone can read. Cut short, it leaves the old contents.
pub fn replace(file: &Path, contents: &[u8]) -> io::Result<()> {
    draft(file, contents)?.persist(file)?;
    sync_name(file)
}

/// Reads a file, which is first made if it is missing, for its owner alone. It appears whole, and
/// two processes that come at once get the same contents.
pub fn read_or_make(
    file: &Path,
    make: impl FnOnce() -> io::Result<Vec<u8>>,
) -> io::Result<Vec<u8>> {
    if !file.exists() {
        match draft(file, &make()?)?.persist_noclobber(file) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                return Err(failure.error);
            }
            _ => sync_name(file)?,
        }
    }
    fs::read(file)
}

fn draft(file: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path::absolute(file)?.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(contents)?;
    sync(draft.as_file())?;
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_during_a_sync_get_one_more_and_do_not_wait_for_it() {
        let ((begun, begins), (finish, finished)) = (channel(), channel::<()>());
        let syncer = Syncer::start(move || {
            begun.send(()).unwrap();
            let _ = finished.recv();
        });
        let syncer = syncer.unwrap();
        syncer.note_write();
        begins.recv().unwrap();
        (0..1000).for_each(|_| syncer.note_write());
        drop((finish, syncer));
        assert_eq!(begins.iter().count(), 1);
    }
}
