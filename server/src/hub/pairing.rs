//! From a seek to a game.

use inarow_protocol::v2::{Seek, Start, Waiting};
use inarow_protocol::{Opponent, Rules, Side};

use super::connection::Doing;
use super::house::opened;
use super::refusal::Handled;
use super::seeks::{OpenSeek, Queue};
use super::table::{GamePlan, Participant};
use super::timers::Timer;
use super::{ConnId, Hub, Terms, names};

impl Hub {
    /// A seek takes the place of the connection's earlier one.
    pub(super) fn seek(&mut self, conn: ConnId, seek: Seek) -> Handled {
        self.check_free(conn)?;
        let opponent = seek.opponent.unwrap_or_default();
        let seek = self.open_seek(conn, seek)?;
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
        let ticket = self.seeks.add(seek);
        self.guests.set_doing(conn, Doing::Seeking(ticket));
        if falls_back {
            self.context.timers.set(Timer::Bot(conn), self.context.now.saturating_add(bot_after));
        }
        let bot_after_ms = falls_back.then_some(bot_after.as_millis() as u64);
        self.answer(conn, Waiting::new().bot_after_ms(bot_after_ms))
    }

    fn open_seek(&self, conn: ConnId, seek: Seek) -> Handled<OpenSeek> {
        let is_for_bot = seek.opponent == Some(Opponent::Bot);
        let Seek {
            rules, level, side, room, clock, opening, seed, start, coach, auto_level, ..
        } = seek;
        let room = room.as_deref().map(names::room).transpose()?;
        let queue = Queue { room, opening: opening.unwrap_or_default() };
        let alone = self.game_for(rules, start, &queue);
        self.context.readers.check(conn, alone.0, Some(alone.1))?;
        let (level, knows) = (level.unwrap_or_default(), self.context.readers.knows(conn));
        Ok(OpenSeek {
            conn,
            queue,
            rules,
            clock,
            side,
            start,
            alone,
            knows,
            level,
            seed,
            is_for_bot,
            coach,
            auto_level,
        })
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
        let other = second.unwrap_or(first);
        let (rules, start) =
            self.game_for(first.rules.or(other.rules), first.start.or(other.start), &first.queue);
        let seed = first.seed.or(other.seed).unwrap_or_else(|| self.rng.u64(..));
        // A player who could pick the opening would have an edge in a rated game.
        let opening_seed = if second.is_some() { self.rng.u64(..) } else { seed };
        let referee = opened(rules, start, &first.queue.opening, opening_seed)?;
        if second.is_none() {
            self.context.addresses.check_bot_game(self.guests[first.conn].origin.address())?;
        }
        // A seek has no way to ask for no clock, and practice against the bot needs none.
        let usual = self.context.settings.house.clock.filter(|_| !first.is_for_bot);
        let clock = first.clock.or(other.clock).or(usual);
        let private = first.queue.room.is_some();
        let [coach, auto_level] = [first.coach, first.auto_level].map(|it| it && second.is_none());
        let terms = Terms { clock, private, seed, coach, auto_level, ..Terms::default() };
        let side = first.side.or(other.side.map(|side| !side)).unwrap_or_else(|| by_lot(seed));
        let opponent = second.map_or(Participant::Bot(first.level), |s| Participant::Guest(s.conn));
        self.start_game(GamePlan::new(
            referee,
            terms,
            [Participant::Guest(first.conn), opponent],
            side,
        ));
        Ok(())
    }
}

pub(super) fn by_lot(seed: u64) -> Side {
    if fastrand::Rng::with_seed(seed).bool() { Side::X } else { Side::O }
}
