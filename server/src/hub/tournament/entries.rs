//! Entering a tournament and leaving it, by a player's own wish or by the organiser's.

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{ErrorCode, Format, SetEntry, Stage, TournamentId};

use super::{Entrant, Entry, Tournament};
use crate::hub::context::Context;
use crate::hub::organiser::nobody_called;
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::{ConnId, Hub, MemberId};
use crate::limits::{MAX_ENTRANTS, MAX_ROUND_ROBIN};

impl Tournament {
    /// Whether players cannot enter it by themselves.
    pub(super) fn is_closed(&self) -> bool {
        let head = &self.saved.head;
        head.invited || self.is(Format::Knockout) && head.stage != Stage::Open
    }

    /// Whether it takes all of its players' time, so that they can be in no other that does.
    fn is_exclusive(&self) -> bool {
        !self.is_finished() && !self.saved.head.manual && !self.saved.head.held
    }

    fn is_knocked_out(&self, at: usize) -> bool {
        self.is(Format::Knockout) && self.saved.bracket().iter().any(|tie| tie.loser() == Some(at))
    }

    fn has_player(&self, member: MemberId) -> bool {
        let at = self.entrant_of(member);
        at.is_some_and(|at| !self.saved.entries[at].withdrawn && !self.is_knocked_out(at))
    }

    /// A game in progress is still played out.
    fn withdraw(&mut self, at: usize, context: &mut Context) {
        self.change_entry(at, context, |entry| {
            (entry.withdrawn, entry.missed, entry.left_out) = (true, None, false);
        });
    }

    pub(super) fn take_back(&mut self, at: usize, context: &mut Context) {
        self.change_entry(at, context, |entry| {
            (entry.withdrawn, entry.missed, entry.left_out) = (false, None, false);
        });
    }

    pub(super) fn add_entry(&mut self, entry: Entry, context: &mut Context) {
        self.entrants.push(Entrant::new(&entry));
        self.saved.entries.push(entry);
        self.take_back(self.entrants.len() - 1, context);
    }
}

impl Hub {
    pub(in crate::hub) fn enter(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        self.change_tournament(conn, id, |hub, tournament| {
            let (guest, head) = (&hub.guests[conn], &tournament.saved.head);
            let member = guest.member.ok_or_else(|| {
                Refusal::not_allowed("a tournament needs a name with a key: say hello with one")
            })?;
            hub.context.readers.check(conn, head.rules, Some(head.start))?;
            let has_place = match head.stage {
                Stage::Open => tournament.entrant_of(member).is_some(),
                _ => tournament.has_player(member),
            };
            if tournament.is_closed() && !has_place {
                let message = format!("{} takes no more entries: ask the organiser", head.title());
                return Err(Refusal::not_allowed(message));
            }
            let entry =
                Entry { member, name: guest.name.clone(), kind: guest.kind, ..Entry::default() };
            let at = hub.admit_entry(tournament, entry)?;
            tournament.entrants[at].conn = Some(conn);
            Ok(())
        })
    }

    pub(in crate::hub) fn withdraw(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        self.change_tournament(conn, id, |hub, tournament| {
            let at = hub.guests[conn].member.and_then(|member| tournament.entrant_of(member));
            let message = format!("you have not entered {}", tournament.title());
            tournament.withdraw(at.ok_or_else(|| Refusal::not_allowed(message))?, &mut hub.context);
            Ok(())
        })
    }

    pub(in crate::hub) fn set_entry(&mut self, conn: ConnId, asked: &SetEntry) -> Handled {
        let member = self.context.store_and_read()?.members_called(&asked.name)?.into_iter().next();
        let member = member.ok_or_else(|| nobody_called(&asked.name))?;
        self.change_tournament(conn, asked.tournament, |hub, tournament| {
            let (name, title) = (quoted(&member.name), tournament.title());
            let at = tournament.entrant_of(member.id);
            let not_in = || Refusal::not_allowed(format!("{name} is not in {title}"));
            if asked.withdrawn {
                tournament.withdraw(at.ok_or_else(not_in)?, &mut hub.context);
            } else if !asked.left_out {
                let (member, name, kind) = (member.id, member.name, member.kind);
                hub.admit_entry(tournament, Entry { member, name, kind, ..Entry::default() })?;
            } else if tournament.is(Format::Swiss) || tournament.is(Format::RoundRobin) {
                let at =
                    at.filter(|&at| !tournament.saved.entries[at].withdrawn).ok_or_else(not_in)?;
                tournament.change_entry(at, &mut hub.context, |entry| entry.left_out = true);
            } else {
                let message = "only a Swiss or a round robin has rounds to sit out: withdraw them";
                return Err(Refusal::not_allowed(message));
            }
            Ok(())
        })
    }

    /// Enters a member, or takes one back, and gives their index.
    fn admit_entry(&mut self, tournament: &mut Tournament, entry: Entry) -> Handled<usize> {
        let (head, known) = (&tournament.saved.head, tournament.entrant_of(entry.member));
        let most = if tournament.is(Format::RoundRobin) { MAX_ROUND_ROBIN } else { MAX_ENTRANTS };
        let is_in_the_bracket =
            known.is_some_and(|at| tournament.saved.entries[at].reached >= head.round);
        if !tournament.has_player(entry.member) {
            self.check_has_time(tournament, &entry)?;
        }
        if head.stopping {
            return Err(Refusal::not_allowed(format!("{} starts no more games", head.title())));
        } else if tournament.is(Format::Knockout) && head.round > 0 && !is_in_the_bracket {
            let message =
                format!("round {} has been drawn without {}", head.round, quoted(&entry.name));
            return Err(Refusal::not_allowed(message));
        } else if known.is_none() && tournament.entrants.len() >= most {
            let message = format!("{} has its {most} players", head.title());
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        let rating = self.context.store_and_read()?.rating(entry.member, head.rules)?;
        tournament.mend(&mut self.context, |tournament, context| match known {
            Some(at) => tournament.take_back(at, context),
            None => tournament.add_entry(Entry { rating, ..entry }, context),
        });
        Ok(known.unwrap_or(tournament.entrants.len() - 1))
    }

    pub(super) fn check_has_time(&self, tournament: &Tournament, entry: &Entry) -> Handled {
        let mut others = self.tournaments.values().filter(|it| it.is_exclusive());
        match others.find(|it| it.has_player(entry.member)).filter(|_| tournament.is_exclusive()) {
            Some(other) => Err(Refusal::not_allowed(format!(
                "{} is in {}, and must withdraw from that first",
                quoted(&entry.name),
                other.title()
            ))),
            None => Ok(()),
        }
    }

    pub(in crate::hub) fn withdraw_everywhere(&mut self, member: MemberId) {
        for tournament in self.tournaments.values_mut().filter(|it| !it.is_finished()) {
            if let Some(at) = tournament.entrant_of(member) {
                tournament.withdraw(at, &mut self.context);
            }
        }
    }
}
