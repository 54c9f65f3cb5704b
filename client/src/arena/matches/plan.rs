//! Who plays whom from which opening. All of it follows from a game's number, so any run, shard
//! or worker that gets the number plays the same game.

use std::time::Duration;

use inarow_protocol::text::MAX_NAME;
use inarow_protocol::{BySide, Cell, Rules, Side};

use super::flags::{Flags, MAX_GAMES, Shard};
use super::openings::Openings;
use crate::arena::hash::{absorb, mix};
use crate::arena::player::{Spec, TimeControl};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);

pub(super) struct Entrant {
    /// Its name differs from every other entrant's.
    pub(super) spec: Spec,
    pub(super) time: TimeControl,
}

pub(super) struct Plan {
    pub(super) entrants: Vec<Entrant>,
    pub(super) rules: Rules,
    pub(super) seed: u64,
    pub(super) draw_after: Option<usize>,
    /// A hash of all that decides the games, but not of how many there are.
    pub(super) id: String,
    /// The entrants that meet. A round is a pair of games for each of these, from one opening.
    pairings: Vec<[usize; 2]>,
    games_each: u64,
    shard: Shard,
    openings: Openings,
}

/// One game to play.
pub(super) struct Fixture {
    pub(super) number: u64,
    pub(super) entrants: BySide<usize>,
    pub(super) opening: Vec<Cell>,
    pub(super) seeds: BySide<u64>,
}

impl Plan {
    pub(super) fn new(flags: &Flags, earlier_seed: Option<u64>) -> anyhow::Result<Self> {
        // Shards must agree without talking.
        let any_seed = || if flags.shard.is_some() { 0 } else { fastrand::u64(..1_000_000_000) };
        let seed = flags.seed.or(earlier_seed).unwrap_or_else(any_seed);
        let given = TimeControl { move_time: flags.movetime, clock: flags.clock };
        let mut entrants: Vec<Entrant> = Vec::new();
        for spec in &flags.players {
            let name = distinct(&spec.name, &entrants, &flags.players);
            let mut spec = spec.clone();
            spec.name = name;
            entrants.push(Entrant { time: spec.time(given, DEFAULT_MOVE_TIME), spec });
        }
        let (count, hosts) = (entrants.len(), if flags.gauntlet { 1 } else { entrants.len() });
        let pairings = (0..hosts).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect();
        let until_decided = flags.sprt.map(|_| MAX_GAMES);
        let mut plan = Self {
            entrants,
            rules: flags.rules,
            seed,
            draw_after: flags.draw_after.map(usize::from),
            id: String::new(),
            pairings,
            games_each: flags.games.or(until_decided).unwrap_or(DEFAULT_GAMES),
            shard: flags.shard.unwrap_or(Shard::WHOLE),
            openings: Openings::new(flags, seed)?,
        };
        plan.id = format!("{:012x}", plan.hash() >> 16);
        Ok(plan)
    }

    /// Record files keep this hash, so what goes into it, and how, must not change.
    fn hash(&self) -> u64 {
        let mut hash = absorb(mix(self.seed, self.openings.hash()), &self.rules.to_string());
        for Entrant { spec, time: TimeControl { move_time, clock } } in &self.entrants {
            hash =
                mix(absorb(hash, &spec.text), move_time.map_or(0, |time| time.as_millis() as u64));
            hash = absorb(hash, &clock.map(|clock| clock.to_string()).unwrap_or_default());
        }
        mix(mix(hash, self.pairings.len() as u64), self.draw_after.unwrap_or(0) as u64)
    }

    pub(super) fn is_timed(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.time.is_timed())
    }

    /// The number of games in this shard, unless a test is to end the match.
    pub(super) fn length(&self) -> Option<u64> {
        let Shard { number, count } = self.shard;
        let own_among = |pairs: u64| (pairs + count - number) / count;
        let pairs = |rounds: u64| own_among(rounds * self.pairings.len() as u64);
        let length = pairs(self.games_each.div_ceil(2)) + pairs(self.games_each / 2);
        (self.games_each < MAX_GAMES).then_some(length)
    }

    /// The numbers of this shard's games. Both games of a pair are in the same shard.
    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let (pairings, games_each) = (self.pairings.len() as u64, self.games_each);
        let pairs = self.shard.number - 1..games_each.div_ceil(2) * pairings;
        pairs.step_by(self.shard.count as usize).flat_map(move |pair| {
            let games = (games_each - 2 * (pair / pairings)).min(2);
            (1..=games).map(move |game| 2 * pair + game)
        })
    }

    pub(super) fn fixture(&self, number: u64) -> Fixture {
        let (pair, pairings) = ((number - 1) / 2, self.pairings.len() as u64);
        let [x, o] = self.pairings[(pair % pairings) as usize];
        Fixture {
            number,
            entrants: if number % 2 == 1 { BySide { x, o } } else { BySide { x: o, o: x } },
            opening: self.openings.get(pair / pairings),
            seeds: BySide::from_fn(|side| mix(mix(self.seed, number), u64::from(side == Side::O))),
        }
    }
}

/// The name, or where an earlier entrant has it, the first of `name-2`, `name-3`… that none has.
fn distinct(name: &str, earlier: &[Entrant], all: &[Spec]) -> String {
    let is_taken = |name: &str| earlier.iter().any(|entrant| entrant.spec.name == name);
    if !is_taken(name) {
        return name.into();
    }
    let stem: String = name.chars().take(MAX_NAME - 4).collect();
    let mut numbered = (2..).map(|number| format!("{stem}-{number}"));
    let is_free = |name: &String| !is_taken(name) && all.iter().all(|spec| spec.name != *name);
    numbered.find(is_free).unwrap_or(stem)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn plan(arguments: &str) -> Plan {
        #[derive(Parser)]
        struct Line {
            #[command(flatten)]
            flags: Flags,
        }
        let line = Line::parse_from(format!("match {arguments}").split(' '));
        Plan::new(&line.flags, Some(1)).unwrap()
    }

    #[test]
    fn shards_share_out_every_game_once() {
        for players in ["bot bot", "bot bot bot bot", "bot bot bot --gauntlet"] {
            for (games, count) in (1..8).flat_map(|games| (1..6).map(move |count| (games, count))) {
                let whole = plan(&format!("{players} --games {games}"));
                let mut numbers = Vec::new();
                for shard in 1..=count {
                    let part = plan(&format!("{players} --games {games} --shard {shard}/{count}"));
                    assert_eq!(part.length(), Some(part.numbers().count() as u64));
                    numbers.extend(part.numbers());
                }
                numbers.sort();
                assert_eq!(numbers, whole.numbers().collect::<Vec<_>>());
                assert_eq!(numbers.len(), games * whole.pairings.len());
            }
        }
    }

    #[test]
    fn equal_names_are_told_apart() {
        let plan = plan("bot bot bot:name=bot-2 bot");
        let names: Vec<_> =
            plan.entrants.iter().map(|entrant| entrant.spec.name.as_str()).collect();
        assert_eq!(names, ["bot", "bot-3", "bot-2", "bot-4"]);
    }

    #[test]
    fn the_id_follows_what_decides_the_games_and_nothing_else() {
        let id = |more: &str| plan(&format!("bot random{more}")).id;
        assert_eq!(id(""), "f350856c3ad0", "files of earlier releases must still resume");
        assert_eq!(id(""), id(" --games 7 --shard 1/2 --concurrency 3 --seed 1 --sprt 0,5"));
        for other in
            [" bot", " --seed 2", " --rules 4,4,3", " --movetime 9", " --clock 9", " --empty-board"]
        {
            assert_ne!(id(""), id(other), "{other}");
        }
    }
}
