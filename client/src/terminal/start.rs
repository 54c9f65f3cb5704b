//! From a command to the game loop: at someone else's server, or one that we host.

use std::io::{self, Write};
use std::net::SocketAddr;

use inarow_protocol::DEFAULT_PORT;
use inarow_protocol::client::{Address, Connection, Link};
use inarow_protocol::v2::{Hello, Key, VERSION};
use inarow_server::{Club, Config, PageAddress, Server};

use super::console::{self, Input};
use super::earlier_keys::{self, Opened};
use super::flags::Name;
use super::game_loop::{self, Hosted};
use super::invitation::{invitation, with_page};
use super::saved_seat::{SEATS, SavedSeat, SeatFile};
use super::settings::{Goal, ServerKind, Settings};
use super::{alarms, discovery, moved_server};
use crate::failure::warn;
use crate::memory::Memory;
use crate::{data, keys};

/// Who comes to a server, and what for.
pub(super) struct Visitor<'a> {
    pub(super) name: &'a Name,
    pub(super) organiser_key: Option<Key>,
    pub(super) settings: Settings,
}

impl<'a> Visitor<'a> {
    pub(super) fn new(name: &'a Name, settings: Settings) -> Self {
        Self { name, organiser_key: None, settings }
    }
}

/// With no address, looks for a server.
pub(super) async fn join(address: Option<Address>, visitor: Visitor<'_>) -> anyhow::Result<()> {
    if let Some(address) = address {
        return visit(Link::connect(&address).await?, &address, &[], None, visitor).await;
    }
    let sockets = discovery::find().await?.sockets;
    let addresses: Vec<Address> = sockets.iter().map(|&socket| socket.into()).collect();
    let link = Link::connect_any(&addresses[0], &addresses[1..]).await?;
    // Anyone can announce any address, so the key is the one for the address that answered.
    let address = link.peer().unwrap_or(sockets[0]).into();
    visit(link, &address, &sockets, None, visitor).await
}

pub(super) async fn host(
    config: Config,
    club: Club,
    has_page: bool,
    mut visitor: Visitor<'_>,
) -> anyhow::Result<()> {
    let alarms = alarms::listen();
    let server = Server::start_club(config, club).await?;
    let outcome = async {
        let key = server.organiser_key();
        let listening = server.address().unwrap_or(([0, 0, 0, 0], DEFAULT_PORT).into());
        let room = visitor.settings.seek.room.as_deref();
        let mut text = invitation(listening, &inarow_server::lan_addresses(), room);
        let mut secret = String::new();
        if has_page {
            text = with_page(&text, listening, visitor.settings.goal == Goal::Lobby);
            let link = PageAddress::of(listening).organiser(key);
            secret = format!("To organise from a browser, for your eyes only:\n  {link}\n");
        }
        write!(anstream::stdout(), "{text}{secret}")?;
        (visitor.settings.invitation, visitor.organiser_key) = (Some(text), Some(key.clone()));
        let hosted = Hosted { server: &server, alarms };
        visit(Link::local(server.link()), &Address::this_machine(), &[], Some(hosted), visitor)
            .await
    };
    let outcome = outcome.await;
    server.stop().await;
    outcome
}

/// Says hello, with the token of a game left unfinished on this server if there is one, and plays.
/// `address` picks the key, and `sockets` are all that the server is known by.
pub(super) async fn visit(
    link: Link,
    address: &Address,
    sockets: &[SocketAddr],
    hosted: Option<Hosted<'_>>,
    Visitor { name, organiser_key, settings }: Visitor<'_>,
) -> anyhow::Result<()> {
    let (peer, is_script) = (link.peer(), console::input() == Input::Pipe);
    let is_watching = matches!(settings.goal, Goal::Watch(_));
    let given = Memory::load().name_at(address, &name.get());
    let is_here = |seat: &SavedSeat| {
        let is_same_server =
            seat.server == peer || seat.server.is_some_and(|s| sockets.contains(&s));
        let is_ours = name.allows(&seat.name) || given.as_ref() == Some(&seat.name);
        !is_watching && is_same_server && is_ours
    };
    let seats = data::path(SEATS).ok();
    let mut file = seats.as_ref().and_then(|folder| SeatFile::find(folder, is_here));
    // A key takes a held seat back. A script's moves were written for a new game, so it shows none.
    let mut shows_key = !(is_script && is_watching);
    if is_script && !settings.resume && file.take().is_some() {
        warn("you left a game unfinished on this server; --resume goes on with it");
        shows_key = false;
    }
    let key = shows_key.then(|| keys::own(address)).transpose().unwrap_or_else(|error| {
        warn(format!("{error:#}. With no key you play as a guest, unrated"));
        None
    });
    let may_have_moved = key.is_some() && given.is_none() && peer.is_some() && !is_script;
    let asked = file.as_ref().map(|file| file.seat.name.clone()).or(given).unwrap_or(name.get());
    let hello = Hello::new(VERSION, &asked).key(key).organiser(organiser_key.clone());
    let hello = hello.token(file.as_ref().map(|file| file.seat.token.clone()));
    let wanted = file.is_none().then(|| name.get());
    let (asked, connection) = match earlier_keys::open(link, address, &hello, wanted).await? {
        Opened::As(connection) => (connection.name().to_owned(), *connection),
        Opened::Not(link) if may_have_moved => {
            (asked, moved_server::open(link, address, hello).await?)
        }
        Opened::Not(link) => (asked, Connection::open_renaming(link, hello).await?),
    };

    let welcome = connection.welcome();
    let name_taken = Some(asked).filter(|asked| asked != connection.name());
    if name_taken.is_some() {
        Memory::change(|memory| memory.set_name_at(address, &name.get(), connection.name()));
    }
    if organiser_key.is_some() && !welcome.organiser {
        anyhow::bail!("{} does not take that key for its organiser's", connection.place());
    }
    if settings.resume && file.is_none() && !welcome.seated {
        writeln!(io::stdout(), "You have no unfinished game on this server.")?;
    }
    let server = if hosted.is_some() { ServerKind::Hosted } else { ServerKind::Remote };
    let (expects_seat, help) =
        (file.is_some(), file.as_ref().map(|it| it.seat.help).unwrap_or_default());
    let settings = Settings { expects_seat, help, server, seats, name_taken, ..settings };
    game_loop::run(connection, hosted, settings, file).await
}
