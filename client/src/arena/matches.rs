//! `inarow match`.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use inarow_arena::matches::{
    self, Adjudication, Agreement, MAX_GAMES, OpeningSource, Options, Played, Shard,
};
use inarow_arena::{Sprt, millis};
use inarow_protocol::client::Address;
use inarow_protocol::{Clock, Rules};

use super::job;
use super::players::{PatienceFlags, PlayerFlags};

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow match bot random
  inarow match script:mine.py bot:level=1 bot:level=2 --gauntlet --rules gomoku
  inarow match bot pbrain:./pbrain-rapfi --rules gomoku --out games.jsonl
  inarow match pbrain:new pbrain:old --rules gomoku --clock 2+0.02 --sprt 0,10
  inarow match --players class --games 20 --out class.jsonl --resume";

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    players: PlayerFlags,
    /// tictactoe, gomoku, standard, renju, caro, or WIDTH,HEIGHT,RUN
    #[arg(long, default_value = "tictactoe")]
    rules: Rules,
    /// Games for each two players, of whom there may be 2 to 64 [default: 100, or with --sprt as many as it takes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Play the first player against each of the others, and no other games
    #[arg(long)]
    gauntlet: bool,
    /// Stop once it is clear whether the first player is ELO0 or ELO1 ahead. Two more numbers set
    /// the error rates, 0.05 each by default
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Fixes the openings and the built-in players' choices [default: any; 0 with --shard]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Call a game drawn once it has this many moves
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u16).range(1..))]
    #[arg(help_heading = "Adjudication")]
    draw_after: Option<u16>,
    /// Call a game won once both players have put one side VALUE ahead for MOVES moves each
    #[arg(long, value_name = "VALUE,MOVES[,PLY]", help_heading = "Adjudication")]
    adjudicate_win: Option<Agreement>,
    /// Call a game drawn once both players' values have stayed within VALUE of 0 for MOVES moves
    /// each. Either flag waits for PLY, if it is given
    #[arg(long, value_name = "VALUE,MOVES[,PLY]", help_heading = "Adjudication")]
    adjudicate_draw: Option<Agreement>,

    /// Time for each move [default: 100 for a player that has no other limit]
    #[arg(long, value_name = "MS", value_parser = millis::<1>, help_heading = "Time")]
    movetime: Option<Duration>,
    /// Seconds for the game, and seconds added after each move
    #[arg(long, value_name = "60+1", help_heading = "Time")]
    clock: Option<Clock>,
    #[command(flatten, next_help_heading = "Time")]
    patience: PatienceFlags,

    /// A list of moves on each line [default: openings that the seed picks]
    #[arg(long, value_name = "FILE", help_heading = "Openings")]
    openings: Option<PathBuf>,
    /// Take the file's openings in an order that the seed picks
    #[arg(long, requires = "openings", help_heading = "Openings")]
    shuffle: bool,
    /// Turn or mirror the file's openings each time that they are used again
    #[arg(long, requires = "openings", help_heading = "Openings")]
    symmetries: bool,
    /// Start every game with no stones
    #[arg(long, conflicts_with = "openings", help_heading = "Openings")]
    empty_board: bool,
    /// Have the players open each game by swap2, taking turns to place the first stones
    #[arg(long, conflicts_with_all = ["openings", "empty_board"], help_heading = "Openings")]
    swap2: bool,

    /// Games at a time [default: as many as the cores can play]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = "Running")]
    concurrency: Option<u16>,
    /// Allow more timed games at a time than there are cores
    #[arg(long, requires = "concurrency", help_heading = "Running")]
    oversubscribe: bool,
    /// Play only part I of N, counted from 1. `inarow report` joins the parts
    #[arg(long, value_name = "I/N", help_heading = "Running")]
    shard: Option<Shard>,
    /// Play the games through this server
    #[arg(long, value_name = "ADDR", help_heading = "Running")]
    server: Option<Address>,
    /// Fail at the first forfeit
    #[arg(long, help_heading = "Running")]
    stop_on_forfeit: bool,

    /// Add each game to this record file as it ends
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Keep the games that are in the --out file, and play the rest, a late entrant's too
    #[arg(long, requires = "out", help_heading = "Output")]
    resume: bool,
    /// Keep each engine's conversation in this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    log: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub(super) fn run(flags: Flags) -> anyhow::Result<()> {
    let openings = match flags.openings {
        Some(path) => {
            OpeningSource::File { path, shuffle: flags.shuffle, symmetries: flags.symmetries }
        }
        None if flags.swap2 => OpeningSource::Swap2,
        None if flags.empty_board => OpeningSource::Empty,
        None => OpeningSource::Seeded,
    };
    let options = Options {
        players: flags.players.read()?,
        rules: flags.rules,
        games: flags.games,
        gauntlet: flags.gauntlet,
        sprt: flags.sprt,
        seed: flags.seed,
        adjudication: Adjudication {
            draw_after: flags.draw_after.map(usize::from),
            win: flags.adjudicate_win,
            draw: flags.adjudicate_draw,
        },
        move_time: flags.movetime,
        clock: flags.clock,
        patience: flags.patience.into(),
        openings,
        concurrency: flags.concurrency.map(usize::from),
        oversubscribe: flags.oversubscribe,
        shard: flags.shard,
        server: flags.server,
        stop_on_forfeit: flags.stop_on_forfeit,
        out: flags.out,
        resume: flags.resume,
        log: flags.log,
    };
    let Played { summary, failure } =
        job::run_until_signal("games", |control| matches::run(options, control))?;
    let has_results = failure.is_none() || summary.games() > 0;
    let printed = if has_results { job::print_summary(&summary, flags.json) } else { Ok(()) };
    failure.map_or(printed, Err)
}
