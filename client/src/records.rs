//! The `records` crate, for the callers that still have their own types of game.

use std::path::Path;

use inarow_protocol::{BySide, Game, Outcome, Reason, Record};
pub(crate) use inarow_records::Appender;

use crate::failure::warn;

pub(crate) trait Entry: serde::de::DeserializeOwned {
    #[allow(dead_code, reason = "the callers still implement it")]
    fn record(&self) -> &Record;
}

pub(crate) struct Reader<T>(inarow_records::Reader, std::marker::PhantomData<T>);

pub(crate) fn read<T: Entry>(path: &Path) -> anyhow::Result<Reader<T>> {
    Ok(Reader(inarow_records::read(path, warn)?, std::marker::PhantomData))
}

impl<T> std::ops::Deref for Reader<T> {
    type Target = inarow_records::Reader;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Entry> Iterator for Reader<T> {
    type Item = anyhow::Result<T>;

    fn next(&mut self) -> Option<Self::Item> {
        let convert = |saved| Ok(serde_json::from_value(serde_json::to_value(saved?)?)?);
        self.0.next().map(convert)
    }
}

pub(crate) fn to_sgf(record: &Record) -> String {
    inarow_records::to_sgf(&record.clone().into(), None)
}

pub(crate) fn to_psq(record: &Record) -> Result<String, String> {
    inarow_records::to_psq(&record.clone().into())
}

pub(crate) struct Opened {
    pub(crate) number: u64,
    pub(crate) names: BySide<String>,
    pub(crate) game: Game,
    pub(crate) result: Option<Outcome>,
    pub(crate) reason: Option<Reason>,
    pub(crate) notes: Vec<String>,
}

pub(crate) fn open(path: &Path) -> anyhow::Result<Vec<Opened>> {
    let opened = |saved: inarow_records::SavedGame| {
        Ok(Opened {
            number: saved.record.game,
            names: BySide::from_fn(|side| saved.name(side).into()),
            game: saved.replay()?,
            result: saved.result(),
            reason: saved.reason(),
            notes: saved.notes,
        })
    };
    inarow_records::open(path, None, warn)?.map(|saved| opened(saved?)).collect()
}
