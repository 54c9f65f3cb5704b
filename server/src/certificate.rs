//! A club's own certificate, for browsers. It is read again when it has been renewed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use inarow_protocol::client::crypto_provider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use webpki::EndEntityCert;

/// When the two files were last changed.
type Changed = [Option<SystemTime>; 2];

#[derive(Debug)]
pub(crate) struct Certificate {
    /// The chain's, and the private key's.
    files: [PathBuf; 2],
    latest: Mutex<(Changed, Arc<CertifiedKey>)>,
}

impl Certificate {
    pub(crate) fn open(files: [PathBuf; 2]) -> Result<Self, String> {
        Ok(Self { latest: Mutex::new((changed(&files), Arc::new(read(&files)?))), files })
    }

    pub(crate) fn current(&self) -> Arc<CertifiedKey> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let now = changed(&self.files);
        if std::mem::replace(&mut latest.0, now) != now {
            match read(&self.files) {
                Ok(renewed) => latest.1 = Arc::new(renewed),
                Err(why) => tracing::warn!("the earlier certificate stays in use: {why}"),
            }
        }
        Arc::clone(&latest.1)
    }

    /// The DNS names that it is for, without any wildcards.
    pub(crate) fn names(&self) -> Vec<String> {
        let current = self.current();
        let parsed = current.cert.first().and_then(|first| EndEntityCert::try_from(first).ok());
        let names = parsed.iter().flat_map(|parsed| parsed.valid_dns_names());
        names.filter(|name| !name.starts_with('*')).map(str::to_owned).collect()
    }
}

fn changed(files: &[PathBuf; 2]) -> Changed {
    files.each_ref().map(|file| fs::metadata(file).and_then(|it| it.modified()).ok())
}

fn read([chain_file, key_file]: &[PathBuf; 2]) -> Result<CertifiedKey, String> {
    let chain = sections::<CertificateDer>(chain_file, "certificate")?;
    let key = sections::<PrivateKeyDer>(key_file, "private key without a password")?.remove(0);
    CertifiedKey::from_der(chain, key, &crypto_provider()).map_err(|cause| {
        let [chain, key] = [chain_file, key_file].map(|file| file.display());
        format!("{key} is not a usable key for the first certificate in {chain} ({cause})")
    })
}

/// At least one.
fn sections<Section: PemObject>(file: &Path, what: &str) -> Result<Vec<Section>, String> {
    let lines =
        inarow_records::lines(file).and_then(|lines| lines.map(|line| Ok(line?.text)).collect());
    let lines: Vec<String> = lines.map_err(|cause| cause.to_string())?;
    let found = Section::pem_slice_iter(lines.join("\n").as_bytes()).collect::<Result<Vec<_>, _>>();
    match found.map_err(|cause| format!("cannot read {}: {cause}", file.display()))? {
        none if none.is_empty() => Err(format!("{} holds no {what} in PEM form", file.display())),
        sections => Ok(sections),
    }
}
