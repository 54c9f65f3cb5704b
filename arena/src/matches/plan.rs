//! Who plays whom from which opening. All of it follows from a game's number, so any run, shard
//! or worker that gets the number plays the same game.

use std::time::Duration;

use inarow_protocol::{BySide, Rules, Side};
use inarow_records::Duel;

use super::openings::Openings;
use super::{Adjudication, MAX_GAMES, Options, Shard};
use crate::hash::{absorb, mix};
use crate::player::{Spec, TimeControl};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);

pub(super) struct Entrant {
    /// Its name differs from every other entrant's.
    pub(super) spec: Spec,
    pub(super) time: TimeControl,
    pub(super) file_hash: Option<String>,
}

pub(super) struct Plan {
    pub(super) entrants: Vec<Entrant>,
    pub(super) rules: Rules,
    pub(super) seed: u64,
    pub(super) swap2: bool,
    pub(super) adjudication: Adjudication,
    /// A hash of all that decides the games, but not of how many there are.
    pub(super) id: String,
    /// The same hash without the seed.
    pub(super) settings: String,
    pub(super) schedule: Schedule,
    pub(super) shard: Shard,
    pub(super) openings: Openings,
    gauntlet: bool,
    games_each: u64,
}

/// The entrants that meet. A round is a pair of games for each two, from one opening.
#[derive(Default)]
pub(super) struct Schedule(Vec<[usize; 2]>);

/// One game to play.
pub(super) struct Fixture {
    /// Its number in the plan.
    pub(super) number: u64,
    /// Its number in the record file, which differs once there is a late entrant.
    pub(super) game: u64,
    pub(super) round: u64,
    pub(super) entrants: BySide<usize>,
    pub(super) seeds: BySide<u64>,
}

impl Schedule {
    fn len(&self) -> u64 {
        self.0.len() as u64
    }

    /// The round and the entrants of the game with this number.
    pub(super) fn game(&self, number: u64) -> (u64, BySide<usize>) {
        let pair = (number - 1) / 2;
        let [x, o] = self.0[(pair % self.len()) as usize];
        let entrants = BySide { x, o };
        (pair / self.len(), if number % 2 == 1 { entrants } else { entrants.swapped() })
    }

    /// The number of the game in which these entrants meet in this round.
    pub(super) fn number(&self, round: u64, BySide { x, o }: BySide<usize>) -> u64 {
        let place = self.0.partition_point(|&pairing| pairing < [x.min(o), x.max(o)]) as u64;
        let pair = round.saturating_mul(self.len()).saturating_add(place);
        pair.saturating_mul(2).saturating_add(if x < o { 1 } else { 2 })
    }

    pub(super) fn has(&self, pairing: &[usize; 2]) -> bool {
        self.0.binary_search(pairing).is_ok()
    }

    pub(super) fn is_part_of(&self, whole: &Self) -> bool {
        self.0.iter().all(|pairing| whole.has(pairing))
    }
}

impl Plan {
    pub(super) fn new(options: &Options, earlier_seed: Option<u64>) -> anyhow::Result<Self> {
        // Shards must agree without talking.
        let any_seed = || if options.shard.is_some() { 0 } else { fastrand::u64(..1_000_000_000) };
        let seed = options.seed.or(earlier_seed).unwrap_or_else(any_seed);
        let given = TimeControl { move_time: options.move_time, clock: options.clock };
        let entrant = |spec: &Spec| Entrant {
            time: spec.time(given, DEFAULT_MOVE_TIME),
            file_hash: options.out.as_ref().and_then(|_| spec.file_hash()),
            spec: spec.clone(),
        };
        let until_decided = options.sprt.map(|_| MAX_GAMES);
        let mut plan = Self {
            entrants: options.players.specs.iter().map(entrant).collect(),
            rules: options.rules,
            seed,
            swap2: options.swap2,
            adjudication: options.adjudication,
            id: String::new(),
            settings: String::new(),
            schedule: Schedule::default(),
            shard: options.shard.unwrap_or(Shard::WHOLE),
            openings: Openings::new(options, seed)?,
            gauntlet: options.gauntlet,
            games_each: options.games.or(until_decided).unwrap_or(DEFAULT_GAMES),
        };
        let all: Vec<usize> = (0..plan.entrants.len()).collect();
        (plan.id, plan.schedule) = (plan.id_among(&all), plan.schedule_among(&all));
        plan.settings = plan.hash(0, &all);
        Ok(plan)
    }

    /// The schedule of the same match with only these entrants.
    pub(super) fn schedule_among(&self, field: &[usize]) -> Schedule {
        let hosts = field.iter().enumerate().take(if self.gauntlet { 1 } else { field.len() });
        Schedule(hosts.flat_map(|(at, &a)| field[at + 1..].iter().map(move |&b| [a, b])).collect())
    }

    /// Its id. Record files keep it, so what goes into it, and how, must not change.
    pub(super) fn id_among(&self, field: &[usize]) -> String {
        self.hash(self.seed, field)
    }

    fn hash(&self, seed: u64, field: &[usize]) -> String {
        let mut hash = absorb(mix(seed, self.openings.hash()), &self.rules.to_string());
        for &index in field {
            let Entrant { spec, time: TimeControl { move_time, clock }, .. } =
                &self.entrants[index];
            hash =
                mix(absorb(hash, &spec.text), move_time.map_or(0, |time| time.as_millis() as u64));
            hash = absorb(hash, &clock.map(|clock| clock.to_string()).unwrap_or_default());
        }
        let others = field.len().saturating_sub(1);
        let pairings = if self.gauntlet { others } else { field.len() * others / 2 };
        hash = self.adjudication.absorb(mix(hash, pairings as u64));
        format!("{:012x}", if self.swap2 { absorb(hash, "swap2") } else { hash } >> 16)
    }

    /// A game's place in the match of its two players alone, if the match is a class's. That stays
    /// the same whoever else comes or goes.
    pub(super) fn duel(&self, fixture: &Fixture) -> Option<Duel> {
        let BySide { x, o } = fixture.entrants;
        let hash =
            |at: usize| self.entrants[at].spec.entry.as_ref().map(|entry| entry.hash.clone());
        self.entrants[0].spec.entry.is_some().then(|| Duel {
            id: self.id_among(&[x.min(o), x.max(o)]),
            game: 2 * fixture.round + if x < o { 1 } else { 2 },
            entries: [hash(x.min(o)), hash(x.max(o))],
        })
    }

    pub(super) fn is_timed(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.time.is_timed())
    }

    /// The number of games in this shard, unless a test is to end the match.
    pub(super) fn length(&self) -> Option<u64> {
        let Shard { number, count } = self.shard;
        let own_among = |pairs: u64| (pairs + count - number) / count;
        let pairs = |rounds: u64| own_among(rounds * self.schedule.len());
        let length = pairs(self.games_each.div_ceil(2)) + pairs(self.games_each / 2);
        (self.games_each < MAX_GAMES).then_some(length)
    }

    /// The numbers of this shard's games. Both games of a pair are in the same shard.
    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let (pairings, games_each) = (self.schedule.len(), self.games_each);
        let pairs = self.shard.number - 1..games_each.div_ceil(2) * pairings;
        pairs.step_by(self.shard.count as usize).flat_map(move |pair| {
            let games = (games_each - 2 * (pair / pairings)).min(2);
            (1..=games).map(move |game| 2 * pair + game)
        })
    }

    pub(super) fn fixture(&self, number: u64) -> Fixture {
        let (round, entrants) = self.schedule.game(number);
        let seeds = BySide::from_fn(|side| mix(mix(self.seed, number), u64::from(side == Side::O)));
        Fixture { number, game: number, round, entrants, seeds }
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    fn plan(players: &str, change: impl Fn(&mut Options)) -> Plan {
        let command = Options::augment_args(clap::Command::new("match"));
        let matches = command.get_matches_from(format!("match --seed 1 {players}").split(' '));
        let mut options = Options::from_arg_matches(&matches).unwrap();
        change(&mut options);
        Plan::new(&options, None).unwrap()
    }

    #[test]
    fn shards_share_out_every_game_once() {
        for (players, gauntlet) in
            [("bot bot", false), ("bot bot bot bot", false), ("bot bot bot", true)]
        {
            for (games, count) in (1..8).flat_map(|games| (1..6).map(move |count| (games, count))) {
                let part = |shard| {
                    plan(players, |it| {
                        (it.games, it.gauntlet, it.shard) = (Some(games), gauntlet, shard)
                    })
                };
                let (whole, mut numbers) = (part(None), Vec::new());
                for number in 1..=count {
                    let part = part(Some(Shard { number, count }));
                    assert_eq!(part.length(), Some(part.numbers().count() as u64));
                    numbers.extend(part.numbers());
                }
                numbers.sort();
                assert_eq!(numbers, whole.numbers().collect::<Vec<_>>());
                assert_eq!(numbers.len() as u64, games * whole.schedule.len());
                for number in numbers {
                    let (round, entrants) = whole.schedule.game(number);
                    assert_eq!(whole.schedule.number(round, entrants), number);
                }
            }
        }
    }

    #[test]
    fn the_id_follows_what_decides_the_games_and_nothing_else() {
        let id = |change: fn(&mut Options)| plan("bot random", change).id;
        let plain = id(|_| {});
        assert_eq!(plain, "f350856c3ad0", "files of earlier releases must still resume");
        assert_eq!(plain, id(|it| (it.games, it.shard) = (Some(7), "1/2".parse().ok())));
        assert_eq!(plain, plan("bot bot random", |_| {}).id_among(&[1, 2]));
        let changes: [fn(&mut Options); 8] = [
            |it| it.players.specs.reverse(),
            |it| it.seed = Some(2),
            |it| it.rules = Rules::GOMOKU,
            |it| it.move_time = Some(Duration::from_millis(9)),
            |it| it.clock = "9".parse().ok(),
            |it| it.empty_board = true,
            |it| it.swap2 = true,
            |it| it.adjudication.win = "800,3".parse().ok(),
        ];
        let ids: std::collections::HashSet<String> = changes.map(id).into();
        assert!(ids.len() == changes.len() && !ids.contains(&plain));
    }
}
