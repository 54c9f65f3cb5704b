//! The board in a browser, served to this machine alone.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::sync::Arc;

use inarow_engine::Options;
use inarow_protocol::DEFAULT_PORT;
use inarow_server::{Club, Config, Personal, Server, StartError, stop_signal};
use inarow_study::{Collection, Study};

/// A browser keeps a page's work under its port, so that should be the same each time.
const USUAL_PORT: u16 = DEFAULT_PORT + 1;

pub(super) async fn serve(
    study: Study,
    games: Collection,
    engine: Options,
    port: Option<u16>,
) -> anyhow::Result<()> {
    let (stopped, rules) = (stop_signal()?, study.rules());
    let given = (!study.is_blank()).then(|| (Personal::name_for(&study), Arc::new(study)));
    let query =
        given.as_ref().map_or(format!("?rules={rules}"), |(name, _)| format!("?given={name}"));
    let club = Club::default().web(true).rules(rules).personal(Personal {
        engine,
        given,
        games: Arc::new(games),
    });
    let listen = Some((Ipv4Addr::LOCALHOST, port.unwrap_or(USUAL_PORT)).into());
    let server = match Server::start_club(
        Config { listen, bot_threads: 1, ..Config::default() },
        club,
    )
    .await
    {
        Err(StartError::Listen { address, cause, .. }) => {
            anyhow::bail!(
                "cannot listen on {address}: {cause}. If another board is open, stop it, or give this one another --port"
            )
        }
        started => started?,
    };
    let address = server.address().ok_or_else(|| anyhow::anyhow!("the server does not listen"))?;
    writeln!(
        io::stdout(),
        "Open http://{address}/board{query}\nThe browser keeps your work. Ctrl-C stops."
    )?;
    stopped.await;
    server.stop().await;
    Ok(())
}
