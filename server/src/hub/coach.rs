//! Requests for the coach: what may be asked, and the job that each becomes.

use inarow_coach::ladder::{self, AutoGame, Beginning};
use inarow_coach::{Mistake, OwnGame, SEARCHED_GAMES, Supply, Theme};
use inarow_protocol::v2::{Analyze, AskPuzzle, ErrorCode, MistakeCount, Progress, Reached, Start};
use inarow_protocol::{Action, Cell, Game, GameId, Referee, Rules, Side};

use super::connection::Doing;
use super::refusal::{Handled, Refusal};
use super::table::{GamePlan, Participant};
use super::{ConnId, Hub};
use crate::coach::{Job, ReviewJob, Sitting, own_game, ruling};
use crate::limits::MAX_PUZZLES_POSED;

impl Hub {
    pub(super) fn hint(&mut self, conn: ConnId, doing: Doing) -> Handled {
        let (id, game) = self.at_seat(doing, |table, side, _| table.game_to_hint_at(side))?;
        self.start_job(conn, Job::Hint(id, game))?;
        self.at_seat(doing, |table, _, context| {
            table.note_help(context);
            Ok(())
        })
    }

    pub(super) fn review(&mut self, conn: ConnId, game: GameId) -> Handled {
        let job = ReviewJob::new(self.finished_game(conn, game)?)
            .map_err(|cause| Refusal::new(ErrorCode::Storage, cause.to_string()))?;
        self.start_review(conn, Box::new(job))
    }

    pub(super) fn review_moves(&mut self, conn: ConnId, asked: &Analyze) -> Handled {
        self.check_may_set_position(conn)?;
        self.start_review(conn, Box::new(ReviewJob::of_moves(&replayed(asked)?.game)))
    }

    pub(super) fn analyze(&mut self, conn: ConnId, asked: &Analyze) -> Handled {
        self.check_may_set_position(conn)?;
        self.start_job(conn, Job::Analyze(replayed(asked)?))
    }

    /// The rules alone give nobody an advantage, so this is answered even during a game or a round.
    pub(super) fn referee(&mut self, conn: ConnId, asked: &Analyze) -> Handled {
        self.answer(conn, ruling(&replayed(asked)?))
    }

    /// Sets a new puzzle and drops the last, unless the request is to resume that.
    pub(super) fn pose_puzzle(&mut self, conn: ConnId, asked: &AskPuzzle) -> Handled {
        let rules = asked.rules.unwrap_or(Rules::GOMOKU);
        self.context.readers.check(conn, rules, None)?;
        let learner = self.learners.get(&conn).filter(|it| asked.resume && it.sitting.is_some());
        if let Some(last) = learner.and_then(|it| it.puzzle.clone()).filter(|it| it.rules == rules)
        {
            return self.answer(conn, *last);
        }
        let themes = match asked.theme.as_deref().map(str::parse::<Theme>) {
            Some(Ok(theme)) if theme.fits(rules) => vec![theme],
            Some(Ok(_)) => return Err(Refusal::bad("only renju has forbidden cells: ask for it")),
            Some(Err(cause)) => return Err(Refusal::bad(cause)),
            None => Theme::ALL.into(),
        };
        let sitting = self.learners.get(&conn).and_then(|learner| learner.sitting.as_deref());
        let goes_on = |it: &&Sitting| {
            it.supply.is_personal_for(rules, &themes) && it.supply.posed() < MAX_PUZZLES_POSED
        };
        let supply = match (asked.seed, sitting.filter(goes_on).cloned()) {
            (Some(seed), _) => Supply::seeded(rules, themes, seed),
            (None, Some(Sitting { mut supply, attempt })) => {
                supply.take_back(&attempt);
                supply
            }
            (None, None) => {
                Supply::personal(rules, themes, self.rng.u64(..), self.own_games(conn)?)
            }
        };
        let notebook = self.notebook(conn)?;
        self.start_job(conn, Job::FindPuzzle(supply, notebook))?;
        self.learners.entry(conn).or_default().sitting = None;
        Ok(())
    }

    /// A member's latest games, the newest first.
    fn own_games(&mut self, conn: ConnId) -> Handled<Vec<(OwnGame, Option<GameId>)>> {
        let Some(member) = self.guests[conn].member else { return Ok(Vec::new()) };
        let register = self.context.store_and_read()?;
        let entries = register.history(Some(member), GameId(u64::MAX), SEARCHED_GAMES as u32)?;
        let games = entries.into_iter().map(|entry| entry.seen_by(Some(member)));
        Ok(games.filter_map(|past| Some((own_game(&past)?, Some(past.game)))).collect())
    }

    pub(super) fn attempt(&mut self, conn: ConnId, cell: Option<Cell>) -> Handled {
        let sitting = self.learners.get(&conn).and_then(|learner| learner.sitting.clone());
        let sitting = sitting.filter(|sitting| !sitting.attempt.is_over());
        let sitting =
            sitting.ok_or_else(|| Refusal::not_allowed("no puzzle is open: ask for one"))?;
        if let Some(cell) = cell {
            sitting.attempt.referee().check(Action::Place(cell))?;
        }
        self.start_job(conn, Job::Attempt(sitting, cell))
    }

    pub(super) fn progress(&mut self, conn: ConnId, rules: Option<Rules>) -> Handled {
        let rules = self.context.settings.house.rules_for(rules);
        self.context.readers.check(conn, rules, None)?;
        let levels: Vec<_> =
            self.auto_games(conn, rules)?.iter().rev().map(|it| it.level).collect();
        let notebook = self.notebook(conn)?;
        let row = |(kind, count): (Mistake, u32)| {
            MistakeCount::new(kind.name(), count).key(kind.to_string())
        };
        let mistakes = notebook.mistakes(notebook.findings(rules)).into_iter().map(row);
        let reached = self.levels_reached(conn, rules)?;
        self.answer(conn, Progress::new(rules, levels, Vec::from_iter(mistakes)).reached(reached))
    }

    /// Those under the `first` rules come first.
    fn levels_reached(&mut self, conn: ConnId, first: Rules) -> Handled<Vec<Reached>> {
        let Some(member) = self.guests[conn].member else { return Ok(Vec::new()) };
        let (mut others, mut reached) =
            (self.context.store_and_read()?.auto_rules(member)?, Vec::new());
        others.retain(|&it| it != first && self.context.readers.knows(conn).can_read(it, None));
        for rules in [first].into_iter().chain(others) {
            let games = self.auto_games(conn, rules)?;
            for side in [Some(Side::X), Some(Side::O), None] {
                let beginning = side.map_or(Beginning::Even, Beginning::As);
                // A game on one side of the empty board sets a level for the other too.
                if games.iter().any(|it| (it.beginning == Beginning::Even) == side.is_none()) {
                    reached.push(
                        Reached::new(rules, ladder::next_level(&games, beginning)).side(side),
                    );
                }
            }
        }
        Ok(reached)
    }

    /// Sets the bot to the level at which its opponent scores about half. If their past cannot be
    /// read it stays as it is, and the log says why.
    pub(super) fn choose_level(&mut self, plan: &mut GamePlan) {
        let (conn, side, level) = match &mut plan.players {
            [Participant::Guest(conn), Participant::Bot(level)] => (*conn, plan.first, level),
            [Participant::Bot(level), Participant::Guest(conn)] => (*conn, !plan.first, level),
            _ => return,
        };
        let is_opened = plan.referee.start != Start::Plain || plan.referee.opening > 0;
        let beginning = Beginning::of(side, is_opened);
        if let Ok(auto_games) = self.auto_games(conn, plan.referee.game.rules()) {
            *level = ladder::next_level(&auto_games, beginning);
        }
    }

    fn auto_games(&mut self, conn: ConnId, rules: Rules) -> Handled<Vec<AutoGame>> {
        let Some(member) = self.guests[conn].member else { return Ok(Vec::new()) };
        Ok(self.context.store_and_read()?.auto_games(member, rules)?)
    }
}

fn replayed(asked: &Analyze) -> Handled<Referee> {
    let mut referee = Referee::new(Game::new(asked.rules), Start::Plain);
    for &cell in &asked.moves {
        referee.take(Action::Place(cell))?;
    }
    Ok(referee)
}
