//! Requests for the coach: who may ask what, and the one job that each connection may have.

use inarow_coach::ladder::{self, AutoGame};
use inarow_protocol::v2::{
    Analyze, AskPuzzle, ErrorCode, Event, Progress, Puzzle, PuzzleState, RequestId, Start,
};
use inarow_protocol::{Action, Cell, Game, GameId, Referee, Rules, Symmetry};

use super::connection::Doing;
use super::refusal::{Handled, Refusal};
use super::table::Table;
use super::table::{GamePlan, Participant};
use super::{Change, ConnId, Effect, Hub, JobId};
use crate::coach::{Job, Notebook, Output, PuzzleInPlay, PuzzleSearch, ReviewJob};
use crate::limits::{MAX_COACH_JOBS, MAX_DEVICES};

/// A game with fewer stones is like too many others to be kept from the analysis board.
const TELLING_STONES: usize = 4;

/// What the coach is doing for one connection.
#[derive(Debug, Default)]
pub(super) struct Learner {
    /// The number of its latest job, which alone is heard.
    serial: u64,
    /// A review as it was before its present step, to go on with after an analysis.
    review: Option<(Box<ReviewJob>, Option<RequestId>)>,
    /// The id of the request that its latest job is for.
    id: Option<RequestId>,
    /// Whether that request has had an answer. A review has many.
    is_answered: bool,
    puzzle: Option<PuzzleInPlay>,
    /// For a guest with no key. A member's is in the register.
    notebook: Notebook,
}

impl Hub {
    pub(super) fn hint(&mut self, conn: ConnId, doing: Doing) -> Handled {
        let (id, game) = self.at_seat(doing, |table, side, _| table.game_to_hint_at(side))?;
        self.check_not_being_played(&game)?;
        self.start_job(conn, Job::Hint(id, game))?;
        self.at_seat(doing, |table, _, context| {
            table.note_help(context);
            Ok(())
        })
    }

    pub(super) fn review(&mut self, conn: ConnId, game: GameId) -> Handled {
        let job = ReviewJob::new(self.finished_game(conn, game)?)
            .map_err(|cause| Refusal::new(ErrorCode::Storage, cause.to_string()))?;
        let head = job.head();
        self.start_job(conn, Job::Review(Box::new(job)))?;
        let learner = self.learners.entry(conn).or_default();
        learner.is_answered = true;
        self.context.send_with_id(conn, learner.id, head.into());
        Ok(())
    }

    pub(super) fn analyze(&mut self, conn: ConnId, asked: &Analyze) -> Handled {
        let mut referee = Referee::new(Game::new(asked.rules), Start::Plain);
        for &cell in &asked.moves {
            referee.take(Action::Place(cell))?;
        }
        self.check_not_being_played(&referee.game)?;
        self.start_job(conn, Job::Analyze(referee))
    }

    pub(super) fn pose_puzzle(&mut self, conn: ConnId, asked: &AskPuzzle) -> Handled {
        self.check_may_be_coached(conn)?;
        let (rules, mut notebook) = (asked.rules.unwrap_or(Rules::GOMOKU), self.notebook(conn)?);
        if let Some(due) =
            notebook.due(rules).filter(|_| asked.seed.is_none()).and_then(PuzzleInPlay::new)
        {
            self.stop_job(conn);
            let id = self.context.take_id(conn);
            self.deliver(conn, id, due.posed());
            return Ok(());
        }
        let seed = asked.seed.unwrap_or_else(|| self.rng.u64(..));
        let rating = notebook.training(rules).next_rating(seed);
        self.start_job(conn, Job::FindPuzzle(PuzzleSearch::new(rules, rating, seed)))
    }

    pub(super) fn attempt(&mut self, conn: ConnId, cell: Option<Cell>) -> Handled {
        let puzzle = self.learners.get(&conn).and_then(|learner| learner.puzzle.clone());
        let puzzle =
            puzzle.ok_or_else(|| Refusal::not_allowed("no puzzle is open: ask for one"))?;
        let referee = Referee::new(puzzle.game().clone(), Start::Plain);
        cell.map_or(Ok(()), |cell| referee.check(Action::Place(cell)))?;
        self.start_job(conn, Job::Attempt(puzzle, cell))
    }

    pub(super) fn progress(&mut self, conn: ConnId, rules: Option<Rules>) -> Handled {
        let rules = self.context.settings.house.rules_for(rules);
        self.context.readers.check(conn, rules, None)?;
        let levels: Vec<_> =
            self.auto_games(conn, rules)?.iter().rev().map(|auto_game| auto_game.level).collect();
        let mistakes = self.notebook(conn)?.mistakes();
        self.answer(conn, Progress::new(rules, levels, mistakes))
    }

    /// Sets the bot to the level at which its opponent scores about half. If their past cannot be
    /// read it stays as it is, and the log says why.
    pub(super) fn choose_level(&mut self, plan: &mut GamePlan) {
        let (conn, side, level) = match &mut plan.players {
            [Participant::Guest(conn), Participant::Bot(level)] => (*conn, plan.first, level),
            [Participant::Bot(level), Participant::Guest(conn)] => (*conn, !plan.first, level),
            _ => return,
        };
        let is_plain = plan.referee.start == Start::Plain;
        let beginning =
            if is_plain { ladder::Beginning::As(side) } else { ladder::Beginning::Even };
        if let Ok(auto_games) = self.auto_games(conn, plan.referee.game.rules()) {
            *level = ladder::next_level(&auto_games, beginning);
        }
    }

    fn auto_games(&mut self, conn: ConnId, rules: Rules) -> Handled<Vec<AutoGame>> {
        let Some(member) = self.guests[conn].member else { return Ok(Vec::new()) };
        Ok(self.context.store_and_read()?.auto_games(member, rules)?)
    }

    fn notebook(&mut self, conn: ConnId) -> Handled<Notebook> {
        Ok(match self.guests[conn].member {
            Some(member) => self.context.store_and_read()?.notebook(member)?,
            None => {
                self.learners.get(&conn).map(|learner| learner.notebook.clone()).unwrap_or_default()
            }
        })
    }

    /// Refuses one who is playing a person, on this device or another.
    fn check_may_be_coached(&self, conn: ConnId) -> Handled {
        let asker = &self.guests[conn];
        let devices = self.guests.named(&asker.look).take(MAX_DEVICES).map(|(_, guest)| guest);
        let mut own = devices.filter(|guest| guest.member.is_some()).chain([asker]);
        if own.any(|guest| self.faces_person(guest)) {
            return Err(Refusal::not_allowed("the coach waits until your game is over"));
        }
        Ok(())
    }

    /// Refuses a game that passes through a position which two people have before them, however
    /// the board is turned.
    fn check_not_being_played(&self, game: &Game) -> Handled {
        let rules = game.rules();
        let mut ply_at = vec![usize::MAX; rules.area()];
        game.moves().iter().enumerate().for_each(|(ply, &cell)| ply_at[rules.index_of(cell)] = ply);
        let is_reached = |table: &Table| {
            let moves = table.moves();
            let has = |symmetry: Symmetry, (ply, &cell): (usize, &Cell)| {
                let here = ply_at[rules.index_of(symmetry.apply(cell))];
                here < moves.len() && here % 2 == ply % 2
            };
            (TELLING_STONES..=game.moves().len()).contains(&moves.len())
                && Symmetry::all(rules)
                    .any(|it| moves.iter().enumerate().all(|stone| has(it, stone)))
        };
        let mut tables =
            self.tables.values().filter(|it| it.rules() == rules && it.is_between_people());
        if tables.any(|table| is_reached(table)) {
            return Err(Refusal::not_allowed(
                "two people are playing this position: ask when they have finished",
            ));
        }
        Ok(())
    }

    /// A job takes the place of the connection's last.
    fn start_job(&mut self, conn: ConnId, job: Job) -> Handled {
        self.check_may_be_coached(conn)?;
        if self.coached.len() >= MAX_COACH_JOBS && !self.coached.contains(&conn) {
            return Err(Refusal::new(
                ErrorCode::Crowded,
                "the coach is busy: try again in a moment",
            ));
        }
        self.tell_superseded(conn);
        let id = self.context.take_id(conn);
        self.learners.entry(conn).or_default().is_answered = false;
        self.queue_step(conn, id, Box::new(job));
        Ok(())
    }

    fn queue_step(&mut self, conn: ConnId, id: Option<RequestId>, job: Box<Job>) {
        self.coached.insert(conn);
        let learner = self.learners.entry(conn).or_default();
        (learner.serial, learner.id) = (learner.serial + 1, id);
        match &*job {
            Job::Review(review) => learner.review = Some((review.clone(), id)),
            Job::Analyze(_) => {}
            _ => learner.review = None,
        }
        self.context.effects.push(Effect::StartJob(JobId { conn, serial: learner.serial }, job));
    }

    pub(super) fn stop_job(&mut self, conn: ConnId) {
        if self.coached.remove(&conn) {
            self.tell_superseded(conn);
            self.learners.entry(conn).or_default().review = None;
            self.context.effects.push(Effect::StopJob(conn));
        }
    }

    /// One who waits for an id must not wait for ever.
    fn tell_superseded(&mut self, conn: ConnId) {
        let waiting = self.learners.get_mut(&conn).filter(|learner| !learner.is_answered);
        if let id @ Some(_) = waiting.and_then(|learner| learner.id.take()) {
            let message = "the coach has dropped that, for a later request or a game";
            self.refuse_with_id(conn, id, Refusal::new(ErrorCode::Superseded, message));
        }
    }

    /// A job's next step goes to the back of the queue, so all get their turns.
    pub(super) fn hear_job(&mut self, JobId { conn, serial }: JobId, output: Option<Box<Output>>) {
        let latest = self.learners.get_mut(&conn).filter(|learner| learner.serial == serial);
        let Some(learner) = latest.filter(|_| self.coached.remove(&conn)) else { return };
        let (review, id) = (learner.review.take(), learner.id);
        let Some(mut output) = output else {
            learner.is_answered = true;
            let refusal = Refusal::not_allowed("the coach found no answer: ask again");
            return self.refuse_with_id(conn, id, refusal);
        };
        learner.is_answered |= output.event.is_some();
        let set_aside = review.filter(|_| matches!(output.event, Some(Event::Analysis(_))));
        if let Some(next) = output.rest.take() {
            self.queue_step(conn, id, next);
        } else if let Some((review, id)) = set_aside {
            self.queue_step(conn, id, Box::new(Job::Review(review)));
        }
        self.deliver(conn, id, *output);
    }

    fn deliver(&mut self, conn: ConnId, id: Option<RequestId>, output: Output) {
        let Output { mut event, note, puzzle, .. } = output;
        if matches!(event, Some(Event::Puzzle(_))) {
            self.learners.entry(conn).or_default().puzzle = puzzle;
        }
        // A notebook that cannot be read is left as it is, and the log says why.
        if let Some(note) = note
            && let Ok(mut notebook) = self.notebook(conn)
        {
            notebook.add(note);
            if let Some(Event::Puzzle(Puzzle { rules, rating, state, .. })) = &mut event
                && *state != PuzzleState::Open
            {
                *rating = Some(notebook.training(*rules).rating);
            }
            match self.guests[conn].member {
                Some(member) => self.context.keep(Change::Notebook(member, Box::new(notebook))),
                None => self.learners.entry(conn).or_default().notebook = notebook,
            }
        }
        if let Some(event) = event {
            self.context.send_with_id(conn, id, event);
        }
    }
}
