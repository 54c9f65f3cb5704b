//! A server whose output and log go where nobody reads.

use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Child;

use inarow_protocol::wire::Encoding;
use inarow_tests::{Home, PATIENCE, Peer, eventually, inarow_server, signal};

use crate::resign_games;

/// The end to read, and the end to write, which already holds all the blank lines that it can.
fn full_pipe() -> (UnixStream, OwnedFd) {
    let (reader, mut writer) = UnixStream::pair().unwrap();
    reader.set_read_timeout(Some(PATIENCE)).unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(b"\n").is_ok() {}
    writer.set_nonblocking(false).unwrap();
    (reader, writer.into())
}

/// Killed when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The server cannot say which port it took, so it is given one that was free a moment ago.
fn serve(home: &Home, output: OwnedFd) -> (Running, SocketAddr) {
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = home.command(inarow_server());
    command.args(["--memory", "--listen", &address.to_string()]);
    let child = command.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap();
    let server = Running(child);
    eventually("a server", || std::net::TcpStream::connect(address).ok());
    (server, address)
}

fn play_more_than_the_log_can_hold(address: SocketAddr) {
    let mut ada = Peer::connect(address, Encoding::Bincode);
    ada.hello_as("ada", None);
    resign_games(&mut ada, 2500);
}

#[test]
fn games_go_on_and_a_signal_stops_the_server() {
    let (home, (_unread, output)) = (Home::new(), full_pipe());
    let (mut server, address) = serve(&home, output);
    play_more_than_the_log_can_hold(address);
    signal(server.0.id(), "TERM");
    assert!(eventually("the exit", || server.0.try_wait().unwrap()).success());
}

#[test]
fn a_reader_who_comes_back_is_told_that_lines_were_lost() {
    let (home, (reader, output)) = (Home::new(), full_pipe());
    let (_server, address) = serve(&home, output);
    play_more_than_the_log_can_hold(address);
    assert!(BufReader::new(reader).lines().any(|line| line.unwrap().contains("has lost lines")));
}
