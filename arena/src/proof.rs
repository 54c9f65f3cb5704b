//! Proofs by the bot's search, for the rules that the solver does not know.

use inarow_engine::{Engine, Limits, Value};
use inarow_protocol::{Cell, Game, Level, Outcome};

/// The result of a live game with a move that keeps it, if the search proves one within its limits.
/// It adds the nodes that it visits to `nodes`.
pub fn prove(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    nodes: &mut u64,
) -> Option<(Outcome, Cell)> {
    let side = game.turn()?;
    let choice = engine.choose(game.position(), Level::MAX, 0, limits)?;
    *nodes += choice.nodes;
    let outcome = match choice.value {
        Value::Win { .. } => Outcome::win_for(side),
        Value::Draw => Outcome::Draw,
        Value::Loss { .. } => Outcome::win_for(!side),
        // The bot does not search a forced move, so the proof is in what follows it.
        Value::Estimate(_) if is_forced(game, choice.cell) && !limits.stop.is_raised() => {
            let mut after = game.clone();
            after.play(choice.cell).ok()?;
            let result = after.ending().map(|ending| ending.result);
            result.or_else(|| Some(prove(engine, &after, limits, nodes)?.0))?
        }
        Value::Estimate(_) => return None,
    };
    Some((outcome, choice.cell))
}

/// Whether the move stops a win at once, or is the only one.
fn is_forced(game: &Game, cell: Cell) -> bool {
    let position = game.position();
    position.line_through(cell, !position.turn()).is_some() || position.legal_cells().eq([cell])
}
