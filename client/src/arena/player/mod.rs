//! Whatever can take a seat: the built-in bot, random moves, a Gomocup engine or a script.

mod gomocup;
mod last_words;
mod locate;
mod log;
mod patience;
mod process;
mod script;
mod spec;
mod time;

use std::time::{Duration, Instant};

use inarow_engine::{Engine, Limits, Stop, TimeLeft};
use inarow_protocol::{BySide, Cell, Ending, Game, Reason, Rules, Side};

use self::gomocup::Gomocup;
pub(super) use self::log::Log;
pub(super) use self::patience::Patience;
use self::script::Script;
use self::spec::Kind;
pub(super) use self::spec::{MAX_THREADS, SPEC_HELP, Spec, checked_name};
pub(super) use self::time::{TimeControl, millis};
use super::hash::mix;

/// What a player is told before a game.
pub(super) struct Briefing {
    pub(super) number: u64,
    pub(super) names: BySide<String>,
    pub(super) side: Side,
    pub(super) seed: u64,
    pub(super) time: TimeControl,
}

/// A request for a move.
pub(super) struct Turn<'a> {
    pub(super) briefing: &'a Briefing,
    pub(super) game: &'a Game,
    /// The clocks, if the game has them. A player who is into the margin is below zero.
    pub(super) left_ms: Option<BySide<i64>>,
}

impl Turn<'_> {
    fn own_left_ms(&self) -> Option<i64> {
        self.left_ms.map(|left| left[self.briefing.side])
    }

    /// The time after which a program has lost.
    fn allowance(&self, patience: Patience) -> Duration {
        self.briefing.time.allowance(self.own_left_ms(), patience.margin)
    }
}

/// A player's answer, and the time that it is charged.
pub(super) struct Reply {
    /// None to resign.
    pub(super) cell: Option<Cell>,
    pub(super) time: Duration,
}

/// Why a player gave no answer.
#[derive(Debug)]
pub(super) enum Fault {
    /// It loses this game, and is started again for the next.
    Forfeit(Reason, String),
    /// No game can be played, or the fault is not the player's.
    Fatal(anyhow::Error),
}

fn not_running() -> Fault {
    Fault::Forfeit(Reason::Crash, "it is not running".into())
}

/// A player that plays one game at a time. Dropping it kills its program.
pub(super) struct Player {
    spec: Spec,
    mind: Mind,
}

enum Mind {
    Bot(Box<Engine>, Stop),
    Random,
    Gomocup(Box<Gomocup>),
    Script(Box<Script>),
}

impl Player {
    /// A program is not started until [`Player::prepare`].
    pub(super) fn new(spec: &Spec, patience: Patience, log: Log, stop: &Stop) -> Self {
        let mind = match &spec.kind {
            Kind::Bot => Mind::Bot(Box::new(Engine::new(spec.engine_options())), stop.clone()),
            Kind::Random => Mind::Random,
            Kind::Gomocup => Mind::Gomocup(Box::new(Gomocup::new(spec.clone(), patience, log))),
            Kind::Script => Mind::Script(Box::new(Script::new(spec.clone(), patience, log))),
        };
        Self { spec: spec.clone(), mind }
    }

    /// Gets ready for a new game, on nobody's clock.
    pub(super) async fn prepare(&mut self, rules: Rules, time: TimeControl) -> Result<(), Fault> {
        match &mut self.mind {
            Mind::Bot(..) | Mind::Random => Ok(()),
            Mind::Gomocup(engine) => engine.prepare(rules, time).await,
            Mind::Script(script) => script.prepare().await,
        }
    }

    /// The built-in bot blocks the thread while it thinks.
    pub(super) async fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Fault> {
        let position = turn.game.position();
        let seed = mix(turn.briefing.seed, turn.game.moves().len() as u64);
        let started = Instant::now();
        let cell = match &mut self.mind {
            Mind::Gomocup(engine) => return engine.reply(turn).await,
            Mind::Script(script) => return script.reply(turn).await,
            Mind::Random => {
                position.free_cells().nth((seed % position.free_count().max(1) as u64) as usize)
            }
            Mind::Bot(engine, stop) => {
                let TimeControl { move_time, clock } = turn.briefing.time;
                let clock = clock.zip(turn.own_left_ms()).map(|(clock, left)| TimeLeft {
                    left: Duration::from_millis(left.max(0) as u64),
                    increment: clock.increment(),
                });
                let limits =
                    Limits { move_time, clock, nodes: self.spec.nodes, stop: stop.clone() };
                engine.choose(position, self.spec.level, seed, &limits).map(|choice| choice.cell)
            }
        };
        Ok(Reply { cell, time: started.elapsed() })
    }

    /// Tells the player how a game ended.
    pub(super) async fn finish(&mut self, turn: &Turn<'_>, ending: &Ending) {
        if let Mind::Script(script) = &mut self.mind {
            script.finish(turn, ending).await;
        }
    }

    /// Kills the player's program, so that nothing it still says can reach another game.
    pub(super) fn discard(&mut self) {
        match &mut self.mind {
            Mind::Bot(..) | Mind::Random => {}
            Mind::Gomocup(engine) => engine.discard(),
            Mind::Script(script) => script.discard(),
        }
    }

    /// Asks the player's program to end, and kills it after a second.
    pub(super) async fn close(self) {
        match self.mind {
            Mind::Bot(..) | Mind::Random => {}
            Mind::Gomocup(engine) => engine.close().await,
            Mind::Script(script) => script.close().await,
        }
    }
}
