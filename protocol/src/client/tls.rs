//! TLS to a server that no authority vouches for. It proves that it holds its key, and the caller
//! decides by the fingerprint whether that is the right one, before anything is sent.

use std::io;
use std::sync::{Arc, LazyLock};

use rustls::client::Resumption;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, PeerIncompatible, SignatureScheme};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::Fingerprint;
use crate::ALPN;

static CONNECTOR: LazyLock<TlsConnector> = LazyLock::new(|| {
    let provider = crypto_provider();
    let verifier = Arc::new(AnyKey(provider.signature_verification_algorithms));
    let builder = ClientConfig::builder_with_provider(Arc::new(provider));
    let builder = builder.with_protocol_versions(&[&rustls::version::TLS13]).expect("ring has it");
    let mut config =
        builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth();
    // Each connection has the server prove itself anew.
    (config.alpn_protocols, config.resumption) = (vec![ALPN.into()], Resumption::disabled());
    Arc::new(config).into()
});

/// The algorithms of both ends, for inarow's own crates.
#[doc(hidden)]
// It lacks a post-quantum key exchange, which is not worth a far longer build to a board game.
#[allow(deprecated)]
pub fn crypto_provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The stream, and whose it is. It is public for the tests and benchmarks that send raw bytes.
#[doc(hidden)]
pub async fn handshake(socket: TcpStream) -> io::Result<(TlsStream<TcpStream>, Fingerprint)> {
    let stream = CONNECTOR.connect(socket.peer_addr()?.ip().into(), socket).await?;
    let certificate = stream.get_ref().1.peer_certificates().and_then(<[_]>::first);
    let parsed =
        certificate.ok_or(Error::NoCertificatesPresented).and_then(ParsedCertificate::try_from);
    let fingerprint = Fingerprint::of(&parsed.map_err(io::Error::other)?.subject_public_key_info());
    Ok((stream, fingerprint))
}

#[derive(Debug)]
struct AnyKey(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(PeerIncompatible::Tls12NotOffered.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
