//! A knockout's bracket, which follows from the seeds, the games and how far each player has come.

use std::collections::HashMap;

use inarow_protocol::Clock;
use inarow_protocol::v2::{Format, Stage, WonBy};

use crate::hub::{Pairing, SavedTournament};

/// Pairs of games in a tie, after which the higher seed goes through.
const MAX_PAIRS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::hub::tournament) struct Tie {
    pub(in crate::hub::tournament) round: u32,
    /// From above and from below, as far as they are known.
    pub(in crate::hub::tournament) players: [Option<usize>; 2],
    pub(in crate::hub::tournament) half_points: [u32; 2],
    pub(in crate::hub::tournament) winner: Option<(usize, WonBy)>,
    /// X and O of the game that is to start, if one is.
    pub(in crate::hub::tournament) next_game: Option<(usize, usize)>,
}

impl Tie {
    pub(in crate::hub::tournament) fn loser(&self) -> Option<usize> {
        let (winner, _) = self.winner?;
        self.players.into_iter().flatten().find(|&player| player != winner)
    }
}

/// The seeds from the top of a bracket down, counted from 0. The best meets the worst, and the two
/// best can meet only in the final.
fn seeds_in_order(rounds: u32) -> Vec<usize> {
    (1..=rounds).fold(vec![0], |order, round| {
        order.into_iter().flat_map(|seed| [seed, (1 << round) - 1 - seed]).collect()
    })
}

/// The half points that a player has from some games.
fn half_points(games: &[&Pairing], player: usize) -> u32 {
    games.iter().flat_map(|game| game.scores()).filter(|it| it.0 == player).map(|it| it.1).sum()
}

/// The first pair of games that is not level decides.
fn winner_at_the_board(games: &[&Pairing], high: usize, low: usize) -> Option<(usize, WonBy)> {
    for pair in 0..MAX_PAIRS {
        let pair =
            games.get(2 * pair..2 * pair + 2).filter(|it| it.iter().all(|game| game.over))?;
        let (highs, lows) = (half_points(pair, high), half_points(pair, low));
        if highs != lows {
            return Some((if highs > lows { high } else { low }, WonBy::Games));
        }
    }
    Some((high, WonBy::Seed))
}

impl SavedTournament {
    /// A knockout's players, the top seed first. Until it starts they are those who would play.
    pub(in crate::hub::tournament) fn seeded(&self) -> Vec<usize> {
        let plays = |&at: &usize| match self.head.round {
            0 => self.head.stage != Stage::Finished && !self.entries[at].withdrawn,
            _ => self.entries[at].reached > 0,
        };
        let mut field: Vec<_> = (0..self.entries.len()).filter(plays).collect();
        field.sort_by_key(|&at| self.seeding(at));
        field
    }

    /// Every tie, round by round from the top. Any other format has none.
    pub(in crate::hub::tournament) fn bracket(&self) -> Vec<Tie> {
        if self.head.format != Format::Knockout {
            return Vec::new();
        }
        let mut games = HashMap::<_, Vec<&Pairing>>::new();
        for pairing in &self.pairings {
            for (_, player) in pairing.players() {
                games.entry((pairing.round, player)).or_default().push(pairing);
            }
        }
        let field = self.seeded();
        let rounds = field.len().next_power_of_two().ilog2();
        let seeds = seeds_in_order(rounds).into_iter();
        let mut players: Vec<_> = seeds.map(|seed| field.get(seed).copied()).collect();
        let mut bracket = Vec::new();
        for round in 1..=rounds {
            let tie = |&players: &[Option<usize>; 2]| {
                let own = players[0].and_then(|player| games.get(&(round, player)));
                self.tie(round, players, own.map_or(&[], Vec::as_slice))
            };
            let ties: Vec<_> = players.as_chunks().0.iter().map(tie).collect();
            players = ties.iter().map(|tie| tie.winner.map(|(winner, _)| winner)).collect();
            bracket.extend(ties);
        }
        bracket
    }

    fn tie(&self, round: u32, players: [Option<usize>; 2], games: &[&Pairing]) -> Tie {
        let half_points = players.map(|it| it.map_or(0, |player| half_points(games, player)));
        let tie = Tie { round, players, half_points, ..Tie::default() };
        let mut both = match players {
            [Some(only), None] if round == 1 => {
                return Tie { winner: Some((only, WonBy::Bye)), ..tie };
            }
            [Some(upper), Some(lower)] if round <= self.head.round => [upper, lower],
            _ => return tie,
        };
        both.sort_by_key(|&player| self.seeding(player));
        let ([high, low], has_left) = (both, |player: usize| self.entries[player].withdrawn);
        let at_the_board = winner_at_the_board(games, high, low);
        if round < self.head.round {
            // The next round is paired, so whoever is in it stays, whatever has been corrected since.
            let [winner, loser] =
                if self.entries[low].reached > round { [low, high] } else { both };
            let by = match at_the_board {
                Some((player, by)) if player == winner => by,
                None if has_left(loser) => WonBy::Walkover,
                _ => WonBy::EarlierResult,
            };
            return Tie { winner: Some((winner, by)), ..tie };
        }
        if games.iter().any(|game| !game.over) {
            return tie;
        }
        let stays = if has_left(low) { Some(high) } else { has_left(high).then_some(low) };
        let winner = at_the_board.or(stays.map(|player| (player, WonBy::Walkover)));
        let sides = if games.len().is_multiple_of(2) { (high, low) } else { (low, high) };
        Tie { winner, next_game: winner.is_none().then_some(sides), ..tie }
    }

    /// The clock of a pairing's game. In a knockout each further pair of games starts with half
    /// the time of the last.
    pub(in crate::hub::tournament) fn clock_of(&self, pairing: &Pairing) -> Clock {
        let clock = self.head.clock;
        if self.head.format != Format::Knockout {
            return clock;
        }
        let is_earlier = |it: &&Pairing| {
            let is_of_tie = it.round == pairing.round && it.players().any(|it| it.1 == pairing.x);
            is_of_tie && it.serial < pairing.serial
        };
        let pairs = self.pairings.iter().filter(is_earlier).count() / 2;
        let initial = (clock.initial().as_millis() as u32).div_ceil(1 << pairs.min(MAX_PAIRS));
        Clock::from_millis(initial, clock.increment().as_millis() as u32).unwrap_or(clock)
    }
}
