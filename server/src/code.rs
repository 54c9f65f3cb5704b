//! `inarow-server code`: asks a running server for a code that makes a browser an organiser's.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use inarow_protocol::client::{Address, Connection, Link, Update};
use inarow_protocol::v2::{AskCode, CodeUse, Event, Hello, Key, Kind, NewCode, Request, VERSION};
use inarow_server::{default_organiser_key, terminal_qr};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The server, with the fingerprint that it printed at its start
    #[arg(value_name = "FINGERPRINT@ADDR", value_parser = pinned)]
    server: Address,

    /// The server's key file [default: in the data directory]
    #[arg(long, value_name = "FILE")]
    organiser_key: Option<PathBuf>,
}

/// The organiser's key must go to no other program that has taken the port.
fn pinned(text: &str) -> Result<Address> {
    let address: Address = text.parse()?;
    address.fingerprint().context("put the server's fingerprint and an @ before its address")?;
    Ok(address)
}

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn run(Flags { server, organiser_key }: Flags) -> Result<()> {
    let file = organiser_key.unwrap_or_else(default_organiser_key);
    let read = || anyhow::Ok(std::fs::read_to_string(&file)?.parse::<Key>()?);
    let key =
        read().with_context(|| format!("cannot read the organiser's key in {}", file.display()))?;
    let hello = Hello::new(VERSION, "organiser").kind(Kind::Screen).organiser(key);
    let mut connection = Connection::open(Link::connect(&server).await?, hello).await?;
    if !connection.welcome().organiser {
        bail!(
            "{server} has another organiser's key than {}: name its file with --organiser-key",
            file.display()
        );
    }
    connection.send(Request::Code(AskCode::new(CodeUse::Organiser))).await?;
    let Event::Code(NewCode { code, left_ms, link, .. }) = hear(&mut connection).await? else {
        bail!("{server} gave no code");
    };
    let mut out = io::stdout();
    writeln!(out, "{code}")?;
    if !out.is_terminal() {
        return Ok(());
    }
    if let Some(link) = link {
        writeln!(out, "{}{link}", terminal_qr(&link))?;
    }
    writeln!(out, "It makes one browser an organiser's, within {} minutes.", left_ms / 60_000)?;
    match tokio::time::timeout(Duration::from_millis(left_ms), hear(&mut connection)).await {
        Ok(Ok(Event::CodeUsed(used))) => Ok(writeln!(out, "{} now organises.", used.name)?),
        Ok(other) => other.map(drop),
        Err(_) => bail!("nobody used the code in time"),
    }
}

async fn hear(connection: &mut Connection) -> Result<Event> {
    loop {
        match connection.next().await? {
            Update::Event(event @ (Event::Code(_) | Event::CodeUsed(_))) => return Ok(event),
            Update::Event(Event::Error(refusal)) => bail!(refusal.message),
            Update::Lost(cause) => return Err(cause.into()),
            _ => {}
        }
    }
}
