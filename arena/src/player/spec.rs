//! A player as the command line writes it: `bot:level=2`, `pbrain:./engine,name=new`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use inarow_engine::Options;
use inarow_protocol::text::{MAX_NAME, is_control, printable, quoted};
use inarow_protocol::{Clock, Level, Rules};
use tempfile::TempDir;

use super::confine::Confinement;
use super::language::{Language, is_interpreter};
use super::time::{TimeControl, millis};
use crate::names::{MAX_LENGTH, shortened};

pub(crate) const MAX_THREADS: u64 = 256;
pub(super) const MAX_MEMORY_MB: u64 = 65_536;
const ENTRYS_MOVE: Duration = Duration::from_secs(1);
const KAGGLES_MOVE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Bot,
    Random,
    Pbrain,
    Script,
}

/// What a player was in its folder.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    /// A hash of its files, which shows when it has been mended.
    pub(crate) hash: String,
    /// The folders that it was unpacked into, which must last as long as it does.
    pub(super) _unpacked: Vec<TempDir>,
}

/// A player and its options.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    /// As it was typed.
    pub(crate) text: String,
    pub(crate) name: String,
    /// Whether the user chose the name.
    pub(super) is_named: bool,
    /// Each as `key=value`.
    pub(super) options: Vec<String>,
    pub(crate) threads: usize,
    pub(super) kind: Kind,
    pub(super) level: Level,
    pub(super) nodes: Option<u64>,
    /// What it may use for its tables.
    pub(super) memory_mb: u64,
    /// What it is killed for going over.
    pub(super) memory_limit_mb: Option<u64>,
    own_time: TimeControl,
    pub(super) program: PathBuf,
    pub(super) arguments: Vec<PathBuf>,
    /// The Python that was found to run `program`, and its flags.
    pub(super) python: Option<(PathBuf, Vec<OsString>)>,
    /// Whether it is a ConnectX agent, which plays through a script of ours.
    pub(super) is_kaggle: bool,
    /// Present if it comes from a class's folder.
    pub(crate) entry: Option<Arc<Entry>>,
    /// What such an entry was found to be written in.
    pub(super) language: Option<Language>,
    /// Whether its file lies beside other entries.
    pub(super) is_among_others: bool,
    /// Set once any of its processes has printed a request after other text on one line.
    pub(super) joins_lines: Arc<AtomicBool>,
    pub(super) environment: Vec<(String, String)>,
    /// Where it runs.
    pub(super) folder: Option<PathBuf>,
    /// Where its paths start, if not in the current folder.
    pub(super) home: Option<PathBuf>,
    /// Absent if it runs with the user's rights.
    pub(super) confinement: Option<Arc<Confinement>>,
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
            "pbrain" => Kind::Pbrain,
            "script" | "kaggle" => Kind::Script,
            _ => return Err(unknown_kind(text)),
        };
        let (text, name) = (text.to_owned(), shortened(text, MAX_LENGTH));
        let mut spec = Self { text, name, kind, threads: 1, memory_mb: 64, ..Self::default() };
        spec.is_kaggle = word.eq_ignore_ascii_case("kaggle");
        let mut fields = fields(rest).into_iter();
        if spec.is_program() {
            spec.program = fields.next().ok_or(format!("write its path: {word}:PATH"))?.into();
        }
        for field in fields {
            let (key, value) = field.split_once('=').unwrap_or((&field, ""));
            spec.set(key.trim(), value)?;
        }
        if spec.is_program() && !spec.is_named {
            let stem = spec.own_file().file_name().unwrap_or_default().to_string_lossy();
            let stem = stem.trim_end_matches(".exe");
            spec.name = shortened(stem.strip_prefix("pbrain-").unwrap_or(stem), MAX_LENGTH);
        }
        Ok(spec)
    }
}

impl Spec {
    /// The kinds of player that take an option.
    fn takers(key: &str) -> &'static [Kind] {
        use Kind::{Bot, Pbrain, Random, Script};
        let key = key.to_ascii_lowercase();
        match (key.as_str(), key.split_once('.').filter(|(_, rest)| !rest.is_empty())) {
            ("name" | "movetime" | "clock", _) => &[Bot, Random, Pbrain, Script],
            ("level", _) => &[Bot],
            ("nodes" | "threads" | "memory", _) => &[Bot, Pbrain],
            ("arg" | "dir" | "memory_limit", _) | (_, Some(("env", _))) => &[Pbrain, Script],
            ("board", _) | (_, Some(("info", _))) => &[Pbrain],
            _ => &[],
        }
    }

    pub(super) fn takes(&self, key: &str) -> bool {
        Self::takers(key).contains(&self.kind)
    }

    pub(super) fn is_shareable(key: &str) -> bool {
        !Self::takers(key).is_empty() && !key.eq_ignore_ascii_case("name")
    }

    pub(super) fn has_option(&self, key: &str) -> bool {
        let mut options = self.options.iter().filter_map(|option| option.split_once('='));
        options.any(|(set, _)| set.eq_ignore_ascii_case(key))
    }

    /// Sets an option as if it had been typed last.
    pub(super) fn add_option(&mut self, key: &str, value: &str) -> Result<(), String> {
        self.text += &format!(",{key}={}", value.replace(',', ",,"));
        self.set(key, value)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        if !self.takes(key) {
            return Err(format!("this player has no option {}; --help lists them", quoted(key)));
        }
        let count = |most: u64| {
            let count = value.trim().parse().ok().filter(|count| (1..=most).contains(count));
            count.ok_or_else(|| format!("{key} is a whole number from 1 to {most}"))
        };
        let (word, rest) = key.split_once('.').unwrap_or((key, ""));
        match word.to_ascii_lowercase().as_str() {
            "name" => (self.name, self.is_named) = (checked_name(value)?, true),
            "movetime" => self.own_time.move_time = Some(millis::<1>(value)?),
            "clock" => {
                self.own_time.clock = Some(value.parse::<Clock>().map_err(|e| e.to_string())?)
            }
            "level" => self.level = value.parse::<Level>().map_err(|e| e.to_string())?,
            "nodes" => self.nodes = Some(count(i64::MAX as u64)?),
            "threads" => self.threads = count(MAX_THREADS)? as usize,
            "memory" => self.memory_mb = count(MAX_MEMORY_MB)?,
            "memory_limit" => self.memory_limit_mb = Some(count(MAX_MEMORY_MB)?),
            "arg" => self.arguments.push(value.into()),
            "dir" => self.folder = Some(value.into()),
            "board" if matches!(value, "yes" | "no") => self.always_board = value == "yes",
            "board" => return Err("board is yes or no".into()),
            "env" => self.environment.push((rest.into(), value.into())),
            _ if key.chars().chain(value.chars()).any(is_control) => {
                return Err("an INFO line cannot hold control characters".into());
            }
            _ => self.info.push((rest.into(), value.into())),
        }
        self.options.push(format!("{key}={value}"));
        Ok(())
    }

    pub(crate) fn is_program(&self) -> bool {
        matches!(self.kind, Kind::Pbrain | Kind::Script)
    }

    /// The program, or where that is an interpreter, the file that it is given.
    pub(super) fn own_file(&self) -> &Path {
        let is_file = |word: &&PathBuf| {
            word.extension().is_some() && !word.as_os_str().as_encoded_bytes().starts_with(b"-")
        };
        let source = self.arguments.iter().find(is_file);
        let source = source.filter(|_| self.python.is_none() && is_interpreter(&self.program));
        source.unwrap_or(&self.program)
    }

    /// The file that the system is asked to start.
    pub(super) fn executable(&self) -> &Path {
        self.python.as_ref().map_or(&self.program, |(python, _)| python)
    }

    /// What the user has set an `INFO` key to.
    pub(super) fn info_value(&self, key: &str) -> Option<&str> {
        self.info.iter().rfind(|(set, _)| set.eq_ignore_ascii_case(key)).map(|(_, value)| &**value)
    }

    /// The rules to ask a server for when none are given.
    pub(crate) fn usual_rules(&self) -> Option<Rules> {
        (self.kind == Kind::Pbrain)
            .then_some(Rules::GOMOKU)
            .or(self.is_kaggle.then_some(Rules::CONNECT4))
    }

    pub(super) fn engine_options(&self) -> Options {
        let memory = usize::try_from(self.memory_mb << 20).unwrap_or(usize::MAX);
        Options { memory, threads: self.threads }
    }

    /// This player's limits in a game that has `given`. If that leaves nothing to end its search,
    /// it has `fallback` for each move, or what its author can be taken to expect.
    pub(crate) fn time(&self, given: TimeControl, fallback: Duration) -> TimeControl {
        let time = TimeControl {
            move_time: self.own_time.move_time.or(given.move_time),
            clock: self.own_time.clock.or(given.clock),
        };
        let is_bounded = time.is_timed() || self.nodes.is_some() || self.level < Level::MAX;
        match self.kind {
            Kind::Random => TimeControl::default(),
            _ if is_bounded => time,
            _ if self.is_kaggle => TimeControl { move_time: Some(KAGGLES_MOVE), ..time },
            _ if self.entry.is_some() => TimeControl { move_time: Some(ENTRYS_MOVE), ..time },
            _ => TimeControl { move_time: Some(fallback), ..time },
        }
    }
}

/// A bare path is the likely mistake, so it is shown as it should be written.
fn unknown_kind(text: &str) -> String {
    const KINDS: &str = "a player is bot, random, pbrain:PATH, script:PATH or kaggle:PATH";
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

/// A name or a room that a server takes.
pub fn checked_name(text: &str) -> Result<String, String> {
    let name = printable(text).trim().to_owned();
    let fits = (1..=MAX_NAME).contains(&name.chars().count());
    fits.then_some(name).ok_or_else(|| format!("a name is 1 to {MAX_NAME} characters"))
}

#[cfg(test)]
mod tests {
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
