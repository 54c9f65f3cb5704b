//! The games that a room's screen shows.

use std::collections::VecDeque;
use std::time::Duration;

use inarow_protocol::GameId;
use inarow_protocol::v2::{Boards, GameListing};

use super::Hub;
use super::table::{Prominence, Table};
use crate::limits::{MAX_BOARDS, MAX_LISTED};
use crate::rate::Moment;

/// How long a finished game stays, so that the room sees how it ended.
const LAST_LOOK: Duration = Duration::from_secs(8);

/// The latest finished games, each with the moment at which it goes. Their tables may be gone.
#[derive(Debug, Default)]
pub(super) struct JustEnded(VecDeque<(Moment, Prominence, GameListing)>);

impl Hub {
    pub(super) fn boards(&self) -> Boards {
        let (now, listed) = (self.context.now, &self.context.listed);
        let newest = listed.iter().rev().take(MAX_LISTED);
        let mut tables: Vec<&Table> = newest.map(|game| &*self.tables[game]).collect();
        tables.sort_by_key(|table| table.prominence());
        let live = tables.iter().take(MAX_BOARDS).map(|it| (it.prominence(), it.board(now)));
        // A takeback against the bot puts a finished game in progress again.
        let ended = (self.followers.just_ended.0.iter())
            .filter(|(until, _, board)| now < *until && !listed.contains(&board.game))
            .map(|(_, prominence, board)| (*prominence, board.clone()));
        let mut boards: Vec<_> = live.chain(ended).collect();
        boards.sort_by_key(|&(prominence, _)| prominence);
        Boards::new(Vec::from_iter(boards.into_iter().take(MAX_BOARDS).map(|(_, board)| board)))
    }

    pub(super) fn keep_last_look(&mut self, game: GameId) {
        if self.followers.has_screen()
            && let Some(table) = self.tables.get(&game).filter(|table| table.is_public())
        {
            let (now, ended) = (self.context.now, &mut self.followers.just_ended.0);
            ended.retain(|(.., board)| board.game != game);
            ended.push_front((now + LAST_LOOK, table.prominence(), table.board(now)));
            ended.truncate(MAX_BOARDS);
        }
    }
}
