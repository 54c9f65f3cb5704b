//! TLS on the one port: the server's identity, its limits, and a club's own certificate.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use data_encoding::BASE64_MIME;
use inarow_protocol::client::{BlockingConnection, Update, crypto_provider, handshake};
use inarow_protocol::v2::{Event, Hello, Request, Seek, VERSION};
use inarow_tests::{Home, PATIENCE, ServerProcess, member, play};
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::{ENCODINGS, failure, run};

const HELLO: &str = "{\"type\":\"hello\",\"version\":2,\"name\":\"ada\"}\n";

fn fingerprint(home: &Home, flags: &[&str]) -> String {
    let mut server = ServerProcess::start(home, flags);
    let pinned = server.pinned();
    let connection = BlockingConnection::open(&pinned.parse().unwrap(), member("ada")).unwrap();
    connection.fingerprint().unwrap().to_string()
}

#[test]
fn an_identity_outlasts_restarts_and_travels_with_a_backup() {
    let (home, elsewhere) = (Home::new(), Home::new());
    let [ours, other, in_memory] =
        [&["--db", "db"][..], &["--db", "other"], &["--memory"]].map(|it| fingerprint(&home, it));
    assert!(ours != other && ours != in_memory);
    assert_eq!(fingerprint(&home, &["--db", "db"]), ours);
    assert_eq!(fingerprint(&home, &["--memory"]), in_memory);

    let backup = home.join("backup");
    assert!(run(&home, &["backup", "--db", "db", "backup"]).status.success());
    assert!(run(&elsewhere, &["restore", backup.to_str().unwrap()]).status.success());
    assert_eq!(fingerprint(&elsewhere, &[]), ours);
    #[cfg(unix)]
    for file in
        [backup, home.join("db"), home.join("db-wal"), home.join("data/inarow/identity.der")]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o077, 0);
    }

    fs::write(home.join("data/inarow/identity.der"), "").unwrap();
    let (status, errors) = failure(&home, &["--memory", "--listen", "127.0.0.1:0"]);
    assert!(status == 2 && errors.contains("identity.der"), "{errors}");
}

#[test]
fn a_backup_from_before_there_were_identities_keeps_the_one_that_it_replaces() {
    let home = Home::new();
    let ours = fingerprint(&home, &["--db", "db"]);
    for end in ["", "-wal"] {
        let released =
            format!("{}/tests/released/files/f7d99a1/server.db{end}", env!("CARGO_MANIFEST_DIR"));
        fs::copy(released, home.join(format!("old{end}"))).unwrap();
    }
    assert!(run(&home, &["restore", "old", "--db", "db"]).status.success());
    assert_eq!(fingerprint(&home, &["--db", "db"]), ours);
}

#[test]
fn a_connection_comes_back_to_its_own_server_and_to_no_other() {
    let home = Home::new();
    let mut server = ServerProcess::start(&home, &["--db", "db"]);
    let address = server.address().to_string();
    let mut ada = BlockingConnection::open(&address.parse().unwrap(), member("ada")).unwrap();
    for database in ["db", "other"] {
        server.kill();
        server = ServerProcess::start(&home, &["--db", database, "--listen", &address]);
        assert!(matches!(ada.wait(), Ok(Update::Lost(_))));
        match ada.wait() {
            Ok(update) => assert!(matches!(update, Update::Back) && database == "db"),
            Err(error) => {
                assert!(error.to_string().contains("another server") && database == "other")
            }
        }
    }
}

#[tokio::test]
async fn inside_tls_the_limits_are_those_of_a_plain_socket() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--memory"]);
    let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
    let connect = async || {
        let socket = tokio::net::TcpStream::connect(server.address()).await.unwrap();
        handshake(socket).await.unwrap().0
    };
    for (sent, code) in [("{".repeat(100_000), "too_large"), ("SSH-2.0-".into(), "bad_message")] {
        let (mut stream, mut answer) = (connect().await, String::new());
        stream.write_all(sent.as_bytes()).await.unwrap();
        stream.flush().await.unwrap();
        // It fails unless the server ends TLS in due form.
        stream.read_to_string(&mut answer).await.unwrap();
        assert!(answer.contains(code), "{answer}");
    }

    let mut deaf = connect().await;
    deaf.write_all(HELLO.as_bytes()).await.unwrap();
    let flood = "{\"type\":\"nonsense\"}\n".repeat(1000);
    while deaf.write_all(flood.as_bytes()).await.is_ok() {}
    server.logs("does not read its events");

    let (mut broken, mut alert) = (TcpStream::connect(server.address()).unwrap(), Vec::new());
    broken.write_all(b"\x16\x03\x01\x00\x04\x01\x00\x00\x00").unwrap();
    broken.read_to_end(&mut alert).unwrap();
    assert_eq!((alert[0], alert.len()), (0x15, 7));
    play(&mut x, &mut o, "b2 a1");
}

#[test]
fn answers_that_fill_the_socket_all_come_in_order() {
    let home = Home::new();
    let mut server = ServerProcess::start(&home, &["--memory"]);
    let _crowd: Vec<_> =
        (0..300).map(|n| server.player(ENCODINGS[0], &format!("{n:024}"))).collect();
    let hello = Hello::new(VERSION, "ada");
    let mut ada = BlockingConnection::open(&server.pinned().parse().unwrap(), hello).unwrap();
    (0..30).for_each(|_| ada.send(Request::Who).unwrap());
    for _ in 0..30 {
        assert!(matches!(ada.wait(), Ok(Update::Event(Event::Players(all))) if all.count == 301));
    }
}

/// Writes the files `cert` and `key` as an editor on Windows saves them.
fn certify(home: &Home, name: &str) -> CertificateDer<'static> {
    let made = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
    for (file, label, der) in [
        ("cert", "CERTIFICATE", made.cert.der().to_vec()),
        ("key", "PRIVATE KEY", made.signing_key.serialize_der()),
    ] {
        let body = BASE64_MIME.encode(&der);
        let text = format!("\u{feff}-----BEGIN {label}-----\r\n{body}-----END {label}-----\r\n");
        fs::write(home.join(file), text).unwrap();
    }
    made.cert.into()
}

/// What a browser that trusts this certificate gets.
fn https(
    server: &ServerProcess,
    trusted: &CertificateDer<'static>,
    path: &str,
) -> std::io::Result<String> {
    let mut roots = RootCertStore::empty();
    roots.add(trusted.clone()).unwrap();
    let builder = ClientConfig::builder_with_provider(Arc::new(crypto_provider()));
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let mut config = builder.with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    let session = ClientConnection::new(Arc::new(config), "club.example".try_into().unwrap());
    let mut stream = StreamOwned::new(session.unwrap(), TcpStream::connect(server.address())?);
    stream.sock.set_read_timeout(Some(PATIENCE))?;
    write!(stream, "GET {path} HTTP/1.1\r\nHost: club.example\r\nConnection: close\r\n\r\n")?;
    std::io::read_to_string(stream)
}

#[test]
fn a_clubs_certificate_serves_the_page_and_is_read_again_when_renewed() {
    let (home, flags) = (Home::new(), ["--db", "db", "--tls-cert", "cert", "--tls-key", "key"]);
    let first = certify(&home, "club.example");
    let without = ServerProcess::start(&home, &["--memory"]);
    assert!(
        https(&without, &first, "/").unwrap_err().to_string().contains("NoApplicationProtocol")
    );
    let identity = fingerprint(&home, &flags[..2]);
    assert_eq!(fingerprint(&home, &flags), identity);

    let mut server = ServerProcess::start(&home, &flags);
    let page = format!("https://club.example:{}/", server.address().port());
    assert_eq!(server.next_line(), format!("page on {page}"));
    assert!(https(&server, &first, "/invitation.json").unwrap().contains(&page));
    let renewed = certify(&home, "club.example");
    let board = https(&server, &renewed, "/board.js").unwrap();
    assert!(board.ends_with(inarow_server::BOARD_SCRIPT));

    fs::write(home.join("key"), "").unwrap();
    assert!(https(&server, &renewed, "/").unwrap().starts_with("HTTP/1.1 200"));
    server.logs("the earlier certificate stays in use");
    let (status, errors) = failure(&home, &flags);
    assert!(status == 2 && errors.contains("key holds no private key"), "{errors}");
    let chain = fs::read(home.join("cert")).unwrap();
    certify(&home, "club.example");
    fs::write(home.join("cert"), chain).unwrap();
    assert!(failure(&home, &flags).1.contains("not a usable key for the first certificate"));
}

#[test]
fn the_code_command_sends_the_key_only_to_the_server_that_it_names() {
    let home = Home::new();
    let [mut ours, other] =
        ["ours", "other"].map(|file| ServerProcess::start(&home, &["--db", file]));
    let pinned = ours.pinned();
    let code = String::from_utf8(run(&home, &["code", &pinned]).stdout).unwrap().parse().ok();
    let hello = member("olga").code(code);
    assert!(BlockingConnection::open(&pinned.parse().unwrap(), hello).unwrap().welcome().organiser);
    let elsewhere = pinned.replace(&ours.address().to_string(), &other.address().to_string());
    assert!(failure(&home, &["code", &elsewhere]).1.contains("another server answers"));
    assert_eq!(failure(&home, &["code", &ours.address().to_string()]).0, 2);
}
