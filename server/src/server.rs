//! Starting and stopping a server.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use inarow_protocol::client::Fingerprint;
use inarow_protocol::v2::Key;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, JoinSet};

use crate::bots::{Bots, Effort};
use crate::certificate::Certificate;
use crate::driver::Driver;
use crate::hub::{Hub, Input, Kept, KeyHash, Secret, Settings};
use crate::identity::Identity;
use crate::lan::Announcement;
use crate::limits::MAX_KEPT;
use crate::page::Site;
use crate::store::{Store, StoreError};
use crate::study::Studies;
use crate::transport::Handshakes;
use crate::transport::message::{Control, Message, report};
use crate::transport::tcp::{self, Port};
use crate::{Club, Config, LocalLink, PageAddress, Storage, metrics};

/// Requests from sockets that may wait for the driver.
const INBOX_SIZE: usize = 1024;

/// Why a server did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// An address could not be listened on.
    #[error("cannot listen on {address}: {}", advice(cause, flag))]
    Listen {
        /// The address.
        address: SocketAddr,
        /// The flag that sets it.
        flag: &'static str,
        /// What the system said.
        cause: io::Error,
    },
    /// The database could not be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The organiser's key could not be read or made.
    #[error("cannot use {} for the organiser's key: {cause}", file.display())]
    #[non_exhaustive]
    OrganiserKey {
        /// Its file.
        file: PathBuf,
        /// What is wrong.
        cause: io::Error,
    },
    /// The house's game cannot be played.
    #[error("the house's game cannot be played: {why}")]
    #[non_exhaustive]
    House {
        /// What is wrong with it.
        why: String,
    },
    /// The certificate, or the identity of a server with no database, could not be used.
    #[error("{why}")]
    #[non_exhaustive]
    Tls {
        /// What is wrong, and in which file.
        why: String,
    },
}

fn advice(cause: &io::Error, flag: &str) -> String {
    match cause.kind() {
        io::ErrorKind::AddrInUse => format!(
            "the port is taken, perhaps by another inarow server. Stop that one, or choose \
             another port with {flag}"
        ),
        io::ErrorKind::AddrNotAvailable => {
            format!("this machine has no such address. Give one of its own to {flag}")
        }
        io::ErrorKind::PermissionDenied => {
            format!("permission denied. Choose a port above 1023 with {flag}")
        }
        _ => cause.to_string(),
    }
}

/// A running server. It lives in tasks of the tokio runtime that started it, and is at its fastest
/// on a runtime with one thread. Dropping it stops it, without waiting.
#[derive(Debug)]
pub struct Server {
    address: Option<SocketAddr>,
    metrics_address: Option<SocketAddr>,
    page: Option<PageAddress>,
    fingerprint: Option<Fingerprint>,
    organiser_key: Key,
    control: Control,
    driver: JoinHandle<()>,
    listeners: JoinSet<()>,
    announcement: Option<Announcement>,
}

impl Server {
    /// Opens the sockets and the database, and takes up the games that were in progress.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        Self::start_club(config, Club::default()).await
    }

    /// Starts a server that has a house game, an organiser or a page.
    pub async fn start_club(config: Config, club: Club) -> Result<Self, StartError> {
        Self::spawn_tasks(config, club)
    }

    /// An `async fn` is compiled again in each crate that awaits it, with every task that it
    /// spawns. As a plain function, the whole server is compiled once.
    fn spawn_tasks(config: Config, club: Club) -> Result<Self, StartError> {
        club.house.check().map_err(|why| StartError::House { why })?;
        let certificate = club.certificate.clone().map(Certificate::open).transpose();
        let certificate = certificate.map_err(|why| StartError::Tls { why })?;
        let players = config.address().map(|at| listen(at, config.lan, "--listen")).transpose()?;
        let scrapers = config.metrics.map(|at| listen(at, false, "--metrics")).transpose()?;
        let (store, kept) = match &config.storage {
            Storage::Memory => (Store::in_memory()?, Kept::default()),
            Storage::File(path) => Store::open(path)?,
        };
        let identity = match players.as_ref().map(|_| store.identity()).transpose()? {
            Some(None) => Some(club.identity().map_err(|why| StartError::Tls { why })?),
            stored => stored.flatten(),
        };
        let max_connections = match players {
            Some(_) => tcp::make_room_for(config.max_connections),
            None => config.max_connections,
        };
        let organiser_key = club
            .organiser_key()
            .map_err(|(file, cause)| StartError::OrganiserKey { file, cause })?;
        let settings = Settings {
            bot_after: config.bot_after,
            grace: config.grace,
            max_connections,
            // An outage must not cost a full server its games.
            max_kept: MAX_KEPT.max(max_connections),
            threads: config.bot_threads.max(1),
            house: club.house,
            organiser: KeyHash::of(&organiser_key),
            code_seed: Secret::random().map_err(|it| StartError::Tls { why: it.to_string() })?,
        };
        let mut hub = Hub::new(settings, fastrand::u64(..), Box::new(store), kept);
        let site = players.as_ref().filter(|_| club.web).map(|&(_, address)| {
            Site::new(address, &club.web_names, certificate.as_ref(), club.personal.is_some())
        });
        let page = site.as_ref().map(Site::address);
        hub.page = page.as_ref().map(PageAddress::to_string);

        let (inbox, from_sockets) = mpsc::channel(INBOX_SIZE);
        let (control, from_within) = mpsc::unbounded_channel();
        let answers = control.clone();
        let deliver = move |answer| {
            // An answer that comes after the end is of no use to anyone.
            let _ = answers.send(Message::Input(answer));
        };
        let effort =
            club.personal.as_ref().map_or(Effort::SHARED, |it| Effort::personal(it.engine));
        let bots = Bots::new(config.bot_threads, config.bot_time, effort, deliver.clone());
        let studied = move |ask, event| deliver(Input::Studied(ask, Box::new(event)));
        let driver = Driver::new(hub, bots, Studies::new(club.personal, studied));
        let mut server = Self {
            address: None,
            metrics_address: None,
            page,
            fingerprint: None,
            organiser_key,
            control,
            driver: tokio::spawn(driver.run(from_sockets, from_within)),
            listeners: JoinSet::new(),
            announcement: None,
        };
        if let Some(((listener, address), identity)) = players.zip(identity) {
            let Identity { fingerprint, certified } = identity;
            let page = site.map(Site::routes);
            let port = Port { page, handshakes: Handshakes::new(certified, certificate) };
            server.listeners.spawn(tcp::accept_players(listener, inbox, port));
            (server.address, server.fingerprint) = (Some(address), Some(fingerprint));
            server.announcement =
                config.lan.then(|| Announcement::start(address, fingerprint)).flatten();
        }
        if let Some((listener, address)) = scrapers {
            server.listeners.spawn(metrics::serve(listener, server.control.clone()));
            server.metrics_address = Some(address);
        }
        Ok(server)
    }

    /// Where it listens, with the real port. On every interface, the IP address is unspecified.
    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// Where browsers find its page, if it serves one.
    pub fn page(&self) -> Option<&PageAddress> {
        self.page.as_ref()
    }

    /// What clients know it by, if it listens.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.fingerprint
    }

    /// Where it serves metrics.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics_address
    }

    /// Makes a connection from inside this process.
    pub fn link(&self) -> LocalLink {
        LocalLink::new(self.control.clone())
    }

    /// The key that makes a connection the organiser.
    pub fn organiser_key(&self) -> &Key {
        &self.organiser_key
    }

    /// The number of games that are not over, private ones too.
    pub async fn games_in_progress(&self) -> usize {
        report(&self.control).await.map_or(0, |figures| figures.tally.playing)
    }

    /// Waits until the server has died of a fault of its own, which should be never.
    pub async fn failed(&self) {
        self.control.closed().await;
    }

    /// Tells the players, hangs up, and closes the database.
    pub async fn stop(mut self) {
        self.listeners.shutdown().await;
        let _ = self.control.send(Message::Stop);
        if let Some(announcement) = self.announcement.take() {
            announcement.withdraw().await;
        }
        // A panic has been reported where it happened.
        let _ = (&mut self.driver).await;
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.control.send(Message::Stop);
    }
}

fn listen(
    address: SocketAddr,
    lan: bool,
    flag: &'static str,
) -> Result<(TcpListener, SocketAddr), StartError> {
    let everywhere = lan && address.ip().is_loopback();
    let bound = if everywhere { tcp::bind_everywhere(address.port()) } else { tcp::bind(address) };
    let shown = if everywhere { ([0, 0, 0, 0], address.port()).into() } else { address };
    bound
        .and_then(|listener| listener.local_addr().map(|real| (listener, real)))
        .map_err(|cause| StartError::Listen { address: shown, flag, cause })
}
