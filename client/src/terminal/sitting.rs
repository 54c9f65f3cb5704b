//! Playing alone, at a server in this process. It keeps its game in a folder of its own, so that
//! one whose terminal is killed can go on with it.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use inarow_protocol::client::{Connection, Link};
use inarow_protocol::v2::{Hello, VERSION};
use inarow_server::{Config, Server, Storage};

use super::console::{self, Input};
use super::flags::Name;
use super::game_loop;
use super::saved_seat::{SEATS, SavedSeat, SeatFile};
use super::settings::Settings;
use crate::data;
use crate::failure::warn;

/// A folder with no game is cleared away after this long. A younger one may be about to be locked.
const LITTER_AFTER: Duration = Duration::from_secs(3600);

/// A folder that this process has to itself.
struct Sitting {
    folder: PathBuf,
    _lock: File,
}

impl Sitting {
    fn new(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        Self::open(tempfile::Builder::new().prefix("").tempdir_in(parent)?.keep())
    }

    fn open(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, _lock: lock })
    }

    /// The latest that holds a game of this player's, with its seat.
    fn unfinished(parent: &Path, name: &Name) -> Option<(Self, SeatFile)> {
        let folders = fs::read_dir(parent).ok()?.flatten();
        let mut folders: Vec<_> = folders
            .filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path())))
            .collect();
        folders.sort_by_key(|&(changed, _)| Reverse(changed));
        let mut latest = None;
        for (changed, folder) in folders {
            let Ok(sitting) = Self::open(folder) else { continue };
            match SeatFile::find(&sitting.seats(), |_| true) {
                Some(file) if name.allows(&file.content.name) => {
                    _ = latest.get_or_insert((sitting, file))
                }
                None if changed.elapsed().is_ok_and(|age| age > LITTER_AFTER) => sitting.close(),
                _ => {}
            }
        }
        latest
    }

    fn seats(&self) -> PathBuf {
        self.folder.join(SEATS)
    }

    async fn serve(&self) -> anyhow::Result<Server> {
        let storage = Storage::File(self.folder.join("server.db"));
        Ok(Server::start(Config { storage, ..Config::default() }).await?)
    }

    /// Removes the folder, unless it holds a game.
    fn close(self) {
        if SeatFile::find(&self.seats(), |_| true).is_none() {
            let Self { folder, _lock: lock } = self;
            drop(lock);
            // One that stays is cleared away by a later start.
            let _ = fs::remove_dir_all(folder);
        }
    }
}

/// With `may_resume`, an unfinished game comes before the one that `settings` ask for.
pub(super) async fn alone(
    name: &Name,
    mut settings: Settings,
    may_resume: bool,
) -> anyhow::Result<()> {
    let parent = data::path("sittings");
    let found = parent.as_ref().ok().filter(|_| may_resume);
    let mut found = found.and_then(|parent| Sitting::unfinished(parent, name));
    // A script's moves were written for a new game.
    if console::input() == Input::Pipe && !settings.resume && found.take().is_some() {
        warn("you left a game unfinished; --resume goes on with it");
    }
    if settings.resume && found.is_none() {
        writeln!(io::stdout(), "You have no unfinished game against the built-in bot.")?;
    }
    let (sitting, file) = match found {
        Some((sitting, file)) => (Ok(sitting), Some(file)),
        None => (parent.and_then(|parent| Ok(Sitting::new(&parent)?)), None),
    };
    let stored = async {
        let sitting = sitting?;
        anyhow::Ok((sitting.serve().await?, sitting))
    };
    let (server, sitting, file) = match stored.await {
        Ok((server, sitting)) => (server, Some(sitting), file),
        Err(error) => {
            warn(format!("{error:#}. A game cannot be resumed after a restart"));
            (Server::start(Config::default()).await?, None, None)
        }
    };

    let hello = match file.as_ref().map(|file| file.content.clone()) {
        Some(SavedSeat { name, token, help, .. }) => {
            (settings.expects_seat, settings.help) = (true, help);
            Hello::new(VERSION, name).token(token)
        }
        None => Hello::new(VERSION, name.get()),
    };
    settings.seats = sitting.as_ref().map(Sitting::seats);
    let connection = Connection::open(Link::local(server.link()), hello).await?;
    let outcome = game_loop::run(connection, None, settings, file).await;
    server.stop().await;
    if let Some(sitting) = sitting {
        sitting.close();
    }
    outcome
}
