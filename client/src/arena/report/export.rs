//! Writes a report's games in other programs' formats.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use inarow_protocol::text::{printable, quoted};
use inarow_protocol::{Outcome, Record, Side};

use crate::arena::results::{Played, Tally};
use crate::failure::{bad_input, warn};
use crate::{records, text_file};

#[derive(clap::Args)]
pub(super) struct Exports {
    /// Write the games to one SGF file
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Write each game to a Piskvork file in this folder
    #[arg(long, value_name = "DIR")]
    psq: Option<PathBuf>,
    /// Write the results, without moves, as PGN for Ordo or BayesElo
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write each position, its move and the mover's result as CSV, to train on
    #[arg(long, value_name = "FILE")]
    samples: Option<PathBuf>,
    /// Export only the games that this player lost
    #[arg(long, value_name = "NAME")]
    lost_by: Option<String>,
}

pub(super) struct Exporter {
    files: Vec<Output>,
    psq: Option<PathBuf>,
    /// How many PSQ files have each game number, since several matches may share one.
    psq_numbers: HashMap<u64, u32>,
    lost_by: Option<String>,
    exported: u64,
}

/// A file that is made at its first game, so that a report that fails at once spoils nothing.
struct Output {
    path: PathBuf,
    heading: &'static str,
    format: fn(&Played) -> String,
    file: Option<BufWriter<File>>,
}

impl Exporter {
    pub(super) fn new(
        Exports { sgf, psq, pgn, samples, lost_by }: Exports,
    ) -> anyhow::Result<Self> {
        let output = |path: Option<PathBuf>, heading, format: fn(&Played) -> String| {
            path.map(|path| Output { path, heading, format, file: None })
        };
        let files = [
            output(sgf, "", |played| records::to_sgf(&played.record)),
            output(pgn, "", to_pgn),
            output(samples, "position,move,result\n", to_samples),
        ];
        let files: Vec<Output> = files.into_iter().flatten().collect();
        if let Some(Output { path, .. }) = files.iter().find(|output| holds_records(&output.path)) {
            return Err(bad_input(format!(
                "{} is a record file, and is not overwritten",
                path.display()
            )));
        }
        if lost_by.is_some() && files.is_empty() && psq.is_none() {
            return Err(bad_input(
                "--lost-by picks the games for --sgf, --psq, --pgn or --samples",
            ));
        }
        Ok(Self { files, psq, psq_numbers: HashMap::new(), lost_by, exported: 0 })
    }

    pub(super) fn add(&mut self, played: &Played) -> anyhow::Result<()> {
        let record = &played.record;
        let loser =
            record.result.winner().map(|won| if won == Side::X { &record.o } else { &record.x });
        if self.lost_by.is_some() && self.lost_by.as_ref() != loser {
            return Ok(());
        }
        self.exported += 1;
        if let Some(folder) = &self.psq {
            let text = records::to_psq(record)
                .map_err(|cause| bad_input(format!("{cause}. Use --sgf")))?;
            let path = folder.join(
                match self.psq_numbers.entry(record.game).and_modify(|n| *n += 1).or_insert(1) {
                    1 => format!("{:06}.psq", record.game),
                    copy => format!("{:06}-{copy}.psq", record.game),
                },
            );
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(&path, text))
                .with_context(|| cannot_write(&path))?;
        }
        self.files
            .iter_mut()
            .try_for_each(|output| output.add(played).with_context(|| cannot_write(&output.path)))
    }

    pub(super) fn finish(self, tally: &Tally) -> anyhow::Result<()> {
        match &self.lost_by {
            Some(name) if !tally.has_player(name) => {
                return Err(bad_input(format!(
                    "no player in these games is called {}",
                    quoted(name)
                )));
            }
            Some(name) if self.exported == 0 => {
                warn(format!("{name} lost no game, so nothing is written"))
            }
            _ => {}
        }
        for Output { path, file, .. } in self.files {
            file.map(|mut file| file.flush()).transpose().with_context(|| cannot_write(&path))?;
        }
        Ok(())
    }
}

impl Output {
    fn add(&mut self, played: &Played) -> std::io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                let file = none.insert(BufWriter::new(File::create(&self.path)?));
                file.write_all(self.heading.as_bytes())?;
                file
            }
        };
        file.write_all((self.format)(played).as_bytes())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write to {}", path.display())
}

/// `report --sgf a.jsonl b.jsonl` is an easy slip, and must not cost the games in `a.jsonl`.
fn holds_records(path: &Path) -> bool {
    const LINES_LOOKED_AT: usize = 10;
    let lines = path.is_file().then(|| text_file::lines(path).ok()).flatten();
    lines
        .into_iter()
        .flatten()
        .take(LINES_LOOKED_AT)
        .flatten()
        .any(|line| line.text.starts_with('{'))
}

/// X is White, since rating programs give White the advantage of moving first.
fn to_pgn(Played { record: Record { game, x, o, result, .. }, .. }: &Played) -> String {
    let result = match result {
        Outcome::X => "1-0",
        Outcome::O => "0-1",
        Outcome::Draw => "1/2-1/2",
    };
    let [x, o] = [x, o].map(|name| printable(name).replace('\\', "\\\\").replace('"', "\\\""));
    format!(
        "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"{game}\"]\n\
         [White \"{x}\"]\n[Black \"{o}\"]\n[Result \"{result}\"]\n\n{result}\n\n"
    )
}

/// A row for each move after the opening. A forfeit says nothing of its positions, and gives none.
fn to_samples(Played { record, opening, .. }: &Played) -> String {
    let (mut rows, mut position) = (String::new(), String::new());
    for (index, cell) in record.moves.iter().enumerate().filter(|_| !record.reason.is_forfeit()) {
        let half_points =
            record.result.winner().map_or(1, |won| 2 * u8::from(won == Side::after(index)));
        if index >= *opening {
            let _ = writeln!(rows, "{position},{cell},{half_points}");
        }
        let _ = write!(position, "{cell}");
    }
    rows
}
