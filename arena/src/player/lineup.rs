//! The players of a match or a check: those of a file or a folder, and those that are typed.

use std::path::{Path, PathBuf};

use clap::value_parser;
use inarow_protocol::Rules;

use super::confine::Confiner;
use super::file::read_players;
use super::folder::{Class, LeftOut};
use super::spec::MAX_MEMORY_MB;
use super::{Spec, namesakes};
use crate::{Control, bad_input};

#[derive(clap::Args)]
pub(crate) struct Lineup {
    /// The players, as below
    #[arg(value_name = "PLAYER", required_unless_present = "players", value_parser = player)]
    pub(crate) specs: Vec<Spec>,
    /// A folder of programs, or a TOML file of players; they come before any that are typed
    #[arg(long, value_name = "PATH")]
    players: Option<PathBuf>,
    /// Run a folder's programs with your own rights, where otherwise each is confined
    #[arg(long, requires = "players")]
    trust: bool,
    /// The memory_limit of each program that has none [default: 1024 if it is confined]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..=MAX_MEMORY_MB))]
    memory_limit: Option<u64>,
    /// The entries of a folder that cannot play.
    #[arg(skip)]
    pub(crate) left_out: Vec<LeftOut>,
}

impl Lineup {
    /// Adds the players of `--players` to `specs`, finds their programs, and gives each a name of its
    /// own. `private` has the job's own files, which no confined program may read.
    pub(crate) fn gather(
        &mut self,
        rules: Option<Rules>,
        private: &[&Path],
        control: &Control,
    ) -> anyhow::Result<()> {
        if let Some(path) = self.players.take() {
            let listed;
            (listed, self.left_out) = if path.is_dir() {
                let confiner = (!self.trust).then(|| Confiner::new(&path, private, control));
                Class { confiner: confiner.transpose()?, rules, control }.read(&path, private)?
            } else {
                (read_players(&path)?, Vec::new())
            };
            self.specs.splice(..0, listed);
        }
        namesakes::tell_apart(&mut self.specs);
        if let Some(limit) = self.memory_limit {
            let has_none = |spec: &&mut Spec| spec.is_program() && spec.memory_limit_mb.is_none();
            for spec in self.specs.iter_mut().filter(has_none) {
                spec.add_option("memory_limit", &limit.to_string()).map_err(bad_input)?;
            }
        }
        let mut typed = self.specs.iter_mut().filter(|spec| spec.entry.is_none());
        typed.try_for_each(|spec| spec.resolve(rules, control))
    }
}

fn player(text: &str) -> Result<Spec, String> {
    text.parse().map_err(|cause| match Path::new(text) {
        path if path.is_dir() => "for every program in a folder, write --players FOLDER".into(),
        path if path.is_file() => {
            format!("{cause}. --players FOLDER takes every program in a folder")
        }
        _ => cause,
    })
}
