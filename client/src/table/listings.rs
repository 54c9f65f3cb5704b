//! The lists that the prompt can show: help, the lobby and the standings.

use inarow_protocol::{GameListing, SeekListing, Standing};

use crate::drawing::columns;

pub(super) const HELP: &str = "\
Playing
  b2             a move: the column, then the row (on 3x3 also 1 to 9)
  board, moves   draw the board again; list the moves
  undo           back to your last turn; a person must agree
  draw, resign   offer or accept a draw; give up
  say TEXT       chat with the table
Against the bot
  hint           a move and the reason; again for every cell's value
  level [N]      show the level, or change it: 1 to 5, or auto
Between games
  rematch        the same opponent, sides swapped
  new [RULES]    another game, like new gomoku or new 7,6,4 60+1
  review         where the game turned; then replay tries that move again
  lobby, top     who is here; the server's standings
  watch N        follow game N
  quit           leave, giving up a game in progress";

pub(super) fn lobby(games: &[GameListing], waiting: &[SeekListing]) -> String {
    let mut text = String::new();
    if games.is_empty() {
        text += "No public game is being played.\n";
    } else {
        let row = |listed: &GameListing| {
            let GameListing { game, rules, x, o, plies } = listed.clone();
            [game.to_string(), rules.to_string(), x, o, plies.to_string()]
        };
        let rows: Vec<_> = games.iter().map(row).collect();
        text += &columns(["Game", "Rules", "X", "O", "Moves"], &rows);
    }
    if waiting.is_empty() {
        return text + "Nobody is waiting for an opponent.";
    }
    let row = |seek: &SeekListing| {
        let rules = seek.rules.map_or("any".into(), |rules| rules.to_string());
        [seek.name.clone(), rules, seek.clock.map_or("any".into(), |clock| clock.to_string())]
    };
    let rows: Vec<_> = waiting.iter().map(row).collect();
    text + columns(["Waiting", "Rules", "Clock"], &rows).trim_end()
}

pub(super) fn standings(players: &[Standing]) -> String {
    if players.is_empty() {
        return "No game has been finished on this server yet.".into();
    }
    let row = |(rank, player): (usize, &Standing)| {
        let [won, drawn, lost] = [player.wins, player.draws, player.losses].map(|n| n.to_string());
        [rank.to_string(), player.name.clone(), won, drawn, lost]
    };
    let rows: Vec<_> = (1..).zip(players).map(row).collect();
    columns(["#", "Player", "Won", "Drawn", "Lost"], &rows).trim_end().into()
}
