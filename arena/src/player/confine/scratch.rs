//! The one folder that a confined program may write in.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, io};

/// Waits for its input to close. The second try is for a program that was still dying, or that made
/// a folder which its owner may not read.
const SWEEP: &str = r#"trap '' HUP INT TERM; read -r _; PATH=/usr/bin:/bin:$PATH
rm -rf "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; }"#;

/// A new folder, which is removed when this is dropped or the runner dies, `kill -9` included.
pub(in crate::player) struct Scratch {
    path: PathBuf,
    sweeper: Child,
}

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        let parent = env::temp_dir();
        Self::inside(&parent).map_err(|cause| {
            let message = format!("no scratch folder can be made in {}: {cause}", parent.display());
            io::Error::new(cause.kind(), message)
        })
    }

    fn inside(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("inarow-scratch-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent.canonicalize()?)?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SWEEP, "sh"]).arg(folder.path()).current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { sweeper: shell.spawn()?, path: folder.keep() })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes the shell's input first, and fails only if the shell has gone already.
        let _ = self.sweeper.wait();
    }
}
