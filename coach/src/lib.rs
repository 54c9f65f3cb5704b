//! Explains a game as data, with no I/O: verdicts, hints, reviews and puzzles.
//!
//! This crate is internal to inarow, and any release may change it.
