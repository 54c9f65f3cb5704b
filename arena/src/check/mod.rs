//! Asks players for their move in many positions, and compares each with the solver.

mod judge;
mod positions;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::anyhow;
use clap::value_parser;
use inarow_protocol::v2::Start;
use inarow_protocol::{Action, BySide, Cell, Ending, Game, Outcome, Reason, Referee, Rules};

pub use self::judge::FailureKind;
use self::judge::{Judge, Question};
use self::positions::{MAX_POSITIONS, Positions};
use crate::hash::mix;
use crate::player::{Fault, Forfeit, GameState, Log, Player, Terms, TimeControl, Turn};
use crate::{Control, LeftOut, Lineup, Patience, awake, bad_input, millis, workers};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
/// A player that has cost this much time in hanging, or in failing to start, is asked no more.
const MAX_WASTED: Duration = Duration::from_secs(15);

/// Whom to ask, and what.
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    players: Lineup,
    /// tictactoe, connect4, gomoku, standard, renju, caro, or WIDTH,HEIGHT,RUN
    #[arg(long, default_value = "tictactoe")]
    rules: Rules,
    /// Ask this many positions from random games [default: all on 3 by 3, and else 500]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_POSITIONS.into()))]
    sample: Option<u32>,
    /// Ask this file's positions: JSON lines with "moves", and "rules" unless --rules says
    #[arg(long, value_name = "FILE", conflicts_with = "sample")]
    positions: Option<PathBuf>,
    /// Picks the sample, and fixes the built-in players' choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Time for each move [default: 1000 for a player that has no other limit]
    #[arg(long = "movetime", value_name = "MS", value_parser = millis::<1>)]
    move_time: Option<Duration>,
    #[command(flatten)]
    patience: Patience,
    /// Keep each program's conversation in this folder
    #[arg(long, value_name = "DIR")]
    log: Option<PathBuf>,
}

/// How one player did.
pub struct Scorecard {
    /// The player's name.
    pub name: String,
    /// Where it was found, if it is an entry of a folder.
    pub path: Option<PathBuf>,
    /// Why it could not be run, or be asked every position.
    pub problem: Option<String>,
    /// The positions that it was asked.
    pub positions: usize,
    /// The positions that it was spared, for its problem.
    pub unasked: usize,
    /// The moves that the solver could not judge in time.
    pub unproven: usize,
    /// The wrong answers, in the order of the positions.
    pub failures: Vec<Failure>,
}

/// A wrong answer.
pub struct Failure {
    /// The position.
    pub game: Game,
    /// Its result with best play.
    pub outcome: Outcome,
    /// The move, if one came.
    pub played: Option<Cell>,
    /// Moves that keep the result.
    pub best: Vec<Cell>,
    /// The kind of failure.
    pub kind: FailureKind,
    /// What the program did, if it gave no legal move.
    pub story: Option<String>,
}

/// Grades the players in their order, and every entry of a folder. No confined program may read the
/// files in `outputs`.
pub fn run(
    mut options: Options,
    outputs: &[&Path],
    control: &Control,
) -> anyhow::Result<Vec<Scorecard>> {
    let positions = match &options.positions {
        Some(path) => Positions::Given(positions::read(path, options.rules)?),
        None => Positions::Made(options.rules, options.sample.map(|count| count as usize)),
    };
    let private = options.positions.as_deref().into_iter().chain(options.log.as_deref());
    let private = Vec::from_iter(private.chain(outputs.iter().copied()));
    options.players.gather(positions.rules(), &private, control)?;
    let (players, left_out) = (&options.players.specs, &options.players.left_out);
    if players.is_empty() && left_out.is_empty() {
        return Err(bad_input("there is no player to check"));
    }
    let cards: Vec<OnceLock<Scorecard>> = players.iter().map(|_| OnceLock::new()).collect();
    let questions = positions.questions(options.seed, control)?;
    let exam = Exam { options: &options, questions, asked: AtomicU64::new(0), control };
    let next = AtomicUsize::new(0);
    workers::run(workers::cores().min(cards.len()), control, async |_| {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(slot) = cards.get(index) else { return Ok(()) };
            let Some(card) = control.unless_halted(exam.examine(index)).await else {
                return Ok(());
            };
            let _ = slot.set(card?);
        }
    })?;
    let cards: Option<Vec<Scorecard>> = cards.into_iter().map(OnceLock::into_inner).collect();
    let mut cards = cards.ok_or_else(|| anyhow!("interrupted"))?;
    cards.extend(left_out.iter().cloned().map(|LeftOut { name, path, problem }| Scorecard {
        problem: Some(problem),
        ..Scorecard::blank(name, Some(path), exam.questions.len())
    }));
    cards.sort_by_key(|card| {
        (card.path.is_none(), card.path.as_ref().map(|it| it.as_os_str().to_ascii_lowercase()))
    });
    Ok(cards)
}

impl Scorecard {
    fn blank(name: String, path: Option<PathBuf>, unasked: usize) -> Self {
        Self { name, path, problem: None, positions: 0, unasked, unproven: 0, failures: Vec::new() }
    }

    /// The answers that were proven right.
    pub fn right(&self) -> usize {
        self.positions - self.failures.len() - self.unproven
    }

    /// Their share of the positions that could be judged, asked or not. It is rounded down to a
    /// tenth, so that only a faultless player has 100.
    pub fn percent(&self) -> f64 {
        let judged = self.positions + self.unasked - self.unproven;
        (1000 * self.right() / judged.max(1)) as f64 / 10.0
    }
}

struct Exam<'a> {
    options: &'a Options,
    questions: Vec<Question>,
    /// By all players together.
    asked: AtomicU64,
    control: &'a Control,
}

impl Exam<'_> {
    async fn examine(&self, index: usize) -> anyhow::Result<Scorecard> {
        let Options { players, patience, log, move_time, seed, .. } = self.options;
        let (spec, control) = (&players.specs[index], self.control);
        let folder = log.as_ref().filter(|_| spec.is_program());
        let log = folder
            .map(|folder| Log::open(folder, &format!("{}-{}", index + 1, spec.name), control));
        let log = log.transpose()?.unwrap_or_default();
        let mut player = Player::new(spec, *patience, log, control).without_second_tries();
        let time = spec.time(TimeControl { move_time: *move_time, clock: None }, DEFAULT_MOVE_TIME);
        let (mut judge, mut wasted) = (Judge::new(control), Duration::ZERO);
        let path = spec.entry.as_ref().map(|entry| entry.path.clone());
        let mut card = Scorecard::blank(spec.name.clone(), path, self.questions.len());
        let total = (players.specs.len() * self.questions.len()) as u64;
        for (number, question) in (1..).zip(&self.questions) {
            if wasted > MAX_WASTED || control.is_halted() {
                break;
            }
            let side = question.game.position().turn();
            let names =
                BySide::from_fn(|at| if at == side { &spec.name } else { "check" }.to_owned());
            let mut state =
                GameState::new(number, Referee::new(question.game.clone(), Start::Plain), names);
            state.left_ms[side] = time.clock.map(|clock| clock.initial().as_millis() as i64);
            let turn = Turn { state: &state, side, seed: mix(*seed, number), time };
            let answer = ask(&mut player, turn, &mut wasted).await?;
            match judge.judge(question, answer) {
                Some(Err(failure)) => card.failures.push(*failure),
                Some(Ok(())) => {}
                None => card.unproven += 1,
            }
            (card.positions, card.unasked) = (card.positions + 1, card.unasked - 1);
            let asked = self.asked.fetch_add(1, Ordering::Relaxed) + 1;
            control.progress(asked, Some(total), &|| spec.name.clone());
        }
        player.close().await;
        let mut silences = card.failures.iter().filter(|failure| failure.played.is_none());
        if card.unasked > 0 || silences.clone().count() == card.positions {
            card.problem = silences.next_back().and_then(|failure| failure.story.clone());
        }
        Ok(card)
    }
}

/// What a player does in a position: a move, legal or not, or else why there is none.
type Answer = Result<Cell, String>;

/// Plays a game of one move.
async fn ask(player: &mut Player, turn: Turn<'_>, wasted: &mut Duration) -> anyhow::Result<Answer> {
    /// A fault that took longer than a program takes to crash.
    const SLOW: Duration = Duration::from_millis(400);
    let started = awake::now();
    let terms = Terms { rules: turn.state.referee.game.rules(), time: turn.time };
    let ready = player.prepare(terms).await;
    let is_ready = ready.is_ok();
    let reply = if let Err(fault) = ready { Err(fault) } else { player.reply(&turn).await };
    let answer = match reply {
        Ok(reply) => match reply.action {
            Some(Action::Place(cell)) => Ok(cell),
            None => Err("it resigned".into()),
            Some(_) => Err("it made a choice of swap2".into()),
        },
        Err(Fault::Fatal(error)) => return Err(error),
        Err(Fault::Forfeit(Forfeit { reason, story, .. })) => {
            let took = awake::now() - started;
            if !is_ready || reason == Reason::Time || took > SLOW {
                *wasted += took.max(SLOW);
            }
            if reason != Reason::Illegal || took > SLOW {
                player.discard();
            }
            Err(story)
        }
    };
    let mut after = turn.state.clone();
    // A move that is refused leaves the game as it was, and the judge says why.
    let _ = answer.as_ref().map(|&cell| after.take(Action::Place(cell)));
    let called_off = Ending { result: Outcome::Draw, reason: Reason::Agreement, line: None };
    let ending = after.referee.game.ending().cloned().unwrap_or(called_off);
    player.finish(&Turn { state: &after, ..turn }, &ending).await;
    Ok(answer)
}
