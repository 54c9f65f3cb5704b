//! `inarow puzzle`: puzzles at the prompt, or as JSON.

mod attempt;
mod supply;

use std::io::{self, Write};

use anyhow::Context;
use inarow_coach::{Puzzle, Theme};
use inarow_engine::{Engine, Limits, Options, Stop};
use inarow_protocol::Rules;
use inarow_protocol::text::folded;
use inarow_records::Rows;

use self::attempt::Attempt;
use self::supply::Supply;
use super::history;
use super::notebook::Notebook;
use super::prompt::Prompt;
use super::screen::paragraph;
use crate::drawing::{BOLD, RowsFlag};
use crate::failure::{bad_input, warn};

/// The latest games in which the player's mistakes are looked for.
const RECENT: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The rules, by name or as WIDTH,HEIGHT,RUN [default: your last game's, else gomoku]
    #[arg(long)]
    rules: Option<Rules>,
    /// Only puzzles of this theme: one, fork, fours, threes, defence, or in renju trap
    #[arg(long)]
    theme: Option<Theme>,
    /// Pose the same puzzles to everyone, and none from your games
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after so many puzzles [default: never; with --json, 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    #[command(flatten)]
    rows: RowsFlag,
    /// Print each puzzle with its solutions, one JSON object a line; only wins, unless --theme
    #[arg(long)]
    json: bool,
}

impl Flags {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let (mut supply, mut engine) = (self.supply()?, Engine::new(Options::default()));
        let limits = inarow_coach::limits(&Stop::default());
        if !self.json {
            return self.pose(supply, &mut engine, &limits);
        }
        for _ in 0..self.count.unwrap_or(1) {
            let puzzle = supply.seeded(&mut engine, &limits).with_context(|| none(supply.rules))?;
            writeln!(io::stdout(), "{}", serde_json::to_string(&puzzle)?)?;
        }
        Ok(())
    }

    fn is_personal(&self) -> bool {
        self.seed.is_none() && !self.json
    }

    fn supply(&self) -> anyhow::Result<Supply> {
        let mut games = Vec::new();
        if self.is_personal() {
            games = history::newest_first("", warn)?.take(RECENT).collect::<Result<_, _>>()?;
            games.reverse();
        }
        let rules = self.rules.or(games.last().map(|it| it.record.rules)).unwrap_or(Rules::GOMOKU);
        games.retain(|game| game.record.rules == rules && game.you.is_some());
        let themes = match self.theme {
            Some(theme) if !theme.fits(rules) => {
                return Err(bad_input("only renju has forbidden cells; add --rules renju"));
            }
            Some(theme) => vec![theme],
            None => {
                Theme::ALL.into_iter().filter(|&it| !self.json || it != Theme::Defence).collect()
            }
        };
        Ok(Supply::new(rules, themes, self.seed.unwrap_or_else(|| fastrand::u64(..)), games))
    }

    fn pose(&self, mut supply: Supply, engine: &mut Engine, limits: &Limits) -> anyhow::Result<()> {
        let (mut notebook, mut prompt, rules) = (Notebook::open()?, Prompt::new(), supply.rules);
        let rows = Rows::chosen_or_usual(self.rows.chosen(), rules);
        for number in 1.. {
            let spinner = crate::progress::spinner().with_message("looking for a puzzle");
            let next = match self.is_personal() {
                true => supply.personal(&mut notebook, engine, limits),
                false => supply.seeded(engine, limits).map(|puzzle| (puzzle, false)),
            };
            drop(spinner);
            let (puzzle, is_repeat) = next.with_context(|| none(rules))?;
            let again = if is_repeat { ", which you missed before" } else { "" };
            let title = format!("Puzzle {number}{again}: {rules}, rated {}.", puzzle.rating);
            let mut attempt = Attempt::new(puzzle, rows).context("it is no game")?;
            let task = paragraph(&format!("{BOLD}{}{BOLD:#}", attempt.puzzle.task()));
            let mut screen = format!("\n{title}\n{}{task}", attempt.board());
            screen += if number == 1 { attempt::ORDERS } else { "" };
            while !attempt.is_over {
                let line =
                    prompt.ask(&screen, &format!("Your move ({})", attempt.puzzle.side()))?;
                let Some(line) = line.filter(|line| !is_farewell(line)) else { return Ok(()) };
                let was_open = attempt.is_solved.is_none();
                screen = attempt.take(&line, engine, limits);
                if let Some(is_solved) = attempt.is_solved.filter(|_| was_open) {
                    screen += &rate(&mut notebook, &attempt.puzzle, is_solved);
                }
            }
            if attempt.is_solved == Some(false) && self.is_personal() {
                supply.take_back(&attempt.puzzle);
            }
            if self.count == Some(number) {
                return Ok(writeln!(anstream::stdout(), "{}", screen.trim_end())?);
            }
            let is_skipped = attempt.is_solved.is_none();
            let is_enough =
                |line: String| is_farewell(&line) || matches!(&*folded(&line), "n" | "no");
            if !is_skipped && prompt.ask(&screen, "Another? [Y/n]")?.is_none_or(is_enough) {
                break;
            }
        }
        Ok(())
    }
}

fn rate(notebook: &mut Notebook, puzzle: &Puzzle, is_solved: bool) -> String {
    let (change, rating) = notebook.change(|pages| {
        let training = pages.puzzles.entry(puzzle.rules).or_default();
        (training.note(puzzle, is_solved, history::now()), training.rating)
    });
    let later = if is_solved { "" } else { " This puzzle will come back." };
    format!("Your rating: {rating} ({change:+}).{later}")
}

fn is_farewell(line: &str) -> bool {
    matches!(folded(line).trim_start_matches('/'), "quit" | "exit" | "q" | "done")
}

fn none(rules: Rules) -> String {
    format!("the bot's games on {rules} hold no further puzzle of that kind")
}
