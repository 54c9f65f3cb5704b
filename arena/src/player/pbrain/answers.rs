//! What a brain's line asks to do.

use inarow_protocol::{Action, Swap2Choice, Swap2Step};

use crate::gomocup::{self, numbers};
use crate::player::Fault;

/// A line that answers a request for a move, rightly or not.
#[derive(Debug, PartialEq)]
pub(super) enum Answer {
    Stone([i64; 2]),
    /// Several, as only swap2 has them.
    Stones(Vec<[i64; 2]>),
    Swap,
}

impl Answer {
    pub(super) fn parse(line: &str, is_swap2: bool) -> Option<Self> {
        match numbers(line) {
            Some(place) => Some(Self::Stone(place)),
            None if !is_swap2 => None,
            None if line.eq_ignore_ascii_case("SWAP") => Some(Self::Swap),
            None => line.split_whitespace().map(numbers).collect::<Option<_>>().map(Self::Stones),
        }
    }

    /// What it does, in order, unless it does not fit this step.
    pub(super) fn actions(&self, step: Option<Swap2Step>) -> Option<Result<Vec<Action>, Fault>> {
        use Swap2Step::{Choose, ChooseAgain, Open};
        let (choice, places) = match (self, step) {
            (Self::Stone(place), None) => (None, std::slice::from_ref(place)),
            (Self::Stones(places), Some(Open)) if places.len() == 3 => (None, &places[..]),
            (Self::Stones(places), Some(Choose)) if places.len() == 2 => {
                (Some(Swap2Choice::Add), &places[..])
            }
            (Self::Stone(place), Some(Choose | ChooseAgain)) => {
                (Some(Swap2Choice::O), std::slice::from_ref(place))
            }
            (Self::Swap, Some(Choose | ChooseAgain)) => (Some(Swap2Choice::X), &[][..]),
            _ => return None,
        };
        let stone = |&place @ [column, row]: &[i64; 2]| {
            let off =
                || Fault::illegal(format!("it played {column},{row}, which is off the board"));
            gomocup::cell(place).map(Action::Place).ok_or_else(off)
        };
        let choice = choice.map(|choice| Ok(Action::Choose(choice)));
        Some(choice.into_iter().chain(places.iter().map(stone)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn actions(line: &str, step: Swap2Step) -> Option<Vec<Action>> {
        Answer::parse(line, true)?.actions(Some(step))?.ok()
    }

    #[test]
    fn each_answer_of_swap2_is_a_choice_and_its_stones() {
        let [a1, b1] = ["a1", "b1"].map(|cell| Action::Place(cell.parse().unwrap()));
        let [x, o, add] = [Swap2Choice::X, Swap2Choice::O, Swap2Choice::Add].map(Action::Choose);
        assert_eq!(actions("swap", Swap2Step::ChooseAgain), Some(vec![x]));
        assert_eq!(actions("1,0", Swap2Step::Choose), Some(vec![o, b1]));
        assert_eq!(actions("0,0 1,0", Swap2Step::Choose), Some(vec![add, a1, b1]));
        assert_eq!(actions("0,0 1,0", Swap2Step::ChooseAgain), None);
        assert_eq!(actions("0,0", Swap2Step::Open), None);
    }
}
