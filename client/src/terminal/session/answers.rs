//! Waiting for the server to have dealt with a request, and its refusals.
//!
//! Requests are answered in order, so the `pong` for a `ping` sent after one comes after its answer.

use inarow_protocol::v2::{ErrorCode, Event, Refusal, Request, Tournament, TournamentId};

use super::table::Rematch;
use super::{Effect, Fault, Goal, Greeting, Input, Phase, Session, sentence};
use crate::terminal::listings::{self, tournament};

/// What to do once a request has been carried out.
#[derive(Debug)]
pub(super) enum Then {
    Nothing,
    /// The server has sent all that it holds for us.
    FinishGreeting,
    Say(String),
    /// Shows the list that answers it. The same list also comes unasked, and the latest is kept.
    ShowGames(String),
    ShowPlayers(String),
    ShowTournaments(String),
    ShowTournament {
        id: TournamentId,
        as_cross_table: bool,
        answer: Option<Box<Tournament>>,
    },
}

impl Session {
    pub(super) fn ping(&mut self, then: Then) {
        self.pongs_due.push_back(then);
        self.send(Request::Ping);
    }

    /// Sends a request whose answer a script's next line waits for.
    pub(super) fn request(&mut self, request: impl Into<Request>) {
        self.request_then(request, Then::Nothing);
    }

    pub(super) fn request_then(&mut self, request: impl Into<Request>, then: Then) {
        self.send(request);
        self.ping(then);
    }

    /// Keeps the event if it is the answer that we wait for, and says whether it is.
    pub(super) fn take_answer(&mut self, event: &Event) -> bool {
        match (self.pongs_due.front_mut(), event) {
            (Some(Then::ShowGames(text)), Event::Games(games)) => *text = listings::lobby(games),
            (Some(Then::ShowPlayers(text)), Event::Players(here)) => {
                *text = listings::players(here)
            }
            (Some(Then::ShowTournaments(text)), Event::Tournaments(all)) => {
                *text = tournament::list(&all.tournaments);
            }
            // One that comes unasked lacks the earlier rounds.
            (Some(Then::ShowTournament { id, answer, .. }), Event::Tournament(it))
                if it.tournament == *id
                    && answer
                        .as_ref()
                        .is_none_or(|old| old.pairings.len() <= it.pairings.len()) =>
            {
                *answer = Some(Box::new(it.clone()));
            }
            _ => return false,
        }
        true
    }

    pub(super) fn on_pong(&mut self) {
        let then = self.pongs_due.pop_front().unwrap_or(Then::Nothing);
        match then {
            _ if self.is_leaving() => {
                self.effects.extend(self.pongs_due.is_empty().then_some(Effect::Exit));
            }
            Then::FinishGreeting if self.greeting != Greeting::Done => self.finish_greeting(),
            Then::ShowGames(text) => {
                self.print(text);
                if self.input == Input::Pipe && matches!(self.settings.goal, Goal::Watch(_)) {
                    self.effects.push_back(Effect::Exit);
                }
            }
            Then::Say(text) | Then::ShowPlayers(text) | Then::ShowTournaments(text) => {
                self.print(text);
            }
            Then::ShowTournament { as_cross_table: true, answer: Some(it), .. } => {
                self.print(tournament::cross(&it));
            }
            Then::ShowTournament { answer: Some(it), .. } => {
                self.print(tournament::standings(&it));
                tournament::pairings(&it).into_iter().for_each(|text| self.print(text));
            }
            _ => {}
        }
    }

    pub(super) fn on_error(&mut self, refusal: Refusal) -> Result<(), Fault> {
        if refusal.code == ErrorCode::Storage {
            // The server has paused, and will still carry out what we asked.
            self.print(sentence(&refusal.message));
            return Ok(());
        }
        // We stood up just as the game ended, or just as one began.
        let is_crossed = match refusal.code {
            ErrorCode::AlreadyPlaying => self.is_playing(),
            ErrorCode::NotPlaying => self.is_seeking() || self.is_leaving(),
            _ => false,
        };
        forget(self.pongs_due.front_mut());
        if is_crossed { Ok(()) } else { self.refused(refusal) }
    }

    fn refused(&mut self, Refusal { code, message, .. }: Refusal) -> Result<(), Fault> {
        let has_more_to_do = self.welcome.organiser || self.entered().is_some();
        match &mut self.phase {
            // It was all that we came for.
            Phase::Seeking { is_queued: false, .. }
                if self.games_sought <= 1
                    && self.settings.goal == Goal::Play
                    && !has_more_to_do =>
            {
                return Err(Fault::Refused(message));
            }
            Phase::Lobby if matches!(self.settings.goal, Goal::Watch(Some(_))) => {
                return Err(Fault::Refused(message));
            }
            Phase::Seeking { is_queued: false, .. } => {
                self.phase = Phase::Lobby;
                // Or every later `new` would be refused for it too.
                self.settings.seek.start = None;
            }
            Phase::Seated(table) => {
                table.sent = None;
                let cannot_offer = matches!(code, ErrorCode::BadOffer | ErrorCode::NotAllowed);
                if cannot_offer && table.rematch == Rematch::Asked {
                    (table.rematch, table.offer) = (Rematch::Off, None);
                }
            }
            _ => {}
        }
        self.print(sentence(&message));
        Ok(())
    }
}

fn forget(then: Option<&mut Then>) {
    if let Some(then) = then.filter(|then| !matches!(then, Then::FinishGreeting)) {
        *then = Then::Nothing;
    }
}
