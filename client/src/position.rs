//! The flags that set up a position.

use std::path::{Path, PathBuf};

use inarow_protocol::{Game, Rules};
use inarow_records::{Reading, Rows};
use inarow_study::{Collection, Study};

use crate::drawing::RowsFlag;
use crate::failure::{bad_input, warn};

#[derive(clap::Args)]
pub(crate) struct PositionFlags {
    /// tictactoe, connect4, gomoku, standard, renju, caro, or WIDTH,HEIGHT,RUN
    #[arg(long, default_value_t)]
    pub(crate) rules: Rules,
    /// The moves already played, like 'b2 a1' [default: none]
    #[arg(long)]
    moves: Option<String>,
    #[command(flatten)]
    pub(crate) rows: RowsFlag,
}

impl PositionFlags {
    pub(crate) fn rows(&self) -> Rows {
        Rows::chosen_or_usual(self.rows.chosen(), self.rules)
    }

    pub(crate) fn game(&self) -> anyhow::Result<Game> {
        played(self.rules, self.moves.as_deref())
    }
}

fn played(rules: Rules, moves: Option<&str>) -> anyhow::Result<Game> {
    let moves = rules.parse_moves(moves.unwrap_or_default());
    Game::from_moves(rules, &moves.map_err(bad_input)?).map_err(bad_input)
}

/// A position that may also come from a file, and then need not be one that a game can reach.
#[derive(clap::Args)]
#[command(mut_arg("rules", |flag| flag.help(RULES_HELP)))]
pub(crate) struct StudyFlags {
    /// A file in any format that inarow reads, such as SGF or a RenLib library
    pub(crate) file: Option<PathBuf>,
    /// The game's place in the file [default: the first]
    #[arg(long, value_name = "N", requires = "file")]
    game: Option<usize>,
    /// Go to this move of its main line; 0 is the start
    #[arg(long = "move", value_name = "N", requires = "file")]
    pub(crate) ply: Option<usize>,
    /// The moves already played, like 'b2 a1' [default: none]
    #[arg(long, conflicts_with = "file")]
    moves: Option<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    rows: RowsFlag,
}

const RULES_HELP: &str = "tictactoe, connect4, gomoku, standard, renju, caro, or WIDTH,HEIGHT,RUN \
    [default: tictactoe; for a file that names none, gomoku]";

/// A board, and what there is to say about the file that it came from.
pub(crate) struct Opened {
    pub(crate) study: Study,
    pub(crate) notes: Vec<String>,
    /// Whether it has all that the file had.
    pub(crate) is_whole: bool,
}

impl StudyFlags {
    pub(crate) fn reading(&self) -> Reading {
        Reading { rows: self.rows.chosen(), ..self.reading }
    }

    pub(crate) fn open(&self) -> anyhow::Result<Opened> {
        let Some(path) = &self.file else {
            let game = played(self.reading.rules.unwrap_or_default(), self.moves.as_deref())?;
            let study = Study::at_end_of(&game, self.rows.chosen());
            return Ok(Opened { study, notes: Vec::new(), is_whole: true });
        };
        let mut opened = open_file(path, self.reading())?;
        let game = self.game.map(|number| format!("game {number}"));
        for order in game.into_iter().chain(self.ply.map(|ply| format!("move {ply}"))) {
            let obeyed = opened.study.obey(&order, &Collection::default());
            obeyed.map_err(|why| bad_input(format!("{} has no {order}: {why}", path.display())))?;
        }
        Ok(opened)
    }
}

pub(crate) fn open_file(path: &Path, reading: Reading) -> anyhow::Result<Opened> {
    let (sender, warnings) = std::sync::mpsc::channel();
    let mut reader =
        inarow_records::open(path, reading, move |warning| drop(sender.send(warning)))?;
    let (mut notes, mut is_whole) = (Vec::new(), true);
    let study = Study::open(&mut reader, reading.rows, Study::MAX_BYTES, |source| {
        is_whole &= !source.has_undecodable_text() && !source.has_text_beside;
        let fresh = Vec::from_iter(source.notes().into_iter().filter(|note| !notes.contains(note)));
        notes.extend(fresh);
    })?;
    notes.extend(warnings.try_iter());
    Ok(Opened { study, notes, is_whole: is_whole && !reader.has_skipped() })
}

impl Opened {
    pub(crate) fn warn(&self) {
        self.notes.iter().for_each(warn);
    }
}
