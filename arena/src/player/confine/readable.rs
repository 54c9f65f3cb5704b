//! What a confined program may read: its entry and installed software, less what is private.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

/// The parts of an installation that hold software. A venv may share its folder with anything.
const SOFTWARE: [&str; 15] = [
    "bin",
    "sbin",
    "lib",
    "lib64",
    "libexec",
    "conf",
    "pyvenv.cfg",
    "release",
    "ssl/openssl.cnf",
    "share/lua",
    "share/nodejs",
    "share/perl5",
    "share/php",
    "share/ruby",
    "share/zoneinfo",
];

const SYSTEM: [&str; 19] = [
    "/usr/share",
    "/usr/local/share",
    "/nix/store",
    "/gnu/store",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/group",
    "/etc/localtime",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/openssl.cnf",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/sys/kernel/mm/transparent_hugepage",
];

/// How the names start of the interpreters' settings in `/etc`. The rest of it may hold secrets.
const SETTINGS: [&str; 7] =
    ["ld.so", "ld-musl", "java", "crypto-policies", "perl", "php", "python"];

/// What any program may need.
pub(super) fn system() -> impl Iterator<Item = PathBuf> {
    let is_setting = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name == "R" || SETTINGS.iter().any(|start| name.starts_with(start))
    };
    let software = ["/", "/usr", "/usr/local"].into_iter().flat_map(|it| software_in(it.as_ref()));
    let settings = children(Path::new("/etc")).filter(is_setting);
    software.chain(SYSTEM.map(PathBuf::from)).chain(settings)
}

pub(super) fn software_in(prefix: &Path) -> [PathBuf; SOFTWARE.len()] {
    SOFTWARE.map(|part| prefix.join(part))
}

/// The places that a readable folder must not give away. None has a link in it.
pub(super) struct Private {
    class: PathBuf,
    all: Vec<PathBuf>,
}

impl Private {
    pub(super) fn new(class: &Path, own_files: &[&Path]) -> Self {
        // The temporary folder holds the rivals' scratch folders.
        let others = env::home_dir().into_iter().chain([env::temp_dir(), class.into()]);
        let all = others.chain(own_files.iter().map(PathBuf::from));
        Self { class: class.into(), all: all.filter_map(|path| real(&path)).collect() }
    }

    /// The files and folders to allow. Links are followed in `needs`, which the user installed, but
    /// not in `exact`, which may be a student's.
    pub(super) fn readable(&self, exact: Vec<PathBuf>, needs: &[PathBuf]) -> Vec<PathBuf> {
        let needs = needs.iter().flat_map(|path| path.canonicalize());
        let mut waiting = exact;
        waiting.extend(needs.filter(|path| !path.starts_with(&self.class)));
        let mut allowed = BTreeSet::new();
        // Landlock has no exceptions, so a folder with something private in it is allowed by parts.
        while let Some(path) = waiting.pop() {
            if !self.all.iter().any(|private| private.starts_with(&path)) {
                allowed.insert(path);
            } else if !self.all.contains(&path) {
                waiting.extend(children(&path).filter(|child| !child.is_symlink()));
            }
        }
        allowed.into_iter().collect()
    }
}

/// A path without its links, though its last parts may be still to make.
fn real(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors()
        .find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}

pub(super) fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
