//! Why a link could not be made or kept, in words that name the address and the likely cause.

use std::io::{self, ErrorKind};

use super::{Fingerprint, Impossible};
use crate::v2::{ErrorCode, Refusal};

/// A link's failure. The link is of no further use.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.cause.at(&self.place))]
pub struct LinkError {
    pub(super) place: String,
    pub(super) cause: Cause,
}

#[derive(Debug)]
pub(super) enum Cause {
    UnknownHost,
    Connect(io::Error),
    NoTls(io::Error),
    OtherServer { expected: Fingerprint, found: Fingerprint },
    Closed,
    Silent,
    Garbled(String),
    Impossible(Impossible),
    Refused(Refusal),
    NoIds,
}

impl LinkError {
    /// Whether trying again may help.
    pub fn may_pass(&self) -> bool {
        match &self.cause {
            Cause::Garbled(_) | Cause::Impossible(_) | Cause::NoIds => false,
            Cause::NoTls(_) | Cause::OtherServer { .. } => false,
            Cause::Refused(refusal) => {
                matches!(refusal.code, ErrorCode::Busy | ErrorCode::Stopping | ErrorCode::Storage)
            }
            _ => true,
        }
    }

    /// Whether no program took the connection at all.
    pub fn is_unreachable(&self) -> bool {
        matches!(self.cause, Cause::UnknownHost | Cause::Connect(_))
    }

    /// The server's reason, if it gave one.
    pub fn code(&self) -> Option<ErrorCode> {
        if let Cause::Refused(refusal) = &self.cause { Some(refusal.code) } else { None }
    }
}

impl Cause {
    fn at(&self, place: &str) -> String {
        match self {
            Self::UnknownHost => format!(
                "cannot find {place}: no machine has that name. Check it, or use the IP address"
            ),
            Self::Connect(cause) => format!("cannot connect to {place}: {}", likely_cause(cause)),
            Self::NoTls(cause) => format!(
                "{place} does not speak inarow's TLS ({cause}). Check the address and port. If it \
                 runs inarow 0.2, have it updated, or write plain://{place} to talk in the clear"
            ),
            Self::OtherServer { expected, found } => format!(
                "another server answers at {place}: its fingerprint is {found}, not {expected}. \
                 Nothing was sent to it"
            ),
            Self::Closed => format!(
                "lost the connection to {place}: the server has stopped, or the network is down"
            ),
            Self::Silent => {
                format!("{place} does not answer: the network is down, or its machine is asleep")
            }
            Self::Garbled(what) => format!(
                "{place} does not talk like an inarow server ({what}). Check the address and port"
            ),
            Self::Impossible(what) => format!("{place} sent something impossible: {what}"),
            Self::NoIds => format!(
                "{place} runs inarow 0.1, which is too old for this program: have it updated, or \
                 open its page in a browser"
            ),
            Self::Refused(refusal) if refusal.code == ErrorCode::BadCode => {
                format!("{place} says: {}", refusal.message)
            }
            Self::Refused(refusal) => format!("{place} closed the connection: {}", refusal.message),
        }
    }
}

fn likely_cause(cause: &io::Error) -> String {
    match cause.kind() {
        ErrorKind::ConnectionRefused => {
            "nothing listens there. Is the server running? For other machines it must be started \
             as `inarow host` or `inarow-server --lan`"
        }
        ErrorKind::TimedOut => "no answer. The machine is off, or a firewall blocks the port",
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown => {
            "there is no route to it. Are both machines on the same network?"
        }
        _ => return cause.to_string(),
    }
    .into()
}
