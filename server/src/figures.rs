//! The figures of a running server, which display in Prometheus's text format.

use std::fmt::{self, Display};

use crate::bots::Load;
use crate::hub::Tally;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Figures {
    pub(crate) tally: Tally,
    pub(crate) waiting: usize,
    pub(crate) bots: Load,
    pub(crate) stalled: bool,
    pub(crate) slow_readers: u64,
    pub(crate) faults: u64,
}

impl Display for Figures {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tally, bots, .. } = self;
        let figures: [(&str, &dyn Display, &str); 12] = [
            ("connections", &tally.sockets, "Open sockets."),
            ("seeks", &self.waiting, "Players who wait for an opponent."),
            ("games", &tally.playing, "Games in progress."),
            ("bot_queue", &bots.waiting, "Bot moves that wait for a thread."),
            ("storage_stalled", &u8::from(self.stalled), "1 while the database cannot be written."),
            ("games_total", &tally.games_started, "Games started."),
            ("moves_total", &tally.moves, "Moves played."),
            ("refusals_total", &tally.refusals, "Requests answered with an error."),
            ("slow_readers_total", &self.slow_readers, "Connections dropped for not reading."),
            ("bot_searches_total", &bots.searches, "Searches by the bot."),
            ("bot_seconds_total", &bots.time.as_secs_f64(), "Time spent in those searches."),
            ("panics_total", &(self.faults + bots.failures), "Panics in the hub or the bot."),
        ];
        for (name, value, help) in figures {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            writeln!(formatter, "# HELP inarow_{name} {help}\n# TYPE inarow_{name} {kind}")?;
            writeln!(formatter, "inarow_{name} {value}")?;
        }
        Ok(())
    }
}
