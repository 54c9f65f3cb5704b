//! RenLib's libraries, turned into SGF. A library is one tree on 15×15, with its nodes depth first.

use std::fmt::Write;

use encoding_rs::Encoding;

use crate::decoding;
use crate::sgf::{MAX_NODES, TOO_MANY_NODES, escaped, label, point};

/// How the header starts. Two bytes of version follow.
pub(crate) const MARK: &[u8] = b"\xffRenLib\xff";
const HEADER: usize = 20;
const LATEST_MAJOR_VERSION: u8 = 3;
const SIDE: u8 = 15;
const CENTRE: u8 = 0x78;

const HAS_LATER_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
/// The node is there only to carry its label.
const IS_NO_MOVE: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
/// In the second byte of the further flags.
const HAS_LABEL: u8 = 0x01;
/// In a comment, what parts its title from the rest.
const END_OF_TITLE: char = '\u{8}';

pub(crate) struct Library {
    pub(crate) sgf: String,
    /// Whether it ends where it has promised another variation.
    pub(crate) is_cut_short: bool,
}

struct Node {
    /// Empty for a pass, and for the root.
    point: String,
    flags: u8,
    comment: String,
    label: String,
}

/// The node that the next one follows.
#[derive(Clone, Copy)]
struct Parent {
    plies: usize,
    /// Where its properties end in the SGF.
    end: usize,
}

/// A variation that has not ended.
struct Fork {
    parent: Parent,
    has_later_sibling: bool,
    has_parenthesis: bool,
}

/// The oldest libraries start with their first move, which is the centre.
pub(crate) fn is_headless(bytes: &[u8]) -> bool {
    bytes.first() == Some(&CENTRE)
}

pub(crate) fn to_sgf(bytes: &[u8], encoding: &'static Encoding) -> Result<Library, String> {
    let mut nodes = Nodes { bytes, at: 0, encoding };
    if bytes.starts_with(MARK) {
        nodes.at = HEADER;
        match *bytes.get(MARK.len()..HEADER).ok_or("the library ends inside its header")? {
            [major, minor, ..] if major > LATEST_MAJOR_VERSION => {
                return Err(format!(
                    "the library is of version {major}.{minor}, and only 3 is known"
                ));
            }
            _ => {}
        }
    }
    let mut sgf = format!("(;SZ[{SIDE}]");
    let (mut parent, mut count) = (Parent { plies: 0, end: sgf.len() }, 0);
    let (mut forks, mut labels, mut follows_a_sibling) = (Vec::<Fork>::new(), Vec::new(), false);
    while let Some(node) = nodes.next()? {
        count += 1;
        if count >= MAX_NODES {
            return Err(TOO_MANY_NODES.into());
        } else if count == 1 && node.point.is_empty() {
            node.write_remarks(&mut sgf);
            continue;
        }
        // SGF keeps a move's label in the position from which it is played.
        if !node.label.is_empty() && !node.point.is_empty() {
            let value = format!("[{}]", label(&node.point, &node.label));
            labels.push((parent.end, value.into_boxed_str()));
        }
        let is_written = !(node.has(IS_NO_MOVE) && node.has(IS_LEAF) && node.comment.is_empty());
        let has_later_sibling = node.has(HAS_LATER_SIBLING);
        if std::mem::take(&mut follows_a_sibling) || has_later_sibling {
            forks.push(Fork { parent, has_later_sibling, has_parenthesis: is_written });
            sgf.extend(is_written.then_some('('));
        }
        if is_written {
            sgf.extend([[";B[", ";W["][parent.plies % 2], &node.point, "]"]);
            node.write_remarks(&mut sgf);
            parent = Parent { plies: parent.plies + 1, end: sgf.len() };
        }
        while node.has(IS_LEAF) && !follows_a_sibling {
            let Some(fork) = forks.pop() else {
                nodes.check_is_over()?;
                break;
            };
            sgf.extend(fork.has_parenthesis.then_some(')'));
            (parent, follows_a_sibling) = (fork.parent, fork.has_later_sibling);
        }
    }
    let is_cut_short = follows_a_sibling || forks.iter().any(|fork| fork.has_later_sibling);
    sgf.extend(forks.iter().filter(|fork| fork.has_parenthesis).map(|_| ')').chain([')']));
    Ok(Library { sgf: with_labels(sgf, labels), is_cut_short })
}

/// Puts each value of `LB` in its place.
fn with_labels(sgf: String, mut labels: Vec<(usize, Box<str>)>) -> String {
    if labels.is_empty() {
        return sgf;
    }
    labels.sort_by_key(|&(place, _)| place);
    let (mut whole, mut copied) = (String::new(), 0);
    for (place, value) in labels {
        if place > copied {
            whole.extend([&sgf[copied..place], "LB"]);
            copied = place;
        }
        whole += &value;
    }
    whole + &sgf[copied..]
}

impl Node {
    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    fn write_remarks(&self, sgf: &mut String) {
        if !self.comment.is_empty() {
            let _ = write!(sgf, "C[{}]", escaped(self.comment.replace(END_OF_TITLE, "\n").trim()));
        }
        if self.has(IS_MARKED) {
            *sgf += "HO[1]";
        }
    }
}

struct Nodes<'a> {
    bytes: &'a [u8],
    at: usize,
    encoding: &'static Encoding,
}

impl<'a> Nodes<'a> {
    fn next(&mut self) -> Result<Option<Node>, String> {
        let Some([cell, flags]) = self.pair() else { return Ok(None) };
        let point = match (cell % 16, cell / 16) {
            (0, 0) => String::new(),
            (column @ 1.., row @ ..SIDE) => point(column - 1, row),
            _ => return Err(format!("the library is damaged: byte {} names no cell", self.at - 1)),
        };
        let mut node = Node { point, flags, comment: String::new(), label: String::new() };
        let more = if node.has(HAS_MORE_FLAGS) { self.pair().ok_or(CUT_SHORT)?[1] } else { 0 };
        if node.has(HAS_OLD_COMMENT) {
            node.comment = self.until(|byte| !byte.is_ascii())?.iter().map(swedish).collect();
        } else if node.has(HAS_COMMENT) {
            node.comment = self.text()?;
        }
        if more & HAS_LABEL != 0 {
            node.label = self.text()?;
        }
        Ok(Some(node))
    }

    fn pair(&mut self) -> Option<[u8; 2]> {
        let pair = *self.bytes.get(self.at..)?.first_chunk()?;
        self.at += 2;
        Some(pair)
    }

    fn text(&mut self) -> Result<String, String> {
        let (bytes, mut text) = (self.until(|byte| byte == 0)?, String::new());
        decoding::push(&bytes[..bytes.len() - 1], self.encoding, &mut text);
        Ok(text)
    }

    /// A text with its last byte. It is padded to an even length.
    fn until(&mut self, is_last: fn(u8) -> bool) -> Result<&'a [u8], String> {
        let rest = self.bytes.get(self.at..).unwrap_or_default();
        let length = 1 + rest.iter().position(|&byte| is_last(byte)).ok_or(CUT_SHORT)?;
        self.at += length.next_multiple_of(2);
        Ok(&rest[..length])
    }

    /// After the last variation there may be only padding.
    fn check_is_over(&mut self) -> Result<(), String> {
        let rest = self.bytes.get(self.at..).unwrap_or_default();
        if !rest.iter().all(|&byte| byte <= b' ') {
            return Err(format!(
                "the library is damaged: it goes on after its end, at byte {}",
                self.at + 1
            ));
        }
        self.at = self.bytes.len();
        Ok(())
    }
}

const CUT_SHORT: &str = "the library ends in the middle of a move's text";

/// Old comments are in seven-bit Swedish, and the eighth bit marks their last letter.
fn swedish(byte: &u8) -> char {
    match char::from(byte & 0x7f) {
        '}' => 'å',
        '{' => 'ä',
        '|' => 'ö',
        ']' => 'Å',
        '[' => 'Ä',
        '\\' => 'Ö',
        plain => plain,
    }
}
