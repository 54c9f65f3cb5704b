//! What a typed line means.

use inarow_protocol::text::{MAX_CHAT, folded, quoted};
use inarow_protocol::{Cell, Clock, GameId, Rules};

use crate::sparring::LevelChoice;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Typed {
    /// A line with nothing on it.
    Enter,
    Yes,
    No,
    Cell(Cell),
    Help,
    Board,
    Moves,
    Hint,
    Undo,
    Draw,
    Resign,
    Rematch,
    Say(String),
    Level(Option<LevelChoice>),
    New(Option<Rules>, Option<Clock>),
    Bot,
    Review,
    Replay(Option<usize>),
    Lobby,
    Watch(GameId),
    Top,
    Quit,
}

/// The commands that a typo is compared with.
const COMMANDS: [&str; 17] = [
    "help", "board", "moves", "hint", "undo", "draw", "resign", "rematch", "say", "level", "new",
    "review", "replay", "lobby", "watch", "top", "quit",
];

/// Reads a line. `rules` are those of the game on the screen; with none, a number names a game.
/// The error is a sentence for the player.
pub(super) fn parse(line: &str, rules: Option<Rules>) -> Result<Typed, String> {
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (word, rest) = (folded(word), rest.trim());
    let word = word.strip_prefix('/').unwrap_or(&word);
    let alone = match word {
        "say" | "chat" => return say(rest),
        "level" => return optional(rest, str::parse).map(Typed::Level),
        "new" => return new_game(rest),
        "replay" => return optional(rest, |n| number(n, "replay 7")).map(Typed::Replay),
        "watch" if !rest.is_empty() => return number(rest, "watch 7").map(watch),
        "" => Typed::Enter,
        "y" | "yes" => Typed::Yes,
        "n" | "no" => Typed::No,
        "help" | "?" => Typed::Help,
        "board" => Typed::Board,
        "moves" => Typed::Moves,
        "hint" => Typed::Hint,
        "undo" | "takeback" => Typed::Undo,
        "draw" => Typed::Draw,
        "resign" => Typed::Resign,
        "rematch" | "again" => Typed::Rematch,
        "bot" => Typed::Bot,
        "review" => Typed::Review,
        "lobby" | "list" | "who" | "watch" => Typed::Lobby,
        "top" => Typed::Top,
        "quit" | "exit" | "q" => Typed::Quit,
        _ => return cell_or_typo(line, word, rules),
    };
    match rest {
        "" => Ok(alone),
        // `n 5` and `q 12` are cells.
        _ if word.len() == 1 => cell_or_typo(line, word, rules),
        _ => Err(format!("Type {word} alone, or start with say to chat.")),
    }
}

fn cell_or_typo(line: &str, word: &str, rules: Option<Rules>) -> Result<Typed, String> {
    if let (None, Ok(game)) = (rules, folded(line).parse()) {
        return Ok(watch(game));
    }
    if let Ok(cell) = rules.map_or_else(|| line.parse(), |rules| rules.parse_cell(line)) {
        return Ok(Typed::Cell(cell));
    }
    let distance = |command: &&str| strsim::damerau_levenshtein(command, word);
    let is_near = |command: &&str| word.len() > 2 && distance(command) <= command.len() / 3;
    let advice = match COMMANDS.into_iter().filter(is_near).min_by_key(distance) {
        Some(command) => format!("Did you mean {command}?"),
        None => "Type a column and a row, like b2, or help.".into(),
    };
    Err(format!("{} is not a cell or a command. {advice}", quoted(line)))
}

fn watch(game: u64) -> Typed {
    Typed::Watch(GameId(game))
}

fn optional<T>(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    (!text.is_empty()).then(|| read(text)).transpose()
}

fn number<T: std::str::FromStr>(text: &str, example: &str) -> Result<T, String> {
    folded(text).parse().map_err(|_| format!("{} is not a number: try {example}.", quoted(text)))
}

fn say(text: &str) -> Result<Typed, String> {
    match text.chars().count() {
        0 => Err("Put the words after it: say good luck.".into()),
        1..=MAX_CHAT => Ok(Typed::Say(text.into())),
        length => Err(format!("That is {length} characters, and a chat line holds {MAX_CHAT}.")),
    }
}

/// `[RULES] [CLOCK]`, where the clock is the word with a plus in it.
fn new_game(text: &str) -> Result<Typed, String> {
    let (clock, rules): (Vec<&str>, Vec<&str>) =
        text.split_whitespace().partition(|word| word.contains('+'));
    let rules = optional(&rules.join(" "), |text| text.parse().map_err(|e| format!("{e}.")))?;
    let clock = optional(&clock.join(" "), |text| text.parse().map_err(|e| format!("{e}.")))?;
    Ok(Typed::New(rules, clock))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Typed, String> {
        parse(line, Some(Rules::TICTACTOE))
    }

    #[test]
    fn lines_are_read_as_people_type_them() {
        let cell = |name: &str| Typed::Cell(name.parse().unwrap());
        for (line, meant) in [
            ("\u{feff} C 2 \r", cell("c2")),
            ("６", cell("c2")),
            ("n 5", cell("n5")),
            ("q12", cell("q12")),
            ("n", Typed::No),
            ("ＱＵＩＴ", Typed::Quit),
            ("/Say  Good Game ", Typed::Say("Good Game".into())),
            ("level auto", Typed::Level(Some(LevelChoice::Auto))),
            ("new 7, 6, 4 60+1", Typed::New("7,6,4".parse().ok(), "60+1".parse().ok())),
            ("replay 3", Typed::Replay(Some(3))),
        ] {
            assert_eq!(read(line), Ok(meant), "{line:?}");
        }
        assert_eq!(parse("6", None), Ok(watch(6)));
    }

    #[test]
    fn a_typo_gets_a_short_reason() {
        for (line, reason) in [
            ("resing", "Did you mean resign?"),
            ("bb", "like b2"),
            ("level 6", "6 is not a level"),
            ("resign now", "Type resign alone"),
            ("new chess", "names no rules"),
            (&format!("say {}", "好".repeat(501)), "holds 500"),
            ("\x1b[2J", "'[2J' is not a cell"),
        ] {
            let error = read(line).unwrap_err();
            assert!(error.contains(reason), "{line:?}: {error}");
        }
    }
}
