//! Tournaments as a player or an organiser follows them: the commands, and news of each change.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use inarow_protocol::v2::{
    AboutTournament, Entrant, Format, Pairing, Request, Stage, Tournament, TournamentId,
};

use super::answers::Then;
use super::events::LONGEST_COUNTDOWN;
use super::{Goal, Session};
use crate::drawing::BOLD;
use crate::terminal::listings::tournament::{pairings, place, points, progress, standings, terms};
use crate::terminal::typed::TournamentVerb;
use crate::terminal::wording;
use crate::words;

const MOST_KNOWN: usize = 32;

#[derive(Default)]
pub(super) struct Tournaments {
    /// Each as we last heard of it, and when that was.
    known: BTreeMap<TournamentId, (Tournament, Instant)>,
}

impl Tournaments {
    /// The newest first.
    fn all(&self) -> impl Iterator<Item = &Tournament> {
        self.known.values().rev().map(|(tournament, _)| tournament)
    }

    pub(super) fn running(&self) -> Option<&Tournament> {
        self.all().find(|it| it.state == Stage::Running)
    }
}

impl Session {
    fn our_line<'a>(&self, it: &'a Tournament) -> Option<&'a Entrant> {
        it.players.iter().find(|player| player.name == self.welcome.name)
    }

    fn is_in(&self, it: &Tournament) -> bool {
        it.state != Stage::Finished && self.our_line(it).is_some_and(|us| !us.withdrawn)
    }

    /// The tournament whose games we wait for.
    pub(super) fn entered(&self) -> Option<&Tournament> {
        self.tournaments.all().find(|it| self.is_in(it))
    }

    pub(super) fn has_a_tournament_to_start(&self) -> bool {
        self.welcome.organiser && self.entered().is_some_and(|it| it.state == Stage::Open)
    }

    pub(super) fn on_tournament_verb(&mut self, verb: TournamentVerb, id: Option<TournamentId>) {
        let newest = |fits: fn(&&Tournament) -> bool| self.tournaments.all().find(fits);
        let meant = match verb {
            TournamentVerb::Enter => newest(|it| it.state != Stage::Finished),
            TournamentVerb::Start => newest(|it| it.state == Stage::Open),
            _ => self.entered(),
        };
        let Some(id) = id.or(meant.or(newest(|_| true)).map(|it| it.tournament)) else {
            return self.list_tournaments();
        };
        let about = AboutTournament::new(id);
        let show = |as_cross_table| Then::ShowTournament { id, as_cross_table, answer: None };
        match verb {
            TournamentVerb::Enter if self.entered().is_some_and(|it| it.tournament == id) => {
                self.print(format!("You are in tournament {id} already."));
            }
            TournamentVerb::Enter => self.request(Request::Enter(about)),
            TournamentVerb::Withdraw => self.request(Request::Withdraw(about)),
            TournamentVerb::Start => self.request(Request::StartTournament(about)),
            TournamentVerb::Stop => {
                let told = Then::Say(format!("Tournament {id} pairs nobody any more."));
                self.request_then(Request::StopTournament(about), told);
            }
            TournamentVerb::Standings => self.request_then(Request::Tournament(about), show(false)),
            TournamentVerb::Cross => self.request_then(Request::Tournament(about), show(true)),
        }
    }

    pub(super) fn list_tournaments(&mut self) {
        self.request_then(Request::Tournaments, Then::ShowTournaments(String::new()));
    }

    /// The lobby tells of one tournament in full, and only lists the others.
    pub(super) fn on_tournament_list(&mut self, listed: &[Tournament]) {
        let known = &mut self.tournaments.known;
        // A server that keeps no file forgets them when it stops.
        known.retain(|id, _| listed.iter().any(|it| it.tournament == *id));
        let is_news = |it: &&Tournament| match known.get(&it.tournament) {
            Some((old, _)) => old.state != it.state,
            None => it.state != Stage::Finished,
        };
        let news: Vec<_> = listed.iter().filter(is_news).take(MOST_KNOWN).collect();
        for it in news {
            self.send(Request::Tournament(AboutTournament::new(it.tournament)));
        }
    }

    pub(super) fn on_tournament(&mut self, new: Tournament) {
        let known = &mut self.tournaments.known;
        let old = known.insert(new.tournament, (new.clone(), self.now)).map(|(old, _)| old);
        if known.len() > MOST_KNOWN {
            known.pop_first();
        }
        let (id, was_in) = (new.tournament, old.as_ref().is_some_and(|old| self.is_in(old)));
        if self.is_in(&new) && !was_in {
            self.settings.goal = Goal::Lobby;
            // A game against a person is played out, but a seek or the bot would keep us from ours.
            if self.is_seeking() || self.bot_table().is_some() {
                self.go_to_the_lobby();
            }
            self.notify(format!(
                "You are in tournament {id} ({}).\nYour games start by themselves.",
                terms(&new)
            ));
        } else if was_in && !self.is_in(&new) && new.state != Stage::Finished {
            self.notify(format!(
                "You are no longer paired in tournament {id}. To come back: enter"
            ));
        }
        let news = match &old {
            Some(old) => self.change(old, &new),
            None => self.announcement(&new),
        };
        news.into_iter().for_each(|text| self.notify(text));
        if old.is_some_and(|old| old.round < new.round) {
            self.answer_the_call(&new);
        }
    }

    /// A round has begun while we play some other game.
    fn answer_the_call(&mut self, it: &Tournament) {
        let is_elsewhere = self.table().is_some_and(|t| t.is_playing() && t.tournament.is_none());
        if !is_elsewhere || self.our_pairing(it).is_none_or(|game| game.o.is_none() || game.over) {
            return;
        }
        let call = format!("{BOLD}Round {} has begun, and your game is waiting.{BOLD:#}", it.round);
        if self.is_playing_a_person() {
            self.notify(format!("{call} It starts when this one is over."));
        } else {
            self.print(format!("{call} You leave the bot."));
            self.stand_up();
        }
    }

    fn our_pairing<'a>(&self, it: &'a Tournament) -> Option<&'a Pairing> {
        let (us, _) =
            (0..).zip(&it.players).find(|(_, player)| player.name == self.welcome.name)?;
        let mut round = it.pairings.iter().filter(|pairing| pairing.round == it.round);
        round.find(|game| game.x == us || game.o == Some(us))
    }

    fn announcement(&self, it: &Tournament) -> Option<String> {
        let mut text = format!(
            "Tournament {} ({}) is {}.\nType {BOLD}enter{BOLD:#} to play in it.",
            it.tournament,
            terms(it),
            if it.state == Stage::Open { "open" } else { "under way" }
        );
        if self.welcome.organiser && it.state == Stage::Open {
            text += &format!("\nOnce the players have entered, type {BOLD}start{BOLD:#}.");
        }
        (it.state != Stage::Finished && !it.stopping && !self.is_in(it)).then_some(text)
    }

    fn change(&self, old: &Tournament, new: &Tournament) -> Option<String> {
        let id = new.tournament;
        if !self.welcome.organiser && self.our_line(new).is_none() || self.is_playing() {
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
        self.welcome.organiser.then(|| self.comings_and_goings(old, new)).flatten()
    }

    fn final_standings(&self, it: &Tournament) -> String {
        let ours = self.our_line(it).map(|us| {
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
        match self.our_pairing(it) {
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
        let others = new.players.iter().filter(|it| it.name != self.welcome.name);
        let told: Vec<String> = (others.filter(has_changed))
            .map(|it| format!("{} {}", it.name, if it.withdrawn { "is out" } else { "enters" }))
            .collect();
        let count = new.players.iter().filter(|it| !it.withdrawn).count();
        let players = words::count(count as u64, "player");
        (!told.is_empty())
            .then(|| format!("Tournament {}: {} ({players}).", new.tournament, told.join(", ")))
    }

    /// The time until the next round of the tournament that we are in, during a pause.
    pub(super) fn until_next_round(&self) -> Option<Duration> {
        let (it, heard_at) = self.tournaments.known.get(&self.entered()?.tournament)?;
        let pause = Duration::from_millis(it.next_round_ms?).min(LONGEST_COUNTDOWN);
        Some(pause.saturating_sub(self.now - *heard_at))
    }

    pub(super) fn tournament_prompt(&self) -> Option<String> {
        let it = self.entered()?;
        let state = match (it.state, self.until_next_round()) {
            (Stage::Open, _) => "waiting for the start".into(),
            _ if it.stopping => "waiting for the last games to end".into(),
            (_, Some(pause)) => format!("next round in {}", wording::minutes(pause)),
            _ if it.format == Format::Arena => "waiting for an opponent".into(),
            _ => format!("waiting for round {} to end", it.round),
        };
        Some(format!("Tournament {}: {state}", it.tournament))
    }
}
