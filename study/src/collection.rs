//! Many games, and what they played in a position.
//!
//! There is no index to build or to keep up. A game that has not reached a position shows it within
//! a move or two, so all of them are looked through for each question.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use inarow_protocol::v2::PlayedMove;
use inarow_protocol::{BySide, Cell, Outcome, Position, Reason, Rules, Side, Symmetry};
use inarow_records::{Rows, SavedGame, Source};

/// How many of the games that reached a position are named.
pub(crate) const LISTED: usize = 10;

/// Games by their numbers, of which the highest is the latest.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    games: BTreeMap<u64, Member>,
    bytes: usize,
}

#[derive(Clone, Debug)]
struct Member {
    rules: Rules,
    moves: Box<[Cell]>,
    result: Option<Outcome>,
    rest: Box<Rest>,
}

/// What is needed only to name a game or to open it.
#[derive(Clone, Debug)]
enum Rest {
    Source(Box<Source>),
    Facts { names: BySide<Box<str>>, reason: Option<Reason>, event: Option<Box<str>> },
}

/// What a collection says of one position.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) games: u32,
    pub(crate) moves: BTreeMap<Cell, PlayedMove>,
}

impl Found {
    /// The commonest first.
    pub(crate) fn ranked(self) -> Vec<PlayedMove> {
        let mut moves = Vec::from_iter(self.moves.into_values());
        moves.sort_by_key(|it| Reverse(it.games));
        moves
    }
}

impl Member {
    fn bytes(&self) -> usize {
        const BESIDES: usize = 200;
        let source = if let Rest::Source(source) = &*self.rest { source.bytes() } else { 0 };
        BESIDES + size_of_val(&*self.moves) + source
    }
}

impl Collection {
    /// Adds a game, in place of any that had this number.
    pub fn insert(&mut self, number: u64, saved: &SavedGame) {
        let rest = saved.source.clone().map_or_else(
            || Rest::Facts {
                names: BySide::from_fn(|side| saved.name(side).into()),
                reason: saved.reason(),
                event: saved.tournament_name.as_deref().map(Box::from),
            },
            Rest::Source,
        );
        let (rules, moves) = (saved.record.rules, saved.record.moves[..].into());
        let member = Member { rules, moves, result: saved.result(), rest: Box::new(rest) };
        self.remove(number);
        self.bytes += member.bytes();
        self.games.insert(number, member);
    }

    /// Takes a game away, if it is there.
    pub fn remove(&mut self, number: u64) {
        self.bytes -= self.games.remove(&number).map_or(0, |member| member.bytes());
    }

    /// Takes away all but so many of the latest.
    pub fn keep_latest(&mut self, count: usize) {
        while let Some((&oldest, _)) = self.games.first_key_value().filter(|_| self.len() > count) {
            self.remove(oldest);
        }
    }

    /// How many games it has.
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Adds the games that reached a position to `found`, and gives the numbers of the latest.
    /// Moves that a symmetry of the position makes one count as one.
    pub(crate) fn search(&self, position: &Position, found: &mut Found) -> Vec<u64> {
        let (rules, mover, mut latest) = (position.rules(), position.turn(), Vec::new());
        let (plies, symmetries) = (position.stones().count(), Vec::from_iter(Symmetry::all(rules)));
        if Side::after(plies) != mover {
            return latest;
        }
        // For each side and cell, a bit for each symmetry that lays it on a stone of that side.
        let fitting = BySide::from_fn(|side| {
            let fits = |cell| {
                (0..)
                    .zip(&symmetries)
                    .filter(move |(_, it)| position.at(it.apply(cell)) == Some(side))
            };
            Vec::from_iter(
                rules.cells().map(|cell| fits(cell).map(|(bit, _)| 1_u8 << bit).sum::<u8>()),
            )
        });
        for (&number, game) in self.games.iter().rev() {
            let Some(moves) = game.moves.get(..plies).filter(|_| game.rules == rules) else {
                continue;
            };
            let fit = moves.iter().enumerate().try_fold(u8::MAX, |fit, (index, &cell)| {
                Some(fit & fitting[Side::after(index)][rules.index_of(cell)]).filter(|&it| it != 0)
            });
            let Some(fit) = fit else { continue };
            found.games += 1;
            latest.extend(Some(number).filter(|_| latest.len() < LISTED));
            let Some(&next) = game.moves.get(plies) else { continue };
            let fitted = symmetries.iter().enumerate().filter(|(bit, _)| fit >> bit & 1 == 1);
            let cell = fitted.map(|(_, it)| it.apply(next)).max().expect("one fits");
            let tally = found
                .moves
                .entry(cell)
                .or_insert_with(|| PlayedMove::new(cell, 0_u32, 0_u32, 0_u32, 0_u32));
            tally.games += 1;
            match game.result.map(Outcome::winner) {
                Some(Some(winner)) if winner == mover => tally.wins += 1,
                Some(Some(_)) => tally.losses += 1,
                Some(None) => tally.draws += 1,
                None => {}
            }
        }
        latest
    }

    pub(crate) fn source(&self, number: u64, rows: Option<Rows>) -> Option<Source> {
        let Member { rules, moves, result, rest } = self.games.get(&number)?;
        let (names, reason, event) = match &**rest {
            Rest::Source(source) => return Some(Source::clone(source)),
            Rest::Facts { names, reason, event } => (names, reason, event),
        };
        let mut saved = SavedGame::imported(*rules);
        (saved.record.game, saved.record.moves) = (number, moves.to_vec());
        (saved.record.x, saved.record.o) = (names.x.to_string(), names.o.to_string());
        saved.tournament_name = event.as_deref().map(String::from);
        if let Some(result) = *result {
            saved.set_end(result, *reason);
        }
        Some(saved.to_source(rows))
    }

    pub(crate) fn to_sgf(&self, number: u64, rows: Option<Rows>) -> Option<String> {
        Some(self.source(number, rows)?.tree().to_sgf())
    }
}
