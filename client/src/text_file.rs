//! The reader of text files, under its old path.

pub(crate) use inarow_records::lines;
