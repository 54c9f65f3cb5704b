//! The request that is being served, and which of the events that it causes answers it.

use inarow_protocol::v2::{Event, Request, RequestId};

use super::ids::ConnId;

/// One who has given their request an id, until an event has repeated it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Asker {
    pub(super) conn: ConnId,
    pub(super) id: RequestId,
    is_answer: fn(&Event) -> bool,
}

impl Asker {
    /// Most requests have an answer of their own. Those that are listed are answered by an event
    /// that a table, the lobby or the greeting sends among others.
    pub(super) fn new(conn: ConnId, id: RequestId, request: &Request) -> Self {
        use Request::*;
        let is_answer: fn(&Event) -> bool = match request {
            Hello(_) => |event| matches!(event, Event::Welcome(_)),
            Seek(_) | Take(_) | Accept(_) | Rematch | Watch(_) => {
                |event| matches!(event, Event::Started(_))
            }
            Move(_) => |event| matches!(event, Event::Moved(_)),
            Choose(_) => |event| matches!(event, Event::Chosen(_)),
            Resign | Draw => |event| matches!(event, Event::Ended(_) | Event::Declined(_)),
            Abort => |event| matches!(event, Event::Aborted(_)),
            Undo => |event| matches!(event, Event::Undone(_)),
            Chat(_) => |event| matches!(event, Event::Chat(_)),
            _ => |_| false,
        };
        Self { conn, id, is_answer }
    }

    pub(super) fn is_answered_by(&self, conn: ConnId, event: &Event) -> bool {
        self.conn == conn && (self.is_answer)(event)
    }
}
