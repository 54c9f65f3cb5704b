//! Real disks that are small, full or read-only, each mounted in a namespace of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};

use inarow_protocol::wire::Encoding;
use inarow_tests::{Home, ServerProcess, inarow_server, skip};

use crate::{export, records, resign_games};

const NEEDS: &str = "unshare, nsenter and user namespaces";

/// Half a megabyte, at `disk` in its home. It lasts as long as the process that mounted it.
struct Disk {
    home: Home,
    holder: Child,
}

impl Disk {
    fn mount() -> Option<Self> {
        let home = Home::new();
        let mount = "mkdir disk && mount -t tmpfs -o size=512k small disk && echo mounted && cat";
        let mut command = home.command("unshare");
        command.args(["--user", "--map-root-user", "--mount", "sh", "-c", mount]);
        let holder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        let mut disk = Self { home, holder };
        BufReader::new(disk.holder.stdout.take()?).lines().next().map(|_| disk)
    }

    /// A shell's line, in which `$0` is the server's program.
    fn command(&self, line: &str) -> Command {
        let mut command = self.home.command("nsenter");
        command.args(["--target", &self.holder.id().to_string(), "--user", "--mount", "--wd"]);
        command.args(["--preserve-credentials", "sh", "-c", line]).arg(inarow_server());
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn serve_games(&self, games: usize) -> ServerProcess {
        let mut command = self.command("exec \"$0\" --listen 127.0.0.1:0 --db disk/db");
        let server = ServerProcess::spawn(&self.home, &mut command);
        resign_games(&mut server.player(Encoding::Bincode, "ada"), games);
        server
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.holder.wait();
    }
}

#[test]
fn a_log_that_fills_a_small_disk_holds_up_no_game() {
    let Some(disk) = Disk::mount() else { return skip(NEEDS) };
    let _server = disk.serve_games(500);
    assert_eq!(records(&disk.run("\"$0\" export --db disk/db")).len(), 500);
}

#[test]
fn a_full_or_read_only_disk_is_exported_and_backed_up() {
    let fill = ("rm -f disk/db-shm; cat /dev/zero > disk/filler", "disk is full|No space left");
    let protect = ("mount -o remount,ro,bind disk", "Read-only file system");
    let protect_bare = ("rm -f disk/db-shm; mount -o remount,ro,bind disk", protect.1);
    for (spoil, causes) in [fill, protect, protect_bare] {
        for stop in ["TERM", "KILL"] {
            let Some(disk) = Disk::mount() else { return skip(NEEDS) };
            disk.serve_games(5).signal(stop);
            disk.run(spoil);
            let output = disk.run("\"$0\" export --db disk/db && \"$0\" backup out --db disk/db");
            assert!(output.status.success(), "{spoil} after {stop}: {output:?}");
            assert_eq!(records(&output).len(), 5);
            assert_eq!(export(&disk.home, &["--db", "out"]), records(&output));

            for line in ["backup disk/in --db disk/db", "restore out --db disk/db"] {
                let complaint = String::from_utf8(disk.run(&format!("\"$0\" {line}")).stderr);
                let complaint = complaint.unwrap();
                assert!(causes.split('|').any(|cause| complaint.contains(cause)), "{complaint}");
            }
            assert_eq!(disk.run("ls disk | grep -e '^in' -e partial -e replaced").stdout, b"");
        }
    }
}

#[test]
fn an_export_that_cannot_be_written_says_why() {
    let Some(disk) = Disk::mount() else { return skip(NEEDS) };
    let _server = disk.serve_games(1);
    let output = disk.run("cat /dev/zero > disk/filler; \"$0\" export --db disk/db > disk/games");
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && complaint.contains("written: No space left"));
}
