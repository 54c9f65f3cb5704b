//! What a new connection needs to become private, and the thread on which that is worked out.

use std::io;
use std::sync::Arc;

use inarow_protocol::ALPN;
use inarow_protocol::client::crypto_provider;
use rustls::server::{ClientHello, NoServerSessionStorage, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{ServerConfig, ServerConnection};
use tokio::sync::Semaphore;

use crate::certificate::Certificate;

/// What TLS keeps for a socket that is full, beside the driver's outbox: one record.
const TLS_BACKLOG: usize = 16 * 1024;

pub(crate) struct Handshakes {
    config: Arc<ServerConfig>,
    turn: Arc<Semaphore>,
}

impl Handshakes {
    /// Without a `certificate` a browser's handshake fails at once, and it goes on with plain HTTP.
    pub(crate) fn new(identity: CertifiedKey, certificate: Option<Certificate>) -> Self {
        let protocols = [Some(ALPN), certificate.as_ref().map(|_| &b"http/1.1"[..])];
        let provider = Arc::new(crypto_provider());
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&rustls::version::TLS13])
            .expect("ring has it")
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(Keys { identity: Arc::new(identity), certificate }));
        config.alpn_protocols = protocols.into_iter().flatten().map(Vec::from).collect();
        (config.session_storage, config.send_tls13_tickets) =
            (Arc::new(NoServerSessionStorage {}), 0);
        Self { config: Arc::new(config), turn: Arc::new(Semaphore::new(1)) }
    }

    pub(super) fn session(&self) -> io::Result<Box<ServerConnection>> {
        let mut session =
            ServerConnection::new(Arc::clone(&self.config)).map_err(io::Error::other)?;
        session.set_buffer_limit(Some(TLS_BACKLOG));
        Ok(Box::new(session))
    }

    /// Does public-key work off the hub's thread and one piece at a time, so that a crowd which
    /// arrives at once delays nobody's move.
    pub(super) async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<T> {
        let turn = Arc::clone(&self.turn).acquire_owned().await.map_err(io::Error::other)?;
        let worker = tokio::task::spawn_blocking(move || {
            // The turn ends with the work, even if the connection has gone meanwhile.
            let _turn = turn;
            work()
        });
        Ok(worker.await?)
    }
}

#[derive(Debug)]
struct Keys {
    identity: Arc<CertifiedKey>,
    certificate: Option<Certificate>,
}

impl ResolvesServerCert for Keys {
    /// Our own clients have pinned the identity, which outlasts any certificate.
    fn resolve(&self, hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        let is_ours = hello.alpn().is_some_and(|mut names| names.any(|name| name == ALPN));
        let certificate = self.certificate.as_ref().filter(|_| !is_ours);
        Some(certificate.map_or_else(|| Arc::clone(&self.identity), Certificate::current))
    }
}
