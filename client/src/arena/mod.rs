//! The commands that make programs play. The work is done in `inarow_arena`.

mod bot;
pub(crate) mod brain;
mod check;
mod job;
mod matches;
mod players;
mod report;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play a refereed match between programs, and measure the difference between them
    #[command(after_help = format!("{}\n\n{}", players::HELP, matches::EXAMPLES))]
    Match(Box<matches::Flags>),
    /// Sum up files of games, and export them
    #[command(after_help = report::EXAMPLES)]
    Report(Box<report::Flags>),
    /// Find out whether a program's moves are right, by the solver
    #[command(after_help = format!("{}\n\n{}", players::HELP, check::EXAMPLES))]
    Check(Box<check::Flags>),
    /// Seat a program at a server, against whoever comes or in a tournament
    #[command(after_help = format!("{}\n\n{}", players::HELP, bot::EXAMPLES))]
    Bot(Box<bot::Flags>),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Match(flags) => matches::run(*flags),
        Command::Report(flags) => report::run(*flags),
        Command::Check(flags) => check::run(*flags),
        Command::Bot(flags) => bot::run(*flags),
    }
}
