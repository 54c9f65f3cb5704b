//! What each typed line does.

use inarow_protocol::v2::{AboutGame, AskRatings, Request};
use inarow_protocol::{Cell, GameId, Offer, format_moves};

use super::answers::Then;
use super::events::noun;
use super::table::Rematch;
use super::{Effect, Goal, Greeting, Input, Session};
use crate::terminal::typed::{self, Typed};

pub(super) const NO_GAME: &str = "You are not in a game.";
pub(super) const FINISH_FIRST: &str = "Finish this game first, or resign.";
const GAME_OVER: &str = "The game is over. Type rematch or new for another.";

impl Session {
    pub(in crate::terminal) fn on_line(&mut self, line: &str) {
        self.count_echo(line);
        if self.coach_takes(line) {
            return;
        }
        match typed::parse(line, self.table().map(|table| table.game.rules())) {
            Ok(Typed::Enter) if self.input == Input::Pipe => {}
            Ok(typed) => self.obey(typed),
            Err(reason) => self.print(reason),
        }
    }

    fn obey(&mut self, typed: Typed) {
        match typed {
            Typed::Quit => self.effects.push_back(Effect::Quit),
            _ if self.is_leaving() => {}
            Typed::Help(topic) => self.print(topic.text()),
            Typed::Board | Typed::Moves if self.table().is_none() => self.print(NO_GAME),
            Typed::Board => self.draw(),
            Typed::Invite => match self.settings.invitation.clone() {
                Some(text) => self.print(text.trim_end()),
                None => self.print("You are not the host."),
            },
            Typed::Moves => self.list_moves(),
            Typed::Review => self.review(),
            _ if self.greeting != Greeting::Done => {
                self.print("There is no connection to the server just now. Wait, or quit.");
            }
            Typed::Enter | Typed::Yes | Typed::No => self.answer(&typed),
            Typed::Cell(cell) => self.play(cell),
            Typed::Choose(choice) => self.choose(choice),
            Typed::Hint | Typed::Undo | Typed::Level(Some(_)) if self.is_in_swap2() => {
                self.print("That has to wait until the sides are settled.");
            }
            Typed::Hint => self.hint(),
            Typed::Undo if self.bot_table().is_some() => self.undo_against_the_bot(),
            Typed::Undo | Typed::Draw | Typed::Resign | Typed::Abort if !self.is_playing() => {
                self.say_not_playing()
            }
            Typed::Undo => self.offer(Offer::Undo),
            Typed::Draw => self.offer(Offer::Draw),
            Typed::Resign => self.request(Request::Resign),
            Typed::Abort => self.request(Request::Abort),
            Typed::Rematch => self.rematch(),
            Typed::Say(say) => self.request(Request::Chat(say)),
            Typed::Ignore(name) => self.ignore(&name),
            Typed::Unignore(name) => self.unignore(&name),
            Typed::Level(choice) => self.level(choice),
            Typed::Lobby => self.ask_for_lobby(),
            Typed::Who => self.request_then(Request::Who, Then::ShowPlayers(String::new())),
            Typed::Top => self.request(Request::Top),
            Typed::Ratings(rules) => {
                let at_table = self.table().map(|table| table.game.rules());
                let rules = rules.or(at_table).or(self.settings.seek.rules);
                self.request(Request::Ratings(AskRatings::new().rules(rules)));
            }
            Typed::Tournaments => self.list_tournaments(),
            Typed::Tournament(verb, id) => self.on_tournament_verb(verb, id),
            Typed::Organise(request) => self.organise(request),
            Typed::Accept(name) => self.answer_challenge(name, true),
            Typed::Decline(name) => self.answer_challenge(name, false),
            Typed::New(_) | Typed::Bot | Typed::Replay(_) | Typed::Challenge(..)
                if self.is_playing_a_person() =>
            {
                self.print(FINISH_FIRST);
            }
            Typed::New(terms) => self.new_game(terms),
            Typed::Bot => self.take_the_bot(),
            Typed::Replay(ply) => self.replay(ply),
            Typed::Challenge(name, terms) => self.challenge(name, terms),
            Typed::Watch(_) | Typed::Cancel if self.is_playing() => self.print(FINISH_FIRST),
            Typed::Watch(game) => self.watch(game),
            Typed::Cancel => self.stay_in_the_lobby(),
        }
    }

    fn is_in_swap2(&self) -> bool {
        self.table().is_some_and(|table| table.is_playing() && table.swap2.is_some())
    }

    fn watch(&mut self, game: GameId) {
        self.stand_up();
        if self.input == Input::Terminal && self.settings.goal != Goal::Lobby {
            self.settings.goal = Goal::Watch(None);
        }
        self.request(Request::Watch(AboutGame::new(game)));
    }

    pub(super) fn stay_in_the_lobby(&mut self) {
        self.go_to_the_lobby();
        self.settings.goal = Goal::Lobby;
        self.introduce_the_lobby();
    }

    fn organise(&mut self, request: Request) {
        let done = match &request {
            Request::Mute(player) => format!("{} is muted. To undo it: pardon {0}", player.name),
            Request::Kick(kick) if kick.keep_out => {
                format!("{} is kept out. To undo it: pardon {0}", kick.name)
            }
            Request::Kick(kick) => format!("{} is sent away, and may come back.", kick.name),
            Request::Pardon(player) => format!("{} may come in and speak.", player.name),
            Request::FreeName(player) => format!("The name {} is free.", player.name),
            Request::EndGame(end) => format!("Game {} is ended.", end.game),
            Request::CreateTournament(terms) => {
                self.point_out_slip(terms.clock);
                return self.request(request);
            }
            _ => "Done.".into(),
        };
        self.request_then(request, Then::Say(done));
    }

    fn say_not_playing(&mut self) {
        self.print(match self.table() {
            Some(table) if table.you.is_none() => "You are only watching this game.",
            Some(_) => GAME_OVER,
            None if self.is_seeking() => "Your game has not started yet.",
            None => NO_GAME,
        });
    }

    pub(super) fn play(&mut self, cell: Cell) {
        let is_playing = self.is_playing();
        let Some(table) = self.table_mut().filter(|_| is_playing) else {
            return self.say_not_playing();
        };
        table.is_found_again = false;
        if let Some(sent) = table.sent {
            return self.print(format!("Your move {sent} is still on its way to the server."));
        }
        if table.awaits_our_choice() {
            return self.guide();
        }
        if !table.awaits_our_move() {
            let text = format!("It is not your turn: wait for {}.", table.opponent());
            return self.print(text);
        }
        if let Err(illegal) = table.check(inarow_protocol::Action::Place(cell)) {
            return self.print(format!("{illegal}."));
        }
        table.sent = Some(cell);
        let request = table.move_to(cell);
        self.coaching.forget();
        self.send(request);
    }

    /// Makes an offer, or accepts the one that stands.
    pub(super) fn offer(&mut self, what: Offer) {
        let mut then = Then::Nothing;
        if let Some(table) = self.table_mut().filter(|table| table.level.is_none()) {
            if table.offer != Some(what) {
                then = Then::Say(format!("You ask {} for {}.", table.opponent(), noun(what)));
            }
            if what == Offer::Rematch {
                table.rematch = Rematch::Asked;
            }
        }
        let request = match what {
            Offer::Draw => Request::Draw,
            Offer::Undo => Request::Undo,
            Offer::Rematch => Request::Rematch,
        };
        self.request_then(request, then);
    }

    pub(super) fn rematch(&mut self) {
        match self.table() {
            _ if self.is_playing() => self.print(FINISH_FIRST),
            Some(table) if table.you.is_some() && table.level.is_some() => self.rematch_the_bot(),
            Some(table) if table.tournament.is_some() && table.you.is_some() => {
                self.print(format!(
                    "A tournament has no rematches. Try challenge {}",
                    table.opponent()
                ));
            }
            Some(table) if table.rematch == Rematch::Asked => {
                self.print("You have asked already. Type new for another opponent.");
            }
            Some(table) if table.you.is_some() => self.offer(Offer::Rematch),
            _ => self.print("You have no game to repeat. Type new for one."),
        }
    }

    fn list_moves(&mut self) {
        let moves = self.table().map(|table| format_moves(table.game.moves())).unwrap_or_default();
        self.print(if moves.is_empty() { "No move has been played.".into() } else { moves });
    }
}
