//! `coach.json`: the mistakes found in the player's latest games, and their puzzles.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use inarow_coach::{Mistake, Review, Summary, Training, Verdict};
use inarow_engine::{Engine, Stop};
use inarow_protocol::{Cell, Rules, Side};
use inarow_records::SavedGame;
use serde::{Deserialize, Serialize};

use crate::data;
use crate::failure::warn;

const VERSION: u32 = 1;
const MOST_GAMES: usize = 50;
const MOST_LEADS: usize = 3;
/// The share of a review's search that finds the short forced lines.
const SKIM: f64 = 0.03;

/// The file's contents.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Pages {
    version: u32,
    /// The newest last.
    pub(super) games: Vec<Findings>,
    pub(super) puzzles: BTreeMap<Rules, Training>,
}

/// What was found in the player's moves of one game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Findings {
    pub(super) rules: Rules,
    pub(super) moves: Vec<Cell>,
    you: Side,
    /// Whether a whole review found it, and not a quick look.
    reviewed: bool,
    pub(super) mistakes: Vec<Mistake>,
    /// The numbers of the moves that have yet to be made puzzles, the weightiest first.
    pub(super) leads: Vec<usize>,
}

impl Default for Pages {
    fn default() -> Self {
        Self { version: VERSION, games: Vec::new(), puzzles: BTreeMap::new() }
    }
}

impl Pages {
    /// Keeps them, unless their game has findings that are as thorough.
    pub(super) fn add(&mut self, findings: Findings) {
        let is_same =
            |other: &Findings| other.is_of(findings.rules, &findings.moves, Some(findings.you));
        if self.games.iter().any(|other| is_same(other) && other.reviewed >= findings.reviewed) {
            return;
        }
        self.games.retain(|other| !is_same(other));
        self.games.push(findings);
        self.games.drain(..self.games.len().saturating_sub(MOST_GAMES));
    }
}

impl Findings {
    /// `None` for a game that is not the player's.
    pub(super) fn new(game: &SavedGame, verdicts: &[Verdict], reviewed: bool) -> Option<Self> {
        let summary = Summary::of(verdicts, game.you, game.result()?.winner());
        let has_proof = |error: &&Verdict| error.value.is_proven() || error.best.is_proven();
        let errors = summary.errors.iter().map(|ply| &verdicts[ply - 1]);
        let mut leads: Vec<usize> =
            errors.clone().filter(|it| it.may_make_a_puzzle()).map(|it| it.ply).collect();
        leads.sort_by_key(|&ply| (Some(ply) != summary.turning_ply, Some(ply) != summary.lost_ply));
        leads.truncate(MOST_LEADS);
        let sure = errors.filter(|error| reviewed || has_proof(error));
        Some(Self {
            rules: game.record.rules,
            moves: game.record.moves.clone(),
            you: game.you?,
            reviewed,
            mistakes: sure.filter_map(|error| error.mistake).collect(),
            leads,
        })
    }

    fn is_of(&self, rules: Rules, moves: &[Cell], you: Option<Side>) -> bool {
        (self.rules, &self.moves[..], Some(self.you)) == (rules, moves, you)
    }
}

/// A quick look at one of the player's games, for the mistakes that short proofs show.
pub(super) fn skim(engine: &mut Engine, game: &SavedGame) -> Option<Findings> {
    let limits = inarow_coach::scaled(&inarow_coach::limits(&Stop::default()), SKIM);
    let mut review = Review::new(&game.replay().ok()?, game.opening.unwrap_or(0));
    while review.step(engine, &limits).is_some() {}
    Findings::new(game, review.verdicts(), false)
}

/// The pages, and the file that follows them. The default has no file.
#[derive(Debug, Default)]
pub(super) struct Notebook {
    pages: Pages,
    path: Option<PathBuf>,
}

impl Notebook {
    pub(super) fn open() -> anyhow::Result<Self> {
        Self::at(data::path("coach.json")?)
    }

    fn at(path: PathBuf) -> anyhow::Result<Self> {
        Ok(Self { pages: read(&path)?, path: Some(path) })
    }

    pub(super) fn pages(&self) -> &Pages {
        &self.pages
    }

    pub(super) fn findings_of(&self, game: &SavedGame) -> Option<&Findings> {
        self.pages.games.iter().find(|it| it.is_of(game.record.rules, &game.record.moves, game.you))
    }

    /// Changes the pages as the file has them now, which another client may have written. If that
    /// fails, it warns once and goes on in memory.
    pub(super) fn change<T>(&mut self, mut change: impl FnMut(&mut Pages) -> T) -> T {
        self.store(&mut change).unwrap_or_else(|error| {
            if self.path.take().is_some() {
                warn(format!("{error:#}; mistakes and puzzles are not being kept"));
            }
            change(&mut self.pages)
        })
    }

    pub(super) fn store<T>(&mut self, change: impl FnOnce(&mut Pages) -> T) -> anyhow::Result<T> {
        let path = self.path.as_deref().context("there is no file")?;
        let unwritable = || format!("cannot write to {}", path.display());
        let _lock = data::lock(path).with_context(unwritable)?;
        let mut pages = read(path)?;
        let outcome = change(&mut pages);
        data::replace(path, &serde_json::to_vec(&pages)?).with_context(unwritable)?;
        self.pages = pages;
        Ok(outcome)
    }
}

fn read(path: &Path) -> anyhow::Result<Pages> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let name = path.display();
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Pages::default()),
        text => text.with_context(|| format!("cannot read {name}"))?,
    };
    let text = text.trim_start_matches('\u{feff}');
    let damaged = || format!("{name} is damaged; move it away to start afresh");
    // The version comes first, since another version's pages need not read at all.
    let Versioned { version } = serde_json::from_str(text).with_context(damaged)?;
    ensure!(version == VERSION, "{name} has format {version}, and this inarow reads {VERSION}");
    serde_json::from_str(text).with_context(damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve_one(pages: &mut Pages) {
        pages.puzzles.entry(Rules::GOMOKU).or_default().solved += 1;
    }

    #[test]
    fn two_clients_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Notebook::at(folder.path().join("new/coach.json")).unwrap();
        [open(), open()].iter_mut().for_each(|notebook| notebook.change(solve_one));
        assert_eq!(open().pages.puzzles[&Rules::GOMOKU].solved, 2);
    }

    #[test]
    fn a_damaged_or_newer_file_is_named_and_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("coach.json");
        for (text, said) in [(r#"{"version":2}"#, "has format 2"), (r#"{"vers"#, "is damaged")] {
            let mut notebook = Notebook { path: Some(path.clone()), ..Notebook::default() };
            fs::write(&path, text).unwrap();
            assert!(notebook.store(solve_one).unwrap_err().to_string().contains(said));
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }

    #[test]
    fn format_1_opens() {
        let text = r#"{"version":1,"games":[{"rules":"3,3,3","moves":["b2","b1"],"you":"o",
            "reviewed":true,"mistakes":["allowed_attack"],"leads":[2]}],"puzzles":{"3,3,3":
            {"rating":850,"tried":1,"solved":0,"waiting":[{"puzzle":{"rules":"3,3,3","moves":["a1"],
            "plies":6,"solutions":["b2"],"theme":"defence","rating":950,"played":"c3"},
            "failed":{"tried":1,"at":0}}]}}}"#;
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, format!("\u{feff}{text}")).unwrap();
        let written = serde_json::to_string(&read(file.path()).unwrap()).unwrap();
        assert_eq!(written, text.replace(['\n', ' '], ""));
    }
}
