//! What an organiser does to keep order, and to mend mistakes.

use super::TournamentId;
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

    /// Gives a finished game another result.
    SetResult(
        /// Which.
        game: GameId,
    ) {
        /// The result, by the sides as the game ended. Without one it is annulled.
        result: Option<Outcome>,
    }

    /// The organiser has changed a finished game's result.
    Corrected(
        /// Which game.
        game: GameId,
        /// X's name.
        x: String,
        /// O's name.
        o: String,
    ) {
        /// The result that now stands; absent if the game is annulled.
        result: Option<Outcome>,
    }

    /// Whether a tournament may start games.
    Hold(
        /// Which.
        tournament: TournamentId,
    ) {
        /// It starts none, and does not end, until this is sent without the flag.
        held: bool,
    }

    /// A member's part in a tournament. With neither flag they are entered, and are paired.
    SetEntry(
        /// Which tournament.
        tournament: TournamentId,
        /// Who.
        name: String,
    ) {
        /// They are no longer paired.
        withdrawn: bool,
        /// They are left out of the next round only.
        left_out: bool,
    }

    /// Asks for a tournament's games, as a record file has them.
    AskExport(
        /// Which tournament.
        tournament: TournamentId,
    ) {
        /// Asks for its table as CSV instead.
        standings: bool,
        /// Only the games with a higher number.
        after: Option<GameId>,
    }

    /// A file, or a part of one.
    Export(
        /// Its lines.
        content: Vec<String>,
    ) {
        /// The `after` with which to ask for the rest, if there is more.
        next: Option<GameId>,
    }
}
