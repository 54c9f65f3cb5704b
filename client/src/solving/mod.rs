//! The commands that explain a position, and the one that times the search.

mod analyze;
mod bench;
mod compare;
mod flags;
mod method;
mod proof;
mod running;
mod solve;
mod tree;
mod wording;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Show the value of every move in a position, or its best lines
    #[command(after_help = "Examples:\n  \
        inarow analyze --moves 'b1 b2' --exact\n  \
        inarow analyze --rules gomoku --moves h8i9g7 --movetime 3000\n  \
        inarow analyze problem.sgf --lines 3\n  \
        inarow analyze --positions positions.jsonl --json")]
    Analyze(analyze::Flags),
    /// Prove who wins a position, and count the nodes that it takes
    #[command(after_help = "Examples:\n  \
        inarow solve --rules 7,7,5\n  \
        inarow solve --moves b2 --algorithm alpha-beta\n  \
        inarow solve --compare")]
    Solve(solve::Flags),
    /// Draw the game tree that minimax or alpha-beta searches
    #[command(after_help = "Examples:\n  \
        inarow tree --moves 'b2 a1 c3 c1 b1'\n  \
        inarow tree --algorithm minimax --horizon 2\n  \
        inarow tree --moves 'b2 a1 c3 c1 b1' --format dot | dot -Tsvg > tree.svg")]
    Tree(tree::Flags),
    /// Time the bot on a fixed search, whose node count tells one version from another
    #[command(after_help = "Example:\n  inarow bench")]
    Bench(bench::Flags),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Analyze(flags) => analyze::run(&flags),
        Command::Solve(flags) => solve::run(&flags),
        Command::Tree(flags) => tree::run(&flags),
        Command::Bench(flags) => bench::run(&flags),
    }
}
