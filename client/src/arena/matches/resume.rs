//! What the `--out` file holds before a match starts.

use std::collections::HashSet;
use std::path::Path;

use super::flags::Flags;
use super::plan::Plan;
use crate::arena::results::{Played, Tally};
use crate::failure::bad_input;
use crate::{records, text_file};

/// Refuses a file that must not be added to, and finds the seed of one that is resumed.
pub(super) fn check_file(flags: &Flags) -> anyhow::Result<Option<u64>> {
    let Some(path) = &flags.out else { return Ok(None) };
    let refuse = |cause: &str| Err(bad_input(format!("{} {cause}", path.display())));
    if path == Path::new("-") || (path.exists() && !path.is_file()) {
        return refuse("is not a file, and --out needs one");
    }
    if !path.exists() {
        return Ok(None);
    }
    let Some(first) = text_file::lines(path)?.next().transpose()? else { return Ok(None) };
    let is_records = first.text.starts_with(r#"{"game""#) || r#"{"game""#.starts_with(&first.text);
    if is_records && !flags.resume {
        return refuse(HOLDS_GAMES);
    }
    // The first line gives the seed without a warning that the full reading would repeat.
    let first_game = match serde_json::from_str::<Played>(&first.text) {
        Ok(played) => Some(played),
        Err(_) => records::read::<Played>(path)?.next().transpose()?,
    };
    match first_game {
        Some(_) if !flags.resume => refuse(HOLDS_GAMES),
        None if !is_records => refuse("is not a record file. Name another file for --out"),
        played => Ok(played.and_then(|played| played.seed)),
    }
}

const HOLDS_GAMES: &str =
    "already holds games. Add --resume to go on with them, or name another file";

/// Counts the games that were played before, and returns their numbers.
pub(super) fn load(path: &Path, plan: &Plan, tally: &mut Tally) -> anyhow::Result<HashSet<u64>> {
    let mut done = HashSet::new();
    let mut games = records::read::<Played>(path)?;
    while let Some(played) = games.next().transpose()? {
        if played.match_id.as_ref() != Some(&plan.id) {
            let (place, difference) = (games.place(), difference(&played, plan));
            return Err(bad_input(format!("{place} is from a different match: {difference}")));
        }
        if done.insert(played.record.game) {
            tally.add(&played);
        }
    }
    Ok(done)
}

fn difference(Played { record, seed, .. }: &Played, plan: &Plan) -> String {
    let is_entrant = |name: &String| plan.entrants.iter().any(|entrant| entrant.spec.name == *name);
    match seed {
        _ if record.rules != plan.rules => format!("its rules are {}", record.rules),
        _ if !is_entrant(&record.x) || !is_entrant(&record.o) => {
            format!("its players are {} and {}", record.x, record.o)
        }
        Some(seed) if *seed != plan.seed => format!("its seed is {seed}"),
        Some(_) => "the players, their order or options, the time or the openings differ".into(),
        None => "`inarow match` did not write it".into(),
    }
}
