//! Everything that the server decides, as plain synchronous code.
//!
//! The hub is handed each [`Input`] with the time, and answers with [`Effect`]s. It holds no
//! socket, so pairing, clocks and tournaments are tested in virtual time. It keeps only the present
//! in memory, and asks the store that it owns, its [`Register`], about the past.

mod addresses;
mod admission;
mod asker;
mod boards;
mod challenges;
mod chat;
mod clocks;
mod coach;
mod codes;
mod collecting;
mod connection;
mod context;
mod corrections;
mod games;
mod grants;
mod greeting;
mod help;
mod house;
mod identity;
mod ids;
mod io;
mod jobs;
mod lobby;
mod names;
mod organiser;
mod pace;
mod pairing;
mod past;
mod presence;
mod quota;
mod readers;
mod refusal;
mod register;
mod reviews;
mod rooms;
mod sanctions;
mod saved;
mod saved_tournament;
mod secrets;
mod seeks;
mod study;
mod table;
#[cfg(test)]
mod tests;
mod thinking;
mod timers;
mod tournament;
mod wanted;

use std::collections::{BTreeMap, HashMap, HashSet};

use inarow_protocol::v2::{self, ErrorCode, Event, Request, RequestId, TournamentId};
use inarow_protocol::{GameId, Offer, Side};

use self::asker::Asker;
use self::challenges::{Challenges, Leaving};
use self::chat::ChatLog;
use self::codes::Codes;
pub(crate) use self::connection::Origin;
use self::connection::{Doing, Guests, Holder, Stranger};
use self::context::Context;
pub(crate) use self::context::{Settings, Tally};
pub(crate) use self::house::House;
use self::ids::Ticket;
pub(crate) use self::ids::{ConnId, MemberId};
pub(crate) use self::io::{Answer, Decision, Departure, Effect, Input, JobId, Question, Task};
use self::jobs::Learner;
use self::lobby::Followers;
pub(crate) use self::names::{BOT, fold, shape};
use self::pace::Pace;
use self::refusal::{Handled, Refusal};
pub(crate) use self::register::{PastEntry, Register, Registered, Unheard};
use self::rooms::KeptRooms;
use self::sanctions::Sanctions;
pub(crate) use self::saved::*;
pub(crate) use self::saved_tournament::{Entry, Pairing, Results, SavedTournament, TournamentHead};
pub(crate) use self::secrets::{KeyHash, Secret};
use self::seeks::Seeks;
use self::table::Table;
use self::timers::Timer;
use self::tournament::Tournament;
use self::wanted::Wanted;
use crate::rate::Moment;
use crate::study::Wish;

pub(crate) struct Hub {
    strangers: HashMap<ConnId, Stranger>,
    guests: Guests,
    holders: HashMap<Secret, Holder>,
    seeks: Seeks,
    rooms: KeptRooms,
    challenges: Challenges,
    followers: Followers,
    chat_log: ChatLog,
    sanctions: Sanctions,
    pace: Pace,
    codes: Codes,
    /// The keys that a code has made organisers.
    deputies: HashSet<KeyHash>,
    wanted: Wanted,
    /// The page's address, for a code's link.
    pub(crate) page: Option<String>,
    /// Whether the organiser has closed the server to new names.
    closed: bool,
    learners: HashMap<ConnId, Learner>,
    /// Those who left a puzzle, by their tokens.
    puzzles: HashMap<Secret, Learner>,
    /// The connections whose jobs wait or are being worked on.
    coached: HashSet<ConnId>,
    reviews: reviews::Reviews,
    thinkers: thinking::Thinkers,
    /// Each connection that has used an analysis board, with the cost of its unanswered requests.
    students: HashMap<ConnId, u32>,
    /// The past games that have yet to be sent to the analysis boards.
    uncollected: Option<collecting::Uncollected>,
    /// Every move looks here, and no client chooses a key, so a quick hash is safe.
    tables: foldhash::HashMap<GameId, Box<Table>>,
    /// The tournaments that are not finished, and the latest that are.
    tournaments: BTreeMap<TournamentId, Tournament>,
    last: LastNumbers,
    rng: fastrand::Rng,
    context: Context,
}

impl Hub {
    /// A hub at moment zero, with the seats of every kept game held for their players.
    pub(crate) fn new(
        settings: Settings,
        seed: u64,
        register: Box<dyn Register>,
        mut kept: Kept,
    ) -> Self {
        // Small enough for a browser's numbers.
        let first_number = fastrand::Rng::with_seed(seed).u64(..1 << 48);
        let mut hub = Self {
            strangers: HashMap::new(),
            guests: Guests::default(),
            holders: HashMap::new(),
            seeks: Seeks::new(first_number),
            rooms: KeptRooms::default(),
            challenges: Challenges::default(),
            followers: Followers::default(),
            chat_log: ChatLog::new(first_number),
            sanctions: Sanctions::new(kept.sanctions.drain(..)),
            pace: Pace::default(),
            codes: Codes::default(),
            deputies: kept.deputies_under(settings.organiser),
            wanted: Wanted::default(),
            page: None,
            closed: kept.closed,
            learners: HashMap::new(),
            puzzles: HashMap::new(),
            coached: HashSet::new(),
            reviews: Default::default(),
            thinkers: Default::default(),
            students: HashMap::new(),
            uncollected: None,
            tables: Default::default(),
            tournaments: BTreeMap::new(),
            last: kept.last,
            rng: fastrand::Rng::with_seed(seed),
            context: Context::new(settings, register),
        };
        hub.restore_house(&kept);
        kept.games.into_iter().for_each(|game| hub.restore_game(game));
        kept.tournaments.into_iter().for_each(|saved| hub.restore_tournament(saved));
        hub.recount(Moment::ZERO);
        hub
    }

    /// An evening that was broken off goes on with its game, unless the server is given another.
    fn restore_house(&mut self, kept: &Kept) {
        let given = self.context.settings.house;
        if given == kept.house {
            return;
        }
        if given == House::default() && kept.has_unfinished_play() {
            let rules = kept.house.rules_for(None);
            tracing::info!(%rules, "the house's game stays as it was, since play is unfinished");
            self.context.settings.house = kept.house;
        } else {
            self.context.keep(Change::House(given));
        }
    }

    /// Acts on every deadline up to `now`, in order.
    pub(crate) fn advance(&mut self, now: Moment) {
        while let Some((due, timer)) = self.context.timers.pop_due(now) {
            self.context.now = self.context.now.max(due);
            match timer {
                Timer::Hello(conn) => self.refuse_silence(conn),
                Timer::Bot(conn) => self.fall_back_to_bot(conn),
                Timer::Grace(game, seat) => self.end_grace(game, seat),
                Timer::Deserted(game) => self.give_up_game(game),
                Timer::Challenge(conn) => self.end_unanswered_challenge(conn, Leaving::ForGood),
                Timer::Room(secret) => self.close_room(secret),
                Timer::Puzzle(secret) => _ = self.puzzles.remove(&secret),
                Timer::Code(grant) => self.codes.remove(grant),
                Timer::Pulse => self.context.pulse(),
                Timer::Flag(game) => {
                    if let Some(table) = self.tables.get_mut(&game) {
                        table.flag(&mut self.context);
                    }
                }
                Timer::Pair(tournament) => self.pair_tournament(tournament),
                Timer::Standings(tournament) => self.send_standings(tournament),
                Timer::Lobby => self.refresh_lobby(),
                Timer::Recount => self.recount(now),
                Timer::Collect => self.collect(now),
                Timer::Heard(conn) => self.note_hearing(conn),
            }
            self.settle_ended_games();
        }
        self.context.now = now;
    }

    pub(crate) fn handle(&mut self, now: Moment, input: Input) {
        self.advance(now);
        match input {
            Input::Opened(conn, origin, secret) => self.admit(conn, origin, secret),
            Input::Request(conn, id, request) => {
                self.context.asker = id.map(|id| Asker::new(conn, id, &request));
                let outcome = self.serve(conn, request);
                match (outcome, self.context.take_id(conn)) {
                    (Err(refusal), id) => self.refuse_with_id(conn, id, refusal),
                    (Ok(()), id @ Some(_)) => self.context.send_with_id(conn, id, Event::Done),
                    (Ok(()), None) => {}
                }
            }
            Input::Unusable(conn, id, code, message) => {
                let closes = self.strangers.contains_key(&conn) || code == ErrorCode::TooLarge;
                self.refuse_with_id(conn, id, Refusal { code, message, closes });
            }
            Input::Closed(conn, departure) => self.part(conn, departure),
            Input::JobStepped(job_id, output) => self.hear_job(job_id, output),
            Input::Thought(job_id, thoughts) => self.hear_thoughts(job_id, *thoughts),
            Input::Studied(ask, event) => self.hear_study(ask, *event),
            Input::Answered(answer) => {
                if let Some(table) = self.tables.get_mut(&answer.game) {
                    table.hear_bot(answer, &mut self.context);
                }
            }
        }
        self.settle_ended_games();
        // The input may have set a timer that is due at once, such as a round with no pause.
        self.advance(now);
    }

    /// Notes the clocks as they stand, for a server that is about to stop.
    pub(crate) fn keep_clocks(&mut self, now: Moment) {
        self.advance(now);
        self.context.pulse();
        self.tournaments.values_mut().for_each(|tournament| tournament.keep(&mut self.context));
    }

    pub(crate) fn next_deadline(&self) -> Option<Moment> {
        self.context.timers.next()
    }

    /// Stores every change so far. Only then may the effects be taken.
    pub(crate) fn store(&mut self) -> Registered<()> {
        self.context.store()
    }

    /// What is yet to be done. The caller empties it.
    pub(crate) fn effects(&mut self) -> &mut Vec<Effect> {
        &mut self.context.effects
    }

    /// Whether games outlive this hub.
    pub(crate) fn is_durable(&self) -> bool {
        self.context.last_stored().is_durable()
    }

    pub(crate) fn tally(&self) -> Tally {
        self.context.tally
    }

    /// The number of seeks that wait.
    pub(crate) fn waiting(&self) -> usize {
        self.seeks.len()
    }

    fn serve(&mut self, conn: ConnId, request: Request) -> Handled {
        let Some(guest) = self.guests.get(conn) else { return self.greet(conn, request) };
        let doing = guest.doing;
        if let Request::Move(_) | Request::Choose(_) | Request::Undo | Request::Rematch = request {
            self.check_may_play_on(conn, doing)?;
        }
        match request {
            Request::Move(v2::Move { cell, ply, .. }) => {
                self.at_seat(doing, |table, side, context| table.play(side, cell, ply, context))
            }
            Request::Choose(v2::Choose { choice, .. }) => {
                self.at_seat(doing, |table, side, context| table.choose(side, choice, context))
            }
            Request::Resign => self.at_seat(doing, Table::resign),
            Request::Abort => self.at_seat(doing, Table::abort),
            Request::Draw => {
                self.at_seat(doing, |table, side, context| table.offer(Offer::Draw, side, context))
            }
            Request::Undo => {
                self.at_seat(doing, |table, side, context| table.offer(Offer::Undo, side, context))
            }
            Request::Rematch => self.rematch(conn, doing),
            Request::DeclineOffer(about) => {
                self.at_seat(doing, |table, side, context| {
                    table.decline(about.what, side, context)
                })?;
                self.answer(conn, Event::Done)
            }
            Request::GiveTime => {
                self.at_seat(doing, Table::give_time)?;
                self.answer(conn, Event::Done)
            }
            Request::Seek(seek) => self.seek(conn, seek),
            Request::Take(about) => self.take(conn, Ticket(about.seek)),
            Request::Cancel => {
                self.check_free(conn)?;
                self.withdraw_challenge(conn);
                self.leave(conn);
                self.answer(conn, Event::Cancelled)
            }
            Request::Challenge(challenge) => self.challenge(conn, challenge),
            Request::Accept(challenger) => self.accept(conn, &challenger.from),
            Request::Decline(challenger) => self.decline(conn, &challenger.from),
            Request::Chat(say) => self.chat(conn, &say),
            Request::Watch(about) => self.watch(conn, about.game),
            Request::Code(asked) => self.give_code(conn, asked),
            Request::Ping => self.answer(conn, Event::Pong),
            Request::List => self.answer(conn, self.games()),
            Request::Who => self.answer(conn, self.players()),
            Request::Follow(follow) => self.follow(conn, follow),
            Request::Top => self.top(conn),
            Request::Ratings(asked) => self.ratings(conn, asked.rules),
            Request::History(asked) => self.history(conn, &asked),
            Request::Sgf(about) => self.sgf(conn, about.game),
            Request::Hint => self.hint(conn, doing),
            Request::Review(about) => self.review(conn, about.game),
            Request::Analyze(asked) => self.analyze(conn, &asked),
            Request::Referee(asked) => self.referee(conn, &asked),
            Request::ReviewMoves(asked) => self.review_moves(conn, &asked),
            Request::Study(asked) => self.study(conn, Wish::Study(asked)),
            Request::Upload(part) => self.study(conn, Wish::Upload(part)),
            Request::Download(asked) => self.study(conn, Wish::Download(asked)),
            Request::Think(asked) => self.think(conn, &asked),
            Request::StopThinking => {
                self.stop_thinking(conn);
                self.answer(conn, Event::Done)
            }
            Request::Puzzle(asked) => self.pose_puzzle(conn, &asked),
            Request::Attempt(attempt) => self.attempt(conn, attempt.cell),
            Request::Progress(asked) => self.progress(conn, asked.rules),
            Request::Tournaments => self.answer(conn, self.tournament_list()),
            Request::Tournament(about) => self.show_tournament(conn, about.tournament),
            Request::Enter(about) => self.enter(conn, about.tournament),
            Request::Withdraw(about) => self.withdraw(conn, about.tournament),
            Request::Hello(_) => {
                Err(Refusal::new(ErrorCode::BadMessage, "say hello only once on a connection"))
            }
            request => self.organise(conn, request),
        }
    }

    fn at_seat<T>(
        &mut self,
        doing: Doing,
        act: impl FnOnce(&mut Table, Side, &mut Context) -> Handled<T>,
    ) -> Handled<T> {
        if let Doing::Seated(game, seat) = doing
            && let Some(table) = self.tables.get_mut(&game)
        {
            let side = table.side_of(seat);
            return act(table, side, &mut self.context);
        }
        Err(Refusal::new(ErrorCode::NotPlaying, "you have no seat in a game: seek one first"))
    }

    /// Answers the request that is being served.
    fn answer(&mut self, conn: ConnId, event: impl Into<Event>) -> Handled {
        let id = self.context.take_id(conn);
        self.context.send_with_id(conn, id, event.into());
        Ok(())
    }

    /// Sends an error that no request has asked for.
    fn refuse(&mut self, conn: ConnId, refusal: Refusal) {
        self.refuse_with_id(conn, None, refusal);
    }

    fn refuse_with_id(&mut self, conn: ConnId, id: Option<RequestId>, refusal: Refusal) {
        let Refusal { code, message, closes } = refusal;
        if self.guests.get(conn).is_none() && !self.strangers.contains_key(&conn) {
            return;
        }
        tracing::debug!(%conn, ?code, "refused");
        self.context.tally.refusals += 1;
        self.context.send_with_id(conn, id, v2::Refusal::new(code, message).into());
        if closes {
            self.part(conn, Departure::Left);
        }
    }
}
