//! A change in a tournament, in words for one reader.

use std::collections::BTreeMap;

use inarow_protocol::v2::{Absence, Entrant, Format, Pairing, Stage, Tournament, Welcome};

use crate::drawing::BOLD;
use crate::terminal::listings::tournament::{
    pairings, points, progress, standings, subject, terms, title,
};
use crate::words;

/// The player, as the server has welcomed them.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub(super) &'a Welcome);

impl Reader<'_> {
    fn line<'a>(&self, it: &'a Tournament) -> Option<&'a Entrant> {
        it.players.iter().find(|player| player.name == self.0.name)
    }

    pub(super) fn is_in(&self, it: &Tournament) -> bool {
        it.state != Stage::Finished
            && !self.is(Absence::KnockedOut, it)
            && self.line(it).is_some_and(|us| !us.withdrawn)
    }

    pub(super) fn is_paired_next(&self, it: &Tournament) -> bool {
        self.is_in(it) && !self.is(Absence::LeftOut, it)
    }

    fn is(&self, absence: Absence, it: &Tournament) -> bool {
        self.line(it).is_some_and(|us| us.absence == Some(absence))
    }

    /// Says that we are no longer in it.
    pub(super) fn exit(&self, it: &Tournament) -> String {
        if it.closed {
            return format!("You are out of {}.", title(it));
        }
        format!("You are no longer paired in {}. To come back: {}", title(it), command("enter", it))
    }

    pub(super) fn pairing<'a>(&self, it: &'a Tournament) -> Option<&'a Pairing> {
        let (us, _) = (0..).zip(&it.players).find(|(_, player)| player.name == self.0.name)?;
        let mut round = it.pairings.iter().rev().filter(|pairing| pairing.round == it.round);
        round.find(|game| game.x == us || game.o == Some(us))
    }

    /// Says that we were withdrawn for missing a game, while we can still enter again.
    pub(super) fn missed(&self, it: &Tournament) -> Option<String> {
        let round =
            self.line(it)?.missed.filter(|_| it.state != Stage::Finished && !it.stopping)?;
        let what = if round == 0 { "a game".into() } else { format!("round {round}") };
        let remedy = if it.closed {
            "To play on, ask the organiser.".into()
        } else {
            format!("To play on with your points: {}", command("enter", it))
        };
        Some(format!("You missed {what} of {}, and are no longer paired.\n{remedy}", title(it)))
    }

    pub(super) fn announcement(&self, it: &Tournament) -> Option<String> {
        let state = if it.state == Stage::Open { "open" } else { "under way" };
        let mut text = format!("{} ({}) is {state}.", subject(it), terms(it));
        if !it.closed {
            text += &format!("\nType {} to play in it.", command("enter", it));
        }
        if self.0.organiser && (it.state == Stage::Open || it.waiting) {
            text += &format!("\nOnce the players are ready, type {}.", command("start", it));
        }
        let is_news = !self.is_in(it) && self.missed(it).is_none();
        (it.state != Stage::Finished && !it.stopping && is_news).then_some(text)
    }

    pub(super) fn change(
        &self,
        old: &Tournament,
        new: &Tournament,
        is_playing: bool,
    ) -> Option<String> {
        let (id, subject) = (new.tournament, subject(new));
        if !self.0.organiser && self.line(new).is_none() || is_playing {
            let has_finished = new.state == Stage::Finished && old.state != new.state;
            return has_finished.then(|| format!("{subject} is over. To see it: standings {id}"));
        }
        if new.state == Stage::Finished {
            let is_news = old.state != new.state || old.corrections != new.corrections;
            return is_news.then(|| self.final_standings(new));
        }
        if new.round > old.round {
            return self.new_round(new);
        }
        if new.next_round_ms.is_some_and(|ms| ms > 0) && old.next_round_ms.is_none() {
            return Some(format!("\n{}", standings(new)));
        }
        if new.held != old.held {
            let remedy = if self.0.organiser {
                format!(" To go on: {}", command("resume", new))
            } else {
                String::new()
            };
            return Some(if new.held {
                format!("{subject} is on hold.{remedy}")
            } else {
                format!("{subject} goes on.")
            });
        }
        if new.waiting && !old.waiting {
            let next = format!("\nWhen the players are ready: {}", command("start", new));
            return Some(format!(
                "\n{}{}",
                standings(new),
                if self.0.organiser { &next } else { "" }
            ));
        }
        if new.state != old.state {
            let how = if old.state == Stage::Open { "has started" } else { "is under way again" };
            return Some(format!("{subject} {how}."));
        }
        if self.is(Absence::LeftOut, new) && !self.is(Absence::LeftOut, old) {
            return Some(format!("You sit the next round of {} out.", title(new)));
        }
        self.0.organiser.then(|| self.comings_and_goings(old, new)).flatten()
    }

    fn final_standings(&self, it: &Tournament) -> String {
        let ours = self.line(it).map(|us| {
            let score = if it.ties.is_empty() {
                format!(", with {}", points(us.points))
            } else {
                String::new()
            };
            format!("\n{BOLD}You are number {} of {}{score}.{BOLD:#}", us.place, it.players.len())
        });
        format!("\n{}{}\nFor every result: cross", standings(it), ours.unwrap_or_default())
    }

    /// One who has a game in it hears of that instead.
    fn new_round(&self, it: &Tournament) -> Option<String> {
        let mut text = format!("\n{}, {}.", subject(it), progress(it));
        match self.pairing(it) {
            Some(game) if game.o.is_some() => return Some(text),
            Some(_) if it.format == Format::Swiss => text += " You have the bye, and its point.",
            Some(_) => text += " You have no game in it.",
            None => {}
        }
        Some(format!("{text}\n{}\nTo follow a game: watch N", pairings(it)?))
    }

    fn comings_and_goings(&self, old: &Tournament, new: &Tournament) -> Option<String> {
        let before: BTreeMap<_, _> =
            old.players.iter().map(|it| (&it.name, it.withdrawn)).collect();
        let has_changed = |it: &&Entrant| before.get(&it.name) != Some(&it.withdrawn);
        let others = new.players.iter().filter(|it| it.name != self.0.name);
        let told: Vec<String> = (others.filter(has_changed))
            .map(|it| format!("{} {}", it.name, if it.withdrawn { "is out" } else { "enters" }))
            .collect();
        let count = new.players.iter().filter(|it| !it.withdrawn).count();
        let players = words::count(count as u64, "player");
        (!told.is_empty()).then(|| format!("{}: {} ({players}).", subject(new), told.join(", ")))
    }
}

/// A command about it, with its number if its title does not show that.
fn command(word: &str, it: &Tournament) -> String {
    let number = it.name.as_ref().map(|_| format!(" {}", it.tournament)).unwrap_or_default();
    format!("{BOLD}{word}{number}{BOLD:#}")
}
