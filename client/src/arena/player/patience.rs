//! The flags that say how long the runner waits for another program.

use std::time::Duration;

use super::time::millis;

/// What is allowed to another program beyond its thinking time.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(in crate::arena) struct Patience {
    /// How far an engine may overstep its time before it forfeits
    #[arg(long, value_name = "MS", default_value = "250", value_parser = millis::<0>)]
    pub(in crate::arena) margin: Duration,
    /// How long an engine may take to start, and to get ready for each game
    #[arg(long, value_name = "MS", default_value = "10000", value_parser = millis::<1>)]
    pub(in crate::arena) startup: Duration,
}
