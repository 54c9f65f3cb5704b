//! A bot that wins when it can, blocks when it must, and otherwise keeps near the centre.
//!
//! `cargo run -p inarow-protocol --example bot -- ADDRESS [GAMES]`

use std::error::Error;

use inarow_protocol::client::{Address, BlockingConnection, Update};
use inarow_protocol::v2::{self, Choose, Event, Hello, Kind, Seek};
use inarow_protocol::{Cell, Opponent, Position, Swap2Choice};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let address = arguments.next().ok_or("give the server's address")?.parse()?;
    play(&address, arguments.next().map_or(Ok(u64::MAX), |games| games.parse())?)
}

/// Plays so many games against whoever comes.
pub fn play(address: &Address, mut games_left: u64) -> Result<(), Box<dyn Error>> {
    let hello = Hello::new(v2::VERSION, "example").kind(Kind::Program);
    let mut server = BlockingConnection::open(address, hello)?;
    let seek = Seek::new().opponent(Opponent::Human);
    server.send(seek.clone())?;
    while games_left > 0 {
        match server.wait()? {
            Update::Event(Event::Started(_) | Event::Moved(_) | Event::Chosen(_)) => {
                act(&mut server)?;
            }
            Update::Event(Event::Ended(ended)) => {
                println!("game {}: {:?} ({})", ended.game, ended.result, ended.reason);
                games_left -= 1;
                if games_left > 0 {
                    server.send(seek.clone())?;
                }
            }
            Update::Event(Event::Aborted(_)) => server.send(seek.clone())?,
            Update::Back if !server.welcome().seated => server.send(seek.clone())?,
            Update::Event(Event::Error(refusal)) => eprintln!("refused: {}", refusal.message),
            Update::Lost(error) => eprintln!("{error}"),
            _ => {}
        }
    }
    Ok(())
}

fn act(server: &mut BlockingConnection) -> Result<(), Box<dyn Error>> {
    match server.game() {
        Some(mirror) if mirror.awaits_our_stone() => {
            let cell = choose(mirror.game.position()).ok_or("there is no move")?;
            server.send(mirror.move_to(cell))?;
        }
        Some(mirror) if mirror.awaits_our_choice() => server.send(Choose::new(Swap2Choice::O))?,
        _ => {}
    }
    Ok(())
}

fn choose(position: &Position) -> Option<Cell> {
    let (us, rules) = (position.turn(), position.rules());
    let misses = |cell, side| position.line_through(cell, side).is_none();
    let from_centre = |cell: Cell| {
        cell.column().abs_diff(rules.width() / 2) + cell.row().abs_diff(rules.height() / 2)
    };
    position
        .legal_cells()
        .min_by_key(|&cell| (misses(cell, us), misses(cell, !us), from_centre(cell)))
}
