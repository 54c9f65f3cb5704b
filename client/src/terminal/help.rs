//! What `help` prints: a beginner's words first, and the club's a step away.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Playing,
    Club,
    Organiser,
    Order,
}

impl Topic {
    pub(super) fn text(self) -> &'static str {
        match self {
            Self::Playing => PLAYING,
            Self::Club => CLUB,
            Self::Organiser => ORGANISER,
            Self::Order => ORDER,
        }
    }
}

const PLAYING: &str = "\
Playing
  b2             a move: the column, then the row (3x3: 1 to 9; connect4: b)
  board, moves   draw the board again; list the moves
  undo           back to your last turn; a person must agree
  draw, resign   offer or accept a draw; give up
  decline        turn an offer down
  wait           give an opponent who is away more time
  say TEXT       chat with the table
Against the bot
  hint           a move and the reason; again for more
  why            the coach's better move, and the line
  level [N]      show the level, or change it: 1 to 5, or auto
Between games
  rematch        the same opponent, sides swapped
  new [RULES]    another game, like new gomoku or new renju 5m+3
  review         where the game turned; then replay tries that move again
  quit           leave, giving up a game in progress
For challenges, ratings and tournaments: help club";

const CLUB: &str = "\
The lobby
  lobby, who        the games and seeks; everyone who is here
  watch N           follow game N
  cancel            stop waiting or watching, and go to the lobby
  shout TEXT        chat with the lobby, even from a table
  ignore NAME       hide their chat and challenges; unignore undoes it
  code              a code that puts your name on another device
Games
  take NAME         play one who is waiting, on their terms
  challenge NAME    ask for a game, like challenge ada renju 5m+3 swap2
  accept, decline   answer a challenge
  abort             call a game off, until both sides have moved
  ratings, top      the ratings, like ratings renju; wins and losses
Tournaments
  tournaments       list them. The next four take a number, or mean the latest
  enter, withdraw   play in it; stop being paired
  standings, cross  the places and this round; every result
For running an evening: help organiser";

const ORGANISER: &str = "\
Tournaments
  create FORMAT     swiss, round-robin, knockout or arena; the rest is optional:
                    create swiss \"Club night\" renju 5m+3 swap2 rounds 5 pause 30
                    create round-robin double manual
                    create knockout best 8 of 1, create arena minutes 45
  start             begin it; with manual, also each round
  hold, resume      start no games for now; go on
  skip NAME         leave them out of the next round
  withdraw NAME     stop pairing them; enter NAME undoes it
  stop N            end tournament N, once its games are over
Results
  results           everyone's latest games
  result N WINNER   correct game N: a name, draw, or none to annul it
  rerun N           play a forfeited, called-off or annulled pairing again
  end N [x|o|draw]  end game N with that result, or call it off
For guests, names and troublemakers: help order";

const ORDER: &str = "\
Order
  invite            show again how guests come, if you are the host
  mute NAME         stop their chat and challenges
  kick NAME         send them away, losing any game
  ban NAME          the same, and keep their key out under any name
  pardon NAME       undo a mute or a ban
  close, open       let no new names in; let them in again
  recover NAME      a code that gives a lost name back, to one device alone
  code organiser    a code that makes another device an organiser";
