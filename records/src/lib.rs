//! Files of games: our own record files, and other programs'.
//!
//! This crate is internal to inarow, and any release may change it.
