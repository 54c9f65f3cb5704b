//! The player's key, which owns their name on every server, and `inarow key`.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use inarow_protocol::v2::Key;

use crate::failure::bad_input;
use crate::sparring::history::data_folder;

/// More than any key needs, with the white space around it.
const MAX_BYTES: u64 = 1024;

/// Options for a file that its owner alone can read.
pub(crate) fn private() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// The player's key, which is made the first time.
pub(crate) fn own() -> anyhow::Result<Key> {
    let (mut file, path, text) = open_own()?;
    if !text.is_empty() {
        return checked(&text, &path.display());
    }
    let key = Key::random()?;
    write(&mut file, &key).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(key)
}

/// The key in a file, such as a server's `--organiser-key`.
pub(crate) fn read(path: &Path) -> anyhow::Result<Key> {
    let text = File::open(path).and_then(|file| text_of(&file));
    let unreadable = |cause| bad_input(format!("cannot read {}: {cause}", path.display()));
    checked(&text.map_err(unreadable)?, &path.display())
}

/// The key's file and its text. It is locked, so that two first runs agree on one key.
fn open_own() -> anyhow::Result<(File, PathBuf, String)> {
    let folder = data_folder()?;
    let path = folder.join("key");
    let open = || {
        fs::create_dir_all(&folder)?;
        let file = private().read(true).write(true).create(true).truncate(false).open(&path)?;
        file.lock()?;
        Ok::<_, io::Error>((text_of(&file)?, file))
    };
    let (text, file) = open().with_context(|| format!("cannot open {}", path.display()))?;
    Ok((file, path, text))
}

fn text_of(file: &File) -> io::Result<String> {
    Ok(trimmed(&io::read_to_string(file.take(MAX_BYTES))?).into())
}

fn trimmed(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim()
}

fn checked(text: &str, source: &dyn std::fmt::Display) -> anyhow::Result<Key> {
    let key = Key::new(text);
    match key.check().is_ok() {
        true => Ok(key),
        false => Err(bad_input(format!(
            "{source} holds no key: that is one line of 16 to 64 characters"
        ))),
    }
}

fn write(file: &mut File, key: &Key) -> io::Result<()> {
    file.set_len(0)?;
    file.rewind()?;
    writeln!(file, "{}", key.as_str())?;
    file.sync_all()
}

#[derive(clap::Args)]
pub(crate) struct KeyFlags {
    /// Take over the key of another device; - reads it from standard input
    #[arg(long = "use", value_name = "KEY", allow_hyphen_values = true)]
    other: Option<String>,
}

impl KeyFlags {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self.other.as_deref() {
            None => show(),
            Some("-") => replace(&crate::terminal::lines(io::stdin()).next().unwrap_or_default()),
            Some(text) => replace(trimmed(text)),
        }
    }
}

fn show() -> anyhow::Result<()> {
    writeln!(io::stdout(), "{}", own()?.as_str())?;
    let advice = "Whoever has this key can play under your name, so show it to nobody.\n\
        To be you on another device, type there: inarow key --use KEY, and join with your --name.";
    Ok(writeln!(io::stderr(), "{advice}")?)
}

fn replace(text: &str) -> anyhow::Result<()> {
    let key = checked(text, &"--use")?;
    let (mut file, path, old) = open_own()?;
    let mut told = String::from("This device now has that key.");
    if !old.is_empty() && old != key.as_str() {
        let retired = path.with_extension("old");
        let keep = |mut file: File| writeln!(file, "{old}").and_then(|()| file.sync_all());
        let kept = private().append(true).create(true).open(&retired).and_then(keep);
        kept.with_context(|| format!("cannot write {}", retired.display()))?;
        told += &format!(" The one that it had is the last line of {}.", retired.display());
    }
    write(&mut file, &key).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(writeln!(io::stdout(), "{told}")?)
}
