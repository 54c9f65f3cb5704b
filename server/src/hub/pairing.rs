//! From a seek to a game.

use inarow_protocol::v2::{ErrorCode, Seek, Start, Waiting};
use inarow_protocol::{Opponent, Rules, Side};

use super::connection::Doing;
use super::house::opened;
use super::ids::Ticket;
use super::refusal::{Handled, Refusal};
use super::seeks::{OpenSeek, Queue};
use super::table::{GamePlan, Participant};
use super::timers::Timer;
use super::{ConnId, Hub, Terms, names};

impl Hub {
    /// A seek takes the place of the connection's earlier one.
    pub(super) fn seek(&mut self, conn: ConnId, seek: Seek) -> Handled {
        self.check_free(conn)?;
        self.check_may_take_part(&self.guests[conn])?;
        self.check_pace(conn)?;
        let mut seek = self.open_seek(conn, seek)?;
        self.check_room(&mut seek)?;
        if !seek.queue.opening.is_empty() {
            self.check_may_set_position(conn)?;
        }
        self.pair_or_wait(seek)
    }

    /// Takes up one listed seek, on its terms.
    pub(super) fn take(&mut self, conn: ConnId, ticket: Ticket) -> Handled {
        self.check_free(conn)?;
        self.check_may_take_part(&self.guests[conn])?;
        self.check_pace(conn)?;
        let listed = self.seeks.get(ticket).filter(|it| it.queue.room.is_none() && it.conn != conn);
        let Some(seek) = listed.cloned() else {
            let message = "that player is no longer waiting for that game: look again";
            return Err(Refusal::new(ErrorCode::NoSuchSeek, message));
        };
        self.context.readers.check(conn, seek.alone.0, Some(seek.alone.1))?;
        self.pair(&seek, Some(&OpenSeek { conn, asked: Seek::new(), ..seek.clone() }))
    }

    pub(super) fn pair_or_wait(&mut self, seek: OpenSeek) -> Handled {
        let (conn, opponent) = (seek.conn, seek.asked.opponent.unwrap_or_default());
        let falls_back = opponent == Opponent::Any && seek.queue.room.is_none();
        let bot_after = self.context.settings.bot_after;

        if opponent == Opponent::Bot {
            return self.pair(&seek, None);
        }
        if let Some(partner) = self.seeks.partner(&seek).cloned() {
            return self.pair(&partner, Some(&seek));
        }
        if falls_back && bot_after.is_zero() {
            return self.pair(&seek, None);
        }
        let (rules, start) = seek.alone;
        opened(rules, start, &seek.queue.opening, 0)?;
        self.leave(conn);
        let room = seek.queue.room.clone();
        let ticket = self.seeks.add(seek);
        self.guests.set_doing(conn, Doing::Seeking(ticket));
        if falls_back {
            self.context.timers.set(Timer::Bot(conn), self.context.now.saturating_add(bot_after));
        }
        let bot_after_ms = falls_back.then_some(bot_after.as_millis() as u64);
        self.answer(conn, Waiting::new().bot_after_ms(bot_after_ms).room(room))
    }

    fn open_seek(&self, conn: ConnId, mut asked: Seek) -> Handled<OpenSeek> {
        let room = asked.room.take().as_deref().map(names::room).transpose()?;
        let queue = Queue { room, opening: asked.opening.take().unwrap_or_default() };
        let alone = self.game_for(asked.rules, asked.start, &queue);
        self.context.readers.check(conn, alone.0, Some(alone.1))?;
        Ok(OpenSeek { conn, queue, asked, alone, knows: self.context.readers.knows(conn) })
    }

    /// What is asked for, or else the house's game.
    fn game_for(
        &self,
        rules: Option<Rules>,
        start: Option<Start>,
        queue: &Queue,
    ) -> (Rules, Start) {
        let house = self.context.settings.house;
        let rules = house.rules_for(rules);
        let usual = queue.opening.is_empty().then(|| house.start_for(rules));
        (rules, start.or(usual).unwrap_or_default())
    }

    pub(super) fn fall_back_to_bot(&mut self, conn: ConnId) {
        if let Some(Doing::Seeking(ticket)) = self.guests.get(conn).map(|guest| guest.doing)
            && let Some(seek) = self.seeks.get(ticket).cloned()
            && let Err(refusal) = self.pair(&seek, None)
        {
            self.refuse(conn, refusal);
        }
    }

    /// Seats the first with the second, or else with the bot.
    fn pair(&mut self, first: &OpenSeek, second: Option<&OpenSeek>) -> Handled {
        if second.is_none() {
            self.check_may_be_helped(first.conn)?;
        }
        let (one, other) = (&first.asked, &second.unwrap_or(first).asked);
        let (rules, start) =
            self.game_for(one.rules.or(other.rules), one.start.or(other.start), &first.queue);
        let seed = one.seed.or(other.seed).unwrap_or_else(|| self.rng.u64(..));
        // A player who could pick the opening would have an edge in a rated game.
        let opening_seed = if second.is_some() { self.rng.u64(..) } else { seed };
        let referee = opened(rules, start, &first.queue.opening, opening_seed)?;
        // A seek has no way to ask for no clock, and practice against the bot needs none.
        let usual =
            self.context.settings.house.clock.filter(|_| one.opponent != Some(Opponent::Bot));
        let clock = one.clock.or(other.clock).or(usual);
        let private = first.queue.room.is_some();
        let [coach, auto_level] = [one.coach, one.auto_level].map(|it| it && second.is_none());
        let terms = Terms { clock, private, seed, coach, auto_level, ..Terms::default() };
        let side = one.side.or(other.side.map(|side| !side)).unwrap_or_else(|| by_lot(seed));
        let bot = Participant::Bot(one.level.unwrap_or_default());
        let opponent = second.map_or(bot, |s| Participant::Guest(s.conn));
        let players = [Participant::Guest(first.conn), opponent];
        self.start_game(GamePlan::new(referee, terms, players, side));
        Ok(())
    }
}

pub(super) fn by_lot(seed: u64) -> Side {
    if fastrand::Rng::with_seed(seed).bool() { Side::X } else { Side::O }
}
