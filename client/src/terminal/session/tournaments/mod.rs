//! Tournaments as a player or an organiser follows them.

mod news;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use inarow_protocol::v2::{
    AboutTournament, CreateTournament, Format, Hold, Request, Stage, Tournament, TournamentId,
    Welcome,
};

use self::news::Reader;
use super::desk::look_up_tournament;
use super::output::{Deed, LONGEST_COUNTDOWN, Output, Purpose};
use super::place::Place;
use super::player::point_out_slip;
use crate::drawing::BOLD;
use crate::terminal::listings::tournament::{subject, terms, title};
use crate::terminal::typed::{Entry, TournamentVerb};
use crate::terminal::wording;

const MOST_KNOWN: usize = 32;

#[derive(Default)]
pub(super) struct Tournaments {
    /// Each as we last heard of it, and when that was.
    known: BTreeMap<TournamentId, (Tournament, Instant)>,
    /// The request for a tournament, until it is answered.
    pub(super) creating: Option<CreateTournament>,
}

/// Whether it may be days until its next game.
pub(super) fn is_at_rest(it: &Tournament) -> bool {
    it.waiting || it.manual && it.state == Stage::Open
}

impl Tournaments {
    /// The newest first.
    fn all(&self) -> impl Iterator<Item = &Tournament> {
        self.known.values().rev().map(|(tournament, _)| tournament)
    }

    pub(super) fn running(&self) -> Option<&Tournament> {
        self.all().find(|it| it.state == Stage::Running && !it.waiting)
    }

    /// The tournament that we are in, and of several the one that is being played.
    pub(super) fn entered(&self, we: &Welcome) -> Option<&Tournament> {
        self.all().filter(|it| Reader(we).is_in(it)).min_by_key(|it| is_at_rest(it))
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
            TournamentVerb::Start => newest(|it| it.state == Stage::Open || it.waiting),
            TournamentVerb::Hold => self.running(),
            TournamentVerb::Resume => newest(|it| it.held),
            _ => self.entered(we),
        };
        let Some(id) = self.chosen(id, meant, out) else { return };
        let (about, known) = (AboutTournament::new(id), self.known.get(&id).map(|(it, _)| it));
        let (request, purpose) = match verb {
            TournamentVerb::Enter => match known.filter(|it| Reader(we).is_paired_next(it)) {
                Some(it) => return out.print(format!("You are in {} already.", title(it))),
                None => (Request::Enter(about), Purpose::Command),
            },
            TournamentVerb::Withdraw => (Request::Withdraw(about), Purpose::Command),
            TournamentVerb::Start => return look_up_tournament(id, Deed::Start, out),
            TournamentVerb::Stop => return look_up_tournament(id, Deed::Stop, out),
            TournamentVerb::Hold | TournamentVerb::Resume => {
                let hold = Hold::new(id).held(verb == TournamentVerb::Hold);
                (Request::HoldTournament(hold), Purpose::Command)
            }
            TournamentVerb::Standings => (Request::Tournament(about), Purpose::List),
            TournamentVerb::Cross => (Request::Tournament(about), Purpose::CrossTable),
        };
        out.send(request, purpose);
    }

    pub(super) fn set_entry(
        &self,
        entry: Entry,
        id: Option<TournamentId>,
        name: String,
        out: &mut Output,
    ) {
        if let Some(id) = self.chosen(id, self.all().find(|it| it.state != Stage::Finished), out) {
            look_up_tournament(id, Deed::Entry(entry, name), out);
        }
    }

    /// The number that was typed, the one that is meant, or the newest. With none, they are listed.
    fn chosen(
        &self,
        id: Option<TournamentId>,
        meant: Option<&Tournament>,
        out: &mut Output,
    ) -> Option<TournamentId> {
        let id = id.or(meant.or(self.all().next()).map(|it| it.tournament));
        if id.is_none() {
            out.send(Request::Tournaments, Purpose::List);
        }
        id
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

    /// Tells what has changed, and says whether we now wait for its games.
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
        let has_just_entered = is_in && !was_in && (old.is_some() || !is_at_rest(new));
        // A game against a person is played out, but a seek or the bot would keep us from ours.
        if has_just_entered
            && !is_at_rest(new)
            && (place.is_seeking() || place.bot_table().is_some())
        {
            place.go_to_the_lobby(out);
        }
        if is_in && !was_in {
            out.notify(format!(
                "You are in {} ({}).\nYour games start by themselves.",
                title(new),
                terms(new)
            ));
        } else if let Some(text) = reader.missed(new) {
            if old.as_ref().and_then(|old| reader.missed(old)).is_none() {
                out.notify(text);
            }
        } else if was_in && !is_in && new.state != Stage::Finished {
            out.notify(reader.exit(new));
        }
        let news = match &old {
            Some(old) => reader.change(old, new, place.is_playing()),
            None => reader.announcement(new),
        };
        if let Some(text) = news {
            out.notify(text);
        }
        let has_game = reader.pairing(new).is_some_and(|game| game.o.is_some() && !game.over);
        let game_in = |it: &Tournament| reader.pairing(it)?.game;
        if has_game && new.round > 0 && old.is_none_or(|old| game_in(&old) != game_in(new)) {
            answer_the_call(new.round, place, out);
        }
        has_just_entered
    }

    /// The time until its next round, during a pause.
    pub(super) fn until_next_round(&self, it: &Tournament, now: Instant) -> Option<Duration> {
        let (_, heard_at) = self.known.get(&it.tournament)?;
        let pause = Duration::from_millis(it.next_round_ms?).min(LONGEST_COUNTDOWN);
        Some(pause.saturating_sub(now - *heard_at))
    }

    pub(super) fn prompt(&self, it: &Tournament, now: Instant) -> String {
        let state = match (it.state, self.until_next_round(it, now)) {
            (Stage::Open, _) => "waiting for the start".into(),
            _ if it.stopping => "waiting for the last games to end".into(),
            _ if it.held => "on hold".into(),
            _ if it.waiting => format!("waiting for the start of round {}", it.round + 1),
            (_, Some(pause)) => format!("next round in {}", wording::minutes(pause)),
            _ if it.format == Format::Arena => "waiting for an opponent".into(),
            _ => format!("waiting for round {} to end", it.round),
        };
        format!("{}: {state}", subject(it))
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
