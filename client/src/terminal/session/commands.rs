//! Hands each typed line to the part that it is for.

use inarow_protocol::v2::{AboutGame, AskRatings, Request, Seek};
use inarow_protocol::{Offer, Opponent, format_moves};

use super::Session;
use super::desk::look_up_game;
use super::output::{Effect, Purpose};
use super::place::Place;
use super::table::Rematch;
use crate::sparring::Answer;
use crate::terminal::settings::Goal;
use crate::terminal::typed::{self, GameTerms, TournamentVerb, Typed};

const NO_GAME: &str = "You are not in a game.";
const FINISH_FIRST: &str = "Finish this game first, or resign.";

impl Session {
    pub(in crate::terminal) fn on_line(&mut self, line: &str) {
        // The terminal has kept the prompt, and the line that was typed after it.
        self.out.count(&format!("{}{line}", self.prompt()));
        if self.place.table_mut().is_some_and(|table| table.coach_takes(line, &mut self.out)) {
            return;
        }
        match typed::parse(line, self.place.table().map(|table| table.game.position())) {
            Ok(Typed::Quit) => self.out.push(Effect::Quit),
            Ok(Typed::Enter) if self.out.is_piped() => {}
            Ok(_) if self.is_leaving() => {}
            Ok(typed) if self.is_connected() && self.desk.takes(&typed, &mut self.out) => {}
            Ok(typed) => self.obey(typed),
            Err(reason) => self.out.print(reason),
        }
    }

    /// Takes in what the engine has worked out for the coach.
    pub(in crate::terminal) fn on_answer(&mut self, answer: Answer) {
        if let Some(table) = self.place.table_mut() {
            table.on_answer(answer, &mut self.out);
        }
        while let Some(line) = self.place.table_mut().and_then(|table| table.next_queued_line()) {
            self.on_line(&line);
        }
    }

    /// Obeys what needs no server, and passes the rest on if there is one.
    fn obey(&mut self, typed: Typed) {
        let (is_connected, out) = (self.is_connected(), &mut self.out);
        match (typed, self.place.table_mut()) {
            (Typed::Help(topic), _) => out.print(topic.text()),
            (Typed::Invite, _) => {
                let invitation = self.player.settings.invitation.as_deref();
                out.print(invitation.map_or("You are not the host.", str::trim_end));
            }
            (Typed::Board | Typed::Moves, None) => out.print(NO_GAME),
            (Typed::Board, _) => out.draw(),
            (Typed::Moves, Some(table)) => match table.game.moves() {
                [] => out.print("No move has been played."),
                moves => out.print(format_moves(moves)),
            },
            (Typed::Review, Some(table)) => table.review(out),
            (Typed::Review, None) => {
                out.print("There is no game here to review. `inarow games` lists earlier ones.");
            }
            (Typed::Why, Some(table)) if table.is_against_the_bot() => table.why(out),
            (Typed::Why, _) => {
                out.print("The coach explains your moves in a game against the bot.")
            }
            _ if !is_connected => {
                out.print("There is no connection to the server just now. Wait, or quit.");
            }
            (typed @ (Typed::Enter | Typed::Yes | Typed::No), _) => self.answer_the_prompt(&typed),
            (typed, _) => self.obey_at_the_table(typed),
        }
    }

    fn obey_at_the_table(&mut self, typed: Typed) {
        let is_challenged = !self.lobby.challengers.is_empty();
        let Self { player, place, sparring, out, .. } = self;
        let (is_playing, is_seeking) = (place.is_playing(), place.is_seeking());
        match (typed, place.table_mut()) {
            (Typed::Hint | Typed::Undo | Typed::Level(Some(_)), Some(table))
                if is_playing && table.swap2.is_some() =>
            {
                out.print("That has to wait until the sides are settled.");
            }
            (Typed::Choose(choice), Some(table)) if table.awaits_our_choice() => {
                table.choose(choice, out)
            }
            (Typed::Choose(_), _) => out.print("There is no side to choose just now."),
            (Typed::Hint, Some(table)) => table.hint(out),
            (Typed::Hint, None) => out.print(NO_GAME),
            (Typed::Level(choice), _) => sparring.level(choice, player, place, out),
            (Typed::Undo, Some(table)) if table.is_against_the_bot() => sparring.undo(place, out),
            (Typed::Cell(cell), Some(table)) if is_playing => table.play(cell, out),
            (Typed::Undo, Some(table)) if is_playing => table.make_offer(Offer::Undo, out),
            (Typed::Draw, Some(table)) if is_playing => table.make_offer(Offer::Draw, out),
            (Typed::Accept(None), Some(table)) if table.offer().is_some() => {
                table.answer_offer(true, out)
            }
            (Typed::Decline(None), Some(table)) if table.offer().is_some() => {
                table.answer_offer(false, out)
            }
            (Typed::Accept(None) | Typed::Decline(None), Some(_)) if !is_challenged => {
                out.print("No offer stands.")
            }
            (Typed::Wait, Some(table)) if is_playing => table.give_time(out),
            (Typed::Resign, _) if is_playing => _ = out.send(Request::Resign, Purpose::Command),
            (Typed::Abort, _) if is_playing => _ = out.send(Request::Abort, Purpose::Command),
            (
                Typed::Cell(_)
                | Typed::Undo
                | Typed::Draw
                | Typed::Resign
                | Typed::Abort
                | Typed::Wait,
                table,
            ) => {
                out.print(match table {
                    Some(table) if table.you.is_none() => "You are only watching this game.",
                    Some(_) => "The game is over. Type rematch or new for another.",
                    None if is_seeking => "Your game has not started yet.",
                    None => NO_GAME,
                });
            }
            (Typed::Rematch | Typed::Watch(_) | Typed::Cancel, _) if is_playing => {
                out.print(FINISH_FIRST)
            }
            (Typed::Rematch, Some(table)) if table.is_against_the_bot() => {
                sparring.rematch(player, place, out)
            }
            (Typed::Rematch, Some(table)) if table.you.is_some() => table.ask_for_rematch(out),
            (Typed::Rematch, _) => out.print("You have no game to repeat. Type new for one."),
            (typed, _) => self.obey_in_the_lobby(typed),
        }
    }

    fn obey_in_the_lobby(&mut self, typed: Typed) {
        let Self { player, place, lobby, tournaments, desk, sparring, out, .. } = self;
        match typed {
            Typed::New(_)
            | Typed::Bot
            | Typed::Replay(_)
            | Typed::Challenge(..)
            | Typed::Take(_)
            | Typed::Accept(_)
                if place.is_playing_a_person() =>
            {
                out.print(FINISH_FIRST);
            }
            Typed::New(terms) => {
                // Two who asked for the same side would otherwise wait for each other for ever.
                let keeps_side = !place.is_seeking();
                if player.want(terms, keeps_side, out) {
                    self.seek(self.player.settings.seek.clone());
                }
            }
            Typed::Bot => {
                self.seek(self.player.settings.seek.clone().opponent(Opponent::Bot).room(None))
            }
            Typed::Replay(ply) => sparring.replay(ply, place, out),
            Typed::Challenge(to, terms) => {
                lobby.challenge(to, terms, &player.settings.seek, place, out)
            }
            Typed::Take(name) => lobby.take_seek(&name, place, out),
            Typed::Accept(name) => lobby.answer_challenge(name, true, place, out),
            Typed::Decline(name) => lobby.answer_challenge(name, false, place, out),
            Typed::Ignore(name) => lobby.ignore(&name, out),
            Typed::Unignore(name) => lobby.unignore(&name, out),
            Typed::Organise(Request::CreateTournament(terms)) => tournaments.create(terms, out),
            // The server would say so too, but only after the question.
            Typed::Organise(Request::Kick(_) | Request::EndGame(_) | Request::ReplayGame(_))
            | Typed::Entry(..)
            | Typed::Tournament(TournamentVerb::Start | TournamentVerb::Stop, _)
                if !player.welcome.organiser =>
            {
                out.print("! only the organiser can do that.");
            }
            Typed::Entry(entry, id, name) => tournaments.set_entry(entry, id, name, out),
            Typed::Result(game, ruling) => look_up_game(game, ruling, out),
            Typed::Tournament(verb, id) => tournaments.obey(verb, id, &player.welcome, out),
            Typed::Watch(game) => {
                place.stand_up(out);
                if !out.is_piped() && player.settings.goal != Goal::Lobby {
                    player.settings.goal = Goal::Watch(None);
                }
                out.send(Request::Watch(AboutGame::new(game)), Purpose::Watch);
            }
            Typed::Cancel => {
                place.go_to_the_lobby(out);
                player.settings.goal = Goal::Lobby;
                player.introduce_the_lobby(out);
            }
            Typed::Ratings(rules) => {
                let at_table = place.table().map(|table| table.game.rules());
                let asked =
                    AskRatings::new().rules(rules.or(at_table).or(player.settings.seek.rules));
                out.send(Request::Ratings(asked), Purpose::List);
            }
            Typed::List(request) => _ = out.send(request, Purpose::List),
            Typed::Code(asked) => _ = out.send(Request::Code(asked), Purpose::Command),
            Typed::Say(say) => _ = out.send(Request::Chat(say), Purpose::Command),
            Typed::Organise(request) => desk.organise(request, out),
            _ => {}
        }
    }

    /// Asks for a game that has nothing to do with the last.
    pub(super) fn seek(&mut self, seek: Seek) {
        self.sparring.seek_afresh(seek, &self.player, &mut self.place, &mut self.out);
    }

    /// Enter, `yes` and `no` each stand for the command that answers what the prompt asks.
    fn answer_the_prompt(&mut self, typed: &Typed) {
        let (agrees, goal) = (*typed != Typed::No, self.player.settings.goal);
        let is_challenged = self.place.is_idle() && !self.lobby.challengers.is_empty();
        let is_entered = self.place.is_idle() && self.entered().is_some();
        let (new, list) = (Typed::New(GameTerms::default()), Typed::List(Request::List));
        let meant = match &mut self.place {
            _ if is_challenged && *typed == Typed::Enter => return,
            _ if is_challenged && agrees => Typed::Accept(None),
            _ if is_challenged => Typed::Decline(None),
            Place::Challenging(_) => return,
            _ if is_entered => Typed::Tournament(TournamentVerb::Standings, None),
            Place::Lobby if goal == Goal::Lobby => list,
            Place::Lobby if !agrees => return self.out.push(Effect::Quit),
            Place::Lobby if goal == Goal::Play => new,
            Place::Lobby => list,
            Place::Seeking { seek, unanswered: None, .. } if agrees && seek.room.is_none() => {
                Typed::Bot
            }
            Place::Seeking { .. } => return,
            Place::Seated(table) if table.is_found_again => {
                table.is_found_again = false;
                if agrees {
                    return;
                }
                self.out.print("You resign that game.");
                if goal == Goal::Play {
                    return self.seek(self.player.settings.seek.clone());
                }
                return self.obey_in_the_lobby(Typed::Cancel);
            }
            Place::Seated(table) if table.you.is_none() && table.ending.is_none() => return,
            Place::Seated(table) if table.you.is_none() => {
                self.place.go_to_the_lobby(&mut self.out);
                list
            }
            Place::Seated(table) if table.offer() == Some(Offer::Rematch) => {
                return table.answer_offer(agrees, &mut self.out);
            }
            Place::Seated(table) if table.ending.is_some() => {
                let has_left = table.rematch == Rematch::Off;
                let made_do = table.level.is_some()
                    && self.player.settings.seek.opponent != Some(Opponent::Bot);
                if goal == Goal::Lobby && (has_left || !agrees) {
                    Typed::Cancel
                } else if !agrees {
                    return self.out.push(Effect::Quit);
                } else if has_left || made_do {
                    new
                } else {
                    Typed::Rematch
                }
            }
            // Enter alone is too easily pressed to give a game away with.
            Place::Seated(table) => {
                return match (table.offer(), typed) {
                    (_, Typed::Enter) => {}
                    (Some(_), _) => table.answer_offer(agrees, &mut self.out),
                    (None, _) => self.out.print("Nothing has been asked. Type a cell, or help."),
                };
            }
        };
        self.obey_at_the_table(meant);
    }
}
