//! What a player in a browser costs: a move, a seat, and the page's first load.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use inarow_tests::Home;

use crate::client::Wire;
use crate::moves::{Case, beside_the_relay};
use crate::results::Line;
use crate::rows::seated_memory;
use crate::setup::Setup;

pub fn page(setup: &Setup) -> Vec<Line> {
    let cases = [
        Case("CPU a move over the relay's: WebSocket", Some(2.0), Wire::WebSocket, "--memory"),
        Case("  sealed, as the page's is", Some(2.0), Wire::Sealed, "--memory"),
    ];
    let mut lines = beside_the_relay(setup, &cases, setup.crowd(200), 2);
    lines.push(seated_memory(setup, "memory for a seated browser", Wire::Sealed));

    let home = Home::new();
    let (files, bytes) = first_load(setup.serve(&home, &["--memory"]).address());
    lines.push(Line {
        measure: "a first load of the page",
        value: bytes as f64 / 1000.0,
        unit: " kB",
        target: Some(150.0),
        detail: format!("{files} files with their headers, gzip accepted"),
    });
    lines
}

/// Follows every quoted name of a script, style sheet or picture, as a browser with no cache would.
fn first_load(address: SocketAddr) -> (usize, usize) {
    let (mut paths, mut bytes, mut done) = (vec!["/".to_owned()], 0, 0);
    while let Some(path) = paths.get(done).cloned() {
        bytes += get(address, &path, "gzip").len();
        let text = String::from_utf8(get(address, &path, "identity")).unwrap();
        // A JSDoc comment names files of types, which no browser fetches.
        let code =
            text.lines().filter(|line| !line.contains("/**") && !line.trim().starts_with('*'));
        for name in
            code.flat_map(|line| line.split('"')).map(|quoted| quoted.trim_start_matches('.'))
        {
            let is_file = [".js", ".css", ".svg"].iter().any(|kind| name.ends_with(kind));
            if name.starts_with('/') && is_file && !paths.iter().any(|path| path == name) {
                paths.push(name.into());
            }
        }
        done += 1;
    }
    (done, bytes)
}

fn get(address: SocketAddr, path: &str, encoding: &str) -> Vec<u8> {
    let mut stream = TcpStream::connect(address).expect("the server accepts");
    let headers = format!("Host: {address}\r\nAccept-Encoding: {encoding}\r\nConnection: close");
    stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).unwrap();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).unwrap();
    assert!(response.starts_with(b"HTTP/1.1 200"), "{path} is not served");
    response
}
