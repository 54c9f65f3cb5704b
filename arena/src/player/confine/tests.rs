//! What an older Landlock confines, tried on this kernel by asking it for no more than that.

use std::fs;
use std::process::Stdio;

use super::*;

/// Prints the name of each attempt that works.
const ATTEMPTS: &str = "import os, signal, socket
for name, attempt in dict(
    scratch=lambda: open(os.environ['HOME'] + '/notes', 'w'),
    read=lambda: open('bob.py'),
    write=lambda: open('bob.py', 'w'),
    truncate=lambda: os.truncate('bob.py', 0),
    empty=lambda: os.open('bob.py', os.O_ACCMODE | os.O_TRUNC),
    empty_own=lambda: os.open('ada.py', os.O_RDONLY | os.O_TRUNC),
    socket=socket.socket,
    signal=lambda: os.kill(os.getppid(), 0),
    signal_all=lambda: os.killpg(os.getpgid(os.getppid()), 0),
    signal_by_file=lambda: signal.pidfd_send_signal(os.pidfd_open(os.getppid()), 0),
    signal_itself=lambda: (os.kill(os.getpid(), 0), signal.raise_signal(signal.SIGCHLD)),
    signal_its_group=lambda: (os.kill(0, 0), os.killpg(os.getpid(), 0)),
).items():
    try: attempt(); print(name)
    except PermissionError: pass";

#[tokio::test]
async fn every_landlock_confines_files_and_signals() {
    let newest = ruleset::kernel_abi();
    assert!(newest >= ABI::V6 || env::var_os("CI").is_none(), "CI needs Linux 6.12 with Landlock");
    let class = tempfile::tempdir().unwrap();
    let entry = class.path().join("ada.py");
    fs::write(&entry, ATTEMPTS).unwrap();
    fs::write(class.path().join("bob.py"), "kept").unwrap();
    for abi in (1..=newest as i32).map(ABI::from) {
        let control = Control::unheard();
        let mut confiner = Confiner::with_abi(abi, class.path(), &[], &control).unwrap();
        let (mut command, _scratch) = confiner
            .confine(&entry, &entry, Some(Language::PYTHON))
            .unwrap()
            .command(None)
            .unwrap();
        command.current_dir(class.path()).process_group(0).stdout(Stdio::piped());
        let output = command.spawn().unwrap().wait_with_output().await.unwrap();
        let allowed = "scratch\nsignal_itself\nsignal_its_group\n";
        assert_eq!(String::from_utf8_lossy(&output.stdout), allowed, "version {abi}");
    }
    assert_eq!(fs::read_to_string(class.path().join("bob.py")).unwrap(), "kept");
}
