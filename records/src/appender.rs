//! Adds games to a record file, safely beside other processes and after a write that was cut short.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};

use encoding_rs::UTF_8;
use memchr::memmem::{find, rfind};
use serde::de::IgnoredAny;

use crate::durable::{self, Syncer};
use crate::error::Error;
use crate::record_line;
use crate::saved_game::SavedGame;
use crate::tail::{self, Tail};
use crate::text_file::MAX_LINE;

/// The next number follows the highest of this many last games, so that it costs the same in a file
/// of any length.
const NUMBERS_LOOKED_AT: usize = 100;

/// A record file that is open for adding games. Each is one write, made under the file's lock.
pub struct Appender {
    path: PathBuf,
    file: File,
    /// The file's length after our last write. While it holds, the file needs no second look.
    known_length: Option<u64>,
    /// The thread that syncs, and the channel by which a failed sync reaches the next `append`.
    syncer: Option<(Syncer, Receiver<io::Error>)>,
}

impl Appender {
    /// Opens the file, making it and its folders if need be.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let open = || {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            // Not in append mode, in which Windows cannot cut a torn line off.
            File::options().read(true).write(true).create(true).truncate(false).open(path)
        };
        let file = open().map_err(|source| Error::Write { path: path.into(), source })?;
        Ok(Self { path: path.into(), file, known_length: None, syncer: None })
    }

    /// Adds a game. Once this returns, killing the process cannot lose it, and a second later
    /// nor can a power cut.
    pub fn append(&mut self, saved: &SavedGame) -> Result<(), Error> {
        self.locked(|appender| {
            appender.write(saved)?;
            appender.sync_soon()
        })
    }

    fn sync_soon(&mut self) -> io::Result<()> {
        let (syncer, failures) = match &mut self.syncer {
            Some(running) => running,
            none => {
                let (file, mut name) = (self.file.try_clone()?, Some(self.path.clone()));
                let (fail, failures) = sync_channel(1);
                let syncer = Syncer::start(move || {
                    let named = name.take().as_deref().map_or(Ok(()), durable::sync_name);
                    if let Err(cause) = durable::sync(&file).and(named) {
                        let _ = fail.try_send(cause);
                    }
                });
                none.insert((syncer?, failures))
            }
        };
        syncer.note_write();
        failures.try_recv().map_or(Ok(()), Err)
    }

    /// Adds a game under the next free number, which it returns, and waits until it is on the disk.
    /// Two processes never get the same number.
    pub fn append_next(&mut self, mut saved: SavedGame) -> Result<u64, Error> {
        self.locked(|appender| {
            saved.record.game = appender.highest_number()?.saturating_add(1);
            appender.write(&saved)?;
            durable::sync(&appender.file)?;
            durable::sync_name(&appender.path)?;
            Ok(saved.record.game)
        })
    }

    /// Puts a game in place of the one with its number, rules and players, as after a takeback. If
    /// that is not among the last in the file, it is added under the next number. Returns its number.
    pub fn replace(&mut self, saved: SavedGame) -> Result<u64, Error> {
        if self.locked(|appender| appender.rewrite(&saved))? {
            Ok(saved.record.game)
        } else {
            self.append_next(saved)
        }
    }

    fn rewrite(&mut self, saved: &SavedGame) -> io::Result<bool> {
        let (length, encoding) = (self.file.metadata()?.len(), tail::encoding(&self.file)?);
        let start = length.saturating_sub(MAX_LINE as u64);
        let end = tail::bytes(&self.file, start, MAX_LINE as u64)?;
        let encoded = |text: &str| tail::encoded(text, encoding);
        let line = serde_json::to_string(saved)?;
        let heading = line.split(r#","moves":"#).next().unwrap_or(&line);
        let Some(at) = rfind(&end, &encoded(heading)) else { return Ok(false) };
        let Some(old_length) = find(&end[at..], &encoded("\n")) else { return Ok(false) };
        let mut bytes = encoded(&line);
        bytes.extend(&end[at + old_length..]);
        let new_length = start + (at + bytes.len()) as u64;
        // One write covers all that was there, so that a kill before the cut leaves only a blank.
        while at + bytes.len() < end.len() {
            bytes.extend(encoded(" "));
        }
        self.file.seek(SeekFrom::Start(start + at as u64))?;
        self.file.write_all(&bytes)?;
        self.file.set_len(new_length)?;
        durable::sync(&self.file).map(|()| true)
    }

    fn locked<T>(&mut self, work: impl FnOnce(&mut Self) -> io::Result<T>) -> Result<T, Error> {
        // Some clusters' file systems have no locks. There the game is still worth writing.
        let is_locked = self.file.lock().is_ok();
        let outcome = work(self);
        if is_locked {
            // Wine reports a failure after it has unlocked, and the game is written either way.
            let _ = self.file.unlock();
        }
        outcome.map_err(|source| Error::Write { path: self.path.clone(), source })
    }

    fn write(&mut self, saved: &SavedGame) -> io::Result<()> {
        let mut line = serde_json::to_string(saved)? + "\n";
        let length = self.file.seek(SeekFrom::End(0))?;
        if length > 0 && self.known_length != Some(length) {
            let encoding = tail::encoding(&self.file)?;
            if encoding != UTF_8 {
                let bytes = tail::encoded(&format!("\n{line}"), encoding);
                // Half of a character, from a write that was cut short, would put the rest out of step.
                self.file.seek(SeekFrom::Start(length - length % 2))?;
                return self.file.write_all(&bytes);
            }
            if self.mend_last_line(length)? == LastLine::Open {
                line.insert(0, '\n');
            }
            self.file.seek(SeekFrom::End(0))?;
        }
        self.file.write_all(line.as_bytes())?;
        self.known_length = Some(self.file.stream_position()?);
        Ok(())
    }

    /// Cuts off the start of a game whose write never finished. Anything else is kept.
    fn mend_last_line(&mut self, length: u64) -> io::Result<LastLine> {
        if tail::bytes(&self.file, length - 1, 1)? == b"\n" {
            return Ok(LastLine::Closed);
        }
        let end = tail::bytes(&self.file, length.saturating_sub(MAX_LINE as u64), MAX_LINE as u64)?;
        let last = end.rsplit(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        let is_torn = last.starts_with(b"{")
            && serde_json::from_slice::<IgnoredAny>(last).is_err_and(|error| error.is_eof());
        if !is_torn {
            return Ok(LastLine::Open);
        }
        self.file.set_len(length - last.len() as u64)?;
        Ok(LastLine::Closed)
    }

    /// Reads through the locked handle, since Windows lets no other handle read a locked file.
    fn highest_number(&self) -> io::Result<u64> {
        // What cannot be read back is no reason to lose this game too.
        let lines = Tail::new(&self.file, "")?.map_while(Result::ok);
        Ok(lines
            .filter_map(|line| record_line::number(&line))
            .take(NUMBERS_LOOKED_AT)
            .max()
            .unwrap_or(0))
    }
}

#[derive(PartialEq)]
enum LastLine {
    Closed,
    /// It lacks its line end.
    Open,
}

#[cfg(test)]
mod tests {
    use inarow_protocol::Record;

    use super::*;
    use crate::{read, sample};

    /// The numbers of the games in the file, and how many lines are damaged.
    fn contents(path: &Path) -> (Vec<u64>, usize) {
        let (warn, warnings) = std::sync::mpsc::channel();
        let games = read(path, move |warning| warn.send(warning).unwrap()).unwrap();
        (games.map(|saved| saved.unwrap().record.game).collect(), warnings.try_iter().count())
    }

    fn after_appending_to(bytes: &[u8]) -> (Vec<u64>, usize) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let mut appender = Appender::open(file.path()).unwrap();
        appender.append_next(sample(1)).unwrap();
        appender.append(&sample(9)).unwrap();
        contents(file.path())
    }

    #[test]
    fn a_line_torn_at_any_byte_is_replaced() {
        let whole = serde_json::to_string(&Record { x: "好".into(), ..sample(1).record }).unwrap();
        for cut in 0..whole.len() {
            let bytes = [whole.as_bytes(), b"\n", &whole.as_bytes()[..cut]].concat();
            assert_eq!(after_appending_to(&bytes), (vec![1, 2, 9], 0), "cut at {cut}");
        }
    }

    #[test]
    fn whatever_else_lacks_its_line_end_is_kept() {
        let whole = serde_json::to_string(&sample(4)).unwrap();
        assert_eq!(after_appending_to(whole.as_bytes()), (vec![4, 5, 9], 0));
        let respelled = whole.replace("\"game\":4", "\"Game\":4.0");
        assert_eq!(after_appending_to(respelled.as_bytes()), (vec![4, 5, 9], 0));
        assert_eq!(after_appending_to(b"a note"), (vec![1, 9], 1));
        let utf16: Vec<u8> =
            format!("\u{feff}{whole}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(after_appending_to(&utf16), (vec![4, 5, 9], 0));
        assert_eq!(after_appending_to(&[&utf16[..], b"\n\0{"].concat()), (vec![4, 5, 9], 0));
    }

    #[test]
    fn a_game_is_replaced_where_it_stands_by_a_longer_or_a_shorter_one() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut appender = Appender::open(file.path()).unwrap();
        let mut games = [1, 2, 3].map(sample);
        games.iter().for_each(|game| appender.append(game).unwrap());
        for (index, helped) in [(1, true), (2, true), (1, false), (2, false)] {
            games[index].helped = helped;
            assert_eq!(appender.replace(games[index].clone()).unwrap(), index as u64 + 1);
            let lines = games.iter().map(|game| serde_json::to_string(game).unwrap() + "\n");
            assert_eq!(std::fs::read_to_string(&file).unwrap(), lines.collect::<String>());
        }
        assert_eq!(appender.replace(sample(9)).unwrap(), 4);
    }

    #[test]
    fn writers_at_once_lose_nothing_and_share_no_number() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/games.jsonl");
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let mut appender = Appender::open(&path).unwrap();
                    for _ in 0..25 {
                        appender.append_next(sample(1)).unwrap();
                    }
                });
            }
        });
        assert_eq!(contents(&path), ((1..=100).collect(), 0));
    }
}
