//! The results against one opponent, in a row.

use inarow_protocol::Level;

use crate::sparring::history::{Fate, Tally};
use crate::words;

#[derive(Default)]
pub(super) struct RunningScore {
    opponent: Option<(String, Option<Level>)>,
    tally: Tally,
}

impl RunningScore {
    pub(super) fn has_begun(&self) -> bool {
        self.opponent.is_some()
    }

    /// Counts a game, and words the score once there is more than that game in it.
    pub(super) fn add(&mut self, name: &str, level: Option<Level>, fate: Fate) -> Option<String> {
        let opponent = Some((name.into(), level));
        if self.opponent != opponent {
            *self = Self { opponent, tally: Tally::default() };
        }
        self.tally.add(fate);
        let Tally { won, drawn, lost } = self.tally;
        let draws =
            if drawn > 0 { format!(", {}", words::count(drawn, "draw")) } else { "".into() };
        (self.tally.games() > 1).then(|| format!("Score: you {won}, {name} {lost}{draws}."))
    }
}
