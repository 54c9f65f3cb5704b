//! The level at which a player scores about half, from their latest games.

use inarow_protocol::{Level, Outcome, Side};

/// How many of the latest games [`next_level`] needs at most.
pub const REMEMBERED: usize = 40;
const FIRST_TENTHS: u8 = 20;
/// The steps by which a beginning that the player has not had yet differs from its neighbour.
const FIRST_MOVE_STEPS: i32 = 1;
/// The steps of a move after so many like results in a row.
const LONGEST_STRIDE: usize = 3;

/// How a game began for the player. The first move can be worth more than a level, and by how
/// much depends on the rules and the player, so each beginning has a level of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beginning {
    /// On this side of the empty board.
    As(Side),
    /// From a balanced opening, or by swap2.
    Even,
}

impl Beginning {
    /// How a game on this side begins, which `is_opened` by given moves or by swap2.
    pub fn of(side: Side, is_opened: bool) -> Self {
        if is_opened { Self::Even } else { Self::As(side) }
    }

    fn advantage(self) -> i32 {
        match self {
            Self::As(Side::X) => FIRST_MOVE_STEPS,
            Self::Even => 0,
            Self::As(Side::O) => -FIRST_MOVE_STEPS,
        }
    }
}

/// How a game went for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The player won.
    Won,
    /// Nobody did.
    Drew,
    /// The player lost.
    Lost,
}

impl Fate {
    /// The fate of the player who had this side.
    pub fn of(side: Side, result: Outcome) -> Self {
        result.winner().map_or(Self::Drew, |won| if won == side { Self::Won } else { Self::Lost })
    }
}

/// A game at a level that the ladder chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AutoGame {
    /// How it began.
    pub beginning: Beginning,
    /// The bot's level.
    pub level: Level,
    /// How it ended. A win with help counts as a draw.
    pub fate: Fate,
}

impl AutoGame {
    /// A game `is_helped` by a hint, a takeback, or a position that the player has set up.
    pub fn new(beginning: Beginning, level: Level, fate: Fate, is_helped: bool) -> Self {
        let fate = if is_helped && fate == Fate::Won { Fate::Drew } else { fate };
        Self { beginning, level, fate }
    }
}

/// The level for the next game, after these games under the same rules, the newest first.
pub fn next_level(games: &[AutoGame], beginning: Beginning) -> Level {
    let mut alike = games.iter().filter(|game| game.beginning == beginning);
    let Some(last) = alike.next() else {
        let Some(other) = games.first().map(|game| game.beginning) else {
            return Level::from_tenths(FIRST_TENTHS).unwrap_or(Level::MIN);
        };
        return stepped(next_level(games, other), beginning.advantage() - other.advantage());
    };
    // Like results in a row show that the level is far off, and a turn that it is near.
    let run = 1 + alike.take_while(|game| game.fate == last.fate).count();
    let stride = run.min(LONGEST_STRIDE) as i32;
    match last.fate {
        Fate::Won => stepped(last.level, stride),
        Fate::Drew => last.level,
        Fate::Lost => stepped(last.level, -stride),
    }
}

fn stepped(level: Level, steps: i32) -> Level {
    let step = if steps > 0 { Level::harder } else { Level::easier };
    (0..steps.abs()).fold(level, |level, _| step(level).unwrap_or(level))
}

#[cfg(test)]
mod tests {
    use super::*;

    const X: Beginning = Beginning::As(Side::X);
    const O: Beginning = Beginning::As(Side::O);

    fn after(games: &[(Beginning, &str, Fate)], beginning: Beginning) -> String {
        let auto_game = |&(beginning, level, fate): &(_, &str, _)| AutoGame {
            beginning,
            level: level.parse().unwrap(),
            fate,
        };
        next_level(&games.iter().rev().map(auto_game).collect::<Vec<_>>(), beginning).to_string()
    }

    #[test]
    fn a_run_of_results_takes_longer_steps_and_each_beginning_has_its_level() {
        use Fate::*;
        assert_eq!(after(&[], O), "2");
        assert_eq!(after(&[(X, "2", Won)], X), "2.2");
        assert_eq!(after(&[(X, "2", Won)], O), "1.8");
        assert_eq!(after(&[(X, "2", Won), (O, "1.8", Lost), (X, "2.2", Won)], X), "2.6");
        assert_eq!(after(&[(X, "2", Won), (X, "2.2", Won), (X, "2.6", Lost)], X), "2.4");
        assert_eq!(after(&[(X, "3", Drew)], X), "3");
        assert_eq!(after(&[(X, "1", Lost)], X), "1");
        assert_eq!(after(&[(X, "5", Won)], X), "5");
    }

    #[test]
    fn a_player_whom_the_first_move_helps_comes_to_score_half_on_both_sides() {
        let (mut rng, mut games) = (fastrand::Rng::with_seed(1), Vec::new());
        for beginning in [X, O].into_iter().cycle().take(620) {
            let level = next_level(&games[..games.len().min(REMEMBERED)], beginning);
            // Level 3.2 with 300 Elo for the first move, where a tenth of a level is 40 Elo.
            let elo = 40 * (32 - i32::from(level.tenths())) + 300 * beginning.advantage();
            let has_won = rng.f64() < 1.0 / (1.0 + 10_f64.powf(f64::from(-elo) / 400.0));
            let fate = if has_won { Fate::Won } else { Fate::Lost };
            games.insert(0, AutoGame { beginning, level, fate });
        }
        for beginning in [X, O] {
            let wins =
                games[..600].iter().filter(|it| it.beginning == beginning && it.fate == Fate::Won);
            assert!((135..=165).contains(&wins.count()), "{beginning:?}");
        }
    }
}
