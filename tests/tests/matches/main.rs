//! Matches, reports and seated programs, through the real binaries.
//!
//! The engines that misbehave are Python scripts, so these tests need `python3`.

mod brain;
mod check;
mod class;
#[cfg(target_os = "linux")]
mod confined;
mod docs;
mod fairness;
mod faults;
mod files;
#[cfg(target_os = "linux")]
mod handed_in;
mod ladder;
mod misleading;
mod rule_sets;
mod seats;
mod starters;
mod support;
