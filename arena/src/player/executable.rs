//! Where the system looks for programs, and which files it will run.

use std::path::{Path, PathBuf};

pub(super) fn on_path(name: &Path) -> Vec<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).map(|folder| folder.join(name)).collect()
}

#[cfg(unix)]
pub(super) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|data| std::os::unix::fs::MetadataExt::mode(&data) & 0o111 != 0)
}

#[cfg(not(unix))]
pub(super) fn is_executable(_: &Path) -> bool {
    true
}
