//! The client's own files, in the platform's data directory.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use directories::ProjectDirs;

/// Where the file or folder of this name is.
pub(crate) fn path(name: &str) -> anyhow::Result<PathBuf> {
    let folders = ProjectDirs::from("", "", "inarow").context("there is no home folder")?;
    Ok(folders.data_dir().join(name))
}

/// Keeps other clients from changing a file, until the result is dropped.
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.with_file_name(""))?;
    // A file of its own, since the other is replaced, and Windows lets nobody read a locked one.
    let lock = File::create(path.with_extension("lock"))?;
    // Some file systems have no locks. There the change is still worth writing.
    let _ = lock.lock();
    Ok(lock)
}
