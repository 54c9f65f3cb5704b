//! HTTP and the WebSocket on a real socket. What a person sees is for `tests/browser`.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use flate2::read::GzDecoder;
use inarow_server::{BOARD_SCRIPT, Club, Config, Server};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Message, WebSocket};

const PATIENCE: Duration = Duration::from_secs(60);

struct Running {
    address: SocketAddr,
    _server: (Server, Runtime),
}

impl Running {
    fn start(club: Club) -> Self {
        let runtime = Runtime::new().unwrap();
        let config = Config { listen: Some(([127, 0, 0, 1], 0).into()), ..Config::default() };
        let server = runtime.block_on(Server::start_club(config, club)).unwrap();
        Self { address: server.address().unwrap(), _server: (server, runtime) }
    }

    fn with_page() -> Self {
        Self::start(Club::default().web(true).web_names(vec!["Club.example.:7333".into()]))
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// All that comes back before the server hangs up.
    fn exchange(&self, request: &str) -> Vec<u8> {
        let (mut stream, mut answer) = (self.connect(), Vec::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        answer
    }

    /// The head and the body of the answer.
    fn get(&self, path: &str, headers: &str) -> (String, Vec<u8>) {
        let mut head = self
            .exchange(&format!("GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n"));
        let body = head.split_off(head.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8(head).unwrap(), body)
    }

    fn status(&self, path: &str, headers: &str) -> String {
        self.get(path, headers).0[9..12].to_owned()
    }

    fn browser(&self) -> WebSocket<TcpStream> {
        let url = format!("ws://{}/ws", self.address);
        let mut socket = tungstenite::client(url, self.connect()).unwrap().0;
        let hello = json!({"type": "hello", "version": 2, "name": "ada"});
        socket.send(Message::text(format!("{hello:#}"))).unwrap();
        assert_eq!(event(&mut socket)["type"], "welcome");
        socket
    }
}

fn event(socket: &mut WebSocket<TcpStream>) -> Value {
    serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap()
}

#[test]
fn a_file_is_packed_for_those_who_ask_and_not_sent_twice() {
    let server = Running::with_page();
    assert_eq!(
        server.get("/board.js", "Host: den\r\nAccept-Encoding: gzip;q=0").1,
        BOARD_SCRIPT.as_bytes()
    );
    let (head, packed) = server.get("/board.js", "Host: den\r\nAccept-Encoding: br, gzip");
    assert_eq!(std::io::read_to_string(GzDecoder::new(&packed[..])).unwrap(), BOARD_SCRIPT);
    let etag = head.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    let unchanged = format!("Host: den\r\nIf-None-Match: {etag}");
    assert_eq!(server.status("/board.js", &unchanged), "304");
    assert_eq!(server.status("/board.css", &unchanged), "200");
    assert_eq!(server.status("/../Cargo.toml", "Host: den"), "404");
}

#[test]
fn a_site_that_points_its_own_name_here_gets_nothing() {
    let server = Running::with_page();
    let status = |host: &str, origin: &str| {
        let mut stream = server.connect();
        let request = format!(
            "GET /ws HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{origin}\r\nConnection: Upgrade\r\n\
             Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
             Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        );
        stream.write_all(request.as_bytes()).unwrap();
        std::io::read_to_string(stream.take(12)).unwrap()[9..].to_owned()
    };
    assert_eq!(status("club.example", "club.example"), "101");
    assert_eq!(status("club.example", "other.example"), "403");
    assert_eq!(status("other.example", "other.example"), "403");
    assert_eq!(server.status("/invitation.json", "Host: other.example"), "403");
}

#[test]
fn http_that_is_slow_large_or_endless_is_cut_off() {
    let server = Running::with_page();
    assert_eq!(server.status("/", &format!("Host: den\r\nCookie: {}", "a".repeat(17_000))), "431");
    assert_eq!(server.exchange("GET / HTTP/1.1\r\nHost: de"), b"");
    let answers = server.exchange(&"HEAD / HTTP/1.1\r\nHost: den\r\n\r\n".repeat(150));
    assert_eq!(String::from_utf8(answers).unwrap().matches("200 OK").count(), 100);
    let upload = "POST / HTTP/1.1\r\nHost: den\r\nContent-Length: 9999999999\r\n\r\na";
    assert!(server.exchange(upload).starts_with(b"HTTP/1.1 405"));
}

#[test]
fn without_the_page_a_browser_is_told_what_this_is() {
    let answer = Running::start(Club::default()).exchange("GET / HTTP/1.1\r\nHost: den\r\n\r\n");
    assert!(String::from_utf8(answer).unwrap().contains("inarow join"));
}

#[test]
fn a_websocket_answers_pings_and_closes_in_good_form() {
    let server = Running::with_page();
    let mut socket = server.browser();
    socket.send(Message::Ping("still there?".into())).unwrap();
    assert_eq!(socket.read().unwrap(), Message::Pong("still there?".into()));
    socket.close(None).unwrap();
    assert!(socket.read().unwrap().is_close());
}

#[test]
fn a_websocket_has_a_sockets_limit_on_size() {
    let server = Running::with_page();
    let mut socket = server.browser();
    for (length, field, answer) in [(4096, "type", "pong"), (4097, "code", "too_large")] {
        socket.send(Message::text(format!("{:length$}", r#"{"type":"ping"}"#))).unwrap();
        assert_eq!(event(&mut socket)[field], answer);
    }
    assert!(socket.read().unwrap().is_close());
}

#[test]
fn a_websocket_has_a_sockets_limit_on_rate() {
    const REQUESTS: usize = 300;
    let server = Running::with_page();
    let mut socket = server.browser();
    for _ in 0..REQUESTS {
        socket.write(Message::text(r#"{"type":"follow"}"#)).unwrap();
    }
    socket.flush().unwrap();
    assert!((0..REQUESTS).any(|_| event(&mut socket)["code"] == "too_fast"));
}

#[test]
fn weights_and_tags_are_read_as_http_has_them() {
    let server = Running::with_page();
    for (accepted, is_packed) in [
        ("gzip;q=1.0", true),
        ("br, GZIP ; q=0.5", true),
        ("*", true),
        ("*, gzip;q=0", false),
        ("gzip;q=0.1, identity", false),
        ("br", false),
    ] {
        let (head, _) =
            server.get("/board.js", &format!("Host: den\r\nAccept-Encoding: {accepted}"));
        assert_eq!(head.contains("content-encoding: gzip"), is_packed, "{accepted}");
    }
    let (head, _) = server.get("/board.js", "Host: den");
    let strong = head.lines().find_map(|line| line.strip_prefix("etag: W/")).unwrap();
    for tags in [strong, &format!("\"other\", {strong}"), "*"] {
        assert_eq!(
            server.status("/board.js", &format!("Host: den\r\nIf-None-Match: {tags}")),
            "304"
        );
    }
    assert_eq!(server.status("/", "Host: den\r\nHost: attic"), "400");
}

#[test]
fn behind_a_proxy_that_adds_tls_the_invitation_says_https() {
    let server = Running::with_page();
    for (query, header, scheme) in
        [("", "", "http"), ("?https", "", "https"), ("", "\r\nX-Forwarded-Proto: https", "https")]
    {
        let (_, body) =
            server.get(&format!("/invitation.json{query}"), &format!("Host: club.example{header}"));
        let invitation: Value = serde_json::from_slice(&body).unwrap();
        assert_eq!(invitation["address"], format!("{scheme}://club.example/"));
    }
}

#[test]
fn another_version_of_websocket_is_told_ours() {
    let asked = "Host: den\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 8";
    let (head, _) = Running::with_page().get("/ws", asked);
    assert!(
        head.starts_with("HTTP/1.1 426") && head.contains("sec-websocket-version: 13"),
        "{head}"
    );
}

#[test]
fn a_websocket_closes_with_the_status_of_its_cause() {
    let server = Running::with_page();
    let status = |act: &dyn Fn(&mut WebSocket<TcpStream>)| {
        let mut socket = server.browser();
        act(&mut socket);
        loop {
            if let Message::Close(frame) = socket.read().unwrap() {
                return u16::from(frame.unwrap().code);
            }
        }
    };
    let (unmasked, not_utf8) = (b"\x81\x01a", b"\x81\x81\0\0\0\0\xff");
    assert_eq!(status(&|socket| socket.get_mut().write_all(unmasked).unwrap()), 1002);
    assert_eq!(status(&|socket| socket.get_mut().write_all(not_utf8).unwrap()), 1007);
    assert_eq!(status(&|socket| socket.send(Message::text(" ".repeat(5000))).unwrap()), 1009);
    let leave_after_a_refusal = |socket: &mut WebSocket<TcpStream>| {
        socket.send(Message::text(r#"{"type":"resign"}"#)).unwrap();
        socket.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).unwrap();
    };
    assert_eq!(status(&leave_after_a_refusal), 1000);

    let url = format!("ws://{}/ws", server.address);
    let mut socket = tungstenite::client(url, server.connect()).unwrap().0;
    socket.send(Message::text(r#"{"type":"hello","version":1,"name":"ada"}"#)).unwrap();
    assert_eq!(event(&mut socket)["code"], "bad_version");
    assert!(matches!(socket.read(), Ok(Message::Close(Some(it))) if it.code == CloseCode::Policy));
}
