//! inarow's server: it pairs players, seats the bot and referees every move.
