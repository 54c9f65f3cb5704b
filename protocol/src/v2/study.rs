//! The analysis board: a tree that the server holds for a client, and analysis that goes on.

use super::Verdict;
use super::define::messages;
use crate::packing::{optional_row, rows};
use crate::{Cell, Outcome, Rules, Side};

messages! {
    /// Something to do on an analysis board.
    AskStudy() {
        /// The `board` of the last answer. Without it, a new board is made.
        board: Option<String>,
        /// A new board's rules, or those of a file that names none.
        rules: Option<Rules>,
        /// The name of a file that has been uploaded, for a new board to open.
        file: Option<String>,
        /// The encoding of that file, if it names none.
        encoding: Option<String>,
        /// Whether orders have been uploaded, as a JSON list, to be carried out first.
        uploaded: bool,
        /// The `place` of the last answer, to which the board goes before the order.
        place: Option<String>,
        /// An order, as `inarow explore` takes it.
        order: Option<String>,
    }

    /// One part of a file, or of a list of orders.
    Upload(
        /// The bytes before it. 0 begins a new upload.
        offset: u32,
        /// Its bytes, in base64.
        data: String,
    ) {}

    /// Which text of an analysis board to send.
    AskDownload(
        /// The board.
        board: String,
        /// The place on it.
        place: String,
        /// `sgf` for all of it, and `position` or `picture` for that place as SGF or SVG.
        what: String,
    ) {
        /// The `next` of the last part.
        offset: u32,
    }

    /// One part of that text.
    Download(
        /// The part.
        content: String,
    ) {
        /// The offset of the next part, unless this is the last.
        next: Option<u32>,
    }

    /// What an analysis board shows.
    Study(
        /// The secret that names the board as it now is. Each change gives it another.
        board: String,
        /// Where on the board this is.
        place: String,
        /// Its rules.
        rules: Rules,
        /// The side to move.
        turn: Side,
        /// Every stone.
        #[serde(with = "rows")]
        stones: Vec<Stone>,
    ) {
        /// The stone that was played last.
        last: Option<Cell>,
        /// The moves that lead here, as text, unless stones were set up.
        moves: Option<String>,
        /// Who has won, if the game is over.
        result: Option<Outcome>,
        /// The winning cells.
        line: Option<Vec<Cell>>,
        /// The cells that the side to move may not take.
        forbidden: Vec<Cell>,
        /// Why the engine cannot look at this position.
        flaw: Option<String>,
        /// What is written on cells.
        #[serde(with = "rows")]
        labels: Vec<Label>,
        /// What is written about the position.
        comment: Option<String>,
        /// Whether that is only the start of a comment which is too long to send.
        comment_is_cut: bool,
        /// How many steps from the start this is.
        depth: u32,
        /// How many steps the whole line has.
        length: u32,
        /// The steps of the line that are near this one.
        #[serde(with = "rows")]
        steps: Vec<Step>,
        /// The steps that may follow, the main line's first.
        #[serde(with = "rows")]
        branches: Vec<Step>,
        /// Whether this is off the main line.
        is_variation: bool,
        /// The players, the result, the event and the date, as far as they are known.
        title: Option<String>,
        /// Which of the board's games this is, from 1.
        game: u32,
        /// How many it has.
        games: u32,
        /// Whether row 1 is at the bottom.
        rows_up: bool,
        /// Whether `undo` has anything to take back.
        can_undo: bool,
        /// Whether there are changes since the order `saved`.
        unsaved: bool,
        /// Whether this request has changed the board's games.
        changed: bool,
        /// An order that makes the same change anywhere, if the one that was given may not.
        instead: Option<String>,
        /// What had to be assumed or left out in opening a file.
        notes: Vec<String>,
        /// What other games played here.
        #[serde(with = "optional_row")]
        played: Option<Played>,
    }

    /// A stone on an analysis board.
    Stone(
        /// Where.
        cell: Cell,
        /// Whose.
        side: Side,
    ) {
        /// The number of its move, unless it was set up.
        number: Option<u32>,
    }

    /// What is written on a cell.
    Label(
        /// Where.
        cell: Cell,
        /// What.
        text: String,
    ) {}

    /// A node of a tree.
    Step(
        /// How many steps from the start it is.
        depth: u32,
        /// Its cell, `pass`, `set-up` or `note`, and `?` or `??` if it is said to be bad.
        text: String,
    ) {
        /// Its cell.
        cell: Option<Cell>,
        /// Whether it has alternatives.
        is_fork: bool,
    }

    /// The games that reached a position, under any symmetry and by any order of moves.
    Played(
        /// How many did.
        games: u32,
        /// How many were looked through.
        total: u32,
        /// What they played next, the commonest first.
        #[serde(with = "rows")]
        moves: Vec<PlayedMove>,
        /// The latest of them.
        #[serde(with = "rows")]
        latest: Vec<PlayedGame>,
    ) {
        /// Whether the server is still reading its games.
        partial: bool,
    }

    /// A move that games have played, and how they ended for its side.
    PlayedMove(
        /// Where.
        cell: Cell,
        /// How many played it, those without a result too.
        games: u32,
        /// How many it won.
        wins: u32,
        /// How many it drew.
        draws: u32,
        /// How many it lost.
        losses: u32,
    ) {}

    /// A game that reached a position.
    PlayedGame(
        /// The order that opens it there.
        order: String,
        /// Its title.
        text: String,
    ) {}

    /// A position for the engine to think about, until it is told to stop.
    Think(
        /// Its rules.
        rules: Rules,
        /// X's stones.
        x: Vec<Cell>,
        /// O's stones.
        o: Vec<Cell>,
        /// The side to move.
        turn: Side,
    ) {
        /// How many of the best moves to show; 3 if absent.
        lines: Option<u16>,
        /// Asks instead for every move that holds against a threat.
        defences: bool,
        /// A stone that has just been played, to have a verdict on it.
        last: Option<Cell>,
    }

    /// What the engine has found so far. Each replaces the one before.
    Thoughts(
        /// What the lines are, in a few words.
        text: String,
        /// The moves, best first.
        #[serde(with = "rows")]
        lines: Vec<Variation>,
    ) {
        /// How the other side would win, if it were to move.
        threat: Vec<Cell>,
        /// On `last`.
        #[serde(with = "optional_row")]
        verdict: Option<Verdict>,
        /// Whether no more will come.
        done: bool,
        /// Why, if it has not found all that there is.
        note: Option<String>,
    }

    /// A move, and what the engine expects after it.
    Variation(
        /// The line, beginning with the move.
        moves: Vec<Cell>,
        /// A word for its worth, such as `55%` or `win`.
        outlook: String,
        /// Its worth, and what it does.
        text: String,
    ) {
        /// Whether its worth is proven.
        proven: bool,
        /// How many moves ahead it was searched.
        depth: Option<u16>,
    }
}
