//! Whatever can play a game: the built-in bot, random moves, a Gomocup engine or a script.

mod built_in;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "confine/unsupported.rs"
)]
mod confine;
mod executable;
mod file;
mod folder;
mod group;
mod language;
mod last_words;
mod lineup;
mod locate;
mod log;
mod memory;
mod namesakes;
mod pbrain;
mod process;
mod script;
mod spec;
mod spin;
mod state;
mod time;
mod watch;

use std::time::Duration;

use inarow_protocol::{Action, Ending, Reason, Rules};
use inarow_records::Eval;

use self::built_in::Bot;
pub(crate) use self::built_in::score_of;
pub use self::file::parse_players;
pub use self::folder::{LeftOut, unpack_bytes};
pub(crate) use self::lineup::Lineup;
pub(crate) use self::log::Log;
use self::pbrain::Pbrain;
pub use self::pbrain::read_engine_line;
use self::script::Script;
pub use self::script::read_script_line;
use self::spec::Kind;
pub(crate) use self::spec::MAX_THREADS;
pub use self::spec::{Spec, checked_name};
pub(crate) use self::state::{GameState, Turn};
pub use self::time::millis;
pub(crate) use self::time::{Patience, TimeControl};
use crate::{Control, awake, bad_input};

/// What a player is readied for.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) rules: Rules,
    pub(crate) time: TimeControl,
}

/// A player's answer, the time that it is charged, and what it said of its search.
pub(crate) struct Reply {
    /// Absent if it resigns.
    pub(crate) action: Option<Action>,
    pub(crate) time: Duration,
    pub(crate) eval: Eval,
}

/// Why a player gave no answer that counts.
#[derive(Debug)]
pub(crate) enum Fault {
    /// It loses this game, and is started again for the next.
    Forfeit(Forfeit),
    /// No game can be played, or the fault is not the player's.
    Fatal(anyhow::Error),
}

#[derive(Debug)]
pub(crate) struct Forfeit {
    pub(crate) reason: Reason,
    /// What the player did.
    pub(crate) story: String,
    /// Whether it was killed for its memory, which records count as a crash.
    pub(crate) over_memory: bool,
}

impl Fault {
    fn forfeit(reason: Reason, story: String) -> Self {
        Self::Forfeit(Forfeit { reason, story, over_memory: false })
    }

    fn illegal(story: String) -> Self {
        Self::forfeit(Reason::Illegal, story)
    }

    /// It cannot play these games at all. That ends the job, unless it is one entry of a class.
    fn unfit(spec: &Spec, story: String) -> Self {
        if spec.entry.is_some() { Self::illegal(story) } else { Self::Fatal(bad_input(story)) }
    }

    fn not_running() -> Self {
        Self::forfeit(Reason::Crash, "it is not running".into())
    }
}

/// A player that plays one game at a time. Dropping it kills its program.
pub(crate) struct Player(Playing);

enum Playing {
    Bot(Box<Bot>),
    Random,
    Pbrain(Box<Pbrain>),
    Script(Box<Script>),
}

impl Player {
    /// A program is not started until [`Player::prepare`].
    pub(crate) fn new(spec: &Spec, patience: Patience, log: Log, control: &Control) -> Self {
        Self(match spec.kind {
            Kind::Bot => Playing::Bot(Box::new(Bot::new(spec, control.stop()))),
            Kind::Random => Playing::Random,
            Kind::Pbrain => Playing::Pbrain(Box::new(Pbrain::new(spec.clone(), patience, log))),
            Kind::Script => Playing::Script(Box::new(Script::new(spec.clone(), patience, log))),
        })
    }

    /// Takes a script's first answer as final, where otherwise it may follow a refused move with
    /// another.
    pub(crate) fn without_second_tries(mut self) -> Self {
        if let Playing::Script(script) = &mut self.0 {
            script.may_try_again = false;
        }
        self
    }

    /// Gets ready for a new game, on nobody's clock.
    pub(crate) async fn prepare(&mut self, terms: Terms) -> Result<(), Fault> {
        match &mut self.0 {
            Playing::Bot(bot) => bot.prepare(),
            Playing::Random => {}
            Playing::Pbrain(engine) => engine.prepare(terms).await?,
            Playing::Script(script) => script.prepare().await?,
        }
        self.pause();
        Ok(())
    }

    pub(crate) async fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Fault> {
        let timed = |think: &mut dyn FnMut() -> (Option<Action>, Eval)| {
            let started = awake::now();
            let (action, eval) = think();
            Ok(Reply { action, time: awake::now() - started, eval })
        };
        let reply = match &mut self.0 {
            Playing::Bot(bot) => timed(&mut || bot.reply(turn)),
            Playing::Random => timed(&mut || (built_in::at_random(turn), Eval::default())),
            Playing::Pbrain(engine) => engine.reply(turn).await,
            Playing::Script(script) => script.reply(turn).await,
        };
        self.pause();
        reply
    }

    /// Keeps a confined program from thinking on its rival's time.
    fn pause(&mut self) {
        match &mut self.0 {
            Playing::Bot(_) | Playing::Random => {}
            Playing::Pbrain(engine) => engine.pause(),
            Playing::Script(script) => script.pause(),
        }
    }

    /// Tells the player how a game ended.
    pub(crate) async fn finish(&mut self, turn: &Turn<'_>, ending: &Ending) {
        if let Playing::Script(script) = &mut self.0 {
            script.finish(turn, ending).await;
        }
    }

    /// Kills the player's program, so that nothing it still says can reach another game.
    pub(crate) fn discard(&mut self) {
        match &mut self.0 {
            Playing::Bot(_) | Playing::Random => {}
            Playing::Pbrain(engine) => engine.discard(),
            Playing::Script(script) => script.discard(),
        }
    }

    /// Asks the player's program to end, and kills it after a second.
    pub(crate) async fn close(self) {
        match self.0 {
            Playing::Bot(_) | Playing::Random => {}
            Playing::Pbrain(engine) => engine.close().await,
            Playing::Script(script) => script.close().await,
        }
    }
}
