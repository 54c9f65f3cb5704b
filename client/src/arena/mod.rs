//! The commands that make programs play. The work is done in `inarow_arena`.

mod bot;
pub(crate) mod brain;
mod check;
mod job;
mod matches;
mod report;
mod starters;

const PLAYERS: &str = "\
Players, with their options after commas, as in script:mine.py,name=ada:
  bot          the built-in bot: level=1-5 nodes=N threads=N memory=MB
  random       any legal move
  script:PATH  a program that speaks JSON lines on standard input and output
  kaggle:PATH  a Kaggle ConnectX agent in one Python file
  pbrain:PATH  a Gomocup engine: nodes=N threads=N memory=MB info.KEY=VALUE
               board=yes
All take name=TEXT, movetime=MS and clock=60+1. Programs take arg=TEXT (once for
each), dir=FOLDER, env.KEY=VALUE and memory_limit=MB. A comma in a value is
written twice.";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play a refereed match between programs, and measure the difference between them
    #[command(after_help = format!("{PLAYERS}\n\n{}", matches::EXAMPLES))]
    Match(Box<matches::Flags>),
    /// Sum up files of games, and export them
    #[command(after_help = report::EXAMPLES)]
    Report(Box<report::Flags>),
    /// Find out whether a program's moves are right, by the solver
    #[command(after_help = format!("{PLAYERS}\n\n{}", check::EXAMPLES))]
    Check(Box<check::Flags>),
    /// Write a bot that plays as it comes, with one function to fill in
    #[command(after_help = "Example:\n  inarow new python mybot")]
    New(starters::Flags),
    /// Seat a program at a server, against whoever comes or in a tournament
    #[command(after_help = format!("{PLAYERS}\n\n{}", bot::EXAMPLES))]
    Bot(Box<bot::Flags>),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Match(flags) => matches::run(*flags),
        Command::Report(flags) => report::run(*flags),
        Command::Check(flags) => check::run(*flags),
        Command::New(flags) => starters::run(&flags),
        Command::Bot(flags) => bot::run(*flags),
    }
}
