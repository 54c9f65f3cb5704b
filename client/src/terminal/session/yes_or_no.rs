//! What Enter, `yes` and `no` mean: the answer to whatever the prompt asks.

use inarow_protocol::Opponent;

use super::table::Rematch;
use super::{Effect, Goal, Phase, Session};
use crate::terminal::typed::{GameTerms, TournamentVerb, Typed};

impl Session {
    pub(super) fn answer(&mut self, typed: &Typed) {
        let agrees = *typed != Typed::No;
        let (is_idle, goal) = (self.is_idle(), self.settings.goal);
        let is_challenged = is_idle && !self.challenges.received.is_empty();
        let is_entered = is_idle && self.entered().is_some();
        match &mut self.phase {
            _ if is_challenged && *typed == Typed::Enter => {}
            _ if is_challenged => self.answer_challenge(None, agrees),
            _ if self.challenges.sent.is_some() => {}
            _ if is_entered => self.on_tournament_verb(TournamentVerb::Standings, None),
            Phase::Lobby if goal == Goal::Lobby => self.ask_for_lobby(),
            Phase::Lobby if !agrees => self.effects.push_back(Effect::Quit),
            Phase::Lobby if goal == Goal::Play => self.new_game(GameTerms::default()),
            Phase::Lobby => self.ask_for_lobby(),
            Phase::Seeking { seek, is_queued: true, .. } if agrees && seek.room.is_none() => {
                self.take_the_bot();
            }
            Phase::Seeking { .. } => {}
            Phase::Seated(table) if table.is_found_again => {
                table.is_found_again = false;
                if !agrees {
                    self.print("You resign that game.");
                    match goal {
                        Goal::Play => self.seek_afresh(self.settings.seek.clone()),
                        _ => self.stay_in_the_lobby(),
                    }
                }
            }
            Phase::Seated(table) if table.you.is_none() => {
                if table.ending.is_some() {
                    self.go_to_the_lobby();
                    self.ask_for_lobby();
                }
            }
            Phase::Seated(table) if table.ending.is_some() => {
                let has_left = table.rematch == Rematch::Off;
                let made_do =
                    table.level.is_some() && self.settings.seek.opponent != Some(Opponent::Bot);
                match agrees {
                    _ if goal == Goal::Lobby && (has_left || !agrees) => self.stay_in_the_lobby(),
                    true if has_left || made_do => self.new_game(GameTerms::default()),
                    true => self.rematch(),
                    false => self.effects.push_back(Effect::Quit),
                }
            }
            // Enter alone is too easily pressed to give a game away with.
            Phase::Seated(table) => match (table.offer, typed) {
                (_, Typed::Enter) => {}
                (Some(offer), Typed::Yes) => self.offer(offer),
                (Some(_), _) => self.print("Your next move declines it."),
                (None, _) => self.print("Nothing has been asked. Type a cell, or help."),
            },
        }
    }
}
