//! A key that was brought from another device may be mistyped, so the one before it still counts.

use inarow_protocol::client::{Address, Connection, Link};
use inarow_protocol::v2::{ErrorCode, Hello};

use crate::failure::warn;
use crate::keys::{self, Keys};
use crate::memory::Memory;

const MOST_TRIED: usize = 5;

pub(super) enum Opened {
    As(Box<Connection>),
    /// No key has been tried, or none owns the name. Nothing has been said on this link.
    Not(Link),
}

/// Where a server has had several keys, says hello with the newest that the server takes, and
/// keeps to that one. The newest is first tried for the name that the player `wanted`, if they had
/// to make do with another.
pub(super) async fn open(
    mut link: Link,
    address: &Address,
    hello: &Hello,
    wanted: Option<String>,
) -> anyhow::Result<Opened> {
    if hello.key.is_none() || hello.code.is_some() || link.peer().is_none() {
        return Ok(Opened::Not(link));
    }
    let known = Keys::load()?;
    let keys = known.all_at(address);
    if keys.len() < 2 {
        return Ok(Opened::Not(link));
    }
    let first = wanted.filter(|name| *name != hello.name).map(|name| (name, keys[0]));
    let others = keys.iter().take(MOST_TRIED).map(|&key| (hello.name.clone(), key));
    for (name, key) in first.into_iter().chain(others) {
        let mut attempt = hello.clone().key(key.clone());
        attempt.name = name;
        match Connection::open(link, attempt).await {
            Err(error) if error.code() == Some(ErrorCode::NameTaken) => {}
            Err(error) => return Err(error.into()),
            Ok(connection) => {
                if connection.name() != hello.name {
                    Memory::change(|memory| memory.forget_names_at(address));
                }
                if key != keys[0] {
                    warn(
                        "the key that you gave last does not own this name, so the one before it is used",
                    );
                    keys::adopt(address, key)?;
                }
                return Ok(Opened::As(Box::new(connection)));
            }
        }
        link = Link::connect(address).await?;
    }
    Ok(Opened::Not(link))
}
