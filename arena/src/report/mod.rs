//! One summary of any number of files of games, and its exports.

mod export;
mod formats;
mod notes;
mod page;
mod sources;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use inarow_protocol::Record;
use inarow_protocol::text::printable;
use inarow_records::{Entry, Error, Reading, Rows, to_sgf};

use self::export::{Exporter, Exports};
use self::notes::Notes;
pub use self::page::BoardSource;
use self::sources::Sources;
use crate::results::Tally;
use crate::{Control, Sprt, Summary, bad_input};

/// What to read, and what to write.
#[derive(clap::Args)]
pub struct Options {
    /// Files of games in any format that inarow reads, or - for standard input. A game in several counts once
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Test whether the first of two players is ELO0 or ELO1 ahead
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Put row 1 at the bottom or the top, in SGF and on the page [default: down in freestyle]
    #[arg(long, value_name = "up|down")]
    rows: Option<Rows>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten, next_help_heading = "Export")]
    exports: Exports,
}

/// Sums the games up, and writes the exports. A game that is in several files counts once.
/// There is no summary if the files have no finished game, and were read only for `--sgf`.
pub fn run(
    options: Options,
    board: BoardSource,
    control: &Control,
) -> anyhow::Result<Option<Summary>> {
    let Options { files, sprt, rows, reading, exports } = options;
    let reading = Reading { rows, ..reading };
    let mut exporter = Exporter::new(exports, board, rows, &files)?;
    let (mut tally, mut seen, hasher) = (Tally::default(), HashSet::new(), RandomState::new());
    let (mut copies, mut unfinished) = (0_u64, 0_u64);
    let (mut notes, mut sources) = (Notes::default(), Sources::default());
    for path in &files {
        let place = printable(&path.display().to_string());
        let listener = control.clone();
        let mut games = inarow_records::open(path, reading, move |message| listener.warn(message))?;
        let keeps_all = exporter.keeps_all();
        while let Some(entry) =
            if keeps_all { games.next_entry() } else { games.next().map(|it| it.map(Entry::from)) }
        {
            let mut saved = match entry {
                // A shard that has only just started has no games yet.
                Err(Error::NoGame(why)) if files.len() > 1 => {
                    control.warn(why);
                    continue;
                }
                entry => match entry? {
                    Entry::Game(saved) => *saved,
                    Entry::Study { source, cause } => {
                        notes.add(
                            &format!("it is written as SGF, and counts as no game: {cause}"),
                            &games.place(),
                            control,
                        );
                        exporter.add_uncounted(&source.tree().to_sgf())?;
                        continue;
                    }
                },
            };
            sources.tell_apart(&mut saved, control);
            let Record { game, rules, x, o, moves, result, reason } = &saved.record;
            saved.notes.iter().for_each(|note| notes.add(note, &games.place(), control));
            let identity = (&saved.match_id, game, rules, x, o, moves, result, reason);
            if saved.result().is_none() {
                unfinished += 1;
                if keeps_all {
                    exporter.add_uncounted(&to_sgf(&saved, rows))?;
                }
            } else if seen.insert(hasher.hash_one(identity)) {
                sources.add(&saved, &place);
                tally.add(&saved);
                exporter.add(&saved)?;
                control.progress(tally.games(), None, &|| place.clone());
            } else {
                copies += 1;
            }
        }
    }
    notes.finish(control);
    if unfinished > 0 {
        let of = if exporter.keeps_all() { " of all but the SGF file" } else { "" };
        control.warn(format!("games with no result are left out{of}: {unfinished}"));
    }
    if copies > 0 {
        control.warn(format!(
            "games that were given more than once count once; {copies} copies are left out"
        ));
    }
    if tally.games() == 0 && sprt.is_none() && exporter.has_only_uncounted() {
        return exporter.finish_games().map(|()| None);
    } else if tally.games() == 0 {
        return Err(bad_input("there are no finished games to report on"));
    }
    sprt.map(|_| sources.check_is_one_test()).transpose()?;
    if sprt.is_some() && tally.player_count() != 2 {
        let count = tally.player_count();
        return Err(bad_input(format!(
            "--sprt compares two players, and these games have {count}"
        )));
    }
    exporter.check_loser(&tally, control)?;
    let summary = Summary::new(tally, sprt).joining(sources.sentence());
    exporter.finish(&summary)?;
    Ok(Some(summary))
}
