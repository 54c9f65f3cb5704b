//! The real client, as a person or a script uses it: on pipes and on a pseudo-terminal.

#[cfg(unix)]
mod accidents;
mod client;
mod club;
#[cfg(target_os = "linux")]
mod lan;
mod manual;
mod menu;
mod people;
mod pipes;
mod puzzles;
mod review;
mod rust_bot;
#[cfg(unix)]
mod screen;
mod sparring;
mod study;
mod trust;
mod two_players;
