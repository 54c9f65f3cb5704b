//! The one writer of a database, which is the hub's register.

use std::path::{self, Path, PathBuf};

use inarow_coach::Notebook;
use inarow_coach::ladder::AutoGame;
use inarow_protocol::v2::{Rated, Rating, Standing, TournamentId};
use inarow_protocol::{GameId, Rules};
use inarow_records::SavedGame;
use inarow_records::durable::Syncer;
use rusqlite::Connection;

use super::changes::{apply, apply_in_memory};
use super::columns::{count, execute};
use super::error::{Fault, StoreError, using};
use super::file::{self, Lock};
use super::{
    corrections, deputies, export, finished, house, identity, learners, members, playing,
    rating_steps, ratings, sanctions, tournaments, unheard, wal,
};
use crate::hub::{
    Change, Kept, LastNumbers, Member, MemberId, Pairing, PastEntry, Person, Register, Registered,
    SavedTournament, Unheard,
};
use crate::identity::Identity;

/// More than the statements that there are.
const CACHED_STATEMENTS: usize = 96;

#[derive(Debug)]
pub(crate) struct Store {
    /// First, so that its last sync comes while there is a log.
    syncer: Option<Syncer>,
    connection: Connection,
    path: PathBuf,
    /// How many changes since the last write have been applied: to a file in a transaction that is
    /// still open, and in memory for good.
    staged: usize,
    /// Absent in memory. Last, so that the database is closed before another server can have it.
    lock: Option<Lock>,
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<(Self, Kept), StoreError> {
        using(path, || {
            let (connection, lock) = file::open_to_write(path)?;
            let kept = load(&connection)?;
            tracing::info!(file = ?path, games_in_progress = kept.games.len(), "database opened");
            let file = path::absolute(path)?;
            let syncer = Syncer::start(move || {
                if let Err(cause) = wal::sync(&file) {
                    tracing::error!(%cause, "cannot sync the database, so a power cut may lose games");
                }
            })?;
            Ok((Self { syncer: Some(syncer), ..Self::new(connection, path, Some(lock)) }, kept))
        })
    }

    /// A database's tables with no file, so that names, standings and ratings work in one way.
    pub(crate) fn in_memory() -> Result<Self, StoreError> {
        let name = Path::new("in memory");
        using(name, || {
            let mut connection = Connection::open_in_memory()?;
            file::create(&mut connection)?;
            Ok(Self::new(connection, name, None))
        })
    }

    /// The identity in the file, which is made if there is none, and is on the disk before any use.
    pub(crate) fn identity(&self) -> Result<Option<Identity>, StoreError> {
        let Some(lock) = &self.lock else { return Ok(None) };
        using(&self.path, || {
            let key = match identity::read(&self.connection)? {
                Some(key) => key,
                None => {
                    let key = Identity::new_key()?;
                    lock.checkpoints.commit(&self.connection, |it| identity::write(it, &key))?;
                    wal::sync(&self.path)?;
                    key
                }
            };
            Identity::of(key).map(Some).map_err(|cause| Fault::Damaged(cause.to_string()))
        })
    }

    fn new(connection: Connection, path: &Path, lock: Option<Lock>) -> Self {
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Self { syncer: None, connection, path: path.into(), staged: 0, lock }
    }

    fn apply_unstaged(&mut self, changes: &[Change]) -> rusqlite::Result<()> {
        let database = &self.connection;
        let Some(lock) = &self.lock else {
            return apply_in_memory(database, &changes[self.staged..])
                .map(|()| self.staged = changes.len());
        };
        // After some errors SQLite rolls back by itself.
        if database.is_autocommit() {
            self.staged = 0;
            lock.checkpoints.shorten_log(database)?;
            execute(database, "BEGIN IMMEDIATE", [])?;
        }
        let applied = changes[self.staged..].iter().try_for_each(|it| apply(database, it));
        self.staged = changes.len();
        applied.inspect_err(|_| self.roll_back())
    }

    fn roll_back(&self) {
        // It fails only if there is no transaction left to end.
        let _ = execute(&self.connection, "ROLLBACK", []);
    }

    fn commit(&mut self, changes: &[Change]) -> rusqlite::Result<()> {
        let applied = self.apply_unstaged(changes);
        let Some(lock) = &self.lock else { return applied };
        applied.and_then(|()| execute(&self.connection, "COMMIT", [])).or_else(|cause| {
            self.roll_back();
            let all = |database: &Connection| changes.iter().try_for_each(|it| apply(database, it));
            lock.checkpoints.retry(&self.connection, cause, all)
        })
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Registered<T> {
        Ok(using(&self.path, || Ok(query(&self.connection)?))?)
    }
}

fn load(database: &Connection) -> rusqlite::Result<Kept> {
    let last = "SELECT max((SELECT ifnull(max(id), 0) FROM playing), \
                           (SELECT ifnull(max(id), 0) FROM finished), \
                           (SELECT game FROM last_aborted)) AS game, \
                       (SELECT ifnull(max(id), 0) FROM members) AS member, \
                       (SELECT ifnull(max(id), 0) FROM tournaments) AS tournament";
    let last = database.query_row(last, [], |row| {
        let [game, member, tournament] = ["game", "member", "tournament"].map(|it| count(row, it));
        Ok(LastNumbers { game: game?, member: member?, tournament: tournament? })
    })?;
    Ok(Kept {
        last,
        house: house::load(database),
        closed: house::is_closed(database),
        sanctions: sanctions::load(database)?,
        deputies: deputies::load(database)?,
        games: playing::load(database)?,
        tournaments: tournaments::load_latest(database)?,
    })
}

impl Register for Store {
    fn stage(&mut self, changes: &[Change]) -> Registered<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let outcome = self.apply_unstaged(changes);
        Ok(using(&self.path, || Ok(outcome?))?)
    }

    fn write(&mut self, changes: &[Change]) -> Registered<()> {
        let outcome = self.commit(changes);
        using(&self.path, || Ok(outcome?))?;
        self.staged = 0;
        if let Some(syncer) = &self.syncer {
            syncer.note_write();
        }
        Ok(())
    }

    fn is_durable(&self) -> bool {
        self.lock.is_some()
    }

    fn members_called(&self, name: &str) -> Registered<Vec<Member>> {
        self.read(|database| members::called(database, name))
    }

    fn member(&self, id: MemberId) -> Registered<Member> {
        self.read(|database| members::numbered(database, id))
    }

    fn member_like(&self, name: &str) -> Registered<Option<Member>> {
        self.read(|database| members::like(database, name))
    }

    fn top(&self) -> Registered<Vec<Standing>> {
        self.read(members::top)
    }

    fn ratings(&self, rules: Rules, asker: Option<MemberId>) -> Registered<Vec<Rating>> {
        self.read(|database| ratings::best(database, rules, asker))
    }

    fn rating(&self, member: MemberId, rules: Rules) -> Registered<i32> {
        self.read(|database| Ok(ratings::current(database, member, &rules.to_string())?.points()))
    }

    fn rated(&self, game: GameId) -> Registered<Option<Rated>> {
        self.read(|database| finished::rated(database, game))
    }

    fn is_recounting(&self) -> Registered<bool> {
        self.read(rating_steps::is_recounting)
    }

    fn untold(&self, member: MemberId) -> Registered<Vec<PastEntry>> {
        self.read(|database| corrections::untold(database, member))
    }

    fn history(
        &self,
        member: Option<MemberId>,
        before: GameId,
        count: u32,
    ) -> Registered<Vec<PastEntry>> {
        self.read(|database| finished::history(database, member, before, count))
    }

    fn past_game(&self, game: GameId) -> Registered<Option<PastEntry>> {
        self.read(|database| finished::past_game(database, game))
    }

    fn unheard(&self, person: Person) -> Registered<Option<Unheard>> {
        self.read(|database| unheard::latest(database, person))
    }

    fn notebook(&self, member: MemberId) -> Registered<Notebook> {
        self.read(|database| learners::notebook(database, member))
    }

    fn auto_games(&self, member: MemberId, rules: Rules) -> Registered<Vec<AutoGame>> {
        self.read(|database| learners::auto_games(database, member, rules))
    }

    fn auto_rules(&self, member: MemberId) -> Registered<Vec<Rules>> {
        self.read(|database| learners::auto_rules(database, member))
    }

    fn tournament(&self, id: TournamentId) -> Registered<Option<SavedTournament>> {
        self.read(|database| tournaments::load(database, id))
    }

    fn pairing(&self, game: GameId) -> Registered<Option<(TournamentId, Pairing)>> {
        self.read(|database| tournaments::pairing(database, game))
    }

    fn tournament_games(
        &self,
        id: TournamentId,
        after: GameId,
        count: u32,
    ) -> Registered<Vec<SavedGame>> {
        self.read(|database| export::tournament_games(database, id, after, count))
    }
}
