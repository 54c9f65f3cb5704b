//! Which question is searched next, and for how long, when there are more of them than threads.
//!
//! A question is answered within the bot's time for a move, the wait included. Questions take
//! turns, and each search gets the share of its time that leaves as much for those behind it.
//! Addresses take turns too, so one with many games weakens the bot only for itself.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use inarow_engine::{Limits, Stop};
use inarow_protocol::GameId;

use crate::hub::Question;

/// No search is given less, however many wait.
const MIN_SLICE: Duration = Duration::from_millis(1);

/// With more searches than this before each thread, the coach says nothing, and costs no time.
const MAX_COACHED_ROUNDS: u32 = 4;

type Address = Option<IpAddr>;

#[derive(Debug)]
struct Running {
    address: Address,
    game: GameId,
    serial: u64,
    started: Instant,
    stop: Stop,
}

#[derive(Debug)]
pub(super) struct Schedule {
    threads: usize,
    bot_time: Duration,
    /// None is empty.
    queues: HashMap<Address, BTreeMap<(Instant, GameId), Question>>,
    /// The addresses that have queues, the next first.
    turns: VecDeque<Address>,
    asked: HashMap<GameId, (Address, Instant)>,
    running: Vec<Running>,
}

impl Schedule {
    pub(super) fn new(threads: usize, bot_time: Duration) -> Self {
        let (queues, turns, asked) = Default::default();
        Self { threads, bot_time, queues, turns, asked, running: Vec::new() }
    }

    pub(super) fn add(&mut self, question: Question, now: Instant) {
        self.withdraw(question.game);
        self.asked.insert(question.game, (question.address, now));
        let queue = self.queues.entry(question.address).or_default();
        if queue.is_empty() {
            self.turns.push_back(question.address);
        }
        queue.insert((now, question.game), question);
    }

    pub(super) fn withdraw(&mut self, game: GameId) {
        self.take(game);
        self.running.iter().filter(|run| run.game == game).for_each(|run| run.stop.raise());
    }

    fn take(&mut self, game: GameId) -> Option<Question> {
        let (address, asked) = self.asked.remove(&game)?;
        let queue = self.queues.get_mut(&address)?;
        let question = queue.remove(&(asked, game));
        if queue.is_empty() {
            self.queues.remove(&address);
            self.turns.retain(|&other| other != address);
        }
        question
    }

    /// The question whose turn it is, and when it was asked.
    fn next(&self) -> Option<(Instant, &Question)> {
        let (&(asked, _), question) = self.queues[self.turns.front()?].first_key_value()?;
        Some((asked, question))
    }

    pub(super) fn withdraw_all(&mut self) {
        self.queues.clear();
        self.turns.clear();
        self.asked.clear();
        self.running.iter().for_each(|run| run.stop.raise());
    }

    pub(super) fn start_next(&mut self, now: Instant) -> Option<(Question, Limits)> {
        let (asked, &Question { game, address, .. }) = self.next()?;
        let rounds = self.rounds(address);
        self.turns.rotate_left(1);
        let mut question = self.take(game)?;
        question.coached.take_if(|_| rounds > MAX_COACHED_ROUNDS);
        let slice = (self.bot_time.saturating_sub(now - asked) / rounds).max(MIN_SLICE);
        let limits = Limits { clock: question.clock, ..Limits::time(slice) };
        let stop = limits.stop.clone();
        self.running.push(Running { address, game, serial: question.serial, started: now, stop });
        Some((question, limits))
    }

    pub(super) fn finish(&mut self, question: &Question) {
        self.running.retain(|run| (run.game, run.serial) != (question.game, question.serial));
    }

    /// Stops the searches that began when there was time to spare and now keep others waiting.
    /// Returns when to look again.
    pub(super) fn cut(&mut self, now: Instant) -> Option<Instant> {
        let (_, next) = self.next().filter(|_| self.is_crowded())?;
        // A game on a short clock should not sit through a search that is longer than all of it.
        let patience = next.clock.map_or(self.bot_time, |clock| clock.left.min(self.bot_time));
        let ends = self.running.iter().filter_map(|run| {
            let end = run.started + (patience / self.rounds(run.address)).max(MIN_SLICE);
            if end <= now {
                run.stop.raise();
            }
            (end > now).then_some(end)
        });
        ends.min()
    }

    pub(super) fn waiting(&self) -> usize {
        self.asked.len()
    }

    /// Questions that wait or are being searched.
    pub(super) fn len(&self) -> usize {
        self.asked.len() + self.running.len()
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.len() > self.threads
    }

    /// How many searches each thread would have before it, if every address had as many as this.
    fn rounds(&self, address: Address) -> u32 {
        let running = self.running.iter().map(|run| run.address);
        let own = self.queues.get(&address).map_or(0, BTreeMap::len)
            + running.clone().filter(|&it| it == address).count();
        let only_running =
            HashSet::<_>::from_iter(running.filter(|it| !self.queues.contains_key(it)));
        let addresses = self.queues.len() + only_running.len();
        (own * addresses).div_ceil(self.threads).max(1) as u32
    }
}

#[cfg(test)]
mod tests {
    use inarow_engine::TimeLeft;

    use super::*;
    use crate::bots::tests::question;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_crowd_gets_equal_shares_and_every_answer_is_in_time() {
        let (mut schedule, start) = (Schedule::new(1, SECOND), Instant::now());
        (0..100).for_each(|game| schedule.add(question(game), start));
        let mut now = start;
        while let Some((question, limits)) = schedule.start_next(now) {
            assert_eq!(limits.move_time, Some(SECOND / 100));
            now += SECOND / 100;
            schedule.finish(&question);
        }
        assert_eq!(now, start + SECOND);
    }

    #[test]
    fn a_crowd_at_one_address_leaves_another_half_its_time() {
        let (mut schedule, start) = (Schedule::new(1, SECOND), Instant::now());
        (0..1000).for_each(|game| schedule.add(question(game), start));
        schedule.add(Question { address: Some([192, 0, 2, 1].into()), ..question(1000) }, start);
        let times = [(); 3].map(|()| {
            let (question, limits) = schedule.start_next(start).unwrap();
            schedule.finish(&question);
            (question.game.0, limits.move_time.unwrap().as_millis())
        });
        assert_eq!(times, [(0, 1), (1000, 500), (1, 1)]);
    }

    #[test]
    fn a_lone_search_has_all_its_time_until_another_waits() {
        let (mut schedule, start) = (Schedule::new(1, SECOND), Instant::now());
        schedule.add(question(1), start);
        let (_, limits) = schedule.start_next(start).unwrap();
        assert_eq!((limits.move_time, schedule.cut(start)), (Some(SECOND), None));

        schedule.add(question(2), start);
        assert_eq!(schedule.cut(start), Some(start + SECOND / 2));
        assert!(!limits.stop.is_raised());
        assert_eq!(schedule.cut(start + SECOND / 2), None);
        assert!(limits.stop.is_raised());
    }

    #[test]
    fn a_short_clock_hurries_the_search_before_it_and_jumps_no_queue() {
        let (mut schedule, start) = (Schedule::new(1, SECOND), Instant::now());
        let clock = Some(TimeLeft { left: SECOND / 10, increment: Duration::ZERO });
        schedule.add(question(1), start);
        schedule.add(Question { clock, ..question(2) }, start);
        assert_eq!(schedule.start_next(start).unwrap().0.game, GameId(1));
        assert_eq!(schedule.cut(start), Some(start + SECOND / 20));
    }
}
