//! Hands out the games to play, and takes each one in as it ends: file, tally and progress.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::bail;
use inarow_protocol::Reason;
use inarow_records::{Appender, SavedGame};

use super::Options;
use super::plan::{Fixture, Plan};
use super::resume::Done;
use super::warnings::{Warnings, forfeit_story};
use crate::results::{Decision, Tally, running_score};
use crate::{Control, Sprt, Summary, bad_input};

/// Slurm and Windows signal the programs before the runner. So a crash is believed only once the
/// runner has outlived it by this long.
const HOLD: Duration = Duration::from_secs(1);
/// A test that has had this many games, most of them repeats, will not be decided by more.
const HOPELESS_AFTER: u64 = 400;

pub(super) struct Ledger {
    /// For each game, its number in the plan and in the file.
    to_play: Box<dyn Iterator<Item = (u64, u64)> + Send>,
    length: Option<u64>,
    /// Crashes, with the time of each.
    held: VecDeque<(Instant, SavedGame)>,
    file: Option<Appender>,
    tally: Tally,
    sprt: Option<Sprt>,
    stop_on_forfeit: bool,
    warnings: Warnings,
    control: Control,
    /// Why it halted the match. A halted worker's own outcome is dropped, so it is kept here.
    pub(super) failure: Option<anyhow::Error>,
}

impl Ledger {
    pub(super) fn open(
        options: &Options,
        plan: &Plan,
        tally: Tally,
        done: Done,
        control: &Control,
    ) -> anyhow::Result<Self> {
        let file = options.out.as_deref().map(Appender::open).transpose();
        let file = file.map_err(|error| bad_input(format!("{:#}", anyhow::Error::from(error))))?;
        let ledger = Self {
            to_play: Box::new(done.missing(plan.numbers())),
            length: plan.length(),
            held: VecDeque::new(),
            file,
            tally,
            sprt: options.sprt,
            stop_on_forfeit: options.stop_on_forfeit,
            warnings: Warnings::new(plan, control),
            control: control.clone(),
            failure: None,
        };
        ledger.take_stock();
        Ok(ledger)
    }

    /// The next game to play.
    pub(super) fn next(&mut self, plan: &Plan) -> Option<Fixture> {
        if self.control.is_halted() || self.stop_on_forfeit && !self.held.is_empty() {
            return None;
        }
        self.to_play.next().map(|(number, game)| Fixture { game, ..plan.fixture(number) })
    }

    /// Takes a finished game. One that ends after the match was halted is dropped.
    pub(super) fn take(&mut self, saved: SavedGame) {
        if saved.record.reason == Reason::Crash && !saved.over_memory {
            self.held.push_back((Instant::now(), saved));
        } else {
            self.enter(&saved);
        }
    }

    /// Enters the crashes that have been held long enough, and says whether more are held.
    pub(super) fn release(&mut self) -> bool {
        while let Some((_, saved)) = self.held.pop_front_if(|(at, _)| at.elapsed() >= HOLD) {
            self.enter(&saved);
        }
        !self.held.is_empty() && !self.control.is_halted()
    }

    fn enter(&mut self, saved: &SavedGame) {
        if !self.control.is_halted()
            && let Err(failure) = self.count(saved)
        {
            self.failure = Some(failure);
            self.control.halt();
        }
    }

    fn count(&mut self, saved: &SavedGame) -> anyhow::Result<()> {
        self.file.as_mut().map(|file| file.append(saved)).transpose()?;
        self.tally.add(saved);
        if let Some(story) = forfeit_story(saved).filter(|_| self.stop_on_forfeit) {
            bail!(story);
        }
        self.warnings.consider(saved);
        self.take_stock();
        Ok(())
    }

    /// Whether the test needs no more games.
    pub(super) fn is_settled(&self) -> bool {
        let is_hopeless = self.length.is_none()
            && self.tally.games() >= HOPELESS_AFTER
            && self.tally.is_mostly_repeats();
        self.sprt
            .is_some_and(|sprt| is_hopeless || self.tally.decision(sprt) != Decision::Undecided)
    }

    pub(super) fn summary(&mut self) -> Summary {
        Summary::new(std::mem::take(&mut self.tally), self.sprt)
    }

    /// Shows the progress, and ends a match that needs no more games.
    fn take_stock(&self) {
        let status = || running_score(&self.tally, self.sprt);
        self.control.progress(self.tally.games(), self.length, &status);
        if self.is_settled() {
            self.control.halt();
        }
    }
}
