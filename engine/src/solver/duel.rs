//! The real game, asked one thing: can the attacker force a line before the defender has one?

use super::cells::Cells;
use super::goal::{Goal, Known};
use super::key::{Key, Role};
use super::lines::{self, Line, Outlook};
use super::worker::{Halt, Sharing, Worker};

/// A line's weight in the order of moves, by its size.
const WEIGHTS: [u32; 9] = [0, 2187, 729, 243, 81, 27, 9, 3, 1];
/// An attacker's own threats matter more to their order of moves than the defender's.
const LESSER_WEIGHTS: [u32; 9] = [0, 729, 243, 81, 27, 9, 3, 1, 1];
/// A search to the end of the game tries this first, lest it wander down a slower move.
const QUICK_WIN: Goal = Goal::by_threats(6);

/// Both sides' lines, without those too long to matter to the goal.
#[derive(Clone, Copy)]
pub(super) struct Duel<'a, const N: usize> {
    pub(super) attack: &'a [Line<N>],
    pub(super) defence: &'a [Line<N>],
    pub(super) attacker_moves: bool,
    pub(super) goal: Goal,
    pub(super) ply: u16,
}

/// What can be said of a node without searching.
enum Sight<const N: usize> {
    AttackerWins(bool),
    Forced(usize),
    Choice(Cells<N>),
}

impl<const N: usize> Duel<'_, N> {
    fn key(&self) -> Key {
        let role = if self.attacker_moves { Role::AttackerToMove } else { Role::AttackerWaiting };
        Key::of(role, self.attack).and(Role::Defender, self.defence.iter().map(|line| line.cells))
    }

    fn first_sight(&self) -> Sight<N> {
        let (attack, defence) = (Outlook::of(self.attack), Outlook::of(self.defence));
        if attack.is_too_weak(self.attacker_moves) {
            return Sight::AttackerWins(false);
        }
        let (mover, other) =
            if self.attacker_moves { (&attack, &defence) } else { (&defence, &attack) };
        if !mover.wins.is_empty() {
            Sight::AttackerWins(self.attacker_moves)
        } else if other.wins.has_several() {
            Sight::AttackerWins(!self.attacker_moves)
        } else if let Some(cell) = other.wins.first() {
            Sight::Forced(cell)
        } else if !mover.forks.is_empty() {
            Sight::AttackerWins(self.attacker_moves)
        } else if self.attacker_moves && self.goal.stones <= 2 {
            Sight::AttackerWins(false)
        } else if !other.forks.is_empty() {
            // Only spoiling the forks, or a threat that comes first, puts off the end.
            let lines = if self.attacker_moves { self.defence } else { self.attack };
            Sight::Choice(lines::fork_defences(lines, other.forks) | mover.threats)
        } else if !self.goal.is_forcing && self.goal.stones > 2 + u8::from(self.attacker_moves) {
            Sight::Choice(attack.cells | defence.cells)
        } else if self.attacker_moves {
            Sight::Choice(self.forcing_moves(attack.threats))
        } else {
            Sight::AttackerWins(false)
        }
    }

    /// The attacker's moves that threaten to win, or may threaten a fork.
    fn forcing_moves(&self, threats: Cells<N>) -> Cells<N> {
        let triples = || self.attack.iter().filter(|line| line.size == 3).map(|line| line.cells);
        let mut moves = threats;
        for (index, triple) in triples().enumerate() {
            if triple.meets(threats) {
                moves |= triple;
            }
            for shared in triples().take(index).map(|other| other & triple) {
                if shared.has_several() {
                    moves |= shared;
                }
            }
        }
        moves
    }
}

impl<const N: usize> Worker<'_, N> {
    /// Whether the attacker reaches the goal against every defence.
    pub(super) fn attacker_wins(&mut self, duel: Duel<'_, N>) -> Result<bool, Halt> {
        self.visit()?;
        let open = match duel.first_sight() {
            Sight::AttackerWins(wins) => return Ok(wins),
            Sight::Forced(cell) => return self.wins_after(duel, cell),
            Sight::Choice(open) if open.is_empty() => return Ok(!duel.attacker_moves),
            Sight::Choice(open) => open,
        };
        let (key, start) = (duel.key(), self.nodes);
        if let Some(wins) = Known::from(self.table.get(key)).answer(duel.goal) {
            return Ok(wins);
        }
        let is_open_ended = duel.goal == Goal::EVER;
        let (wins, best) = if is_open_ended && self.is_blocked(duel)? {
            (false, None)
        } else if is_open_ended && duel.attacker_moves && self.wins_with_goal(duel, QUICK_WIN)? {
            (true, None)
        } else {
            let best = self.find_good_move(duel, key, open)?;
            (best.is_some() == duel.attacker_moves, best)
        };
        let known = Known::from(self.table.get(key)).with(duel.goal, wins, best);
        self.table.put(key, known.into(), self.nodes - start);
        Ok(wins)
    }

    /// Whether blocking alone holds the attacker off.
    fn is_blocked(&mut self, duel: Duel<'_, N>) -> Result<bool, Halt> {
        let proof = if duel.attacker_moves {
            let mut lines = self.scratch.lines.take();
            duel.attack.clone_into(&mut lines);
            let proof = self.make(&mut lines, duel.ply);
            self.scratch.lines.give(lines);
            proof
        } else {
            self.block(duel.attack, Cells::NONE, duel.ply)
        };
        Ok(!proof?.maker_wins)
    }

    /// Asks about another goal, first dropping the lines that it makes too long.
    pub(super) fn wins_with_goal(&mut self, duel: Duel<'_, N>, goal: Goal) -> Result<bool, Halt> {
        let (mut attack, mut defence) = (self.scratch.lines.take(), self.scratch.lines.take());
        let longest_defence = goal.defender_stones(duel.attacker_moves);
        attack.clear();
        attack.extend(duel.attack.iter().filter(|line| line.size <= goal.stones));
        defence.clear();
        defence.extend(duel.defence.iter().filter(|line| line.size <= longest_defence));
        let wins = self.attacker_wins(Duel { attack: &attack, defence: &defence, goal, ..duel });
        self.scratch.lines.give(defence);
        self.scratch.lines.give(attack);
        wins
    }

    /// One of the `open` moves that gets the mover what they want.
    fn find_good_move(
        &mut self,
        duel: Duel<'_, N>,
        key: Key,
        mut open: Cells<N>,
    ) -> Result<Option<usize>, Halt> {
        let mut moves = self.scratch.moves.take();
        let survey = &mut self.scratch.survey;
        survey.reset();
        survey.add(duel.attack, &WEIGHTS);
        survey.add(duel.defence, if duel.attacker_moves { &LESSER_WEIGHTS } else { &WEIGHTS });
        survey.list(open, &mut moves);
        let earlier_best = Known::from(self.table.get(key)).best;
        if let Some(index) = moves.iter().position(|other| Some(other.cell) == earlier_best) {
            moves[index..].rotate_left(1);
        }
        let symmetries = self.symmetries_of([duel.attack, duel.defence], duel.ply);
        let (mut good, mut sharing) = (None, Sharing::Together);
        while let Some(claim) = self.next_move(key, &mut moves, open, sharing) {
            if self.wins_after(duel, claim.cell)? == duel.attacker_moves {
                good = Some(claim.cell);
                break;
            }
            sharing = Sharing::Apart;
            symmetries.iter().for_each(|symmetry| open -= symmetry.image(Cells::only(claim.cell)));
        }
        self.scratch.moves.give(moves);
        Ok(good)
    }

    fn wins_after(&mut self, duel: Duel<'_, N>, cell: usize) -> Result<bool, Halt> {
        let (mut attack, mut defence) = (self.scratch.lines.take(), self.scratch.lines.take());
        let attacker_moves = !duel.attacker_moves;
        let goal = if duel.attacker_moves { duel.goal.after_a_stone() } else { duel.goal };
        let longest_defence = goal.defender_stones(attacker_moves);
        if duel.attacker_moves {
            lines::after_own_move(duel.attack, cell, goal.stones, &mut attack);
            lines::after_enemy_move(duel.defence, cell, longest_defence, &mut defence);
        } else {
            lines::after_enemy_move(duel.attack, cell, goal.stones, &mut attack);
            lines::after_own_move(duel.defence, cell, longest_defence, &mut defence);
        }
        let ply = duel.ply + 1;
        let wins = self.attacker_wins(Duel {
            attack: &attack,
            defence: &defence,
            attacker_moves,
            goal,
            ply,
        });
        self.scratch.lines.give(defence);
        self.scratch.lines.give(attack);
        wins
    }
}
