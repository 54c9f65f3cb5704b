//! What each connection can read, so that none is shown or seated in any other game.

use foldhash::{HashMap, HashSet};
use inarow_protocol::Rules;
use inarow_protocol::v2::{Event, Hello, Knows, Start};

use super::ids::ConnId;
use super::refusal::{Handled, Refusal};

/// It holds only the connections that differ from the usual, so the others cost nothing.
#[derive(Debug, Default)]
pub(super) struct Readers {
    limited: HashMap<ConnId, Knows>,
    /// Those who want every legal action listed, at each turn.
    wanting_legal: HashSet<ConnId>,
}

impl Readers {
    pub(super) fn add(&mut self, conn: ConnId, hello: &Hello) {
        let knows = Knows::of(hello.knows.as_deref());
        if knows != Knows::ALL {
            self.limited.insert(conn, knows);
        }
        self.wanting_legal.extend(hello.legal.then_some(conn));
    }

    pub(super) fn remove(&mut self, conn: ConnId) {
        self.limited.remove(&conn);
        self.wanting_legal.remove(&conn);
    }

    pub(super) fn wants_legal(&self, conn: ConnId) -> bool {
        self.wanting_legal.contains(&conn)
    }

    pub(super) fn knows(&self, conn: ConnId) -> Knows {
        self.limited.get(&conn).copied().unwrap_or(Knows::ALL)
    }

    /// Refuses a request about a game that the connection cannot read.
    pub(super) fn check(&self, conn: ConnId, rules: Rules, start: Option<Start>) -> Handled {
        match self.knows(conn).lacks(Knows::needed_for(rules, start)) {
            Some(lacking) => Err(Refusal::not_allowed(format!(
                "that game needs {lacking}, which your program does not know: update it, or \
                 choose another game"
            ))),
            None => Ok(()),
        }
    }
}

/// The event without the games that cannot be read. Of one about such a tournament nothing is left.
pub(super) fn readable(mut event: Event, knows: Knows) -> Option<Event> {
    let can_read = |rules: Option<Rules>, start| knows.can_read(rules.unwrap_or_default(), start);
    match &mut event {
        _ if knows == Knows::ALL => {}
        Event::Welcome(welcome) if !can_read(welcome.rules, welcome.start) => {
            (welcome.rules, welcome.start) = (None, None);
        }
        Event::Games(lobby) => {
            lobby.games.retain(|it| knows.can_read(it.rules, it.start));
            lobby.waiting.retain(|it| can_read(it.rules, it.start));
        }
        Event::Boards(boards) => boards.games.retain(|it| knows.can_read(it.rules, it.start)),
        Event::Tournaments(all) => all.tournaments.retain(|it| knows.can_read(it.rules, it.start)),
        Event::Tournament(it) if !knows.can_read(it.rules, it.start) => return None,
        _ => {}
    }
    Some(event)
}
