//! Tournaments as a player or an organiser follows them.

mod news;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use inarow_protocol::v2::{
    AboutTournament, CreateTournament, Format, Request, Stage, Tournament, TournamentId, Welcome,
};

use self::news::Reader;
use super::output::{LONGEST_COUNTDOWN, Output, Purpose};
use super::place::Place;
use super::player::point_out_slip;
use crate::drawing::BOLD;
use crate::terminal::listings::tournament::terms;
use crate::terminal::typed::TournamentVerb;
use crate::terminal::wording;

const MOST_KNOWN: usize = 32;

#[derive(Default)]
pub(super) struct Tournaments {
    /// Each as we last heard of it, and when that was.
    known: BTreeMap<TournamentId, (Tournament, Instant)>,
    /// The request for a tournament, until it is answered.
    pub(super) creating: Option<CreateTournament>,
}

impl Tournaments {
    /// The newest first.
    fn all(&self) -> impl Iterator<Item = &Tournament> {
        self.known.values().rev().map(|(tournament, _)| tournament)
    }

    pub(super) fn running(&self) -> Option<&Tournament> {
        self.all().find(|it| it.state == Stage::Running)
    }

    /// The tournament whose games we wait for.
    pub(super) fn entered(&self, we: &Welcome) -> Option<&Tournament> {
        self.all().find(|it| Reader(we).is_in(it))
    }

    pub(super) fn have_one_to_start(&self, we: &Welcome) -> bool {
        we.organiser && self.entered(we).is_some_and(|it| it.state == Stage::Open)
    }

    /// The same terms again, while no answer has come, ask for the same tournament.
    pub(super) fn create(&mut self, terms: CreateTournament, out: &mut Output) {
        point_out_slip(terms.clock, out);
        let unanswered = self.creating.take().filter(|sent| sent.clone().once(None) == terms);
        let request = unanswered.unwrap_or_else(|| terms.once(fastrand::u64(..)));
        out.send(self.creating.insert(request).clone(), Purpose::Create);
    }

    /// With no number, it is about the tournament that the player most likely means.
    pub(super) fn obey(
        &self,
        verb: TournamentVerb,
        id: Option<TournamentId>,
        we: &Welcome,
        out: &mut Output,
    ) {
        let newest = |fits: fn(&&Tournament) -> bool| self.all().find(fits);
        let meant = match verb {
            TournamentVerb::Enter => newest(|it| it.state != Stage::Finished),
            TournamentVerb::Start => newest(|it| it.state == Stage::Open),
            _ => self.entered(we),
        };
        let Some(id) = id.or(meant.or(newest(|_| true)).map(|it| it.tournament)) else {
            out.send(Request::Tournaments, Purpose::List);
            return;
        };
        let about = AboutTournament::new(id);
        let (request, purpose) = match verb {
            TournamentVerb::Enter if self.entered(we).is_some_and(|it| it.tournament == id) => {
                return out.print(format!("You are in tournament {id} already."));
            }
            TournamentVerb::Enter => (Request::Enter(about), Purpose::Command),
            TournamentVerb::Withdraw => (Request::Withdraw(about), Purpose::Command),
            TournamentVerb::Start => (Request::StartTournament(about), Purpose::Command),
            TournamentVerb::Stop => {
                let done = format!("Tournament {id} pairs nobody any more.");
                (Request::StopTournament(about), Purpose::Say(done))
            }
            TournamentVerb::Standings => (Request::Tournament(about), Purpose::List),
            TournamentVerb::Cross => (Request::Tournament(about), Purpose::CrossTable),
        };
        out.send(request, purpose);
    }

    /// The lobby tells of one tournament in full, and only lists the others.
    pub(super) fn on_list(&mut self, listed: &[Tournament], out: &mut Output) {
        let known = &mut self.known;
        // A server that keeps no file forgets them when it stops.
        known.retain(|id, _| listed.iter().any(|it| it.tournament == *id));
        let is_news = |it: &&Tournament| match known.get(&it.tournament) {
            Some((old, _)) => old.state != it.state,
            None => it.state != Stage::Finished,
        };
        let news: Vec<_> = listed.iter().filter(is_news).take(MOST_KNOWN).collect();
        for it in news {
            out.send(Request::Tournament(AboutTournament::new(it.tournament)), Purpose::Quiet);
        }
    }

    /// Tells what has changed, and says whether we have just entered it.
    pub(super) fn on_tournament(
        &mut self,
        new: &Tournament,
        we: &Welcome,
        place: &mut Place,
        out: &mut Output,
    ) -> bool {
        let (id, reader) = (new.tournament, Reader(we));
        let old = self.known.insert(id, (new.clone(), out.now)).map(|(old, _)| old);
        if self.known.len() > MOST_KNOWN {
            self.known.pop_first();
        }
        let (was_in, is_in) =
            (old.as_ref().is_some_and(|old| reader.is_in(old)), reader.is_in(new));
        if is_in && !was_in {
            // A game against a person is played out, but a seek or the bot would keep us from ours.
            if place.is_seeking() || place.bot_table().is_some() {
                place.go_to_the_lobby(out);
            }
            out.notify(format!(
                "You are in tournament {id} ({}).\nYour games start by themselves.",
                terms(new)
            ));
        } else if let Some(text) = reader.missed(new) {
            if old.as_ref().and_then(|old| reader.missed(old)).is_none() {
                out.notify(text);
            }
        } else if was_in && !is_in && new.state != Stage::Finished {
            out.notify(format!("You are no longer paired in tournament {id}. To come back: enter"));
        }
        let news = match &old {
            Some(old) => reader.change(old, new, place.is_playing()),
            None => reader.announcement(new),
        };
        if let Some(text) = news {
            out.notify(text);
        }
        let has_game = reader.pairing(new).is_some_and(|game| game.o.is_some() && !game.over);
        if has_game && old.is_none_or(|old| old.round < new.round) {
            answer_the_call(new.round, place, out);
        }
        is_in && !was_in
    }

    /// The time until the next round of the tournament that we are in, during a pause.
    pub(super) fn until_next_round(&self, we: &Welcome, now: Instant) -> Option<Duration> {
        let (it, heard_at) = self.known.get(&self.entered(we)?.tournament)?;
        let pause = Duration::from_millis(it.next_round_ms?).min(LONGEST_COUNTDOWN);
        Some(pause.saturating_sub(now - *heard_at))
    }

    pub(super) fn prompt(&self, we: &Welcome, now: Instant) -> Option<String> {
        let it = self.entered(we)?;
        let state = match (it.state, self.until_next_round(we, now)) {
            (Stage::Open, _) => "waiting for the start".into(),
            _ if it.stopping => "waiting for the last games to end".into(),
            (_, Some(pause)) => format!("next round in {}", wording::minutes(pause)),
            _ if it.format == Format::Arena => "waiting for an opponent".into(),
            _ => format!("waiting for round {} to end", it.round),
        };
        Some(format!("Tournament {}: {state}", it.tournament))
    }
}

/// A round in which we have a game has begun, perhaps while we play some other.
fn answer_the_call(round: u32, place: &mut Place, out: &mut Output) {
    if !place.table().is_some_and(|table| table.is_playing() && table.tournament.is_none()) {
        return;
    }
    let call = format!("{BOLD}Round {round} has begun, and your game is waiting.{BOLD:#}");
    if place.is_playing_a_person() {
        out.notify(format!("{call} It starts when this one is over."));
    } else {
        out.print(format!("{call} You leave the bot."));
        place.stand_up(out);
    }
}
