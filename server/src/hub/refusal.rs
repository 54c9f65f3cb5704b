//! Why the hub does not carry a request out.

use std::error::Error;

use inarow_protocol::Illegal;
use inarow_protocol::v2::{self, ErrorCode};

/// A request is carried out, or refused with nothing changed.
pub(super) type Handled<T = ()> = Result<T, Refusal>;

#[derive(Debug)]
pub(super) struct Refusal {
    pub(super) code: ErrorCode,
    pub(super) message: String,
    pub(super) closes: bool,
}

impl Refusal {
    pub(super) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), closes: false }
    }

    pub(super) fn closing(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { closes: true, ..Self::new(code, message) }
    }

    pub(super) fn bad(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::BadMessage, message)
    }

    pub(super) fn not_allowed(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotAllowed, message)
    }
}

/// The cause names a file on the server, so only the log has it.
impl From<Box<dyn Error + Send + Sync>> for Refusal {
    fn from(cause: Box<dyn Error + Send + Sync>) -> Self {
        tracing::error!("{cause}");
        Self::new(ErrorCode::Storage, "the server cannot use its database: tell whoever runs it")
    }
}

impl From<Illegal> for Refusal {
    fn from(illegal: Illegal) -> Self {
        let refusal = v2::Refusal::from(illegal);
        Self::new(refusal.code, refusal.message)
    }
}
