//! How the analysis board's time and memory grow with a library, and with a collection of games.

use std::io::Cursor;
use std::path::Path;
use std::time::Instant;

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Outcome, Reason, Record, Rules};
use inarow_records::{Reading, open_source};
use inarow_study::{Collection, Study};

const PLIES: usize = 40;

/// A RenLib library of lines that branch off its root, with a label on every node.
fn library(nodes: usize) -> Vec<u8> {
    let mut bytes = [&b"\xffRenLib\xff\x03\x04"[..], &[0xff; 10], &[0, 0]].concat();
    for node in 0..nodes {
        let ply = node % PLIES;
        let has_sibling = ply == 0 && node + PLIES < nodes;
        let flags = u8::from(has_sibling) << 7 | u8::from(ply + 1 == PLIES) << 6 | 1;
        bytes.extend([(ply / 7 * 32 + ply % 7 * 2 + 1) as u8, flags, 0, 1, b'a', 0]);
    }
    bytes
}

fn open(bytes: Vec<u8>) -> Study {
    let reader = open_source(Path::new("a.lib"), Cursor::new(bytes), Reading::default(), drop);
    Study::open(&mut reader.expect("it is a library"), None, Study::MAX_BYTES, |_| {})
        .expect("it has a tree")
}

/// Its first moves are near the centre, so that many games share them.
fn game(rng: &mut Rng) -> Game {
    let mut game = Game::new(Rules::GOMOKU);
    while game.moves().len() < PLIES && game.ending().is_none() {
        let reach = game.moves().len().min(5) as u8;
        let mut near = || rng.u8(7 - reach..=7 + reach);
        // A cell that is taken is refused, and another is drawn.
        let _ = game.play(Cell::new(near(), near()).expect("it is on the board"));
    }
    game
}

fn main() {
    println!("    nodes  open, ms  heap, MB");
    for nodes in [100_000, 400_000, 1_600_000, 6_400_000] {
        let (bytes, started) = (library(nodes), Instant::now());
        let used = allocation_counter::measure(|| drop(open(bytes).view()));
        println!("{nodes:9} {:9} {:9}", started.elapsed().as_millis(), used.bytes_max / 1_000_000);
    }
    println!("\n    games  slowest step, ms");
    let (mut rng, mut games) = (Rng::with_seed(1), Collection::default());
    for count in [37_500, 150_000] {
        while games.len() < count {
            let (number, moves) = (games.len() as u64, game(&mut rng).moves().to_vec());
            let (x, o, result, reason) = ("x".into(), "o".into(), Outcome::X, Reason::Resign);
            games.insert(
                number,
                &Record { game: number, rules: Rules::GOMOKU, x, o, moves, result, reason }.into(),
            );
        }
        let mut study = Study::at_end_of(&game(&mut Rng::with_seed(1)), None);
        let steps = (0..=study.view().length).map(|depth| {
            let started = Instant::now();
            study.obey(&format!("move {depth}"), &games).expect("the game is that long");
            assert!(study.played(&games).is_some_and(|played| played.games > 0));
            drop(study.view());
            started.elapsed()
        });
        println!("{count:9} {:17.1}", steps.max().unwrap_or_default().as_secs_f64() * 1e3);
    }
}
