//! The orders that change a tree. One that fails may leave it half changed, for its caller to undo.

use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Cell, Position, Rules, Side};
use inarow_records::{Change, Tree};

use crate::order::{Edit, Way};
use crate::place::Place;
use crate::stones::Stones;

/// The most characters in a comment that is typed or shown.
pub(crate) const MAX_COMMENT: usize = 20_000;
/// The most characters in a label that is typed or shown.
pub(crate) const MAX_LABEL: usize = 8;
/// The most moves that are given at once.
const MAX_MOVES: usize = 1000;
/// A cell that is on no board, which stands for a pass while a list is read.
const PASS: &str = "z99";

pub(crate) fn edit(tree: &mut Tree, place: &mut Place, edit: Edit<'_>) -> Result<(), String> {
    let node = place.node();
    match edit {
        Edit::Play(text) => {
            let position = Stones::after(tree, place.path(), place.symmetry).position()?;
            return play(tree, place, &moves(text, position)?);
        }
        Edit::Put(side, text) => {
            let cells = cells(text, tree.rules())?;
            return set_up(
                tree,
                place,
                Vec::from_iter(cells.iter().map(|&it| Change::SetUp(it, side))),
            );
        }
        Edit::Turn(side) => return set_up(tree, place, vec![Change::Turn(side)]),
        Edit::Comment(text) if text.chars().count() > MAX_COMMENT => {
            return Err("a comment has at most 20,000 characters".into());
        }
        Edit::Comment(text) => tree.set_comment(node, text),
        Edit::Label(_, text) if text.chars().count() > MAX_LABEL => {
            return Err(format!("a label has at most {MAX_LABEL} characters"));
        }
        Edit::Label(cell, text) => {
            let cell = cells(cell, tree.rules())?[0];
            tree.set_label(node, place.symmetry.inverse().apply(cell), text);
        }
        Edit::Promote => place.path().windows(2).for_each(|pair| tree.promote(pair[0], pair[1])),
        Edit::Delete => {
            place
                .go(tree, Way::Back)
                .map_err(|_| "the start cannot be deleted: new begins another game")?;
            tree.remove(place.node(), node);
            place.take_main_line(tree);
        }
    }
    Ok(())
}

/// A typed list of moves, in which one with no cell is a pass.
pub(crate) fn moves(text: &str, position: Position) -> Result<Vec<Option<Cell>>, String> {
    let (text, rules) = (folded(text), position.rules());
    let cells = if rules.has_gravity() && position != Position::new(rules) {
        dropped(&text, position)?
    } else {
        rules.parse_moves(&text.replace("pass", PASS)).map_err(|cause| cause.to_string())?
    };
    match cells.len() {
        0 => Err("name a move, as in h8".into()),
        1..=MAX_MOVES => {
            Ok(cells.into_iter().map(|cell| (PASS.parse() != Ok(cell)).then_some(cell)).collect())
        }
        _ => Err(format!("at most {MAX_MOVES} moves are taken at once")),
    }
}

/// Where each of some columns or cells lands, on a board that has discs already.
fn dropped(text: &str, mut position: Position) -> Result<Vec<Cell>, String> {
    let land = |word: &str| {
        let cell =
            position.parse_cell(&word.replace("pass", PASS)).map_err(|cause| cause.to_string())?;
        position = position.after(cell).unwrap_or(position);
        Ok(cell)
    };
    text.split([' ', ',']).filter(|word| !word.is_empty()).map(land).collect()
}

/// Follows the moves that the tree has, and adds the others if they are legal.
pub(crate) fn play(
    tree: &mut Tree,
    place: &mut Place,
    moves: &[Option<Cell>],
) -> Result<(), String> {
    let mut stones = Stones::after(tree, place.path(), place.symmetry);
    for &shown in moves {
        let cell = shown.map(|cell| place.symmetry.inverse().apply(cell));
        let has_cell = |&child: &_| tree.played(child).is_some_and(|(_, other)| other == cell);
        let known = tree.children(place.node()).find(has_cell);
        if known.is_none() {
            check(&stones, shown)?;
        }
        let child = known.unwrap_or_else(|| tree.play(place.node(), stones.turn, cell));
        place.enter(tree, child);
        tree.changes(child, |change| stones.change(change, place.symmetry));
    }
    Ok(())
}

fn check(stones: &Stones, cell: Option<Cell>) -> Result<(), String> {
    let position = stones.position()?;
    if stones.ending().is_some() {
        return Err("the game is over here".into());
    }
    let Some(cell) = cell else { return Ok(()) };
    position.after(cell).map_err(|cause| cause.to_string())?;
    position.foul(cell).map_or(Ok(()), |foul| Err(format!("{cell} is forbidden: it makes {foul}")))
}

/// At least one cell, and all on the board.
fn cells(text: &str, rules: Rules) -> Result<Vec<Cell>, String> {
    let cells = inarow_protocol::parse_moves(text).map_err(|cause| cause.to_string())?;
    match cells.iter().find(|&&cell| !rules.contains(cell)) {
        Some(cell) => Err(format!("{} is off the board", quoted(&cell.to_string()))),
        None if cells.is_empty() => Err("name a cell after the word, as in h8".into()),
        None => Ok(cells),
    }
}

/// Makes the changes to the position. If the node has a move or children, it stays as it is, and
/// the new position becomes its child.
fn set_up(tree: &mut Tree, place: &mut Place, changes: Vec<Change>) -> Result<(), String> {
    let (rules, inverse) = (tree.rules(), place.symmetry.inverse());
    let now = Stones::after(tree, place.path(), place.symmetry);
    let mut wanted = now.clone();
    changes
        .into_iter()
        .for_each(|change| wanted.change(change, inarow_protocol::Symmetry::nth(rules, 0)));
    let position = wanted.position()?;
    if now.position() == Ok(position) {
        return Ok(());
    }
    let mut has_move = false;
    tree.changes(place.node(), |it| {
        has_move |= matches!(it, Change::Move(..) | Change::Unreadable(_))
    });
    if has_move || tree.children(place.node()).next().is_some() {
        let child = tree.add_child(place.node());
        place.enter(tree, child);
    }
    let before = Stones::after(tree, &place.path()[..place.depth()], place.symmetry);
    let differing = rules.cells().filter(|&cell| before.at(cell) != wanted.at(cell));
    let cells: Vec<(Cell, Option<Side>)> =
        differing.map(|cell| (inverse.apply(cell), wanted.at(cell))).collect();
    tree.set_up(place.node(), &cells, wanted.turn);
    Ok(())
}
