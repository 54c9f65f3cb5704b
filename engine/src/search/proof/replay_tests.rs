//! Replays proofs against every defence, with no zones and no four left out.

use std::collections::HashMap;

use fastrand::Rng;
use inarow_protocol::{Game, Rules, Variant, format_moves, parse_moves};

use super::{NO_TWIN, Proofs, Role};
use crate::Limits;
use crate::board::{Board, Class, Shape, Situation, Spot};
use crate::eval::Model;
use crate::search::{Budget, Transpositions, Worker};
use crate::testing::{clustered_game, variant_rules};

/// A plain search in which the defender tries every legal move. The proof only suggests the
/// attacker's moves.
struct Replay<'a> {
    board: Board,
    proofs: &'a Proofs,
    /// The keys of the stones on the board that the proof has passed over.
    unknown: Vec<u64>,
    /// The fewest plies in which each position has been won, and the most in which it has not.
    won: HashMap<u64, u16>,
    not_won: HashMap<u64, u16>,
    met: &'a mut Met,
}

/// How often a proof held against a defence that it had passed over.
#[derive(Clone, Copy, Debug, Default)]
struct Met {
    far_moves: u32,
    idle_fours: u32,
}

impl Replay<'_> {
    /// The proof's moves for this position, with any of the unknown stones taken away.
    fn suggestions(&self) -> Vec<Option<Spot>> {
        let without = |subset: u32| {
            let taken =
                self.unknown.iter().enumerate().filter(move |(at, _)| subset >> at & 1 == 1);
            taken.fold(self.board.key(), |key, (_, stones)| key ^ stones)
        };
        let proofs = (0..1 << self.unknown.len())
            .map(|subset| self.proofs.proof(without(subset), Role::Attacker));
        proofs.flatten().map(|proof| proof.best).collect()
    }

    fn attacker_wins(&mut self, plies: u16) -> bool {
        let (key, attacker) = (self.board.key(), self.board.turn());
        match self.board.situation() {
            Situation::Win => return plies >= 1,
            Situation::Fork => return plies >= 3,
            Situation::Lost | Situation::Full => return false,
            _ if self.won.get(&key).is_some_and(|&known| known <= plies) => return true,
            _ if plies < 3 || self.not_won.get(&key).is_some_and(|&known| known >= plies) => {
                return false;
            }
            _ => {}
        }
        let suggested: Vec<Spot> = self.suggestions().into_iter().flatten().collect();
        let is_guided = !suggested.is_empty();
        let legal = self.board.legal_spots();
        let forced = self.board.blocks().chain(self.board.spots(attacker, Shape::FOUR));
        let wins =
            suggested.into_iter().chain(forced).filter(|&spot| legal.contains(spot)).any(|spot| {
                self.board.play(spot);
                let wins = self.defender_loses(plies - 1, is_guided);
                self.board.undo();
                wins
            });
        if wins {
            self.won.insert(key, plies);
        } else if !is_guided {
            self.not_won.insert(key, plies);
        }
        wins
    }

    fn defender_loses(&mut self, plies: u16, is_guided: bool) -> bool {
        let situation = self.board.situation();
        let has_time = matches!(situation, Situation::Threatened | Situation::Calm);
        if matches!(situation, Situation::Win | Situation::Full) || has_time && !is_guided {
            return false;
        }
        let blocks = self.board.blocks();
        let others = self.board.legal_spots().filter(|&spot| !blocks.contains(spot));
        blocks.chain(others).all(|spot| {
            let stone = self.board.key_after(spot) ^ self.board.key_after_pass();
            self.board.play(spot);
            let is_new = has_time && self.suggestions().is_empty();
            let wins = match self.board.situation() {
                Situation::Block(block) if is_new && plies > 2 => {
                    self.after_idle_four(stone, block, plies)
                }
                Situation::Calm | Situation::Threatened if is_new => {
                    self.met.far_moves += 1;
                    self.unknown.push(stone);
                    let wins = self.attacker_wins(plies - 1);
                    self.unknown.pop();
                    wins
                }
                _ => self.attacker_wins(plies - 1),
            };
            self.board.undo();
            wins
        })
    }

    fn after_idle_four(&mut self, stone: u64, block: Spot, plies: u16) -> bool {
        self.met.idle_fours += 1;
        self.unknown.push(stone ^ self.board.key_after(block) ^ self.board.key_after_pass());
        self.board.play(block);
        let wins = self.defender_loses(plies - 2, true);
        self.board.undo();
        self.unknown.pop();
        wins
    }
}

/// A game that is thick with lines, under each rule set in turn. In half of them, lines that could
/// soon win are mostly blocked, which leaves more fours to spare.
fn game(seed: u64) -> Game {
    let mut rng = Rng::with_seed(seed);
    let side = rng.u8(8..=13);
    let rules = match seed % 8 {
        0 => Rules::new(side, side, 5).unwrap(),
        1 => Rules::new(side - 2, side - 2, rng.u8(4..=6)).unwrap(),
        _ => variant_rules(seed / 8, side, side),
    };
    if rng.bool() {
        return clustered_game(&mut rng, rules, rules.area() / 3);
    }
    let mut game = clustered_game(&mut rng, rules, 4);
    while game.ending().is_none() && game.moves().len() < rules.area() / 2 {
        let board = Board::new(game.position());
        let spots = match board.situation() {
            Situation::Block(_) | Situation::Blocks => board.blocks(),
            Situation::Threatened => board
                .defences()
                .filter(|&spot| board.shape(board.turn(), spot) < Shape::FOUR)
                .collect(),
            _ => board
                .legal(board.turn(), board.spots(board.turn(), Shape::with(Class::TWO.opened()))),
        };
        let spots = spots.filter(|&spot| board.shape(board.turn(), spot) < Shape::FORK);
        let Some(spot) = rng.choice(spots.collect::<Vec<_>>()) else { break };
        game.play(spot.cell(rules)).unwrap();
    }
    game
}

/// Replays what a short search proves of the game's position, for either side.
fn check(worker: &mut Worker, game: &Game, met: &mut Met) {
    let (board, table) = (Board::new(game.position()), Transpositions::default());
    if !matches!(board.situation(), Situation::Calm | Situation::Threatened) {
        return;
    }
    let mut search = worker.search(game.position(), &table, Budget::new(&Limits::default()), 0);
    if search.win_by_fours().is_some() {
        return;
    }
    search.proofs.reset(1 << 19, game.rules().area());
    let proof = search.prove(Role::Attacker, 300, NO_TWIN);
    let Some((_, score)) = proof.or_else(|| search.prove(Role::Defender, 900, NO_TWIN)) else {
        return;
    };
    let (unknown, won, not_won) = Default::default();
    let mut replay = Replay { board, proofs: &worker.proofs, unknown, won, not_won, met };
    let plies = score.plies() as u16;
    let holds = if score.is_win() {
        replay.attacker_wins(plies)
    } else {
        replay.defender_loses(plies, true)
    };
    assert!(holds, "{score:?} under {}, after {}", game.rules(), format_moves(game.moves()));
}

#[test]
fn a_proof_wins_in_time_against_every_defence() {
    let mut met: HashMap<Variant, Met> = HashMap::new();
    for seed in 0..400 {
        let mut game = game(seed);
        let mut worker = Worker::new(game.rules(), Model::shipped(game.rules()));
        // With quiet moves this cheap, many proofs need a pass.
        if seed % 3 == 0 {
            (worker.efforts.quiet, worker.efforts.calm, worker.efforts.pass) = (0, 0, 0);
        }
        while game.undo().is_some() {
            check(&mut worker, &game, met.entry(game.rules().variant()).or_default());
        }
    }
    for variant in Variant::ALL.iter().filter(|&&it| it != Variant::Gravity) {
        let Met { far_moves, idle_fours } = met[variant];
        assert!(far_moves > 1000 && idle_fours > 100, "{variant}: {:?}", met[variant]);
    }
}

#[test]
fn a_four_is_not_idle_if_its_block_makes_the_fork_a_foul() {
    // After b5 and b4, X's open four on d6 would be a double four.
    let moves = parse_moves("h2 a5 g8 b7 g1 b8 e6 h4 f8 a6 e8 a1 g7 d8 g6 c7 f6 b6 e7").unwrap();
    let game = Game::from_moves("8,8,5,renju".parse().unwrap(), &moves).unwrap();
    let (mut worker, table) =
        (Worker::new(game.rules(), Model::shipped(game.rules())), Transpositions::default());
    let mut search = worker.search(game.position(), &table, Budget::new(&Limits::default()), 0);
    let four = Spot::of(game.rules(), "b5".parse().unwrap());
    assert!(search.open_defences(Situation::Threatened, |_| true).moves.contains(four));
}
