//! A change in a tournament, in words for one reader.

use std::collections::BTreeMap;

use inarow_protocol::v2::{Entrant, Format, Pairing, Stage, Tournament, Welcome};

use crate::drawing::BOLD;
use crate::terminal::listings::tournament::{pairings, place, points, progress, standings, terms};
use crate::words;

/// The player, as the server has welcomed them.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub(super) &'a Welcome);

impl Reader<'_> {
    fn line<'a>(&self, it: &'a Tournament) -> Option<&'a Entrant> {
        it.players.iter().find(|player| player.name == self.0.name)
    }

    pub(super) fn is_in(&self, it: &Tournament) -> bool {
        it.state != Stage::Finished && self.line(it).is_some_and(|us| !us.withdrawn)
    }

    pub(super) fn pairing<'a>(&self, it: &'a Tournament) -> Option<&'a Pairing> {
        let (us, _) = (0..).zip(&it.players).find(|(_, player)| player.name == self.0.name)?;
        let mut round = it.pairings.iter().filter(|pairing| pairing.round == it.round);
        round.find(|game| game.x == us || game.o == Some(us))
    }

    /// Says that we were withdrawn for missing a game, while we can still enter again.
    pub(super) fn missed(&self, it: &Tournament) -> Option<String> {
        let round =
            self.line(it)?.missed.filter(|_| it.state != Stage::Finished && !it.stopping)?;
        let what = if round == 0 { "a game".into() } else { format!("round {round}") };
        Some(format!(
            "You missed {what} of tournament {}, and are no longer paired.\n\
             To play on with your points: {BOLD}enter{BOLD:#}",
            it.tournament
        ))
    }

    pub(super) fn announcement(&self, it: &Tournament) -> Option<String> {
        let mut text = format!(
            "Tournament {} ({}) is {}.\nType {BOLD}enter{BOLD:#} to play in it.",
            it.tournament,
            terms(it),
            if it.state == Stage::Open { "open" } else { "under way" }
        );
        if self.0.organiser && it.state == Stage::Open {
            text += &format!("\nOnce the players have entered, type {BOLD}start{BOLD:#}.");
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
        let id = new.tournament;
        if !self.0.organiser && self.line(new).is_none() || is_playing {
            let has_finished = new.state == Stage::Finished && old.state != new.state;
            return has_finished
                .then(|| format!("Tournament {id} is over. To see it: standings {id}"));
        }
        if new.state == Stage::Finished {
            return (old.state != new.state).then(|| self.final_standings(new));
        }
        if new.round > old.round {
            return self.new_round(new);
        }
        if new.next_round_ms.is_some_and(|ms| ms > 0) && old.next_round_ms.is_none() {
            return Some(format!("\n{}", standings(new)));
        }
        if new.state != old.state {
            return Some(format!("Tournament {id} has started."));
        }
        self.0.organiser.then(|| self.comings_and_goings(old, new)).flatten()
    }

    fn final_standings(&self, it: &Tournament) -> String {
        let ours = self.line(it).map(|us| {
            let (place, points) = (place(it, us), points(us.points));
            format!(
                "\n{BOLD}You are number {place} of {}, with {points}.{BOLD:#}",
                it.players.len()
            )
        });
        format!("\n{}{}\nFor every result: cross", standings(it), ours.unwrap_or_default())
    }

    /// One who has a game in it hears of that instead.
    fn new_round(&self, it: &Tournament) -> Option<String> {
        let mut text = format!("\nTournament {}, {}.", it.tournament, progress(it));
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
        (!told.is_empty())
            .then(|| format!("Tournament {}: {} ({players}).", new.tournament, told.join(", ")))
    }
}
