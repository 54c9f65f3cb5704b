//! What pairs an answer with its request.

use serde::{Deserialize, Serialize};

/// A number of the client's choosing, which the answer to a request repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RequestId(pub u64);

/// A request with its id, or an event with the id of the request that it answers.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope<T> {
    /// Absent from a request that needs none, and from an event that answers none.
    pub id: Option<RequestId>,
    /// The request or the event.
    pub message: T,
}

impl<T> Envelope<T> {
    /// A message with this id.
    pub fn new(id: impl Into<Option<RequestId>>, message: impl Into<T>) -> Self {
        Self { id: id.into(), message: message.into() }
    }

    /// A message with no id.
    pub fn plain(message: impl Into<T>) -> Self {
        Self::new(None, message)
    }
}
