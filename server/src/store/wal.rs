//! Reading SQLite's log without SQLite, which applies it to whatever file has the database's name.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use inarow_records::durable;

use super::disk;
use super::error::Fault;
use super::header::{Header, number};

const LOG_HEADER: usize = 32;
const FRAME_HEADER: usize = 24;

/// A version of one of the database's pages.
pub(super) struct Frame {
    /// Its number, from 1.
    pub(super) page: u32,
    /// Where its bytes start in the log.
    pub(super) offset: u64,
}

/// The log beside a database, and its committed frames, oldest first.
pub(super) fn open(database: &Path) -> io::Result<Option<(File, Vec<Frame>)>> {
    let mut log = match File::open(disk::beside(database, disk::WAL)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        log => log?,
    };
    let (mut frames, mut committed) = (Vec::new(), 0);
    let mut scan = || -> io::Result<()> {
        let (mut header, mut frame) = ([0; LOG_HEADER], [0; FRAME_HEADER]);
        log.read_exact(&mut header)?;
        loop {
            log.read_exact(&mut frame)?;
            // What follows is left over from before the log last started anew, with other salts.
            if frame[8..16] != header[16..24] {
                return Ok(());
            }
            let (offset, size) = (log.stream_position()?, number(&header, 8));
            frames.push(Frame { page: number(&frame, 0), offset });
            // The frame's last byte, without which it was never written in full.
            log.seek_relative(i64::from(size) - 1)?;
            log.read_exact(&mut [0])?;
            if number(&frame, 4) != 0 {
                committed = frames.len();
            }
        }
    };
    match scan() {
        Err(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => return Err(cause),
        _ => frames.truncate(committed),
    }
    Ok((committed > 0).then_some((log, frames)))
}

/// Refuses a database beside another's log, as when a backup is copied over one that crashed.
///
/// A log opens with the stamp of the file that it continues, and a checkpoint can only bring the
/// file to a later stamp in the same log. The logs of the first release may hold no stamp at all.
pub(super) fn check_origin(database: &Path, header: &Header) -> Result<(), Fault> {
    let Some((mut log, frames)) = open(database)? else { return Ok(()) };
    let mut stamps = Vec::new();
    for frame in frames.iter().filter(|frame| frame.page == 1) {
        log.seek(SeekFrom::Start(frame.offset))?;
        stamps.push(Header::read(&mut log)?.stamp());
    }
    if header.keeps_a_log() && (stamps.is_empty() || stamps.contains(&header.stamp())) {
        return Ok(());
    }
    Err(Fault::ForeignLog(disk::beside(database, disk::WAL)))
}

/// Puts every commit so far on the disk. SQLite holds no lock on its log, so closing it drops none.
pub(super) fn sync(database: &Path) -> io::Result<()> {
    let log = disk::beside(database, disk::WAL);
    durable::sync(&File::options().write(true).open(&log)?)?;
    durable::sync_name(&log)
}
