//! `inarow menu`, where a double click leads: two questions that add up to a command line.

use std::io::{self, Write};

use crate::terminal::console::pick;

/// What to do, the command that does it, and whether that takes `--rules`.
const TASKS: [(&str, &str, bool); 6] = [
    ("Play the bot", "play --level auto --coach", true),
    ("Host games on this network; guests need only a browser", "host --organise", true),
    ("Join a host on this network", "join", false),
    ("Play with someone at this keyboard", "play --two", true),
    ("Solve puzzles", "puzzle", true),
    ("Study games and positions, in a browser", "explore --web", true),
];

const GAMES: [(&str, &str); 5] = [
    ("Tic-tac-toe", "tictactoe"),
    ("Connect Four", "connect4"),
    ("Gomoku: five or more in a row", "gomoku"),
    ("Standard gomoku: exactly five", "standard"),
    ("Renju", "renju"),
];

/// The command line that was chosen, unless the person has left.
pub(crate) fn ask() -> io::Result<Option<String>> {
    let Some(task) = pick("What would you like to do?", &TASKS.map(|task| task.0))? else {
        return Ok(None);
    };
    let (_, command, takes_rules) = TASKS[task];
    let mut line = format!("inarow {command}");
    if takes_rules {
        let Some(game) = pick("\nWhich game?", &GAMES.map(|game| game.0))? else { return Ok(None) };
        line += &format!(" --rules {}", GAMES[game].1);
    }
    writeln!(io::stdout(), "\nIn a terminal, this is: {line}\n")?;
    Ok(Some(line))
}
