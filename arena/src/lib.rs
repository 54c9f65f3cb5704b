//! Programs as players: matches, their statistics, and both sides of the Gomocup protocol.
//!
//! This crate is internal to inarow, and any release may change it.
