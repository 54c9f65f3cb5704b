//! Each shortcut's own claim, checked by plain search on random positions.

use fastrand::Rng;
use inarow_protocol::{Position, Rules, Side};

use super::plain::{Plain, maker_wins, quiet_position};
use crate::solver::cells::Cells;
use crate::solver::goal::Goal;
use crate::solver::lines::{Line, Outlook};
use crate::solver::moves::Survey;
use crate::solver::numbering::{Numbering, State};
use crate::solver::proofs::ProofTable;
use crate::solver::prover::{Memory, Prover};
use crate::solver::worker::{Scratch, Worker};
use crate::solver::{pairing, symmetry};
use crate::watch::{Progress, Watch};
use crate::{Limits, Value};

fn positions(seed: u64, each: usize, most_free: usize) -> impl Iterator<Item = Position> {
    let mut rng = Rng::with_seed(seed);
    let rules = ["4,3,3", "4,4,3", "4,4,4", "5,3,4", "5,4,4", "5,5,4"].into_iter().cycle();
    rules.take(6 * each).map(move |rules| {
        let most_free = most_free.min(if rules == "4,3,3" { 12 } else { 15 });
        quiet_position(rules, rng.usize(most_free - 3..=most_free), &mut rng)
    })
}

/// X's lines in games, and on larger boards strewn with more stones of X than a game would give.
fn blocking_games(seed: u64) -> impl Iterator<Item = (Numbering, Vec<Line<1>>)> {
    let mut rng = Rng::with_seed(seed);
    let strewn = ["6,5,4", "6,6,5", "7,7,5"].into_iter().cycle().take(12_000).map(move |rules| {
        let rules: Rules = rules.parse().unwrap();
        let stone = |cell| Some((cell, *[Side::X, Side::O].get(rng.usize(..4))?));
        Position::set_up(rules, rules.cells().filter_map(stone), Side::X).unwrap()
    });
    let games = positions(seed, 25, 14).chain(strewn).map(|position| {
        let board = Numbering::of(&position);
        let lines = State::of(&position, &board).lines.x;
        (board, lines)
    });
    games.filter(|(_, lines)| {
        lines.iter().all(|line| line.size > 1) && (6..=14).contains(&Outlook::of(lines).cells.len())
    })
}

/// Lines of any shape, which reach corners of the search that straight ones seldom do.
fn shapeless_games(seed: u64) -> impl Iterator<Item = (Numbering, Vec<Line<1>>)> {
    let mut rng = Rng::with_seed(seed);
    (0..3000).map(move |_| {
        let (cells, mut lines) = (rng.usize(6..=10), Vec::<Line<1>>::new());
        for _ in 0..rng.usize(5..=12) {
            let line = Line::of((0..rng.usize(3..=5)).map(|_| rng.usize(..cells)).collect());
            let nests = |other: &Line<1>| {
                line.cells.is_within(other.cells) || other.cells.is_within(line.cells)
            };
            if line.size > 1 && !lines.iter().any(nests) {
                lines.push(line);
            }
        }
        (Numbering::of(&Position::new("4,3,3".parse().unwrap())), lines)
    })
}

fn words(lines: &[Line<1>]) -> Vec<u64> {
    lines.iter().map(|line| line.cells.words()[0]).collect()
}

#[test]
fn too_little_potential_never_wins() {
    let mut claims = 0;
    for (_, lines) in blocking_games(1) {
        for maker_moves in [true, false] {
            if Outlook::of(&lines).is_too_weak(maker_moves) {
                claims += 1;
                assert!(!maker_wins(&words(&lines), maker_moves), "{lines:?}");
            }
        }
    }
    assert!(claims > 50, "{claims}");
}

#[test]
fn a_pairing_holds_with_its_own_cells_alone() {
    let mut claims = 0;
    for (_, lines) in blocking_games(2) {
        if let Ok(pairs) = pairing::find(&lines, Cells::NONE, &mut Vec::new()) {
            claims += 1;
            let within: Vec<u64> =
                words(&lines).iter().map(|line| line & pairs.words()[0]).collect();
            assert!(!maker_wins(&within, true), "{lines:?}");
        }
    }
    assert!(claims > 50, "{claims}");
}

#[test]
fn a_blocking_proof_holds_when_the_loser_has_every_cell_outside_its_zone() {
    let (limits, progress, mut table) =
        (Limits::default(), Progress::default(), ProofTable::new(1 << 16));
    (0..4).for_each(|_| table.grow(|| false));
    let mut searched = [0, 0];
    for (board, lines) in blocking_games(3).chain(shapeless_games(3)) {
        for maker_moves in [true, false] {
            let mut worker = Worker {
                table: &table,
                watch: &Watch::start(&limits, &progress),
                symmetries: &board.symmetries,
                crew: None,
                scratch: &mut Scratch::new(),
                nodes: 0,
                most_nodes: u64::MAX,
            };
            let proof = if maker_moves {
                worker.make(&mut lines.clone(), 0)
            } else {
                worker.block(&lines, Cells::NONE, 0)
            };
            let (proof, lines) = (proof.unwrap(), words(&lines));
            let zone = proof.zone.words()[0];
            let handicapped: Vec<u64> = if proof.maker_wins {
                lines.iter().copied().filter(|line| line & !zone == 0).collect()
            } else {
                lines.iter().map(|line| line & zone).collect()
            };
            assert_eq!(maker_wins(&handicapped, maker_moves), proof.maker_wins, "{lines:x?}");
            searched[usize::from(proof.maker_wins)] += usize::from(worker.nodes > 4);
        }
    }
    assert!(searched.iter().all(|&count| count > 10), "{searched:?}");
}

#[test]
fn a_cell_that_is_passed_over_is_no_better_than_the_one_preferred() {
    let mut claims = 0;
    for position in positions(4, 3, 9) {
        let (board, mut plain) = (Numbering::of(&position), Plain::default());
        let (state, mut survey) = (State::<1>::of(&position, &board), Survey::new());
        let lines = [state.lines.x, state.lines.o].concat();
        survey.add(&lines, &[1; 9]);
        for cell in Outlook::of(&lines).cells.iter() {
            let Some(better) = survey.better(cell) else { continue };
            let mut value = |cell| plain.value_of_move(&position, board.cell(cell));
            assert!(value(better) >= value(cell), "{position:?}");
            claims += 1;
        }
    }
    assert!(claims > 20, "{claims}");
}

#[test]
fn mirror_images_have_one_value() {
    let mut claims = 0;
    for position in positions(5, 100, 9) {
        let (board, mut plain) = (Numbering::of(&position), Plain::default());
        let state = State::<1>::of(&position, &board);
        let live = Outlook::of(&state.lines.x).cells | Outlook::of(&state.lines.o).cells;
        let symmetries = symmetry::keeping(&board.symmetries, [&state.lines.x, &state.lines.o]);
        for symmetry in symmetries.into_iter().filter(|_| live.len() > 4) {
            let mut value = |cell| plain.value_of_move(&position, board.cell(cell));
            for cell in live.iter() {
                let image = symmetry.image(Cells::<1>::only(cell)).first().unwrap();
                assert_eq!(value(cell), value(image), "{position:?}");
            }
            claims += 1;
        }
    }
    assert!(claims > 2, "{claims}");
}

#[test]
fn a_win_by_threats_is_a_win_and_a_limit_on_stones_is_exact() {
    let (limits, progress) = (Limits::default(), Progress::default());
    let mut memory = Memory { table: ProofTable::new(1 << 16), nodes: 0 };
    let mut claims = 0;
    for position in positions(6, 4, 10) {
        let (board, watch) = (Numbering::of(&position), Watch::start(&limits, &progress));
        let state = State::<1>::of(&position, &board);
        let mut prover = Prover::new(&board, &mut memory, &watch, 1);
        let win = match Plain::default().value(&position) {
            Value::Win { plies } => Some((state.turn, plies)),
            Value::Loss { plies } => Some((!state.turn, plies)),
            _ => None,
        };
        for (side, stones) in Side::BOTH.into_iter().flat_map(|side| (1..7).map(move |n| (side, n)))
        {
            let wins = win.is_some_and(|win| win.0 == side && win.1 <= state.ply_of(side, stones));
            let mut ask = |goal| prover.ask(&state, side, goal, u64::MAX).unwrap().unwrap();
            let by_threats = ask(Goal::by_threats(stones));
            claims += usize::from(by_threats);
            assert!(wins || !by_threats, "{position:?}");
            assert_eq!(ask(Goal::within(stones)), wins, "{position:?}");
        }
    }
    assert!(claims > 20, "{claims}");
}
