//! Makes a server's text fit to print, whatever the server is.

use inarow_protocol::Event;
use inarow_protocol::text::{MAX_CHAT, MAX_NAME, printable};

/// Leaves room for what a server adds to tell equal names apart.
const LONGEST_NAME: usize = 2 * MAX_NAME;

/// The event with every text in it printable and of bounded length.
pub(super) fn tidy(mut event: Event) -> Event {
    let mut names = Vec::new();
    match &mut event {
        Event::Welcome { name, .. } => names.push(name),
        Event::Error { message, .. } => trim(message, MAX_CHAT),
        Event::Started(started) => names.extend([&mut started.x, &mut started.o]),
        Event::Chat { from, text } => {
            names.push(from);
            trim(text, MAX_CHAT);
        }
        Event::Games { games, waiting } => {
            names.extend(games.iter_mut().flat_map(|game| [&mut game.x, &mut game.o]));
            names.extend(waiting.iter_mut().map(|seek| &mut seek.name));
        }
        Event::Standings { players } => names.extend(players.iter_mut().map(|row| &mut row.name)),
        Event::Waiting { .. }
        | Event::Cancelled
        | Event::Moved { .. }
        | Event::Ended { .. }
        | Event::Offered { .. }
        | Event::Declined { .. }
        | Event::Undone { .. }
        | Event::Away { .. }
        | Event::Back { .. }
        | Event::Pong => {}
    }
    for name in names {
        trim(name, LONGEST_NAME);
    }
    event
}

fn trim(text: &mut String, longest: usize) {
    *text = printable(text).chars().take(longest).collect();
}
