//! The organiser opens, starts, holds and stops a tournament.

use inarow_protocol::v2::{CreateTournament, ErrorCode, Format, Hold, Stage, TournamentId};

use super::terms::checked_head;
use super::view::Detail;
use super::{Entry, SavedTournament, Tournament};
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::{ConnId, Hub};
use crate::limits::MAX_TOURNAMENTS;

impl Hub {
    pub(in crate::hub) fn create_tournament(
        &mut self,
        conn: ConnId,
        terms: &CreateTournament,
    ) -> Handled {
        let is_repeated =
            |it: &&Tournament| it.once.is_some() && it.once == terms.once && !it.is_finished();
        if let Some(made) = self.tournaments.values().find(is_repeated) {
            return self.answer(conn, self.shown(made, Detail::Present));
        }
        let id = TournamentId(self.last.tournament + 1);
        let source =
            terms.from.map(|from| self.with_tournament(from, |_, it| Ok(it.saved.clone())));
        let source = source.transpose()?;
        let house = source.as_ref().map_or(self.context.settings.house, |it| it.head.game());
        let head = checked_head(id, terms, house)?;
        self.context.readers.check(conn, head.rules, Some(head.start))?;
        self.check_room_for_tournament()?;
        let best =
            source.zip(terms.best).map_or(Ok(Vec::new()), |(it, count)| best_of(&it, count))?;
        let saved = SavedTournament { head, entries: Vec::new(), pairings: Default::default() };
        let mut tournament =
            Tournament { once: terms.once, ..Tournament::new(saved, self.context.now) };
        best.iter().try_for_each(|entry| self.check_has_time(&tournament, entry))?;

        self.last.tournament = id.0;
        tournament.make_news(&mut self.context);
        best.into_iter().for_each(|entry| tournament.add_entry(entry, &mut self.context));
        let shown = self.shown(&tournament, Detail::Present);
        self.add_tournament(tournament);
        let mut at_boards = self.followers.without_lists();
        at_boards.retain(|&other| other != conn);
        self.context.broadcast(at_boards, shown.clone());
        self.answer(conn, shown)
    }

    pub(super) fn check_room_for_tournament(&self) -> Handled {
        if self.tournaments.values().filter(|it| !it.is_finished()).count() >= MAX_TOURNAMENTS {
            let message = format!("{MAX_TOURNAMENTS} tournaments are not finished: stop one first");
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        Ok(())
    }

    /// Starts a tournament, or the round that waits, or lets one that is held go on.
    pub(in crate::hub) fn start_tournament(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        self.change_tournament(conn, id, |hub, tournament| {
            let (head, title) = (&tournament.saved.head, tournament.title());
            if head.stage == Stage::Open {
                return hub.open_play(tournament);
            } else if !head.held && !head.manual {
                return Err(Refusal::not_allowed(format!("{title} has started already")));
            } else if !tournament.is_between_rounds() {
                if !head.held {
                    let message = format!("round {} of {title} is still being played", head.round);
                    return Err(Refusal::not_allowed(message));
                }
                tournament.set_held(false, &mut hub.context);
            } else if tournament.has_paired_all(hub.context.now) {
                tournament.finish(&mut hub.context);
            } else if !hub.begin_round(tournament) {
                return Err(Refusal::not_allowed(format!(
                    "no round can be paired among those who are in it: enter or leave out \
                     somebody, or stop {title}"
                )));
            }
            Ok(())
        })
    }

    fn open_play(&mut self, tournament: &mut Tournament) -> Handled {
        let entrants = tournament.saved.active().len();
        if tournament.saved.available().len() < 2 && !tournament.is(Format::Arena) {
            return Err(Refusal::not_allowed("wait until two players have entered"));
        }
        let knockout_rounds = entrants.next_power_of_two().ilog2();
        if tournament.is(Format::Knockout) {
            self.seed(tournament)?;
            tournament.saved.head.rounds = Some(knockout_rounds);
        } else if tournament.is(Format::Swiss) {
            let fresh_pairs = entrants.next_multiple_of(2) as u32 - 1;
            tournament.saved.head.rounds.get_or_insert(fresh_pairs.min(knockout_rounds + 1));
        }
        tracing::info!(tournament = tournament.id().0, entrants, "tournament started");
        tournament.saved.head.stage = Stage::Running;
        tournament.run_time(self.context.now);
        tournament.make_news(&mut self.context);
        if tournament.is(Format::Arena) {
            self.go_on(tournament);
        } else {
            self.begin_round(tournament);
        }
        Ok(())
    }

    /// Numbers a knockout's players by their ratings of today, after any who came with a place.
    fn seed(&mut self, tournament: &mut Tournament) -> Handled {
        let (register, rules) = (self.context.store_and_read()?, tournament.saved.head.rules);
        for entry in &mut tournament.saved.entries {
            entry.rating = register.rating(entry.member, rules)?;
        }
        for (seed, at) in (1..).zip(tournament.saved.seeded()) {
            tournament.change_entry(at, &mut self.context, |entry| entry.seed = Some(seed));
        }
        Ok(())
    }

    pub(in crate::hub) fn hold_tournament(&mut self, conn: ConnId, hold: &Hold) -> Handled {
        self.change_tournament(conn, hold.tournament, |hub, tournament| {
            let head = &tournament.saved.head;
            if head.stage == Stage::Open || head.stopping {
                let state = if head.stopping { "starts no more games" } else { "has not started" };
                return Err(Refusal::not_allowed(format!("{} {state}", head.title())));
            }
            if head.held != hold.held {
                tournament.set_held(hold.held, &mut hub.context);
            }
            Ok(())
        })
    }

    pub(in crate::hub) fn stop_tournament(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        self.change_tournament(conn, id, |hub, tournament| {
            (tournament.saved.head.stopping, tournament.saved.head.held) = (true, false);
            // Two who never came would keep it from ending.
            for game in
                tournament.saved.pairings.iter().filter_map(|it| it.game.filter(|_| !it.over))
            {
                if hub.context.deserted.contains(&game)
                    && let Some(table) =
                        hub.tables.get_mut(&game).filter(|table| !table.has_begun())
                {
                    table.end_by_ruling(None, &mut hub.context);
                }
            }
            if tournament.has_games_in_progress() {
                tournament.publish(&mut hub.context);
            } else {
                tournament.finish(&mut hub.context);
            }
            Ok(())
        })
    }
}

/// Entries for the first so many of a finished tournament who did not withdraw, seeded in that order.
fn best_of(source: &SavedTournament, count: u32) -> Handled<Vec<Entry>> {
    let title = source.head.title();
    if source.head.stage != Stage::Finished {
        return Err(Refusal::not_allowed(format!("{title} is not finished")));
    }
    let stayed = source.table().into_iter().map(|line| &source.entries[line.entrant]);
    let entry = |(seed, it): (u32, &Entry)| {
        let (member, name, kind, rating) = (it.member, it.name.clone(), it.kind, it.rating);
        Entry { member, name, kind, rating, seed: Some(seed), ..Entry::default() }
    };
    let best: Vec<_> = (1..=count).zip(stayed.filter(|it| !it.withdrawn)).map(entry).collect();
    if best.len() < count as usize {
        return Err(Refusal::bad(format!("only {} played {title} to its end", best.len())));
    }
    Ok(best)
}
