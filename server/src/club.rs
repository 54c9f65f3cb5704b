//! What a server needs to serve a room: the house's game, an organiser, and the page.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use inarow_protocol::v2::{Key, Start};
use inarow_protocol::{Clock, Rules};
use inarow_records::durable;

use crate::default_database;
use crate::hub::House;
use crate::identity::Identity;
use crate::study::Personal;

/// The settings beside a [`Config`](crate::Config). The default has no house game and no page, and
/// an organiser's key that lasts as long as the server.
#[derive(Clone, Debug, Default)]
pub struct Club {
    pub(crate) house: House,
    key_file: Option<PathBuf>,
    identity_file: Option<PathBuf>,
    pub(crate) certificate: Option<[PathBuf; 2]>,
    pub(crate) web: bool,
    pub(crate) web_names: Vec<String>,
    pub(crate) personal: Option<Personal>,
}

impl Club {
    /// The rules of a game whose players name none.
    #[must_use]
    pub fn rules(mut self, rules: impl Into<Option<Rules>>) -> Self {
        self.house.rules = rules.into();
        self
    }

    /// The clock of a game between players who name none.
    #[must_use]
    pub fn clock(mut self, clock: impl Into<Option<Clock>>) -> Self {
        self.house.clock = clock.into();
        self
    }

    /// How games under the house's rules get their first stones.
    #[must_use]
    pub fn start(mut self, start: impl Into<Option<Start>>) -> Self {
        self.house.start = start.into().unwrap_or_default();
        self
    }

    /// The file whose text is the organiser's key. It is made if it is missing.
    #[must_use]
    pub fn organiser_key_file(mut self, file: impl Into<Option<PathBuf>>) -> Self {
        self.key_file = file.into();
        self
    }

    /// The file in which a server with no database keeps its identity. It is made if it is missing.
    /// Without one, such a server is a stranger to its players at each start.
    #[must_use]
    pub fn identity_file(mut self, file: impl Into<Option<PathBuf>>) -> Self {
        self.identity_file = file.into();
        self
    }

    /// The PEM files of a certificate's chain and of its private key, with which the page is
    /// served over HTTPS too.
    #[must_use]
    pub fn certificate(mut self, chain_and_key: impl Into<Option<(PathBuf, PathBuf)>>) -> Self {
        self.certificate = chain_and_key.into().map(Into::into);
        self
    }

    /// Whether the server's port also serves the page.
    #[must_use]
    pub fn web(mut self, web: bool) -> Self {
        self.web = web;
        self
    }

    /// The public DNS names under which the page may be opened. Addresses and local names need no
    /// listing.
    #[must_use]
    pub fn web_names(mut self, names: Vec<String>) -> Self {
        self.web_names = names;
        self
    }

    /// Makes it one person's analysis board, for `inarow explore --web`.
    #[doc(hidden)]
    #[must_use]
    pub fn personal(mut self, personal: Personal) -> Self {
        self.personal = Some(personal);
        self
    }

    pub(crate) fn organiser_key(&self) -> Result<Key, (PathBuf, io::Error)> {
        let Some(file) = &self.key_file else {
            return Key::random().map_err(|it| (PathBuf::new(), it));
        };
        let key = read_or_make(file).or_else(|cause| {
            if *file != default_organiser_key() {
                return Err(cause);
            }
            // A service may have no data directory, and must start all the same.
            tracing::warn!(?file, %cause, "no organiser's key is kept: name a file with --organiser-key");
            Key::random()
        });
        key.map_err(|cause| (file.clone(), cause))
    }

    pub(crate) fn identity(&self) -> Result<Identity, String> {
        if let Some(file) = &self.identity_file {
            let unusable = |cause| format!("cannot use {}: {cause}", file.display());
            match durable::read_or_make(file, Identity::new_key) {
                Ok(key) => return Identity::of(key).map_err(unusable),
                // A server that keeps no games must start even with no data directory.
                Err(cause) => tracing::warn!(?file, %cause, "no identity is kept"),
            }
        }
        Identity::new_key().and_then(Identity::of).map_err(|it| it.to_string())
    }
}

/// The file in the platform's data directory that holds the organiser's key, unless another does.
pub fn default_organiser_key() -> PathBuf {
    default_database().with_file_name("organiser.key")
}

/// The file in the platform's data directory that holds the identity of a server with no database.
pub fn default_identity() -> PathBuf {
    default_database().with_file_name("identity.der")
}

fn read_or_make(file: &Path) -> io::Result<Key> {
    let make = || Ok(format!("{}\n", Key::random()?.as_str()).into_bytes());
    let text = io::read_to_string(&durable::read_or_make(file, make)?[..])?;
    text.parse().map_err(|fault| io::Error::new(ErrorKind::InvalidData, fault))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_key_is_made_once_and_read_as_editors_save_it() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("club/key");
        assert_eq!(read_or_make(&file).unwrap(), read_or_make(&file).unwrap());
        fs::write(&file, "\u{feff} sixteen-or-more-letters\r\n\r\n").unwrap();
        assert_eq!(read_or_make(&file).unwrap().as_str(), "sixteen-or-more-letters");
        fs::write(&file, "short").unwrap();
        assert!(read_or_make(&file).unwrap_err().to_string().contains("16 to 64"));
    }
}
