//! Going through the finished games in order, past whatever is damaged.

use std::collections::VecDeque;
use std::path::Path;

use inarow_records::SavedGame;
use rusqlite::Connection;

use super::error::{Fault, Loss};
use super::export::read_game;
use super::salvage::Salvage;

/// Games read in one go. A reader that took longer would keep the server's log from shrinking.
const BATCH: u32 = 1000;

/// A batch is sought this many games early, which is more than a page holds. On a page that has not
/// been seen to be in order, a damaged number could lead SQLite's search past good games.
const OVERLAP: u32 = 200;

/// Each game, with a [`Fault::Lost`] in the place of those that are lost.
pub(super) struct FinishedGames<'a> {
    connection: &'a Connection,
    path: &'a Path,
    ready: VecDeque<Result<SavedGame, Fault>>,
    /// The number of the last game in `ready` or before it.
    after: i64,
    /// An earlier game, from which the next batch is sought.
    anchor: Option<i64>,
    is_done: bool,
    salvage: Option<Salvage>,
}

impl<'a> FinishedGames<'a> {
    pub(super) fn new(connection: &'a Connection, path: &'a Path) -> Self {
        Self {
            connection,
            path,
            ready: VecDeque::new(),
            after: 0,
            anchor: None,
            is_done: false,
            salvage: None,
        }
    }

    fn read_batch(&mut self) -> Result<(), Fault> {
        let select = "SELECT * FROM finished WHERE id > ? ORDER BY id";
        let mut select = self.connection.prepare_cached(select)?;
        let (start, mut is_catching_up) = (self.after, self.anchor.is_some());
        let mut rows = select.query([self.anchor.take().unwrap_or(start)])?;
        let (mut in_order, mut unreadable, mut anchor) = (0, Vec::new(), None);
        while let Some(row) = rows.next()? {
            let id: i64 = row.get("id")?;
            is_catching_up &= id <= start;
            if is_catching_up {
                continue;
            }
            let Ok(game) = read_game(row) else {
                unreadable.push(id);
                continue;
            };
            // A damaged number is out of order, and the next batch must not start from it.
            in_order = if id > self.after { in_order + 1 } else { 0 };
            match in_order {
                0 => self.ready.push_back(Err(Fault::Lost(Loss::default()))),
                BATCH.. => {
                    self.anchor = anchor;
                    return Ok(());
                }
                _ if in_order == BATCH - OVERLAP => anchor = Some(id),
                _ => {}
            }
            self.lose(&mut unreadable, id);
            self.ready.push_back(Ok(game));
            self.after = id.max(start);
        }
        self.lose(&mut unreadable, i64::MAX);
        self.is_done = true;
        Ok(())
    }

    /// The numbers of unreadable rows may be damaged too, so they are kept between their neighbours.
    fn lose(&mut self, unreadable: &mut Vec<i64>, next: i64) {
        for id in unreadable.drain(..) {
            let id = id.min(next.saturating_sub(1)).max(self.after.saturating_add(1));
            self.ready.push_back(Err(Fault::Lost(Loss::of(1, id, id))));
        }
    }

    /// SQLite stops at a damaged page, so the next one that holds games is found without it.
    fn pass_damage(&mut self) -> Result<(), Fault> {
        let salvage = match &mut self.salvage {
            Some(salvage) => salvage,
            none => none.insert(Salvage::scan(self.path)?),
        };
        let Some((last, games)) = salvage.page_after(self.after) else {
            return Err(Fault::Lost(Loss::after(self.after)));
        };
        for (id, game) in games {
            if id > self.after + 1 {
                let loss = self.loss(self.after + 1, id - 1);
                self.ready.push_back(Err(Fault::Lost(loss)));
            }
            self.ready.push_back(Ok(game));
            self.after = id;
        }
        self.after = last;
        Ok(())
    }

    /// A game that is still in progress is not lost.
    fn loss(&self, first: i64, last: i64) -> Loss {
        let count = "SELECT count(*) FROM playing WHERE id BETWEEN ? AND ?";
        let playing = self.connection.query_row(count, (first, last), |row| row.get(0));
        Loss::of((last - first + 1).abs_diff(playing.unwrap_or(0)), first, last)
    }
}

impl Iterator for FinishedGames<'_> {
    type Item = Result<SavedGame, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.is_done {
            let outcome = match self.read_batch() {
                Err(Fault::Damaged(_)) => self.pass_damage(),
                outcome => outcome,
            };
            if let Err(fault) = outcome {
                self.ready.push_back(Err(fault));
                self.is_done = true;
            }
        }
        self.ready.pop_front()
    }
}
