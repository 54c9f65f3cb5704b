//! The flags for what a search may use.

use std::num::NonZero;
use std::time::Duration;

use clap::value_parser;

#[derive(clap::Args)]
pub(super) struct Resources {
    /// The most memory for the table of results, in MiB; it is taken only as it is needed
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = value_parser!(u32).range(1..=1 << 20))]
    memory: u32,
    /// Threads to search on, up to 256 [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Resources {
    pub(super) fn bytes(&self) -> usize {
        usize::try_from(u64::from(self.memory) << 20).unwrap_or(usize::MAX)
    }

    pub(super) fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or_else(cores, usize::from)
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time =
        text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a number of seconds above 0, like 10 or 0.5")
}
