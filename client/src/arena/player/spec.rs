//! A player as the command line writes it: `bot:level=2`, `pbrain:./engine,name=new`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use inarow_engine::Options;
use inarow_protocol::text::{MAX_NAME, is_control, printable, quoted};
use inarow_protocol::{Level, Rules};

use super::locate;
use super::time::{TimeControl, millis};
use crate::failure::bad_input;

pub(in crate::arena) const MAX_THREADS: u64 = 256;
const MAX_MEMORY_MB: u64 = 65_536;

pub(in crate::arena) const SPEC_HELP: &str = "\
Players, with their options after commas (a comma in a value is written twice):
  bot[:OPTION,...]          the built-in bot: level=1-5 nodes=N threads=N memory=MB
  random[:OPTION,...]       any free cell
  pbrain:PATH[,OPTION,...]  a Gomocup engine: nodes=N threads=N memory=MB info.KEY=VALUE board=yes
  script:PATH[,OPTION,...]  a program that speaks JSON lines on its standard input and output
  All take name=TEXT and movetime=MS. The last two take arg=TEXT, once for each, and dir=FOLDER.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Bot,
    Random,
    Gomocup,
    Script,
}

#[derive(Clone, Debug)]
pub(in crate::arena) struct Spec {
    /// As it was typed.
    pub(in crate::arena) text: String,
    pub(in crate::arena) name: String,
    pub(in crate::arena) threads: usize,
    pub(super) kind: Kind,
    pub(super) level: Level,
    pub(super) nodes: Option<u64>,
    pub(super) memory_mb: u64,
    move_time: Option<Duration>,
    pub(super) program: PathBuf,
    pub(super) arguments: Vec<OsString>,
    pub(super) folder: Option<PathBuf>,
    pub(super) info: Vec<(String, String)>,
    /// Whether a Gomocup engine gets the whole board for every move.
    pub(super) always_board: bool,
}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (word, rest) = text.split_once([':', ',']).unwrap_or((text, ""));
        let kind = match word.to_ascii_lowercase().as_str() {
            "bot" => Kind::Bot,
            "random" => Kind::Random,
            "pbrain" => Kind::Gomocup,
            "script" => Kind::Script,
            _ => return Err(unknown_kind(text)),
        };
        let mut spec = Self::plain(kind, text);
        let mut fields = fields(rest).into_iter();
        if spec.is_program() {
            spec.program = fields.next().ok_or(format!("write its path: {word}:PATH"))?.into();
            let stem = spec.program.file_name().unwrap_or_default().to_string_lossy();
            let stem = stem.trim_end_matches(".exe");
            spec.name = shortened(stem.strip_prefix("pbrain-").unwrap_or(stem));
        }
        for field in fields {
            let (key, value) = field.split_once('=').unwrap_or((&field, ""));
            spec.set(key.trim(), value)?;
        }
        Ok(spec)
    }
}

impl Spec {
    fn plain(kind: Kind, text: &str) -> Self {
        Self {
            text: text.into(),
            name: shortened(text),
            threads: 1,
            kind,
            level: Level::default(),
            nodes: None,
            memory_mb: 64,
            move_time: None,
            program: PathBuf::new(),
            arguments: Vec::new(),
            folder: None,
            info: Vec::new(),
            always_board: false,
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        use Kind::{Bot, Gomocup, Script};
        let count = |most: u64| {
            let count = value.trim().parse().ok().filter(|count| (1..=most).contains(count));
            count.ok_or_else(|| format!("{key} is a whole number from 1 to {most}"))
        };
        match (key.to_ascii_lowercase().as_str(), self.kind) {
            ("name", _) => self.name = checked_name(value)?,
            ("movetime", _) => self.move_time = Some(millis::<1>(value)?),
            ("level", Bot) => self.level = value.parse::<Level>().map_err(|e| e.to_string())?,
            ("nodes", Bot | Gomocup) => self.nodes = Some(count(i64::MAX as u64)?),
            ("threads", Bot | Gomocup) => self.threads = count(MAX_THREADS)? as usize,
            ("memory", Bot | Gomocup) => self.memory_mb = count(MAX_MEMORY_MB)?,
            ("arg", Gomocup | Script) => self.arguments.push(value.into()),
            ("dir", Gomocup | Script) => self.folder = Some(value.into()),
            ("board", Gomocup) if matches!(value, "yes" | "no") => {
                self.always_board = value == "yes"
            }
            ("board", Gomocup) => return Err("board is yes or no".into()),
            (lower, Gomocup) if lower.len() > 5 && lower.starts_with("info.") => {
                if key.chars().chain(value.chars()).any(is_control) {
                    return Err("an INFO line cannot hold control characters".into());
                }
                self.info.push((key[5..].into(), value.into()));
            }
            _ => {
                return Err(format!(
                    "this player has no option {}; --help lists them",
                    quoted(key)
                ));
            }
        }
        Ok(())
    }

    pub(in crate::arena) fn is_program(&self) -> bool {
        matches!(self.kind, Kind::Gomocup | Kind::Script)
    }

    /// The rules to ask a server for when none are given.
    pub(in crate::arena) fn usual_rules(&self) -> Option<Rules> {
        (self.kind == Kind::Gomocup).then_some(Rules::GOMOKU)
    }

    pub(super) fn engine_options(&self) -> Options {
        let memory = usize::try_from(self.memory_mb << 20).unwrap_or(usize::MAX);
        Options { memory, threads: self.threads }
    }

    /// This player's limits in a game that has `given`. If that leaves nothing to end its search,
    /// it has `fallback` for each move.
    pub(in crate::arena) fn time(&self, given: TimeControl, fallback: Duration) -> TimeControl {
        let time = TimeControl { move_time: self.move_time.or(given.move_time), ..given };
        let is_bounded = time.is_timed() || self.nodes.is_some() || self.level < Level::MAX;
        match self.kind {
            Kind::Random => TimeControl::default(),
            _ if is_bounded => time,
            _ => TimeControl { move_time: Some(fallback), ..time },
        }
    }

    /// Finds the player's program, and checks that it can play these rules.
    pub(in crate::arena) fn resolve(&mut self, rules: Option<Rules>) -> anyhow::Result<()> {
        if self.is_program() {
            let (program, source) = locate::command(&self.program)?;
            self.program = program;
            self.arguments.splice(..0, source.map(PathBuf::into_os_string));
        }
        if let Some(folder) = self.folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(bad_input(format!("there is no folder {}", folder.display())));
        }
        match rules {
            Some(rules) if self.kind == Kind::Gomocup && rules.run() != 5 => {
                Err(bad_input(format!(
                    "{} cannot play {rules}: Gomocup engines play five in a row. Try --rules gomoku",
                    self.name
                )))
            }
            _ => Ok(()),
        }
    }
}

/// A bare path is the likely mistake, so it is shown as it should be written.
fn unknown_kind(text: &str) -> String {
    const KINDS: &str = "a player is bot, random, pbrain:PATH or script:PATH";
    let path = printable(text);
    if !text.contains(['/', '\\', '.']) {
        return KINDS.into();
    }
    format!(
        "{KINDS}. Write script:{path} if it speaks JSON lines, or pbrain:{path} for a Gomocup engine"
    )
}

/// Splits at commas. Two commas stand for one, and so does one that no `key=` follows.
fn fields(text: &str) -> Vec<String> {
    let opens_option = |rest: &str| {
        let is_key = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
        rest.split_once('=').is_some_and(|(key, _)| key.trim().chars().all(is_key))
    };
    let (mut fields, mut field, mut rest) = (Vec::new(), String::new(), text);
    while let Some((before, after)) = rest.split_once(',') {
        field.push_str(before);
        rest = after.strip_prefix(',').unwrap_or(after);
        if !after.starts_with(',') && opens_option(after) {
            fields.push(std::mem::take(&mut field));
        } else {
            field.push(',');
        }
    }
    fields.extend(Some(field + rest).filter(|last| !last.is_empty()));
    fields
}

fn shortened(text: &str) -> String {
    let name: String = printable(text).trim().chars().take(MAX_NAME).collect();
    if name.is_empty() { "engine".into() } else { name.trim_end().into() }
}

pub(in crate::arena) fn checked_name(text: &str) -> Result<String, String> {
    let name = printable(text).trim().to_owned();
    let fits = (1..=MAX_NAME).contains(&name.chars().count());
    fits.then_some(name).ok_or_else(|| format!("a name is 1 to {MAX_NAME} characters"))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_path_keeps_its_spaces_and_commas() {
        let text = "pbrain:my engines/a,b/pbrain-new.exe,arg=-x,arg=a=1,,b=2,info.hash_size=9";
        let spec: Spec = text.parse().unwrap();
        assert_eq!(spec.program, Path::new("my engines/a,b/pbrain-new.exe"));
        assert_eq!(
            (spec.name.as_str(), spec.arguments),
            ("new", vec!["-x".into(), "a=1,b=2".into()])
        );
        assert_eq!(spec.info, [("hash_size".into(), "9".into())]);
    }

    #[test]
    fn the_first_option_may_follow_a_comma_as_the_others_do() {
        assert_eq!("bot,nodes=7".parse::<Spec>().unwrap().nodes, Some(7));
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, cause) in [
            ("human", "a player is"),
            ("mine.py", "Write script:mine.py if"),
            ("pbrain:", "write its path"),
            ("bot:level=6", "6 is not a level"),
            ("bot:nodes=0", "nodes is a whole number"),
            ("bot:depth=3", "no option 'depth'"),
            ("random:level=1", "no option 'level'"),
            ("bot:name=", "a name is 1 to 24"),
            ("pbrain:x,info.a=1\nEND", "control characters"),
        ] {
            let error = text.parse::<Spec>().unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn only_a_player_with_no_other_limit_gets_the_fallback_time() {
        let second = Duration::from_secs(1);
        let time = |text: &str| text.parse::<Spec>().unwrap().time(TimeControl::default(), second);
        assert_eq!(time("bot").move_time, Some(second));
        assert_eq!(time("bot:nodes=9,movetime=2000").move_time, Some(2 * second));
        for text in ["bot:nodes=9", "bot:level=4", "random", "pbrain:x,nodes=9"] {
            assert!(!time(text).is_timed(), "{text}");
        }
    }
}
