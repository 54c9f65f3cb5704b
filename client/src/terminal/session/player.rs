//! Who the player is at this server, and what they have asked for.

use inarow_protocol::v2::{Start, Welcome};
use inarow_protocol::{Clock, Opponent, Rules};

use super::output::Output;
use crate::terminal::settings::{Goal, Settings};
use crate::terminal::typed::GameTerms;
use crate::terminal::wording;

pub(super) struct Player {
    pub(super) settings: Settings,
    /// Our name as the server knows it, and the house's game.
    pub(super) welcome: Welcome,
}

impl Player {
    /// The rules of a game that is sought with these.
    pub(super) fn rules_for(&self, asked: Option<Rules>) -> Rules {
        asked.or(self.welcome.rules).unwrap_or_default()
    }

    /// Whether the player would rather meet a person than the bot, and anyone will do.
    pub(super) fn wants_company(&self) -> bool {
        self.settings.seek.opponent != Some(Opponent::Bot) && self.settings.seek.room.is_none()
    }

    /// Makes these the terms of the games to come, and says whether they can be played.
    pub(super) fn want(&mut self, terms: GameTerms, keeps_side: bool, out: &mut Output) -> bool {
        let GameTerms { rules, clock, side, start } = terms;
        let fault = self.rules_for(rules.or(self.settings.seek.rules)).swap2_fault();
        if let Some(fault) = fault.filter(|_| start == Some(Start::Swap2)) {
            out.print(format!("! {fault}. Try new standard swap2."));
            return false;
        }
        point_out_slip(clock, out);
        let seek = &mut self.settings.seek;
        let kept_side = seek.side.filter(|_| keeps_side);
        let kept_start = seek.start.filter(|_| seek.opening.is_none() && fault.is_none());
        (seek.rules, seek.clock) = (rules.or(seek.rules), clock.or(seek.clock));
        (seek.side, seek.start, seek.opening) = (side.or(kept_side), start.or(kept_start), None);
        if self.settings.goal != Goal::Lobby {
            self.settings.goal = Goal::Play;
        }
        true
    }

    /// Says that the player has another name, once there is nothing more to scroll it away.
    pub(super) fn tell_of_renaming(&mut self, out: &mut Output) {
        if let Some(asked) = self.settings.name_taken.take() {
            out.print(format!(
                "The name {asked} is someone else's here, so you are {}.\n\
                 To choose another: --name. If it is yours, type code on your other device\n\
                 or ask the organiser, and join with --code.",
                self.welcome.name
            ));
        }
    }

    pub(super) fn introduce_the_lobby(&self, out: &mut Output) {
        let Welcome { name, rules, clock, start, organiser, closed, .. } = &self.welcome;
        let mut text = format!("You are in the lobby, as {name}.");
        let house = wording::terms(*rules, *clock, *start);
        text.extend((!house.is_empty()).then(|| format!(" The house plays {house}.")));
        text += if *organiser {
            "\nType: who, say TEXT, create swiss (a tournament), new (a game), help organiser."
        } else {
            "\nType: who, say TEXT, challenge NAME, new (any opponent), help club."
        };
        if *organiser && *closed {
            text += "\nThe server is closed to new names. To let them in: open";
        }
        out.print(text);
    }
}

/// Warns of a clock that was probably meant in minutes.
pub(super) fn point_out_slip(clock: Option<Clock>, out: &mut Output) {
    if let Some(note) = wording::minutes_slip(clock) {
        out.print(format!("! {note}."));
    }
}
