//! What a line that is given to the analysis board means.

use inarow_protocol::text::{first_word, folded, quoted};
use inarow_protocol::{Cell, Rules, Side};

/// Cells stay text here, since what they name can depend on the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order<'a> {
    Go(Way),
    Edit(Edit<'a>),
    Undo,
    Rotate,
    Mirror,
    Paste(&'a str),
    New(Option<Rules>),
    /// One of the board's own games, from 1.
    Game(usize),
    /// One of them, at the present position.
    SeeOwn(usize),
    /// A game of the collection beside it, at the present position.
    See(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Next,
    Back,
    Depth(usize),
    End,
    /// One of the steps that may follow, from 1.
    Branch(usize),
    /// Back to where there was last a choice.
    Fork,
    Mistake,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit<'a> {
    Play(&'a str),
    /// With no side, the cells are emptied.
    Put(Option<Side>, &'a str),
    Turn(Side),
    Comment(&'a str),
    Label(&'a str, &'a str),
    Promote,
    Delete,
}

/// Whether a line is an SGF text or a link, which needs no `paste` before it.
pub fn is_paste(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('(') || line.split_whitespace().next().is_some_and(|word| word.contains("/#/"))
}

impl<'a> Order<'a> {
    /// A number is a move's, even on the board where it could be a cell's. With gravity, a letter
    /// that names a column is that column.
    pub(crate) fn parse(line: &'a str, rules: Rules) -> Result<Self, String> {
        if is_paste(line) {
            return Ok(Self::Paste(line));
        }
        let line = line.trim().trim_start_matches('/');
        let (word, rest) = first_word(line);
        let (word, small) = (folded(word), folded(rest));
        let is_column =
            matches!(*word.as_bytes(), [letter @ b'a'..=b'z'] if letter - b'a' < rules.width());
        if is_column && rest.is_empty() && rules.has_gravity() || line.parse::<Cell>().is_ok() {
            return Ok(Self::Edit(Edit::Play(line)));
        }
        let number = |text: &str| {
            text.parse::<usize>().map_err(|_| format!("{word} takes a number, as in: {word} 2"))
        };
        Ok(match (&*word, &*small) {
            ("" | "next" | "n", "") => Self::Go(Way::Next),
            ("back" | "b" | "previous" | "prev", "") => Self::Go(Way::Back),
            ("start", "") => Self::Go(Way::Depth(0)),
            ("end", "") => Self::Go(Way::End),
            ("fork", "") => Self::Go(Way::Fork),
            ("next" | "n", "mistake" | "blunder" | "m") | ("mistake" | "m", "") => {
                Self::Go(Way::Mistake)
            }
            ("move", text) => Self::Go(Way::Depth(number(text)?)),
            ("branch", text) => Self::Go(Way::Branch(number(text)?)),
            (digits, "") if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Self::Go(Way::Depth(digits.parse().unwrap_or(usize::MAX)))
            }
            ("play", _) => Self::Edit(Edit::Play(rest)),
            ("x" | "black", _) => Self::Edit(Edit::Put(Some(Side::X), rest)),
            ("o" | "white", _) => Self::Edit(Edit::Put(Some(Side::O), rest)),
            ("clear", _) => Self::Edit(Edit::Put(None, rest)),
            ("turn", "x" | "black") => Self::Edit(Edit::Turn(Side::X)),
            ("turn", "o" | "white") => Self::Edit(Edit::Turn(Side::O)),
            ("turn", _) => {
                return Err(
                    "turn x and turn o give a side the move, and rotate turns the board".into()
                );
            }
            ("comment", "") => {
                return Err("write the comment after the word, as in: comment Black wins".into());
            }
            ("comment", _) => Self::Edit(Edit::Comment(rest)),
            ("uncomment", "") => Self::Edit(Edit::Comment("")),
            ("label", _) => {
                let (cell, text) = first_word(rest);
                Self::Edit(Edit::Label(cell, text))
            }
            ("promote", "") => Self::Edit(Edit::Promote),
            ("delete", "") => Self::Edit(Edit::Delete),
            ("undo", "") => Self::Undo,
            ("rotate", "") => Self::Rotate,
            ("mirror", "") => Self::Mirror,
            ("paste", _) => Self::Paste(rest),
            ("new", "") => Self::New(None),
            ("new", rules) => Self::New(Some(rules.parse::<Rules>().map_err(|it| it.to_string())?)),
            ("game", text) => Self::Game(number(text)?),
            ("see", text) => match text.strip_prefix("game") {
                Some(text) => Self::SeeOwn(number(text.trim())?),
                None => Self::See(number(text)? as u64),
            },
            _ if word == "pass"
                || line.contains(|it: char| it.is_numeric())
                || is_column && rules.has_gravity() =>
            {
                Self::Edit(Edit::Play(line))
            }
            _ => {
                return Err(format!(
                    "{} is not a cell or an order. Type help for those",
                    quoted(line)
                ));
            }
        })
    }
}
