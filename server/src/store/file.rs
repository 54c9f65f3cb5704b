//! Opening a database, once it is known to be ours, of our format and free.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::check::BackgroundCheck;
use super::checkpoint::Checkpoints;
use super::disk::{self, connect};
use super::error::Fault;
use super::header::Header;
use super::{members, rating_steps, wal};

const APPLICATION_ID: u32 = u32::from_be_bytes(*b"irow");

/// Step `n` takes a database from format `n` to `n + 1`. A released step never changes.
const MIGRATIONS: [&str; 5] = [
    include_str!("schema.sql"),
    include_str!("club.sql"),
    include_str!("format3.sql"),
    include_str!("format4.sql"),
    include_str!("format5.sql"),
];
const FORMAT: u32 = MIGRATIONS.len() as u32;

/// What a server holds beside its connection. It keeps other servers out, and lets readers in.
#[derive(Debug)]
pub(super) struct Lock {
    pub(super) checkpoints: Checkpoints,
    _check: BackgroundCheck,
    _file: File,
}

pub(super) fn open_to_write(path: &Path) -> Result<(Connection, Lock), Fault> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // Closing a file drops every lock that SQLite holds on it in this process, so the header of a
    // database in use must not be read. One that has no lock file yet gets it only if it is ours.
    if disk::beside(path, disk::LOCK).exists() {
        disk::lock(path)?;
    }
    let header = match our_header(path) {
        Err(Fault::Missing) => disk::private().create(true).open(path).map(|_| None)?,
        header => header?,
    };
    let file = disk::lock(path)?;
    header.as_ref().map_or(Ok(()), |header| wal::check_origin(path, header))?;
    let mut connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // Before the log is turned on, so that a new file's header says whose it is.
    if format(&connection)? == 0 {
        create(&mut connection)?;
    }
    let checkpoints = Checkpoints::start(&mut connection, file.try_clone()?)?;
    migrate(&connection, &checkpoints, &MIGRATIONS)?;
    // Every table waits for the writer, so it must not wait for someone's open transaction.
    connection.busy_timeout(Duration::from_millis(50))?;
    Ok((connection, Lock { checkpoints, _check: BackgroundCheck::start(path)?, _file: file }))
}

/// `None` for an empty file. SQLite is kept out, since it may write to what it opens.
pub(super) fn our_header(path: &Path) -> Result<Option<Header>, Fault> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Err(Fault::Missing),
        Err(cause) => return Err(cause.into()),
        Ok(found) if !found.is_file() => return Err(Fault::NotOurs),
        Ok(found) if found.len() == 0 => return Ok(None),
        Ok(_) => {}
    }
    match Header::read(&mut File::open(path)?) {
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Err(Fault::NotOurs),
        Err(cause) => Err(cause.into()),
        Ok(header) if header.is_blank() => Err(Fault::Damaged("its first page is blank".into())),
        Ok(header) if header.application() != Some(APPLICATION_ID) => Err(Fault::NotOurs),
        Ok(header) if header.format() > FORMAT => Err(Fault::Newer(header.format())),
        Ok(header) => Ok(Some(header)),
    }
}

/// The log may know of a newer format than the header does.
pub(super) fn format(connection: &Connection) -> Result<u32, Fault> {
    let format = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if format > FORMAT { Err(Fault::Newer(format)) } else { Ok(format) }
}

/// Makes today's tables in an empty database.
pub(super) fn create(connection: &mut Connection) -> rusqlite::Result<()> {
    members::add_name_functions(connection)?;
    let transaction = connection.transaction()?;
    MIGRATIONS.iter().try_for_each(|step| transaction.execute_batch(step))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", FORMAT)?;
    transaction.commit()
}

fn migrate(
    connection: &Connection,
    checkpoints: &Checkpoints,
    steps: &[&str],
) -> Result<(), Fault> {
    members::add_name_functions(connection)?;
    for (format, step) in (1_u32..).zip(steps).skip(format(connection)? as usize) {
        checkpoints.commit(connection, |database| {
            database.execute_batch(step)?;
            if format == 5 {
                rating_steps::fill(database)?;
            }
            database.pragma_update(None, "user_version", format)
        })?;
        tracing::info!(format, "database migrated");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_migration_that_fails_leaves_the_format_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let mut connection = Connection::open(folder.path().join("db")).unwrap();
        let checkpoints =
            Checkpoints::start(&mut connection, tempfile::tempfile().unwrap()).unwrap();
        let state = || {
            let names = "SELECT group_concat(name), (SELECT * FROM pragma_user_version) \
                         FROM sqlite_schema";
            connection.query_row(names, [], |row| <(String, u32)>::try_from(row)).unwrap()
        };
        let broken = ["CREATE TABLE a (n)", "CREATE TABLE b (n); DROP TABLE missing"];
        assert!(migrate(&connection, &checkpoints, &broken).is_err());
        assert_eq!(state(), ("a".into(), 1));
        migrate(&connection, &checkpoints, &[broken[0], "CREATE TABLE b (n)"]).unwrap();
        assert_eq!(state(), ("a,b".into(), 2));
    }

    #[test]
    fn format_3_keeps_every_count_of_a_notebook_and_leaves_a_damaged_one() {
        use inarow_coach::Mistake::*;
        let kinds = [MissedWin, UnblockedWin, UnblockedThree, AllowedFork, AllowedAttack];
        let kinds = kinds.into_iter().chain([ForbiddenPoint, FarFromPlay, WeakMove]);
        let counts: Vec<_> = kinds.zip((1..=8).rev()).collect();
        let named: serde_json::Value = counts.iter().map(|&(kind, n)| (kind.name(), n)).collect();
        let old = serde_json::json!({"puzzles": {}, "mistakes": named, "reviewed": [2, 1]});
        let database = Connection::open_in_memory().unwrap();
        database.execute_batch(&MIGRATIONS[..2].concat()).unwrap();
        let insert = r#"INSERT INTO notebooks VALUES (1, ?), (2, '{"puzz'),
            (3, '{"puzzles":{},"mistakes":{},"reviewed":[]}')"#;
        database.execute(insert, [old.to_string()]).unwrap();
        database.execute_batch(MIGRATIONS[2]).unwrap();
        let read =
            |member| crate::store::learners::notebook(&database, crate::hub::MemberId(member));
        assert_eq!(read(1).unwrap().mistakes([].into_iter()), counts);
        assert!(read(2).is_err() && read(3).is_ok());
    }

    #[test]
    fn format_4_keeps_every_member_and_each_keys_harshest_sanction() {
        use crate::hub::Sanction;
        let database = Connection::open_in_memory().unwrap();
        members::add_name_functions(&database).unwrap();
        database.execute_batch(&MIGRATIONS[..3].concat()).unwrap();
        let fill = "INSERT INTO members VALUES \
            (1, 'Strauß', 'strauß', 'strauß', zeroblob(32), 'person', 'muted'), \
            (2, 'STRAUSS', 'strauss', 'strauss', randomblob(32), 'program', NULL), \
            (3, 'alias', 'alias', 'alias', zeroblob(32), 'person', 'kept_out'), \
            (4, 'freed', 'freed', 'freed', NULL, 'person', 'muted')";
        database.execute_batch(&[fill, MIGRATIONS[3]].join(";")).unwrap();
        let ids = |name| {
            Vec::from_iter(members::called(&database, name).unwrap().iter().map(|it| it.id.0))
        };
        assert_eq!(["Strauß", "STRAUSS", "FREED"].map(ids), [vec![1, 2], vec![2, 1], vec![4]]);
        let sanctions = crate::store::sanctions::load(&database).unwrap();
        let [(key, held)] = &sanctions[..] else { panic!("{sanctions:?}") };
        assert_eq!(
            (key.0, held.sanction, held.name.as_str()),
            ([0; 32], Sanction::KeptOut, "alias")
        );
    }

    /// Whether this process holds a POSIX lock on the file.
    #[cfg(target_os = "linux")]
    fn is_locked(path: &Path) -> bool {
        let open = fs::read_dir("/proc/self/fd").unwrap().map(Result::unwrap);
        open.filter(|file| fs::read_link(file.path()).is_ok_and(|to| to == path)).any(|file| {
            let about = Path::new("/proc/self/fdinfo").join(file.file_name());
            fs::read_to_string(about).unwrap().contains("POSIX")
        })
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_second_server_in_the_process_leaves_the_first_its_locks() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().canonicalize().unwrap().join("db");
        let (connection, _lock) = open_to_write(&path).unwrap();
        format(&connection).unwrap();
        assert!(is_locked(&path));
        assert!(matches!(open_to_write(&path), Err(Fault::InUse)));
        assert!(is_locked(&path));
    }
}
