//! `inarow review`, and the position that `inarow replay` starts from.

use std::io::{self, Write};
use std::path::PathBuf;

use inarow_coach::{Coach, Grade, Review, Verdict};
use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Cell, Game, Level, Side};
use inarow_records::{Eval, Rows, SavedGame};
use serde::Serialize;

use super::Which;
use super::walk::{Order, Walk, found_so_far};
use crate::drawing::{BOLD, RowsFlag};
use crate::failure::bad_input;
use crate::prompt::Prompt;
use crate::words::for_shell;
use crate::{progress, saving};

#[derive(clap::Args)]
pub(crate) struct ReviewFlags {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    rows: RowsFlag,
    /// List every move with its verdict, and with what its player reported of its search
    #[arg(long, conflicts_with = "json")]
    all: bool,
    /// Take orders such as next from standard input, even if that is not a terminal
    #[arg(long, conflicts_with_all = ["json", "all"])]
    walk: bool,
    /// Print a verdict for each move, one JSON object a line
    #[arg(long)]
    json: bool,
    /// Write the game as SGF, with the verdicts as comments and the better lines as variations
    #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "all", "walk"])]
    sgf: Option<PathBuf>,
}

/// A line of `review --json`.
#[derive(Serialize)]
struct JsonLine<'a> {
    ply: usize,
    cell: Cell,
    verdict: Grade,
    better: &'a [Cell],
    side: Side,
    proven: bool,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    mistake: Option<inarow_coach::Mistake>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    given: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    eval: Option<Eval>,
}

impl ReviewFlags {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let (saved, number) = self.which.load(self.rows.chosen())?;
        if let Some(path) = &self.sgf {
            saving::check_export(path, self.which.file())?;
        }
        let coach = &mut Coach::default();
        if self.json {
            let mut review = Review::new(&saved.replay()?, saved.opening.unwrap_or(0));
            while let Some(verdict) = review.step(coach) {
                let line = serde_json::to_string(&JsonLine::of(verdict, &saved))?;
                writeln!(io::stdout(), "{line}")?;
            }
            return Ok(());
        }
        let rows = Rows::chosen_or_usual(self.rows.chosen(), saved.record.rules);
        let mut walk = with_progress(&saved, number, rows, coach)?;
        if let Some(path) = &self.sgf {
            saving::write(path, &walk.to_sgf())?;
            let file = for_shell(&path.to_string_lossy());
            return Ok(writeln!(
                anstream::stdout(),
                "To study it: {BOLD}inarow explore {file}{BOLD:#}"
            )?);
        }
        let is_walked = self.walk || Prompt::is_attended() && !self.all;
        let game = self.which.arguments(number, self.rows.chosen());
        let footer = match self.which.ply.or(walk.turning_ply()) {
            Some(ply) if !is_walked => {
                format!("Try that move again: {BOLD}inarow replay {game} --move {ply}{BOLD:#}\n")
            }
            _ => String::new(),
        };
        let screen = match self.which.ply {
            _ if self.all => walk.heading() + &walk.table(),
            Some(ply) => {
                walk.go(ply).map_err(bad_input)?;
                walk.heading() + &walk.why(coach) + &footer
            }
            None if is_walked => walk.obey(Order::Summary, coach),
            None => walk.first_screen(coach, &footer),
        };
        if is_walked {
            let replay = format!("inarow replay {game} --move");
            take_orders(walk, screen, coach, &mut Prompt::new(), &replay).map(drop)
        } else {
            Ok(write!(anstream::stdout(), "{screen}")?)
        }
    }
}

impl<'a> JsonLine<'a> {
    fn of(verdict: &'a Verdict, saved: &SavedGame) -> Self {
        Self {
            ply: verdict.ply,
            cell: verdict.cell,
            verdict: verdict.grade,
            better: &verdict.better,
            side: verdict.side,
            proven: verdict.is_proven(),
            text: &verdict.text,
            mistake: verdict.mistake,
            given: verdict.is_given,
            eval: saved.eval(verdict.ply - 1),
        }
    }
}

/// What one who leaves a review wants to leave.
pub(crate) enum Leaving {
    Review,
    Program,
}

/// Reviews a game, and takes orders at a prompt that is already open.
pub(crate) fn walk_through(
    saved: &SavedGame,
    rows: Rows,
    prompt: &mut Prompt,
) -> anyhow::Result<Leaving> {
    let coach = &mut Coach::default();
    let mut walk = with_progress(saved, None, rows, coach)?;
    let screen = walk.obey(Order::Summary, coach);
    take_orders(walk, screen, coach, prompt, "")
}

/// `replay` is the command that a move's number completes, if there is one.
fn take_orders(
    mut walk: Walk,
    mut screen: String,
    coach: &mut Coach,
    prompt: &mut Prompt,
    replay: &str,
) -> anyhow::Result<Leaving> {
    while let Some(line) = prompt.ask(&screen, &walk.prompt())? {
        screen = match (walk.read_order(&line), folded(&line).as_str()) {
            (Some(Order::Done), _) => return Ok(Leaving::Review),
            (_, "quit" | "exit" | "q") => break,
            (Some(order), _) => walk.obey(order, coach),
            (_, "undo") => walk.obey(Order::Back, coach),
            (_, "replay") if !replay.is_empty() => {
                format!("To play on from here against the bot: {replay} {}", walk.ply_to_replay())
            }
            _ => format!("{} is not a cell or an order. Type help for those.", quoted(&line)),
        };
    }
    Ok(Leaving::Program)
}

/// The game just before the move named, and the level that it was played against.
pub(crate) fn position_to_replay(
    which: &Which,
    rows: Option<Rows>,
) -> anyhow::Result<(Game, Option<Level>)> {
    let (saved, number) = which.load(rows)?;
    let ply = match which.ply {
        Some(ply) => Some(ply),
        None => with_progress(&saved, number, Rows::Down, &mut Coach::default())?.turning_ply(),
    };
    let ply = ply.ok_or_else(|| {
        bad_input("the review finds no mistake in that game; name a move with --move N")
    })?;
    Ok((Game::from_moves(saved.record.rules, &saved.record.moves[..ply - 1])?, saved.level))
}

fn with_progress(
    saved: &SavedGame,
    number: Option<u64>,
    rows: Rows,
    coach: &mut Coach,
) -> anyhow::Result<Walk> {
    let bar = progress::bar(saved.record.moves.len() as u64);
    Walk::review_and_save(saved, number, rows, coach, |verdicts| {
        bar.set_position(verdicts.len() as u64);
        bar.set_message(found_so_far(verdicts, saved.you).trim_start().to_owned());
    })
}
