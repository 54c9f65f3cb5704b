//! The real server over real sockets.

mod games;
mod kill;
mod limits;
mod operating;
mod storage;

use std::process::Output;

use inarow_protocol::Record;
use inarow_protocol::wire::Encoding;
use inarow_tests::{Home, inarow_server};

const ENCODINGS: [Encoding; 2] = [Encoding::Bincode, Encoding::Json];

/// Runs the server's program for something that ends by itself.
fn run(home: &Home, arguments: &[&str]) -> Output {
    home.command(inarow_server()).args(arguments).output().unwrap()
}

/// The exit status and the complaint of a run that fails.
#[track_caller]
fn failure(home: &Home, arguments: &[&str]) -> (i32, String) {
    let output = run(home, arguments);
    assert_eq!(output.stdout, b"");
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn export(home: &Home, flags: &[&str]) -> Vec<Record> {
    let output = run(home, &[&["export"], flags].concat());
    assert!(output.status.success(), "{output:?}");
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}
