//! Getting better at the game: the coach's words in a terminal, and what is kept of one's games.

mod advice;
mod games;
pub(crate) mod history;
mod ladder;
mod notebook;
mod progress;
mod puzzle;
mod review;
mod walk;
mod which;

use inarow_protocol::{Cell, Rules};

pub(crate) use self::advice::{Answer, Question};
pub(crate) use self::ladder::{Ladder, LevelChoice};
pub(crate) use self::review::{Leaving, position_to_replay, walk_through};
pub(crate) use self::walk::{Order, Walk};
pub(crate) use self::which::Which;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Show the mistakes in a game, and where it turned
    #[command(after_help = "Examples:\n  inarow review\n  inarow review 12 --move 7\n  \
        inarow review final.sgf")]
    Review(review::ReviewFlags),
    /// List your finished games, and your score against each level
    #[command(after_help = "Example:\n  inarow games --rules gomoku")]
    Games(games::GamesFlags),
    /// Solve puzzles from your own games and the bot's
    #[command(after_help = "Examples:\n  inarow puzzle\n  \
        inarow puzzle --rules renju --theme trap\n  inarow puzzle --seed 1 --count 10 --json")]
    Puzzle(puzzle::Flags),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Review(flags) => flags.run(),
        Command::Games(flags) => flags.run(),
        Command::Puzzle(flags) => flags.run(),
    }
}

/// The moves that `--balanced` starts from: a book's, or else ones that are made on the spot.
pub(crate) fn even_opening(rules: Rules, seed: Option<u64>) -> Vec<Cell> {
    let seed = seed.unwrap_or_else(|| fastrand::u64(..));
    inarow_engine::book_opening(rules, seed)
        .unwrap_or_else(|| inarow_engine::opening(rules, seed, 0))
}
