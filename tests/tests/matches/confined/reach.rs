//! What a confined program can and cannot get at.

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::json;

use super::{MATCH, lab, plays_both_ways, plays_cleanly, refused, script_after};
use crate::support::{Lab, players};

#[test]
fn a_file_reaches_neither_its_classmates_nor_the_teachers_files() {
    let Some(lab) = lab() else { return };
    let shared = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    lab.script("class/bob.py", "return free[0]");
    lab.write("marks", "secret");
    let attempts = refused(&[
        "open('bob.py')",
        "open('bob.py', 'a')",
        "open('ada.py', 'a')",
        "os.listdir()",
        "open('_new.py', 'w')",
        "open('../g')",
        "open('../g', 'a')",
        "os.listdir('../logs')",
        "open('../marks')",
        "os.truncate('../marks', 0)",
        "os.rename('../marks', '../marks')",
        &format!("open({:?})", shared.path()),
    ]);
    script_after(&lab, "class/ada.py", &attempts);
    plays_both_ways(&lab, |line| lab.command(line));
}

#[test]
fn a_classmates_file_keeps_its_mode_and_its_date() {
    let Some(lab) = lab() else { return };
    lab.script("class/bob.py", "return free[0]");
    script_after(&lab, "class/ada.py", "os.chmod('bob.py', 0); os.utime('bob.py', (0, 0))");
    let state = || {
        let data = lab.0.join("class/bob.py").metadata().unwrap();
        (data.permissions(), data.modified().unwrap())
    };
    let before = state();
    plays_cleanly(&lab, &mut lab.command(MATCH));
    assert_eq!(state(), before);
}

#[test]
fn a_folder_reads_its_own_files_but_writes_none_and_follows_no_link_out() {
    let Some(lab) = lab() else { return };
    lab.script("class/bob/bot.py", "return free[0]");
    let attempts = refused(&[
        "open('helper.py', 'a')",
        "open('new', 'w')",
        "open('theirs')",
        "os.listdir('home')",
        "open('../bob/bot.py')",
    ]);
    let own = "import helper; assert open(helper.BOOK).read() == 'b2'";
    script_after(&lab, "class/ada/bot.py", &format!("{own}\n{attempts}"));
    lab.write("class/ada/helper.py", "BOOK = 'book'");
    lab.write("class/ada/book", "b2");
    symlink("../bob/bot.py", lab.0.join("class/ada/theirs")).unwrap();
    symlink(lab.0.path(), lab.0.join("class/ada/home")).unwrap();
    plays_both_ways(&lab, |line| lab.command(line));
}

#[test]
fn a_link_to_a_classmates_work_is_left_out() {
    let Some(lab) = lab() else { return };
    lab.script("class/bob/bot.py", "return free[0]");
    fs::create_dir(lab.0.join("class/gus")).unwrap();
    for (link, target) in
        [("ada.py", "bob/bot.py"), ("eve", "bob"), ("gus/bot.py", "../bob/bot.py")]
    {
        symlink(target, lab.0.join("class").join(link)).unwrap();
    }
    let line = "match random --players class --games 1 --movetime 20000";
    assert_eq!(lab.run(line, 0).errors.matches("only --trust follows").count(), 3);
    assert_eq!(players(&lab.summary(line), "name"), json!(["bob", "random"]));
    let trusted = lab.summary(&format!("{line} --trust"));
    assert_eq!(players(&trusted, "name"), json!(["ada", "bob", "eve", "gus", "random"]));
}

#[test]
fn it_reaches_no_socket_and_no_other_process() {
    let Some(lab) = lab() else { return };
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _local = UnixListener::bind(lab.0.join("service")).unwrap();
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|at| at.unwrap().port());
    let attempts = refused(&[
        &format!("socket().connect(('127.0.0.1', {tcp_port}))"),
        &format!("socket(AF_INET, SOCK_DGRAM).sendto(b'a', ('127.0.0.1', {udp_port}))"),
        "socket(AF_UNIX).connect('../service')",
        "os.kill(runner, 0)",
        "resource.prlimit(runner, resource.RLIMIT_CORE, (0, 0))",
        "os.sched_setaffinity(runner, os.sched_getaffinity(0))",
        "open(f'/proc/{runner}/environ')",
        "open(f'/proc/{runner}/cmdline')",
        "os.listdir(f'/proc/{runner}/fd')",
    ]);
    let start = "from socket import *; import resource; runner = os.getppid()";
    script_after(&lab, "class/ada.py", &format!("{start}\n{attempts}"));
    plays_both_ways(&lab, |line| lab.command(line));
}

#[test]
fn it_inherits_no_variable_no_open_file_and_no_terminal() {
    let Some(lab) = lab() else { return };
    let checks = "assert 'TOKEN' not in os.environ and os.environ['TZ'] == 'UTC'
is_open = [os.path.exists(f'/proc/self/fd/{number}') for number in range(64)]
assert is_open == [True] * 3 + [False] * 61, is_open";
    script_after(&lab, "class/ada.py", &format!("{checks}\n{}", refused(&["open('/dev/tty')"])));
    let runner = lab.command(MATCH);
    let mut shell = lab.0.command("sh");
    shell.args(["-c", r#"exec "$@" 7>marks"#, "sh"]).arg(runner.get_program());
    plays_cleanly(&lab, shell.args(runner.get_args()).env("TOKEN", "secret").env("TZ", "UTC"));
}

#[test]
fn check_confines_too() {
    let Some(lab) = lab() else { return };
    lab.script("class/ada.py", "open('../copied', 'w'); return free[0]");
    lab.write("p", r#"{"moves":["b1","a2","c1","b2"]}"#);
    let line = "check --players class --positions p --movetime 20000";
    assert!(lab.run(line, 1).out.contains("PermissionError") && !lab.0.join("copied").exists());
    lab.run(&format!("{line} --trust"), 0);
    assert!(lab.0.join("copied").exists());
}

#[test]
fn a_match_resumes_with_or_without_trust() {
    let Some(lab) = lab() else { return };
    lab.script("class/ada.py", "return free[0]");
    let line = "match random --players class --movetime 20000 --out g --resume";
    lab.run(&format!("{line} --games 2 --trust"), 0);
    assert_eq!(lab.run(&format!("{line} --games 4"), 0).errors, "");
    lab.script("class/ada.py", "return free[-1]");
    assert!(lab.run(&format!("{line} --games 6"), 0).errors.contains("ada has changed"));
    assert_eq!(lab.games("g").len(), 6);
}

#[test]
fn without_landlock_only_a_folder_needs_trust() {
    const LANDLOCK_CREATE_RULESET: i64 = 444;
    const NO_SUCH_CALL: SeccompAction = SeccompAction::Errno(38);
    let lab = Lab::default();
    lab.script("class/ada.py", "return free[0]");
    lab.write("all.toml", "[players]\nada = 'script:class/ada.py'");
    let play = |players: &str| format!("match random {players} --games 1 --movetime 20000");
    lab.run(&play("random"), 0);
    // The filter binds this thread and what it starts, which then sees a kernel with no Landlock.
    let thread = std::thread::spawn(move || {
        let calls = BTreeMap::from([(LANDLOCK_CREATE_RULESET, Vec::new())]);
        let processor = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, NO_SUCH_CALL, processor);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        lab.refuses(&play("--players class"), "--trust");
        lab.refuses("check --players class", "--trust");
        for players in ["--players class --trust", "--players all.toml", "script:class/ada.py"] {
            assert_eq!(lab.run(&play(players), 0).errors, "");
        }
    });
    thread.join().unwrap();
}
