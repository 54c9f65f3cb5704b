//! Hands each event to the part that it is for, and each answer to the purpose of its request.

use inarow_protocol::v2::{Aborted, Ended, ErrorCode, Event, Refusal, RequestId};

use super::fault::Fault;
use super::output::{Effect, Purpose, sentence};
use super::place::Place;
use super::{Session, codes, desk, lobby};
use crate::drawing::BOLD;
use crate::sparring::history;
use crate::terminal::listings::{self, cross, tournament};
use crate::terminal::settings::Goal;

impl Session {
    /// `id` is that of the request which the event answers.
    pub(in crate::terminal) fn on_event(
        &mut self,
        id: Option<RequestId>,
        event: Event,
    ) -> Result<(), Fault> {
        if self.settle_held_game(&event)? {
            return Ok(());
        }
        let purpose = id.and_then(|id| self.out.awaited.remove(&id)).map(|(_, purpose)| purpose);
        if purpose == Some(Purpose::Create) {
            self.tournaments.creating = None;
        }
        if let Event::Error(refusal) = &event {
            self.on_refusal(id, purpose.as_ref(), refusal)?;
        } else {
            self.on_news(&event, purpose == Some(Purpose::List))?;
        }
        match purpose {
            Some(_) if self.is_leaving() && self.out.awaited.is_empty() => {
                self.out.push(Effect::Exit)
            }
            _ if self.is_leaving() => {}
            Some(Purpose::Greeting) => self.finish_greeting(),
            _ if matches!(event, Event::Error(_)) => {}
            Some(Purpose::Say(text) | Purpose::Offer(_, Some(text))) => self.out.print(text),
            Some(Purpose::List) => self.show_list(&event),
            Some(Purpose::LookUp(deed)) => self.desk.on_looked_up(deed, &event, &mut self.out),
            Some(Purpose::CrossTable) => {
                if let Event::Tournament(it) = &event {
                    self.out.print(cross::cross(it));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `is_shown` says that the player has asked to see this event as a list.
    fn on_news(&mut self, event: &Event, is_shown: bool) -> Result<(), Fault> {
        let is_looking = self.is_looking_for_company();
        let Self { player, place, lobby, tournaments, out, .. } = self;
        match event {
            Event::Welcome(_) => return Err(Fault::impossible("a second welcome")),
            Event::Started(started) => self.on_started(started)?,
            Event::Ended(ended) => self.on_ended(ended)?,
            Event::Aborted(aborted) => self.on_aborted(aborted),
            Event::Waiting(waiting) => {
                if let Some(text) = place.on_waiting(waiting.bot_after_ms) {
                    player.tell_of_renaming(out);
                    out.print(text);
                    lobby.look_now(is_looking, out);
                }
            }
            Event::Code(code) => codes::show(code, out),
            Event::CodeUsed(used) => codes::on_used(used, out),
            Event::Corrected(corrected) => out.notify(desk::correction(corrected)),
            Event::Chat(chat) => lobby.on_chat(chat.clone(), out),
            Event::Games(games) => {
                let name = &player.welcome.name;
                lobby.waiting = games.waiting.clone();
                let newcomer = lobby.newcomer(&games.waiting, is_shown || is_looking, name);
                if let Some(seek) = newcomer.filter(|_| !is_shown) {
                    lobby::point_out(seek, out);
                }
            }
            Event::Challenged(challenged) => lobby.on_challenged(challenged.clone(), out),
            Event::ChallengeWithdrawn(it) => lobby.on_challenge_withdrawn(&it.from, out),
            Event::ChallengeSent(sent) => {
                out.print(format!("You challenge {}.", sent.to));
                if matches!(place, Place::Lobby | Place::Challenging(_)) {
                    *place = Place::Challenging(sent.to.clone());
                }
            }
            Event::ChallengeDeclined(declined) => {
                if matches!(place, Place::Challenging(to) if *to == declined.by) {
                    *place = Place::Lobby;
                }
                out.notify(if declined.gone {
                    format!("{} has left without answering your challenge.", declined.by)
                } else {
                    format!("{} does not take up your challenge.", declined.by)
                });
            }
            Event::Tournaments(list) => tournaments.on_list(&list.tournaments, out),
            Event::Tournament(it) => {
                if tournaments.on_tournament(it, &player.welcome, place, out) {
                    player.settings.goal = Goal::Lobby;
                }
            }
            // There is no table for a game that we have walked away from.
            _ => place
                .table_mut()
                .map_or(Ok(()), |table| table.hear(event, player.settings.coach, out))?,
        }
        Ok(())
    }

    fn show_list(&mut self, event: &Event) {
        let out = &mut self.out;
        match event {
            Event::Games(games) => {
                out.print(listings::lobby(games));
                if out.is_piped() && matches!(self.player.settings.goal, Goal::Watch(_)) {
                    out.push(Effect::Exit);
                }
            }
            Event::Players(here) => out.print(listings::players(here)),
            Event::Standings(standings) => out.print(listings::standings(&standings.players)),
            Event::Ratings(ratings) => out.print(listings::ratings(ratings)),
            Event::History(latest) => out.print(listings::results(latest)),
            Event::Tournaments(all) => out.print(tournament::list(&all.tournaments)),
            Event::Tournament(it) => {
                out.print(tournament::standings(it));
                if let Some(pairings) = tournament::pairings(it) {
                    out.print(pairings);
                }
            }
            _ => {}
        }
    }

    fn on_refusal(
        &mut self,
        id: Option<RequestId>,
        purpose: Option<&Purpose>,
        refusal: &Refusal,
    ) -> Result<(), Fault> {
        let has_more_to_do = self.player.welcome.organiser || self.entered().is_some();
        let (goal, code) = (self.player.settings.goal, refusal.code);
        let came_for_it = || Err(Fault::Refused(refusal.message.clone()));
        match (purpose, &mut self.place) {
            // We stood up just as the game ended, or just as one began.
            (Some(Purpose::Quiet), _) if code == ErrorCode::NotPlaying => return Ok(()),
            (Some(_), place) if code == ErrorCode::AlreadyPlaying && place.is_playing() => {
                return Ok(());
            }
            (Some(Purpose::Seek), Place::Seeking { unanswered, .. }) if *unanswered == id => {
                if self.sparring.games_sought <= 1 && goal == Goal::Play && !has_more_to_do {
                    return came_for_it();
                }
                self.place = Place::Lobby;
                // Or every later `new` would be refused for it too.
                self.player.settings.seek.start = None;
            }
            (Some(Purpose::Watch), Place::Lobby) if matches!(goal, Goal::Watch(Some(_))) => {
                return came_for_it();
            }
            (Some(purpose), Place::Seated(table)) => table.on_refusal(purpose, code),
            _ => {}
        }
        self.out.print(sentence(&refusal.message));
        Ok(())
    }

    fn on_ended(&mut self, ended: &Ended) -> Result<(), Fault> {
        let (is_leaving, out) = (self.is_leaving(), &mut self.out);
        // A server may repeat the end to a player who connects again.
        let Some(table) = self.place.table_mut().filter(|table| table.ending.is_none()) else {
            return Ok(());
        };
        let (result, played) = table.end(ended, out.now)?;
        self.presence.last_ended = Some(ended.game);
        out.set_board(&table.game, false);
        if out.draw_at.is_some() {
            out.draw();
        }
        out.print(result);
        let Some(fate) = history::fate(&played) else {
            self.stop_watching_on_a_pipe();
            return Ok(());
        };
        if !is_leaving {
            let is_new = !table.practice.scored;
            let score = is_new.then(|| self.score.add(table.opponent(), table.level, fate));
            let next = Some(format!("Next: {}.", table.next_steps(fate)));
            let lines = [score.flatten(), self.sparring.ladder.note(&played, !is_new), next];
            lines.into_iter().flatten().for_each(|text| out.print(text));
            table.stop_coaching();
        }
        out.push(Effect::Keep(played.into(), table.practice.kept_as));
        Ok(())
    }

    fn on_aborted(&mut self, Aborted { game, note, .. }: &Aborted) {
        let Some(table) = self.place.table().filter(|table| table.id == *game) else { return };
        if table.you.is_none() {
            self.stop_watching_on_a_pipe();
        }
        self.place.take(&mut self.out);
        let note = note.as_deref().unwrap_or("The game is called off.");
        self.out.print(format!("{BOLD}{note}{BOLD:#} It counts for nobody."));
    }

    fn stop_watching_on_a_pipe(&mut self) {
        if self.out.is_piped() && self.player.settings.goal != Goal::Lobby {
            self.out.push(Effect::Exit);
        }
    }
}
