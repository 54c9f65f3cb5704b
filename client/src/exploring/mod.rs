//! `inarow explore`: the analysis board, in a terminal or in a browser.

mod explorer;
mod files;
mod live;
mod screens;
mod thinking;
mod web;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use inarow_coach::{Goal, NODES};
use inarow_engine::{Engine, Limits, Options};
use inarow_server::console::obeys_escape_codes;
use inarow_study::Collection;

use self::explorer::{Explorer, Reply};
use self::files::Files;
use crate::failure::{bad_input, warn};
use crate::position::StudyFlags;
use crate::progress;
use crate::prompt::Prompt;
use crate::terminal::{block_on, console};

pub(crate) const EXAMPLES: &str = "\
Examples:
  inarow explore --rules gomoku --moves h8i9g7
  inarow explore openings.lib --encoding gbk
  inarow explore --web --rules renju --games renjunet.rif";

/// The bytes of the engine's tables.
const MEMORY: usize = 512 << 20;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    study: StudyFlags,
    /// Files of games, to see what they played in each position
    #[arg(long, value_name = "FILE", num_args = 1..)]
    games: Vec<PathBuf>,
    /// How many of the best moves to show
    #[arg(long, value_name = "N", default_value_t = Goal::USUAL_LINES as u8, conflicts_with = "web")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=Goal::MAX_LINES as i64))]
    lines: u8,
    /// Show the board in a browser, on this machine alone
    #[arg(long, conflicts_with = "rows")]
    web: bool,
    /// The port of that page, under which the browser keeps your work; 0 picks a free one [default: 7334]
    #[arg(long, requires = "web")]
    port: Option<u16>,
}

impl Flags {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        if !self.web && self.study.file.iter().chain(&self.games).any(|it| it == Path::new("-")) {
            return Err(bad_input(
                "the board takes its orders from standard input, so name a file",
            ));
        }
        let (opened, games) = (self.study.open()?, self.collection()?);
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        let engine = Options { memory: MEMORY, threads };
        if self.web {
            opened.warn();
            return block_on(web::serve(opened.study, games, engine, self.port));
        }
        let files = Files::new(self.study.reading(), self.study.file.as_deref(), opened.is_whole);
        let explorer = Explorer::new(opened.study, games, files, self.lines.into(), &opened.notes);
        if console::can_edit() && obeys_escape_codes() {
            block_on(live::run(explorer, engine))
        } else {
            take_lines(explorer)
        }
    }

    fn collection(&self) -> anyhow::Result<Collection> {
        let (mut games, spinner) = (Collection::default(), progress::spinner());
        for path in &self.games {
            let above = spinner.clone();
            spinner.set_message(inarow_protocol::text::printable(&format!(
                "reading {}",
                path.display()
            )));
            for game in inarow_records::open(path, self.study.reading(), move |it| {
                above.suspend(|| warn(it))
            })? {
                games.insert(games.len() as u64 + 1, &game?);
            }
        }
        Ok(games)
    }
}

/// For a script: each order gets one screen, with an analysis that always comes out the same.
fn take_lines(mut explorer: Explorer) -> anyhow::Result<()> {
    let (mut prompt, mut engine) = (Prompt::new(), Engine::new(Options::default()));
    loop {
        if explorer.thinking.begin()
            && let Some(mut analysis) = explorer.thinking.unfinished().cloned()
        {
            analysis.run(&mut engine, &Limits::nodes(NODES), &mut |_| {});
            explorer.thinking.hear(analysis);
        }
        let screen = if explorer.is_pasting() { String::new() } else { explorer.screen(None) };
        let Some(line) = prompt.ask(&screen, &explorer.prompt())? else {
            if Prompt::is_attended() {
                explorer.rescue()?;
            }
            break;
        };
        if explorer.take(&line) == Reply::Leave {
            break;
        }
    }
    anyhow::ensure!(!explorer.is_pasting(), "the SGF text ends early, and was not taken");
    // Nobody may be reading, so the status must say that the work is in no file.
    anyhow::ensure!(!explorer.has_failed_to_save(), "the last `save` wrote nothing");
    Ok(())
}
