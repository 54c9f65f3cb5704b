//! What a person can tell us of a file of games, where the file itself does not say.

use encoding_rs::Encoding;
use inarow_protocol::Rules;
use inarow_protocol::text::quoted;

use crate::rows::Rows;

/// How to read what a file leaves unsaid. A file's own word comes first.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Reading {
    /// The rules of a file that names none that inarow knows [default: freestyle]
    #[arg(long)]
    pub rules: Option<Rules>,
    /// The encoding of a file that names none, such as latin1, gbk or shift_jis [default: UTF-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// How an SGF file counts rows, if not as is usual for its rules.
    #[arg(skip)]
    pub rows: Option<Rows>,
}

/// The encoding that has this WHATWG label.
pub fn encoding(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!("{} is no encoding: try latin1, windows-1251, gbk or shift_jis", quoted(label))
    })
}
