//! Any bytes at a server's port, be they requests, HTTP, a WebSocket or TLS: it hangs up after the
//! last. Those that start with a `T` are sent inside a TLS session, which no mutation could make.

#![no_main]

use std::io::{self, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream};
use std::sync::LazyLock;
use std::time::Duration;

use inarow_protocol::client::handshake;
use inarow_server::{Club, Config, Server};
use tokio::io::AsyncWriteExt;
use tokio::runtime::Runtime;

/// As in the seeds.
const ORGANISER_KEY: &str = "0123456789abcdef";

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// It waits for nobody and hardly thinks, so that one input leaves little work to the next.
static SERVER: LazyLock<Server> = LazyLock::new(|| {
    let config = Config {
        listen: Some((Ipv4Addr::LOCALHOST, 0).into()),
        bot_time: Duration::from_millis(1),
        grace: Duration::ZERO,
        ..Config::default()
    };
    let key = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&key, ORGANISER_KEY).unwrap();
    let club = Club::default().web(true).organiser_key_file(key.path().to_owned());
    RUNTIME.block_on(Server::start_club(config, club)).unwrap()
});

async fn inside_tls(address: SocketAddr, bytes: &[u8]) {
    let socket = tokio::net::TcpStream::connect(address).await.unwrap();
    let (mut stream, _) = handshake(socket).await.unwrap();
    let _ = (stream.write_all(bytes).await, stream.shutdown().await);
    let _ = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await;
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let address = SERVER.address().unwrap();
    if let [b'T', bytes @ ..] = bytes {
        return RUNTIME.block_on(inside_tls(address, bytes));
    }
    let mut stream = TcpStream::connect(address).unwrap();
    // The server may hang up first. A panic on any of its threads ends the run.
    let _ = stream.write_all(bytes).and_then(|()| stream.shutdown(Shutdown::Write));
    let _ = io::copy(&mut stream, &mut io::sink());
});
