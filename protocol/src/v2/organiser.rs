//! What an organiser does to keep order.

use super::define::messages;
use crate::{GameId, Outcome};

messages! {
    /// A request that names a player.
    AboutPlayer(
        /// Who.
        name: String,
    ) {}

    /// Sends a player away, who loses any game in progress.
    Kick(
        /// Who.
        name: String,
    ) {
        /// Also refuses their key from now on, under any name.
        keep_out: bool,
    }

    /// Ends a game in progress.
    EndGame(
        /// Which.
        game: GameId,
    ) {
        /// The result to give it. Without one it is called off.
        result: Option<Outcome>,
    }

    /// Whom the server lets in.
    Doors() {
        /// Only those whose keys own their names, and those who are here.
        closed: bool,
    }
}
