//! A server at a new address is sent a new key, and finds the player's own name taken. Only the
//! player can tell it from a stranger that fishes for another server's key, so they are asked.

use inarow_protocol::client::{Address, Connection, Link};
use inarow_protocol::v2::{ErrorCode, Hello};

use super::console;
use crate::keys::{self, Keys};

const MOST_LISTED: usize = 9;

/// Says hello. If the name is taken, it offers the keys of other addresses before it takes another.
pub(super) async fn open(
    link: Link,
    address: &Address,
    mut hello: Hello,
) -> anyhow::Result<Connection> {
    let known = Keys::load()?;
    let is_other = |server: &&Address| known.at(server) != hello.key.as_ref();
    let others: Vec<_> = known.servers().into_iter().filter(is_other).take(MOST_LISTED).collect();
    if others.is_empty() {
        return Ok(Connection::open_renaming(link, hello).await?);
    }
    match Connection::open(link, hello.clone()).await {
        Err(error) if error.code() == Some(ErrorCode::NameTaken) => {}
        outcome => return Ok(outcome?),
    }
    let question = format!(
        "The name {} is taken here. Is this a server that you knew by another address?\n\
         Pick one only if you are sure, since this server is then sent its key.",
        hello.name
    );
    let choices =
        ["No, it is another server".into()].into_iter().chain(others.iter().map(|it| it.short()));
    let picked = console::pick(&question, &choices.collect::<Vec<_>>())?;
    if let Some(key) = picked.checked_sub(1).and_then(|index| known.at(others[index])) {
        keys::adopt(address, key)?;
        hello.key = Some(key.clone());
    }
    Ok(Connection::open_renaming(Link::connect(address).await?, hello).await?)
}
