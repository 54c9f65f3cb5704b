//! `inarow key`.

use std::io::{self, Write};
use std::path::Path;

use inarow_protocol::client::Address;
use inarow_protocol::v2::Key;

use super::{Keys, adopt, parsed};
use crate::failure::bad_input;

pub(crate) const EXAMPLES: &str = "\
Each server has a key of its own, which a script may need. To be you on a second
device, type code at the server's prompt instead.

Examples:
  inarow key 192.168.1.20
  inarow key 192.168.1.20 --use KEY";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The server, as you join it [default: the only one that you have joined]
    #[arg(value_name = "ADDR")]
    server: Option<Address>,
    /// Take over the key of another device; - reads it from standard input
    #[arg(long = "use", value_name = "KEY", allow_hyphen_values = true)]
    other: Option<String>,
}

impl Flags {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let keys = Keys::load()?;
        let servers = keys.servers();
        let joined = match &servers[..] {
            [] => "You have joined none yet".into(),
            _ => servers.iter().fold("You have keys for:".to_owned(), |text, server| {
                format!("{text}\n  {}", server.short())
            }),
        };
        let server = match (&self.server, &servers[..]) {
            (Some(server), _) | (None, &[server]) => &keys.last_at(server),
            _ => return Err(bad_input(format!("name the server: inarow key ADDR. {joined}"))),
        };
        let place = server.short();
        let key = match self.other.as_deref() {
            Some("-") => {
                inarow_records::lines(Path::new("-"))?.next().transpose()?.map(|line| line.text)
            }
            Some(text) => Some(text.into()),
            None => {
                let unknown = || bad_input(format!("you have no key for {place}. {joined}"));
                return show(keys.all_at(server).first().ok_or_else(unknown)?, &place);
            }
        };
        adopt(server, &parsed(&key.unwrap_or_default(), "--use")?)?;
        Ok(writeln!(io::stdout(), "This device now uses that key at {place}.")?)
    }
}

fn show(key: &Key, place: &str) -> anyhow::Result<()> {
    writeln!(io::stdout(), "{}", key.as_str())?;
    Ok(writeln!(
        io::stderr(),
        "Whoever has this key can play under your name at {place}: show it to nobody."
    )?)
}
