//! The messages of the wire, which is at version 2. It can grow: a client skips events and fields
//! that it does not know.
//!
//! Every message is made with `new`, given its required fields, and has a setter for each of the
//! others.
//!
//! ```
//! use inarow_protocol::Rules;
//! use inarow_protocol::v2::{Request, Seek};
//!
//! let request: Request = Seek::new().rules(Rules::GOMOKU).room("attic".to_owned()).into();
//! assert!(matches!(request, Request::Seek(Seek { clock: None, .. })));
//! ```

mod coach;
mod code;
mod define;
mod envelope;
mod greeting;
mod key;
mod knows;
mod lobby;
mod news;
mod organiser;
mod past;
mod refusal;
mod study;
mod table;
mod tournament;

pub use self::coach::*;
pub use self::code::*;
use self::define::{Tidy, bodies_of, message_enum};
pub use self::envelope::*;
pub use self::greeting::*;
pub use self::key::*;
pub use self::knows::*;
pub use self::lobby::*;
pub use self::organiser::*;
pub use self::past::*;
pub use self::refusal::*;
pub use self::study::*;
pub use self::table::*;
pub use self::tournament::*;
pub use crate::start::Start;

/// The version that `hello` and `welcome` carry.
pub const VERSION: u32 = 2;

message_enum! {
    /// What a client says.
    Request {
        /// The first message on a connection.
        Hello(Hello),
        /// Asks for a game.
        Seek(Seek),
        /// Withdraws a seek or a challenge, stops watching, or leaves a finished table.
        Cancel,
        /// Plays a move, or places a stone in swap2.
        Move(Move),
        /// Gives the game up.
        Resign,
        /// Offers or accepts a draw.
        Draw,
        /// Asks or agrees to go back to the asker's last turn.
        Undo,
        /// Offers or accepts another game, sides swapped.
        Rematch,
        /// Speaks to the table or the lobby.
        Chat(Say),
        /// Asks for `games`.
        List,
        /// Follows a game as a spectator.
        Watch(AboutGame),
        /// Asks for a `pong`.
        Ping,
        /// Asks for `standings`.
        Top,
        /// Makes a choice in swap2.
        Choose(Choose),
        /// Calls off a game in which a side has yet to move.
        Abort,
        /// Asks for `players`.
        Who,
        /// Asks to hear the lobby.
        Follow(Follow),
        /// Asks a player for a game.
        Challenge(Challenge),
        /// Takes a challenge up.
        Accept(Challenger),
        /// Turns a challenge down.
        Decline(Challenger),
        /// Asks for `ratings`.
        Ratings(AskRatings),
        /// Asks for `history`: the player's own past games.
        History(AskHistory),
        /// Asks for a finished game as `sgf`.
        Sgf(AboutGame),
        /// Asks for `tournaments`.
        Tournaments,
        /// Asks for a `tournament`, with its cross table.
        Tournament(AboutTournament),
        /// Enters a tournament, or comes back to it.
        Enter(AboutTournament),
        /// Leaves a tournament, keeping the points made so far.
        Withdraw(AboutTournament),
        /// The organiser opens a tournament for entries.
        CreateTournament(CreateTournament),
        /// The organiser starts a tournament, or the round that waits.
        StartTournament(AboutTournament),
        /// The organiser ends a tournament, once its games in progress are over.
        StopTournament(AboutTournament),
        /// The organiser stops a player from chatting and challenging.
        Mute(AboutPlayer),
        /// The organiser closes a player's connections.
        Kick(Kick),
        /// The organiser lets a muted player speak again, and one who is kept out come in.
        Pardon(AboutPlayer),
        /// Is refused: a [`CodeUse::Recovery`] code gives a name back.
        FreeName(AboutPlayer),
        /// The organiser ends a game.
        EndGame(EndGame),
        /// Asks for a `hint`, in a game against the bot.
        Hint,
        /// Asks for a finished game's `review`.
        Review(AboutGame),
        /// Asks for the `analysis` of a position.
        Analyze(Analyze),
        /// Asks for a `puzzle`.
        Puzzle(AskPuzzle),
        /// Plays a move in it.
        Attempt(Attempt),
        /// Asks for `progress`.
        Progress(AskProgress),
        /// Turns the other player's offer down.
        DeclineOffer(AboutOffer),
        /// Gives an opponent who is away more time, and stops their clock.
        GiveTime,
        /// Takes up one listed seek, on its terms.
        Take(AboutSeek),
        /// The organiser closes the server to new names, or opens it again.
        Doors(Doors),
        /// Asks for a `code`.
        Code(AskCode),
        /// The organiser corrects a finished game.
        SetResult(SetResult),
        /// The organiser holds a tournament, or lets it go on.
        HoldTournament(Hold),
        /// The organiser enters a member, withdraws one, or leaves one out of a round.
        SetEntry(SetEntry),
        /// The organiser has a pairing that was forfeited, called off or annulled played again.
        ReplayGame(AboutGame),
        /// The organiser asks for an `export`.
        Export(AskExport),
        /// Asks what the rules say of some moves: an `analysis` without the engine's part.
        Referee(Analyze),
        /// Asks for the `review` of a game that was not played here. Its `game` is 0.
        ReviewMoves(Analyze),
        /// Does something on an analysis board, and asks for its `study`.
        Study(AskStudy),
        /// Sends a part of something that the next `study` uses.
        Upload(Upload),
        /// Asks for a `download`.
        Download(AskDownload),
        /// Asks for `thoughts`, in place of any that were asked for before.
        Think(Think),
        /// Asks for no more of them.
        StopThinking,
    }
}

bodies_of!(Request: Hello Seek Move Choose Follow Challenge CreateTournament Kick EndGame);
bodies_of!(Request: Analyze Attempt Doors SetResult SetEntry Upload Think);

message_enum! {
    /// What a server says.
    Event {
        /// Answers `hello`.
        Welcome(Welcome),
        /// A request was refused, and changed nothing.
        Error(Refusal),
        /// The seek found no opponent yet.
        Waiting(Waiting),
        /// Answers `cancel`.
        Cancelled,
        /// The receiver is at a table.
        Started(Started),
        /// A move was played. To the mover it is the acknowledgement.
        Moved(Moved),
        /// The game is over.
        Ended(Ended),
        /// The other player makes an offer. The same request accepts it.
        Offered(Offered),
        /// The receiver's offer was turned down.
        Declined(Declined),
        /// Play is back at the asker's last turn.
        Undone(Undone),
        /// A player's seat is held. It comes again whenever their grace period starts or stops.
        Away(Away),
        /// A player who was away has returned.
        Back(Back),
        /// Someone spoke.
        Chat(Chat),
        /// Who is waiting, and what is being played.
        Games(Games),
        /// Answers `ping`.
        Pong,
        /// Wins, draws and losses.
        Standings(Standings),
        /// A player made a choice in swap2.
        Chosen(Chosen),
        /// The game was called off, and counts for nobody.
        Aborted(Aborted),
        /// Who is here.
        Players(Players),
        /// Some games in progress, with their stones.
        Boards(Boards),
        /// The receiver is challenged.
        Challenged(Challenged),
        /// Answers `challenge`.
        ChallengeSent(ChallengeSent),
        /// The receiver's challenge was turned down, or the other player has gone.
        ChallengeDeclined(ChallengeDeclined),
        /// A challenge to the receiver no longer stands.
        ChallengeWithdrawn(Challenger),
        /// The ratings under one set of rules.
        Ratings(Ratings),
        /// Follows the end of a rated game.
        Rated(Rated),
        /// The player's own past games.
        History(History),
        /// A finished game as a file.
        Sgf(Sgf),
        /// The latest tournaments.
        Tournaments(Tournaments),
        /// A tournament as it stands.
        Tournament(Tournament),
        /// A request that has no other answer was carried out.
        Done,
        /// What to play.
        Hint(Hint),
        /// The coach's word on the player's last move.
        Remark(Remark),
        /// One part of a review.
        Review(Review),
        /// What the engine makes of a position.
        Analysis(Analysis),
        /// A puzzle as it stands.
        Puzzle(Puzzle),
        /// How the player is getting on.
        Progress(Progress),
        /// Answers `code`.
        Code(NewCode),
        /// The receiver's code has been used.
        CodeUsed(CodeUsed),
        /// One of the receiver's games has another result.
        Corrected(Corrected),
        /// Answers `export`.
        Export(Export),
        /// What an analysis board shows.
        Study(Study),
        /// Answers `download`.
        Download(Download),
        /// What the engine has found so far.
        Thoughts(Thoughts),
        /// An event of a later release. It stays last, and is never sent.
        #[serde(other)]
        Unknown,
    }
}

bodies_of!(Event: Welcome Waiting Started Moved Ended Offered Declined Undone Away Back Chat Games);
bodies_of!(Event: Standings Chosen Aborted Players Boards Challenged ChallengeSent);
bodies_of!(Event: ChallengeDeclined Ratings Rated History Sgf Tournaments Tournament);
bodies_of!(Event: Hint Remark Review Analysis Puzzle Progress CodeUsed Corrected Export);
bodies_of!(Event: Study Download Thoughts);

impl Event {
    /// The event with every text in it printable and of bounded length, whatever server sent it.
    #[must_use]
    pub fn printable(mut self) -> Self {
        self.tidy("");
        self
    }
}
