//! One game with its two seats, from its beginning until the last person leaves.

mod bot;
mod offers;
mod play;
mod seats;
mod spectators;

use inarow_protocol::{BySide, Ending, Event, Game, GameId, GameListing, Level, Side, Started};

use self::bot::Mind;
use self::offers::Offers;
use self::seats::Presence;
pub(super) use self::seats::Seat;
use self::spectators::Gallery;
use super::clocks::Clocks;
use super::{Change, ConnId, House, Player, Progress, SavedGame, Terms};

#[derive(Debug)]
pub(super) struct Table {
    id: GameId,
    game: Game,
    terms: Terms,
    seats: BySide<Seat>,
    clocks: Option<Clocks>,
    ending: Option<Ending>,
    ranked: bool,
    offers: Offers,
    mind: Mind,
    gallery: Gallery,
}

impl Table {
    pub(super) fn new(id: GameId, game: Game, terms: Terms, seats: BySide<Seat>) -> Box<Self> {
        Box::new(Self {
            id,
            game,
            terms,
            seats,
            clocks: terms.clock.map(|clock| Clocks::new(clock, None)),
            ending: None,
            ranked: true,
            offers: Offers::default(),
            mind: Mind::default(),
            gallery: Gallery::default(),
        })
    }

    /// A game from before a restart, with its seats held.
    pub(super) fn restore(saved: SavedGame, house: &mut House) -> Box<Self> {
        let seats = BySide::from_fn(|side| Seat::kept(&saved.names[side], saved.players[side]));
        let mut table = Self::new(saved.id, saved.game, saved.terms, seats);
        table.clocks = saved.terms.clock.map(|clock| Clocks::new(clock, saved.left_ms));
        table.ranked = saved.ranked;
        for side in Side::BOTH {
            if table.seats[side].presence == Presence::Awaited {
                table.start_grace(side, house);
            }
        }
        table.go_live(house);
        table.begin_turn(house);
        table
    }

    /// The same people and terms, with the sides swapped.
    pub(super) fn rematch(mut self: Box<Self>, id: GameId) -> Box<Self> {
        while self.game.moves().len() > self.terms.opening {
            self.game.undo();
        }
        let terms = Terms { seed: self.terms.seed.wrapping_add(1), ..self.terms };
        let mut table = Self::new(id, self.game, terms, self.seats.swapped());
        table.gallery = self.gallery;
        table
    }

    pub(super) fn begin(&mut self, house: &mut House) {
        let (names, rules) = (self.names(), self.game.rules());
        tracing::info!(game = self.id.0, %rules, x = names.x, o = names.o, "game started");
        house.tally.games_started += 1;
        self.go_live(house);
        self.keep_all(house);
        for (conn, side) in self.audience() {
            house.effects.send(conn, self.started(side, house));
        }
        self.begin_turn(house);
    }

    fn go_live(&mut self, house: &mut House) {
        self.ending = None;
        house.tally.playing += 1;
        if !self.terms.private {
            house.listed.insert(self.id);
        }
    }

    pub(super) fn id(&self) -> GameId {
        self.id
    }

    pub(super) fn is_live(&self) -> bool {
        self.ending.is_none()
    }

    /// Everyone who is connected: the players with their sides, then the spectators.
    pub(super) fn audience(&self) -> impl Iterator<Item = (ConnId, Option<Side>)> + '_ {
        let players = Side::BOTH.map(|side| Some((self.seats[side].conn()?, Some(side))));
        players.into_iter().flatten().chain(self.gallery.conns().map(|conn| (conn, None)))
    }

    pub(super) fn listing(&self) -> GameListing {
        let BySide { x, o } = self.names().map(String::from);
        let plies = self.game.moves().len() as u16;
        GameListing { game: self.id, rules: self.game.rules(), x, o, plies }
    }

    fn turn(&self) -> Side {
        self.game.position().turn()
    }

    fn names(&self) -> BySide<&str> {
        BySide::from_fn(|side| self.name(side))
    }

    /// The bot's level, if it has a seat.
    fn level(&self) -> Option<Level> {
        Side::BOTH.into_iter().find_map(|side| match self.player(side) {
            Player::Bot(level) => Some(level),
            Player::Person(_) => None,
        })
    }

    fn left_ms(&self, house: &House) -> Option<BySide<u64>> {
        self.clocks.as_ref().map(|clocks| clocks.left_ms(house.now))
    }

    fn started(&self, you: Option<Side>, house: &House) -> Event {
        let BySide { x, o } = self.names().map(String::from);
        Event::Started(Started {
            game: self.id,
            rules: self.game.rules(),
            x,
            o,
            you,
            moves: self.game.moves().to_vec(),
            turn: self.turn(),
            clock: self.terms.clock,
            left_ms: self.left_ms(house),
            level: self.level(),
        })
    }

    fn tell(&self, side: Side, event: Event, house: &mut House) {
        if let Some(conn) = self.seats[side].conn() {
            house.effects.send(conn, event);
        }
    }

    fn tell_all(&self, event: &Event, house: &mut House) {
        self.audience().for_each(|(conn, _)| house.effects.send(conn, event.clone()));
    }

    fn keep_all(&self, house: &mut House) {
        let saved = SavedGame {
            id: self.id,
            game: self.game.clone(),
            terms: self.terms,
            names: self.names().map(String::from),
            players: BySide::from_fn(|side| self.player(side)),
            left_ms: self.left_ms(house),
            ranked: self.ranked,
        };
        house.effects.changes.push(Change::Playing(Box::new(saved)));
    }

    fn keep_progress(&self, house: &mut House) {
        let (moves, left_ms) = (self.game.moves().to_vec(), self.left_ms(house));
        house.effects.changes.push(Change::Progress(Progress { id: self.id, moves, left_ms }));
    }

    /// Stores what has been used of the present turn.
    pub(super) fn keep_clocks(&self, house: &mut House) {
        if self.is_live() && self.clocks.is_some() {
            self.keep_progress(house);
        }
    }
}
