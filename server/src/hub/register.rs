//! What the hub asks of whatever keeps its past. No answer's cost grows with that past.

use std::error::Error;

use inarow_coach::Notebook;
use inarow_coach::ladder::AutoGame;
use inarow_protocol::v2::{PastGame, Rated, Rating, Standing, TournamentId};
use inarow_protocol::{BySide, GameId, Rules, Side};
use inarow_records::SavedGame;

use super::ids::MemberId;
use super::saved::{Change, Member, Person};
use super::saved_tournament::{Pairing, SavedTournament};

pub(crate) type Registered<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// A finished game, and who may see it.
#[derive(Debug)]
pub(crate) struct PastEntry {
    pub(crate) game: PastGame,
    pub(crate) private: bool,
    pub(crate) members: BySide<Option<MemberId>>,
}

/// A result that one of its players has not been told.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unheard {
    pub(crate) game: GameId,
    pub(crate) side: Side,
}

pub(crate) trait Register: Send {
    /// Lets reads see the changes, without the cost of a commit. `changes` must be all those since
    /// the last `write`, and the next `write` must be given them again.
    fn stage(&mut self, changes: &[Change]) -> Registered<()>;

    /// Stores all the changes, or none.
    fn write(&mut self, changes: &[Change]) -> Registered<()>;

    /// Whether what is stored outlives the process.
    fn is_durable(&self) -> bool;

    /// The members whose names fold as this one does, first any who spells it so. Only a database
    /// that began before format 4 can have more than one.
    fn members_called(&self, name: &str) -> Registered<Vec<Member>>;

    fn member(&self, id: MemberId) -> Registered<Member>;

    /// A member whose name looks like this one, and is owned.
    fn member_like(&self, name: &str) -> Registered<Option<Member>>;

    /// The names with the most points, and the server's bot after them.
    fn top(&self) -> Registered<Vec<Standing>>;

    /// The best ratings, and the asker's.
    fn ratings(&self, rules: Rules, asker: Option<MemberId>) -> Registered<Vec<Rating>>;

    fn rating(&self, member: MemberId, rules: Rules) -> Registered<i32>;

    /// What a finished game did to the ratings, if it was rated.
    fn rated(&self, game: GameId) -> Registered<Option<Rated>>;

    /// Whether a correction has yet to reach some ratings.
    fn is_recounting(&self) -> Registered<bool>;

    /// A member's corrected games of which they may not have heard, the oldest first.
    fn untold(&self, member: MemberId) -> Registered<Vec<PastEntry>>;

    /// A member's or everyone's newest games below a number.
    fn history(
        &self,
        member: Option<MemberId>,
        before: GameId,
        count: u32,
    ) -> Registered<Vec<PastEntry>>;

    fn past_game(&self, game: GameId) -> Registered<Option<PastEntry>>;

    /// The latest result that this token or member has missed.
    fn unheard(&self, person: Person) -> Registered<Option<Unheard>>;

    fn notebook(&self, member: MemberId) -> Registered<Notebook>;

    /// A member's latest games at levels that their results chose, the newest first.
    fn auto_games(&self, member: MemberId, rules: Rules) -> Registered<Vec<AutoGame>>;

    /// The first few rule sets under which a member has had such games.
    fn auto_rules(&self, member: MemberId) -> Registered<Vec<Rules>>;

    fn tournament(&self, id: TournamentId) -> Registered<Option<SavedTournament>>;

    /// The pairing that a game stands for.
    fn pairing(&self, game: GameId) -> Registered<Option<(TournamentId, Pairing)>>;

    /// A tournament's first finished games above a number.
    fn tournament_games(
        &self,
        id: TournamentId,
        after: GameId,
        count: u32,
    ) -> Registered<Vec<SavedGame>>;
}
