//! `inarow new`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Context;

use crate::failure::bad_input;
use crate::words::for_shell;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The bot needs nothing else installed
    #[arg(value_enum, ignore_case = true)]
    language: Language,
    /// Where to write it; made if missing
    folder: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    #[value(alias = "py")]
    Python,
    Java,
    #[value(aliases = ["js", "node"])]
    Javascript,
}

pub(super) fn run(Flags { language, folder }: &Flags) -> anyhow::Result<()> {
    let (name, source, interpreter) = match language {
        Language::Python => ("bot.py", include_str!("../../starters/bot.py"), ""),
        Language::Java => ("Bot.java", include_str!("../../starters/Bot.java"), "java,arg="),
        Language::Javascript => ("bot.mjs", include_str!("../../starters/bot.mjs"), "node,arg="),
    };
    let path = folder.join(name);
    let cannot_write = || format!("cannot write {}", path.display());
    fs::create_dir_all(folder).with_context(cannot_write)?;
    match File::create_new(&path).and_then(|mut file| file.write_all(source.as_bytes())) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
            return Err(bad_input(format!(
                "{} is there already, and is left as it is",
                path.display()
            )));
        }
        written => written.with_context(cannot_write)?,
    }
    let path = path.to_string_lossy();
    let player = format!("script:{interpreter}{}", for_shell(&path.replace(',', ",,")));
    Ok(writeln!(
        io::stdout(),
        "Wrote {}. Fill in its function choose, and try it:\n  \
         inarow check {player}\n  \
         inarow match {player} bot:level=2 --rules connect4 --movetime 1000",
        for_shell(&path)
    )?)
}
