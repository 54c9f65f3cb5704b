//! Answers from the register: standings, ratings and finished games.

use inarow_protocol::v2::{
    AskHistory, Ended, ErrorCode, Event, History, Knows, PastGame, Ratings, Sgf, Standings, Started,
};
use inarow_protocol::{GameId, Outcome, Rules, Side};

use super::refusal::{Handled, Refusal};
use super::{Change, ConnId, Hub, MemberId, PastEntry, Person, Unheard};
use crate::coach::saved_game;
use crate::limits::{HISTORY_PAGE, HISTORY_SEARCH};

impl PastEntry {
    pub(super) fn seen_by(self, member: Option<MemberId>) -> PastGame {
        let you = Side::BOTH.into_iter().find(|&s| member.is_some() && self.members[s] == member);
        let mut game = self.game.you(you);
        if self.private && you.is_none() {
            (game.moves, game.line, game.opening) = (Vec::new(), None, 0);
        }
        game
    }
}

impl Hub {
    pub(super) fn top(&mut self, conn: ConnId) -> Handled {
        let players = self.context.store_and_read()?.top()?;
        self.answer(conn, Standings::new(players))
    }

    pub(super) fn ratings(&mut self, conn: ConnId, rules: Option<Rules>) -> Handled {
        let rules = self.context.settings.house.rules_for(rules);
        self.context.readers.check(conn, rules, None)?;
        let register = self.context.store_and_read()?;
        let players = register.ratings(rules, self.guests[conn].member)?;
        let ratings = Ratings::new(rules, players).recounting(register.is_recounting()?);
        self.answer(conn, ratings)
    }

    pub(super) fn history(&mut self, conn: ConnId, asked: &AskHistory) -> Handled {
        let member = self.guests[conn].member;
        if asked.everyone {
            self.check_organiser(conn)?;
        } else if member.is_none() {
            let message = "games are kept for names that have a key: say hello with one";
            return Err(Refusal::not_allowed(message));
        }
        let (whose, before) =
            (member.filter(|_| !asked.everyone), asked.before.unwrap_or(GameId(u64::MAX)));
        let knows = self.context.readers.knows(conn);
        let count = if knows == Knows::ALL { HISTORY_PAGE + 1 } else { HISTORY_SEARCH };
        let mut entries = self.context.store_and_read()?.history(whose, before, count)?;
        let has_older = entries.len() == count as usize;
        entries.retain(|entry| knows.can_read(entry.game.rules, entry.game.start));
        let more = entries.len() > HISTORY_PAGE as usize || has_older && !entries.is_empty();
        entries.truncate(HISTORY_PAGE as usize);
        let games: Vec<_> = entries.into_iter().map(|entry| entry.seen_by(member)).collect();
        self.answer(conn, History::new(games).more(more))
    }

    /// A finished game that was public, or the asker's own.
    pub(super) fn finished_game(&mut self, conn: ConnId, game: GameId) -> Handled<PastGame> {
        let entry = self.context.store_and_read()?.past_game(game)?;
        let seen = entry.map(|entry| (entry.private, entry.seen_by(self.guests[conn].member)));
        match seen {
            Some((private, game)) if !private || game.you.is_some() => {
                self.context.readers.check(conn, game.rules, game.start).map(|()| game)
            }
            _ => {
                let message = format!("no finished game {game} is public or yours");
                Err(Refusal::new(ErrorCode::NoSuchGame, message))
            }
        }
    }

    pub(super) fn sgf(&mut self, conn: ConnId, game: GameId) -> Handled {
        let saved = saved_game(self.finished_game(conn, game)?);
        self.answer(conn, Sgf::new(game, inarow_records::to_sgf(&saved, None)))
    }

    /// The events that tell of the latest game whose end this person missed, which is then heard.
    pub(super) fn missed_game(
        &mut self,
        person: Person,
        knows: Knows,
        besides: Option<GameId>,
    ) -> Option<[Event; 2]> {
        if person.secret.is_none() && person.member.is_none() {
            return None;
        }
        let register = self.context.last_stored();
        let Unheard { game: id, side } =
            register.unheard(person).ok()?.filter(|it| Some(it.game) != besides)?;
        let game = register.past_game(id).ok()??.game;
        if !knows.can_read(game.rules, game.start) {
            return None;
        }
        self.context.keep(Change::Heard(id, side));
        Some(retold(game, Some(side)))
    }
}

/// The events that tell of a finished game to one who is at no table.
pub(super) fn retold(game: PastGame, you: Option<Side>) -> [Event; 2] {
    let note = game.corrected_from.map(|_| match game.standing().map(Outcome::winner) {
        None => "The organiser has since annulled it.".to_owned(),
        Some(None) => "The organiser has since made it a draw.".to_owned(),
        Some(Some(Side::X)) => format!("The organiser has since given it to {}.", game.x),
        Some(Some(Side::O)) => format!("The organiser has since given it to {}.", game.o),
    });
    let ended = Ended::new(game.game, game.played(), game.reason).line(game.line).note(note);
    let started =
        Started::new(game.game, game.rules, game.x, game.o, Side::after(game.moves.len()))
            .you(you)
            .moves(game.moves)
            .clock(game.clock)
            .level(game.level)
            .start(game.start)
            .opening(game.opening)
            .rated(game.rated)
            .tournament(game.tournament)
            .tournament_name(game.tournament_name)
            .vacated(true);
    [started.into(), ended.into()]
}
