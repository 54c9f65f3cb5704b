//! What the `--out` file holds before a match starts, and which games are still to play.
//!
//! A file may hold several stages of one match, each played before more players joined. A stage's
//! id gives away its players, and then each of its games has a place in the present plan. A class's
//! games need no stages, since each says what it was to its own two players.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use inarow_protocol::{BySide, Cell, Record, Side};
use inarow_records::SavedGame;

use super::plan::{Plan, Schedule};
use super::set_aside::{Outdated, duellists};
use super::{Options, Shard};
use crate::results::Tally;
use crate::{Control, bad_input};

/// The games of a file.
#[derive(Default)]
pub(super) struct Earlier {
    tally: Tally,
    stages: Vec<Stage>,
    /// A class's games, with a stage for each two players.
    duels: HashMap<([String; 2], String), Stage>,
    outdated: Outdated,
    seed: Option<u64>,
    /// By name, the hash of each program's file when it last played.
    files: HashMap<String, String>,
}

/// The games that share a match's id.
struct Stage {
    /// Its first game, and where that is.
    first: SavedGame,
    place: String,
    /// By their numbers in the stage's plan.
    games: HashMap<u64, Stored>,
}

struct Stored {
    number: u64,
    /// The players as the tally numbers them, on the sides that they started with.
    players: BySide<usize>,
    opening: Box<[Cell]>,
}

/// The games that need not be played again.
#[derive(Default)]
pub(super) struct Done {
    /// From a game's number in the plan to its number in the file.
    numbers: HashMap<u64, u64>,
    /// Whether the plan's numbers are taken, so that new games follow the file's last.
    renumbers: bool,
}

impl Earlier {
    /// Refuses a file that must not be added to, and reads one that is resumed.
    pub(super) fn read(options: &Options, control: &Control) -> anyhow::Result<Self> {
        let outdated = Outdated::new(&options.players.specs);
        let mut earlier = Self { outdated, ..Self::default() };
        let Some(path) = &options.out else { return Ok(earlier) };
        let refuse = |cause: &str| Err(bad_input(format!("{} {cause}", path.display())));
        if path == Path::new("-") || (path.exists() && !path.is_file()) {
            return refuse("is not a file, and --out needs one");
        }
        let first = if path.exists() { inarow_records::lines(path)?.next() } else { None };
        let Some(first) = first.transpose()? else { return Ok(earlier) };
        let (is_records, mut has_games) = (first.text.starts_with('{'), false);
        if options.resume {
            let control = control.clone();
            let mut games = inarow_records::read(path, move |message| control.warn(message))?;
            while let Some(saved) = games.next().transpose()? {
                earlier.seed = earlier.seed.or(saved.seed);
                has_games = true;
                if !earlier.outdated.takes(&saved, games.line().unwrap_or_default()) {
                    earlier.add(saved, || games.place());
                }
            }
        } else if is_records {
            return refuse(
                "already holds games. Add --resume to go on with them, or name another file",
            );
        }
        let is_torn = first.text.starts_with(r#"{"game""#) || r#"{"game""#.starts_with(&first.text);
        if !has_games && !is_torn {
            return refuse("is not a record file. Name another file for --out");
        } else if earlier.outdated.is_another_class() {
            return refuse("is from a different match: none of these entries has played in it");
        }
        Ok(earlier)
    }

    fn add(&mut self, saved: SavedGame, place: impl Fn() -> String) {
        let new = || Stage { first: saved.clone(), place: place(), games: HashMap::new() };
        let number = saved.record.game;
        let (stage, planned) = match saved.duel.as_ref().zip(duellists(&saved)) {
            Some((duel, names)) => {
                let key = (names.map(String::from), duel.id.clone());
                (self.duels.entry(key).or_insert_with(new), duel.game.max(1))
            }
            None => {
                let known = self.stages.iter().rposition(|it| it.first.match_id == saved.match_id);
                let at = known.unwrap_or(self.stages.len());
                self.stages.extend(known.is_none().then(new));
                (
                    &mut self.stages[at],
                    saved.fixture.filter(|&planned| planned > 0).unwrap_or(number),
                )
            }
        };
        stage.games.entry(planned).or_insert_with(|| Stored {
            number,
            players: self.tally.add(&saved),
            opening: saved.record.moves.iter().take(saved.opening.unwrap_or(0)).copied().collect(),
        });
        for side in Side::BOTH {
            let hash = saved.programs.as_ref().and_then(|hashes| hashes[side].clone());
            self.files.extend(hash.map(|hash| (saved.name(side).into(), hash)));
        }
    }

    pub(super) fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// Fits the games into the plan, which takes over the file's names and openings.
    pub(super) fn join(
        mut self,
        plan: &mut Plan,
        options: &Options,
        control: &Control,
    ) -> anyhow::Result<(Tally, Done)> {
        let (mut done, mut met) = (Done::default(), BTreeSet::new());
        let duels = self.duels.into_iter().map(|(key, stage)| (Some(key), stage));
        for (duel, stage) in self.stages.into_iter().map(|stage| (None, stage)).chain(duels) {
            let players = stage.games.values().flat_map(|game| [game.players.x, game.players.o]);
            met.extend(players.map(|player| self.tally.name(player)));
            let schedule = match &duel {
                Some((names, id)) => duel_schedule(plan, names, id),
                None => stage.schedule(plan, &met),
            };
            let schedule = schedule.ok_or_else(|| {
                let difference = difference(&stage.first, plan);
                bad_input(format!("{} is from a different match: {difference}", stage.place))
            })?;
            for (planned, Stored { number, players, opening }) in stage.games {
                let (round, entrants) = schedule.game(planned);
                let now = plan.schedule.number(round, entrants);
                done.renumbers |= now != number || stage.first.match_id.as_ref() != Some(&plan.id);
                done.numbers.insert(now, number);
                plan.openings.keep(round, opening);
                for side in Side::BOTH {
                    self.tally
                        .name(players[side])
                        .clone_into(&mut plan.entrants[entrants[side]].spec.name);
                }
            }
        }
        if done.renumbers && plan.shard != Shard::WHOLE {
            return Err(bad_input(
                "a shard cannot take a late entrant: join the shards' files first",
            ));
        }
        let names: BTreeSet<&str> =
            plan.entrants.iter().map(|entrant| &*entrant.spec.name).collect();
        if names.len() < plan.entrants.len() {
            return Err(bad_input("a late entrant has the name of an earlier one: give it name="));
        }
        for entrant in &plan.entrants {
            let (name, now) = (&entrant.spec.name, entrant.file_hash.as_ref());
            if self.files.get(name).is_some_and(|then| Some(then) != now) {
                control.warn(format!(
                    "{name}'s program has changed since its last game in this file, and the \
                     results will mix the two"
                ));
            }
        }
        if let Some(out) = &options.out {
            self.outdated.set_aside(out, control)?;
        }
        self.tally.list(plan.entrants.iter().map(|entrant| &*entrant.spec.name));
        Ok((self.tally, done))
    }
}

impl Stage {
    /// The stage's own schedule. Its players are the first few of the plan's, or those `met` so far.
    fn schedule(&self, plan: &Plan, met: &BTreeSet<&str>) -> Option<Schedule> {
        let all = 0..plan.entrants.len();
        let by_name = all.clone().filter(|&at| met.contains(&*plan.entrants[at].spec.name));
        let fields = all.rev().map(|last| (0..=last).collect()).chain([by_name.collect()]);
        let mut fields = fields.filter(|field: &Vec<usize>| field.len() >= 2);
        let field = fields.find(|field| Some(plan.id_among(field)) == self.first.match_id)?;
        // A gauntlet that has gained a new first player is another gauntlet.
        Some(plan.schedule_among(&field)).filter(|schedule| schedule.is_part_of(&plan.schedule))
    }
}

/// The schedule of two players alone, if their match would have this id.
fn duel_schedule(plan: &Plan, names: &[String; 2], id: &str) -> Option<Schedule> {
    let place = |name: &String| plan.entrants.iter().position(|entrant| entrant.spec.name == *name);
    let pairing = [place(&names[0])?, place(&names[1])?];
    (plan.schedule.has(&pairing) && plan.id_among(&pairing) == id)
        .then(|| plan.schedule_among(&pairing))
}

fn difference(saved: &SavedGame, plan: &Plan) -> String {
    let Record { rules, x, o, .. } = &saved.record;
    let is_entrant = |name: &String| plan.entrants.iter().any(|entrant| entrant.spec.name == *name);
    match saved.seed {
        _ if *rules != plan.rules => format!("its rules are {rules}"),
        _ if !is_entrant(x) || !is_entrant(o) => format!("its players are {x} and {o}"),
        Some(seed) if seed != plan.seed => format!("its seed is {seed}"),
        Some(_) => "the players, their order or options, the time or the openings differ".into(),
        None => "`inarow match` did not write it".into(),
    }
}

impl Done {
    /// The games among these that are still to play, each with its number in the file. The two of
    /// a pair keep numbers side by side.
    pub(super) fn missing(
        self,
        planned: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = (u64, u64)> {
        let mut last_pair = self.numbers.values().max().map_or(0, |number| number.div_ceil(2));
        let mut previous = (0, 0);
        planned.filter_map(move |number| {
            if self.numbers.contains_key(&number) {
                return None;
            } else if !self.renumbers {
                return Some((number, number));
            }
            let partner = if number % 2 == 1 { number + 1 } else { number - 1 };
            let beside =
                self.numbers.get(&partner).or((previous.0 == partner).then_some(&previous.1));
            let pair = beside.map(|beside| beside.div_ceil(2)).unwrap_or_else(|| {
                last_pair += 1;
                last_pair
            });
            previous = (number, 2 * pair - number % 2);
            Some(previous)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_in_the_plan_counts_from_one() {
        let line = r#"{"game":3,"fixture":0,"rules":"3,3,3","x":"a","o":"b","moves":[],"result":"x","reason":"time"}"#;
        let mut earlier = Earlier::default();
        earlier.add(serde_json::from_str(line).unwrap(), String::new);
        assert_eq!(Vec::from_iter(earlier.stages[0].games.keys()), [&3]);
    }
}
