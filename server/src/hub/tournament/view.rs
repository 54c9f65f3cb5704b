//! A tournament as it is shown, and who is shown it.

use inarow_protocol::GameId;
use inarow_protocol::v2::{
    self, Absence, AskExport, Export, Format, Mark, Stage, TournamentId, Tournaments,
};

use super::score::Line;
use super::score::bracket::Tie;
use super::{Pairing, Tournament};
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::timers::Timer;
use crate::hub::{ConnId, Hub};
use crate::limits::{EXPORT_PAGE, MAX_ARENA_GAMES_SHOWN, MAX_TOURNAMENTS};
use crate::rate::Moment;

/// How much of a tournament to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Head,
    /// The standings, and the round that is being played.
    Present,
    CrossTable,
}

impl Hub {
    pub(super) fn shown(&self, tournament: &Tournament, detail: Detail) -> v2::Tournament {
        let (saved, head) = (&tournament.saved, self.shown_head(tournament));
        if detail == Detail::Head {
            return head;
        }
        let bracket = saved.bracket();
        let table = saved.table_with(&bracket);
        let mut row_of = vec![0; saved.entries.len()];
        table.iter().zip(0..).for_each(|(line, row)| row_of[line.entrant] = row);
        let is_at_rest = !tournament.is_finished() && !tournament.has_games_in_progress();
        let players: Vec<_> =
            table.iter().map(|line| self.shown_line(tournament, line, is_at_rest)).collect();

        let is_arena = tournament.is(Format::Arena);
        let older =
            saved.pairings.len().saturating_sub(MAX_ARENA_GAMES_SHOWN) * usize::from(is_arena);
        let is_present = |it: &Pairing| !it.over || !is_arena && it.round == saved.head.round;
        let pairings = (saved.pairings.iter().enumerate())
            .filter(|&(at, it)| is_present(it) || (detail == Detail::CrossTable && at >= older))
            .map(|(_, it)| self.shown_pairing(it, &row_of));

        let has_winner = match bracket.last() {
            Some(last) => last.winner.is_some(),
            None => table.first().is_some_and(|first| first.half_points() > 0),
        };
        let winners =
            players.iter().filter(|it| it.place == 1 && has_winner && tournament.is_finished());
        head.winners(winners.map(|it| it.name.clone()).collect::<Vec<_>>())
            .tie_breaks(saved.tie_breaks())
            .ties(bracket.iter().map(|tie| shown_tie(tie, &row_of)).collect::<Vec<_>>())
            .pairings(pairings.collect::<Vec<_>>())
            .players(players)
    }

    fn shown_head(&self, tournament: &Tournament) -> v2::Tournament {
        let (saved, head, now) = (&tournament.saved, &tournament.saved.head, self.context.now);
        let until = |moment: Moment| moment.saturating_sub(now).as_millis() as u64;
        let is_running = head.stage == Stage::Running;
        let next_round = self.context.timers.due(Timer::Pair(head.id));
        let rounds = match head.format {
            Format::RoundRobin if is_running => Some(head.round + saved.rounds_left()),
            Format::RoundRobin | Format::Swiss if tournament.is_finished() => Some(head.round),
            _ => head.rounds,
        };
        v2::Tournament::new(head.id, head.format, head.stage, head.round, head.rules, head.clock)
            .name(head.name.clone())
            .entrants(saved.active().len() as u32)
            .rounds(rounds)
            .start(head.start.unless_plain())
            .next_round_ms(next_round.filter(|_| tournament.is_between_rounds()).map(until))
            .ends_in_ms(tournament.ends_at.filter(|_| is_running && !head.stopping).map(until))
            .stopping(is_running && head.stopping)
            .manual(head.manual)
            .double(head.double)
            .held(head.held)
            .waiting(tournament.is_waiting())
            .closed(tournament.is_closed())
            .corrections(head.corrections)
    }

    /// Who is away is said only between games, or each lost link would be news for everyone.
    fn shown_line(&self, tournament: &Tournament, line: &Line, is_at_rest: bool) -> v2::Entrant {
        let entry = &tournament.saved.entries[line.entrant];
        let absence = if line.knocked_out {
            Some(Absence::KnockedOut)
        } else if entry.withdrawn || tournament.is_finished() {
            None
        } else if entry.left_out {
            Some(Absence::LeftOut)
        } else {
            (is_at_rest && !self.is_connected(tournament, line.entrant)).then_some(Absence::Away)
        };
        let [points, buchholz, sonneborn_berger] = line.figures();
        v2::Entrant::new(&entry.name, points)
            .place(line.place)
            .wins(line.results.wins)
            .draws(line.results.draws)
            .losses(line.results.losses)
            .buchholz(buchholz)
            .sonneborn_berger(sonneborn_berger)
            .direct_encounter(line.encounter)
            .seed(entry.seed)
            .kind(entry.kind)
            .withdrawn(entry.withdrawn)
            .missed(entry.missed)
            .absence(absence)
    }

    fn shown_pairing(&self, pairing: &Pairing, row_of: &[u32]) -> v2::Pairing {
        let forfeit = pairing.is_forfeit().then_some(Mark::Forfeit);
        v2::Pairing::new(pairing.round, row_of[pairing.x])
            .o(pairing.o.map(|o| row_of[o]))
            .game(pairing.game)
            .result(pairing.result)
            .over(pairing.over)
            .deserted(pairing.game.is_some_and(|game| self.context.deserted.contains(&game)))
            .mark(pairing.corrected.then_some(Mark::Corrected).or(forfeit))
    }

    pub(in crate::hub) fn show_tournament(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        let shown = self.with_tournament(id, |hub, it| Ok(hub.shown(it, Detail::CrossTable)))?;
        self.context.readers.check(conn, shown.rules, shown.start)?;
        self.answer(conn, shown)
    }

    pub(in crate::hub) fn export(&mut self, conn: ConnId, asked: &AskExport) -> Handled {
        let table = self.with_tournament(asked.tournament, |_, it| {
            Ok(asked.standings.then(|| it.saved.table_as_csv()))
        })?;
        if let Some(table) = table {
            return self.answer(conn, Export::new(Vec::from_iter(table.lines().map(String::from))));
        }
        let (register, after) = (self.context.store_and_read()?, asked.after.unwrap_or(GameId(0)));
        let games = register.tournament_games(asked.tournament, after, EXPORT_PAGE)?;
        let lines: Result<Vec<_>, _> = games.iter().map(serde_json::to_string).collect();
        let next = games.get(EXPORT_PAGE as usize - 1).map(|last| GameId(last.record.game));
        self.answer(
            conn,
            Export::new(lines.map_err(|cause| Refusal::bad(cause.to_string()))?).next(next),
        )
    }

    pub(in crate::hub) fn tournament_list(&self) -> Tournaments {
        let all = self.tournaments.values().rev().map(|it| self.shown(it, Detail::Head));
        Tournaments::new(all.collect::<Vec<_>>())
    }

    /// The newest that is being played, or else the last to be opened, begin a round or finish.
    pub(in crate::hub) fn featured_tournament(&self) -> Option<v2::Tournament> {
        let is_played =
            |it: &&Tournament| it.saved.head.stage == Stage::Running && !it.is_waiting();
        let latest = self.tournaments.values().max_by_key(|it| it.saved.head.news);
        let featured = self.tournaments.values().rfind(is_played).or(latest)?;
        Some(self.shown(featured, Detail::Present))
    }

    /// Tells one who has just come that they have missed a round, or have a game waiting.
    pub(in crate::hub) fn repeat_tournament_news(&mut self, conn: ConnId) {
        let Some(member) = self.guests[conn].member else { return };
        let is_called =
            self.held_seats(member).any(|(it, _)| self.tables[&it].tournament().is_some());
        for tournament in self.tournaments.values().filter(|it| !it.is_finished()) {
            let has_news = |at: usize| {
                tournament.saved.entries[at].missed.is_some()
                    || tournament.entrants[at].playing && is_called
            };
            if tournament.entrant_of(member).is_some_and(has_news) {
                self.context.send(conn, self.shown(tournament, Detail::Present));
            }
        }
    }

    pub(in crate::hub) fn send_standings(&mut self, id: TournamentId) {
        let Some(tournament) = self.tournaments.get(&id) else { return };
        let entrants = (0..tournament.entrants.len()).flat_map(|at| self.conns_of(tournament, at));
        // The lobby hears in full of one tournament only, and an organiser may be running another.
        let organisers =
            self.followers.with_lists().into_iter().filter(|&it| self.guests[it].organiser);
        let mut conns: Vec<_> = entrants.chain(organisers).collect();
        conns.sort_unstable();
        conns.dedup();
        self.context.broadcast(conns, self.shown(tournament, Detail::Present));
        self.tournaments.entry(id).and_modify(|tournament| tournament.rest(self.context.now));
        // Older ones are read from the register when they are asked for.
        let finished =
            self.tournaments.values().rev().filter(|tournament| tournament.is_finished());
        if let Some(old) = finished.map(Tournament::id).filter(|&it| it != id).nth(MAX_TOURNAMENTS)
        {
            self.tournaments.remove(&old);
            self.context.tournament_names.remove(&old);
        }
    }
}

fn shown_tie(tie: &Tie, row_of: &[u32]) -> v2::Tie {
    let [upper, lower] = tie.players.map(|player| player.map(|at| row_of[at]));
    let [upper_points, lower_points] = tie.half_points.map(|it| f64::from(it) / 2.0);
    let (winner, by) = tie.winner.map(|(at, by)| (row_of[at], by)).unzip();
    let shown = v2::Tie::new(tie.round).upper(upper).lower(lower);
    shown.upper_points(upper_points).lower_points(lower_points).winner(winner).by(by)
}
