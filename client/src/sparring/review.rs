//! `inarow review`, and the position that `inarow replay` starts from.

use std::io::Write;

use inarow_engine::Stop;
use inarow_protocol::{Game, Level};
use serde_json::json;

use super::report::Report;
use super::{Subject, Which};
use crate::drawing::BOLD;
use crate::failure::bad_input;
use crate::progress;

#[derive(clap::Args)]
pub(crate) struct ReviewFlags {
    #[command(flatten)]
    which: Which,
    /// Print a verdict for each move, one JSON object a line
    #[arg(long)]
    json: bool,
}

impl ReviewFlags {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let subject = self.which.load()?;
        let mut report = with_progress(&subject);
        let mut out = anstream::stdout().lock();
        if self.json {
            for judged in &report.judgements {
                let line = json!({"ply": judged.ply, "cell": judged.cell, "verdict": judged.verdict(),
                    "better": judged.better, "side": judged.side(), "proven": judged.is_proven()});
                writeln!(out, "{line}")?;
            }
            return Ok(());
        }
        let shown = self.which.ply.or(report.turning_ply());
        write!(out, "{}", report.text(shown))?;
        if let Some(ply) = shown {
            let game = self.which.arguments(&subject);
            writeln!(
                out,
                "\nTry that move again: {BOLD}inarow replay {game} --move {ply}{BOLD:#}"
            )?;
            writeln!(out, "Look at another:     inarow review {game} --move N")?;
        }
        Ok(())
    }
}

/// The game just before the move named, and the level that it was played against.
pub(crate) fn position_to_replay(which: &Which) -> anyhow::Result<(Game, Option<Level>)> {
    let subject = which.load()?;
    let ply = which.ply.or_else(|| with_progress(&subject).turning_ply()).ok_or_else(|| {
        bad_input("the review finds no mistake in that game; name a move with --move N")
    })?;
    Ok((subject.after(ply - 1), subject.level))
}

fn with_progress(subject: &Subject) -> Report<'_> {
    let bar = progress::bar(subject.game.moves().len() as u64).with_message("weighing each move");
    Report::new(subject, &Stop::default(), |done, steps| {
        bar.set_length(steps as u64);
        bar.set_position(done as u64);
        if done == steps {
            bar.set_message("checking the better moves");
        }
    })
}
