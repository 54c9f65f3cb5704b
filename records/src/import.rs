//! Opens a file of games of any kind, told by what it holds.

use std::path::Path;

use inarow_protocol::text::{MAX_NAME, printable};
use inarow_protocol::{BySide, Cell, Game, MoveError, Outcome, Reason, Record, Rules};

use super::reader::Reader;
use super::{psq, sgf};
use crate::{Error, Line, Missing, Rows, SavedGame, text_file};

/// The most text that is opened, since all its games are held at once.
const MAX_TEXT: usize = 64 << 20;
/// The most games of one file that get a warning each.
const MAX_WARNINGS: usize = 10;

/// A game as a file tells it, before the rules have been asked.
pub(super) struct Account {
    pub(super) rules: Rules,
    /// Empty where the file gives none.
    pub(super) names: BySide<String>,
    pub(super) moves: Vec<Cell>,
    pub(super) result: Option<Outcome>,
    pub(super) reason: Option<Reason>,
    pub(super) notes: Vec<String>,
}

/// The games of a record, SGF or PSQ file: at least one. A damaged game is skipped with a warning.
pub fn open(
    path: &Path,
    _rows: Option<Rows>,
    mut warn: impl FnMut(String) + 'static,
) -> Result<impl Iterator<Item = Result<SavedGame, Error>> + 'static, Error> {
    let in_file = |cause: String| Error::BadInput(format!("{}: {cause}", path.display()));
    let (place, mut size) = (path.display().to_string(), 0);
    let bounded = move |line: Result<Line, Error>| {
        size += line.as_ref().map_or(0, |line| line.text.len() + 1);
        if size > MAX_TEXT {
            Err(Error::BadInput(format!("{place} is over the limit of 64 MiB")))
        } else {
            line
        }
    };
    let mut lines = text_file::lines(path)?.map(bounded).peekable();
    let first = lines.peek().and_then(|line| line.as_ref().ok()).map_or("", |line| &line.text);
    let is_named = |kind: &str| {
        !first.starts_with('{')
            && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(kind))
    };
    let (is_psq, is_sgf) = (psq::is_header(first), first.starts_with('('));
    let accounts: Vec<(u64, Result<Account, String>)> = if is_psq || (is_named("psq") && !is_sgf) {
        (1..).zip(psq::read(&lines.collect::<Result<Vec<_>, Error>>()?)).collect()
    } else if is_sgf || is_named("sgf") {
        let text = lines.map(|line| Ok(line?.text + "\n")).collect::<Result<String, Error>>()?;
        (1..).zip(sgf::read(&text)).collect()
    } else {
        let games: Vec<SavedGame> = Reader::new(path, lines, warn).collect::<Result<_, _>>()?;
        if games.is_empty() {
            return Err(in_file("there is no game in it, as a record, in SGF or in PSQ".into()));
        }
        return Ok(games.into_iter().map(Ok));
    };
    let (mut games, mut faults) = (Vec::new(), Vec::new());
    for (number, account) in accounts {
        match account.and_then(|account| account.replay(number)) {
            Ok(game) => games.push(game),
            Err(cause) => faults.push((number, cause)),
        }
    }
    match (games.is_empty(), faults.first()) {
        (true, None) => {
            Err(in_file("there is no game in it, as a record, in SGF or in PSQ".into()))
        }
        (true, Some((_, cause))) => Err(in_file(cause.clone())),
        (false, _) => {
            for (number, cause) in faults.iter().take(MAX_WARNINGS) {
                warn(format!("{}: game {number} is skipped: {cause}", path.display()));
            }
            Ok(games.into_iter().map(Ok))
        }
    }
}

impl Account {
    /// Notes a rule set that is not ours, by the name that a file gives it.
    pub(super) fn note_rule_set(&mut self, name: &str) {
        let name = name.to_lowercase();
        let others =
            [("renju", "4"), ("rif", "4"), ("standard", "1"), ("caro", "8"), ("exact", "1")];
        if let Some((known, _)) =
            others.iter().find(|(word, code)| name.contains(word) || name == *code)
        {
            self.notes.push(format!(
                "the game was played under {known} rules, and is judged here as freestyle"
            ));
        }
    }

    pub(super) fn replay(mut self, number: u64) -> Result<SavedGame, String> {
        let mut game = Game::new(self.rules);
        for (index, &cell) in self.moves.iter().enumerate() {
            let (ply, left) = (index + 1, self.moves.len() - index);
            let note = match game.play(cell) {
                Ok(()) => continue,
                Err(MoveError::GameOver(_)) => {
                    format!(
                        "move {index} makes a winning line, so the {left} after it are left out"
                    )
                }
                // Managers save the illegal move by which an engine lost.
                Err(cause) if left == 1 && index > 0 => format!("move {ply} is left out: {cause}"),
                Err(cause) => return Err(format!("move {ply}: {cause}")),
            };
            self.notes.push(note);
            break;
        }
        if let Some(ending) = game.ending() {
            if self.result.is_some_and(|result| result != ending.result) {
                self.notes.push("the file gives another result than its moves do".into());
            }
            (self.result, self.reason) = (Some(ending.result), Some(ending.reason));
        }
        let names = BySide::from_fn(|side| match printable(&self.names[side]).trim() {
            "" => side.to_string(),
            name => name.chars().take(2 * MAX_NAME).collect(),
        });
        let Self { result, reason, notes, .. } = self;
        let missing = match (result, reason) {
            (None, _) => Missing::Result,
            (_, None) => Missing::Reason,
            _ => Missing::Nothing,
        };
        let result = result.unwrap_or(Outcome::Draw);
        let reason = reason.unwrap_or(if result == Outcome::Draw {
            Reason::Agreement
        } else {
            Reason::Resign
        });
        let (BySide { x, o }, moves) = (names, game.moves().to_vec());
        let record = Record { game: number, rules: self.rules, x, o, moves, result, reason };
        Ok(SavedGame { missing, notes, ..record.into() })
    }
}

#[cfg(test)]
mod tests {
    use inarow_protocol::Side;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::sample;

    fn to_psq(record: &Record) -> Result<String, String> {
        crate::to_psq(&record.clone().into())
    }

    fn to_sgf(record: &Record) -> String {
        crate::to_sgf(&record.clone().into(), None)
    }

    fn opened(text: impl AsRef<[u8]>) -> Result<Vec<SavedGame>, Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        open(file.path(), None, drop)?.collect()
    }

    /// Random moves, until the game ends or a side resigns after `plies`.
    fn random_record(rules: Rules, seed: u64, plies: usize) -> Record {
        let mut cells: Vec<Cell> = rules.cells().collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut cells);
        let mut game = Game::new(rules);
        let _ = cells.into_iter().take(plies).try_for_each(|cell| game.play(cell));
        let resigned = (Outcome::win_for(Side::after(seed as usize)), Reason::Resign);
        let (result, reason) = game.ending().map_or(resigned, |end| (end.result, end.reason));
        let (x, o) = ("a];B[aa]\\".into(), "好 (;".into());
        Record { game: 1, rules, x, o, moves: game.moves().to_vec(), result, reason }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_exported_opens_as_it_was(
            width in 6..=20u8, height in 3..=20u8, run in 4..=6u8, seed: u64, plies in 1..400usize,
        ) {
            let record = random_record(Rules::new(width, height, run).unwrap(), seed, plies);
            prop_assert_eq!(to_psq(&record).is_ok(), run == 5);
            let line = serde_json::to_string(&record).unwrap();
            for text in [line, to_sgf(&record)].into_iter().chain(to_psq(&record).ok()) {
                let saved = opened(text).unwrap().remove(0);
                prop_assert_eq!((saved.record.rules, &saved.record.moves[..]), (record.rules, &record.moves[..]));
                prop_assert_eq!((&saved.record.x, &saved.record.o), (&record.x, &record.o));
                prop_assert_eq!((saved.result(), saved.notes.len()), (Some(record.result), 0));
            }
        }
    }

    #[test]
    fn a_file_cut_anywhere_gives_an_error_or_the_start_of_its_game() {
        let record = random_record(Rules::GOMOKU, 1, 8);
        for text in [to_sgf(&record), to_psq(&record).unwrap()] {
            for cut in 0..text.len() {
                for saved in opened(&text.as_bytes()[..cut]).unwrap_or_default() {
                    let moves = saved.record.moves;
                    assert!(record.moves.starts_with(&moves[..moves.len().saturating_sub(1)]));
                }
            }
        }
    }

    #[test]
    fn one_bad_game_of_several_costs_only_itself() {
        let good = to_sgf(&sample(1));
        let games = opened(format!("{good}(;B[aa];W[aa];B[bb]){good}")).unwrap();
        assert_eq!(games.iter().map(|saved| saved.record.game).collect::<Vec<_>>(), [1, 3]);
        assert!(opened("").unwrap_err().to_string().contains("there is no game in it"));
    }
}
