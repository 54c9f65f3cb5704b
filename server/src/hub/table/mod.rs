//! One game with its two seats, from its beginning until the last person leaves.

mod absence;
mod bot;
mod ending;
mod occupants;
mod offers;
mod plan;
mod play;
mod spectators;
mod view;

use std::time::Duration;

use inarow_protocol::v2::{Ended, Event, Knows, Start, TournamentId};
use inarow_protocol::{BySide, Cell, GameId, Level, Referee, Rules, Side};

use self::bot::BotSeat;
pub(super) use self::occupants::Occupant;
use self::offers::Offers;
pub(super) use self::plan::{GamePlan, Participant};
pub(super) use self::spectators::Spectators;
pub(super) use self::view::Prominence;
use super::clocks::Clocks;
use super::context::Context;
use super::ids::{ConnId, Seat};
use super::saved::{Change, LiveGame, Progress, Stakes, Terms};
use crate::rate::Moment;

#[derive(Debug)]
enum Phase {
    Playing,
    Ended(Box<Ended>),
    Aborted,
}

#[derive(Debug)]
pub(super) struct Table {
    id: GameId,
    referee: Referee,
    terms: Terms,
    stakes: Stakes,
    phase: Phase,
    occupants: BySide<Occupant>,
    /// The side of the player in the first seat.
    first: Side,
    /// The side of the player who began as X, and so opened in swap2.
    opener: Side,
    /// As they were at the start, in a rated game.
    ratings: Option<BySide<i32>>,
    clocks: Option<Clocks>,
    offers: Offers,
    bot: BotSeat,
    spectators: Spectators,
}

impl Table {
    pub(super) fn new(
        id: GameId,
        referee: Referee,
        terms: Terms,
        stakes: Stakes,
        occupants: BySide<Occupant>,
        first: Side,
        spectators: Spectators,
    ) -> Box<Self> {
        Box::new(Self {
            id,
            referee,
            terms,
            stakes,
            phase: Phase::Playing,
            occupants,
            first,
            opener: Side::X,
            ratings: None,
            clocks: terms.clock.map(|clock| Clocks::new(clock, None)),
            offers: Offers::default(),
            bot: BotSeat::default(),
            spectators,
        })
    }

    /// A game from before a restart, with its seats held.
    pub(super) fn restore(saved: LiveGame, context: &mut Context) -> Box<Self> {
        let LiveGame {
            id,
            referee,
            terms,
            opener,
            names,
            players,
            left_ms,
            deserted_for,
            stakes,
            ..
        } = saved;
        let occupants = BySide::from_fn(|side| Occupant::kept(&names[side], players[side]));
        let first = if occupants.x.player.level().is_some() { Side::O } else { Side::X };
        let mut table =
            Self::new(id, referee, terms, stakes, occupants, first, Spectators::default());
        table.opener = opener;
        table.clocks = terms.clock.map(|clock| Clocks::new(clock, left_ms));
        table.open(deserted_for.unwrap_or_default(), context);
        table.ask_if_bots_turn(context);
        table
    }

    /// The same people and terms with the sides swapped. In swap2 the other player opens.
    pub(super) fn into_rematch(self: Box<Self>) -> GamePlan {
        let players = [self.first, !self.first].map(|side| match self.occupants[side].conn() {
            Some(conn) => Participant::Guest(conn),
            None => Participant::Bot(self.level().unwrap_or_default()),
        });
        let terms = Terms { seed: self.terms.seed.wrapping_add(1), ..self.terms };
        let first = if self.first == self.opener { Side::O } else { Side::X };
        let (referee, spectators) = (self.referee.restarted(), self.spectators);
        GamePlan { referee, terms, players, first, spectators }
    }

    pub(super) fn begin(&mut self, context: &mut Context) {
        let (names, rules) = (self.names(), self.rules());
        tracing::info!(game = self.id.0, %rules, x = names.x, o = names.o, "game started");
        context.tally.games_started += 1;
        self.open(Duration::ZERO, context);
        for (conn, seat) in self.audience() {
            self.catch_up(conn, seat.map(|seat| self.side_of(seat)), context);
        }
        self.ask_if_bots_turn(context);
    }

    /// Puts the game among those in progress, and stores it. If no player is there it is deserted,
    /// and has `waited` so long already.
    fn open(&mut self, waited: Duration, context: &mut Context) {
        for side in Side::BOTH.into_iter().filter(|&side| self.is_held(side)) {
            self.hold(side, context);
        }
        if self.is_attended() {
            self.start_clock(context);
            self.time_grace(context);
            self.keep_all(context);
        } else {
            self.desert(self.first, waited, context);
        }
        if self.stakes.rated {
            let (register, rules) = (context.last_stored(), self.rules());
            let rating = |side| register.rating(self.occupants[side].player.member()?, rules).ok();
            self.ratings = rating(Side::X).zip(rating(Side::O)).map(|(x, o)| BySide { x, o });
        }
        self.count_in(context);
    }

    /// Adds the game to those in progress.
    fn count_in(&self, context: &mut Context) {
        context.tally.playing += 1;
        if self.is_public() {
            context.listed.insert(self.id);
        }
    }

    fn count_out(&self, context: &mut Context) {
        context.tally.playing -= 1;
        context.listed.remove(&self.id);
        self.stop_waiting(context);
    }

    pub(super) fn id(&self) -> GameId {
        self.id
    }

    pub(super) fn rules(&self) -> Rules {
        self.referee.game.rules()
    }

    pub(super) fn start(&self) -> Option<Start> {
        self.referee.start.unless_plain()
    }

    pub(super) fn can_be_read_with(&self, knows: Knows) -> bool {
        knows.can_read(self.rules(), self.start())
    }

    pub(super) fn tournament(&self) -> Option<TournamentId> {
        self.terms.tournament
    }

    pub(super) fn is_live(&self) -> bool {
        matches!(self.phase, Phase::Playing)
    }

    /// Whether a game is being played in which outside advice would be cheating.
    pub(super) fn is_serious(&self) -> bool {
        self.is_live() && (self.stakes.rated || self.terms.tournament.is_some())
    }

    pub(super) fn is_between_people(&self) -> bool {
        self.is_live() && !self.has_bot()
    }

    pub(super) fn moves(&self) -> &[Cell] {
        self.referee.game.moves()
    }

    pub(super) fn has_bot(&self) -> bool {
        self.level().is_some()
    }

    pub(super) fn side_of(&self, seat: Seat) -> Side {
        if seat == Seat::First { self.first } else { !self.first }
    }

    fn seat_of(&self, side: Side) -> Seat {
        if side == self.first { Seat::First } else { Seat::Second }
    }

    /// Everyone who is connected: the players with their seats, then the spectators.
    pub(super) fn audience(&self) -> impl Iterator<Item = (ConnId, Option<Seat>)> + '_ {
        let players =
            Side::BOTH.map(|side| Some((self.occupants[side].conn()?, Some(self.seat_of(side)))));
        players.into_iter().flatten().chain(self.spectators.conns().map(|conn| (conn, None)))
    }

    /// The side of the player whom a game in progress waits for.
    fn actor(&self) -> Side {
        self.referee.actor().unwrap_or(self.referee.game.position().turn())
    }

    fn names(&self) -> BySide<&str> {
        BySide::from_fn(|side| self.occupants[side].name.as_str())
    }

    /// The bot's level, if it has a seat.
    fn level(&self) -> Option<Level> {
        self.occupants.x.player.level().or(self.occupants.o.player.level())
    }

    fn tell(&self, side: Side, event: impl Into<Event>, context: &mut Context) {
        if let Some(conn) = self.occupants[side].conn() {
            context.send(conn, event);
        }
    }

    fn tell_all(&self, event: impl Into<Event>, context: &mut Context) {
        let (event, conns) = (event.into(), self.audience().map(|(conn, _)| conn));
        let (wanting, others): (Vec<_>, _) =
            conns.partition(|&conn| self.owes_legal_actions(conn, context));
        if !wanting.is_empty() {
            context.broadcast(wanting, event.clone().with_legal(&self.referee));
        }
        context.broadcast(others, event);
    }

    fn owes_legal_actions(&self, conn: ConnId, context: &Context) -> bool {
        self.is_live() && context.readers.wants_legal(conn)
    }

    /// Sends an event, with the legal actions if it gives somebody the turn and they are wanted.
    fn show(&self, conn: ConnId, event: impl Into<Event>, context: &mut Context) {
        if self.owes_legal_actions(conn, context) {
            context.send(conn, event.into().with_legal(&self.referee));
        } else {
            context.send(conn, event);
        }
    }

    fn keep_all(&self, context: &mut Context) {
        context.keep(Change::Playing(self.saved(context.now)));
    }

    fn keep_deserted(&self, waited: Duration, context: &mut Context) {
        let mut saved = self.saved(context.now);
        saved.deserted_for = Some(waited);
        context.keep(Change::Playing(saved));
    }

    fn saved(&self, now: Moment) -> Box<LiveGame> {
        Box::new(LiveGame {
            id: self.id,
            referee: self.referee.clone(),
            terms: self.terms,
            opener: self.opener,
            names: self.names().map(String::from),
            players: BySide::from_fn(|side| self.occupants[side].player),
            left_ms: self.left_ms(now),
            running_since: self.is_clock_running().then_some(now),
            deserted_for: None,
            stakes: self.stakes,
        })
    }

    fn keep_progress(&self, context: &mut Context) {
        let (moves, left_ms) = (self.moves().to_vec(), self.left_ms(context.now));
        let running_since = self.is_clock_running().then_some(context.now);
        context.keep(Change::Progress(Progress { id: self.id, moves, left_ms, running_since }));
    }
}
