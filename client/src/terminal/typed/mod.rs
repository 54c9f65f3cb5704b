//! What a typed line means.

mod desk;
mod terms;

use inarow_protocol::text::{MAX_CHAT, first_word, folded, printable, quoted};
use inarow_protocol::v2::{
    AboutGame, AboutPlayer, AskCode, AskHistory, CodeUse, Doors, Kick, Request, Say, TournamentId,
};
use inarow_protocol::{Cell, GameId, Position, Rules, Swap2Choice};

pub(super) use self::desk::{Entry, Ruling};
pub(super) use self::terms::GameTerms;
use super::help::Topic;
use crate::sparring::LevelChoice;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Typed {
    /// A line with nothing on it.
    Enter,
    Yes,
    No,
    Cell(Cell),
    Choose(Swap2Choice),
    Help(Topic),
    Board,
    Moves,
    Hint,
    Why,
    Undo,
    Draw,
    Resign,
    Abort,
    Rematch,
    /// Gives an opponent who is away more time.
    Wait,
    Say(Say),
    Level(Option<LevelChoice>),
    New(GameTerms),
    Bot,
    Review,
    Replay(Option<usize>),
    /// A request for a list, which is then shown.
    List(Request),
    Invite,
    Cancel,
    Watch(GameId),
    Ratings(Option<Rules>),
    Challenge(String, GameTerms),
    /// Takes up the seek of this player.
    Take(String),
    Accept(Option<String>),
    Decline(Option<String>),
    Ignore(String),
    Unignore(String),
    /// With no number, the latest.
    Tournament(TournamentVerb, Option<TournamentId>),
    /// The organiser's word on a player's part in one.
    Entry(Entry, Option<TournamentId>, String),
    Result(GameId, Ruling),
    Organise(Request),
    Code(AskCode),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TournamentVerb {
    Enter,
    Withdraw,
    Standings,
    Cross,
    Start,
    Stop,
    Hold,
    Resume,
}

/// The commands that a typo is compared with.
const COMMANDS: &str = "help board moves hint undo draw resign rematch say level new review replay \
    lobby watch top quit abort who cancel shout ignore unignore challenge accept decline ratings \
    tournaments enter withdraw standings cross create start pardon wait take code recover \
    hold resume skip result results rerun";

/// Reads a line. `position` is that of the game on the screen; with none, a number names a game.
/// The error is a sentence for the player.
pub(super) fn parse(line: &str, position: Option<&Position>) -> Result<Typed, String> {
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let (word, rest) = first_word(line);
    let word = folded(word);
    let word = word.strip_prefix('/').unwrap_or(&word);
    if let Some(typed) = with_arguments(word, rest)? {
        return Ok(typed);
    }
    match (alone(word), rest) {
        (Some(typed), "") => Ok(typed),
        // `n 5` and `q 12` are cells.
        (Some(_), _) if word.len() > 1 => {
            Err(format!("Type {word} alone, or start with say to chat."))
        }
        _ => cell_or_typo(line, word, position),
    }
}

fn alone(word: &str) -> Option<Typed> {
    Some(match word {
        "" => Typed::Enter,
        "y" | "yes" => Typed::Yes,
        "n" | "no" => Typed::No,
        "x" => Typed::Choose(Swap2Choice::X),
        "o" => Typed::Choose(Swap2Choice::O),
        "add" => Typed::Choose(Swap2Choice::Add),
        "board" => Typed::Board,
        "moves" => Typed::Moves,
        "hint" => Typed::Hint,
        "why" => Typed::Why,
        "undo" | "takeback" => Typed::Undo,
        "draw" => Typed::Draw,
        "resign" => Typed::Resign,
        "abort" => Typed::Abort,
        "wait" => Typed::Wait,
        "close" | "open" => Typed::Organise(Doors::new().closed(word == "close").into()),
        "rematch" | "again" => Typed::Rematch,
        "bot" => Typed::Bot,
        "review" => Typed::Review,
        "lobby" | "list" | "watch" => Typed::List(Request::List),
        "who" => Typed::List(Request::Who),
        "invite" => Typed::Invite,
        "cancel" => Typed::Cancel,
        "top" => Typed::List(Request::Top),
        "tournaments" => Typed::List(Request::Tournaments),
        "quit" | "exit" | "q" => Typed::Quit,
        _ => return None,
    })
}

fn with_arguments(word: &str, rest: &str) -> Result<Option<Typed>, String> {
    let name = || match printable(rest) {
        name if name.is_empty() => Err(format!("Put a name after it: {word} ada.")),
        name => Ok(name),
    };
    let player = || name().map(AboutPlayer::new);
    let tournament = |verb| {
        let id = optional(rest, |text| number(text, &format!("{word} 1")))?;
        Ok::<_, String>(Typed::Tournament(verb, id.map(TournamentId)))
    };
    Ok(Some(match word {
        "help" | "?" => Typed::Help(topic(rest)),
        "say" | "chat" => Typed::Say(say(word, rest)?),
        "shout" => Typed::Say(say(word, rest)?.lobby(true)),
        "level" => Typed::Level(optional(rest, str::parse)?),
        "new" => Typed::New(terms::game(rest)?),
        "replay" => Typed::Replay(optional(rest, |text| number(text, "replay 7"))?),
        "watch" if !rest.is_empty() => watch(number(rest, "watch 7")?),
        "ratings" | "rating" => Typed::Ratings(optional(rest, terms::parsed)?),
        "challenge" => {
            let (name, terms) = terms::challenge(&name()?)?;
            Typed::Challenge(name, terms)
        }
        "take" if folded(rest) == "back" => Typed::Undo,
        "take" => Typed::Take(name()?),
        "accept" => Typed::Accept(name().ok()),
        "decline" => Typed::Decline(name().ok()),
        "ignore" => Typed::Ignore(name()?),
        "unignore" => Typed::Unignore(name()?),
        "enter" => {
            desk::entry(Entry::Enter, rest).map_or_else(|| tournament(TournamentVerb::Enter), Ok)?
        }
        "withdraw" => desk::entry(Entry::Withdraw, rest)
            .map_or_else(|| tournament(TournamentVerb::Withdraw), Ok)?,
        "skip" => desk::entry(Entry::Skip, rest).ok_or("Put a name after it: skip ada.")?,
        "hold" => tournament(TournamentVerb::Hold)?,
        "resume" => tournament(TournamentVerb::Resume)?,
        "results" => {
            let last = optional(rest, |text| number::<u64>(text, "results 40"))?;
            let before = last.map(|last| GameId(last.saturating_add(1)));
            Typed::List(Request::History(AskHistory::new().everyone(true).before(before)))
        }
        "result" => desk::result(rest)?,
        "rerun" => {
            Typed::Organise(Request::ReplayGame(AboutGame::new(GameId(number(rest, "rerun 7")?))))
        }
        "standings" | "tournament" | "bracket" => tournament(TournamentVerb::Standings)?,
        "cross" | "crosstable" => tournament(TournamentVerb::Cross)?,
        "start" => tournament(TournamentVerb::Start)?,
        // It cannot be undone, and may have been meant as `cancel`.
        "stop" if rest.is_empty() => {
            return Err("To stop waiting or watching: cancel. To end a tournament: stop 1.".into());
        }
        "stop" => tournament(TournamentVerb::Stop)?,
        "create" => Typed::Organise(desk::tournament(rest)?.into()),
        "mute" => Typed::Organise(Request::Mute(player()?)),
        "pardon" | "unmute" | "unban" => Typed::Organise(Request::Pardon(player()?)),
        "code" => Typed::Code(AskCode::new(code_use(rest)?)),
        "recover" | "free" => Typed::Code(AskCode::new(CodeUse::Recovery).name(name()?)),
        "kick" | "ban" => Typed::Organise(Kick::new(name()?).keep_out(word == "ban").into()),
        "export" | "print" | "backup" => {
            return Err("For paper or a spreadsheet, type code organiser and go on in a browser. \
                        For files, see: inarow-server --help"
                .into());
        }
        "end" => Typed::Organise(desk::end_game(rest)?.into()),
        _ => return Ok(None),
    }))
}

fn code_use(text: &str) -> Result<CodeUse, String> {
    match folded(text).as_str() {
        "" => Ok(CodeUse::Device),
        "organiser" | "organizer" => Ok(CodeUse::Organiser),
        _ => Err("Type code, or code organiser. To use a code, quit and join with --code.".into()),
    }
}

fn topic(text: &str) -> Topic {
    let word = folded(text);
    let lists = |topic: &Topic| topic.text().split([' ', ',', '\n']).any(|known| known == word);
    match word.as_str() {
        "" => Topic::Playing,
        "club" | "more" | "tournament" | "tournaments" | "ratings" => Topic::Club,
        "organiser" | "organizer" | "host" => Topic::Organiser,
        "order" => Topic::Order,
        _ => [Topic::Playing, Topic::Club, Topic::Organiser, Topic::Order]
            .into_iter()
            .find(lists)
            .unwrap_or(Topic::Playing),
    }
}

fn cell_or_typo(line: &str, word: &str, position: Option<&Position>) -> Result<Typed, String> {
    let rules = position.map(Position::rules);
    if let (None, Ok(game)) = (rules, folded(line).parse()) {
        return Ok(watch(game));
    }
    let has_gravity = rules.is_some_and(Rules::has_gravity);
    match position.map_or_else(|| line.parse(), |position| position.parse_cell(line)) {
        Ok(cell) => return Ok(Typed::Cell(cell)),
        Err(fault) if has_gravity && line.chars().count() == 1 => {
            return Err(format!("! {fault}."));
        }
        Err(_) => {}
    }
    let distance = |command: &&str| strsim::damerau_levenshtein(command, word);
    let is_near = |command: &&str| word.len() > 2 && distance(command) <= command.len() / 3;
    let advice = match COMMANDS.split(' ').filter(is_near).min_by_key(distance) {
        Some(command) => format!("Did you mean {command}?"),
        None if rules.is_none() || line.split_whitespace().count() > 1 && line.len() > 6 => {
            "To chat, start with say. Or type help.".into()
        }
        None if has_gravity => "Type a column, like c or 3, or help.".into(),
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

fn say(word: &str, text: &str) -> Result<Say, String> {
    match text.chars().count() {
        0 => Err(format!("Put the words after it: {word} good luck.")),
        1..=MAX_CHAT => Ok(Say::new(text)),
        length => Err(format!("That is {length} characters, and a chat line holds {MAX_CHAT}.")),
    }
}

#[cfg(test)]
mod tests;
