//! A link against servers that misbehave.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use inarow_protocol::wire::{Codec, Encoding};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{self, Instant};
use tokio_util::codec::Framed;

use super::*;

async fn pair() -> (Link, Framed<TcpStream, Codec<Request>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let link = Link::connect(&listener.local_addr().unwrap().into()).await.unwrap();
    (link, Framed::new(listener.accept().await.unwrap().0, Codec::server(Encoding::Bincode)))
}

#[tokio::test]
async fn a_silent_server_is_noticed_within_thirty_seconds() {
    let (mut link, _server) = pair().await;
    time::pause();
    let start = Instant::now();
    assert!(matches!(link.recv().await, Err(LinkError::Silent { .. })));
    assert!(start.elapsed() < Duration::from_secs(30));
}

#[tokio::test]
async fn a_quiet_server_is_pinged_and_its_pong_is_not_passed_on() {
    let (mut link, mut server) = pair().await;
    time::pause();
    assert!(time::timeout(Duration::from_secs(11), link.recv()).await.is_err());
    time::resume();
    assert_eq!(server.next().await.unwrap().unwrap(), Ok(Request::Ping));
    server.send(Event::Pong).await.unwrap();
    server.send(Event::Cancelled).await.unwrap();
    assert_eq!(link.recv().await.unwrap(), Event::Cancelled);
}

#[tokio::test]
async fn another_kind_of_server_is_named() {
    for bytes in [b"HTTP/1.1 400 Bad Request\r\n\r\n".as_slice(), &[0, 0, 0, 1, 200]] {
        let (mut link, mut server) = pair().await;
        server.get_mut().write_all(bytes).await.unwrap();
        let error = link.hello("ada", None).await.unwrap_err();
        assert!(error.to_string().starts_with(&format!("{} does not talk like", link.place())));
        assert!(!error.may_pass());
    }
}

#[tokio::test]
async fn a_servers_text_is_printable_and_bounded() {
    let (mut link, mut server) = pair().await;
    let chat = Event::Chat { from: "\x1b[2Jbob\n".into(), text: "好\x07".repeat(9000) };
    server.send(chat).await.unwrap();
    let tidied = Event::Chat { from: "[2Jbob ".into(), text: "好".repeat(500) };
    assert_eq!(link.recv().await.unwrap(), tidied);
}

#[tokio::test]
async fn a_dead_address_does_not_hide_a_live_one() {
    // Bound and not listening, so that nobody else can take the port meanwhile.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let dead: Address = closed.local_addr().unwrap().into();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let live: Address = listener.local_addr().unwrap().into();
    let link = Link::connect_any(&dead, std::slice::from_ref(&live)).await.unwrap();
    assert_eq!(link.address(), Some(&live));
    let error = Link::connect(&dead).await.err().unwrap().to_string();
    assert!(error.starts_with(&format!("cannot connect to {dead}: nothing listens")), "{error}");
}
