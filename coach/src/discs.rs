//! What a disc does where there is gravity, in that game's words.

use inarow_engine::{Threat, threat};
use inarow_protocol::{Cell, Position, Side};

use crate::board::{winning_cells, with_positions};
use crate::words::listed;

/// A win that comes sooner than this is one of direct threats.
const SLOW_WIN: usize = 7;

/// The cell above, if a disc here lets the other side win on it.
pub(crate) fn win_on_top(position: &Position, cell: Cell) -> Option<Cell> {
    let after = position.after(cell).ok().filter(|_| position.rules().has_gravity())?;
    cell.offset(0, 1).filter(|&above| after.would_win(above, after.turn()))
}

/// The cells on which `side` would win, but that no disc can reach yet.
fn waiting_threats(position: &Position, side: Side) -> Vec<Cell> {
    let out_of_reach = position.free_cells().filter(|&cell| position.after(cell).is_err());
    out_of_reach.filter(|&cell| position.line_through(cell, side).is_some()).collect()
}

/// The threats that a disc makes, as a phrase that follows its name.
pub(crate) fn attack(position: &Position, cell: Cell) -> Option<String> {
    let (side, after) = (position.turn(), position.after(cell).ok()?);
    Some(match (&winning_cells(&after, side)[..], threat(position, cell, side)) {
        ([at], Threat::Fork) => format!("makes two threats at once, at {at} and on top of it"),
        ([at], _) => format!("threatens to win at {at}"),
        ([], _) => {
            let (before, mut new) =
                (waiting_threats(position, side), waiting_threats(&after, side));
            new.retain(|at| !before.contains(at));
            format!("makes a threat at {}, for when that column fills", new.first()?)
        }
        (cells, _) => format!("makes two threats at once, at {}", listed(cells, "and")),
    })
}

/// If a long line is won on a threat that stands after its first move, and whose column the loser has
/// to enter in the end: that threat.
pub(crate) fn deciding_threat(position: &Position, line: &[Cell]) -> Option<Cell> {
    let ((end, last), side) = (with_positions(position, line).last()?, position.turn());
    let is_slow_win = line.len() >= SLOW_WIN && end.turn() == side && end.would_win(last, side);
    let stands = waiting_threats(&position.after(line[0]).ok()?, side).contains(&last);
    let (before, under) = with_positions(position, line).nth(line.len().checked_sub(2)?)?;
    // A disc that had to block is no sign of full columns.
    let had_no_other = win_on_top(&before, under).is_some() && !before.would_win(under, side);
    (is_slow_win && stands && had_no_other).then_some(last)
}

#[cfg(test)]
mod tests {
    use inarow_engine::Value;

    use crate::testing::{game, last_verdict};
    use crate::{Coach, Mistake, hint, tactics};

    #[test]
    fn a_disc_is_named_for_what_it_does() {
        for (moves, said) in [
            ("44553", Some("makes two threats at once, at b1 and f1")),
            ("44554", None),
            ("41414", Some("threatens to win at d4")),
            ("414144", Some("blocks X's win")),
            ("1213273", Some("makes a threat at d2, for when that column fills")),
            ("12132734", Some("lets X win on top of it, at d2")),
        ] {
            let mut game = game("connect4", moves);
            let last = game.undo().unwrap();
            assert_eq!(tactics::purpose(game.position(), last).as_deref(), said, "{moves}");
        }
    }

    #[test]
    fn a_disc_under_a_threat_is_a_mistake_of_its_own_kind() {
        let verdict = last_verdict("connect4", "12132734");
        assert_eq!(verdict.mistake, Some(Mistake::UnderAThreat), "{verdict:?}");
        assert!(verdict.text.contains("on top of it"), "{}", verdict.text);
    }

    #[test]
    fn every_verdict_of_a_review_is_proven_from_the_first_move_on() {
        let (coach, played) = (&mut Coach::default(), game("connect4", "344443555633"));
        let mut review = crate::Review::new(&played, 0);
        while review.step(coach).is_some() {}
        let verdicts = review.verdicts();
        assert!(verdicts.len() == 12 && verdicts.iter().all(|it| it.is_proven()), "{verdicts:?}");
        assert!(verdicts[0].grade.is_error() && verdicts[0].better == ["d1".parse().unwrap()]);
    }

    #[test]
    fn a_slow_win_is_explained_by_its_threat() {
        let (mut coach, mut explained) = (Coach::default(), 0);
        let level = 4.try_into().unwrap();
        for seed in 0..24 {
            let mut game = game("connect4", "");
            while game.moves().len() < 20 + seed as usize % 2
                && let Some(choice) =
                    coach.engine.choose(game.position(), level, seed, &Default::default())
            {
                game.play(choice.cell).unwrap();
            }
            let Some(hint) = hint(&mut coach, game.position()) else { continue };
            assert!(hint.value.is_proven(), "{game:?}");
            if hint.text.contains("when the other columns fill") {
                assert!(matches!(hint.value, Value::Win { plies: 7.. }));
                explained += 1;
            }
        }
        assert!(explained > 0);
    }
}
