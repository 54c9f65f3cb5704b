//! RenjuNet's database, `.rif`, turned into SGF. It is XML, whose games name rows of other tables.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use encoding_rs::Encoding;
use inarow_protocol::text::quoted;
use inarow_protocol::{Cell, Rules};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::decoding;
use crate::rows::Rows;
use crate::sgf::{bracketed, escaped, point};

/// A game's attributes and texts, as the file has them.
#[derive(Default)]
struct Game {
    black: String,
    white: String,
    rule: String,
    tournament: String,
    round: String,
    result: String,
    moves: String,
    info: String,
}

/// Each table by its ids.
#[derive(Default)]
struct Tables {
    rules: HashMap<String, String>,
    players: HashMap<String, String>,
    /// The name and the first day of each.
    tournaments: HashMap<String, [String; 2]>,
    player_names: HashSet<String>,
}

/// Each game, and last any damage at which the file ends. `usual` is for a file that declares no
/// encoding.
pub(crate) fn to_sgf(
    bytes: &[u8],
    usual: &'static Encoding,
) -> impl Iterator<Item = Result<String, String>> + use<> {
    let (encoding, mark) =
        Encoding::for_bom(bytes).unwrap_or((declared(bytes).unwrap_or(usual), 0));
    let mut text = String::with_capacity(bytes.len());
    decoding::push(&bytes[mark..], encoding, &mut text);
    let (mut tables, mut games) = (Tables::default(), Vec::new());
    let damage = read(&text, &mut tables, &mut games).err();
    games.into_iter().map(move |game| game.to_sgf(&tables)).chain(damage.map(Err))
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(bytes).read_event() else {
        return None;
    };
    // A name that could be read as ASCII is not written in UTF-16, whatever it says.
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

fn read(text: &str, tables: &mut Tables, games: &mut Vec<Game>) -> Result<(), String> {
    let (mut reader, mut open) = (quick_xml::Reader::from_str(text), None::<Game>);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let damaged = |reader: &quick_xml::Reader<_>, cause: quick_xml::Error| {
        let before = &text.as_bytes()[..text.len().min(reader.error_position() as usize)];
        let line = 1 + memchr::memchr_iter(b'\n', before).count();
        format!("line {line} is no XML, so the rest is not read: {}", quoted(&cause.to_string()))
    };
    loop {
        match reader.read_event().map_err(|cause| damaged(&reader, cause))? {
            Event::Start(element) => match (element.name().as_ref(), &mut open) {
                ("game", _) => open = Some(Game::of(&element)),
                (name @ ("move" | "info"), Some(game)) => {
                    let inner = reader.read_text(element.name());
                    let inner = plain(&inner.map_err(|cause| damaged(&reader, cause))?);
                    *(if name == "move" { &mut game.moves } else { &mut game.info }) = inner;
                }
                _ => tables.add(&element),
            },
            Event::End(element) if element.name().as_ref() == "game" => games.extend(open.take()),
            Event::End(element) if element.name().as_ref() == "database" => return Ok(()),
            Event::Eof => return Err("the file ends before its database does".into()),
            _ => {}
        }
    }
}

/// Text without its escapes. One that has an entity which XML does not know stays as it is.
fn plain(text: &str) -> String {
    let text = text.trim();
    match text.strip_prefix("<![CDATA[").and_then(|inner| inner.strip_suffix("]]>")) {
        Some(inner) => inner.into(),
        None => unescape(text).map_or_else(|_| text.into(), Into::into),
    }
}

fn attributes<const N: usize>(element: &BytesStart, names: [&str; N]) -> [String; N] {
    let mut values = names.map(|_| String::new());
    for attribute in element.attributes().with_checks(false).flatten() {
        if let Some(index) = names.iter().position(|name| *name == attribute.key.0) {
            values[index] = plain(&attribute.value);
        }
    }
    values
}

impl Tables {
    fn add(&mut self, element: &BytesStart) {
        let [id, name, surname, start] = attributes(element, ["id", "name", "surname", "start"]);
        match element.name().as_ref() {
            "rule" => _ = self.rules.insert(id, name),
            "tournament" => _ = self.tournaments.insert(id, [name, start]),
            "player" => {
                let mut name = format!("{name} {surname}").trim().to_owned();
                // Namesakes must not become one player.
                if !self.player_names.insert(name.clone()) {
                    name += &format!(" ({id})");
                }
                self.players.insert(id, name);
            }
            _ => {}
        }
    }
}

impl Game {
    fn of(element: &BytesStart) -> Self {
        let [black, white, rule, tournament, round, result] =
            attributes(element, ["black", "white", "rule", "tournament", "round", "bresult"]);
        Self { black, white, rule, tournament, round, result, ..Self::default() }
    }

    fn to_sgf(&self, tables: &Tables) -> Result<String, String> {
        // The rules are openings of renju, but for those that say gomoku, which is of exactly five.
        let rule = tables.rules.get(&self.rule).map_or("", String::as_str);
        let family = if rule.to_lowercase().contains("gomoku") { "Standard" } else { "Renju" };
        let player = |id: &String| match tables.players.get(id) {
            Some(name) => name.clone(),
            None if id.is_empty() => String::new(),
            None => format!("player {id}"),
        };
        let result = match self.result.parse() {
            Ok(1.0) => "B+",
            Ok(0.5) => "0",
            Ok(0.0) => "W+",
            _ if self.result.is_empty() => "",
            _ => return Err(format!("{} is not a result", quoted(&self.result))),
        };
        let [event, date] = tables.tournaments.get(&self.tournament).cloned().unwrap_or_default();
        let facts = [
            ("RU", if rule.is_empty() { family.into() } else { format!("{family} ({rule})") }),
            ("PB", player(&self.black)),
            ("PW", player(&self.white)),
            ("RE", result.into()),
            ("EV", event),
            ("RO", self.round.clone()),
            ("DT", date),
        ];
        let mut sgf = String::from("(;SZ[15]");
        for (name, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
            sgf.extend([name, bracketed(value).as_str()]);
        }
        if !self.info.is_empty() {
            let _ = write!(sgf, "C[{}]", escaped(&self.info));
        }
        for (index, word) in self.moves.split_whitespace().enumerate() {
            let point = match word.parse::<Cell>() {
                Ok(cell) if Rules::RENJU.contains(cell) => {
                    point(cell.column(), Rows::Up.from_top(cell.row(), Rules::RENJU))
                }
                _ if word.eq_ignore_ascii_case("pass") => String::new(),
                _ => {
                    return Err(format!(
                        "move {}: {} is no cell of the board",
                        index + 1,
                        quoted(word)
                    ));
                }
            };
            sgf.extend([[";B[", ";W["][index % 2], &point, "]"]);
        }
        Ok(sgf + ")")
    }
}
