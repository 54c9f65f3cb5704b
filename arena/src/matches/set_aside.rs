//! Moves the games of entries that have been mended or taken away into a file of their own, so that a
//! class's file holds only what its present entries have played.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use inarow_protocol::Side;
use inarow_records::{Appender, SavedGame, durable};

use crate::Control;
use crate::output::Output;
use crate::player::Spec;
use crate::results::counted;

pub(super) fn path(out: &Path) -> PathBuf {
    out.with_added_extension("replaced")
}

/// The names of a game's players in the order of its duel: the one who opens game 1, and the other.
pub(super) fn duellists(saved: &SavedGame) -> Option<[&str; 2]> {
    let opener = saved.swap2.map_or(Side::X, |swap2| swap2.opener);
    let first = if saved.duel.as_ref()?.game % 2 == 1 { opener } else { !opener };
    Some([saved.name(first), saved.name(!first)])
}

/// The games that no longer count.
#[derive(Default)]
pub(super) struct Outdated {
    /// The hash of each present entry, by its name.
    hashes: HashMap<String, String>,
    /// By their lines in the file.
    lines: HashSet<usize>,
    names: BTreeSet<String>,
    /// Whether any present entry has played, in a game that counts or not.
    is_same_class: bool,
}

impl Outdated {
    pub(super) fn new(specs: &[Spec]) -> Self {
        let hash = |spec: &Spec| Some((spec.name.clone(), spec.entry.as_ref()?.hash.clone()));
        Self { hashes: specs.iter().filter_map(hash).collect(), ..Self::default() }
    }

    /// Notes the game if it is one of them, and says whether it is.
    pub(super) fn takes(&mut self, saved: &SavedGame, line: usize) -> bool {
        let Some((duel, names)) = saved.duel.as_ref().zip(duellists(saved)) else { return false };
        for (name, then) in names.into_iter().zip(&duel.entries) {
            self.is_same_class |= self.hashes.contains_key(name);
            if then.is_some() && then.as_ref() != self.hashes.get(name) {
                self.names.insert(name.into());
                self.lines.insert(line);
            }
        }
        self.lines.contains(&line)
    }

    /// Whether the file is another folder's altogether.
    pub(super) fn is_another_class(&self) -> bool {
        !self.lines.is_empty() && !self.is_same_class
    }

    /// The games are on the disk in the other file before they leave this one.
    pub(super) fn set_aside(&self, out: &Path, control: &Control) -> anyhow::Result<()> {
        if self.lines.is_empty() {
            return Ok(());
        }
        let other = path(out);
        let (mut aside, mut rest) = (Appender::open(&other)?, Output::create(out)?);
        // Damaged lines were warned of when the file was first read.
        let mut games = inarow_records::read(out, drop)?;
        while let Some(saved) = games.next().transpose()? {
            if games.line().is_some_and(|line| self.lines.contains(&line)) {
                aside.append(&saved)?;
            }
        }
        for line in inarow_records::lines(out)? {
            let line = line?;
            if !self.lines.contains(&line.number) {
                rest.write(line.text + "\n")?;
            }
        }
        durable::sync(&std::fs::File::options().append(true).open(&other)?)?;
        durable::sync_name(&other)?;
        rest.finish_durably()?;
        let fate = |name: &String| {
            let fate = if self.hashes.contains_key(name) { "has changed" } else { "is gone" };
            format!("{name} {fate}")
        };
        control.warn(format!(
            "{}, so {} moved to {}",
            Vec::from_iter(self.names.iter().map(fate)).join(", "),
            counted(self.lines.len() as u64, "game"),
            other.display()
        ));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_that_has_been_through_a_data_frame_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("class.jsonl");
        let rest = r#""rules":"3,3,3","x":"a","o":"b","moves":[],"result":"x","reason":"time""#;
        let kept = format!("{{\"game\":2,{rest}}}\n");
        std::fs::write(&out, format!("{{\"game\":1.0,{rest},\"rated\":null}}\n{kept}")).unwrap();
        let outdated = Outdated { lines: [1].into(), ..Outdated::default() };
        outdated.set_aside(&out, &Control::unheard()).unwrap();
        assert_eq!(std::fs::read_to_string(&out).unwrap(), kept);
        assert_eq!(
            std::fs::read_to_string(path(&out)).unwrap(),
            format!("{{\"game\":1,{rest}}}\n")
        );
    }
}
