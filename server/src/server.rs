//! Starting and stopping a server.

use std::io;
use std::net::SocketAddr;

use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, JoinSet};

use crate::bots::Bots;
use crate::driver::Driver;
use crate::hub::{Hub, Input, Kept, Settings};
use crate::lan::Announcement;
use crate::message::{Control, Message, report};
use crate::store::{Store, StoreError};
use crate::{Config, LocalLink, Storage, metrics, net};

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
    control: Control,
    driver: JoinHandle<()>,
    listeners: JoinSet<()>,
    announcement: Option<Announcement>,
}

impl Server {
    /// Opens the sockets and the database, and takes up the games that were in progress.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        let players = config.address().map(|at| listen(at, config.lan, "--listen")).transpose()?;
        let scrapers = config.metrics.map(|at| listen(at, false, "--metrics")).transpose()?;
        let (store, kept) = match &config.storage {
            Storage::Memory => (None, Kept::default()),
            Storage::File(path) => Store::open(path).map(|(store, kept)| (Some(store), kept))?,
        };
        let max_connections = match players {
            Some(_) => net::make_room_for(config.max_connections),
            None => config.max_connections,
        };
        let settings =
            Settings { bot_after: config.bot_after, grace: config.grace, max_connections };
        let hub = Hub::new(settings, fastrand::u64(..), kept);

        let (inbox, from_sockets) = mpsc::channel(INBOX_SIZE);
        let (control, from_within) = mpsc::unbounded_channel();
        let answers = control.clone();
        let bots = Bots::new(config.bot_threads, config.bot_time, move |answer| {
            // An answer that comes after the end is of no use to anyone.
            let _ = answers.send(Message::Input(Input::Answered(answer)));
        });
        let driver = Driver::new(hub, store, bots, inbox.clone());
        let mut server = Self {
            address: None,
            metrics_address: None,
            control,
            driver: tokio::spawn(driver.run(from_sockets, from_within)),
            listeners: JoinSet::new(),
            announcement: None,
        };
        if let Some((listener, address)) = players {
            server.listeners.spawn(net::accept_players(listener, inbox));
            server.address = Some(address);
            server.announcement = config.lan.then(|| Announcement::start(address)).flatten();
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

    /// Where it serves metrics.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics_address
    }

    /// Makes a connection from inside this process.
    pub fn connect(&self) -> LocalLink {
        LocalLink::new(self.control.clone())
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
    let bound = if everywhere { net::bind_everywhere(address.port()) } else { net::bind(address) };
    let shown = if everywhere { ([0, 0, 0, 0], address.port()).into() } else { address };
    bound
        .and_then(|listener| listener.local_addr().map(|real| (listener, real)))
        .map_err(|cause| StartError::Listen { address: shown, flag, cause })
}
