//! Where the player is: in the lobby, looking for a game, or at a table.

use inarow_protocol::v2::{Request, RequestId, Seek};

use super::output::{Output, Purpose};
use super::table::{Practice, Table};

pub(super) enum Place {
    Lobby,
    /// In the lobby, with a challenge open to this player.
    Challenging(String),
    Seeking {
        seek: Seek,
        practice: Box<Practice>,
        /// The request, until the server has said that we wait.
        unanswered: Option<RequestId>,
    },
    /// Playing, watching, or looking at the game that has just ended.
    Seated(Box<Table>),
}

impl Place {
    pub(super) fn table(&self) -> Option<&Table> {
        if let Self::Seated(table) = self { Some(table) } else { None }
    }

    pub(super) fn table_mut(&mut self) -> Option<&mut Table> {
        if let Self::Seated(table) = self { Some(table) } else { None }
    }

    /// The table, if we sit at it with the server's bot.
    pub(super) fn bot_table(&self) -> Option<&Table> {
        self.table().filter(|table| table.is_against_the_bot())
    }

    /// Whether we have a seat in a game that is not over.
    pub(super) fn is_playing(&self) -> bool {
        self.table().is_some_and(|table| table.is_playing())
    }

    pub(super) fn is_playing_a_person(&self) -> bool {
        self.is_playing() && self.bot_table().is_none()
    }

    pub(super) fn is_seeking(&self) -> bool {
        matches!(self, Self::Seeking { .. })
    }

    pub(super) fn is_challenging(&self) -> bool {
        matches!(self, Self::Challenging(_))
    }

    /// Whether we neither play, watch nor seek.
    pub(super) fn is_idle(&self) -> bool {
        !self.is_seeking() && self.table().is_none_or(|table| table.ending.is_some())
    }

    /// Goes to the lobby without a word to the server, and gives the place that was left.
    pub(super) fn take(&mut self, out: &mut Output) -> Self {
        out.clear_board();
        std::mem::replace(self, Self::Lobby)
    }

    /// Gives up a game, a seek, a challenge or a place among the spectators.
    pub(super) fn stand_up(&mut self, out: &mut Output) {
        if self.is_playing() {
            out.send(Request::Resign, Purpose::Quiet);
        } else if self.is_challenging() || !self.is_idle() {
            out.send(Request::Cancel, Purpose::Quiet);
        }
        self.take(out);
    }

    /// Stands up, and also leaves a finished table, so that the lobby hears what we say.
    pub(super) fn go_to_the_lobby(&mut self, out: &mut Output) {
        let stays_seated = self.is_playing() || self.is_idle() && self.table().is_some();
        self.stand_up(out);
        if stays_seated {
            out.send(Request::Cancel, Purpose::Quiet);
        }
    }

    /// Stands up, and asks for a game.
    pub(super) fn seek(&mut self, seek: Seek, practice: Practice, out: &mut Output) {
        self.stand_up(out);
        let unanswered = Some(out.send(seek.clone(), Purpose::Seek));
        *self = Self::Seeking { seek, practice: Box::new(practice), unanswered };
    }

    /// Takes in that our seek waits, and says so in words.
    pub(super) fn on_waiting(&mut self, bot_after_ms: Option<u64>) -> Option<String> {
        let Self::Seeking { seek, unanswered, .. } = self else { return None };
        *unanswered = None;
        Some(match (&seek.room, bot_after_ms) {
            (Some(room), _) => format!("Waiting for someone to join room {room}."),
            (None, None) => "Waiting for an opponent.".into(),
            (None, Some(ms)) => {
                let seconds = ms.div_ceil(1000);
                format!("Waiting for an opponent. If nobody comes in {seconds} s, the bot plays.")
            }
        })
    }
}
