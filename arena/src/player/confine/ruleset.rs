//! The Landlock rules of one program. Whatever they do not list is refused.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{Mode, OFlags};

/// The versions of Landlock that brought something to refuse, the newest first.
const VERSIONS: [ABI; 8] =
    [ABI::V10, ABI::V9, ABI::V6, ABI::V5, ABI::V4, ABI::V3, ABI::V2, ABI::V1];

/// The newest version that this kernel enforces in full.
pub(super) fn kernel_abi() -> ABI {
    VERSIONS.into_iter().find(|&abi| refusing_all(abi).is_ok()).unwrap_or(ABI::Unsupported)
}

fn refusing_all(abi: ABI) -> Result<RulesetCreated, RulesetError> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let mut ruleset = strict.handle_access(AccessFs::from_all(abi))?;
    if abi >= ABI::V4 {
        ruleset = ruleset.handle_access(AccessNet::from_all(abi))?;
    }
    if abi >= ABI::V6 {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    ruleset.create()
}

pub(super) fn build(
    abi: ABI,
    readable: &[PathBuf],
    scratch: &Path,
) -> Result<RulesetCreated, RulesetError> {
    let writing = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let reads = readable.iter().map(|path| (path.as_path(), AccessFs::from_read(abi)));
    let writes = [scratch, Path::new("/dev/null")].map(|path| (path, writing));
    // Best effort here only drops, from a file's rule, the rights that apply to folders alone.
    let mut ruleset = refusing_all(abi)?.set_compatibility(CompatLevel::BestEffort);
    for (path, access) in reads.chain(writes) {
        if let Some(handle) = open(path) {
            ruleset = ruleset.add_rule(PathBeneath::new(handle, access))?;
        }
    }
    Ok(ruleset)
}

/// A link is not followed, since an entry may have been replaced by one while a match runs.
fn open(path: &Path) -> Option<OwnedFd> {
    rustix::fs::open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()).ok()
}
