//! `inarow puzzle`: puzzles at the prompt, or as JSON.

use std::io::{self, Write};

use inarow_coach::{Attempt, Coach, Note, Progress, SEARCHED_GAMES, Supplied, Supply, Theme};
use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Action, Cell, Rules};
use inarow_records::Rows;

use super::history;
use super::notebook::{NotebookFile, own_game};
use crate::drawing::{BOLD, GOOD, RowsFlag};
use crate::failure::{bad_input, warn};
use crate::prompt::Prompt;
use crate::screen::{Diagram, paragraph};

const ORDERS: &str = "Type a cell. Or: hint, answer (gives up), skip, board, quit.";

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
        let supply = self.supply()?;
        let mut sitting = Sitting {
            rows: Rows::chosen_or_usual(self.rows.chosen(), supply.rules()),
            supply,
            file: if self.json { NotebookFile::default() } else { NotebookFile::open()? },
            coach: Coach::default(),
        };
        if !self.json {
            return sitting.pose(self.count);
        }
        for _ in 0..self.count.unwrap_or(1) {
            writeln!(io::stdout(), "{}", serde_json::to_string(&sitting.next_puzzle()?.puzzle)?)?;
        }
        Ok(())
    }

    fn supply(&self) -> anyhow::Result<Supply> {
        let (is_personal, mut games) = (self.seed.is_none() && !self.json, Vec::new());
        if is_personal {
            games =
                history::newest_first("", warn)?.take(SEARCHED_GAMES).collect::<Result<_, _>>()?;
        }
        let rules = self.rules.or(games.first().map(|it| it.record.rules)).unwrap_or(Rules::GOMOKU);
        let themes = match self.theme {
            Some(theme) if !theme.fits(rules) => {
                return Err(bad_input("only renju has forbidden cells; add --rules renju"));
            }
            Some(theme) => vec![theme],
            None => {
                Theme::ALL.into_iter().filter(|&it| !self.json || it != Theme::Defence).collect()
            }
        };
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        if !is_personal {
            return Ok(Supply::seeded(rules, themes, seed));
        }
        let games = games.iter().filter_map(|saved| Some((own_game(saved)?, None)));
        Ok(Supply::personal(rules, themes, seed, games.collect()))
    }
}

struct Sitting {
    supply: Supply,
    file: NotebookFile,
    coach: Coach,
    rows: Rows,
}

impl Sitting {
    fn next_puzzle(&mut self) -> anyhow::Result<Attempt> {
        loop {
            let Self { supply, file, coach, .. } = self;
            match supply.step(file.notebook(), coach, history::now()) {
                Supplied::Puzzle(attempt) => return Ok(*attempt),
                Supplied::NotYet(Some(note)) => _ = file.add(note),
                Supplied::NotYet(None) => {}
                Supplied::Exhausted => anyhow::bail!(
                    "the bot's games on {} hold no further puzzle of that kind",
                    supply.rules()
                ),
            }
        }
    }

    fn pose(&mut self, count: Option<u32>) -> anyhow::Result<()> {
        let mut prompt = Prompt::new();
        for number in 1.. {
            let spinner = crate::progress::spinner().with_message("looking for a puzzle");
            let mut attempt = self.next_puzzle()?;
            drop(spinner);
            let puzzle = attempt.puzzle.clone();
            let again = if attempt.is_repeat { ", which you missed before" } else { "" };
            let title = format!(
                "Puzzle {number}{again}: {}, rated {}.",
                puzzle.rules.name(),
                puzzle.rating
            );
            let task = paragraph(&format!("{BOLD}{}{BOLD:#}", puzzle.task()));
            let mut screen = format!("\n{title}\n{}{task}", self.board(&attempt));
            screen += if number == 1 { ORDERS } else { "" };
            while !attempt.is_over() {
                let line = prompt.ask(&screen, &format!("Your move ({})", puzzle.side()))?;
                let Some(line) = line.filter(|line| !is_farewell(line)) else { return Ok(()) };
                if matches!(folded(&line).trim_start_matches('/'), "skip" | "next") {
                    screen = "Skipped.".into();
                    break;
                }
                screen = self.obey(&mut attempt, &line);
            }
            self.supply.take_back(&attempt);
            if count == Some(number) {
                return Ok(writeln!(anstream::stdout(), "{}", screen.trim_end())?);
            }
            let is_skipped = attempt.is_solved().is_none();
            let is_enough =
                |line: String| is_farewell(&line) || matches!(&*folded(&line), "n" | "no");
            if !is_skipped && prompt.ask(&screen, "Another? [Y/n]")?.is_none_or(is_enough) {
                break;
            }
        }
        Ok(())
    }

    fn board(&self, attempt: &Attempt) -> String {
        Diagram::new(&attempt.referee().game, self.rows, &[]).beside(&[])
    }

    /// The screen that answers a typed line.
    fn obey(&mut self, attempt: &mut Attempt, line: &str) -> String {
        match folded(line).trim_start_matches('/') {
            "" | "board" => self.board(attempt) + &paragraph(&attempt.puzzle.task()),
            "help" | "?" => ORDERS.into(),
            "hint" => attempt.puzzle.theme.clue().into(),
            "answer" | "solution" | "resign" => {
                let (line, note) = attempt.give_up(&mut self.coach, history::now());
                let diagram = Diagram::of_line(&attempt.referee().game, self.rows, &line, None);
                diagram.beside(&diagram.narration("The answer:", &line)) + &self.rate(note)
            }
            _ => match attempt.referee().game.position().parse_cell(line) {
                Ok(cell) => self.play(attempt, cell),
                Err(_) => format!("{} is not a cell or an order. {ORDERS}", quoted(line)),
            },
        }
    }

    fn play(&mut self, attempt: &mut Attempt, cell: Cell) -> String {
        let mut after = attempt.referee().clone();
        if let Err(illegal) = after.take(Action::Place(cell)) {
            return format!("{illegal}.");
        }
        let judged = attempt.play(&mut self.coach, cell, history::now());
        let Some((response, note)) = judged else { return "There is no move to play.".into() };
        let text = response.text;
        let screen = match response.progress {
            Progress::Unproven => paragraph(&format!("{text} Try another.")),
            Progress::Refuted(line) => {
                let diagram = Diagram::of_line(&after.game, self.rows, &line, None);
                let board = diagram.beside(&diagram.narration(&format!("After {cell}:"), &line));
                let next = "It is taken back: try again, or type answer.";
                board + &paragraph(&format!("{BOLD}No:{BOLD:#} {text} {next}"))
            }
            Progress::GoOn(_) => self.board(attempt) + &paragraph(&text),
            Progress::Solved => {
                self.board(attempt) + &paragraph(&format!("{GOOD}Solved:{GOOD:#} {text}"))
            }
        };
        screen + &self.rate(note)
    }

    /// Stores the note of a first try, and says what it does to the player's rating.
    fn rate(&mut self, note: Option<Note>) -> String {
        let Some(note @ Note::Tried { is_solved, .. }) = note else { return String::new() };
        let change = self.file.add(note);
        let rating = self.file.notebook().puzzles()[&self.supply.rules()].rating;
        let later = if is_solved { "" } else { " This puzzle will come back." };
        match change {
            0 => format!("Your rating stays {rating}.{later}"),
            _ => format!("Your rating: {rating} ({change:+}).{later}"),
        }
    }
}

fn is_farewell(line: &str) -> bool {
    matches!(folded(line).trim_start_matches('/'), "quit" | "exit" | "q" | "done")
}
