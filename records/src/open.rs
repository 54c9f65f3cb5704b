//! Opens a file of games of any kind, told by what it holds.

use std::io::{Cursor, Read};
use std::iter::Peekable;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use inarow_protocol::Rules;

use crate::error::Error;
use crate::reader::{self, Attempts, Entry, MAX_LEADING_DAMAGE, Place, Reader};
use crate::reading::Reading;
use crate::saved_game::SavedGame;
use crate::splitter::{Line, Splitter};
use crate::text_file::{self, Lines, MAX_LINE};
use crate::{move_list, pos, psq, record_line, renjunet, renlib, sgf, sgf_game, tail};

/// The most bytes in a file that is held whole: SGF, RenLib's or RenjuNet's.
pub const MAX_WHOLE_FILE: usize = 256 << 20;

#[derive(Clone, Copy)]
enum Format {
    Records,
    Sgf,
    Psq,
    MoveList,
    RenLib,
    Pos,
    RenjuNet,
}

/// The games of a file in any format that we read, or of standard input for `-`. A damaged game is
/// skipped with a warning, and a file with no other gives [`Error::NoGame`] alone.
pub fn open(
    path: &Path,
    reading: Reading,
    warn: impl FnMut(String) + 'static,
) -> Result<Reader, Error> {
    open_source(path, text_file::source(path)?, reading, warn)
}

/// As [`open`], for bytes that come from elsewhere. `path` names them in messages.
pub fn open_source(
    path: &Path,
    mut source: impl Read + Send + 'static,
    reading: Reading,
    mut warn: impl FnMut(String) + 'static,
) -> Result<Reader, Error> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let mut head = Vec::new();
    source.by_ref().take(MAX_LINE as u64).read_to_end(&mut head).map_err(unreadable)?;
    let binary = binary_format(path, &head);
    let mut encoding = reading.encoding.unwrap_or(UTF_8);
    if Encoding::for_bom(&head).is_some() {
        encoding = UTF_8;
    } else if encoding.output_encoding() != encoding && binary.is_none() {
        // UTF-16 is turned into UTF-8 by its mark.
        head.splice(..0, tail::encoded("\u{feff}", std::mem::replace(&mut encoding, UTF_8)));
    }
    let lines =
        Splitter::new(MAX_LINE).decoding(encoding).read(text_file::decoded(&head[..])).flatten();
    let lines: Vec<String> = lines.take(MAX_LEADING_DAMAGE).map(|line| line.text).collect();
    let source = Cursor::new(head).chain(source);
    let bad = |cause| Error::BadInput(format!("{}: {cause}", path.display()));
    // RenLib's files name no rules, and are renju's in practice.
    let of_renju = Reading { rules: reading.rules.or(Some(Rules::RENJU)), ..reading };
    let attempts: Attempts = match binary.or_else(|| format(path, &lines, reading.rules)) {
        Some(Format::Records) => reader::records(text_file::lines_of(path, source, encoding)),
        Some(Format::Sgf) => numbered(sgf_game::read(&whole(path, source)?, reading).map(Ok)),
        Some(Format::RenLib) => {
            let library = renlib::to_sgf(&whole(path, source)?, encoding).map_err(bad)?;
            if library.is_cut_short {
                warn(format!("{} ends before its last variations", path.display()));
            }
            numbered(sgf_game::read_text(library.sgf, of_renju).map(Ok))
        }
        Some(Format::Pos) => {
            let game = pos::to_sgf(&whole(path, source)?).map_err(bad)?;
            numbered(sgf_game::read_text(game, of_renju).map(Ok))
        }
        Some(Format::RenjuNet) => {
            let games = renjunet::to_sgf(&whole(path, source)?, encoding);
            numbered(games.flat_map(move |game| match game {
                Ok(game) => sgf_game::read_text(game, reading).next().map(Ok),
                Err(cause) => Some(Ok(Err(cause))),
            }))
        }
        Some(Format::Psq) => numbered(psq_games(
            text_file::lines_of(path, source, encoding).peekable(),
            reading.rules,
        )),
        Some(Format::MoveList) => numbered(listed_games(
            text_file::lines_of(path, source, encoding).peekable(),
            reading.rules,
        )),
        None => Box::new(std::iter::empty()),
    };
    let if_no_game = if lines.is_empty() {
        format!("there are no games in {}: it is empty", path.display())
    } else {
        format!(
            "{} is in no format that inarow reads: its own records, SGF, PSQ, RenLib's, RenjuNet's, PlayOK's text, or a list of moves",
            path.display()
        )
    };
    Ok(Reader::new(path, attempts, Some(if_no_game), Box::new(warn)))
}

fn whole(path: &Path, source: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = source.take(MAX_WHOLE_FILE as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::unreadable(path, cause))? > MAX_WHOLE_FILE {
        return Err(Error::BadInput(format!("{} is over the limit of 256 MiB", path.display())));
    }
    Ok(bytes)
}

fn is_named(path: &Path, kind: &str) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(kind))
}

/// The oldest libraries and `.pos` files have no header, so their names must say what they are.
fn binary_format(path: &Path, head: &[u8]) -> Option<Format> {
    if head.starts_with(renlib::MARK) || is_named(path, "lib") && renlib::is_headless(head) {
        Some(Format::RenLib)
    } else {
        (is_named(path, "pos") && pos::is_meant(head)).then_some(Format::Pos)
    }
}

/// The format that the first line shows, or else a later one, since a title, a mail's text or damage
/// may come first.
fn format(path: &Path, lines: &[String], rules: Option<Rules>) -> Option<Format> {
    let first = lines.first()?;
    let has = |is_sign: fn(&str) -> bool| lines.iter().any(|line| is_sign(line));
    let mut said = lines.iter().filter(|line| !move_list::without_comment(line).is_empty());
    if psq::is_header(first) {
        Some(Format::Psq)
    } else if first.starts_with('(') {
        Some(Format::Sgf)
    } else if first.starts_with('<') && has(|line| line.contains("<database")) {
        Some(Format::RenjuNet)
    } else if has(record_line::is_meant) {
        Some(Format::Records)
    } else if has(sgf::has_start) || is_named(path, "sgf") {
        Some(Format::Sgf)
    } else if has(psq::is_header) {
        Some(Format::Psq)
    } else if has(move_list::is_from_playok)
        || said.next().is_some_and(|line| move_list::is_start(line, rules))
    {
        Some(Format::MoveList)
    } else {
        None
    }
}

type Attempt = Result<Result<Entry, String>, Error>;

/// Other programs' games are numbered by their place in the file.
fn numbered(games: impl Iterator<Item = Attempt> + 'static) -> Attempts {
    Box::new((1..).zip(games).map(|(number, attempt)| {
        let mut game = attempt?;
        if let Ok(Entry::Game(saved)) = &mut game {
            saved.record.game = number;
        }
        Ok((Place::Game(number), game))
    }))
}

/// Several files may have been joined.
fn psq_games(mut lines: Peekable<Lines>, rules: Option<Rules>) -> impl Iterator<Item = Attempt> {
    std::iter::from_fn(move || {
        let header =
            lines.find(|line| line.as_ref().map_or(true, |line| psq::is_header(&line.text)))?;
        Some(header.and_then(|header| {
            one_game(&mut lines, psq::is_header, |lines| psq::read(header, lines, rules))
        }))
    })
}

/// A tag that follows moves starts the next game.
fn listed_games(mut lines: Peekable<Lines>, rules: Option<Rules>) -> impl Iterator<Item = Attempt> {
    std::iter::from_fn(move || {
        lines.peek()?;
        let mut has_moves = false;
        let starts_next = |line: &str| {
            let is_tag = move_list::tag(line).is_some();
            has_moves |= !is_tag && !move_list::without_comment(line).is_empty();
            is_tag && has_moves
        };
        Some(one_game(&mut lines, starts_next, |lines| move_list::read(lines, rules)))
    })
}

/// Hands `read` the lines before the next game. If the file fails there, the game may be cut short,
/// and the error takes its place.
fn one_game(
    lines: &mut Peekable<Lines>,
    mut starts_next: impl FnMut(&str) -> bool,
    read: impl FnOnce(&mut dyn Iterator<Item = Line>) -> Result<SavedGame, String>,
) -> Attempt {
    let next =
        || lines.next_if(|line| line.as_ref().is_ok_and(|line| !starts_next(&line.text)))?.ok();
    let mut own = std::iter::from_fn(next);
    let game = read(&mut own);
    own.for_each(drop);
    lines.next_if(Result::is_err).transpose().map(|_| game.map(Entry::from))
}
