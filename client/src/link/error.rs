//! Why a link could not be made or kept, in words that name the address and the likely cause.

use std::io::{self, ErrorKind};

use inarow_protocol::ErrorCode;

/// A link's failure. The link is of no further use.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LinkError {
    #[error("cannot find {place}: no machine has that name. Check it, or use the IP address")]
    UnknownHost { place: String },
    #[error("cannot connect to {place}: {}", likely_cause(.cause))]
    Connect { place: String, cause: io::Error },
    #[error("lost the connection to {place}: the server has stopped, or the network is down")]
    Closed { place: String },
    #[error("{place} does not answer: the network is down, or its machine is asleep")]
    Silent { place: String },
    #[error("{place} does not talk like an inarow server ({what}). Check the address and port")]
    Garbled { place: String, what: String },
    #[error("{place} closed the connection: {message}")]
    Refused { place: String, code: ErrorCode, message: String },
}

impl LinkError {
    /// Whether trying again may help.
    pub(crate) fn may_pass(&self) -> bool {
        match self {
            Self::Garbled { .. } => false,
            Self::Refused { code, .. } => matches!(code, ErrorCode::Busy | ErrorCode::Stopping),
            _ => true,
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
