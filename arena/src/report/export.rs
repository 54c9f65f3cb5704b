//! Writes a report's games and standings for other programs, and for people.

use std::collections::BTreeMap;
use std::path::PathBuf;

use inarow_protocol::text::quoted;
use inarow_records::{Rows, SavedGame, to_psq, to_sgf};
use unicode_normalization::UnicodeNormalization;

use super::formats::{SAMPLE_TITLES, to_pgn, to_samples};
use super::page::{BoardSource, Page};
use crate::output::{self, Output, Stems, file_stem, write_in};
use crate::results::Tally;
use crate::{Control, Summary, bad_input};

/// Where each export goes, if anywhere.
#[derive(clap::Args)]
pub(super) struct Exports {
    /// Write a page with the results and every game, which needs no network
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the standings as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write each player's lost games, forfeits too, to an SGF file of their own in this folder
    #[arg(long, value_name = "DIR")]
    losses: Option<PathBuf>,
    /// Write the games to one SGF file, with their comments and variations, finished or not
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Write each game to a Piskvork file in this folder
    #[arg(long, value_name = "DIR")]
    psq: Option<PathBuf>,
    /// Write the results, without moves, as PGN for Ordo or BayesElo
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write each position, its move, its value and the mover's result as CSV, to train on
    #[arg(long, value_name = "FILE")]
    samples: Option<PathBuf>,
    /// Export only the games that this player lost
    #[arg(long, value_name = "NAME")]
    lost_by: Option<String>,
}

pub(super) struct Exporter {
    sgf: Option<Output>,
    pgn: Option<Output>,
    samples: Option<Output>,
    csv: Option<Output>,
    html: Option<(Output, Page)>,
    psq: Option<(PathBuf, Stems)>,
    /// The folder, and by name each player's losses.
    losses: Option<(PathBuf, BTreeMap<String, String>)>,
    lost_by: Option<String>,
    rows: Option<Rows>,
    exported: u64,
    /// Trees in the SGF file that are no finished games.
    uncounted: u64,
}

impl Exporter {
    pub(super) fn new(
        exports: Exports,
        board: BoardSource,
        rows: Option<Rows>,
        inputs: &[PathBuf],
    ) -> anyhow::Result<Self> {
        let Exports { sgf, psq, pgn, samples, html, csv, losses, lost_by } = exports;
        let of_games = [&sgf, &pgn, &samples, &html, &psq, &losses];
        if lost_by.is_some() && of_games.iter().all(|path| path.is_none()) {
            return Err(bad_input(
                "--lost-by picks the games for --sgf, --psq, --pgn, --samples or --html",
            ));
        }
        let files: Vec<_> = [&sgf, &pgn, &samples, &html, &csv].into_iter().flatten().collect();
        output::check(&files, inputs)?;
        let create = |path: Option<PathBuf>| path.as_deref().map(Output::create).transpose();
        let mut samples = create(samples)?;
        samples.as_mut().map(|file| file.write(SAMPLE_TITLES)).transpose()?;
        Ok(Self {
            sgf: create(sgf)?,
            pgn: create(pgn)?,
            samples,
            csv: create(csv)?,
            html: create(html)?.map(|file| (file, Page::new(board, rows))),
            psq: psq.map(|folder| (folder, Stems::default())),
            losses: losses.map(|folder| (folder, BTreeMap::new())),
            lost_by: lost_by.map(|name| name.nfc().collect()),
            rows,
            exported: 0,
            uncounted: 0,
        })
    }

    pub(super) fn add(&mut self, saved: &SavedGame) -> anyhow::Result<()> {
        let loser = saved.record.result.winner().map(|winner| saved.name(!winner));
        if self.lost_by.is_some() && self.lost_by.as_deref() != loser {
            return Ok(());
        }
        self.exported += 1;
        if let Some((folder, stems)) = &mut self.psq {
            let text = to_psq(saved).map_err(|cause| bad_input(format!("{cause}. Use --sgf")))?;
            let stem = stems.unique(&format!("{:06}", saved.record.game));
            write_in(folder, &format!("{stem}.psq"), &text)?;
        }
        if let (Some((_, losses)), Some(loser)) = (&mut self.losses, loser) {
            *losses.entry(loser.into()).or_default() += &to_sgf(saved, self.rows);
        }
        if let Some((_, page)) = &mut self.html {
            page.add(saved);
        }
        if let Some(file) = &mut self.sgf {
            file.write(to_sgf(saved, self.rows))?;
        }
        if let Some(file) = &mut self.pgn {
            file.write(to_pgn(&saved.record))?;
        }
        if let Some(file) = &mut self.samples {
            file.write(to_samples(saved))?;
        }
        Ok(())
    }

    /// Whether there is an SGF file that is to have all that was read, finished games or not.
    pub(super) fn keeps_all(&self) -> bool {
        self.sgf.is_some() && self.lost_by.is_none()
    }

    pub(super) fn add_uncounted(&mut self, sgf: &str) -> anyhow::Result<()> {
        self.uncounted += 1;
        self.sgf.iter_mut().try_for_each(|file| file.write(sgf))
    }

    /// Whether the SGF file has trees that are no finished games, and is the only export.
    pub(super) fn has_only_uncounted(&self) -> bool {
        let has_files = self.pgn.is_some()
            || self.samples.is_some()
            || self.csv.is_some()
            || self.html.is_some();
        self.uncounted > 0 && !has_files && self.psq.is_none() && self.losses.is_none()
    }

    /// Refuses a `lost_by` that names nobody.
    pub(super) fn check_loser(&self, tally: &Tally, control: &Control) -> anyhow::Result<()> {
        match &self.lost_by {
            Some(name) if !tally.has_player(name) => {
                return Err(bad_input(format!(
                    "no player in these games is called {}",
                    quoted(name)
                )));
            }
            Some(name) if self.exported == 0 => {
                control.warn(format!("{name} lost no game, so none is written"));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn finish(mut self, summary: &Summary) -> anyhow::Result<()> {
        if let Some((folder, losses)) = self.losses.take() {
            let mut stems = Stems::default();
            for (name, games) in losses {
                write_in(&folder, &(stems.unique(&file_stem(&name)) + ".sgf"), &games)?;
            }
        }
        let page = self.html.take().map(|(file, page)| (file, page.finish(summary)));
        for (mut file, text) in
            page.into_iter().chain(self.csv.take().map(|file| (file, summary.csv())))
        {
            file.write(text)?;
            file.finish()?;
        }
        self.finish_games()
    }

    pub(super) fn finish_games(self) -> anyhow::Result<()> {
        let of_games = [self.sgf, self.pgn, self.samples].into_iter().flatten();
        of_games.filter(|_| self.exported + self.uncounted > 0).try_for_each(Output::finish)
    }
}
