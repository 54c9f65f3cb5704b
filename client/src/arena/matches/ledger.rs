//! Hands out the games to play, and takes each one in as it ends: file, tally and progress.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::bail;
use inarow_protocol::{Outcome, Reason};
use indicatif::ProgressBar;

use super::flags::Flags;
use super::plan::Plan;
use super::resume;
use crate::arena::results::{Played, Sprt, Tally, Verdict, running_score};
use crate::failure::{bad_input, warn};
use crate::progress;
use crate::records::Appender;

/// The most forfeits that get a warning each. The record file has the story of every one.
const MAX_WARNINGS: u64 = 20;
const BAR_EVERY: Duration = Duration::from_millis(100);
/// With no terminal for a bar, a line of progress goes to the log this often.
const LINE_EVERY: Duration = Duration::from_secs(30);

pub(super) struct Ledger {
    to_play: Box<dyn Iterator<Item = u64> + Send>,
    /// False once the match is over. A game that ends after that is dropped.
    is_open: bool,
    file: Option<Appender>,
    tally: Tally,
    sprt: Option<Sprt>,
    stop_on_forfeit: bool,
    forfeits: u64,
    bar: ProgressBar,
    shown: Instant,
}

impl Ledger {
    pub(super) fn open(flags: &Flags, plan: &Plan) -> anyhow::Result<Self> {
        let mut tally = Tally::of(plan.entrants.iter().map(|entrant| entrant.spec.name.as_str()));
        let earlier = flags.out.as_ref().filter(|path| flags.resume && path.exists());
        let done = earlier.map(|path| resume::load(path, plan, &mut tally)).transpose()?;
        let done = done.unwrap_or_default();
        let file = flags.out.as_deref().map(Appender::open).transpose();
        let file = file.map_err(|error| bad_input(format!("{error:#}")))?;
        let bar = plan.length().map_or_else(progress::spinner, progress::bar);
        bar.set_position(tally.games());
        bar.reset_eta();
        let mut ledger = Self {
            to_play: Box::new(plan.numbers().filter(move |number| !done.contains(number))),
            is_open: true,
            file,
            tally,
            sprt: flags.sprt,
            stop_on_forfeit: flags.stop_on_forfeit,
            forfeits: 0,
            bar,
            shown: Instant::now(),
        };
        ledger.is_open = !ledger.is_decided();
        Ok(ledger)
    }

    /// The number of the next game to play.
    pub(super) fn next(&mut self) -> Option<u64> {
        self.to_play.next().filter(|_| self.is_open)
    }

    /// Takes a finished game, and says whether the match goes on.
    pub(super) fn enter(&mut self, played: &Played) -> anyhow::Result<bool> {
        if !self.is_open {
            return Ok(false);
        }
        self.is_open = false;
        self.file.as_mut().map(|file| file.append(played)).transpose()?;
        self.tally.add(played);
        self.show_progress();
        if let Some(story) = forfeit_story(played) {
            if self.stop_on_forfeit {
                bail!(story);
            }
            self.warn_of(story, played.record.reason);
        }
        self.is_open = !self.is_decided();
        Ok(self.is_open)
    }

    pub(super) fn close(&mut self) {
        self.is_open = false;
    }

    pub(super) fn finish(&mut self) -> Tally {
        self.bar.finish_and_clear();
        std::mem::take(&mut self.tally)
    }

    fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| self.tally.verdict(sprt) != Verdict::Undecided)
    }

    fn warn_of(&mut self, story: String, reason: Reason) {
        self.forfeits += 1;
        match self.forfeits {
            1 => self.bar.suspend(|| warn(format!("{story}\n{}", advice(reason)))),
            2..=MAX_WARNINGS => self.bar.suspend(|| warn(story)),
            count if count == MAX_WARNINGS + 1 => {
                self.bar.suspend(|| warn("further forfeits are only counted"));
            }
            _ => {}
        }
    }

    fn show_progress(&mut self) {
        self.bar.inc(1);
        let every = if self.bar.is_hidden() { LINE_EVERY } else { BAR_EVERY };
        // Slow games come one by one, and then the bar must not lag behind.
        if self.shown.elapsed() < every && (self.bar.is_hidden() || self.bar.per_sec() > 20.0) {
            return;
        }
        self.shown = Instant::now();
        let (games, score) = (self.tally.games(), running_score(&self.tally, self.sprt));
        if self.bar.is_hidden() {
            // A closed log is no reason to end the match.
            let _ = writeln!(io::stderr(), "{games} games: {score}");
        } else if self.bar.length().is_some() {
            self.bar.set_message(score);
        } else {
            self.bar.set_message(format!("{games} games: {score}"));
        }
    }
}

fn advice(reason: Reason) -> &'static str {
    match reason {
        Reason::Time => "--movetime, --clock, --margin and --startup set the time that it has.",
        _ => "--log DIR keeps all that it hears and says, standard error too.",
    }
}

fn forfeit_story(Played { record, fault, .. }: &Played) -> Option<String> {
    let fault = fault.as_ref()?;
    let loser = if record.result == Outcome::X { &record.o } else { &record.x };
    Some(format!("{loser} forfeits game {} ({}): {fault}", record.game, record.reason))
}
