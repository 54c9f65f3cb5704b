//! Opening a database to read it, on a disk that may be full or read-only.

use std::fs::File;
use std::path::{self, Path};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::error::Fault;
use super::{disk, file, wal};

/// The connection, and a lock if it needs one to keep a server out.
pub(super) fn open(path: &Path) -> Result<(Connection, Option<File>), Fault> {
    match file::our_header(path) {
        Ok(None) => return Err(Fault::NotOurs),
        Ok(Some(header)) => match wal::check_origin(path, &header) {
            // A running server has moved on to another log since the header was read.
            Err(_) if matches!(disk::lock_shared(path), Err(Fault::InUse)) => {}
            checked => checked?,
        },
        // Games may be saved from its other pages.
        Err(Fault::Damaged(_)) => {}
        Err(fault) => return Err(fault),
    }
    match checked(disk::connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?) {
        // SQLite could not make its `-shm` file. A server that was running would have made it.
        Err(fault @ (Fault::Full | Fault::Sqlite(_))) => {
            let lock = disk::lock_shared(path).map_err(|_| fault)?;
            Ok((checked(connect_alone(path)?)?, lock))
        }
        opened => Ok((opened?, None)),
    }
}

fn checked(connection: Connection) -> Result<Connection, Fault> {
    match file::format(&connection) {
        Ok(_) | Err(Fault::Damaged(_)) => Ok(connection),
        Err(fault) => Err(fault),
    }
}

/// Makes no file. A connection that has the database to itself keeps the log's index in memory.
fn connect_alone(path: &Path) -> Result<Connection, Fault> {
    let how = match wal::open(path)? {
        None => "immutable=1",
        // The lock of a connection that is alone needs a file that can be written, so it takes none.
        Some(_) if cfg!(windows) => "vfs=win32-none",
        Some(_) => "vfs=unix-none",
    };
    let path = path::absolute(path)?;
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(format!("file:{name}?{how}"), flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(connection)
}
