//! Where a report's games come from: which matches it joins, and which programs share a name.

use std::collections::{BTreeSet, HashMap};

use inarow_protocol::text::printable;
use inarow_protocol::{Rules, Side};
use inarow_records::SavedGame;
use unicode_normalization::UnicodeNormalization;

use crate::results::counted;
use crate::{Control, bad_input};

/// The most matches that a sentence lists, and players of each.
const MAX_LISTED: usize = 4;

#[derive(Default)]
pub(super) struct Sources {
    /// By the match's id and the rules. Games that no match played have no id.
    matches: HashMap<(Option<String>, Rules), Part>,
    /// The names that the other programs have been given.
    renamed: BTreeSet<String>,
    /// By name, the program that keeps it.
    owners: HashMap<String, String>,
}

/// The games of one match.
struct Part {
    order: usize,
    file: String,
    /// The hash of its settings, or its id if its records are too old to have one.
    settings: Option<String>,
    players: BTreeSet<String>,
    games: u64,
}

impl Sources {
    /// A program that is not the first under its name gets its hash added to that name.
    pub(super) fn tell_apart(&mut self, saved: &mut SavedGame, control: &Control) {
        // One system writes `ë` as one character, and another as two.
        for name in [&mut saved.record.x, &mut saved.record.o] {
            *name = name.nfc().collect();
        }
        let Some(programs) = &saved.programs else { return };
        for (name, hash) in [(&mut saved.record.x, &programs.x), (&mut saved.record.o, &programs.o)]
        {
            let Some(hash) = hash else { continue };
            if self.owners.entry(name.clone()).or_insert_with(|| hash.clone()) == hash {
                continue;
            }
            let shared = std::mem::replace(name, format!("{name} ({hash})"));
            if self.renamed.insert(name.clone()) {
                control.warn(format!("another program is called {shared} too, and is {name} here"));
            }
        }
    }

    pub(super) fn add(&mut self, saved: &SavedGame, file: &str) {
        let (order, key) = (self.matches.len(), (saved.match_id.clone(), saved.record.rules));
        let part = self.matches.entry(key).or_insert_with(|| {
            let settings = saved.settings.clone().or(saved.match_id.clone());
            Part { order, file: file.into(), settings, players: BTreeSet::new(), games: 0 }
        });
        part.games += 1;
        for side in Side::BOTH {
            if part.players.len() <= MAX_LISTED {
                part.players.insert(printable(saved.name(side)));
            }
        }
    }

    /// A test holds only for games that are alike in all but their seeds.
    pub(super) fn check_is_one_test(&self) -> anyhow::Result<()> {
        if self.is_alike() {
            return Ok(());
        }
        Err(bad_input(format!(
            "--sprt needs the games of one match, and these differ in their players, settings or \
             rules: {}",
            self.listed()
        )))
    }

    /// What the report has joined, unless that is one match or none.
    pub(super) fn sentence(&self) -> Option<String> {
        let is_joined = self.matches.len() > 1 && self.matches.keys().any(|(id, _)| id.is_some());
        let how =
            if self.is_alike() { "only in their seeds" } else { "in players, settings or rules" };
        is_joined.then(|| {
            format!(
                "This joins {} matches, which differ {how}: {}.",
                self.matches.len(),
                self.listed()
            )
        })
    }

    fn is_alike(&self) -> bool {
        let kinds = self.matches.iter().map(|((_, rules), part)| (rules, &part.settings));
        BTreeSet::from_iter(kinds).len() <= 1
    }

    fn listed(&self) -> String {
        let mut parts = Vec::from_iter(&self.matches);
        parts.sort_by_key(|(_, part)| part.order);
        let described = parts.into_iter().map(|((_, rules), Part { file, players, games, .. })| {
            format!(
                "{} of {rules} in {file} ({})",
                counted(*games, "game"),
                first_few(players.iter().cloned(), ", ")
            )
        });
        first_few(described, "; ")
    }
}

fn first_few(mut items: impl Iterator<Item = String>, between: &str) -> String {
    let mut shown = Vec::from_iter(items.by_ref().take(MAX_LISTED));
    shown.extend(items.next().map(|_| "and others".into()));
    shown.join(between)
}
