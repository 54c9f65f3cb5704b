//! What each typed line does.

use inarow_protocol::{Cell, Offer, Opponent, Request, format_moves};

use super::table::Rematch;
use super::{Effect, Goal, Greeting, Input, Phase, Session};
use crate::table::listings::HELP;
use crate::table::typed::{self, Typed};

pub(super) const NO_GAME: &str = "You are not in a game.";
const FINISH_FIRST: &str = "Finish this game first, or resign.";
const GAME_OVER: &str = "The game is over. Type rematch or new for another.";

impl Session {
    pub(in crate::table) fn on_line(&mut self, line: &str) {
        match typed::parse(line, self.table().map(|table| table.game.rules())) {
            Ok(Typed::Enter) if self.input == Input::Pipe => {}
            Ok(typed) => self.obey(typed),
            Err(reason) => self.print(reason),
        }
    }

    fn obey(&mut self, typed: Typed) {
        match typed {
            Typed::Quit => self.effects.push(Effect::Quit),
            _ if self.is_leaving() => {}
            Typed::Help => self.print(HELP),
            Typed::Board | Typed::Moves if self.table().is_none() => self.print(NO_GAME),
            Typed::Board => self.draw(),
            Typed::Moves => self.list_moves(),
            Typed::Review => self.review(),
            _ if self.greeting != Greeting::Done => {
                self.print("There is no connection to the server just now. Wait, or quit.");
            }
            Typed::Enter | Typed::Yes | Typed::No => self.answer(&typed),
            Typed::Cell(cell) => self.play(cell),
            Typed::Hint => self.hint(),
            Typed::Undo if self.bot_table().is_some() => self.undo_against_the_bot(),
            Typed::Undo | Typed::Draw | Typed::Resign if !self.is_playing() => {
                self.say_not_playing()
            }
            Typed::Undo => self.offer(Offer::Undo),
            Typed::Draw => self.offer(Offer::Draw),
            Typed::Resign => self.request(Request::Resign),
            Typed::Rematch => self.rematch(),
            Typed::Say(text) => self.request(Request::Chat { text }),
            Typed::Level(choice) => self.level(choice),
            Typed::Lobby => self.ask_for_lobby(),
            Typed::Top => self.request(Request::Top),
            Typed::New(..) | Typed::Bot | Typed::Watch(_) | Typed::Replay(_)
                if self.is_playing_a_person() =>
            {
                self.print(FINISH_FIRST);
            }
            Typed::New(rules, clock) => self.new_game(rules, clock),
            Typed::Bot => self.take_the_bot(),
            Typed::Replay(ply) => self.replay(ply),
            Typed::Watch(_) if self.is_playing() => self.print(FINISH_FIRST),
            Typed::Watch(game) => {
                self.stand_up();
                if self.input == Input::Terminal {
                    self.wishes.goal = Goal::Watch(None);
                }
                self.request(Request::Watch { game });
            }
        }
    }

    /// Enter, `yes` and `no` answer whatever the prompt asks.
    fn answer(&mut self, typed: &Typed) {
        let agrees = *typed != Typed::No;
        match &mut self.phase {
            Phase::Lobby if !agrees => self.effects.push(Effect::Quit),
            Phase::Lobby if self.wishes.goal == Goal::Play => self.new_game(None, None),
            Phase::Lobby => self.ask_for_lobby(),
            Phase::Seeking { seek, is_queued: true, .. } if agrees && seek.room.is_none() => {
                self.take_the_bot();
            }
            Phase::Seeking { .. } => {}
            Phase::Seated(table) if table.is_found_again => {
                table.is_found_again = false;
                if !agrees {
                    self.print("You resign that game.");
                    self.seek_afresh(self.wishes.seek.clone());
                }
            }
            Phase::Seated(table) if table.you.is_none() => {
                if table.ending.is_some() {
                    self.stand_up();
                    self.ask_for_lobby();
                }
            }
            Phase::Seated(table) if table.ending.is_some() => {
                let has_left = table.rematch == Rematch::Off;
                let made_do =
                    table.level.is_some() && self.wishes.seek.opponent != Some(Opponent::Bot);
                match agrees {
                    true if has_left || made_do => self.new_game(None, None),
                    true => self.rematch(),
                    false => self.effects.push(Effect::Quit),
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
        if !table.awaits_our_move() {
            let text = format!("It is not your turn: wait for {}.", table.opponent());
            return self.print(text);
        }
        if let Err(reason) = table.game.position().after(cell) {
            return self.print(format!("{reason}."));
        }
        (table.sent, table.remark) = (Some(cell), None);
        let ply = u16::try_from(table.game.moves().len() + 1).ok();
        self.thinking = None;
        self.send(Request::Move { cell, ply });
    }

    /// Makes an offer, or accepts the one that stands.
    fn offer(&mut self, what: Offer) {
        if let Some(table) = self.table_mut().filter(|table| table.level.is_none()) {
            table.offering = Some(what).filter(|_| table.offer != Some(what));
            if what == Offer::Rematch {
                table.rematch = Rematch::Asked;
            }
        }
        self.request(match what {
            Offer::Draw => Request::Draw,
            Offer::Undo => Request::Undo,
            Offer::Rematch => Request::Rematch,
        });
    }

    fn rematch(&mut self) {
        match self.table() {
            _ if self.is_playing() => self.print(FINISH_FIRST),
            Some(table) if table.you.is_some() && table.level.is_some() => self.rematch_the_bot(),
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
