//! Files that let a client which was killed take its seat back.
//!
//! A running client keeps its file locked, so a second client beside it never takes that seat.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use inarow_protocol::Token;
use inarow_records::durable;
use serde::{Deserialize, Serialize};

/// The name of a folder of such files.
pub(super) const SEATS: &str = "seats";

/// A stopped server keeps its games for good, but one not seen for so long is not coming back.
const LIFETIME: Duration = Duration::from_secs(30 * 86_400);
const MAX_BYTES: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSeat {
    /// None for a server in the client's own process.
    pub(super) server: Option<SocketAddr>,
    /// That server's, wherever it is now. It has none if the link had no TLS.
    #[serde(default)]
    pub(super) fingerprint: Option<String>,
    pub(super) name: String,
    pub(super) token: Token,
    #[serde(default)]
    pub(super) help: Help,
}

/// What only the client knows of a game against the bot, and its line in the history needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Help {
    pub(super) auto: bool,
    pub(super) helped: bool,
    pub(super) given: Option<usize>,
    /// Its number there, if it had ended before a takeback.
    pub(super) kept_as: Option<u64>,
}

/// A seat's file, locked. Dropping it leaves the file for the next client to find.
pub(super) struct SeatFile {
    pub(super) seat: SavedSeat,
    path: PathBuf,
    _lock: File,
}

impl SeatFile {
    pub(super) fn write(folder: &Path, seat: SavedSeat) -> anyhow::Result<Self> {
        fs::create_dir_all(folder)?;
        // A temporary file is one that its owner alone can read.
        let made =
            tempfile::Builder::new().prefix("").rand_bytes(16).suffix(".json").tempfile_in(folder);
        let (mut file, path) = made?.keep()?;
        file.lock()?;
        file.write_all(&serde_json::to_vec(&seat)?)?;
        durable::sync(&file)?;
        durable::sync_name(&path)?;
        Ok(Self { seat, path, _lock: file })
    }

    /// The newest seat that fits and that no running client holds.
    pub(super) fn find(folder: &Path, fits: impl Fn(&SavedSeat) -> bool) -> Option<Self> {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let files = paths.filter_map(|path| Self::open(path).ok().flatten());
        files.filter(|(_, file)| fits(&file.seat)).min_by_key(|(age, _)| *age).map(|(_, file)| file)
    }

    fn open(path: PathBuf) -> io::Result<Option<(Duration, Self)>> {
        let file = File::open(&path)?;
        file.try_lock()?;
        let age = file.metadata()?.modified()?.elapsed().unwrap_or_default();
        if age > LIFETIME {
            return fs::remove_file(path).map(|()| None);
        }
        let seat = serde_json::from_reader(io::BufReader::new((&file).take(MAX_BYTES)))?;
        Ok(Some((age, Self { seat, path, _lock: file })))
    }

    pub(super) fn discard(self) {
        // A file that stays behind costs one unknown token at the next start.
        let _ = fs::remove_file(&self.path);
    }
}
