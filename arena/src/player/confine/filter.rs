//! The system calls by which a program could do harm that Landlock does not see.

use std::collections::BTreeMap;
use std::env::consts::ARCH;
use std::io;

use landlock::ABI;
use libc::c_int;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, apply_filter,
};

/// Each call with the cases in which it matches, or with none if it always does.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

// These have the same number on every processor, and `libc` does not have them for all.
const SYS_FCHMODAT2: i64 = 452;
const SYS_SETXATTRAT: i64 = 463;
const SYS_REMOVEXATTRAT: i64 = 466;
const SYS_FILE_SETATTR: i64 = 469;

/// Calls that report success and do nothing, since honest programs make them in passing, as when
/// they copy a file.
const IGNORED: &[i64] = &[
    // They would take a child out of the group that is watched and killed.
    libc::SYS_setsid,
    libc::SYS_setpgid,
    // Landlock would let them change any file that the user owns.
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    SYS_FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

const REFUSED: &[i64] = &[
    // Most kernels' Landlock misses UDP, and local services such as Docker and D-Bus.
    libc::SYS_socket,
    // Its requests pass no filter.
    libc::SYS_io_uring_setup,
    // Attributes, which include a file's permissions.
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SYS_SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SYS_REMOVEXATTRAT,
    SYS_FILE_SETATTR,
    // They tell the names in a folder that may not be listed.
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_mark,
    // It takes any amount of disk at once, whatever the limit on a file's size.
    libc::SYS_fallocate,
    // Keys, memory and queues that the user's processes share, and that outlive them.
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    // They could slow a rival down.
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
];

/// Calls that could cripple another process, allowed only with 0 for the caller itself.
const ONLY_FOR_ITSELF: [i64; 5] = [
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// The calls that open a file, and the place of their flags.
const OPENING: &[(i64, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// Stands in the filter for the program's process id, which is known only after the fork.
const OWN_ID: c_int = 0x7fff_fff1;

// Linux has the same numbers for these on both processors, and `libc` lacks them.
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;

pub(super) struct Filter([BpfProgram; 2]);

impl Filter {
    pub(super) fn new(abi: ABI) -> Result<Self, BackendError> {
        Ok(Self([compile(always(IGNORED), 0)?, compile(refused(abi)?, libc::EPERM)?]))
    }

    /// Binds the calling thread and all that it starts. It does not allocate.
    pub(super) fn apply(&mut self) -> io::Result<()> {
        let own = std::process::id();
        for instruction in self.0.iter_mut().flatten() {
            if instruction.k == OWN_ID.cast_unsigned() {
                instruction.k = own;
            } else if instruction.k == (-OWN_ID).cast_unsigned() {
                instruction.k = own.wrapping_neg();
            }
        }
        let applied = self.0.iter().try_for_each(|program| apply_filter(program));
        applied.map_err(|_| io::Error::last_os_error())
    }
}

fn refused(abi: ABI) -> Result<Calls, BackendError> {
    let mut calls = always(REFUSED);
    for call in ONLY_FOR_ITSELF {
        calls.insert(call, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    }
    // One of a pair of datagram sockets can send to any other. The mask takes in SOCK_RAW too.
    calls.insert(libc::SYS_socketpair, vec![when(1, masked(0xe), libc::SOCK_DGRAM)?]);
    // It would hide the program's open files from the watch.
    calls.insert(libc::SYS_prctl, vec![when(0, SeccompCmpOp::Eq, libc::PR_SET_DUMPABLE)?]);
    if abi < ABI::V3 {
        // Such a Landlock lets a file be emptied by any call that does not open it for writing.
        calls.extend(always(&[libc::SYS_truncate, libc::SYS_openat2]));
        for &(call, place) in OPENING {
            let emptying =
                |mode| when(place, masked(libc::O_ACCMODE | libc::O_TRUNC), mode | libc::O_TRUNC);
            calls.insert(call, vec![emptying(libc::O_RDONLY)?, emptying(libc::O_ACCMODE)?]);
        }
    }
    if abi < ABI::V6 {
        calls.extend(signals_to_others()?);
    }
    Ok(calls)
}

/// An older Landlock lets a program signal any of the user's processes. A filter cannot tell which
/// are its children, so it may signal only its first process, or its whole group.
fn signals_to_others() -> Result<Calls, BackendError> {
    let mut calls = always(&[libc::SYS_tkill, libc::SYS_pidfd_send_signal]);
    for call in [libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo] {
        calls.insert(call, vec![when(0, SeccompCmpOp::Ne, OWN_ID)?]);
    }
    let is_not = |target| condition(0, SeccompCmpOp::Ne, target);
    let others = SeccompRule::new(vec![is_not(0)?, is_not(OWN_ID)?, is_not(-OWN_ID)?])?;
    calls.insert(libc::SYS_kill, vec![others]);
    // The owner of a file is sent a signal when it has data.
    let asks = |request| when(1, SeccompCmpOp::Eq, request);
    calls.insert(libc::SYS_fcntl, vec![asks(libc::F_SETOWN)?, asks(F_SETOWN_EX)?]);
    calls.insert(libc::SYS_ioctl, vec![asks(FIOSETOWN)?, asks(SIOCSPGRP)?]);
    Ok(calls)
}

fn always(calls: &[i64]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn masked(mask: c_int) -> SeccompCmpOp {
    SeccompCmpOp::MaskedEq(mask as u64)
}

fn when(argument: u8, test: SeccompCmpOp, value: c_int) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![condition(argument, test, value)?])
}

fn condition(
    argument: u8,
    test: SeccompCmpOp,
    value: c_int,
) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)
}

fn compile(mut calls: Calls, error: c_int) -> Result<BpfProgram, BackendError> {
    /// With this bit, an x86-64 kernel may take the same calls under other numbers.
    const X32: i64 = 0x4000_0000;
    if cfg!(target_arch = "x86_64") {
        calls.extend(calls.clone().into_iter().map(|(call, cases)| (call | X32, cases)));
    }
    let action = SeccompAction::Errno(error as u32);
    SeccompFilter::new(calls, SeccompAction::Allow, action, ARCH.try_into()?)?.try_into()
}
