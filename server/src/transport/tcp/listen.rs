//! Listening, accepting, and the options of a player's socket.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};

use super::Port;
use super::socket::Socket as PlayerSocket;
use crate::limits::SILENCE;
use crate::transport::AddressRates;
use crate::transport::message::Inbox;

/// Connections that the system holds until they are accepted, for a class that joins at once.
const BACKLOG: i32 = 4096;

/// File descriptors kept for the database, and for telling newcomers that the server is full.
const SPARE_FILES: usize = 64;

const BACK_OFF: Duration = Duration::from_millis(50);

/// The system probes a quiet link, so a client need not ping and a person may think for hours. A
/// link is dead after 14 s without an answer. An event sent in the last of those seconds starts
/// the count again, which makes 28 s at worst.
const PROBE_AFTER: Duration = Duration::from_secs(5);
const PROBE_EVERY: Duration = Duration::from_secs(3);
const PROBES: u32 = 3;
const _: () =
    assert!(PROBE_AFTER.as_secs() + PROBE_EVERY.as_secs() * PROBES as u64 == SILENCE.as_secs());

pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // On Unix this lets a restart have its port back at once. On Windows it would share the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

/// Listens on IPv6 and IPv4, or on IPv4 alone where there is no IPv6.
pub(crate) fn bind_everywhere(port: u16) -> io::Result<TcpListener> {
    bind((Ipv6Addr::UNSPECIFIED, port).into()).or_else(|error| match error.kind() {
        ErrorKind::AddrInUse => Err(error),
        _ => bind((Ipv4Addr::UNSPECIFIED, port).into()),
    })
}

/// Raises the process's limit on open files, and returns how many connections fit in it.
pub(crate) fn make_room_for(connections: usize) -> usize {
    let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let room = usize::try_from(files).unwrap_or(usize::MAX).saturating_sub(SPARE_FILES).max(1);
    if room < connections {
        tracing::info!("the limit on open files leaves room for {room} connections");
    }
    connections.min(room)
}

/// The next connection. Running out of file descriptors or memory only delays it.
pub(crate) async fn accept(listener: &TcpListener) -> TcpStream {
    let mut reported = false;
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            Err(cause) if cause.kind() == ErrorKind::ConnectionAborted => {}
            Err(cause) => {
                if !std::mem::replace(&mut reported, true) {
                    tracing::warn!(%cause, "cannot accept a connection; trying again");
                }
                tokio::time::sleep(BACK_OFF).await;
            }
        }
    }
}

pub(crate) async fn accept_players(listener: TcpListener, inbox: Inbox, port: Port) {
    let (port, mut rates) = (Arc::new(port), AddressRates::default());
    loop {
        let stream = accept(&listener).await;
        if let Err(cause) = tune(&stream) {
            tracing::debug!(%cause, "cannot set a socket's options");
        }
        if PlayerSocket::open(stream, &inbox, Arc::clone(&port), &mut rates).await.is_err() {
            return;
        }
    }
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let socket = SockRef::from(stream);
    let probes = TcpKeepalive::new().with_time(PROBE_AFTER).with_interval(PROBE_EVERY);
    socket.set_tcp_keepalive(&probes.with_retries(PROBES))?;
    // No probe is sent while data waits to be acknowledged, which by default may take 15 minutes.
    #[cfg(any(target_os = "linux", target_os = "android"))]
    socket.set_tcp_user_timeout(Some(SILENCE))?;
    Ok(())
}
