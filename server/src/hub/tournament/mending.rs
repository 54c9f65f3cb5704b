//! What a corrected result does to its tournament, and playing a pairing again.

use std::time::Duration;

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{ErrorCode, Format, Stage};
use inarow_protocol::{GameId, Outcome};

use super::{Pairing, Tournament};
use crate::hub::context::Context;
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::timers::Timer;
use crate::hub::{Hub, PastEntry};

impl Tournament {
    /// Makes a change that may leave games to be played. If nobody was expecting one, as in a
    /// knockout whose tie is level again, they wait for the organiser.
    pub(super) fn mend(
        &mut self,
        context: &mut Context,
        change: impl FnOnce(&mut Self, &mut Context),
    ) {
        let was_at_rest = self.is_finished() || self.is_waiting();
        change(self, context);
        let head = &self.saved.head;
        if was_at_rest && !head.stopping && !self.tie_games().is_empty() {
            self.saved.head.stage = Stage::Running;
            self.set_held(true, context);
        } else if self.is(Format::Arena) {
            self.schedule(Duration::ZERO, context);
        } else if !self.is_waiting() {
            self.schedule(head.pause, context);
        }
    }

    fn note_correction(&mut self, context: &mut Context) {
        self.saved.head.corrections += 1;
        self.publish(context);
    }
}

impl Hub {
    /// Corrects a tournament's game and its pairing together.
    pub(in crate::hub) fn correct_pairing(
        &mut self,
        past: &PastEntry,
        result: Option<Outcome>,
    ) -> Handled {
        let game = past.game.game;
        let (id, old) = self.context.store_and_read()?.pairing(game)?.ok_or_else(|| {
            Refusal::not_allowed(format!("game {game} was played again: correct the later game"))
        })?;
        self.with_tournament(id, |hub, tournament| {
            let corrected = hub.correct(past, result);
            let result = result.map(|result| tournament.as_paired(&old, past.members, result));
            tournament.mend(&mut hub.context, |tournament, context| {
                if !tournament.saved.pairings.iter().any(|it| it.serial == old.serial) {
                    tournament.saved.count_as_older(&old, -1);
                }
                tournament.put(Pairing { result, corrected, ..old }, context);
            });
            tournament.note_correction(&mut hub.context);
            Ok(())
        })
    }

    /// Gives a pairing a new game in place of one that was forfeited, called off or annulled.
    pub(in crate::hub) fn replay_game(&mut self, game: GameId) -> Handled {
        let register = self.context.store_and_read()?;
        let (id, old) = register.pairing(game)?.ok_or_else(|| {
            let message =
                format!("game {game} is no tournament's, or has been played again already");
            Refusal::new(ErrorCode::NoSuchGame, message)
        })?;
        let past = register.past_game(game)?;
        self.with_tournament(id, |hub, tournament| {
            check_may_be_replayed(tournament, &old, game)?;
            if tournament.is_finished() {
                hub.check_room_for_tournament()?;
            }
            if let Some(forfeit) = past.filter(|past| !past.game.annulled) {
                hub.correct(&forfeit, None);
            }
            for (_, at) in old.players() {
                if tournament.saved.entries[at].missed == Some(old.round) {
                    tournament.take_back(at, &mut hub.context);
                }
            }
            tournament.saved.head.stage = Stage::Running;
            hub.context.timers.cancel(Timer::Pair(id));
            let Pairing { serial, round, x, o, .. } = old;
            hub.start_pairing(tournament, Pairing { serial, round, x, o, ..Pairing::default() });
            // A knockout's other ties may have been waiting for the timer that was cancelled.
            tournament.schedule(tournament.saved.head.pause, &mut hub.context);
            tournament.note_correction(&mut hub.context);
            Ok(())
        })
    }
}

fn check_may_be_replayed(tournament: &Tournament, pairing: &Pairing, game: GameId) -> Handled {
    let busy = pairing.players().find(|&(_, at)| tournament.entrants[at].playing);
    let fault = if !pairing.over {
        format!("game {game} is still being played")
    } else if !pairing.is_unplayed() {
        format!("game {game} was played: annul it first, if it must be played again")
    } else if tournament.is(Format::Arena) {
        "an arena pairs its players again by itself".into()
    } else if tournament.is(Format::Knockout) && pairing.round < tournament.saved.head.round {
        format!("round {} has been drawn, so that tie stays as it ended", pairing.round + 1)
    } else if let Some((_, at)) = busy {
        let name = quoted(&tournament.saved.entries[at].name);
        format!("{name} is playing: hold the tournament, and ask again when that game is over")
    } else {
        return Ok(());
    };
    Err(Refusal::not_allowed(fault))
}
