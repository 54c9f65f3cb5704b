//! `inarow review` and `inarow explore`, and the position that `inarow replay` starts from.

use std::io::{self, Write};

use inarow_coach::{Grade, Review, Verdict};
use inarow_engine::{Engine, Options, Stop};
use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Cell, Game, Level, Side};
use inarow_records::{Eval, Rows, SavedGame};
use serde::Serialize;

use super::Which;
use super::prompt::Prompt;
use super::walk::{Order, Walk, found_so_far};
use crate::drawing::{BOLD, RowsFlag};
use crate::failure::bad_input;
use crate::position::PositionFlags;
use crate::progress;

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
}

#[derive(clap::Args)]
pub(crate) struct ExploreFlags {
    #[command(flatten)]
    position: PositionFlags,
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
        let engine = &mut Engine::new(Options::default());
        let limits = &inarow_coach::limits(&Stop::default());
        if self.json {
            let mut review = Review::new(&saved.replay()?, saved.opening.unwrap_or(0));
            while let Some(verdict) = review.step(engine, limits) {
                writeln!(
                    io::stdout(),
                    "{}",
                    serde_json::to_string(&JsonLine::of(verdict, &saved))?
                )?;
            }
            return Ok(());
        }
        let mut walk = with_progress(
            &saved,
            number,
            Rows::chosen_or_usual(self.rows.chosen(), saved.record.rules),
            engine,
        )?;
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
                walk.heading() + &walk.why(engine, limits) + &footer
            }
            None if is_walked => walk.obey(Order::Summary, engine, limits),
            None => walk.first_screen(engine, limits, &footer),
        };
        if is_walked {
            take_orders(walk, screen, engine, &format!("inarow replay {game} --move"))
        } else {
            Ok(write!(anstream::stdout(), "{screen}")?)
        }
    }
}

impl ExploreFlags {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let (game, mut engine) = (self.position.game()?, Engine::new(Options::default()));
        let mut walk = Walk::explore(game, self.position.rows());
        let limits = inarow_coach::limits(&Stop::default());
        let screen = walk.first_screen(&mut engine, &limits, "Type a cell, back, why, or help.");
        take_orders(walk, screen, &mut engine, "")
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

/// `replay` is the command that a move's number completes, if there is one.
fn take_orders(
    mut walk: Walk,
    mut screen: String,
    engine: &mut Engine,
    replay: &str,
) -> anyhow::Result<()> {
    let (mut prompt, limits) = (Prompt::new(), inarow_coach::limits(&Stop::default()));
    while let Some(line) = prompt.ask(&screen, &walk.prompt())? {
        screen = match (Order::parse(&line), folded(&line).as_str()) {
            (Some(Order::Done), _) | (_, "quit" | "exit" | "q") => break,
            (Some(order), _) => walk.obey(order, engine, &limits),
            (_, "undo") => walk.obey(Order::Back, engine, &limits),
            (_, "replay") if !replay.is_empty() => {
                format!("To play on from here against the bot: {replay} {}", walk.ply_to_replay())
            }
            _ => format!("{} is not a cell or an order. Type help for those.", quoted(&line)),
        };
    }
    Ok(())
}

/// The game just before the move named, and the level that it was played against.
pub(crate) fn position_to_replay(
    which: &Which,
    rows: Option<Rows>,
) -> anyhow::Result<(Game, Option<Level>)> {
    let (saved, number) = which.load(rows)?;
    let ply = match which.ply {
        Some(ply) => Some(ply),
        None => {
            let mut engine = Engine::new(Options::default());
            with_progress(&saved, number, Rows::Down, &mut engine)?.turning_ply()
        }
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
    engine: &mut Engine,
) -> anyhow::Result<Walk> {
    let bar = progress::bar(saved.record.moves.len() as u64);
    Walk::review_and_save(
        saved,
        number,
        rows,
        engine,
        &inarow_coach::limits(&Stop::default()),
        |verdicts| {
            bar.set_position(verdicts.len() as u64);
            bar.set_message(found_so_far(verdicts, saved.you).trim_start().to_owned());
        },
    )
}
