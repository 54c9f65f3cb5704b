//! A connection for a program that has no async runtime.

use tokio::runtime::{Builder, Runtime};

use super::error::{Cause, LinkError};
use super::{Address, Connection, Fingerprint, Link, Mirror, Update};
use crate::v2::{Hello, Request, RequestId, Welcome};

/// A [`Connection`] whose calls block. Async code must not use it.
pub struct BlockingConnection {
    connection: Connection,
    runtime: Runtime,
}

impl BlockingConnection {
    /// Connects, and says hello.
    pub fn open(address: &Address, hello: Hello) -> Result<Self, LinkError> {
        let error = |cause| LinkError { place: address.to_string(), cause: Cause::Connect(cause) };
        let runtime = Builder::new_current_thread().enable_all().build().map_err(error)?;
        let link = runtime.block_on(Link::connect(address))?;
        Ok(Self { connection: runtime.block_on(Connection::open(link, hello))?, runtime })
    }

    /// See [`Connection::welcome`].
    pub fn welcome(&self) -> &Welcome {
        self.connection.welcome()
    }

    /// See [`Connection::fingerprint`].
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.connection.fingerprint()
    }

    /// See [`Connection::game`].
    pub fn game(&self) -> Option<&Mirror> {
        self.connection.game()
    }

    /// See [`Connection::send`].
    pub fn send(&mut self, request: impl Into<Request>) -> Result<(), LinkError> {
        self.runtime.block_on(self.connection.send(request))
    }

    /// See [`Connection::ask`].
    pub fn ask(&mut self, id: RequestId, request: impl Into<Request>) -> Result<(), LinkError> {
        self.runtime.block_on(self.connection.ask(id, request))
    }

    /// See [`Connection::next`].
    pub fn wait(&mut self) -> Result<Update, LinkError> {
        self.runtime.block_on(self.connection.next())
    }
}
