//! A reviewed game, to step through and to try moves in.

mod order;
mod views;

use inarow_coach::words::count;
use inarow_coach::{Coach, Findings, Note, Review, Summary, Verdict, judge};
use inarow_protocol::{Cell, Game, Side};
use inarow_records::{Rows, SavedGame};

pub(crate) use self::order::Order;
use self::views::Reviewed;
pub(super) use self::views::{explanation, found_so_far};
use super::notebook::{NotebookFile, finish, own_game};
use crate::failure::bad_input;

#[derive(Debug)]
pub(crate) struct Walk {
    /// The game's own moves.
    moves: Vec<Cell>,
    reviewed: Reviewed,
    /// The first of the game's moves, and then those that were tried.
    shown: Game,
    tried: Vec<Verdict>,
    rows: Rows,
}

impl Walk {
    /// Judges every move, telling `progress` the verdicts so far. If the game is the player's,
    /// its mistakes are kept for puzzles.
    pub(super) fn review_and_save(
        saved: &SavedGame,
        number: Option<u64>,
        rows: Rows,
        coach: &mut Coach,
        mut progress: impl FnMut(&[Verdict]),
    ) -> anyhow::Result<Self> {
        let game = saved.replay().map_err(bad_input)?;
        let mut review = Review::new(&game, saved.opening.unwrap_or(0));
        while review.step(coach).is_some() {
            progress(review.verdicts());
        }
        anyhow::ensure!(review.is_done(), "the review was stopped");
        let verdicts = review.verdicts().to_vec();
        // A review stands without the notebook, whose faults `games` and `puzzle` report.
        if let Some(own) = own_game(saved) {
            let note = Note::Findings(Findings::of_review(&own, &verdicts), None);
            let _ = NotebookFile::open().and_then(|mut file| file.store(note));
        }
        let summary = Summary::of(&verdicts, saved.you, finish(saved));
        let reviewed = Reviewed { saved: saved.clone(), number, verdicts, summary };
        Ok(Self { moves: game.moves().to_vec(), reviewed, shown: game, tried: Vec::new(), rows })
    }

    /// The game with its review, as a file.
    pub(super) fn to_sgf(&self) -> String {
        let Reviewed { saved, verdicts, summary, .. } = &self.reviewed;
        let source = saved.to_source(Some(self.rows));
        inarow_study::annotated(source.tree(), verdicts, &summary.text).to_sgf()
    }

    /// The number of the last of the game's own moves that is on the board.
    pub(crate) fn ply(&self) -> usize {
        self.shown.moves().len() - self.tried.len()
    }

    /// The move to play again: the one that is shown, or that a try has replaced.
    pub(crate) fn ply_to_replay(&self) -> usize {
        let is_next = !self.tried.is_empty() || !self.replaces_last();
        (self.ply() + usize::from(is_next)).min(self.moves.len())
    }

    /// Whether the board has moves that the game had not.
    pub(crate) fn is_trying(&self) -> bool {
        !self.tried.is_empty()
    }

    pub(super) fn turning_ply(&self) -> Option<usize> {
        self.reviewed.summary.turning_ply
    }

    pub(crate) fn prompt(&self) -> String {
        let place = match self.tried.len() {
            0 => format!("move {} of {}", self.ply(), self.moves.len()),
            tried => format!("{} tried", count(tried as u64, "move")),
        };
        let side = Side::after(self.shown.moves().len() - usize::from(self.replaces_last()));
        match (self.replaces_last(), self.shown.turn()) {
            (true, _) => format!("[{place}] Try another for {side}"),
            (false, Some(_)) => format!("[{place}] Try a cell for {side}"),
            (false, None) => format!("[{place}] Game over"),
        }
    }

    pub(crate) fn read_order(&self, line: &str) -> Option<Order> {
        Order::parse(line, self.shown.rules())
    }

    /// The screen that an order leads to.
    pub(crate) fn obey(&mut self, order: Order, coach: &mut Coach) -> String {
        let moved = match order {
            Order::Next => match self.tried.last().map(|last| last.reply) {
                Some(Some(reply)) => self.try_cell(reply, coach),
                Some(None) => Err("That line has ended. Type back, or a move's number.".into()),
                None if self.ply() == self.moves.len() => Err("That was the last move.".into()),
                None => self.go(self.ply() + 1),
            },
            Order::Back => {
                self.tried.pop();
                self.shown.undo().map(drop).ok_or_else(|| "The board is empty.".into())
            }
            Order::Go(ply) => self.go(ply),
            Order::NextMistake => self.next_mistake(),
            Order::Try(cell) => self.try_cell(cell, coach),
            Order::Drop(column) => match self.game_to_try().position().landing(column) {
                Some(cell) => self.try_cell(cell, coach),
                None => Err("That column is full.".into()),
            },
            Order::Board => Ok(()),
            Order::Why => return self.why(coach),
            Order::Best => return self.best(coach),
            Order::Summary => return self.first_screen(coach, views::ORDERS),
            Order::Help => return order::HELP.into(),
            Order::Done => return String::new(),
        };
        moved.map_or_else(|refusal| refusal, |()| self.step_screen(coach))
    }

    pub(super) fn go(&mut self, ply: usize) -> Result<(), String> {
        let moves = self.moves.get(..ply).ok_or_else(|| {
            format!("The game has only {}.", count(self.moves.len() as u64, "move"))
        })?;
        self.shown = Game::from_moves(self.shown.rules(), moves).map_err(|it| it.to_string())?;
        self.tried.clear();
        Ok(())
    }

    /// After the last mistake comes the first again.
    fn next_mistake(&mut self) -> Result<(), String> {
        let (errors, after) = (&self.reviewed.summary.errors, self.ply() + self.tried.len().min(1));
        let next = errors.iter().find(|&&ply| ply > after).or(errors.first());
        self.go(*next.ok_or("The review found no mistake.")?)
    }

    fn try_cell(&mut self, cell: Cell, coach: &mut Coach) -> Result<(), String> {
        let mut game = self.game_to_try();
        let before = *game.position();
        game.play(cell).map_err(|refusal| format!("{refusal}."))?;
        if let Some(foul) = before.foul(cell) {
            return Err(format!("{cell} is forbidden: it makes {foul}."));
        }
        self.tried.push(judge(coach, &before, cell).ok_or("There is no move to try.")?);
        self.shown = game;
        Ok(())
    }

    fn game_to_try(&self) -> Game {
        let mut game = self.shown.clone();
        if self.replaces_last() {
            game.undo();
        }
        game
    }

    /// Whether a cell is tried in place of the move that is shown: the player's own, or a mistake.
    fn replaces_last(&self) -> bool {
        let you = self.reviewed.saved.you;
        let is_open = |it: &Verdict| you.map_or(it.grade.is_error(), |you| you == it.side);
        self.tried.is_empty() && self.verdict().is_some_and(is_open)
    }

    /// The verdict on the last move of the board, if it has been judged.
    fn verdict(&self) -> Option<&Verdict> {
        let own = || self.reviewed.verdicts.get(self.ply().checked_sub(1)?);
        self.tried.last().or_else(own)
    }
}
