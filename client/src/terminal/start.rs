//! From a command to the game loop: at someone else's server, or one that we host.

use std::io::{self, Write};
use std::net::SocketAddr;

use inarow_protocol::DEFAULT_PORT;
use inarow_protocol::client::{Address, Connection, Link};
use inarow_protocol::v2::{Code, Hello, Key, VERSION};
use inarow_server::{Club, Config, Server};

use super::alarms;
use super::console::{self, Input};
use super::discovery::{self, Found};
use super::earlier_keys::{self, Opened};
use super::flags::Name;
use super::game_loop::{self, Hosted};
use super::invitation::{invitation, with_page};
use super::saved_seat::{SEATS, SavedSeat, SeatFile};
use super::settings::{Goal, ServerKind, Settings};
use crate::data;
use crate::failure::warn;
use crate::keys::{self, Allowed};
use crate::memory::Memory;

/// Who comes to a server, and what for.
pub(super) struct Visitor<'a> {
    pub(super) name: &'a Name,
    pub(super) organiser_key: Option<Key>,
    pub(super) code: Option<Code>,
    pub(super) settings: Settings,
}

impl<'a> Visitor<'a> {
    pub(super) fn new(name: &'a Name, settings: Settings) -> Self {
        Self { name, organiser_key: None, code: None, settings }
    }
}

/// With no address, looks for a server.
pub(super) async fn join(address: Option<Address>, visitor: Visitor<'_>) -> anyhow::Result<()> {
    let sends_a_secret = visitor.organiser_key.is_some() || visitor.code.is_some();
    // Anyone can announce any fingerprint, so only one that the player typed counts here.
    let allowed = Allowed::at(address.as_ref(), sends_a_secret);
    if let Some(address) = address {
        return visit(Link::connect(&address).await?, allowed, &[], None, visitor).await;
    }
    let Found { sockets, fingerprint, .. } = discovery::find().await?;
    let addresses = Vec::from_iter(sockets.iter().map(|&it| Address::from(it).pinned(fingerprint)));
    let link = Link::connect_any(&addresses[0], &addresses[1..]).await?;
    visit(link, allowed, &sockets, None, visitor).await
}

pub(super) async fn host(
    config: Config,
    club: Club,
    mut visitor: Visitor<'_>,
) -> anyhow::Result<()> {
    let alarms = alarms::listen();
    let server = Server::start_club(config, club).await?;
    let outcome = async {
        let listening = server.address().unwrap_or(([0, 0, 0, 0], DEFAULT_PORT).into());
        let room = visitor.settings.seek.room.as_deref();
        let mut text = invitation(listening, &inarow_server::lan_addresses(), room);
        text.extend(server.fingerprint().map(|it| format!("Its fingerprint is {it}.\n")));
        if let Some(page) = server.page() {
            text = with_page(&text, page, visitor.settings.goal == Goal::Lobby);
            text += "To organise from a browser, type: code organiser\n";
        }
        write!(anstream::stdout(), "{text}")?;
        visitor.settings.invitation = Some(text);
        visitor.organiser_key = Some(server.organiser_key().clone());
        let hosted = Hosted { server: &server, alarms };
        visit(Link::local(server.link()), Allowed::Any, &[], Some(hosted), visitor).await
    };
    let outcome = outcome.await;
    server.stop().await;
    outcome
}

/// Says hello, with the token of a game left unfinished on this server if there is one, and plays.
/// `sockets` are all that the server is known by.
pub(super) async fn visit(
    link: Link,
    allowed: Allowed,
    sockets: &[SocketAddr],
    hosted: Option<Hosted<'_>>,
    Visitor { name, organiser_key, code, settings }: Visitor<'_>,
) -> anyhow::Result<()> {
    let own =
        || Address::this_machine().pinned(hosted.as_ref().and_then(|it| it.server.fingerprint()));
    let address = &link.address().cloned().unwrap_or_else(own);
    let (peer, is_script) = (link.peer(), console::input() == Input::Pipe);
    let met = keys::meet(address, allowed)?;
    let fingerprint = link.address().and_then(Address::fingerprint).map(|it| it.to_string());
    if let Some(fingerprint) = fingerprint.as_ref().filter(|_| met.is_first_visit && !is_script) {
        writeln!(io::stdout(), "Your first visit. The server's fingerprint is {fingerprint}.")?;
    }
    let is_watching = matches!(settings.goal, Goal::Watch(_));
    let memory = Memory::load();
    let wanted = name.or(memory.own_names.get(&keys::label(address)).cloned());
    let given = memory.name_at(address, &wanted);
    let is_here = |seat: &SavedSeat| {
        let is_same_server = if seat.fingerprint.is_some() {
            seat.fingerprint == fingerprint
        } else {
            seat.server == peer || seat.server.is_some_and(|s| sockets.contains(&s))
        };
        let is_ours = name.allows(&seat.name) || given.as_ref() == Some(&seat.name);
        !is_watching && code.is_none() && is_same_server && is_ours
    };
    let seats = data::path(SEATS).ok();
    let mut file = seats.as_ref().and_then(|folder| SeatFile::find(folder, is_here));
    // A key takes a held seat back. A script's moves were written for a new game, so it shows none.
    let mut shows_key = !(is_script && is_watching);
    if is_script && !settings.resume && file.take().is_some() {
        warn("you left a game unfinished on this server; --resume goes on with it");
        shows_key = false;
    }
    let (key, has_code) = (met.key.filter(|_| shows_key), code.is_some());
    let asked =
        file.as_ref().map(|file| file.content.name.clone()).or(given).unwrap_or(wanted.clone());
    let hello = Hello::new(VERSION, &asked).key(key).organiser(organiser_key.clone()).code(code);
    let hello = hello.token(file.as_ref().map(|file| file.content.token.clone()));
    let opened = earlier_keys::open(link, address, &hello, file.is_none().then(|| wanted.clone()));
    let (asked, connection) = match opened.await? {
        Opened::As(connection) => (connection.name().to_owned(), *connection),
        Opened::Not(link) => (asked, Connection::open_renaming(link, hello).await?),
    };

    let (welcome, got) = (connection.welcome(), connection.name());
    let name_taken = Some(asked).filter(|asked| asked != got && !has_code);
    if has_code {
        Memory::change(|memory| {
            memory.forget_names_at(address);
            memory.own_names.insert(keys::label(address), got.into());
        });
    } else if name_taken.is_some() {
        Memory::change(|memory| memory.set_name_at(address, &wanted, got));
    }
    if organiser_key.is_some() && !welcome.organiser {
        anyhow::bail!("{} does not take that key for its organiser's", connection.place());
    }
    if settings.resume && file.is_none() && !welcome.seated {
        writeln!(io::stdout(), "You have no unfinished game on this server.")?;
    }
    let server = if hosted.is_some() { ServerKind::Hosted } else { ServerKind::Remote };
    let (expects_seat, help) =
        (file.is_some(), file.as_ref().map(|it| it.content.help).unwrap_or_default());
    let settings = Settings { expects_seat, help, server, seats, name_taken, ..settings };
    game_loop::run(connection, hosted, settings, file).await
}
