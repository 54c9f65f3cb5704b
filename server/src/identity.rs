//! The key pair by which a server proves that it is the one that its players know.

use std::io::{self, ErrorKind};

use inarow_protocol::client::{Fingerprint, crypto_provider};
use rcgen::{CertificateParams, KeyPair, PKCS_ED25519, PublicKeyData};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::CertifiedKey;

/// Only the private key is stored. Clients know a server by its public key, so the certificate
/// around that is made anew at each start.
#[derive(Debug)]
pub(crate) struct Identity {
    pub(crate) fingerprint: Fingerprint,
    pub(crate) certified: CertifiedKey,
}

impl Identity {
    /// A new private key, in PKCS #8.
    pub(crate) fn new_key() -> io::Result<Vec<u8>> {
        Ok(KeyPair::generate_for(&PKCS_ED25519).map_err(io::Error::other)?.serialize_der())
    }

    pub(crate) fn of(key: Vec<u8>) -> io::Result<Self> {
        let damaged = || io::Error::new(ErrorKind::InvalidData, "it holds no server's private key");
        let key = PrivatePkcs8KeyDer::from(key);
        let pair = KeyPair::try_from(&key).map_err(|_| damaged())?;
        let certificate =
            CertificateParams::new(["inarow".into()]).and_then(|it| it.self_signed(&pair));
        let chain = vec![certificate.map_err(io::Error::other)?.into()];
        let certified = CertifiedKey::from_der(chain, key.into(), &crypto_provider());
        Ok(Self {
            fingerprint: Fingerprint::of(&pair.subject_public_key_info()),
            certified: certified.map_err(|_| damaged())?,
        })
    }
}
