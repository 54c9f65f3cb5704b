//! A confined program's scratch folder, its limits, and its end.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use inarow_tests::eventually;

use super::{MATCH, faults, lab, plays_cleanly, refused, script_after};
use crate::support::{Lab, Running, until};

/// Python that never moves, so that only a limit can end its game early.
const HANG: &str = "import signal; signal.pause()";

fn count(folder: &Path) -> usize {
    folder.read_dir().unwrap().count()
}

#[track_caller]
fn each_forfeits(lab: &Lab, line: &str, scripts: &[&str], cause: &str) {
    for script in scripts {
        script_after(
            lab,
            "class/ada.py",
            &format!("os.chdir(os.environ['HOME'])\n{script}\n{HANG}"),
        );
        let faults = faults(lab, &mut lab.command(line));
        assert!(faults.concat().contains(cause), "{script}: {faults:?}");
    }
}

#[test]
fn the_scratch_folder_is_its_own_and_is_removed() {
    let Some(lab) = lab() else { return };
    let work = "import shutil, tempfile
home = os.path.expanduser('~')
assert home == tempfile.gettempdir() and os.listdir(home) == []
os.mkdir(home + '/a'); shutil.copy2(__file__, home + '/b'); os.rename(home + '/b', home + '/a/b')";
    let attempts = refused(&["os.listdir(home + '/..')", "open(home + '/../c', 'w')"]);
    script_after(&lab, "class/ada.py", &format!("{work}\n{attempts}"));
    let temporary = tempfile::tempdir().unwrap();
    plays_cleanly(&lab, lab.command(MATCH).env("TMPDIR", temporary.path()));
    assert_eq!(count(temporary.path()), 0);
}

#[test]
fn writing_too_much_forfeits_in_files_of_any_size() {
    let Some(lab) = lab() else { return };
    let scripts = [
        "open('big', 'wb').write(bytes(100 << 20))",
        "for name in range(100): open(str(name), 'wb').write(bytes(1 << 20))",
        "for name in range(20000): open(str(name), 'wb')",
        "import tempfile; held = [tempfile.TemporaryFile() for _ in range(100)]
for file in held: file.write(bytes(1 << 20))",
    ];
    each_forfeits(&lab, MATCH, &scripts, "it wrote more than its limit of 64 MB");
}

#[test]
fn memory_has_a_limit_by_default_which_a_flag_changes() {
    let Some(lab) = lab() else { return };
    let hog = "held = b'x' * (1100 << 20)";
    each_forfeits(&lab, MATCH, &[hog], "over its limit of 1024 MB");
    assert_eq!(lab.games("g")[0]["over_memory"], true);
    script_after(&lab, "class/ada.py", hog);
    plays_cleanly(&lab, &mut lab.command(&format!("{MATCH} --memory-limit 2000")));
}

#[test]
fn a_detached_childs_memory_counts() {
    let Some(lab) = lab() else { return };
    let script = "if not os.fork():
    os.setsid()
    if os.fork(): os._exit(0)
    held = b'x' * (150 << 20)";
    let line = format!("{MATCH} --memory-limit 100");
    each_forfeits(&lab, &line, &[script], "over its limit of 100 MB");
}

#[test]
fn threads_have_a_limit() {
    let Some(lab) = lab() else { return };
    let script = "from threading import Event, Thread
for _ in range(1100): Thread(target=Event().wait).start()";
    each_forfeits(&lab, MATCH, &[script], "limit of 1024 threads");
}

#[test]
fn neither_a_detached_child_nor_the_scratch_folder_outlives_a_killed_runner() {
    let Some(lab) = lab() else { return };
    let script = format!(
        "if not os.fork():
    os.setsid()
    if os.fork(): os._exit(0)
    os.setpgid(0, 0)
    os.symlink(str(os.getpid()), os.environ['HOME'] + '/child')
{HANG}"
    );
    script_after(&lab, "class/ada.py", &script);
    let temporary = tempfile::tempdir().unwrap();
    let mut command = lab.command(MATCH);
    command.env("TMPDIR", temporary.path()).stdout(Stdio::null());
    let runner = Running(command.spawn().unwrap());
    let child = eventually("the child's id", || {
        let scratch = temporary.path().read_dir().ok()?.next()?.ok()?;
        fs::read_link(scratch.path().join("child")).ok()
    });
    // A process that has ended has no command line, even before it is reaped.
    let command_line = Path::new("/proc").join(child).join("cmdline");
    let is_alive = || fs::read(&command_line).is_ok_and(|line| !line.is_empty());
    assert!(is_alive());
    drop(runner);
    until(|| !is_alive() && count(temporary.path()) == 0);
}

#[test]
fn a_program_is_stopped_while_its_rival_thinks() {
    let Some(lab) = lab() else { return };
    script_after(&lab, "class/ada.py", "");
    // The rival is typed, and so can look at the other's process. It moves once that has stopped.
    let wait = "import glob, os
    def is_stopped(process):
        try: return os.path.realpath('class') in open(process + '/cmdline').read() and ') T ' in open(process + '/stat').read()
        except OSError: return False
    while not any(map(is_stopped, glob.glob('/proc/[0-9]*'))): pass
    return free[0]";
    lab.script("rival.py", wait);
    let line = MATCH.replace("random", "script:rival.py").replace("--games 1", "--games 2");
    plays_cleanly(&lab, &mut lab.command(&line));
}
