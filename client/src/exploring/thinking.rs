//! Which analysis the board wants, and what that has found.

use inarow_coach::{Analysis, Goal};
use inarow_protocol::text::folded;
use inarow_protocol::{Cell, Position};

pub(super) struct Thinking {
    lines: usize,
    goal: Goal,
    is_on: bool,
    /// None where the game is over.
    position: Option<Position>,
    /// A move that has just been played, to have its verdict.
    to_judge: Option<Cell>,
    analysis: Option<Analysis>,
}

impl Thinking {
    pub(super) fn new(position: Option<Position>, lines: usize) -> Self {
        Self {
            lines,
            goal: Goal::Best(lines),
            is_on: true,
            position,
            to_judge: None,
            analysis: None,
        }
    }

    /// What was found about another position is dropped.
    pub(super) fn turn_to(&mut self, position: Option<Position>, to_judge: Option<Cell>) {
        if position != self.position {
            (self.position, self.to_judge, self.analysis) = (position, to_judge, None);
        }
    }

    pub(super) fn switch(&mut self, is_on: bool) {
        self.is_on = is_on;
    }

    pub(super) fn look_for(&mut self, goal: Goal) {
        if let Goal::Best(lines) = goal {
            self.lines = lines;
        }
        self.analysis.take_if(|_| goal != self.goal);
        (self.goal, self.is_on) = (goal, true);
    }

    /// As many as were last asked for.
    pub(super) fn look_for_best(&mut self) {
        self.look_for(Goal::Best(self.lines));
    }

    /// Begins an analysis if one is wanted and there is none, and says whether it did.
    pub(super) fn begin(&mut self) -> bool {
        let wanted = self.position.filter(|_| self.is_on && self.analysis.is_none());
        if let Some(position) = wanted {
            self.analysis = Some(Analysis::new(position, self.goal, self.to_judge.take()));
        }
        wanted.is_some()
    }

    pub(super) fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_ref()
    }

    /// The analysis as it stands, if it should be going on.
    pub(super) fn unfinished(&self) -> Option<&Analysis> {
        self.analysis().filter(|it| self.is_on && !it.is_done())
    }

    /// Takes what the analysis has found since.
    pub(super) fn hear(&mut self, analysis: Analysis) {
        self.analysis = Some(analysis);
    }

    /// The moves of the line that has this letter.
    pub(super) fn line(&self, letter: &str) -> anyhow::Result<&[Cell]> {
        let index = ('a'..='z').position(|it| folded(letter) == it.to_string());
        let line = self.analysis().zip(index).and_then(|(it, index)| it.lines().get(index));
        line.map(|it| &it.moves[..])
            .ok_or_else(|| anyhow::anyhow!("name a line of the analysis by its letter"))
    }
}
