//! The coach on the server: hints, remarks, reviews, an analysis board and puzzles.

use serde::{Deserialize, Serialize};

use super::Legal;
use super::define::{messages, without_text};
use crate::packing::{optional_row, rows};
use crate::{Cell, GameId, Level, Outcome, Rules, Side};

/// Where a puzzle stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PuzzleState {
    /// It waits for a move.
    Open,
    /// The player has found it.
    Solved,
    /// The player gave up, or went wrong and may `retry`.
    Failed,
    /// A state of a later release.
    #[serde(other)]
    Unknown,
}

without_text!(PuzzleState);

messages! {
    /// What to play in a game against the bot.
    Hint(
        /// In which game.
        game: GameId,
        /// The number of the move that it is about.
        ply: u16,
        /// Why the first move is good.
        text: String,
        /// The few best moves, best first.
        #[serde(with = "rows")]
        best: Vec<Candidate>,
    ) {}

    /// A good move.
    Candidate(
        /// Where.
        cell: Cell,
        /// A word for its worth, such as `55%` or `win`.
        outlook: String,
        /// What it does.
        text: String,
    ) {
        /// The play that the engine expects, beginning with this move.
        line: Option<Vec<Cell>>,
    }

    /// The coach's word on an error. It comes before the bot's reply.
    Remark(
        /// In which game.
        game: GameId,
    ) {
        /// On the player's last move.
        #[serde(with = "optional_row")]
        verdict: Option<Verdict>,
    }

    /// How good one move was.
    Verdict(
        /// The number of the move, from 1.
        ply: u16,
        /// Who played it.
        side: Side,
        /// Where.
        cell: Cell,
        /// A word such as `best` or `blunder`.
        grade: String,
        /// What the move did, without giving the better one away.
        text: String,
        /// X's expected score after it, from 0 to 1.
        score: f64,
    ) {
        /// Whether it was a mistake or a blunder.
        error: bool,
        /// What was better, in words.
        advice: String,
        /// The moves that were.
        better: Vec<Cell>,
        /// The answer that shows what was wrong.
        reply: Option<Cell>,
        /// The kind of error, in words.
        mistake: Option<String>,
        /// The key of that kind, which never changes.
        mistake_key: Option<String>,
    }

    /// One part of a finished game's review. The first comes at once, with no verdicts.
    Review(
        /// Which game.
        game: GameId,
        /// Its rules.
        rules: Rules,
        /// X's name.
        x: String,
        /// O's name.
        o: String,
        /// Every move.
        moves: Vec<Cell>,
    ) {
        /// The receiver's side, if they played.
        you: Option<Side>,
        /// The winning cells, when a line decided it.
        line: Option<Vec<Cell>>,
        /// The verdicts that are new since the last part.
        #[serde(with = "rows")]
        verdicts: Vec<Verdict>,
        /// Whether this is the last part.
        done: bool,
        /// The game in a few sentences, in the last part.
        summary: Option<String>,
        /// The move at which it turned, in the last part.
        turning_ply: Option<u16>,
        /// While it waits behind other reviews, its place in the line: 1 is next.
        place: Option<u16>,
        /// In the last part, the game as SGF, with the verdicts and the better lines.
        content: Option<String>,
    }

    /// A position to look at.
    Analyze(
        /// Its rules.
        rules: Rules,
        /// The moves that lead to it.
        moves: Vec<Cell>,
    ) {}

    /// What the engine makes of a position.
    Analysis(
        /// The moves that lead to it.
        moves: Vec<Cell>,
        /// The few best moves, best first; none if the game is over, or in answer to `referee`.
        #[serde(with = "rows")]
        best: Vec<Candidate>,
    ) {
        /// On the last move.
        #[serde(with = "optional_row")]
        verdict: Option<Verdict>,
        /// The cells that the side to move may not take, if there are any.
        forbidden: Option<Vec<Cell>>,
        /// Who has won, if the game is over.
        result: Option<Outcome>,
        /// The winning cells.
        line: Option<Vec<Cell>>,
        /// What may be played next, if anything.
        #[serde(with = "optional_row")]
        legal: Option<Legal>,
    }

    /// Which puzzle to pose. One that is still open is skipped, and not rated.
    AskPuzzle() {
        /// Gomoku, if absent.
        rules: Option<Rules>,
        /// Asks for the puzzle that this seed gives everyone, and not for one of the player's own.
        seed: Option<u64>,
        /// Only puzzles of this theme: `one`, `fork`, `fours`, `threes`, `defence` or `trap`.
        theme: Option<String>,
        /// Asks for the last puzzle as it stands, if the server still has it.
        resume: bool,
    }

    /// A move in the puzzle that was posed last.
    Attempt() {
        /// Without one, the player gives up.
        cell: Option<Cell>,
    }

    /// A puzzle as it stands.
    Puzzle(
        /// Its rules.
        rules: Rules,
        /// The moves on the board, the player's and the defence's included.
        moves: Vec<Cell>,
        /// Whether it waits for a move.
        state: PuzzleState,
        /// The task, or the answer to the last move.
        text: String,
    ) {
        /// The cells that the side to move may not take, if there are any.
        forbidden: Option<Vec<Cell>>,
        /// The winning cells.
        line: Option<Vec<Cell>>,
        /// The moves that punish a wrong one, which is the last of `moves`.
        refutation: Option<Vec<Cell>>,
        /// Once the player has given up, the line that follows `moves`.
        solution: Option<Vec<Cell>>,
        /// What it was about, once it is over.
        theme: Option<String>,
        /// The player's rating at puzzles, when their first try has just changed it.
        rating: Option<i32>,
        /// What may be played next, if anything.
        #[serde(with = "optional_row")]
        legal: Option<Legal>,
        /// What that try added to `rating`.
        change: Option<i32>,
        /// Whether the wrong move that ends `moves` is taken back, for another `attempt`.
        retry: bool,
        /// What to look for, for a player who wants a hint.
        clue: Option<String>,
        /// The puzzle's own rating.
        difficulty: Option<i32>,
        /// Whether the player has failed it before.
        again: bool,
    }

    /// Which progress to send.
    AskProgress() {
        /// The house's rules, if absent.
        rules: Option<Rules>,
    }

    /// How a player is getting on.
    Progress(
        /// Under which rules.
        rules: Rules,
        /// The levels of their latest games with `auto_level`, oldest first.
        levels: Vec<Level>,
        /// The errors in the last ten of their games that the coach has looked at, the commonest first.
        #[serde(with = "rows")]
        mistakes: Vec<MistakeCount>,
    ) {
        /// The levels of their next such games, under every rule set that they have had one of.
        #[serde(with = "rows")]
        reached: Vec<Reached>,
    }

    /// The level that a player's results have earned.
    Reached(
        /// Under which rules.
        rules: Rules,
        /// The level of their next game.
        level: Level,
    ) {
        /// On which side of the empty board. Absent, it is for games from an opening or by swap2.
        side: Option<Side>,
    }

    /// One kind of error.
    MistakeCount(
        /// Which, in words.
        name: String,
        /// How often it was made.
        count: u32,
    ) {
        /// Its key, which never changes.
        key: Option<String>,
    }
}
