//! The commands that put a person at a table.

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run(command: Option<Command>) -> anyhow::Result<()> {
    match command {
        Some(command) => match command {},
        None => Err(crate::failure::bad_input("name a command; --help lists them")),
    }
}
