//! The game on the screen: the server's account of it, and what only this client knows.

mod coaching;
mod ending;
mod introduction;
mod news;
mod play;
mod prompt;
mod swap2;

use std::time::{Duration, Instant};

use inarow_protocol::client::Mirror;
use inarow_protocol::v2::{Event, Start, Started};
use inarow_protocol::{BySide, Cell, Game, Offer, Side};

use self::coaching::Coaching;
use super::fault::Fault;
use super::output::Output;
use crate::terminal::saved_seat::Help;

/// A bot that answers within this time gets one board for both moves.
const QUICK_ANSWER: Duration = Duration::from_millis(200);

/// What only the client knows about a game against the bot.
#[derive(Clone, Debug, Default)]
pub(super) struct Practice {
    /// Whether the ladder chose the level.
    pub(super) auto: bool,
    pub(super) helped: bool,
    /// Set when this carries on an earlier game from some position: what to say in place of the
    /// usual opening lines.
    pub(super) sequel: Option<String>,
    /// Whether that earlier game is in the running score already.
    pub(super) scored: bool,
    /// That earlier game's number in the history, where this one's end replaces it.
    pub(super) kept_as: Option<u64>,
    /// How many of that earlier game's moves were given.
    pub(super) given: Option<usize>,
    /// A balanced opening that has yet to be played from the other side.
    pub(super) to_return: Option<Vec<Cell>>,
    /// The game at the move that the coach judged last, which may since have been taken back.
    pub(super) judged: Option<Game>,
}

impl From<Help> for Practice {
    fn from(Help { auto, helped, given, kept_as }: Help) -> Self {
        Self { auto, helped, given, kept_as, scored: kept_as.is_some(), ..Self::default() }
    }
}

impl From<&Practice> for Help {
    fn from(&Practice { auto, helped, given, kept_as, .. }: &Practice) -> Self {
        Self { auto, helped, given, kept_as }
    }
}

/// Where a rematch with a person stands, from our side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rematch {
    Possible,
    Asked,
    /// The other player has gone, or one of us has declined.
    Off,
}

/// A seat that is held for its player.
#[derive(Clone, Copy)]
struct Absence {
    /// Absent while nobody waits for them.
    forfeits_at: Option<Instant>,
    stops_the_clock: bool,
}

/// It reads as its [`Mirror`], which only the server's events change.
#[derive(derive_more::Deref)]
pub(super) struct Table {
    #[deref]
    mirror: Mirror,
    pub(super) practice: Practice,
    /// Our side as the game began. Swap2 may change it, so one who comes back later cannot tell.
    pub(super) sat_as: Option<Side>,
    /// Our move, until the server has answered it.
    pub(super) sent: Option<Cell>,
    /// The other player's offers that stand, the latest last.
    offers: Vec<Offer>,
    pub(super) rematch: Rematch,
    away: BySide<Option<Absence>>,
    /// Whether we are asking the player about going on with this game.
    pub(super) is_found_again: bool,
    /// When the mirror's times were the times left.
    timed_at: Instant,
    coaching: Coaching,
}

impl Table {
    pub(super) fn new(started: &Started, practice: Practice, now: Instant) -> Result<Self, Fault> {
        Ok(Self {
            mirror: Mirror::new(started).map_err(Fault::impossible)?,
            practice,
            sat_as: started
                .you
                .filter(|_| started.start != Some(Start::Swap2) || started.swap2.is_some()),
            sent: None,
            offers: Vec::new(),
            rematch: Rematch::Possible,
            away: BySide::default(),
            is_found_again: false,
            timed_at: now,
            coaching: Coaching::default(),
        })
    }

    /// Takes in a move, a choice, a takeback or the end. Each ends every offer, except that the
    /// other player's draw stands through their own turn.
    fn apply(&mut self, event: impl Into<Event>, now: Instant) -> Result<(), Fault> {
        let event = event.into();
        let is_their_turn =
            matches!(event, Event::Moved(_) | Event::Chosen(_)) && self.actor() != self.you;
        self.mirror.apply(&event).map_err(Fault::impossible)?;
        self.offers.retain(|&what| what == Offer::Draw && is_their_turn);
        (self.sent, self.timed_at) = (None, now);
        Ok(())
    }

    pub(super) fn offer(&self) -> Option<Offer> {
        self.offers.last().copied()
    }

    /// Whether we have a seat, and the server's bot has the other.
    pub(super) fn is_against_the_bot(&self) -> bool {
        self.you.is_some() && self.level.is_some()
    }

    /// Draws the board, unless the bot may answer so soon that one board can show both moves.
    pub(super) fn show(&self, out: &mut Output) {
        out.set_board(&self.game, self.ending.is_none());
        if !self.is_against_the_bot() || self.actor().is_none() || self.actor() == self.you {
            out.draw();
        } else if !out.is_piped() {
            out.draw_at = Some(out.now + QUICK_ANSWER);
        }
    }

    pub(super) fn awaits_our_move(&self) -> bool {
        self.awaits_our_stone() && self.sent.is_none()
    }

    /// How many moves stand once play is back at our last turn.
    pub(super) fn our_last_turn(&self) -> Option<usize> {
        let played = self.game.moves().len() + usize::from(self.sent.is_some());
        (0..played).rfind(|&index| Some(Side::after(index)) == self.you)
    }

    /// The other player's name; for a spectator, O's.
    pub(super) fn opponent(&self) -> &str {
        &self.names[!self.you.unwrap_or(Side::X)]
    }

    /// `you`, or the player's name.
    fn name(&self, side: Side) -> &str {
        if self.you == Some(side) { "you" } else { &self.names[side] }
    }

    /// `You play` or `bob plays`, from the verb `play`.
    fn does(&self, side: Side, verb: &str) -> String {
        if self.you == Some(side) {
            format!("You {verb}")
        } else {
            format!("{} {verb}s", self.names[side])
        }
    }

    /// How many of the moves were nobody's choice at this table or the ones that it carries on.
    pub(super) fn given(&self) -> usize {
        self.practice.given.unwrap_or(self.opening)
    }
}

fn noun(offer: Offer) -> &'static str {
    match offer {
        Offer::Draw => "a draw",
        Offer::Undo => "a takeback",
        Offer::Rematch => "a rematch",
    }
}

pub(super) fn taken_back(moves: &[Cell]) -> String {
    format!("Taken back: {}.", inarow_protocol::format_moves(moves))
}
