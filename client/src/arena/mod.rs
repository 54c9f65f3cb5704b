//! The commands that make programs play.

pub(crate) mod brain;
mod hash;
mod lines;
mod matches;
mod player;
mod report;
mod results;
mod seat;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play a refereed match between programs, and measure the difference between them
    #[command(after_help = format!("{}\n\n{}", player::SPEC_HELP, matches::EXAMPLES))]
    Match(Box<matches::Flags>),
    /// Sum up record files, and export their games
    #[command(after_help = report::EXAMPLES)]
    Report(report::Flags),
    /// Seat a program at a server, against a person or another program
    #[command(after_help = format!("{}\n\n{}", player::SPEC_HELP, seat::EXAMPLES))]
    Bot(Box<seat::Flags>),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Match(flags) => matches::run(*flags),
        Command::Report(flags) => report::run(flags),
        Command::Bot(flags) => seat::run(*flags),
    }
}

/// A runtime with no threads of its own, on which a move never waits for another thread.
fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
